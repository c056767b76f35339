//! The one applier, which carries out the edits of every built-in. It never touches what is in its
//! way, and it stops at the first failure.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, lchown, symlink};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::Errno;

use crate::builtin::{Obstacle, Trash};
use crate::disk::{self, Change, ChangeKind, Manner, Spot, Type};
use crate::registry::Site;
use crate::undo::Attributes;
use crate::watch::Meter;

pub fn apply(changes: &[Change], site: &Site, meter: &Meter) -> Result<(), Obstacle> {
    let mut applier = Applier { meter, home: &site.home, now: None, folders: Default::default() };
    for change in changes {
        let done = meter.add(1).and_then(|()| applier.apply(change));
        done.map_err(|error| Obstacle::Io { name: site.name(change.subject().path()), error })?;
    }
    Ok(())
}

struct Applier<'a> {
    meter: &'a Meter,
    home: &'a Path,
    now: Option<jiff::ZonedDateTime>,
    /// The folders of the last rename, open, so that the kernel need not walk each whole path.
    folders: [Option<(Spot, OwnedFd)>; 2],
}

impl Applier<'_> {
    fn apply(&mut self, change: &Change) -> io::Result<()> {
        let (path, source) = (|| change.spot.path(), change.source.as_ref());
        match (change.kind, source) {
            (ChangeKind::Move, Some(from)) => self.rename(from, change),
            (ChangeKind::Remove, _) => remove(&path(), change),
            (ChangeKind::Overwrite, _) if change.manner == Manner::InPlace => self.rewrite(&path(), change),
            (ChangeKind::Overwrite, None) if change.recipe.is_none() => fs::remove_file(path()),
            (ChangeKind::Overwrite, _) => fs::remove_file(path()).and_then(|()| self.create(&path(), change)),
            (ChangeKind::Create, _) => self.create(&path(), change),
            (ChangeKind::Mode, _) if path().is_symlink() => Err(Errno::LOOP.into()),
            (ChangeKind::Mode, _) => finish(&path(), change),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    fn rename(&mut self, from: &Spot, change: &Change) -> io::Result<()> {
        let to = &change.spot;
        if let Some(twin) = &change.twin {
            self.check_twin(&from.path(), twin)?;
        }
        // The record comes first, and holds the name against any other program.
        let record = (change.manner == Manner::Trash).then(|| Trash::record_of(&to.path()));
        if let Some(record) = &record {
            let text = Trash::record(
                &to.path(),
                &from.path(),
                self.home,
                self.now.get_or_insert_with(jiff::ZonedDateTime::now),
            );
            fill(record, 0o600, |file| file.write_all(text.as_bytes()))?;
        }
        let renamed = if change.crosses { Ok(()) } else { self.rename_within_mount(from, to) };
        if let (Err(_), Some(record)) = (&renamed, record) {
            fs::remove_file(record)?;
        }
        renamed
    }

    fn check_twin(&self, path: &Path, twin: &Path) -> io::Result<()> {
        let is_same = match (disk::open_file(path)?, disk::open_file(twin)) {
            (file, Ok(twin)) => disk::same_bytes(self.meter.reading(file), twin)?,
            (_, Err(_)) => false,
        };
        if is_same { Ok(()) } else { Err(io::Error::other("the copy that was to stay has changed or gone")) }
    }

    /// The file stays the same one, so its other names, its owner and its attributes do too.
    fn rewrite(&self, path: &Path, change: &Change) -> io::Result<()> {
        let flags = OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
        change.recipe.iter().try_for_each(|recipe| recipe.0.write(None, &mut file, self.meter))?;
        finish(path, change)
    }

    fn rename_within_mount(&mut self, from: &Spot, to: &Spot) -> io::Result<()> {
        let [one, other] = &mut self.folders;
        let (one, other) = (open_folder(one, from)?, open_folder(other, to)?);
        match rustix::fs::renameat_with(one, from.name(), other, to.name(), RenameFlags::NOREPLACE) {
            // Not every file system can promise that, so there we look first.
            Err(Errno::INVAL | Errno::NOTSUP | Errno::NOSYS) if to.path().symlink_metadata().is_err() => {
                fs::rename(from.path(), to.path())
            }
            renamed => Ok(renamed?),
        }
    }

    fn create(&self, path: &Path, change: &Change) -> io::Result<()> {
        let source = change.source.as_ref().map(Spot::path);
        // A copy is private until it is whole and has its own mode.
        let mode = |usual: u32| if source.is_some() || change.mode.is_some() { usual & 0o700 } else { usual };
        match (change.entry, &change.recipe, &source) {
            (Type::Folder, ..) => return DirBuilder::new().mode(mode(0o777)).create(path),
            (Type::File, None, Some(source)) if change.manner == Manner::Link => {
                return fs::hard_link(source, path);
            }
            (Type::Link, Some(recipe), None) => {
                symlink(recipe.0.link_target().ok_or(io::ErrorKind::NotFound)?, path)?
            }
            (Type::Link, _, Some(source)) => symlink(fs::read_link(source)?, path)?,
            (_, Some(recipe), _) => {
                fill(path, mode(0o666), |file| recipe.0.write(source.as_deref(), file, self.meter))?
            }
            (_, None, Some(source)) => fill(path, mode(0o666), |file| {
                disk::copy_contents(&disk::open_file(source)?, file, self.meter)
            })?,
            (_, None, None) => fill(path, 0o666, |_| Ok(()))?,
        }
        finish(path, change)
    }
}

fn open_folder<'a>(last: &'a mut Option<(Spot, OwnedFd)>, spot: &Spot) -> io::Result<&'a OwnedFd> {
    #[cfg(target_os = "linux")]
    const LOOK: OFlags = OFlags::PATH;
    #[cfg(not(target_os = "linux"))]
    const LOOK: OFlags = OFlags::RDONLY;
    let open = || rustix::fs::open(spot.folder(), LOOK | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty());
    let known = last.take().filter(|(neighbour, _)| neighbour.is_beside(spot));
    Ok(&last.insert(known.map_or_else(|| open().map(|folder| (spot.clone(), folder)), Ok)?).1)
}

