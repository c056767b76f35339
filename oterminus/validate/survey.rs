//! The changes that a program causes, by the types of its paths and by what is on the disk.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::operands::Operands;
use crate::archive::{Container, Extractor, Index};
use crate::builtin::Obstacle;
use crate::disk::{
    self, Certainty, Change, ChangeKind, Disk, Folders, Manner, State, Toolbox, Type, last_name,
};
use crate::registry::{Format, Mark, ModeChange, Site, Use, Writer, quote};
use crate::watch::{Meter, Work};

type Surveyed = Result<(), Obstacle>;

/// What only a program's way of working makes unsafe.
#[derive(Debug, thiserror::Error)]
enum Hazard {
    #[error("{0}: its name does not end in .gz.")]
    NotGzip(String),
    #[error("{0} is not in the format that this program reads. `extract` goes by what it holds.")]
    OtherFormat(String),
    #[error("{0}: it is not a plain file. For a folder, make an archive.")]
    NotPlain(String),
    #[error("{0} would have gone already, with an earlier operand. Name it once.")]
    Gone(String),
    #[error("{0} is a link that leads nowhere, and nothing is copied through one.")]
    DeadLink(String),
    #[error("{0} is compressed already.")]
    Compressed(String),
    #[error("{0} has a second name or a set-ID or sticky bit, so the program would leave it alone.")]
    Spared(String),
    #[error("{0} is on another file system, so only a symbolic link can lead to it.")]
    FarLink(String),
    #[error("{0} is in the way. Move it first.")]
    InTheWay(String),
    #[error("A file would be written through {0}, a link that is copied too.")]
    CopiedLink(String),
    #[error("A member would be written through the link {0}. Extract into an empty folder.")]
    Link(String),
    #[error(
        "The name of the member {0} may change on the way, and so overwrite another file. \
         Extract into a folder that does not exist yet."
    )]
    Renamed(String),
}

struct Survey<'a> {
    sink: &'a mut dyn FnMut(Change) -> Surveyed,
    typed: &'a Writer,
    site: &'a Site,
    disk: &'a Disk,
    usage: Use,
    meter: Meter,
    folders: Folders,
    obstacles: Vec<Obstacle>,
    warnings: Vec<String>,
    /// What this command makes, moves or removes, by the time that it comes to an operand.
    handled: HashSet<PathBuf>,
    /// Where its sources land, but for folders, which merge.
    landings: HashSet<PathBuf>,
    /// Each entry that a copy writes, if it has several sources whose folders may merge.
    copies: Option<HashMap<PathBuf, Type>>,
    /// Where a copy puts symbolic links, which a later source must not be written through.
    new_links: HashSet<PathBuf>,
    is_toolbox: OnceCell<bool>,
}

/// What a survey learns, besides the changes.
#[derive(Default)]
pub struct Findings {
    /// What the program would run into and go on past.
    pub obstacles: Vec<Obstacle>,
    pub warnings: Vec<String>,
}

/// Hands each change to `sink`.
pub fn survey(
    typed: &Writer,
    site: &Site,
    sink: &mut dyn FnMut(Change) -> Surveyed,
) -> Result<Findings, Obstacle> {
    let sources = typed.arguments.iter().filter(|it| it.field.path_use() == Some(Use::Copy)).count();
    let mut survey = Survey {
        sink,
        typed: &typed.abridged(),
        site,
        disk: &site.disk,
        usage: Use::Read,
        meter: site.watch.meter(Work::Looking, None),
        folders: Folders::default(),
        obstacles: Vec::new(),
        warnings: Vec::new(),
        handled: HashSet::new(),
        landings: HashSet::new(),
        copies: (sources > 1).then(HashMap::new),
        new_links: HashSet::new(),
        is_toolbox: OnceCell::new(),
    };
    let operands = Operands::new(typed, site);
    let destination = operands.find(Use::Destination).map(|path| (path, site.is_folder(path)));
    for (usage, path) in operands.iter() {
        survey.usage = usage;
        let landing = match (destination, last_name(path)) {
            (Some((folder, true)), Some(name)) => folder.join(name),
            (destination, _) => destination.map_or(path, |(path, _)| path).into(),
        };
        survey.operand(path, &landing, &operands)?;
    }
    Ok(Findings { obstacles: survey.obstacles, warnings: survey.warnings })
}

