//! Forecasts for the stash.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::*;
use crate::forecast::Tone;
use crate::git::{Delta, Difference, FileStatus, Stash, Touch, Touched};
use crate::text::count;

impl GitStep<'_> {
    pub fn stash(&mut self, paths: &[ReadPath], takes_untracked: bool) -> Result<String, GitRefusal> {
        if self.repository.commit.is_none() {
            return Err(GitRefusal::NoCommit(", and git cannot stash before the first"));
        }
        let paths = if takes_untracked { self.paths(paths)? } else { self.tracked_paths(paths)? };
        let is_taken = |file: &FileStatus| !file.is_submodule && (file.is_tracked || takes_untracked);
        let files =
            self.files(&paths, |file| file.with(file.in_all().or(file.staged).filter(|_| is_taken(file))));
        if files.is_empty() {
            return Err(GitRefusal::NothingTo("stash. `git stash -u` takes untracked files too"));
        }
        self.list(Tone::Change, "Stashes", &files);
        self.writes(&reversed(&files))?;
        self.refreshes(&paths)?;
        let submodules = self.files(&paths, |file| file.with(file.staged.filter(|_| file.is_submodule)));
        self.touched.extend(submodules.iter().map(Touched::from));
        if takes_untracked {
            self.clears_empty_folders(&paths)?;
        }
        self.alter(&paths, |file| {
            if is_taken(file) {
                (file.staged, file.unstaged) = (None, None);
            }
        });
        let untracked = self.repository.files.iter().filter(|file| !file.is_tracked).count();
        self.row(Tone::Fact, "Leaves out", (untracked > 0).then(|| count(untracked, "untracked file")));
        let headline = format!("Stash the changes to {}", count(files.len(), "file"));
        self.repository.stashed = Some(files);
        Ok(headline)
    }

    fn clears_empty_folders(&mut self, paths: &GitPaths) -> Result<(), GitRefusal> {
        let top = &self.repository.layout.top;
        for folder in self.repository.git.untracked_folders()? {
            let walk = WalkDir::new(top.join(folder)).into_iter();
            let is_plain =
                |entry: &walkdir::DirEntry| entry.file_type().is_dir() && !entry.path().join(".git").exists();
            let folders = walk.filter_entry(is_plain).flatten();
            let folders = folders.filter_map(|entry| Some(entry.path().strip_prefix(top).ok()?.to_owned()));
            self.touched
                .extend(folders.filter(|path| paths.hold(path)).map(|path| Touched(path, Touch::Folder)));
        }
        Ok(())
    }

    fn stash_named(&self, name: Option<&StashName>) -> Result<Stash, GitRefusal> {
        if self.repository.stashed.is_some() {
            return Err(GitRefusal::Unforeseeable);
        }
        let stash = self.repository.git.stashes()?.into_iter().nth_back(name.map_or(0, StashName::depth));
        stash.ok_or_else(|| {
            GitRefusal::NoStash(name.map(|name| format!(" as {}", name.0)).unwrap_or_default())
        })
    }

    pub fn unstash(&mut self, name: Option<&StashName>, drops_it: bool) -> Result<String, GitRefusal> {
        let files = match self.repository.stashed.take_if(|_| name.is_none()) {
            Some(files) => files,
            None => self.stashed_files(&self.stash_named(name)?)?,
        };
        self.list(Tone::Change, "Restores", &files);
        self.touched.extend(files.iter().map(Touched::from));
        // Whatever follows cannot know how git merged them, or which stash is now on top.
        (self.repository.is_vague, self.repository.stashed) = (true, Some(Vec::new()));
        let fate = if drops_it { "drop" } else { "keep" };
        Ok(format!("Bring back the stashed changes to {}, and {fate} the stash", count(files.len(), "file")))
    }

    fn stashed_files(&mut self, Stash { id, message, .. }: &Stash) -> Result<Vec<Difference>, GitRefusal> {
        let (git, base) = (&self.repository.git, format!("{id}^1"));
        let mut files = git.differences(Some(&base), id)?;
        let is_edited = |local: &&FileStatus| {
            local.unstaged == Some(Delta::Modified)
                && files.iter().any(|it| it.path == local.path && !it.is_submodule)
        };
        if let Some(local) = self.repository.files.iter().find(is_edited) {
            return Err(GitRefusal::InTheWay(self.name(&local.path)));
        }
        if let Some(untracked) = git.commit(&format!("{id}^3"))? {
            files.extend(git.differences(None, &untracked)?);
        }
        let mut since = git.differences(Some(&base), &self.commit_id("HEAD")?)?;
        since.extend(self.repository.files.iter().filter_map(|file| file.with(file.staged)));
        self.touched.extend(files.iter().map(Touched::from));
        self.touched
            .extend(merged_elsewhere(&files, &since).into_iter().map(|path| Touched(path, Touch::Perhaps)));
        self.row(Tone::Fact, "Stash", [message.clone()]);
        Ok(files)
    }

    pub fn drop_stash(&mut self, name: Option<&StashName>) -> Result<String, GitRefusal> {
        let Stash { id, message, .. } = self.stash_named(name)?;
        let files = self.repository.git.differences(Some(&format!("{id}^1")), &id)?;
        self.row(Tone::Loss, "DROPS", [message]);
        self.list(Tone::Fact, "It holds", &files);
        self.repository.stashed = Some(Vec::new());
        Ok("Drop a stash".into())
    }
}

/// The other paths that git may write as it merges what was `stashed` with what has changed `since`.
fn merged_elsewhere(stashed: &[Difference], since: &[Difference]) -> Vec<PathBuf> {
    fn with_folders(files: &[Difference]) -> HashSet<&Path> {
        files.iter().flat_map(|file| file.path.ancestors()).collect()
    }
    let (ours, theirs) = (with_folders(since), with_folders(stashed));
    let mut paths = Vec::new();
    // Where a file meets a folder or a link, one of them is put beside the other.
    for file in
        stashed.iter().chain(since).filter(|it| ours.contains(&*it.path) && theirs.contains(&*it.path))
    {
        let beside =
            |side: &str| [file.path.as_os_str(), side.as_ref()].into_iter().collect::<OsString>().into();
        paths.extend::<[PathBuf; 2]>(["~Stashed changes", "~Updated upstream"].map(beside));
    }
    // Git follows a file that has been renamed, so any new one may be written.
    if since.iter().any(|file| file.delta == Delta::Deleted && theirs.contains(&*file.path)) {
        let new = since.iter().filter(|file| file.delta == Delta::New && !file.is_submodule);
        paths.extend(new.map(|file| file.path.clone()));
    }
    paths
}
