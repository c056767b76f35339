//! Small operations on files, for the journal and for undo.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, lchown};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT};

use crate::disk::{self, State, Type};
use crate::registry::quote;
use crate::text;
use crate::watch::Meter;

pub fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// For `map_err`: names the file in an error.
pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {}", quote(path), text::cause(&error)))
}

/// Opens an empty file. A new one is private.
pub fn create(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(true).mode(0o600).open(path)
}

/// Gives `to` the contents of `from`. If it exists, it stays the same file.
pub fn copy(from: &Path, to: &Path, meter: &Meter) -> io::Result<File> {
    if reflink_copy::reflink(from, to).is_ok() {
        set_mode(to, 0o600)?;
        return File::open(to);
    }
    let (source, target) = (File::open(from)?, create(to)?);
    disk::copy_contents(&source, &target, meter)?;
    Ok(target)
}

pub fn same_contents(one: &Path, other: &Path) -> io::Result<bool> {
    disk::same_bytes(File::open(one)?, File::open(other)?)
}

pub fn checksum(path: &Path) -> io::Result<u32> {
    let mut summed = flate2::CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut summed)?;
    Ok(summed.crc().sum())
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn set_modified(path: &Path, (seconds, nanoseconds): (i64, i64)) -> io::Result<()> {
    let times = Timestamps {
        last_access: Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT },
        last_modification: Timespec { tv_sec: seconds, tv_nsec: nanoseconds as _ },
    };
    Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
}

/// Sets the owner, the mode and the time, each only if it differs. It tries all three.
pub fn set_metadata(path: &Path, wanted: &State) -> io::Result<()> {
    let now = State::new(path, &path.symlink_metadata()?)?;
    let (user, group) = wanted.owner;
    let new_owner = now.owner != wanted.owner;
    let owner = if new_owner { lchown(path, Some(user), Some(group)) } else { Ok(()) };
    // A new owner costs a file its set-ID bits, and they must not come back under the wrong one.
    let mode = if owner.is_ok() { wanted.mode } else { wanted.mode & 0o1777 };
    let mode =
        if now.kind != Type::Link && (new_owner || now.mode != mode) { set_mode(path, mode) } else { Ok(()) };
    let time = if now.modified == wanted.modified { Ok(()) } else { set_modified(path, wanted.modified) };
    owner.and(mode).and(time)
}

/// Whether this is ours, and its mode keeps us from doing what `needed` allows.
pub fn shuts_us_out(state: &State, needed: u32) -> bool {
    let user = rustix::process::geteuid();
    state.mode & needed != needed && !user.is_root() && state.owner.0 == user.as_raw()
}