impl Survey<'_> {
    fn operand(&mut self, path: &Path, landing: &Path, operands: &Operands) -> Surveyed {
        let (disk, has) = (self.disk, |mark| self.typed.has(mark));
        let may_dangle = self.usage == Use::Link && has(Mark::Symbolic);
        if self.usage.is_input() && !may_dangle && !disk.has(path) {
            return if has(Mark::IgnoresMissing) { Ok(()) } else { self.meet(Obstacle::Missing, path) };
        }
        if matches!(self.usage, Use::Move | Use::Remove) && !self.is_first_to_take(path) {
            let gone = |name| Obstacle::own(Hazard::Gone(name));
            return if has(Mark::IgnoresMissing) { Ok(()) } else { self.meet(gone, path) };
        }
        if self.writes_through_link() {
            self.note_link(path);
        }
        match self.usage {
            Use::Pack if !disk.permits(&disk.resolve_entry(path), Access::READ_OK) && !disk.is_link(path) => {
                self.meet(Obstacle::Unreadable, path)
            }
            Use::Read | Use::Enter | Use::Pack | Use::Choose | Use::Target => Ok(()),
            Use::Destination => {
                // Several things, or a file and a final slash, need the destination itself to be a folder.
                let has_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
                let is_new_name = operands.iter().count() <= 2
                    && (!has_slash || operands.iter().any(|(_, other)| disk.is_folder(other)));
                // Whatever else is said of the sources follows from this.
                let others = self.obstacles.len();
                self.check_folder(path.parent().filter(|_| is_new_name).unwrap_or(path))?;
                if self.obstacles.len() > others {
                    self.obstacles.retain(|it| !matches!(it, Obstacle::SameTarget(_)));
                }
                Ok(())
            }
            Use::UnpackInto if has(Mark::Parents) => self.make_folders(&disk.resolve(path)),
            Use::UnpackInto => self.check_folder(path),
            Use::Write => {
                self.check_folder(path.parent().unwrap_or(path))?;
                self.may_replace_link(path)?;
                self.write(&disk.resolve(path), Type::File, 0, None)
            }
            Use::MakeFolder if disk.has(path) && !(has(Mark::Parents) && disk.is_folder(path)) => {
                self.meet(Obstacle::Exists, path)
            }
            Use::MakeFolder => {
                let above: Vec<&Path> = path.ancestors().take_while(|it| !disk.is_folder(it)).collect();
                if let Some(link) = above.iter().find(|it| disk.is_link(it)) {
                    self.meet(Obstacle::NotAFolder, link)?;
                }
                above.into_iter().rev().try_for_each(|it| self.make_folders(&disk.resolve(it)))
            }
            Use::Touch if disk.followed(path).is_some() => self.each(ChangeKind::Touch, &disk.resolve(path)),
            Use::Touch => {
                self.check_folder(path.parent().unwrap_or(path))?;
                self.write(&disk.resolve(path), Type::File, 0, None)
            }
            Use::Mode if disk.is_link(&disk.resolve(path)) => self.meet(Obstacle::Missing, path),
            Use::Mode => self.each(ChangeKind::Mode, &disk.resolve(path)),
            Use::Owner if has(Mark::Recursive) => self.each(ChangeKind::Owner, &disk.resolve_entry(path)),
            Use::Owner => self.each(ChangeKind::Owner, &disk.resolve(path)),
            Use::Remove | Use::RemoveEmpty => self.remove(&disk.resolve_entry(path)),
            Use::Copy => self.copy(path, landing),
            Use::Move => self.rename(&disk.resolve_entry(path), &disk.resolve_entry(landing)),
            Use::Link if disk.has(landing) => self.meet(Obstacle::Exists, landing),
            Use::Link if may_dangle => self.write(&disk.resolve_entry(landing), Type::Link, 0, None),
            Use::Link => match self.state(&disk.resolve_entry(path))? {
                state if state.is_folder() => self.meet(Obstacle::IsAFolder, path),
                _ if self.crosses(&disk.resolve_entry(path), &disk.resolve_entry(landing)) => {
                    Err(self.hazard(Hazard::FarLink, path))
                }
                state => self.write(&disk.resolve_entry(landing), state.kind, 0, None),
            },
            Use::Unpack(format) => {
                self.unpack(path, format, &disk.resolve(operands.find(Use::UnpackInto).unwrap_or(path)))
            }
            Use::Compress if is_compressed(path) => Err(self.hazard(Hazard::Compressed, path)),
            Use::Compress => self.replace(path, &path.with_added_extension("gz")),
            Use::Decompress => match path.extension().and_then(OsStr::to_str) {
                Some("gz") => self.replace(path, &path.with_extension("")),
                Some("tgz") => self.replace(path, &path.with_extension("tar")),
                _ => Err(self.hazard(Hazard::NotGzip, path)),
            },
        }
    }

    /// Whether an operand that is a link stands for what it leads to.
    fn writes_through_link(&self) -> bool {
        matches!(self.usage, Use::Write | Use::Touch | Use::Mode)
            || self.usage == Use::Owner && !self.typed.has(Mark::Recursive)
    }

    /// The preview lists what a link leads to, under a name that the person never gave.
    fn note_link(&mut self, path: &Path) {
        if self.disk.is_link(path) {
            let (link, real) = (self.site.name(path), self.site.name(self.disk.resolve(path)));
            self.warnings.push(format!("{link} is a link to {real}, which is what changes."));
        }
    }

    /// Whether no earlier operand has moved or removed this entry, or a folder above it.
    fn is_first_to_take(&mut self, path: &Path) -> bool {
        let real = self.disk.resolve_entry(path);
        !real.ancestors().any(|it| self.handled.contains(it)) && self.handled.insert(real)
    }

    /// The program will meet the same problem and go on, so the survey does too.
    fn meet(&mut self, obstacle: fn(String) -> Obstacle, path: &Path) -> Surveyed {
        self.obstacles.push(obstacle(self.site.name(path)));
        self.site.watch.check().map_err(Obstacle::at(path, self.site))
    }

    fn hazard(&self, hazard: fn(String) -> Hazard, path: &Path) -> Obstacle {
        Obstacle::own(hazard(self.site.name(path)))
    }

    fn look(&self, path: &Path) -> Result<Option<State>, Obstacle> {
        self.disk.state(path).map_err(Obstacle::at(path, self.site))
    }

    fn state(&self, path: &Path) -> Result<State, Obstacle> {
        self.look(path)?.ok_or_else(|| Obstacle::Missing(self.site.name(path)))
    }

    fn check_folder(&mut self, path: &Path) -> Surveyed {
        match self.disk.followed(path) {
            Some(Type::Folder) => Ok(()),
            Some(_) => self.meet(Obstacle::NotAFolder, path),
            None => self.meet(Obstacle::NoFolder, path),
        }
    }

    fn manner(&self, kind: ChangeKind) -> Manner {
        match (self.usage, kind) {
            (Use::Move, ChangeKind::Overwrite) => Manner::Displace,
            (Use::Link, _) => Manner::Link,
            (Use::Remove | Use::RemoveEmpty | Use::Copy | Use::Touch, _)
            | (Use::Move, ChangeKind::Remove) => Manner::Plain,
            (_, ChangeKind::Create | ChangeKind::Overwrite | ChangeKind::Remove) => Manner::Roundabout,
            _ => Manner::Plain,
        }
    }

    fn change(&mut self, kind: ChangeKind, path: &Path, before: State) -> Change {
        Change::to(kind, self.manner(kind), self.folders.spot(path), before)
    }

    fn creation(&mut self, path: &Path, entry: Type, bytes: u64) -> Change {
        Change::create(self.manner(ChangeKind::Create), self.folders.spot(path), entry, bytes)
    }

    fn push(&mut self, change: Change) -> Surveyed {
        self.meter.add(1).map_err(Obstacle::at(change.spot.folder(), self.site))?;
        (self.sink)(change)
    }

    /// A program that mostly writes through a link may put its file in the link's place.
    fn may_replace_link(&mut self, path: &Path) -> Surveyed {
        let Some(link) = self.look(path)?.filter(|state| state.kind == Type::Link) else { return Ok(()) };
        let change = self.change(ChangeKind::Overwrite, &self.disk.resolve_entry(path), link);
        self.push(change.implied())
    }

    /// Visits `top`, and all below it if `deep`, each folder just before what it holds.
    fn walk(
        &mut self,
        top: &Path,
        deep: bool,
        mut visit: impl FnMut(&mut Self, &Path, State) -> Surveyed,
    ) -> Surveyed {
        let (site, mut pending) = (self.site, vec![(top.to_owned(), self.state(top)?)]);
        while let Some((folder, state)) = pending.pop() {
            let descends = deep && state.is_folder();
            visit(self, &folder, state)?;
            let is_shut = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
            let children = match descends.then(|| self.disk.children(&folder)) {
                None => continue,
                Some(Err(error)) if is_shut(&error) => {
                    self.meet(Obstacle::Unreadable, &folder)?;
                    continue;
                }
                Some(children) => children.map_err(Obstacle::at(&folder, site))?,
            };
            for child in children {
                match child.map_err(Obstacle::at(&folder, site))? {
                    (path, state) if state.is_folder() => pending.push((path, state)),
                    (path, state) => visit(self, &path, state)?,
                }
            }
        }
        Ok(())
    }

    fn each(&mut self, kind: ChangeKind, top: &Path) -> Surveyed {
        let modes =
            self.typed.arguments.iter().filter(|it| it.field.kind() == Some(crate::registry::Kind::Mode));
        let mode = modes.filter_map(|it| ModeChange::parse(it.value.as_ref()?.to_str()?)).next();
        self.walk(top, self.typed.has(Mark::Recursive), |survey, path, state| {
            if state.kind == Type::Link && kind == ChangeKind::Mode {
                return Ok(());
            }
            let known =
                mode.as_ref().filter(|_| kind == ChangeKind::Mode && state.certainty != Certainty::Guessed);
            let mode = known.map(|mode| mode.apply(state.mode, state.is_folder()) as u16);
            let change = survey.change(kind, path, state);
            survey.push(Change { mode, ..change })
        })
    }

    fn remove(&mut self, path: &Path) -> Surveyed {
        match (self.usage, self.state(path)?.is_folder()) {
            (Use::RemoveEmpty, false) => self.meet(Obstacle::NotAFolder, path),
            (Use::RemoveEmpty, true) => {
                let mut children = self.disk.children(path).map_err(Obstacle::at(path, self.site))?;
                if !children.all(|child| child.is_ok_and(|(child, _)| self.handled.contains(&child))) {
                    return self.meet(Obstacle::NotEmpty, path);
                }
                self.handled.insert(path.into());
                self.each(ChangeKind::Remove, path)
            }
            (_, true) if !self.typed.has(Mark::Recursive) => self.meet(Obstacle::IsAFolder, path),
            _ => self.each(ChangeKind::Remove, path),
        }
    }

    fn make_folders(&mut self, path: &Path) -> Surveyed {
        let mut missing = Vec::new();
        for folder in path.ancestors().take_while(|folder| !self.handled.contains(*folder)) {
            match self.look(folder)? {
                Some(state) if state.is_folder() => break,
                Some(_) => return Err(Obstacle::NotAFolder(self.site.name(folder))),
                None => missing.push(folder),
            }
        }
        for folder in missing.into_iter().rev() {
            self.handled.insert(folder.into());
            let change = self.creation(folder, Type::Folder, 0);
            self.push(change)?;
        }
        Ok(())
    }

    /// What it changes that something of this type comes to be at `path`.
    fn arrival(&mut self, path: &Path, new: Type, bytes: u64) -> Result<Option<Change>, Obstacle> {
        let is_folder = new == Type::Folder;
        let before = match self.look(path)? {
            None => return Ok(Some(self.creation(path, new, bytes))),
            Some(before) => before,
        };
        let is_unpacked = matches!(self.usage, Use::Unpack(_));
        match (before.kind, is_folder) {
            (Type::Special, _) => return Err(Obstacle::Special(self.site.name(path))),
            // Merging into a folder may set its mode and times.
            (Type::Folder, true) if self.usage != Use::Move => {
                return Ok(Some(self.change(ChangeKind::Touch, path, before).implied()));
            }
            _ if self.typed.has(Mark::NoClobber) => return Ok(None),
            (Type::Folder, false) if !is_unpacked => self.meet(Obstacle::IsAFolder, path)?,
            (Type::Folder, _) if self.disk.children(path).is_ok_and(|mut it| it.next().is_some()) => {
                self.meet(Obstacle::NotEmpty, path)?;
            }
            (Type::File | Type::Link, true) if !is_unpacked => self.meet(Obstacle::NotAFolder, path)?,
            _ => {}
        }
        Ok(Some(Change { entry: new, bytes, ..self.change(ChangeKind::Overwrite, path, before) }))
    }

    fn write(&mut self, path: &Path, new: Type, bytes: u64, source: Option<&Path>) -> Surveyed {
        let Some(change) = self.arrival(path, new, bytes)? else { return Ok(()) };
        let source = source.filter(|_| !change.implied).map(|source| self.folders.spot(source));
        self.push(Change { source, ..change })
    }

    /// Says whether another source lands there already.
    fn is_contested(&mut self, landing: &Path) -> Result<bool, Obstacle> {
        let is_contested = !self.landings.insert(landing.into());
        if is_contested {
            self.meet(Obstacle::SameTarget, landing)?;
        }
        Ok(is_contested)
    }

    fn copy(&mut self, source: &Path, landing: &Path) -> Surveyed {
        let deep = self.typed.has(Mark::Recursive);
        let source = if deep { self.disk.resolve_entry(source) } else { self.disk.resolve(source) };
        if self.disk.resolve(landing).starts_with(&source) {
            return Err(Obstacle::IntoItself(self.site.name(source)));
        }
        // `a/.` stands for what `a` holds, so several such may share a landing.
        let is_merged = self.disk.is_folder(landing) && landing.file_name() != source.file_name();
        if !is_merged && self.is_contested(&self.disk.resolve_entry(landing))? {
            return Ok(());
        }
        self.walk(&source, deep, |survey, path, state| {
            survey.copy_entry(path, &state, &mirror(path, &source, landing))
        })
    }

    fn copy_entry(&mut self, source: &Path, state: &State, target: &Path) -> Surveyed {
        let disk = self.disk;
        let entry = disk.resolve_entry(target);
        if state.kind == Type::Link {
            self.new_links.insert(entry.clone());
            if self.is_copied_to_already(&entry, Type::Link)? {
                return Ok(());
            }
            return self.write(&entry, Type::Link, 0, Some(source));
        }
        // A file is written through a link that is in its way.
        let real = if disk.is_link(&entry) { disk.resolve(&entry) } else { entry.clone() };
        if [&entry, &real].iter().any(|path| self.new_links.contains(*path)) {
            return Err(self.hazard(Hazard::CopiedLink, &entry));
        }
        if self.is_copied_to_already(&real, state.kind)? {
            // The last of the sources that are merged leaves its mode.
            let folder = self.look(&real)?.filter(|it| it.is_folder() && self.typed.keeps_metadata());
            return folder.map_or(Ok(()), |folder| self.take_over_access(&real, &folder, state));
        }
        // A pipe is made anew, and so may be a file if it has other names at either end.
        let is_odd =
            || state.kind == Type::Special || [source, &real].into_iter().any(|it| disk.has_other_names(it));
        let replaces = self.typed.has(Mark::Recursive) && is_odd() || self.is_toolbox();
        if replaces {
            self.may_replace_link(&entry)?;
        } else if real != entry && disk.followed(&entry).is_none() && !self.typed.has(Mark::NoClobber) {
            self.meet(|name| Obstacle::own(Hazard::DeadLink(name)), &entry)?;
        }
        let Some(mut change) = self.arrival(&real, state.kind, state.size)? else { return Ok(()) };
        if real != entry {
            self.note_link(&entry);
        }
        if let Some(folder) = change.before.as_ref().filter(|_| change.implied && self.typed.keeps_metadata())
        {
            self.take_over_access(&real, folder, state)?;
        }
        if !replaces && change.before.as_ref().is_some_and(|it| it.kind == Type::File) {
            change.manner = Manner::InPlace;
        }
        change.source = (!change.implied).then(|| self.folders.spot(source));
        self.push(change)
    }

    /// Says whether an earlier source has put something there. Only two folders may share a place.
    fn is_copied_to_already(&mut self, path: &Path, kind: Type) -> Result<bool, Obstacle> {
        let earlier = self.copies.as_mut().and_then(|copies| copies.insert(path.into(), kind));
        if earlier.is_some_and(|earlier| (earlier, kind) != (Type::Folder, Type::Folder)) {
            self.meet(Obstacle::SameTarget, path)?;
        }
        Ok(earlier.is_some())
    }

    /// A folder that is merged into gets the mode of its source, and as far as we may, the owner.
    fn take_over_access(&mut self, path: &Path, folder: &State, source: &State) -> Surveyed {
        if folder.mode != source.mode {
            let change = self.change(ChangeKind::Mode, path, folder.clone());
            let is_known = source.certainty != Certainty::Guessed;
            self.push(Change { mode: is_known.then_some(source.mode as u16), ..change })?;
        }
        if folder.owner != source.owner && source.is_ours() && folder.is_ours() {
            let change = self.change(ChangeKind::Owner, path, folder.clone());
            self.push(change)?;
        }
        Ok(())
    }

    fn is_toolbox(&self) -> bool {
        *self
            .is_toolbox
            .get_or_init(|| self.typed.form.spec.program.first().and_then(Toolbox::behind).is_some())
    }

    /// Whether two resolved entries are on different mounts.
    fn crosses(&self, one: &Path, other: &Path) -> bool {
        let mount = |path: &Path| self.disk.mount(path.parent().unwrap_or(path));
        mount(one) != mount(other)
    }

    fn rename(&mut self, source: &Path, landing: &Path) -> Surveyed {
        let Some(state) = self.look(source)? else { return Ok(()) };
        if landing.starts_with(source) {
            return Err(Obstacle::IntoItself(self.site.name(source)));
        }
        if self.is_contested(landing)? {
            return Ok(());
        }
        // Where names ignore case, a file can seem to be in its own way.
        let is_itself =
            |other: &State| other.identity == state.identity && other.certainty == Certainty::Seen;
        if self.look(landing)?.is_some_and(|other| !is_itself(&other)) {
            self.write(landing, state.kind, state.size, None)?;
            if self.typed.has(Mark::NoClobber) {
                return Ok(());
            }
        }
        let crosses = self.crosses(source, landing) || state.is_folder() && self.disk.is_pinned(source);
        let change = self.change(ChangeKind::Move, landing, state);
        let from = Some(self.folders.spot(source));
        self.push(Change { source: from, crosses, ..change })?;
        if !crosses {
            return Ok(());
        }
        // Between mounts, a move is a copy and a removal.
        self.walk(source, true, |survey, path, state| {
            let change = survey.creation(&mirror(path, source, landing), state.kind, state.size);
            let source = Some(survey.folders.spot(path));
            survey.push(Change { source, ..change.implied() })
        })?;
        self.walk(source, true, |survey, path, state| {
            let change = survey.change(ChangeKind::Remove, path, state);
            survey.push(change.implied())
        })
    }

    fn unpack(&mut self, archive: &Path, format: Format, folder: &Path) -> Surveyed {
        let (disk, site) = (self.disk, self.site);
        if self.typed.has(Mark::Parents) {
            self.make_folders(folder)?;
        }
        let origin =
            disk.origin(&disk.resolve(archive)).ok_or_else(|| Obstacle::Unforeseeable(site.name(archive)))?;
        let fault = Obstacle::at(archive, site);
        match (format, Container::of(&origin).map_err(&fault)?) {
            (Format::Tar, Container::Tar) | (Format::Zip, Container::Zip) => {}
            _ => return Err(self.hazard(Hazard::OtherFormat, archive)),
        }
        let index =
            Index::read(&origin, Extractor::Program, disk.room(folder), &site.watch).map_err(&fault)?;
        for (name, (_, member)) in index.members {
            let target: PathBuf = folder.join(&name).components().collect();
            // Every folder on the way is a member too, so each is looked at before what it holds.
            if disk.is_link(&target)
                && (member.kind() == Type::Folder || !disk.resolve(&target).starts_with(folder))
            {
                return Err(self.hazard(Hazard::Link, &target));
            }
            if member.in_doubt.is_some() && target.parent().is_some_and(|parent| disk.has(parent)) {
                return Err(Obstacle::own(Hazard::Renamed(quote(&name))));
            }
            let folder_there =
                self.look(&target)?.filter(|it| it.is_folder() && member.kind() == Type::Folder);
            // `tar` gives its mode to a folder that is there, and `unzip` does not.
            let mode =
                member.mode.filter(|_| format == Format::Tar).map(|it| it & disk::default_mode(Type::Folder));
            if let Some((before, mode)) = folder_there.zip(mode).filter(|(it, mode)| it.mode & 0o777 != *mode)
            {
                let mode = Some((before.mode & !0o777 | mode) as u16);
                let change = self.change(ChangeKind::Mode, &target, before);
                self.push(Change { mode, ..change })?;
            } else if !name.as_os_str().is_empty() || disk.has(&target) {
                self.write(&target, member.kind(), member.bytes, None)?;
            }
        }
        Ok(())
    }

    /// The file gives way to another, as in compression.
    fn replace(&mut self, source: &Path, new: &Path) -> Surveyed {
        let (real, state) = (self.disk.resolve_entry(source), self.state(source)?);
        if state.kind != Type::File {
            return Err(self.hazard(Hazard::NotPlain, source));
        }
        if state.mode & 0o7000 != 0 || self.disk.has_other_names(&real) {
            return Err(self.hazard(Hazard::Spared, source));
        }
        if !self.disk.permits(&real, Access::READ_OK) {
            return self.meet(Obstacle::Unreadable, source);
        }
        if self.is_contested(&self.disk.resolve_entry(new))? {
            return Ok(());
        }
        if self.disk.has(new) {
            return Err(self.hazard(Hazard::InTheWay, new));
        }
        self.write(&self.disk.resolve_entry(new), Type::File, 0, None)?;
        match self.typed.has(Mark::KeepsSource) {
            true => Ok(()),
            false => self.each(ChangeKind::Remove, &real),
        }
    }
}

/// Whether it has an ending that gzip takes for its own.
fn is_compressed(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    [".gz", ".tgz", ".taz", ".z", "-gz", "-z", "_z"].iter().any(|ending| name.ends_with(ending.as_bytes()))
}

/// Where an entry of the tree at `from` lies in its copy at `to`.
fn mirror(path: &Path, from: &Path, to: &Path) -> PathBuf {
    match path.strip_prefix(from) {
        Ok(below) if !below.as_os_str().is_empty() => to.join(below),
        _ => to.into(),
    }
}
