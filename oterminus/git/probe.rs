//! Starts git for our own ends, so that it runs none of a repository's code.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use super::error::GitError;
use super::hardening::{self, READING};
use super::repository::Repository;
use crate::disk;
use crate::sandbox::{self, Grants};

/// A repository's folders, as git itself reports them. Each is resolved.
#[derive(Clone, PartialEq)]
pub struct Layout {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// What its work trees share.
    pub common: PathBuf,
}

/// Git, in one folder.
pub struct Probe {
    folder: PathBuf,
    options: Vec<OsString>,
    scratch: Option<TempDir>,
    /// With none, it is not confined.
    grants: Option<Grants>,
}

impl Probe {
    /// For what reads no working file, and so starts no filter.
    pub fn inert(folder: &Path) -> Self {
        Self { options: READING.split_whitespace().map(OsString::from).collect(), ..Self::plain(folder) }
    }

    /// For what only reads the config, which our own options would hide a part of.
    pub(super) fn plain(folder: &Path) -> Self {
        Self { folder: folder.into(), options: Vec::new(), scratch: None, grants: None }
    }

    /// With a temporary folder of its own, and more options.
    pub(super) fn with_scratch(
        top: &Path,
        options: Vec<OsString>,
        grants: Option<Grants>,
    ) -> Result<Self, GitError> {
        let mut probe = Self::inert(top);
        probe.options.extend(options);
        let scratch = tempfile::Builder::new().prefix(".oterminus-").tempdir()?;
        Ok(Self { scratch: Some(scratch), grants, ..probe })
    }

    pub(super) fn command<W: AsRef<OsStr>>(&self, words: &[W]) -> Result<Command, GitError> {
        if Repository::around(&self.folder)?.is_empty() {
            return Err(GitError::NoRepository);
        }
        let mut command = Command::new(disk::find_program("git".as_ref()).ok_or(GitError::NotInstalled)?);
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_bytes().starts_with(b"GIT_")) {
            command.env_remove(name);
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()));
        let scratch = self.scratch.as_ref().map(TempDir::path);
        command.envs(hardening::variables()).envs(path.map(|path| ("PATH", path)));
        command.envs(scratch.map(|folder| ("TMPDIR", folder)));
        command.args(&self.options).args(words).current_dir(&self.folder).stdin(Stdio::null());
        if let Some(grants) = &self.grants {
            sandbox::confine(&mut command, grants, false, scratch, None)?;
        }
        Ok(command)
    }

    pub fn bytes<W: AsRef<OsStr>>(&self, words: &[W]) -> Result<Vec<u8>, GitError> {
        answer(self.command(words)?.output()?)
    }

    /// The answer, without its last line break.
    pub fn text<W: AsRef<OsStr>>(&self, words: &[W]) -> Result<String, GitError> {
        Ok(text(&self.bytes(words)?))
    }

    pub fn lines<W: AsRef<OsStr>>(&self, words: &[W]) -> Result<Vec<String>, GitError> {
        Ok(self.text(words)?.lines().map(String::from).collect())
    }

    /// For a question that git answers with no by exiting with 1.
    pub fn ask<W: AsRef<OsStr>>(&self, words: &[W]) -> Result<Option<String>, GitError> {
        let output = self.command(words)?.output()?;
        if output.status.code() == Some(1) { Ok(None) } else { Ok(Some(text(&answer(output)?))) }
    }

    /// The id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, GitError> {
        self.ask(&["rev-parse", "--quiet", "--verify", &format!("{revision}^{{commit}}")])
    }

    /// The names of the remote branches that hold a commit.
    pub fn remotes_with(&self, commit: &str) -> Result<Vec<String>, GitError> {
        let name = "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)";
        let mut names = self.lines(&["for-each-ref", name, "--contains", commit, super::REMOTES])?;
        names.retain(|name| !name.is_empty());
        Ok(names)
    }

    /// Whether the repository lacks any of these objects.
    pub(super) fn lacks<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<bool, GitError> {
        let mut list = tempfile::tempfile()?;
        list.write_all(ids.flat_map(|id| [id, "\n"]).collect::<String>().as_bytes())?;
        list.rewind()?;
        let found = answer(self.command(&["cat-file", "--batch-check"])?.stdin(list).output()?)?;
        Ok(text(&found).lines().any(|line| line.ends_with(" missing")))
    }

    /// The folders of the submodules that are checked out.
    pub(super) fn submodules(&self) -> Result<Vec<PathBuf>, GitError> {
        // Where git cannot list the index it cannot look into a submodule either, and will say why.
        let entries = match self.bytes(&["ls-files", "--stage", "--full-name", "-z", "--", ":/"]) {
            Err(GitError::Failed(_) | GitError::NotInstalled | GitError::NoRepository) => Vec::new(),
            entries => entries?,
        };
        let submodules = fields(&entries).filter(|entry| is_submodule(entry));
        let names: Vec<_> =
            submodules.filter_map(|entry| entry.splitn(2, |byte| *byte == b'\t').nth(1)).collect();
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let top = Layout::around(&self.folder)?.top;
        let folders = names.into_iter().filter_map(|name| top.join(path(name)).canonicalize().ok());
        Ok(folders.filter(|folder| folder.join(".git").exists()).collect())
    }
}

impl Layout {
    /// That of the work tree around a folder.
    pub fn around(cwd: &Path) -> Result<Self, GitError> {
        let answer =
            Probe::plain(cwd).bytes(&["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"])?;
        let lines: Vec<&[u8]> = answer.split(|byte| *byte == b'\n').collect();
        let [top, git_dir, common, b""] = lines[..] else { return Err(GitError::Garbled) };
        let [top, git_dir, common] = [top, git_dir, common].map(|it| cwd.join(path(it)).canonicalize());
        Ok(Self { top: top?, git_dir: git_dir?, common: common? })
    }

    pub fn index(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    /// The log of where a ref has been.
    pub fn reflog(&self, name: &str) -> PathBuf {
        self.common.join("logs").join(name)
    }

    /// What git is in the middle of, as in "a merge".
    pub fn unfinished(&self) -> Option<&'static str> {
        let marks = [
            ("rebase-merge", "a rebase"),
            ("rebase-apply", "a rebase"),
            ("MERGE_HEAD", "a merge"),
            ("CHERRY_PICK_HEAD", "a cherry-pick"),
            ("REVERT_HEAD", "a revert"),
        ];
        marks.into_iter().find(|(file, _)| self.git_dir.join(file).exists()).map(|(_, work)| work)
    }

    /// The file by which another git says that it is at work on the index, if it is there.
    pub fn lock(&self) -> Option<PathBuf> {
        Some(self.index().with_extension("lock")).filter(|lock| lock.exists())
    }
}

pub(super) fn answer(output: Output) -> Result<Vec<u8>, GitError> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = text(&output.stderr);
    let cause = complaint.lines().find_map(|line| line.strip_prefix("fatal: ")).or(complaint.lines().next());
    Err(GitError::Failed(cause.map_or_else(|| output.status.to_string(), String::from)))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes)).into()
}

/// The items of an answer that was asked for with `-z`.
pub(super) fn fields(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

pub(super) fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Whether an entry starts with the mode of a submodule. Git looks only at the bits for its type.
pub(super) fn is_submodule(entry: &[u8]) -> bool {
    let digits = entry.split(|byte| *byte == b' ').next().and_then(|word| str::from_utf8(word).ok());
    digits.and_then(|it| u32::from_str_radix(it, 8).ok()).is_some_and(|mode| mode & 0o170_000 == 0o160_000)
}
