//! Makes the repairs of a reversal, part by part.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::entry::Entry;
use super::files::{self, at};
use super::journal::choose_copy;
use super::later::Later;
use super::node::Fate;
use super::part::Part;
use super::repair::Repair;
use super::reversal::Reversal;
use super::rewind::Loaded;
use crate::disk::{State, Type};
use crate::registry::quote;
use crate::settings::file::create_private_folder;
use crate::text;
use crate::watch::{Meter, Watch, Work};

/// What a person should know of an undo that has ended.
#[derive(Default)]
pub struct Restored {
    /// The folder that holds what was set aside.
    pub aside: Option<PathBuf>,
    /// Sentences about what did not come back as it was.
    pub shortfalls: Vec<String>,
}

/// Drops the entry if all went well. After an error it is still there, and can be undone again.
pub fn restore(entry: Entry, reversal: Reversal, watch: &Watch) -> io::Result<Restored> {
    let is_resumed = reversal.is_resumed;
    match make_repairs(&entry, reversal, watch) {
        Ok(restored) => entry.forget().map(|()| restored),
        Err(error) => {
            if is_resumed && !watch.is_cancelled() {
                entry.mark_stuck();
            }
            Err(error)
        }
    }
}

fn make_repairs(entry: &Entry, reversal: Reversal, watch: &Watch) -> io::Result<Restored> {
    entry.mark_half_undone()?;
    let _heartbeat = entry.heartbeat()?;
    reversal.repository.iter().try_for_each(|repository| repository.carry_out(entry))?;
    let meter = watch.meter(Work::Undoing, Some(reversal.repairs.iter().flatten().map(Repair::weight).sum()));
    let (mut restored, parts) = (Restored::default(), reversal.repairs.len());
    for (mut repairs, number) in reversal.repairs.into_iter().zip((0..parts).rev()) {
        let part = entry.part(number);
        let load = || Loaded::read(&part, reversal.circumstances.last_alive);
        if number + 1 < parts {
            // Its repairs were foreseen through the later parts. Now the disk itself can be asked.
            let planned = load()?.repairs(&part, &Later::default(), reversal.circumstances)?;
            repairs =
                planned.map_err(|(path, problem)| io::Error::other(format!("{} {problem}", quote(path))))?;
        } else if reversal.was_killed {
            // An overwritten file still has both of its copies.
            for node in load()?.nodes.iter().filter(|node| node.fate == Fate::Overwrite) {
                choose_copy(&part, node, State::of(node.path()).ok().flatten().as_ref())?;
            }
        }
        let (aside, copies, suspects) = (entry.aside(), HashMap::new(), Vec::new());
        let mut restorer =
            Restorer { part: &part, aside, meter: &meter, copies, suspects, restored: &mut restored };
        for repair in &repairs {
            meter.add(1)?;
            restorer.take(repair).map_err(at(repair.paths().first().unwrap_or(&Path::new(""))))?;
        }
        restorer.report_suspects();
        if number > 0 {
            part.forget()?;
        }
    }
    Ok(restored)
}

struct Restorer<'a> {
    part: &'a Part,
    aside: PathBuf,
    meter: &'a Meter,
    /// Where each inode was first copied back to, so that its other names become links again.
    copies: HashMap<(u64, u64), &'a Path>,
    /// Files that have changed through another name or an open descriptor, and copies of files
    /// that had other names.
    suspects: Vec<(&'a Path, &'a State)>,
    restored: &'a mut Restored,
}

