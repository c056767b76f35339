//! Forecasts for making a commit, amending it and taking it back.

use super::*;
use crate::forecast::Tone;
use crate::git::{self, Delta, FileStatus};
use crate::text::{count, quote};

/// Which changes go into a commit.
pub enum CommitContent<'a> {
    Staged,
    Tracked,
    /// With none, nothing does.
    Only(&'a [ReadPath]),
}

impl<'a> CommitContent<'a> {
    pub fn new(all: bool, only: bool, paths: &'a [ReadPath]) -> Result<Self, GitRefusal> {
        match (all, only || !paths.is_empty()) {
            (true, true) => Err(GitRefusal::AllAndPaths),
            (true, false) => Ok(Self::Tracked),
            (false, true) => Ok(Self::Only(paths)),
            (false, false) => Ok(Self::Staged),
        }
    }

    fn delta(&self, file: &FileStatus) -> Option<Delta> {
        match self {
            Self::Staged => file.staged,
            Self::Only([]) => None,
            Self::Tracked | Self::Only(_) => file.in_all().filter(|_| file.is_tracked),
        }
    }
}

impl GitStep<'_> {
    pub fn commit(
        &mut self,
        content: &CommitContent,
        message: &[Text],
        may_be_empty: bool,
    ) -> Result<String, GitRefusal> {
        if let Some(branch) = &self.repository.unvisited {
            return Err(GitRefusal::Unvisited(quote(branch), self.repository.head.to_string()));
        }
        let files = self.record(content, message)?;
        if files == 0 && !may_be_empty {
            let has_changes = self.repository.files.iter().any(|file| file.unstaged.is_some());
            return Err(match content {
                CommitContent::Staged if has_changes => GitRefusal::NothingStaged,
                _ => GitRefusal::NothingTo("commit"),
            });
        }
        let author = self.identity("GIT_AUTHOR_IDENT")?;
        self.row(Tone::Fact, "Author", [author]);
        Ok(format!("Commit {} to {}", count(files, "file"), self.repository.head))
    }

    pub fn amend(&mut self, content: &CommitContent, message: &[Text]) -> Result<String, GitRefusal> {
        let last = self.commit_id("HEAD")?;
        let old = self.commits(&["--max-count=1", &last])?;
        self.row(Tone::Loss, "REPLACES", old);
        if self.record(content, message)? == 0 && message.is_empty() {
            return Err(GitRefusal::NothingTo("amend it with. Stage a change, or give a new message"));
        }
        self.warn_if_published(&last)?;
        Ok(format!("Amend the last commit of {}", self.repository.head))
    }

    /// Shows what a new commit holds and says, and gives the number of its files.
    fn record(&mut self, content: &CommitContent, message: &[Text]) -> Result<usize, GitRefusal> {
        if !message.is_empty() && message.iter().all(|part| part.0.trim().is_empty()) {
            return Err(GitRefusal::EmptyMessage);
        }
        self.identity("GIT_COMMITTER_IDENT")?;
        let paths = self.tracked_paths(if let CommitContent::Only(paths) = content { paths } else { &[] })?;
        let files = self.files(&paths, |file| file.with(content.delta(file)));
        self.row(Tone::Fact, "Message", message.iter().map(|part| part.0.clone()));
        self.list(Tone::Change, "Commits", &files);
        self.alter(&paths, |file| {
            if content.delta(file).is_some() {
                (file.staged, file.unstaged) =
                    (None, file.unstaged.filter(|_| matches!(content, CommitContent::Staged)));
            }
        });
        let untracked = self.repository.files.iter().filter(|file| !file.is_tracked).count();
        let changed = self.repository.files.len() - untracked;
        let left =
            [(changed, "changed file"), (untracked, "untracked file")].into_iter().filter(|it| it.0 > 0);
        let left =
            left.map(|(number, noun)| count(number, noun)).reduce(|one, other| format!("{one} and {other}"));
        self.row(Tone::Fact, "Leaves out", left);
        self.repository.committed.get_or_insert_default().extend_from_slice(&files);
        Ok(files.len())
    }

    /// The name and the address, without the time that git puts after them.
    pub fn identity(&self, role: &str) -> Result<String, GitRefusal> {
        let identity = self.repository.git.text(&["var", role]).map_err(|_| GitRefusal::NoIdentity)?;
        Ok(identity.split_inclusive('>').next().unwrap_or_default().into())
    }

    /// The branch goes back to an earlier commit, and the working files stay as they are.
    pub fn take_back(&mut self, revision: &str, stays_staged: bool) -> Result<String, GitRefusal> {
        let (last, target) = (self.commit_id("HEAD")?, self.commit_id(revision)?);
        let git = &self.repository.git;
        if last == target || git.ask(&["merge-base", "--is-ancestor", &target, &last])?.is_none() {
            return Err(GitRefusal::NotEarlier(quote(revision)));
        }
        let range = format!("{target}..{last}");
        let (ids, files) =
            (git.lines(&["rev-list", "--first-parent", &range])?, git.differences(Some(&target), &last)?);
        let commits = self.commits(&[&range])?;
        let headline = format!(
            "Take {} off {}, keeping the changes",
            count(commits.len(), "commit"),
            self.repository.head
        );
        self.row(Tone::Loss, "Takes back", commits);
        self.list(Tone::Change, if stays_staged { "Staged" } else { "Unstaged" }, &files);
        self.warn_if_published(ids.last().unwrap_or(&last))?;
        (self.repository.commit, self.repository.is_vague) = (Some(target), true);
        Ok(headline)
    }

    fn warn_if_published(&mut self, commit: &str) -> Result<(), GitRefusal> {
        if let Some(remote) = self.repository.git.remotes_with(commit)?.first() {
            self.warnings.push(format!(
                "{remote} has {} already. This rewrites history that others may have, and a push would need \
                 force.",
                git::short(commit)
            ));
        }
        Ok(())
    }
}
