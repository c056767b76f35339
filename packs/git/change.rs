//! What every git change has in common: why it is refused, and how its forecast is put together.

use std::path::{Path, PathBuf};

use super::*;
use crate::forecast::{Forecast, RepositoryChange, Row, Subject, Tone};
use crate::git::{self, Difference, FileStatus, GitError, Outlook, Touch, Touched};
use crate::text;

/// Git's name for the whole work tree.
const EVERYTHING: &str = ":/";
/// So many commits are looked up for a preview.
const MAX_COMMITS: &str = "--max-count=1000";

/// Why a git change cannot succeed, or is not ours to make.
#[derive(Debug, thiserror::Error)]
pub enum GitRefusal {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("The files cannot be kept for an undo: {}. Make this change with git itself.", text::cause(.0))]
    Unkept(#[from] std::io::Error),
    #[error(
        "{0} is set, and OTerminus changes only the repository around this folder. Unset it, or use git \
         itself."
    )]
    Relocated(&'static str),
    #[error(
        "What git would do depends on an earlier step in a way that cannot be foreseen. Run that step first."
    )]
    Unforeseeable,
    #[error("Git is in the middle of {0}. Finish or abort that with git itself.")]
    Unfinished(&'static str),
    #[error("Another git is at work, or has left {0} behind. Wait for it, or remove that file.")]
    Locked(String),
    #[error("{0} has a conflict. Mend it, and then stage it.")]
    Conflict(String),
    #[error("{0} is outside this repository.")]
    Outside(String),
    #[error("{0} does not exist, and git knows of no change to it.")]
    Missing(String),
    #[error("Git does not track {0}. `git add` stages it, and `trash` removes it.")]
    Untracked(String),
    #[error("Say what to stage: name the files, or give `-A` for all of them.")]
    NoPaths,
    #[error("There is nothing to {0}.")]
    NothingTo(&'static str),
    #[error("Nothing is staged. Stage the changes first, or commit every tracked one with `git commit -a`.")]
    NothingStaged,
    #[error("`-a` takes every tracked file, so it goes with neither paths nor `--only`.")]
    AllAndPaths,
    #[error("There is no commit yet{0}.")]
    NoCommit(&'static str),
    #[error("A message cannot be empty.")]
    EmptyMessage,
    #[error("Git does not know who you are. Set `user.name` and `user.email` with `git config`.")]
    NoIdentity,
    #[error("{0} names no commit.")]
    NoRevision(String),
    #[error("{0} is not an earlier commit of this branch. `git reset` is curated to taking commits back.")]
    NotEarlier(String),
    #[error("There is no {0} {1}. `git {0}` lists them.")]
    NoRef(&'static str, String),
    #[error("There is a {0} {1} already.")]
    Taken(&'static str, String),
    #[error("Git does not allow {1} as the name of a {0}.")]
    BadName(&'static str, String),
    #[error(
        "That would make a {0} named {1}, which is seldom meant. `git {0}` lists them, and `git {0} -d` \
         deletes one."
    )]
    Verb(&'static str, String),
    #[error(
        "The commit would go to {1}, and not to the new branch {0}. Switch to that first, or run the steps \
         apart."
    )]
    Unvisited(String, String),
    #[error("No branch is checked out. Name the one to rename.")]
    Detached,
    #[error("You are on {0} already.")]
    AlreadyOn(String),
    #[error("You are on {0}. Switch to another branch first.")]
    Current(String),
    #[error("{0} is checked out in {1}.")]
    InUse(String, String),
    #[error("{0} has commits that {1} lacks. `git branch -D {0}` deletes it all the same.")]
    Unmerged(String, String),
    #[error("Your changes to {0} would be overwritten. Commit, stash or discard them first.")]
    InTheWay(String),
    #[error("`submodule.recurse` is on, so git would change the submodule {0} too, which cannot be undone.")]
    Recursing(String),
    #[error("This tag needs a message. Give one with `-m`.")]
    NoTagMessage,
    #[error("These arguments are not curated together. `oterminus help git` lists what is.")]
    Unsupported,
    #[error("Nothing is stashed{0}.")]
    NoStash(String),
}

/// What a git command does, as far as its hooks and the checks before it differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    /// It changes only the index, as it may in the middle of a merge.
    Stage,
    Commit,
    Amend,
    Reset,
    Checkout,
    Stash,
    Unstash,
    /// It changes only a branch, a tag or the list of stashes.
    Refs,
}

/// One step's forecast in the making.
pub struct GitStep<'a> {
    pub site: &'a Site,
    pub repository: &'a mut Outlook,
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    pub touched: Vec<Touched>,
    /// The branches whose names go.
    pub ending: Vec<String>,
    pub helpers: Vec<String>,
}