impl<'a> Restorer<'a> {
    fn take(&mut self, repair: &'a Repair) -> io::Result<()> {
        match repair {
            Repair::Open(path, mode) => files::set_mode(path, *mode),
            Repair::MoveBack { from, to } => fs::rename(from, to),
            Repair::SetAside { path, kind, stays } => self.set_aside(path, *kind, *stays),
            Repair::Delete { path, state } if state.is_folder() => fs::remove_dir(path),
            Repair::Delete { path, .. } => fs::remove_file(path),
            Repair::Restore { path, before, .. } if before.is_folder() => create_private_folder(path),
            Repair::Restore { path, number, before, in_place: true, .. } => {
                if let Some(now) = State::of(path)?.filter(|now| files::shuts_us_out(now, 0o200)) {
                    files::set_mode(path, now.mode | 0o200)?;
                }
                files::copy(&self.part.kept(*number), path, self.meter)?.sync_all()?;
                self.set_metadata(path, before)
            }
            Repair::Restore { path, number, before, .. } => {
                self.bring_back(path, &self.part.kept(*number), before)
            }
            Repair::Reset(path, state, _) | Repair::Finish(path, state) => self.set_metadata(path, state),
            Repair::Reattribute { path, before, left } => {
                let left = left.clone().or_else(|| Attributes::of(path));
                if let Some(Err(error)) = left.map(|left| before.bring_back(&left, path)) {
                    self.fall_short(path, "its old ACL or extended attributes", &error);
                }
                Ok(())
            }
            Repair::Retime(path, time) => {
                // Only its owner may set a folder's time, and `/tmp` is not ours.
                let _ = files::set_modified(path, *time);
                Ok(())
            }
        }
    }

    fn bring_back(&mut self, path: &'a Path, kept: &Path, before: &'a State) -> io::Result<()> {
        let twin = self.copies.get(&before.identity);
        let linked =
            fs::hard_link(kept, path).is_ok() || twin.is_some_and(|it| fs::hard_link(it, path).is_ok());
        match (before.kind, &before.target) {
            _ if linked
                && let Some(itself) = State::of(kept)?.filter(|it| it.identity == before.identity) =>
            {
                if (itself.size, itself.modified) != (before.size, before.modified) {
                    self.suspects.push((path, before));
                }
                return Ok(());
            }
            _ if linked => {}
            _ if path.symlink_metadata().is_ok() => return Err(io::ErrorKind::AlreadyExists.into()),
            (Type::File, _) => {
                files::copy(kept, path, self.meter)?.sync_all()?;
                self.copies.insert(before.identity, path);
            }
            (_, Some(target)) => symlink(&target.0, path)?,
            _ => {
                let lost =
                    format!("{} was a pipe, a socket or a device, and is not made again.", quote(path));
                self.restored.shortfalls.push(lost);
                return Ok(());
            }
        }
        self.suspects.extend((before.other_names > 0).then_some((path, before)));
        self.set_metadata(path, before)
    }

    fn set_metadata(&mut self, path: &Path, state: &State) -> io::Result<()> {
        match files::set_metadata(path, state) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                self.fall_short(path, "its old owner, mode or time", &error);
                Ok(())
            }
            result => result,
        }
    }

    fn fall_short(&mut self, path: &Path, lack: &str, error: &io::Error) {
        self.restored.shortfalls.push(format!("{} lacks {lack}: {}.", quote(path), text::cause(error)));
    }

    /// Names those that no later repair has put right.
    fn report_suspects(self) {
        for (path, before) in self.suspects {
            let Ok(Some(now)) = State::of(path) else { continue };
            let flaw = if (now.size, now.modified) != (before.size, before.modified) {
                "was written to while it was away"
            } else if now.other_names < before.other_names {
                "as a copy, which is not joined to all of its other hard links"
            } else {
                continue;
            };
            self.restored.shortfalls.push(format!("{} is back, but {flaw}.", quote(path)));
        }
    }

    fn set_aside(&mut self, path: &Path, kind: Type, stays: bool) -> io::Result<()> {
        let folder = self.aside.clone();
        let mut target = folder.join(path.strip_prefix("/").unwrap_or(path));
        // An undo that was cut off may have put another version there.
        while target.symlink_metadata().is_ok() {
            target.as_mut_os_string().push("~");
        }
        create_private_folder(target.parent().unwrap_or(&folder))?;
        match kind {
            Type::File if !stays && fs::hard_link(path, &target).is_ok() => {}
            Type::File => files::copy(path, &target, self.meter)?.sync_all()?,
            Type::Link => symlink(fs::read_link(path)?, target)?,
            Type::Folder | Type::Special => return Ok(()),
        }
        self.restored.aside = Some(folder);
        Ok(())
    }
}
