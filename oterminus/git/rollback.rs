//! Takes a repository from the snapshot after a change back to the one before it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::error::GitError;
use super::probe::{Layout, Probe, answer, fields, is_submodule};
use super::snapshot::{Head, Snapshot, Stash};
use super::{BRANCHES, TAGS, short};

/// What the reflogs say of an undo.
const REASON: &str = "oterminus: undo";

/// What has become of a repository since a change, so that taking that back could lose later work.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Moved {
    #[error("The {} has moved", title(.0))]
    Ref(String),
    #[error("The {} has been checked out", title(.0))]
    CheckedOut(String),
    #[error("HEAD has moved")]
    Head,
    #[error("What is staged has changed")]
    Index,
    #[error("The stash has changed")]
    Stash,
    #[error("The setting {0} has changed")]
    Setting(String),
}

/// The repairs that are still to be made.
#[derive(Debug, Default, PartialEq)]
pub struct Rollback {
    refs: Vec<RefRepair>,
    head: Option<Head>,
    index: bool,
    /// These go from the top of the stash, and then those are put there.
    dropped: Vec<Stash>,
    stored: Vec<Stash>,
    settings: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, PartialEq)]
struct RefRepair {
    name: String,
    now: Option<String>,
    wanted: Option<String>,
}

impl Rollback {
    /// Only what the change moved is looked at. If an undo `is_resumed`, some of it is back already.
    pub fn new(before: &Snapshot, after: &Snapshot, now: &Snapshot, is_resumed: bool) -> Result<Self, Moved> {
        let mut rollback = Self::default();
        for name in keys(&before.refs, &after.refs).filter(|name| before.id(name) != after.id(name)) {
            let tree = |snapshot: &Snapshot| snapshot.refs.get(name).and_then(|it| it.tree.clone());
            match now.id(name) {
                id if is_resumed && id == before.id(name) => continue,
                id if id != after.id(name) => return Err(Moved::Ref(name.clone())),
                _ if tree(now).is_some() && tree(after).is_none() => {
                    return Err(Moved::CheckedOut(name.clone()));
                }
                _ => {}
            }
            let [now, wanted] = [now, before].map(|snapshot| snapshot.id(name).map(String::from));
            rollback.refs.push(RefRepair { name: name.clone(), now, wanted });
        }
        // A name must be free before another can have it for a folder.
        rollback.refs.sort_by_key(|repair| repair.wanted.is_some());
        rollback.plan_checkout(before, after, now, is_resumed)?;
        rollback.plan_stash(before, after, now, is_resumed)?;
        let was_changed = |key: &&String| before.settings.get(*key) != after.settings.get(*key);
        for key in keys(&before.settings, &after.settings).filter(was_changed) {
            if !is_resumed && now.settings.get(key) != after.settings.get(key) {
                return Err(Moved::Setting(key.clone()));
            }
            rollback.settings.insert(key.clone(), before.settings.get(key).cloned().unwrap_or_default());
        }
        Ok(rollback)
    }

    /// The index means something only beside its commit, so if either moved, both must be as they were left.
    fn plan_checkout(
        &mut self,
        before: &Snapshot,
        after: &Snapshot,
        now: &Snapshot,
        is_resumed: bool,
    ) -> Result<(), Moved> {
        let has_new_content = before.index != after.index || before.commit() != after.commit();
        if !has_new_content && before.head == after.head {
            return Ok(());
        }
        let is_on_its_way = is_resumed && [&before.head, &after.head].contains(&&now.head);
        if !is_on_its_way && (&now.head, now.commit()) != (&after.head, after.commit()) {
            return Err(Moved::Head);
        }
        if has_new_content && now.index != after.index && !(is_resumed && now.index == before.index) {
            return Err(Moved::Index);
        }
        self.index = has_new_content && now.index != before.index;
        self.head = (now.head != before.head).then(|| before.head.clone());
        // The branch to go back to must still be what the old index and files belong to.
        match &self.head {
            Some(Head::Branch(name)) if now.refs.get(name).is_some_and(|it| it.tree.is_some()) => {
                Err(Moved::CheckedOut(name.clone()))
            }
            Some(Head::Branch(name)) if ![before.id(name), after.id(name)].contains(&now.id(name)) => {
                Err(Moved::Ref(name.clone()))
            }
            _ => Ok(()),
        }
    }

