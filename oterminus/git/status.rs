//! How files differ between commits, the index and the work tree. Paths are relative to the top.

use std::path::PathBuf;

use super::error::GitError;
use super::probe::{Probe, fields, is_submodule, path};

/// What became of a file between two of its places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delta {
    New,
    Modified,
    Deleted,
}

impl Delta {
    fn of(letter: u8) -> Option<Self> {
        match letter {
            b'.' => None,
            b'A' => Some(Self::New),
            b'D' => Some(Self::Deleted),
            _ => Some(Self::Modified),
        }
    }

    /// The two as one. `None` if the second takes back the first.
    pub fn sum(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(Self::New), Some(Self::Deleted)) => None,
            (Some(Self::New), _) => first,
            (Some(Self::Deleted), Some(_)) => Some(Self::Modified),
            _ => second.or(first),
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

/// One file that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: PathBuf,
    pub delta: Delta,
    pub is_submodule: bool,
}

/// One line of `git status`.
#[derive(Clone, Debug, PartialEq)]
pub struct FileStatus {
    pub path: PathBuf,
    /// From the last commit to the index, and from there to the work tree.
    pub staged: Option<Delta>,
    pub unstaged: Option<Delta>,
    pub is_tracked: bool,
    pub is_submodule: bool,
    pub has_conflict: bool,
}

impl FileStatus {
    fn parse(record: &[u8]) -> Option<Self> {
        let (words, has_conflict) = match record {
            [b'?', b' ', name @ ..] => {
                return Some(Self {
                    path: path(name),
                    staged: None,
                    unstaged: Some(Delta::New),
                    is_tracked: false,
                    // Git lists a folder only if it is a repository of its own.
                    is_submodule: name.ends_with(b"/"),
                    has_conflict: false,
                });
            }
            [b'1', ..] => (9, false),
            [b'u', ..] => (11, true),
            _ => return None,
        };
        let words: Vec<&[u8]> = record.splitn(words, |byte| *byte == b' ').collect();
        let [_, &[staged, unstaged], submodule, .., name] = words[..] else { return None };
        Some(Self {
            path: path(name),
            staged: Delta::of(staged).filter(|_| !has_conflict),
            unstaged: Delta::of(unstaged),
            is_tracked: true,
            is_submodule: submodule.starts_with(b"S"),
            has_conflict,
        })
    }

    /// The file with one of its deltas, if there is one.
    pub fn with(&self, delta: Option<Delta>) -> Option<Difference> {
        Some(Difference { path: self.path.clone(), delta: delta?, is_submodule: self.is_submodule })
    }

    /// From the last commit to the work tree.
    pub fn in_all(&self) -> Option<Delta> {
        Delta::sum(self.staged, self.unstaged)
    }
}

impl Probe {
    pub(super) fn status(&self) -> Result<Vec<FileStatus>, GitError> {
        let options = "status --porcelain=v2 -z --no-renames --untracked-files=all --ignore-submodules=dirty";
        let answer = self.bytes(&options.split(' ').collect::<Vec<_>>())?;
        let records = fields(&answer).filter(|record| !record.starts_with(b"#"));
        records.map(|record| FileStatus::parse(record).ok_or(GitError::Garbled)).collect()
    }

    /// What it takes to get from one commit to another. With no first one, every file is new.
    pub fn differences(&self, from: Option<&str>, to: &str) -> Result<Vec<Difference>, GitError> {
        let from = match from {
            Some(commit) => commit.into(),
            None => self.text(&["hash-object", "-t", "tree", "--stdin"])?,
        };
        raw(&self.bytes(&["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", &from, to])?)
    }

    /// The files that git may write anew though its status calls them unchanged: those with a new
    /// time, and those that it was told not to look at.
    pub fn unsure(&self) -> Result<Vec<PathBuf>, GitError> {
        let touched = raw(&self.bytes(&["diff-files", "-z", "--no-renames", "--ignore-submodules=all"])?)?;
        let tagged = self.bytes(&["ls-files", "-v", "-z"])?;
        let assumed = fields(&tagged).filter_map(|entry| entry.strip_prefix(b"h ")).map(path);
        Ok(touched.into_iter().map(|file| file.path).chain(assumed).collect())
    }

    /// The folders in which git tracks nothing, and which it does not ignore.
    pub fn untracked_folders(&self) -> Result<Vec<PathBuf>, GitError> {
        let answer = self.bytes(&["ls-files", "-z", "--others", "--directory", "--exclude-standard"])?;
        Ok(fields(&answer).filter_map(|name| name.strip_suffix(b"/")).map(path).collect())
    }
}

/// Reads git's raw format: two modes, two ids and a letter, and then the name.
fn raw(answer: &[u8]) -> Result<Vec<Difference>, GitError> {
    let fields: Vec<&[u8]> = fields(answer).collect();
    let (records, []) = fields.as_chunks::<2>() else { return Err(GitError::Garbled) };
    let read = |[facts, name]: &[&[u8]; 2]| {
        let mut modes = facts.strip_prefix(b":")?.split(|byte| *byte == b' ').take(2);
        let is_submodule = modes.any(is_submodule);
        Some(Difference { path: path(name), delta: Delta::of(*facts.last()?)?, is_submodule })
    };
    records.iter().map(|record| read(record).ok_or(GitError::Garbled)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_record_keeps_the_spaces_of_its_name() {
        let file = FileStatus::parse(b"1 AD N... 000000 100644 000000 00 ab two  words").unwrap();
        assert_eq!(
            (file.path.to_str(), file.staged, file.in_all()),
            (Some("two  words"), Some(Delta::New), None)
        );
        let file = FileStatus::parse(b"u UU N... 100644 100644 100644 100644 a b c d e").unwrap();
        assert_eq!((file.path.to_str(), file.has_conflict), (Some("d e"), true));
        assert_eq!(FileStatus::parse(b"1 M"), None);
    }
}
