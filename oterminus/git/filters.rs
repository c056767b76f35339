//! The programs that a repository would have git pass its files through, and how they are turned off.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use super::error::GitError;
use super::probe::Probe;
use super::repository::Repository;
use crate::sandbox::Grants;

/// What `git lfs install` writes, for each key of the filter.
const LFS: [(&str, &str); 5] = [
    ("clean", "git-lfs clean -- %f"),
    ("smudge", "git-lfs smudge -- %f"),
    ("smudge", "git-lfs smudge --skip -- %f"),
    ("process", "git-lfs filter-process"),
    ("process", "git-lfs filter-process --skip"),
];

const MAX_NESTING: usize = 8;

/// The content filters that are defined by a repository, and not by the person.
#[derive(Default)]
pub struct Filters {
    /// Git LFS as its installer sets it up is not among them.
    pub names: BTreeSet<String>,
    pub uses_lfs: bool,
}

impl Filters {
    /// Those of each repository that git might use in this folder.
    pub fn around(cwd: &Path) -> Result<Self, GitError> {
        let mut filters = Self::default();
        for repository in Repository::around(cwd)? {
            let config = repository.config()?;
            filters.add(config.iter().map(|(key, value)| (key.as_str(), value.as_str())));
            filters.uses_lfs |= repository.uses_lfs();
        }
        Ok(filters)
    }

    /// With those of its submodules, in each of which git looks for edits.
    pub fn with_submodules(cwd: &Path) -> Result<Self, GitError> {
        Self::nested(cwd, MAX_NESTING)
    }

    fn nested(cwd: &Path, room: usize) -> Result<Self, GitError> {
        let mut filters = Self::around(cwd)?;
        for submodule in Probe::inert(cwd).submodules()? {
            let inner = Self::nested(&submodule, room.checked_sub(1).ok_or(GitError::TooDeep)?)?;
            filters.names.extend(inner.names);
            filters.uses_lfs |= inner.uses_lfs;
        }
        Ok(filters)
    }

    /// Adds those that these entries of a config define.
    pub fn add<'a>(&mut self, config: impl Iterator<Item = (&'a str, &'a str)>) {
        for (key, value) in config {
            let name = match key.strip_prefix("filter.").and_then(|rest| rest.rsplit_once('.')) {
                Some((_, "required")) => continue,
                Some(("lfs", key)) if LFS.contains(&(key, value)) => continue,
                Some((name, _)) => name,
                // LFS starts these itself.
                None if key.starts_with("lfs.extension.") => "lfs",
                None => continue,
            };
            self.names.insert(name.into());
        }
    }

    /// Git for any question. If it is confined, it can write only to a temporary folder of its own.
    pub(super) fn probe(&self, top: &Path, is_confined: bool) -> Result<Probe, GitError> {
        let grants = is_confined.then(|| Grants { metadata: self.uses_lfs, ..Grants::default() });
        Probe::with_scratch(top, self.options()?, grants)
    }

    /// No single option turns filters off, so each is blanked. LFS cannot read a file without storing
    /// it, so it is given the run's temporary folder for that.
    pub fn options(&self) -> Result<Vec<OsString>, GitError> {
        if self.names.iter().any(|name| name.contains(['=', char::REPLACEMENT_CHARACTER])) {
            return Err(GitError::FilterName);
        }
        let keys = self.names.iter().flat_map(|name| {
            ["clean=", "smudge=", "process=", "required=false"].map(|key| format!("filter.{name}.{key}"))
        });
        let storage = self.uses_lfs.then(|| "--config-env=lfs.storage=TMPDIR".into());
        Ok(keys.flat_map(|key| ["-c".into(), key.into()]).chain(storage).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(config: &[(&str, &str)]) -> Vec<String> {
        let mut filters = Filters::default();
        filters.add(config.iter().copied());
        filters.names.into_iter().collect()
    }

    #[test]
    fn lfs_is_trusted_only_as_its_installer_sets_it_up() {
        let usual =
            [("filter.lfs.process", "git-lfs filter-process --skip"), ("filter.lfs.required", "true")];
        assert_eq!(names(&usual), [""; 0]);
        assert_eq!(names(&[("filter.lfs.clean", "git-lfs clean -- %f; id")]), ["lfs"]);
        assert_eq!(names(&[("lfs.extension.x.clean", "id")]), ["lfs"]);
        assert_eq!(names(&[("filter.a.b.smudge", "cat")]), ["a.b"]);
    }
}
