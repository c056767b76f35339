//! The changes that a program causes, by the types of its paths and by what is on the disk.

mod hazard;
mod packing;
mod progress;
mod transfer;

use std::ffi::OsStr;
use std::path::Path;

use rustix::fs::Access;

use self::hazard::Hazard;
use self::packing::is_compressed;
use self::progress::{Survey, Surveyed};
use super::operands::Operands;
use crate::builtin::Obstacle;
use crate::disk::{Change, ChangeKind, Type, last_name};
use crate::registry::{Mark, Site, Use, Writer};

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
    let abridged = typed.abridged();
    let sources = typed.arguments.iter().filter(|it| it.field.path_use() == Some(Use::Copy)).count();
    let mut survey = Survey::new(&abridged, sources, site, sink);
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

    /// Whether no earlier operand has moved or removed this entry, or a folder above it.
    fn is_first_to_take(&mut self, path: &Path) -> bool {
        let real = self.disk.resolve_entry(path);
        !real.ancestors().any(|it| self.handled.contains(it)) && self.handled.insert(real)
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
}