/// Makes a new file. Half of one is taken away again.
fn fill(path: &Path, mode: u32, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).create_new(true).mode(mode).open(path)?;
    write(&mut file).or_else(|error| fs::remove_file(path).and(Err(error)))
}

/// Gives an entry its mode, or its source's mode and times. The copy of a move gets the owner too, if it may.
fn finish(path: &Path, change: &Change) -> io::Result<()> {
    let mut mode = change.mode.map(u32::from).filter(|_| change.entry != Type::Link);
    if let Some(source) = &change.source {
        let old = source.path().symlink_metadata()?;
        // An earlier step may have given the source a mode that could not be foreseen.
        let kept = if change.keeps_owner || old.is_dir() { 0o7777 } else { 0o777 };
        mode = mode.map(|_| old.mode() & kept);
        if change.keeps_owner && lchown(path, Some(old.uid()), Some(old.gid())).is_err() {
            // Its set-ID bits must not come to stand for another user.
            mode = mode.map(|mode| mode & 0o1777);
        }
        if change.keeps_owner {
            // As with `mv`, a file system that holds no attributes still takes the file.
            let _ = Attributes::copy(&source.path(), path);
        }
        let time = |tv_sec, nanoseconds: i64| Timespec { tv_sec, tv_nsec: nanoseconds as _ };
        let times = Timestamps {
            last_access: time(old.atime(), old.atime_nsec()),
            last_modification: time(old.mtime(), old.mtime_nsec()),
        };
        rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?;
    } else if let Some(tv_sec) = change.recipe.as_ref().and_then(|recipe| recipe.0.modified()) {
        let time = Timespec { tv_sec, tv_nsec: 0 };
        let times = Timestamps { last_access: time, last_modification: time };
        rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?;
    }
    match mode.map(|mode| fs::set_permissions(path, Permissions::from_mode(mode))) {
        // A file system with no modes, such as FAT, still takes a copy.
        Some(Err(error))
            if change.source.is_none() && change.recipe.is_none()
                || error.kind() != io::ErrorKind::PermissionDenied =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}

fn remove(path: &Path, change: &Change) -> io::Result<()> {
    let remove = || if change.is_folder() { fs::remove_dir(path) } else { fs::remove_file(path) };
    match remove() {
        // A folder was trashed whole, whatever it held, and so it is emptied.
        Err(error) if change.manner == Manner::Purge && error.kind() == io::ErrorKind::PermissionDenied => {
            fs::set_permissions(change.spot.folder(), Permissions::from_mode(0o700)).and_then(|()| remove())
        }
        removed => removed,
    }
}
