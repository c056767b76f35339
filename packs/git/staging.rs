//! Forecasts for staging, unstaging and discarding.

use super::*;
use crate::forecast::Tone;
use crate::git::{Delta, Difference, FileStatus};
use crate::text::count;

/// The files with each delta the other way round.
pub fn reversed(files: &[Difference]) -> Vec<Difference> {
    let opposite = |delta| match delta {
        Delta::New => Delta::Deleted,
        Delta::Modified => Delta::Modified,
        Delta::Deleted => Delta::New,
    };
    files.iter().map(|file| Difference { delta: opposite(file.delta), ..file.clone() }).collect()
}

impl GitStep<'_> {
    pub fn stage(&mut self, paths: &[ReadPath], takes_untracked: bool) -> Result<String, GitRefusal> {
        let paths = self.paths(paths)?;
        let is_taken = |file: &FileStatus| file.is_tracked || takes_untracked;
        let files = self.files(&paths, |file| file.with(file.unstaged.filter(|_| is_taken(file))));
        if files.is_empty() {
            return Err(GitRefusal::NothingTo("stage: no file that git would take has an unstaged change"));
        }
        self.list(Tone::Change, "Stages", &files);
        self.alter(&paths, |file| {
            if is_taken(file) {
                (file.staged, file.unstaged, file.is_tracked, file.has_conflict) =
                    (file.in_all(), None, true, false);
            }
        });
        Ok(format!("Stage {}", count(files.len(), "file")))
    }

    pub fn unstage(&mut self, paths: &[ReadPath]) -> Result<String, GitRefusal> {
        let paths = self.tracked_paths(paths)?;
        let files =
            self.files(&paths, |file| file.with(file.staged.or(file.unstaged.filter(|_| file.has_conflict))));
        if files.is_empty() {
            return Err(GitRefusal::NothingTo("unstage"));
        }
        self.list(Tone::Change, "Unstages", &files);
        self.alter(&paths, |file| {
            file.is_tracked &= file.staged != Some(Delta::New);
            (file.staged, file.unstaged, file.has_conflict) = (None, file.in_all(), false);
        });
        Ok(format!("Unstage {}, keeping the changes", count(files.len(), "file")))
    }

    /// The working files go back to what is staged or, `with_staged`, both go back to the last commit.
    pub fn discard(&mut self, paths: &[ReadPath], with_staged: bool) -> Result<String, GitRefusal> {
        let paths = self.tracked_paths(paths)?;
        let lost = |file: &FileStatus| match file.staged.filter(|_| with_staged) {
            _ if !file.is_tracked => None,
            Some(Delta::New) => file.staged,
            Some(staged) => file.unstaged.or(Some(staged)),
            // Git leaves a submodule's own files alone.
            None => file.unstaged.filter(|_| !file.is_submodule),
        };
        let files = self.files(&paths, |file| file.with(lost(file)));
        if files.is_empty() {
            return Err(GitRefusal::NothingTo(match with_staged {
                true => "discard: no tracked file there has changed",
                false => {
                    "discard that is not staged. `git restore --staged --worktree` takes what is staged too"
                }
            }));
        }
        self.list(Tone::Loss, "DISCARDS", &files);
        self.writes(&reversed(&files))?;
        self.refreshes(&paths)?;
        self.alter(&paths, |file| {
            if file.is_tracked {
                (file.staged, file.unstaged) = (file.staged.filter(|_| !with_staged), None);
            }
        });
        let kind = if with_staged { "uncommitted" } else { "unstaged" };
        Ok(format!("Discard the {kind} changes to {}", count(files.len(), "file")))
    }
}
