//! Keeps two runs from changing one entry at once, when each would keep the other's half-done work
//! as the original. Runs that share no entry do not wait for each other.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files;
use crate::disk::{ChangeKind, State, Type};
use crate::settings::{self, file::create_private_folder};
use crate::site::Site;
use crate::validate::Validated;

/// A locked file that lists the paths which a run will change. Dropping it gives them up.
pub struct Claim {
    _list: Option<NamedTempFile>,
}

/// Another run has claimed this entry.
#[derive(Debug, thiserror::Error)]
#[error("Another OTerminus is changing {0}, so nothing was done. Ask again when it has finished.")]
pub struct Busy(String);

impl Claim {
    pub fn of_plan(plan: &Validated, site: &Site) -> Result<Self, Busy> {
        let changes = plan.steps.iter().flat_map(|step| &step.effects.changes);
        let repositories =
            plan.steps.iter().filter_map(|step| Some(step.repository()?.layout.git_dir.to_path_buf()));
        let paths = changes.flat_map(|change| {
            let stays = !matches!(change.kind, ChangeKind::Remove | ChangeKind::Move);
            let inode = change.before.as_ref().filter(|_| stays).and_then(inode_name);
            change.spots().map(|spot| spot.path()).chain(inode)
        });
        Self::new(paths.chain(repositories), site)
    }

    pub(super) fn new(paths: impl Iterator<Item = PathBuf>, site: &Site) -> Result<Self, Busy> {
        let mut paths = paths.peekable();
        if paths.peek().is_none() {
            return Ok(Self { _list: None });
        }
        match stake(paths, &settings::folder(&site.home).join("claims")) {
            Ok((_, Some(path))) if path.is_absolute() => Err(Busy(site.name(path))),
            Ok((_, Some(_))) => Err(Busy("one of these files, by another of its names".into())),
            // An undo must work on a full disk. A run will find there that it can write no journal.
            staked => Ok(Self { _list: staked.ok().map(|(list, _)| list) }),
        }
    }
}

/// Stands for a file under all of its names. No entry is called so, as it is relative.
pub(super) fn inode_name(state: &State) -> Option<PathBuf> {
    let (device, inode) = state.identity;
    (state.kind == Type::File && inode != 0).then(|| format!("{device}:{inode}").into())
}

/// Gives the list, and a path that a live run has claimed too.
fn stake(
    paths: impl Iterator<Item = PathBuf>,
    folder: &Path,
) -> io::Result<(NamedTempFile, Option<PathBuf>)> {
    create_private_folder(folder)?;
    let turn = File::open(folder)?;
    turn.lock()?;
    let others = live_lists(folder)?;
    let list = NamedTempFile::new_in(folder)?;
    list.as_file().lock()?;
    write_list(paths, list.as_file())?;
    if others.is_empty() {
        return Ok((list, None));
    }
    let own = fs::read(list.path())?;
    let (own, others) = (read_list(&own), read_list(&others));
    let shared = first_within(&own, &others).or_else(|| first_within(&others, &own));
    Ok((list, shared))
}

/// All in one. A list that is not locked was left by a run that was killed, and is dropped.
fn live_lists(folder: &Path) -> io::Result<Vec<u8>> {
    let mut lists = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let Some(mut file) = files::if_there(File::open(&path))? else { continue };
        match file.try_lock_shared() {
            Ok(()) => _ = files::if_there(fs::remove_file(path))?,
            Err(TryLockError::WouldBlock) => _ = io::copy(&mut file, &mut lists)?,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(lists)
}

/// A folder's claim covers what it holds, which mostly comes just after it.
fn write_list(paths: impl Iterator<Item = PathBuf>, file: &File) -> io::Result<()> {
    let (mut file, mut last) = (BufWriter::new(file), None::<PathBuf>);
    for path in paths {
        if last.as_ref().is_none_or(|last| !path.starts_with(last)) {
            file.write_all(path.as_os_str().as_bytes())?;
            file.write_all(&[0])?;
            last = Some(path).filter(|path| path.is_absolute()).or(last);
        }
    }
    file.flush()
}

fn read_list(bytes: &[u8]) -> HashSet<&Path> {
    let names = bytes.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    names.map(|name| Path::new(OsStr::from_bytes(name))).collect()
}

/// The first of `paths` that is one of `tops`, or lies below one.
fn first_within(paths: &HashSet<&Path>, tops: &HashSet<&Path>) -> Option<PathBuf> {
    paths.iter().filter(|path| path.ancestors().any(|above| tops.contains(above))).min().map(Into::into)
}
