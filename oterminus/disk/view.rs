//! The disk as it is, or as it will be once some changes are made.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io;
use std::ops::Bound;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::Access;

use super::change::{Change, ChangeKind, Manner};
use super::path::last_name;
use super::state::{Certainty, State, Type};

/// The kernel's own limit.
const MAX_LINKS: usize = 40;

/// An entry that an earlier step makes, moves or alters.
#[derive(Clone)]
struct Planned {
    state: State,
    /// The real path that has its bytes, or a folder's entries.
    origin: Option<PathBuf>,
}

/// `None` is an entry that has gone.
type Overlay = BTreeMap<PathBuf, Option<Planned>>;

/// Files with several names that a step alters, by identity, with their new mode if only that changes.
type Twins = HashMap<(u64, u64), Option<u32>>;

enum Lookup<'a> {
    Real(PathBuf),
    Planned(&'a Planned),
    Nothing,
}

/// The real disk, with the changes of a plan's earlier steps laid over it. It only reads.
#[derive(Clone)]
pub struct Disk {
    overlay: Option<Arc<Overlay>>,
    twins: Option<Arc<Twins>>,
}

impl Disk {
    pub const REAL: Self = Self { overlay: None, twins: None };

    pub fn is_real(&self) -> bool {
        self.overlay.is_none()
    }

