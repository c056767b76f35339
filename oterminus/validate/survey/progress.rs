//! What a survey has met so far, and the looks and writes that every kind of operand is made of.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::hazard::Hazard;
use crate::builtin::Obstacle;
use crate::disk::{Certainty, Change, ChangeKind, Disk, Folders, Manner, State, Type};
use crate::registry::{Kind, Mark, ModeChange, Site, Use, Writer};
use crate::watch::{Meter, Work};

pub type Surveyed = Result<(), Obstacle>;

/// One program's way through its operands, so far.
pub struct Survey<'a> {
    sink: &'a mut dyn FnMut(Change) -> Surveyed,
    pub typed: &'a Writer,
    pub site: &'a Site,
    pub disk: &'a Disk,
    pub usage: Use,
    meter: Meter,
    pub folders: Folders,
    pub obstacles: Vec<Obstacle>,
    pub warnings: Vec<String>,
    /// What this command makes, moves or removes, by the time that it comes to an operand.
    pub handled: HashSet<PathBuf>,
    /// Where its sources land, but for folders, which merge.
    landings: HashSet<PathBuf>,
    /// Each entry that a copy writes, if it has several sources whose folders may merge.
    pub copies: Option<HashMap<PathBuf, Type>>,
    /// Where a copy puts symbolic links, which a later source must not be written through.
    pub new_links: HashSet<PathBuf>,
    pub is_toolbox: OnceCell<bool>,
}

impl<'a> Survey<'a> {
    /// `sources` is how many things it copies.
    pub fn new(
        typed: &'a Writer,
        sources: usize,
        site: &'a Site,
        sink: &'a mut dyn FnMut(Change) -> Surveyed,
    ) -> Self {
        Self {
            sink,
            typed,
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
        }
    }

    /// The preview lists what a link leads to, under a name that the person never gave.
    pub fn note_link(&mut self, path: &Path) {
        if self.disk.is_link(path) {
            let (link, real) = (self.site.name(path), self.site.name(self.disk.resolve(path)));
            self.warnings.push(format!("{link} is a link to {real}, which is what changes."));
        }
    }

    /// The program will meet the same problem and go on, so the survey does too.
    pub fn meet(&mut self, obstacle: fn(String) -> Obstacle, path: &Path) -> Surveyed {
        self.obstacles.push(obstacle(self.site.name(path)));
        self.site.watch.check().map_err(Obstacle::at(path, self.site))
    }

    pub fn hazard(&self, hazard: fn(String) -> Hazard, path: &Path) -> Obstacle {
        Obstacle::own(hazard(self.site.name(path)))
    }

    pub fn look(&self, path: &Path) -> Result<Option<State>, Obstacle> {
        self.disk.state(path).map_err(Obstacle::at(path, self.site))
    }

    pub fn state(&self, path: &Path) -> Result<State, Obstacle> {
        self.look(path)?.ok_or_else(|| Obstacle::Missing(self.site.name(path)))
    }

    pub fn check_folder(&mut self, path: &Path) -> Surveyed {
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

    pub fn change(&mut self, kind: ChangeKind, path: &Path, before: State) -> Change {
        Change::to(kind, self.manner(kind), self.folders.spot(path), before)
    }

    pub fn creation(&mut self, path: &Path, entry: Type, bytes: u64) -> Change {
        Change::create(self.manner(ChangeKind::Create), self.folders.spot(path), entry, bytes)
    }

    pub fn push(&mut self, change: Change) -> Surveyed {
        self.meter.add(1).map_err(Obstacle::at(change.spot.folder(), self.site))?;
        (self.sink)(change)
    }

    /// A program that mostly writes through a link may put its file in the link's place.
    pub fn may_replace_link(&mut self, path: &Path) -> Surveyed {
        let Some(link) = self.look(path)?.filter(|state| state.kind == Type::Link) else { return Ok(()) };
        let change = self.change(ChangeKind::Overwrite, &self.disk.resolve_entry(path), link);
        self.push(change.implied())
    }

    /// Visits `top`, and all below it if `deep`, each folder just before what it holds.
    pub fn walk(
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

    pub fn each(&mut self, kind: ChangeKind, top: &Path) -> Surveyed {
        let modes = self.typed.arguments.iter().filter(|it| it.field.kind() == Some(Kind::Mode));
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

    pub fn make_folders(&mut self, path: &Path) -> Surveyed {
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
    pub fn arrival(&mut self, path: &Path, new: Type, bytes: u64) -> Result<Option<Change>, Obstacle> {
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

    pub fn write(&mut self, path: &Path, new: Type, bytes: u64, source: Option<&Path>) -> Surveyed {
        let Some(change) = self.arrival(path, new, bytes)? else { return Ok(()) };
        let source = source.filter(|_| !change.implied).map(|source| self.folders.spot(source));
        self.push(Change { source, ..change })
    }

    /// Says whether another source lands there already.
    pub fn is_contested(&mut self, landing: &Path) -> Result<bool, Obstacle> {
        let is_contested = !self.landings.insert(landing.into());
        if is_contested {
            self.meet(Obstacle::SameTarget, landing)?;
        }
        Ok(is_contested)
    }
}
