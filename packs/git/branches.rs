//! Forecasts for branches and tags.

use super::*;
use crate::forecast::Tone;
use crate::git::{self, BRANCHES, Delta, FileStatus, Head, REMOTES, Reference, TAGS};
use crate::text::{count, quote};

/// After `git branch` or `git tag`, these are requests that git would take for names.
const VERBS: [&str; 8] = ["list", "show", "all", "name", "names", "current", "delete", "remove"];

/// A sort of ref that a person names.
#[derive(Clone, Copy)]
enum RefKind {
    Branch,
    Tag,
}

impl RefKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Tag => "tag",
        }
    }

    fn full(self, name: &str) -> String {
        match self {
            Self::Branch => format!("{BRANCHES}{name}"),
            Self::Tag => format!("{TAGS}{name}"),
        }
    }

    fn refuse_a_verb(self, name: &str) -> Result<(), GitRefusal> {
        if VERBS.contains(&name) { Err(GitRefusal::Verb(self.noun(), name.into())) } else { Ok(()) }
    }
}

impl GitStep<'_> {
    fn existing(&self, kind: RefKind, name: &str) -> Result<Reference, GitRefusal> {
        self.repository
            .refs
            .get(&kind.full(name))
            .cloned()
            .ok_or_else(|| GitRefusal::NoRef(kind.noun(), quote(name)))
    }

    /// The full name of a new ref. Git keeps `a/b` in a folder `a`, so the two cannot both be.
    fn vacant(&self, kind: RefKind, name: &str) -> Result<String, GitRefusal> {
        let full = kind.full(name);
        if ["HEAD", "@"].contains(&name) || self.repository.git.ask(&["check-ref-format", &full])?.is_none() {
            return Err(GitRefusal::BadName(kind.noun(), quote(name)));
        }
        let is_below = |one: &str, other: &str| std::path::Path::new(one).starts_with(other);
        match self.repository.refs.keys().find(|own| is_below(own, &full) || is_below(&full, own)) {
            Some(own) => Err(GitRefusal::Taken(kind.noun(), quote(own.trim_start_matches(&kind.full(""))))),
            None => Ok(full),
        }
    }

    fn check_unused(&self, name: &str, branch: &Reference) -> Result<(), GitRefusal> {
        let top = &self.repository.layout.top;
        match branch.tree.as_ref().filter(|tree| std::fs::canonicalize(tree).ok().as_ref() != Some(top)) {
            Some(tree) => Err(GitRefusal::InUse(quote(name), self.site.name(tree))),
            None => Ok(()),
        }
    }

    /// Adds a ref at a revision, or at the last commit, and gives the id of that.
    fn add_ref(&mut self, kind: RefKind, name: &str, start: Option<&str>) -> Result<String, GitRefusal> {
        let full = self.vacant(kind, name)?;
        let (id, commit) = match (start, &self.repository.committed) {
            (None, Some(_)) => (
                self.repository.commit.clone().unwrap_or_default(),
                vec!["the commit that is made above".into()],
            ),
            _ => {
                let id = self.commit_id(start.unwrap_or("HEAD"))?;
                let commit = self.commits(&["--max-count=1", &id])?;
                (id, commit)
            }
        };
        self.row(Tone::Fact, "At", commit);
        self.repository.refs.insert(full, Reference { id: id.clone(), tree: None });
        Ok(id)
    }

    pub fn make_branch(&mut self, name: &str, start: Option<&str>) -> Result<String, GitRefusal> {
        RefKind::Branch.refuse_a_verb(name)?;
        self.add_ref(RefKind::Branch, name, start)?;
        self.repository.unvisited = Some(name.into());
        Ok(format!("Make the branch {name}, without switching to it"))
    }

    pub fn switch_to_new(&mut self, name: &str, start: Option<&str>) -> Result<String, GitRefusal> {
        let from = self.repository.head.to_string();
        if start.is_none() && self.repository.commit.is_none() {
            self.vacant(RefKind::Branch, name)?;
        } else if let (id, Some(_)) = (self.add_ref(RefKind::Branch, name, start)?, start) {
            self.check_out(id)?;
        }
        self.repository.head = Head::Branch(RefKind::Branch.full(name));
        Ok(format!("Make the branch {name}, and switch to it from {from}"))
    }

    pub fn switch(&mut self, name: &str) -> Result<String, GitRefusal> {
        let name = &if name == "-" { self.previous_branch()? } else { name.into() };
        let full = RefKind::Branch.full(name);
        if self.repository.head.is_on(&full) {
            return Err(GitRefusal::AlreadyOn(quote(name)));
        }
        let branch = match self.existing(RefKind::Branch, name) {
            Ok(branch) => branch,
            Err(missing) => {
                return self.switch_to_new(name, Some(&self.remote_branch(name)?.ok_or(missing)?));
            }
        };
        self.check_unused(name, &branch)?;
        self.check_out(branch.id)?;
        Ok(format!(
            "Switch from {} to {name}",
            std::mem::replace(&mut self.repository.head, Head::Branch(full))
        ))
    }

    pub fn detach(&mut self, revision: &str) -> Result<String, GitRefusal> {
        let id = self.commit_id(revision)?;
        let commit = self.commits(&["--max-count=1", &id])?;
        self.row(Tone::Fact, "At", commit);
        self.check_out(id.clone())?;
        let from = std::mem::replace(&mut self.repository.head, Head::Detached(id));
        Ok(format!("Switch from {from} to {}", self.repository.head))
    }

    fn previous_branch(&self) -> Result<String, GitRefusal> {
        let git = &self.repository.git;
        if Head::read(git)? != self.repository.head {
            return Err(GitRefusal::Unforeseeable);
        }
        let full =
            git.ask(&["rev-parse", "--quiet", "--verify", "--symbolic-full-name", "@{-1}"]).ok().flatten();
        let name = full.as_ref().and_then(|full| full.strip_prefix(BRANCHES));
        name.map(String::from)
            .ok_or(GitRefusal::NothingTo("go back to: no branch was checked out before this one"))
    }

    /// The one remote branch of this name, which git would make a local branch from.
    fn remote_branch(&self, name: &str) -> Result<Option<String>, GitRefusal> {
        let pattern = format!("{REMOTES}*/{name}");
        let mut found = self.repository.git.lines(&["for-each-ref", "--format=%(refname)", &pattern])?;
        Ok(found.pop().filter(|_| found.is_empty()))
    }

    /// The working files become those of this commit, and local changes are carried along.
    fn check_out(&mut self, commit: String) -> Result<(), GitRefusal> {
        if commit.is_empty() {
            return Err(GitRefusal::Unforeseeable);
        }
        let mut files = self.repository.git.differences(self.repository.commit.as_deref(), &commit)?;
        files.extend(reversed(&self.repository.committed.take().unwrap_or_default()));
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by(|later, first| later.path == first.path);
        let is_in_the_way = |local: &&FileStatus| {
            let has_content =
                local.unstaged.is_some_and(|delta| delta != Delta::Deleted) && !local.is_submodule;
            let is_staged_too =
                self.repository.files.iter().any(|it| it.path == local.path && it.staged.is_some());
            files.binary_search_by(|file| file.path.cmp(&local.path)).is_ok() && has_content && !is_staged_too
        };
        if let Some(local) = self.repository.files.iter().find(is_in_the_way) {
            return Err(GitRefusal::InTheWay(self.name(&local.path)));
        }
        self.list(Tone::Change, "Updates", &files);
        self.writes(&files)?;
        let carried = self.repository.files.iter().filter(|file| file.is_tracked).count();
        let carried =
            (carried > 0).then(|| format!("your uncommitted changes to {}", count(carried, "file")));
        self.row(Tone::Fact, "Carries", carried);
        (self.repository.commit, self.repository.unvisited) = (Some(commit), None);
        Ok(())
    }

    pub fn rename_branch(&mut self, old: Option<&str>, new: &str) -> Result<String, GitRefusal> {
        let old = match (old, &self.repository.head) {
            (Some(old), _) => old.into(),
            (None, Head::Branch(_)) => self.repository.head.to_string(),
            (None, Head::Detached(_)) => return Err(GitRefusal::Detached),
        };
        let old_full = RefKind::Branch.full(&old);
        let is_current = self.repository.head.is_on(&old_full);
        let branch = match self.existing(RefKind::Branch, &old) {
            // A branch with no commit yet has only its name.
            Err(_) if is_current => None,
            branch => Some(branch?),
        };
        branch.iter().try_for_each(|branch| self.check_unused(&old, branch))?;
        if old == new {
            return Err(GitRefusal::Taken("branch", quote(new)));
        }
        self.repository.refs.remove(&old_full);
        let full = self.vacant(RefKind::Branch, new)?;
        self.repository.refs.extend(branch.map(|branch| (full.clone(), branch)));
        if is_current {
            self.repository.head = Head::Branch(full);
        }
        self.ending.push(old_full);
        Ok(format!("Rename the branch {old} to {new}"))
    }

    pub fn delete_branches(&mut self, names: &[RefName], is_forced: bool) -> Result<String, GitRefusal> {
        for RefName(name) in names {
            let (branch, full) = (self.existing(RefKind::Branch, name)?, RefKind::Branch.full(name));
            if self.repository.head.is_on(&full) {
                return Err(GitRefusal::Current(quote(name)));
            }
            self.check_unused(name, &branch)?;
            if !is_forced {
                self.check_merged(name, &branch)?;
            }
            let others =
                [&branch.id, "--not", &format!("--exclude={name}"), "--branches", "--tags", "--remotes"];
            let only_here = self.commits(&others)?;
            self.row(Tone::Loss, "DELETES", [format!("{name}, at {}", git::short(&branch.id))]);
            self.row(Tone::Loss, "Only on it", only_here);
            self.repository.refs.remove(&full);
            self.ending.push(full);
        }
        Ok(match names {
            [RefName(name)] => format!("Delete the branch {name}"),
            _ => format!("Delete {} branches", names.len()),
        })
    }

    /// Git asks that its upstream holds it or, if it has none, the current branch.
    fn check_merged(&self, name: &str, branch: &Reference) -> Result<(), GitRefusal> {
        let git = &self.repository.git;
        let upstream = git.text(&["rev-parse", "--abbrev-ref", &format!("{name}@{{upstream}}")]).ok();
        let holder = upstream.as_ref().or(self.repository.commit.as_ref()).ok_or(GitRefusal::NoCommit(""))?;
        match git.ask(&["merge-base", "--is-ancestor", "--", &branch.id, holder])? {
            Some(_) => Ok(()),
            None => {
                Err(GitRefusal::Unmerged(quote(name), upstream.unwrap_or(self.repository.head.to_string())))
            }
        }
    }

    pub fn tag(
        &mut self,
        name: &str,
        at: Option<&str>,
        message: &[Text],
        is_annotated: bool,
    ) -> Result<String, GitRefusal> {
        if is_annotated && message.is_empty() {
            return Err(GitRefusal::NoTagMessage);
        }
        if !message.is_empty() {
            self.identity("GIT_COMMITTER_IDENT")?;
        }
        RefKind::Tag.refuse_a_verb(name)?;
        self.add_ref(RefKind::Tag, name, at)?;
        self.row(Tone::Fact, "Message", message.iter().map(|part| part.0.clone()));
        Ok(format!("Make the tag {name}"))
    }

    pub fn delete_tags(&mut self, names: &[RefName]) -> Result<String, GitRefusal> {
        for RefName(name) in names {
            let tag = self.existing(RefKind::Tag, name)?;
            self.row(Tone::Loss, "DELETES", [format!("{name}, at {}", git::short(&tag.id))]);
            self.repository.refs.remove(&RefKind::Tag.full(name));
        }
        Ok(format!("Delete {}, in this repository only", count(names.len(), "tag")))
    }
}
