//! What we must know about a repository before git runs, read without starting git.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use super::config::{GitConfig, GitConfigError, GitFileError, read_git_config, read_git_file};
use crate::disk;

/// The folders of one repository that git could be run in.
pub struct Repository {
    pub top: PathBuf,
    git_dir: PathBuf,
    /// What its work trees share. Mostly it is `git_dir` again.
    common: PathBuf,
}

/// A file that should say where a repository is, such as `.git` or `commondir`, and cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{file} {problem}.")]
pub struct GitPointerError {
    file: PathBuf,
    problem: GitFileError,
}

/// The path that a file of one line holds, after `prefix`.
fn pointer(file: &Path, prefix: &[u8]) -> Result<Option<PathBuf>, GitPointerError> {
    if file.is_dir() {
        return Ok(None);
    }
    let bytes = read_git_file(file).map_err(|problem| GitPointerError { file: file.into(), problem })?;
    let path = bytes.strip_prefix(prefix).unwrap_or_default();
    let end = path.iter().rposition(|byte| !b"\r\n".contains(byte));
    Ok(end.map(|end| OsStr::from_bytes(&path[..=end]).into()))
}

impl Repository {
    /// Each one that git might use, the nearest first. It passes over one that is not whole.
    pub fn around(cwd: &Path) -> Result<Vec<Self>, GitPointerError> {
        let mut found = Vec::new();
        for top in cwd.ancestors() {
            let dot_git = top.join(".git");
            let linked = pointer(&dot_git, b"gitdir: ")?.map(|path| top.join(path));
            for git_dir in [linked.unwrap_or(dot_git), top.into()] {
                if git_dir.join("HEAD").symlink_metadata().is_err() {
                    continue;
                }
                let common = git_dir.join(pointer(&git_dir.join("commondir"), b"")?.unwrap_or_default());
                if common.join("objects").exists() {
                    found.push(Self { top: top.into(), git_dir, common });
                }
                if found.last().is_some_and(Self::is_whole) {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    fn is_whole(&self) -> bool {
        let file = self.git_dir.join("HEAD");
        let head = read_git_file(&file).ok().filter(|_| !file.is_symlink()).unwrap_or_default();
        let is_detached = head.get(..40).is_some_and(|id| id.iter().all(u8::is_ascii_hexdigit));
        (is_detached || head.starts_with(b"ref: refs/"))
            && ["objects", "refs"].iter().all(|name| access(self.common.join(name), Access::EXEC_OK).is_ok())
    }

    /// The folders that git reads: the top, its own store, and any work tree that its config names.
    pub fn folders(&self) -> Vec<PathBuf> {
        // The hardening refuses a config that cannot be read.
        let trees = self.config().unwrap_or_default().into_iter().filter(|(key, _)| key == "core.worktree");
        let own = [&self.top, &self.git_dir, &self.common].map(PathBuf::clone);
        own.into_iter().chain(trees.map(|(_, tree)| self.git_dir.join(tree))).collect()
    }

    /// The one that git would take, as far as can be told.
    pub fn nearest(cwd: &Path) -> Option<Self> {
        Self::around(cwd).ok()?.pop()
    }

    /// Whether Git LFS has been at work in it, or is asked for at its top.
    pub(super) fn uses_lfs(&self) -> bool {
        let attributes = read_git_file(&self.top.join(".gitattributes")).unwrap_or_default();
        self.common.join("lfs").is_dir() || memchr::memmem::find(&attributes, b"filter=lfs").is_some()
    }

    /// Whether it has a ref such as `refs/heads/main`. One that is kept in a reftable is not found.
    pub fn has_ref(&self, name: &str) -> bool {
        let is_named =
            |line: Vec<u8>| line.strip_suffix(name.as_bytes()).is_some_and(|id| id.ends_with(b" "));
        let is_packed = || {
            let lines = |file: File| BufReader::new(file).split(b'\n').map_while(Result::ok);
            disk::open_file(&self.common.join("packed-refs")).is_ok_and(|file| lines(file).any(is_named))
        };
        disk::descends(Path::new(name)) && (self.common.join(name).is_file() || is_packed())
    }

    pub(super) fn config(&self) -> Result<GitConfig, GitConfigError> {
        read_git_config(vec![self.common.join("config"), self.git_dir.join("config.worktree")])
    }
}