/// The paths that a command names, relative to the top. With none, it is the whole tree.
pub struct GitPaths(Vec<PathBuf>);

impl GitPaths {
    pub fn hold(&self, file: &Path) -> bool {
        self.0.is_empty() || self.0.iter().any(|path| file.starts_with(path))
    }
}

impl<'a> GitStep<'a> {
    pub fn new(site: &'a Site, repository: &'a mut Outlook, deed: Deed) -> Result<Self, GitRefusal> {
        let (rows, warnings, touched, ending, helpers) = Default::default();
        let step = Self { site, repository, rows, warnings, touched, ending, helpers };
        let Outlook { layout, files, is_vague, .. } = &*step.repository;
        let is_thorough = !matches!(deed, Deed::Stage | Deed::Refs);
        if *is_vague && deed != Deed::Refs {
            return Err(GitRefusal::Unforeseeable);
        }
        if let Some(lock) = layout.lock() {
            return Err(GitRefusal::Locked(site.name(lock)));
        }
        if let Some(work) = layout.unfinished().filter(|_| deed != Deed::Stage) {
            return Err(GitRefusal::Unfinished(work));
        }
        match files.iter().find(|file| file.has_conflict && is_thorough) {
            Some(file) => Err(GitRefusal::Conflict(step.name(&file.path))),
            None => Ok(step),
        }
    }

    /// How to show a path that is relative to the top.
    pub fn name(&self, path: &Path) -> String {
        self.site.name(self.repository.layout.top.join(path))
    }

    pub fn paths(&self, named: &[ReadPath]) -> Result<GitPaths, GitRefusal> {
        let top = &self.repository.layout.top;
        let resolve = |ReadPath(path): &ReadPath| {
            if path.as_os_str() == EVERYTHING {
                return Ok(PathBuf::new());
            }
            let full = self.site.disk.resolve_entry(&self.site.cwd.join(path));
            let own = full.strip_prefix(top).map_err(|_| GitRefusal::Outside(self.site.name(path)))?;
            let is_known = self.repository.files.iter().any(|file| file.path.starts_with(own));
            if is_known || self.site.exists(&full) {
                Ok(own.into())
            } else {
                Err(GitRefusal::Missing(self.name(own)))
            }
        };
        named.iter().map(resolve).collect::<Result<_, _>>().map(GitPaths)
    }

    /// The same, for a command that takes no untracked file.
    pub fn tracked_paths(&self, named: &[ReadPath]) -> Result<GitPaths, GitRefusal> {
        let (paths, files) = (self.paths(named)?, &self.repository.files);
        let is_untracked = |path: &&PathBuf| {
            files.iter().filter(|file| file.path == **path).map(|file| !file.is_tracked).min() == Some(true)
        };
        match paths.0.iter().find(is_untracked) {
            Some(path) => Err(GitRefusal::Untracked(self.name(path))),
            None => Ok(paths),
        }
    }

    /// Each file of the status that `pick` gives a difference for.
    pub fn files(
        &self,
        paths: &GitPaths,
        pick: impl Fn(&FileStatus) -> Option<Difference>,
    ) -> Vec<Difference> {
        self.repository.files.iter().filter(|file| paths.hold(&file.path)).filter_map(pick).collect()
    }

