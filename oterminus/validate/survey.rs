//! The changes that one operand causes, by its type and by what is on the disk.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::archive;
use super::disk::{self, State, Type, last_name, resolve, resolve_entry};
use super::effects::{Change, Effects, Kind, Operands};
use crate::interrupt;
use crate::registry::{Format, Mark, Site, Use, Writer, quote};

const MAX_CHANGES: usize = 1_000_000;

pub struct Survey<'a> {
    effects: &'a mut Effects,
    typed: &'a Writer,
    site: &'a Site,
    usage: Use,
    implied: bool,
}

impl<'a> Survey<'a> {
    pub fn new(effects: &'a mut Effects, typed: &'a Writer, site: &'a Site, usage: Use) -> Self {
        Self { effects, typed, site, usage, implied: false }
    }

    pub fn operand(&mut self, path: &Path, operands: &Operands) -> io::Result<()> {
        if self.usage.is_input() && path.symlink_metadata().is_err() {
            return self.warn(path, "does not exist");
        }
        let landing = || {
            let destination = operands.find(Use::Destination).unwrap_or(path);
            last_name(path)
                .filter(|_| destination.is_dir())
                .map_or(destination.into(), |name| destination.join(name))
        };
        match self.usage {
            Use::Read | Use::Enter | Use::Pack => Ok(()),
            Use::Destination => {
                // Several things, or a file and a final slash, need the destination itself to be a folder.
                let has_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
                let is_new_name = operands.iter().count() <= 2
                    && (!has_slash || operands.iter().any(|(_, other)| other.is_dir()));
                self.check_folder(path.parent().filter(|_| is_new_name).unwrap_or(path))
            }
            Use::UnpackInto if self.typed.has(Mark::Parents) => self.make_folders(&resolve(path)),
            Use::UnpackInto => self.check_folder(path),
            Use::Write => {
                self.check_folder(path.parent().unwrap_or(path))?;
                self.may_replace_link(path)?;
                self.write(resolve(path), Type::File, 0)
            }
            Use::MakeFolder if path.exists() && !self.typed.has(Mark::Parents) => {
                self.warn(path, "exists already")
            }
            Use::MakeFolder => path
                .ancestors()
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .try_for_each(|it| self.make_folders(&resolve(it))),
            Use::Touch if path.exists() => self.each(Kind::Touch, &resolve(path)),
            Use::Touch => {
                self.check_folder(path.parent().unwrap_or(path))?;
                self.write(resolve(path), Type::File, 0)
            }
            Use::Mode => self.each(Kind::Mode, &resolve(path)),
            Use::Owner if self.typed.has(Mark::Recursive) => self.each(Kind::Owner, &resolve_entry(path)),
            Use::Owner => self.each(Kind::Owner, &resolve(path)),
            Use::Remove | Use::RemoveEmpty => self.remove(&resolve_entry(path)),
            Use::Copy => self.copy(path, &landing()),
            Use::Move => self.rename(&resolve_entry(path), &resolve_entry(&landing())),
            Use::Link if landing().symlink_metadata().is_ok() => self.warn(&landing(), "exists already"),
            Use::Link => self.write(resolve_entry(&landing()), Type::Link, 0),
            Use::Unpack(format) => {
                self.unpack(path, format, &resolve(operands.find(Use::UnpackInto).unwrap_or(path)))
            }
            Use::Compress => self.replace(path, path.with_added_extension("gz")),
            Use::Decompress => match path.extension().and_then(OsStr::to_str) {
                Some("gz") => self.replace(path, path.with_extension("")),
                Some("tgz") => self.replace(path, path.with_extension("tar")),
                _ => Err(io::Error::other("its name does not end in .gz")),
            },
        }
    }

    /// The program will meet the same problem and go on, so the survey does too.
    fn warn(&mut self, path: &Path, problem: &str) -> io::Result<()> {
        self.effects.warnings.push(format!("{} {problem}.", disk::name(path, self.site)));
        interrupt::check()
    }

    fn check_folder(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() { Ok(()) } else { self.warn(path, "is not a folder that exists") }
    }

    fn push(
        &mut self,
        kind: Kind,
        path: PathBuf,
        before: Option<State>,
        is_folder: bool,
        bytes: u64,
    ) -> io::Result<()> {
        interrupt::check()?;
        if self.effects.changes.len() >= MAX_CHANGES {
            return Err(io::Error::other(format!(
                "more than {MAX_CHANGES} entries would change. Take a part at a time"
            )));
        }
        let (cause, implied) = (self.usage, self.implied);
        self.effects.changes.push(Change {
            kind,
            path,
            from: None,
            before,
            is_folder,
            bytes,
            cause,
            implied,
            in_place: false,
        });
        Ok(())
    }

