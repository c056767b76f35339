//! Refuses changes that the disk, or our rights on it, would not let us make.

use std::collections::HashSet;
use std::ffi::OsStr;

use rustix::fs::Access;

use crate::builtin::Obstacle;
use crate::disk::{Certainty, Change, ChangeKind, Manner, Spot, Type};
use crate::registry::Site;

pub fn check(changes: &[Change], site: &Site) -> Result<(), Obstacle> {
    let is_root = rustix::process::geteuid().is_root();
    let mut open: HashSet<&OsStr> = HashSet::new();
    let needs = |spot: &Spot, access: Access, obstacle: fn(String) -> Obstacle| match spot.path() {
        path if site.disk.permits(&path, access) => Ok(()),
        path => Err(obstacle(site.name(path))),
    };
    // These will be ours, whatever has their names now.
    let is_made = |it: &&Change| it.kind == ChangeKind::Create && it.is_folder();
    let made: HashSet<_> = changes.iter().filter(is_made).map(|it| it.spot.path()).collect();
    for change in changes {
        let folder = change.before.as_ref().filter(|it| it.is_folder()).map(|_| change.subject().path());
        let goes = change.loses() || change.kind == ChangeKind::Move;
        if let Some(folder) = folder.filter(|folder| goes && site.disk.is_mount_point(folder)) {
            return Err(Obstacle::MountPoint(site.name(folder)));
        }
        match (change.kind, change.manner) {
            // The applier opens what a trashed folder holds.
            (_, Manner::Purge) | (ChangeKind::Owner | ChangeKind::Touch, _) => {}
            (ChangeKind::Mode, _) => {
                if change.before.as_ref().is_some_and(|it| it.certainty == Certainty::Seen && !it.is_ours()) {
                    return Err(Obstacle::NotOurs(site.name(change.spot.path())));
                }
            }
            (ChangeKind::Overwrite, Manner::InPlace) => {
                needs(&change.spot, Access::WRITE_OK, Obstacle::ReadOnly)?
            }
            // A program may set a folder's mode as it goes, or do without a change that it might make.
            (_, Manner::Plain | Manner::Roundabout) if change.implied => {}
            _ => {
                for folder in change.spots().map(Spot::folder) {
                    if open.insert(folder.as_os_str())
                        && !made.contains(folder)
                        && !site.disk.permits(folder, Access::WRITE_OK | Access::EXEC_OK)
                    {
                        return Err(Obstacle::ReadOnly(site.name(folder)));
                    }
                }
            }
        }
        match (&change.source, change.kind) {
            _ if is_root => {}
            // A folder records its parent, and so is written to when it gets another.
            (Some(from), ChangeKind::Move) if change.is_folder() && !from.is_beside(&change.spot) => {
                needs(from, Access::WRITE_OK, Obstacle::ReadOnly)?;
            }
            (Some(source), ChangeKind::Create | ChangeKind::Overwrite) if change.entry == Type::File => {
                needs(source, Access::READ_OK, Obstacle::Unreadable)?;
            }
            _ => {}
        }
    }
    Ok(())
}
