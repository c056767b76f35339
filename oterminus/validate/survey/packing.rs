//! What an extraction or a compression changes.

use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::hazard::Hazard;
use super::progress::{Survey, Surveyed};
use crate::archive::{Container, Extractor, Index};
use crate::builtin::Obstacle;
use crate::disk::{self, Change, ChangeKind, Type};
use crate::registry::{Format, Mark, quote};

impl Survey<'_> {
    pub fn unpack(&mut self, archive: &Path, format: Format, folder: &Path) -> Surveyed {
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
    pub fn replace(&mut self, source: &Path, new: &Path) -> Surveyed {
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
pub fn is_compressed(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    [".gz", ".tgz", ".taz", ".z", "-gz", "-z", "_z"].iter().any(|ending| name.ends_with(ending.as_bytes()))
}