    fn plan_stash(
        &mut self,
        before: &Snapshot,
        after: &Snapshot,
        now: &Snapshot,
        is_resumed: bool,
    ) -> Result<(), Moved> {
        if before.stashes == after.stashes {
            return Ok(());
        }
        let is_known = |stash: &Stash| before.stashes.contains(stash) || after.stashes.contains(stash);
        if now.stashes != after.stashes && !(is_resumed && now.stashes.iter().all(is_known)) {
            return Err(Moved::Stash);
        }
        let shared = now.stashes.iter().zip(&before.stashes).take_while(|(one, other)| one == other).count();
        (self.dropped, self.stored) = (now.stashes[shared..].into(), before.stashes[shared..].into());
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn moves_refs(&self) -> bool {
        !self.refs.is_empty() || self.head.is_some()
    }

    /// Whether git has pruned an object that would be brought back. `index` is the copy of the old one.
    pub fn is_pruned(&self, git: &Probe, index: &Path) -> Result<bool, GitError> {
        let mut ids: BTreeSet<String> = self.refs.iter().filter_map(|repair| repair.wanted.clone()).collect();
        ids.extend(self.stored.iter().map(|stash| stash.id.clone()));
        if let Some(Head::Detached(id)) = &self.head {
            ids.insert(id.clone());
        }
        if self.index {
            // A partial clone lacks many of the files that both have.
            ids.extend(blobs(git, Some(index))?.difference(&blobs(git, None)?).cloned());
        }
        git.lacks(ids.iter().map(String::as_str))
    }

    /// A label and a line for each repair.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let refs = self.refs.iter().map(|RefRepair { name, now, wanted }| match (now, wanted) {
            (Some(now), Some(wanted)) => {
                ("Moves back", format!("the {} from {} to {}", title(name), short(now), short(wanted)))
            }
            (None, Some(wanted)) => ("Restores", format!("the {} at {}", title(name), short(wanted))),
            (_, None) => ("REMOVES", format!("the {}", title(name))),
        });
        let only = |these: &[Stash], others: &[Stash], label| -> Vec<_> {
            let own = these.iter().filter(|stash| !others.contains(stash));
            own.map(|stash| (label, format!("the stash “{}”", stash.message))).collect()
        };
        refs.chain(self.head.iter().map(|head| ("Returns to", head.to_string())))
            .chain(self.index.then(|| ("Reverts", "what is staged".into())))
            .chain(only(&self.dropped, &self.stored, "REMOVES"))
            .chain(only(&self.stored, &self.dropped, "Restores"))
            .collect()
    }

    /// The remote branches that have a commit which this takes off a branch.
    pub fn published(&self, git: &Probe) -> Result<Vec<String>, GitError> {
        let moved = self
            .refs
            .iter()
            .filter(|repair| repair.wanted.is_some())
            .filter_map(|it| it.now.as_ref().zip(it.wanted.as_ref()));
        let mut remotes = Vec::new();
        for (now, wanted) in moved {
            if git.ask(&["merge-base", "--is-ancestor", now, wanted])?.is_none() {
                remotes.extend(git.remotes_with(now)?);
            }
        }
        Ok(remotes)
    }

    /// Git moves each ref only if it is still where it was seen. `index` is the copy of the old one.
    pub fn carry_out(&self, git: &Probe, layout: &Layout, index: &Path) -> Result<(), GitError> {
        if self.index {
            put_back(index, &layout.index())?;
        }
        for RefRepair { name, now, wanted } in &self.refs {
            let now = now.as_deref().unwrap_or_default();
            match wanted {
                Some(wanted) => git.bytes(&["update-ref", "-m", REASON, "--", name, wanted, now])?,
                None => git.bytes(&["update-ref", "-d", "--", name, now])?,
            };
        }
        match &self.head {
            Some(Head::Branch(name)) => git.bytes(&["symbolic-ref", "-m", REASON, "--", "HEAD", name])?,
            Some(Head::Detached(id)) => {
                git.bytes(&["update-ref", "--no-deref", "-m", REASON, "--", "HEAD", id])?
            }
            None => Vec::new(),
        };
        for _ in &self.dropped {
            git.bytes(&["stash", "drop", "--quiet"])?;
        }
        for Stash { id, date, message } in &self.stored {
            let mut store =
                git.command(&["update-ref", "--create-reflog", "-m", message, "--", "refs/stash", id])?;
            answer(store.env("GIT_COMMITTER_DATE", date).output()?)?;
        }
        for (key, values) in &self.settings {
            // Removing a key that is not there would fail.
            if git.ask(&["config", "--local", "--get-all", "--", key])?.is_some() {
                git.bytes(&["config", "--local", "--unset-all", "--", key])?;
            }
            for value in values {
                git.bytes(&["config", "--local", "--add", "--", key, value])?;
            }
        }
        Ok(())
    }
}

fn keys<'a, V>(
    one: &'a BTreeMap<String, V>,
    other: &'a BTreeMap<String, V>,
) -> impl Iterator<Item = &'a String> {
    one.keys().chain(other.keys().filter(|key| !one.contains_key(*key)))
}

/// As in "branch main".
fn title(name: &str) -> String {
    match name.strip_prefix(TAGS) {
        Some(tag) => format!("tag {tag}"),
        None => format!("branch {}", name.strip_prefix(BRANCHES).unwrap_or(name)),
    }
}

/// The ids of the files in an index, which is the repository's own unless one is named.
fn blobs(git: &Probe, index: Option<&Path>) -> Result<BTreeSet<String>, GitError> {
    let mut list = git.command(&["ls-files", "--stage", "-z"])?;
    let entries = answer(list.envs(index.map(|file| ("GIT_INDEX_FILE", file))).output()?)?;
    let files = fields(&entries).filter(|entry| !is_submodule(entry));
    let ids = files.filter_map(|entry| entry.split(|byte| *byte == b' ').nth(1));
    Ok(ids.map(|id| String::from_utf8_lossy(id).into()).collect())
}

/// Replaces the index under git's own lock. With no copy, there was none.
fn put_back(copy: &Path, index: &Path) -> io::Result<()> {
    let lock = index.with_extension("lock");
    let mut draft = File::create_new(&lock)?;
    let mut replace = || {
        if !copy.try_exists()? {
            return fs::remove_file(index).and_then(|()| fs::remove_file(&lock));
        }
        let old = copy.metadata()?;
        io::copy(&mut File::open(copy)?, &mut draft)?;
        draft.set_permissions(old.permissions())?;
        // Git trusts an entry's size and time only if they are older than the index.
        draft.set_modified(old.modified()?)?;
        draft.sync_all()?;
        fs::rename(&lock, index)
    };
    // The first error says more than one about the lock could.
    replace().inspect_err(|_| drop(fs::remove_file(&lock)))
}