    /// `path` has no link on the way to it.
    fn lookup(&self, path: &Path) -> Lookup<'_> {
        let nearest = |overlay| path.ancestors().find_map(|above| Overlay::get_key_value(overlay, above));
        match self.overlay.as_deref().and_then(nearest) {
            None => Lookup::Real(path.into()),
            Some((own, Some(planned))) if own == path => Lookup::Planned(planned),
            Some((above, Some(Planned { state, origin: Some(origin) }))) if state.is_folder() => {
                Lookup::Real(origin.join(path.strip_prefix(above).unwrap_or(path)))
            }
            Some(_) => Lookup::Nothing,
        }
    }

    fn at(&self, resolved: &Path) -> io::Result<Option<State>> {
        let state = match self.lookup(resolved) {
            Lookup::Real(path) => State::of(&path)?,
            Lookup::Planned(planned) => Some(planned.state.clone()),
            Lookup::Nothing => None,
        };
        Ok(state.map(|state| self.with_twins(state)))
    }

    /// Adds what a step does to a file through another of its names.
    fn with_twins(&self, state: State) -> State {
        match self.twins.as_ref().and_then(|twins| twins.get(&state.identity)) {
            None => state,
            Some(&Some(mode)) => State { mode, ..state },
            Some(None) => State { certainty: Certainty::Guessed, ..state },
        }
    }

    /// Fails if a step gives this resolved folder, or one above it, a mode that keeps us out.
    fn check_open(&self, folder: &Path, access: Access) -> io::Result<()> {
        let is_shut = |above: &Path| {
            matches!(self.lookup(above), Lookup::Planned(it) if it.state.is_folder())
                && !self.permits(above, if above == folder { access } else { Access::EXEC_OK })
        };
        match !self.is_real() && folder.ancestors().any(is_shut) {
            true => Err(rustix::io::Errno::ACCESS.into()),
            false => Ok(()),
        }
    }

    /// The entry itself, or `None` if nothing is there.
    pub fn state(&self, path: &Path) -> io::Result<Option<State>> {
        if self.is_real() {
            return State::of(path);
        }
        let resolved = self.resolve_entry(path);
        self.check_open(resolved.parent().unwrap_or(&resolved), Access::EXEC_OK)?;
        self.at(&resolved)
    }

    /// The type of what a path leads to.
    pub fn followed(&self, path: &Path) -> Option<Type> {
        match self.overlay {
            None => Some(path.metadata().ok()?.file_type().into()),
            Some(_) => Some(self.state(&self.resolve(path)).ok()??.kind),
        }
    }

    /// Whether an entry is there, even a link that leads nowhere.
    pub fn has(&self, path: &Path) -> bool {
        matches!(self.state(path), Ok(Some(_)))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.followed(path) == Some(Type::Folder)
    }

    pub fn is_link(&self, path: &Path) -> bool {
        matches!(self.state(path), Ok(Some(State { kind: Type::Link, .. })))
    }

    /// Where the bytes of a resolved path can be read now. `None` if a step is yet to make them.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        match self.lookup(path) {
            Lookup::Real(path) => Some(path),
            Lookup::Planned(planned) => planned.origin.clone(),
            Lookup::Nothing => None,
        }
    }

    pub fn has_other_names(&self, path: &Path) -> bool {
        let metadata = self.origin(path).and_then(|path| path.symlink_metadata().ok());
        metadata.is_some_and(|it| !it.is_dir() && it.nlink() > 1)
    }

    /// Whether we may use a resolved path so. What is missing or unknown is not held against us.
    pub fn permits(&self, path: &Path, access: Access) -> bool {
        match self.lookup(path) {
            Lookup::Real(path) => {
                !matches!(rustix::fs::access(&path, access), Err(error) if error != rustix::io::Errno::NOENT)
            }
            Lookup::Planned(Planned { state, .. }) => {
                let owner_may = Access::from_bits_truncate((state.mode >> 6) as _);
                state.certainty == Certainty::Guessed
                    || rustix::process::geteuid().is_root()
                    || owner_may.contains(access)
            }
            Lookup::Nothing => true,
        }
    }

    /// What identifies the mount that a resolved folder is on, or will be. A rename cannot leave it.
    pub fn mount(&self, folder: &Path) -> Option<(u64, u64)> {
        folder.ancestors().filter_map(|folder| self.origin(folder)).find_map(|real| mount_of(&real))
    }

    /// Whether a resolved folder cannot be renamed even within its mount, so that a move must copy it.
    pub fn is_pinned(&self, folder: &Path) -> bool {
        self.origin(folder).is_some_and(|real| super::layer::may_be_lower(&real))
    }

    /// How many bytes we may still write in a resolved folder, whether or not it is there yet.
    pub fn room(&self, folder: &Path) -> u64 {
        let volume = folder.ancestors().find_map(|folder| rustix::fs::statvfs(self.origin(folder)?).ok());
        // One that reports no size at all has no limit that we could know.
        volume.filter(|it| it.f_blocks > 0).map_or(u64::MAX, |it| it.f_bavail.saturating_mul(it.f_frsize))
    }

    /// Whether a file system is mounted on this resolved folder. A subvolume has a device of its own
    /// and yet can be renamed, so only the mount's number counts.
    pub fn is_mount_point(&self, folder: &Path) -> bool {
        let number = |path: &Path| mount_of(path).map(|(_, number)| number);
        self.origin(folder)
            .is_some_and(|real| real.parent().is_some_and(|above| number(above) != number(&real)))
    }

    /// An absolute path with every link and `..` resolved. What does not exist is kept as written.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let parts =
            |path: &Path| path.components().rev().map(|part| part.as_os_str().to_owned()).collect::<Vec<_>>();
        let target = |link: &Path| match self.overlay {
            None => fs::read_link(link).ok(),
            Some(_) => Some(self.at(link).ok()??.target?.0.into()),
        };
        let mut pending = parts(path);
        let mut real = PathBuf::new();
        let mut links = 0;
        while let Some(part) = pending.pop() {
            if part == ".." {
                real.pop();
            } else if part != "." {
                real.push(part);
                if let Some(target) = target(&real).filter(|_| links < MAX_LINKS) {
                    links += 1;
                    real.pop();
                    pending.extend(parts(&target));
                }
            }
        }
        real
    }

    /// Like `resolve`, but a link at the end is itself the thing named, unless a `/` follows it.
    pub fn resolve_entry(&self, path: &Path) -> PathBuf {
        let name = last_name(path).filter(|_| !path.as_os_str().as_encoded_bytes().ends_with(b"/"));
        match (path.parent(), name) {
            (Some(parent), Some(name)) => self.resolve(parent).join(name),
            _ => self.resolve(path),
        }
    }

    /// The entries of a resolved folder, in no order.
    pub fn children(&self, folder: &Path) -> io::Result<impl Iterator<Item = io::Result<(PathBuf, State)>>> {
        self.check_open(folder, Access::READ_OK)?;
        // Names can be listed without this right, but nothing can be learnt of them.
        let is_searchable = self.check_open(folder, Access::EXEC_OK).is_ok();
        let entries = self.origin(folder).map(fs::read_dir).transpose()?.into_iter().flatten();
        let real = entries.filter_map(move |entry| {
            let child = |entry: fs::DirEntry| {
                let path = folder.join(entry.file_name());
                if self.overlay.as_ref().is_some_and(|overlay| overlay.contains_key(&path)) {
                    return Ok(None);
                }
                // Looked up from the open folder, which is much quicker than by its whole path.
                Ok(Some((path, State::new(&entry.path(), &entry.metadata()?)?)))
            };
            entry.and_then(child).transpose()
        });
        let planned = self.overlay.iter().flat_map(move |overlay| below(overlay, folder));
        let planned = planned.filter(move |(path, _)| path.parent() == Some(folder));
        let planned = planned.filter_map(|(path, it)| Some(Ok((path.clone(), it.as_ref()?.state.clone()))));
        Ok(real.chain(planned).map(move |child| match is_searchable {
            true => child.map(|(path, state)| (path, self.with_twins(state))),
            false => Err(rustix::io::Errno::ACCESS.into()),
        }))
    }

    /// Makes this the disk that the changes leave.
    pub fn lay(&mut self, changes: &[Change]) {
        for change in changes.iter().filter(|change| !change.crosses) {
            let path = change.spot.path();
            let planned = self.outcome(change, &path);
            self.note_twins(change, &path);
            let overlay = Arc::make_mut(self.overlay.get_or_insert_default());
            if change.loses() {
                take_below(overlay, &path);
            }
            if let Some(from) = change.from().map(|from| from.path()) {
                for (old, entry) in take_below(overlay, &from) {
                    overlay.insert(path.join(old.strip_prefix(&from).unwrap_or(&old)), entry);
                }
                overlay.insert(from, None);
            }
            overlay.insert(path, planned);
        }
    }

    fn note_twins(&mut self, change: &Change, path: &Path) {
        let is_in_place = matches!(change.kind, ChangeKind::Mode | ChangeKind::Owner | ChangeKind::Touch)
            || change.manner == Manner::InPlace;
        // A copy that is yet to be made has its source's bytes, but not its names.
        let seen = change.before.as_ref().filter(|it| it.certainty == Certainty::Seen);
        if let Some(before) = seen.filter(|_| is_in_place && self.has_other_names(path)) {
            let twins = Arc::make_mut(self.twins.get_or_insert_default());
            twins.insert(before.identity, change.mode.map(u32::from));
        }
    }

    fn planned(&self, path: &Path) -> Option<Planned> {
        Some(Planned { state: self.at(path).ok()??, origin: self.origin(path) })
    }

    fn outcome(&self, change: &Change, path: &Path) -> Option<Planned> {
        let source = || self.planned(&change.source.as_ref()?.path());
        let mut planned = match change.kind {
            ChangeKind::Remove => return None,
            ChangeKind::Move => return source(),
            ChangeKind::Mode | ChangeKind::Owner | ChangeKind::Touch => self.planned(path)?,
            ChangeKind::Create | ChangeKind::Overwrite => {
                let fresh = State::fresh(change.entry);
                match source().filter(|_| change.recipe.is_none()) {
                    // A copied folder's entries are each a change of their own.
                    Some(Planned { state, origin }) => Planned {
                        origin: origin.filter(|_| !state.is_folder()),
                        state: State {
                            certainty: match (state.certainty, change.manner) {
                                (Certainty::Seen | Certainty::Foreseen, Manner::Exact) => Certainty::Foreseen,
                                _ => Certainty::Guessed,
                            },
                            owner: fresh.owner,
                            identity: fresh.identity,
                            other_names: 0,
                            ..state
                        },
                    },
                    None => {
                        let old = change.before.clone().filter(|_| change.manner == Manner::InPlace);
                        let state =
                            State { size: change.bytes, certainty: fresh.certainty, ..old.unwrap_or(fresh) };
                        Planned { state, origin: None }
                    }
                }
            }
        };
        match (change.mode, change.kind) {
            (Some(mode), _) => planned.state.mode = mode.into(),
            (None, ChangeKind::Create | ChangeKind::Overwrite) => {}
            (None, _) => planned.state.certainty = Certainty::Guessed,
        }
        Some(planned)
    }

    /// Whether a path leads through a link that a step is yet to make, to somewhere unknown.
    pub fn is_uncharted(&self, path: &Path) -> bool {
        let is_new_link =
            |path: &Path| matches!(self.at(path), Ok(Some(State { kind: Type::Link, target: None, .. })));
        let passes_one = |written: &Path| self.resolve(written).ancestors().any(is_new_link);
        !self.is_real() && path.ancestors().any(passes_one)
    }
}