    fn imply(&mut self, kind: Kind, path: PathBuf, before: State) -> io::Result<()> {
        let (implied, is_folder) = (std::mem::replace(&mut self.implied, true), before.is_folder());
        let pushed = self.push(kind, path, Some(before), is_folder, 0);
        self.implied = implied;
        pushed
    }

    /// A program that mostly writes through a link may put its file in the link's place.
    fn may_replace_link(&mut self, path: &Path) -> io::Result<()> {
        match State::of(path)?.filter(|state| state.kind == Type::Link) {
            Some(link) => self.imply(Kind::Overwrite, resolve_entry(path), link),
            None => Ok(()),
        }
    }

    /// Visits `top`, and all below it if `deep`. It follows no link.
    fn walk(
        &mut self,
        top: &Path,
        deep: bool,
        mut visit: impl FnMut(&mut Self, PathBuf, State) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut pending = vec![(top.to_owned(), State::new(top, &top.symlink_metadata()?)?)];
        while let Some((path, state)) = pending.pop() {
            match if deep && state.is_folder() { disk::children(&path) } else { Ok(Vec::new()) } {
                // The program is as unable to look inside as we are, unless it sets modes as it goes.
                Err(error) if self.usage != Use::Mode && error.kind() == io::ErrorKind::PermissionDenied => {
                    self.warn(&path, "cannot be read")?;
                }
                children => pending.extend(children?.into_iter().rev()),
            }
            visit(self, path, state)?;
        }
        Ok(())
    }

    fn each(&mut self, kind: Kind, top: &Path) -> io::Result<()> {
        let deep = self.typed.has(Mark::Recursive) || self.implied;
        self.walk(top, deep, |survey, path, state| match state.kind {
            Type::Link if kind == Kind::Mode => Ok(()),
            own => survey.push(kind, path, Some(state.clone()), own == Type::Folder, state.size),
        })
    }

    fn remove(&mut self, path: &Path) -> io::Result<()> {
        let is_folder = path.symlink_metadata()?.is_dir();
        match self.usage {
            Use::RemoveEmpty if !is_folder => self.warn(path, "is not a folder, so it stays"),
            Use::RemoveEmpty => {
                let going = |entry: &io::Result<std::fs::DirEntry>| {
                    entry.as_ref().is_ok_and(|entry| {
                        self.effects.changes.iter().any(|change| change.path == entry.path())
                    })
                };
                if path.read_dir()?.all(|entry| going(&entry)) {
                    self.each(Kind::Remove, path)
                } else {
                    self.warn(path, "is not empty, so it stays")
                }
            }
            _ if is_folder && !self.typed.has(Mark::Recursive) => self.warn(path, "is a folder, so it stays"),
            _ => self.each(Kind::Remove, path),
        }
    }

    fn make_folders(&mut self, path: &Path) -> io::Result<()> {
        let mut missing = Vec::new();
        for folder in path.ancestors() {
            if State::of(folder)?.is_some() {
                break;
            }
            missing.push(folder);
        }
        for folder in missing.into_iter().rev() {
            if !self.effects.changes.iter().any(|change| change.path == folder) {
                self.push(Kind::Create, folder.into(), None, true, 0)?;
            }
        }
        Ok(())
    }

    /// Something of this type comes to be at `path`.
    fn write(&mut self, path: PathBuf, new: Type, bytes: u64) -> io::Result<()> {
        let is_folder = new == Type::Folder;
        match State::of(&path)? {
            None => self.push(Kind::Create, path, None, is_folder, bytes),
            Some(before) if before.kind == Type::Special => Err(io::Error::other(format!(
                "{} is a device or a pipe, not a file",
                disk::name(&path, self.site)
            ))),
            Some(before) if before.is_folder() && is_folder && self.usage != Use::Move => {
                // Merging into a folder may set its mode and times.
                self.imply(Kind::Touch, path, before)
            }
            Some(_) if self.typed.has(Mark::NoClobber) => self.warn(&path, "exists, and is left as it is"),
            Some(before) => self.push(Kind::Overwrite, path, Some(before), is_folder, bytes),
        }
    }

    fn copy(&mut self, source: &Path, landing: &Path) -> io::Result<()> {
        let deep = self.typed.has(Mark::Recursive);
        let source = if deep { resolve_entry(source) } else { resolve(source) };
        if resolve(landing).starts_with(&source) {
            return Err(io::Error::other("it would be copied onto or into itself"));
        }
        self.walk(&source, deep, |survey, path, state| {
            let below = path.strip_prefix(&source).unwrap_or(&path);
            let target = if below.as_os_str().is_empty() { landing.into() } else { landing.join(below) };
            survey.copy_entry(&path, &state, &target)
        })
    }

