//! All of a repository that a change of ours can move, apart from its working files. It holds what
//! things mean and not how they are stored, so a `git status` or a `git gc` leaves it the same.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::error::GitError;
use super::probe::Probe;
use super::{BRANCHES, TAGS, short};

/// What is checked out. The undo journal stores the types of this file, so their names are fixed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Head {
    /// By its full name.
    Branch(String),
    Detached(String),
}

impl Head {
    pub fn read(git: &Probe) -> Result<Self, GitError> {
        match git.ask(&["symbolic-ref", "--quiet", "HEAD"])? {
            Some(name) if name.contains(char::REPLACEMENT_CHARACTER) => Err(GitError::Garbled),
            Some(name) => Ok(Self::Branch(name)),
            None => git.commit("HEAD")?.map(Self::Detached).ok_or(GitError::Garbled),
        }
    }

    pub fn is_on(&self, branch: &str) -> bool {
        matches!(self, Self::Branch(own) if own == branch)
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch(name) => f.write_str(name.strip_prefix(BRANCHES).unwrap_or(name)),
            Self::Detached(id) => write!(f, "the detached commit {}", short(id)),
        }
    }
}

/// A branch or a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub id: String,
    /// The work tree that has it checked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
}

/// One entry of the stash list, with all that is needed to store it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stash {
    pub id: String,
    /// As git writes it: seconds since 1970, and a zone.
    pub date: String,
    pub message: String,
}

/// A repository at one moment. Undo takes one before a change and one after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) head: Head,
    pub(super) refs: BTreeMap<String, Reference>,
    /// The oldest first.
    pub(super) stashes: Vec<Stash>,
    /// The branches' entries in the config, such as their upstreams.
    pub(super) settings: BTreeMap<String, Vec<String>>,
    /// A checksum of the index's entries.
    pub(super) index: String,
}

impl Snapshot {
    pub fn take(git: &Probe) -> Result<Self, GitError> {
        let entries = git.ask(&["config", "--local", "-z", "--get-regexp", r"^branch\."])?;
        let mut by_key: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (key, value) in settings(&entries.unwrap_or_default()) {
            by_key.entry(key).or_default().push(value);
        }
        Ok(Self {
            head: Head::read(git)?,
            refs: refs(git)?,
            stashes: git.stashes()?,
            settings: by_key,
            index: blake3::hash(&git.bytes(&["ls-files", "--stage", "-v", "-z"])?).to_string(),
        })
    }

    /// Whether it has a ref of this full name.
    pub fn has(&self, name: &str) -> bool {
        self.refs.contains_key(name)
    }

    pub(super) fn id(&self, name: &str) -> Option<&str> {
        self.refs.get(name).map(|it| it.id.as_str())
    }

    pub(super) fn commit(&self) -> Option<&str> {
        match &self.head {
            Head::Branch(name) => self.id(name),
            Head::Detached(id) => Some(id),
        }
    }
}

impl Probe {
    /// The oldest first.
    pub fn stashes(&self) -> Result<Vec<Stash>, GitError> {
        let lines = self.lines(&["stash", "list", "--date=raw", "--format=%H%x00%cd%x00%gs"])?;
        let read = |line: &String| match line.splitn(3, '\0').collect::<Vec<_>>()[..] {
            [id, date, message] => Ok(Stash { id: id.into(), date: date.into(), message: message.into() }),
            _ => Err(GitError::Garbled),
        };
        lines.iter().rev().map(read).collect()
    }
}

pub(super) fn refs(git: &Probe) -> Result<BTreeMap<String, Reference>, GitError> {
    let format = "--format=%(refname) %(objectname) %(symref) %(worktreepath)%00";
    let answer = git.text(&["for-each-ref", format, BRANCHES, TAGS])?;
    let mut refs = BTreeMap::new();
    for record in answer.split_terminator('\0') {
        let words: Vec<&str> = record.trim_start().splitn(4, ' ').collect();
        let [name, id, target, tree] = words[..] else { return Err(GitError::Garbled) };
        // A symbolic ref moves with its target.
        if target.is_empty() {
            let tree = (!tree.is_empty()).then(|| tree.into());
            refs.insert(name.into(), Reference { id: id.into(), tree });
        }
    }
    Ok(refs)
}

/// Reads the answer of `git config -z`, where a key with no value is true.
pub(super) fn settings(answer: &str) -> Vec<(String, String)> {
    let entries =
        answer.split_terminator('\0').map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
    entries.map(|(key, value)| (key.into(), value.into())).collect()
}
