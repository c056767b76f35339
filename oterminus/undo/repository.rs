//! What an entry keeps of a git repository: a snapshot from before the run's first git change, one
//! from after its last, and a copy of the index. Working files are nodes like any other.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::entry::Entry;
use super::files;
use super::format::{VERSION, write_line};
use crate::disk::{self, Bytes};
use crate::forecast::RepositoryChange;
use crate::git::{BRANCHES, GitError, Layout, Moved, Probe, Rollback, Snapshot};
use crate::text::quote;

const RECORD: &str = "repository.json";
const INDEX: &str = "repository-index";

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    top: Bytes,
    before: Snapshot,
    /// There is none while git runs, and so none if the run was killed then.
    after: Option<Snapshot>,
    /// The reflogs that went with their branches.
    reflogs: Vec<(String, Vec<u8>)>,
}

/// Why a repository is not taken back.
#[derive(Debug, thiserror::Error)]
pub enum Hindrance {
    #[error(transparent)]
    Moved(#[from] Moved),
    #[error("Git has begun {0}")]
    Unfinished(&'static str),
    #[error("Git has been at work, or has left {} behind,", quote(.0))]
    Locked(PathBuf),
    #[error("Git has pruned what would be brought back")]
    Pruned,
    #[error("The repository has changed")]
    Changed,
}

fn folder(entry: &Entry) -> PathBuf {
    entry.part(0).0
}

impl Record {
    fn read(entry: &Entry) -> io::Result<Option<Self>> {
        let Some(bytes) = files::if_there(fs::read(folder(entry).join(RECORD)))? else { return Ok(None) };
        let is_branch = |name: &String| name.starts_with(BRANCHES) && disk::descends(Path::new(name));
        let is_sound = |record: &Self| record.reflogs.iter().all(|(name, _)| is_branch(name));
        let record = serde_json::from_slice(&bytes).ok().filter(is_sound);
        record.map(Some).ok_or_else(|| io::Error::other("it is damaged"))
    }

    fn write(&self, entry: &Entry) -> io::Result<()> {
        let path = folder(entry).join(RECORD);
        let draft = path.with_extension("draft");
        let mut file = BufWriter::new(files::create(&draft)?);
        write_line(&mut file, self)?;
        file.into_inner()?.sync_all()?;
        fs::rename(draft, path)?;
        File::open(folder(entry))?.sync_all()
    }
}

/// When this returns, all that an undo of the change needs is on disk.
pub fn begin(entry: &Entry, change: &RepositoryChange) -> io::Result<()> {
    let layout = &change.layout;
    let mut record = match Record::read(entry)? {
        Some(record) => Record { after: None, ..record },
        None => {
            keep_index(&layout.index(), &folder(entry).join(INDEX))?;
            let (top, before) =
                (Bytes(layout.top.as_path().into()), Snapshot::take(&Probe::inert(&layout.top))?);
            Record { version: VERSION, top, before, after: None, reflogs: Vec::new() }
        }
    };
    let ending = change.ending.iter().filter(|name| record.before.has(name));
    record
        .reflogs
        .extend(ending.filter_map(|name| Some((name.clone(), fs::read(layout.reflog(name)).ok()?))));
    record.write(entry)
}

fn keep_index(index: &Path, copy: &Path) -> io::Result<()> {
    let Some(old) = files::if_there(index.metadata())? else { return Ok(()) };
    fs::copy(index, copy)?;
    let copy = File::open(copy)?;
    copy.set_modified(old.modified()?)?;
    copy.sync_all()
}

/// Notes what became of the repository, and says whether the run has changed it.
pub fn seal(entry: &Entry) -> io::Result<bool> {
    let Some(record) = Record::read(entry)?.filter(|it| it.after.is_none()) else { return Ok(false) };
    let after = Snapshot::take(&Probe::inert(&record.top.0))?;
    let has_changed = after != record.before;
    Record { after: Some(after), ..record }.write(entry)?;
    Ok(has_changed)
}

/// The undo of a run's git changes, checked against the repository.
#[derive(PartialEq)]
pub struct RepositoryUndo {
    pub layout: Layout,
    pub rollback: Rollback,
    /// The remote branches that have a commit which it takes back.
    pub published: Vec<String>,
    reflogs: Vec<(String, Vec<u8>)>,
}

impl RepositoryUndo {
    /// `None` if the run left no repository changed. Nothing after `last_alive` is the run's own work.
    pub fn new(entry: &Entry, last_alive: SystemTime) -> io::Result<Result<Option<Self>, Hindrance>> {
        let Some(Record { top, before, after, reflogs, .. }) = Record::read(entry)? else {
            return Ok(Ok(None));
        };
        let layout = match Layout::around(&top.0) {
            Ok(layout) if *layout.top == *top.0 => layout,
            Ok(_) | Err(GitError::NoRepository) => return Ok(Err(Hindrance::Changed)),
            Err(error) => return Err(error.into()),
        };
        let git = Probe::inert(&layout.top);
        let now = Snapshot::take(&git)?;
        if after.is_none() && now != before && was_written_after(&layout, last_alive) {
            return Ok(Err(Hindrance::Changed));
        }
        let rollback =
            match Rollback::new(&before, after.as_ref().unwrap_or(&now), &now, entry.is_half_undone()) {
                Ok(rollback) if rollback.is_empty() => return Ok(Ok(None)),
                Ok(rollback) => rollback,
                Err(moved) => return Ok(Err(moved.into())),
            };
        let hindrance = match (layout.lock(), layout.unfinished().filter(|_| rollback.moves_refs())) {
            (Some(lock), _) => Hindrance::Locked(lock),
            (_, Some(work)) => Hindrance::Unfinished(work),
            _ if rollback.is_pruned(&git, &folder(entry).join(INDEX))? => Hindrance::Pruned,
            _ => {
                return Ok(Ok(Some(Self {
                    published: rollback.published(&git)?,
                    layout,
                    rollback,
                    reflogs,
                })));
            }
        };
        Ok(Err(hindrance))
    }

    /// The folders that it writes in.
    pub fn paths(&self) -> [&Path; 2] {
        [&self.layout.git_dir, &self.layout.common]
    }

    pub(super) fn carry_out(&self, entry: &Entry) -> io::Result<()> {
        self.rollback.carry_out(&Probe::inert(&self.layout.top), &self.layout, &folder(entry).join(INDEX))?;
        // Git has begun a new log for each branch that is back, unless it keeps none in files.
        let mut logs = self.reflogs.iter().rev().map(|(name, log)| (self.layout.reflog(name), log));
        logs.try_for_each(|(path, log)| if path.is_file() { fs::write(path, log) } else { Ok(()) })
    }
}

/// Whether any of the files that hold what a snapshot does is newer.
fn was_written_after(layout: &Layout, time: SystemTime) -> bool {
    let shared = ["refs", "packed-refs", "reftable", "config"].map(|name| layout.common.join(name));
    let entries =
        shared.into_iter().chain([layout.index(), layout.git_dir.join("HEAD")]).flat_map(WalkDir::new);
    entries.filter_map(|entry| entry.ok()?.metadata().ok()?.modified().ok()).any(|modified| modified > time)
}
