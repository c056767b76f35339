//! A repository as the next step of a plan will find it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::GitError;
use super::filters::Filters;
use super::probe::{Layout, Probe, path};
use super::snapshot::{self, Head, Reference};
use super::status::{Difference, FileStatus};

/// It is read from the disk once. Each step's forecast then alters it as the step will.
pub struct Outlook {
    pub git: Probe,
    pub layout: Layout,
    pub hooks: PathBuf,
    /// The filters of the person, the repository and its submodules.
    pub filters: Filters,
    config: Vec<(String, String)>,
    pub head: Head,
    /// The last commit that exists already. A repository starts with none.
    pub commit: Option<String>,
    /// What the commits that earlier steps put on top of that one will change, if there are any.
    pub committed: Option<Vec<Difference>>,
    /// What an earlier step puts on top of the stash.
    pub stashed: Option<Vec<Difference>>,
    /// The branches and tags, by their full names.
    pub refs: BTreeMap<String, Reference>,
    /// A branch that an earlier step makes, if none switches afterwards.
    pub unvisited: Option<String>,
    pub files: Vec<FileStatus>,
    /// An earlier step leaves the files in a state that only git can work out.
    pub is_vague: bool,
}

impl Outlook {
    pub fn read(cwd: &Path, is_confined: bool) -> Result<Self, GitError> {
        let layout = Layout::around(cwd)?;
        let mut filters = Filters::with_submodules(cwd)?;
        let (git, plain) = (filters.probe(&layout.top, is_confined)?, Probe::plain(&layout.top));
        let config = snapshot::settings(&plain.text(&["config", "--list", "-z"])?);
        filters.add(config.iter().map(|(key, value)| (key.as_str(), value.as_str())));
        let hooks = plain.bytes(&["rev-parse", "--git-path", "hooks"])?;
        Ok(Self {
            hooks: layout.top.join(path(hooks.trim_ascii_end())),
            head: Head::read(&git)?,
            commit: git.commit("HEAD")?,
            refs: snapshot::refs(&git)?,
            files: git.status()?,
            committed: None,
            stashed: None,
            unvisited: None,
            is_vague: false,
            git,
            layout,
            filters,
            config,
        })
    }

    /// Every entry of the config, with its section and key in lower case.
    pub fn settings(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.config.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn setting(&self, wanted: &str) -> Option<&str> {
        self.settings().rfind(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    pub fn is_on(&self, key: &str) -> bool {
        let is_no =
            |value: &str| ["false", "no", "off", "0", ""].iter().any(|no| value.eq_ignore_ascii_case(no));
        self.setting(key).is_some_and(|value| !is_no(value))
    }
}