    fn copy_entry(&mut self, source: &Path, state: &State, target: &Path) -> io::Result<()> {
        let entry = resolve_entry(target);
        if state.kind == Type::Link {
            self.effects.new_links.insert(entry.clone());
            return self.write(entry, Type::Link, 0);
        }
        // A file is written through a link that is in its way.
        let real = if entry.is_symlink() { resolve(&entry) } else { entry.clone() };
        if [&entry, &real].iter().any(|path| self.effects.new_links.contains(*path)) {
            let link = disk::name(&entry, self.site);
            return Err(io::Error::other(format!(
                "it would be written through {link}, a link that is copied too"
            )));
        }
        // A pipe is made anew, and so may be a file if it has other names at either end.
        let replaces = self.typed.has(Mark::Recursive)
            && (state.kind == Type::Special || [source, &real].into_iter().any(disk::has_other_names));
        if replaces {
            self.may_replace_link(&entry)?;
        }
        let first = self.effects.changes.len();
        self.write(real, state.kind, state.size)?;
        for change in &mut self.effects.changes[first..] {
            change.in_place = !replaces && change.before.as_ref().is_some_and(|it| it.kind == Type::File);
        }
        Ok(())
    }

    fn rename(&mut self, source: &Path, landing: &Path) -> io::Result<()> {
        let Some(state) = State::of(source)? else { return Ok(()) };
        if landing.starts_with(source) {
            return Err(io::Error::other("it would be moved onto or into itself"));
        }
        // Where names ignore case, a file can seem to be in its own way.
        if State::of(landing)?.is_some_and(|other| other.identity != state.identity) {
            self.write(landing.into(), state.kind, state.size)?;
            if self.typed.has(Mark::NoClobber) {
                return Ok(());
            }
        }
        let device = State::of(landing.parent().unwrap_or(landing))?.map(|folder| folder.identity.0);
        let crosses = device.is_some_and(|device| device != state.identity.0);
        self.push(Kind::Move, landing.into(), Some(state.clone()), state.is_folder(), state.size)?;
        self.effects.changes.last_mut().into_iter().for_each(|change| change.from = Some(source.into()));
        if crosses {
            // Between file systems, a move is a copy and a removal.
            self.implied = true;
            self.each(Kind::Remove, source)?;
            self.walk(source, true, |survey, path, state| {
                let target: PathBuf =
                    landing.join(path.strip_prefix(source).unwrap_or(&path)).components().collect();
                match target.symlink_metadata() {
                    Ok(_) => Ok(()),
                    Err(_) => survey.push(Kind::Create, target, None, state.is_folder(), state.size),
                }
            })?;
        }
        Ok(())
    }

    fn unpack(&mut self, archive: &Path, format: Format, folder: &Path) -> io::Result<()> {
        if self.typed.has(Mark::Parents) {
            self.make_folders(folder)?;
        }
        for (name, member) in archive::members(archive, format)? {
            let target: PathBuf = folder.join(&name).components().collect();
            // Every folder on the way is a member too, so each is looked at before what it holds.
            if target.is_symlink() && (member.kind == Type::Folder || !resolve(&target).starts_with(folder)) {
                let link = disk::name(&target, self.site);
                return Err(io::Error::other(format!(
                    "it would be written through the link {link}. Extract into an empty folder"
                )));
            }
            if member.may_be_renamed && target.parent().is_some_and(Path::exists) {
                return Err(io::Error::other(format!(
                    "the name of its member {} may change on the way, and so overwrite another file. \
                     Extract into a folder that does not exist yet",
                    quote(&name)
                )));
            }
            if !name.as_os_str().is_empty() || target.exists() {
                self.write(target, member.kind, member.bytes)?;
            }
        }
        Ok(())
    }

    /// The file gives way to another, as in compression.
    fn replace(&mut self, source: &Path, new: PathBuf) -> io::Result<()> {
        if !source.symlink_metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file. For a folder, make an archive"));
        }
        if new.symlink_metadata().is_ok() {
            return Err(io::Error::other(format!(
                "{} is in the way. Move it first",
                disk::name(&new, self.site)
            )));
        }
        self.write(resolve_entry(&new), Type::File, 0)?;
        if self.typed.has(Mark::KeepsSource) {
            Ok(())
        } else {
            self.each(Kind::Remove, &resolve_entry(source))
        }
    }
}