    /// Alters the status of these files, for the steps after this one.
    pub fn alter(&mut self, paths: &GitPaths, alter: impl FnMut(&mut FileStatus)) {
        let files = &mut self.repository.files;
        files.iter_mut().filter(|file| paths.hold(&file.path)).for_each(alter);
        files.retain(|file| file.staged.or(file.unstaged).is_some());
    }

    /// The id of a commit that exists already. `HEAD` is where the earlier steps leave it.
    pub fn commit_id(&self, revision: &str) -> Result<String, GitRefusal> {
        let Outlook { git, commit, committed, refs, .. } = &*self.repository;
        let (start, rest) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let start =
            match (start, [git::TAGS, git::BRANCHES].iter().find_map(|it| refs.get(&format!("{it}{start}"))))
            {
                ("HEAD" | "@", _) => commit.as_deref().ok_or(GitRefusal::NoCommit(""))?,
                (_, Some(known)) => &known.id,
                _ => start,
            };
        if committed.is_some() && (!rest.is_empty() || commit.as_deref() == Some(start)) {
            return Err(GitRefusal::Unforeseeable);
        }
        git.commit(&format!("{start}{rest}"))?.ok_or_else(|| GitRefusal::NoRevision(text::quote(revision)))
    }

    /// The id and the subject of each commit that these arguments of `git log` give.
    pub fn commits(&self, range: &[&str]) -> Result<Vec<String>, GitRefusal> {
        Ok(self.repository.git.lines(&[&["log", MAX_COMMITS, "--format=%h %s"], range, &["--"]].concat())?)
    }

    pub fn row(&mut self, tone: Tone, label: &'static str, items: impl IntoIterator<Item = String>) {
        self.rows.push(Row { label, tone, items: items.into_iter().collect() });
    }

    pub fn list(&mut self, tone: Tone, label: &'static str, files: &[Difference]) {
        let item = |file: &Difference| format!("{} ({})", self.name(&file.path), file.delta.as_str());
        let items: Vec<String> = files.iter().map(item).collect();
        self.row(tone, label, items);
    }

    /// Notes that git writes these working files, or removes those that are deleted.
    pub fn writes(&mut self, files: &[Difference]) -> Result<(), GitRefusal> {
        if let Some(file) =
            files.iter().find(|it| it.is_submodule && self.repository.is_on("submodule.recurse"))
        {
            return Err(GitRefusal::Recursing(self.name(&file.path)));
        }
        self.touched.extend(files.iter().map(Touched::from));
        Ok(())
    }

    /// Notes that git writes anew each of these files that it is not sure of.
    pub fn refreshes(&mut self, paths: &GitPaths) -> Result<(), GitRefusal> {
        let unsure = self.repository.git.unsure()?.into_iter().filter(|path| paths.hold(path));
        self.touched.extend(unsure.map(|path| Touched(path, Touch::Perhaps)));
        Ok(())
    }

    pub fn finish(self, headline: String) -> Result<Forecast, GitRefusal> {
        let Self { repository, rows, warnings, touched, ending, helpers, .. } = self;
        let (layout, files) = (repository.layout.clone(), git::changes(&repository.layout.top, touched)?);
        let subject = Subject::Repository(RepositoryChange { layout, files, ending, helpers });
        Ok(Forecast { headline, rows, warnings, subject })
    }
}

/// A path as git reads it with no wildcards and no magic.
pub fn literal_pathspec(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_special = bytes.starts_with(b":") || bytes.iter().any(|byte| br"*?[\".contains(byte));
    let magic = if is_special && path.as_os_str() != EVERYTHING { LITERAL } else { "" };
    [magic.as_ref(), path.as_os_str()].into_iter().collect()
}

pub const LITERAL: &str = ":(literal)";