fn below<'a>(
    overlay: &'a Overlay,
    folder: &Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a Option<Planned>)> {
    let after = overlay.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
    after.take_while(move |(path, _)| path.starts_with(folder))
}

fn take_below(overlay: &mut Overlay, folder: &Path) -> Vec<(PathBuf, Option<Planned>)> {
    let paths: Vec<PathBuf> = below(overlay, folder).map(|(path, _)| path.clone()).collect();
    paths.iter().filter_map(|path| overlay.remove_entry(path)).collect()
}

/// The device, and the mount's own number where the kernel tells it: a bind mount has its
/// source's device.
fn mount_of(folder: &Path) -> Option<(u64, u64)> {
    let device = folder.metadata().ok()?.dev();
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
        let number = statx(CWD, folder, AtFlags::empty(), StatxFlags::MNT_ID).map_or(0, |it| it.stx_mnt_id);
        Some((device, number))
    }
    #[cfg(not(target_os = "linux"))]
    Some((device, 0))
}

#[cfg(test)]
mod tests {
    use super::super::spot::Spot;
    use super::*;

    fn names(disk: &Disk, folder: &Path) -> Vec<String> {
        let children = disk.children(folder).unwrap().map(|child| child.unwrap().0);
        let mut names: Vec<String> =
            children.map(|it| it.file_name().unwrap().display().to_string()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_moved_folder_takes_real_and_planned_entries_along() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir(top.join("a")).unwrap();
        ["a/kept", "a/lost"].iter().for_each(|name| fs::write(top.join(name), "text").unwrap());
        let spot = |name: &str| Spot::of(&top.join(name));
        let change = |kind, to: &str, name: &str| {
            Change::to(kind, Manner::Exact, spot(to), State::of(&top.join(name)).unwrap().unwrap())
        };
        let mut disk = Disk::REAL;
        disk.lay(&[
            Change::create(Manner::Plain, spot("a/new"), Type::File, 0),
            change(ChangeKind::Remove, "a/lost", "a/lost"),
            Change { source: Some(spot("a")), ..change(ChangeKind::Move, "b", "a") },
        ]);
        assert_eq!(
            (names(&disk, &top), names(&disk, &top.join("b"))),
            (vec!["b".into()], vec!["kept".into(), "new".into()])
        );
        assert!(!disk.has(&top.join("a/kept")) && !disk.has(&top.join("b/lost")));
        assert_eq!(disk.origin(&top.join("b/kept")), Some(top.join("a/kept")));
        assert_eq!(disk.origin(&top.join("b/new")), None);
        assert_eq!(names(&Disk::REAL, &top), ["a"]);
    }
}
