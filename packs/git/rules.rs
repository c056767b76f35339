//! What the declaration of `git` cannot say.

use std::path::PathBuf;

use super::*;
use crate::builtin::Obstacle;
use crate::forecast::{Forecast, Foresight};
use crate::git::{self, Filters, Probe, Repository};
use crate::registry::Command as _;
use crate::text::quote;

impl Rules for Git {
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        self.spell_the_usual_way(site)?;
        if self.deed().is_some() {
            for ReadPath(path) in self.paths_mut().into_iter().flatten() {
                // It is put back when the command is rendered.
                if let Some(plain) = path.to_str().and_then(|text| text.strip_prefix(LITERAL)) {
                    *path = plain.into();
                }
            }
        }
        self.settle_reading(site)
    }

    fn adapt(&self, site: &Site, mut argv: Vec<OsString>) -> Result<Vec<OsString>, String> {
        let arguments = self.write().arguments;
        let paths = arguments.iter().filter(|it| it.field.path_use().is_some()).count();
        if let Self::Log { revisions, .. }
        | Self::Diff { revisions, .. }
        | Self::Show { revisions, .. }
        | Self::Reset { revisions, .. } = self
            && paths == 0
            && revisions.iter().any(|revision| site.exists(&revision.0))
        {
            // It says that a name which a file has too is a revision.
            argv.push("--".into());
        }
        let paths = if self.deed().is_some() { paths } else { 0 };
        argv.iter_mut().rev().take(paths).for_each(|word| *word = literal_pathspec(word.as_ref()));
        Ok(argv)
    }

    fn reads(&self, site: &Site) -> Vec<PathBuf> {
        // `hardening` refuses a repository that cannot be read.
        let repositories = Repository::around(&site.cwd).unwrap_or_default();
        let folders = repositories.iter().flat_map(Repository::folders).chain([site.cwd.clone()]);
        folders
            .chain(self.stored_files().map(|file| site.cwd.join(file)).filter(|it| site.denies(it)))
            .collect()
    }

    fn personal_files(&self, site: &Site) -> Vec<PathBuf> {
        git::personal_files(site)
    }

    fn hardening(&self, site: &Site) -> Result<Vec<OsString>, String> {
        let words = |options: &str| options.split_whitespace().map(OsString::from).collect::<Vec<_>>();
        if self.deed().is_some() {
            return Ok(words(git::CHANGING));
        }
        let filters =
            self.filters(site).and_then(|filters| filters.options()).map_err(|error| error.to_string())?;
        // Without it, a list of names has each file whose time alone has changed.
        let lists_names =
            matches!(self, Self::Diff { name_only: true, .. } | Self::Diff { name_status: true, .. });
        let refresh = if lists_names { "-c diff.autoRefreshIndex=true" } else { "" };
        Ok([words(git::READING), words(refresh), filters].concat())
    }

    /// Git LFS sets the mode of each temporary file that it makes.
    fn sets_metadata(&self, site: &Site) -> bool {
        self.reads_files() && self.filters(site).is_ok_and(|filters| filters.uses_lfs)
    }

    fn variables(&self) -> Vec<(OsString, OsString)> {
        git::variables()
    }

    fn cautions(&self, site: &Site) -> Vec<String> {
        if self.deed().is_some() {
            return Vec::new();
        }
        let elsewhere = relocation()
            .map(|name| format!("{name} is ignored. This reads the repository around this folder."));
        let filters = self.reads_files().then(|| self.filters(site).ok()).flatten().unwrap_or_default();
        let filters = filters.names.into_iter().map(|name| {
            format!(
                "The repository's filter {} is not run, so its files may show as modified when they are not.",
                quote(name)
            )
        });
        let shows_patches =
            matches!(self, Self::Diff { .. } | Self::Show { .. } | Self::Log { patch: true, .. });
        let drivers = (shows_patches && has_diff_driver(site)).then(|| {
            "The diff programs in git's config are not run, so files are compared as they are stored.".into()
        });
        elsewhere.into_iter().chain(filters).chain(drivers).collect()
    }

    fn forecast(&self, site: &Site, foresight: &mut Foresight) -> Result<Option<Forecast>, Obstacle> {
        self.deed().map(|deed| self.foresee(deed, site, foresight)).transpose().map_err(Obstacle::own)
    }
}

fn relocation() -> Option<&'static str> {
    git::RELOCATING.into_iter().find(|name| std::env::var_os(name).is_some())
}

/// The e-mail address under which the person commits here, in its angle brackets.
fn own_address(site: &Site) -> Result<String, String> {
    let identity = Probe::inert(&site.cwd).text(&["var", "GIT_AUTHOR_IDENT"]);
    let identity = identity.map_err(|error| format!("It is not known which commits are yours. {error}"))?;
    let address =
        identity.find('<').zip(identity.find('>')).and_then(|(start, end)| identity.get(start..=end));
    Ok(address.unwrap_or(&identity).into())
}

fn has_diff_driver(site: &Site) -> bool {
    let question = ["config", "--name-only", "--get-regexp", r"^diff\.(external|.*\.textconv|.*\.command)$"];
    matches!(Probe::inert(&site.cwd).ask(&question), Ok(Some(_)))
}

/// Whether git would take the word for a path, where it could be that or a revision.
fn is_path(word: &str, site: &Site) -> bool {
    let is_commit = || matches!(Probe::inert(&site.cwd).commit(word), Ok(Some(_)));
    let is_tracked =
        || Probe::inert(&site.cwd).bytes(&["ls-files", "--", word]).is_ok_and(|it| !it.is_empty());
    !is_commit() && (site.exists(word) || is_tracked())
}

/// Takes the words that are paths out of the revisions, so that they meet the checks on paths.
fn sort_operands(revisions: &mut Vec<Revision>, paths: &mut Vec<ReadPath>, is_path: impl Fn(&str) -> bool) {
    let files = revisions.extract_if(.., |revision| is_path(&revision.0));
    paths.splice(..0, files.map(|file| ReadPath(file.0.into())));
}

impl Git {
    /// `None` for a form that only reads.
    fn deed(&self) -> Option<Deed> {
        Some(match self {
            Self::Add { .. } | Self::Restore { staged: true, worktree: false, .. } => Deed::Stage,
            Self::Commit { .. } => Deed::Commit,
            Self::Amend { .. } => Deed::Amend,
            Self::Reset { .. } => Deed::Reset,
            Self::Restore { .. } | Self::Switch { .. } | Self::SwitchNew { .. } | Self::Checkout { .. } => {
                Deed::Checkout
            }
            Self::Stash { .. } | Self::StashPush { .. } => Deed::Stash,
            Self::StashPop { .. } | Self::StashApply { .. } => Deed::Unstash,
            Self::BranchNew { .. }
            | Self::BranchRename { .. }
            | Self::BranchDelete { .. }
            | Self::BranchForceDelete { .. }
            | Self::TagNew { .. }
            | Self::TagDelete { .. }
            | Self::StashDrop { .. } => Deed::Refs,
            Self::Status { .. }
            | Self::Log { .. }
            | Self::Diff { .. }
            | Self::Show { .. }
            | Self::Branch { .. }
            | Self::BranchCurrent
            | Self::Blame { .. }
            | Self::Tag { .. }
            | Self::StashList
            | Self::Remote { .. } => return None,
        })
    }

    fn paths_mut(&mut self) -> Option<&mut Vec<ReadPath>> {
        match self {
            Self::Add { paths, .. }
            | Self::Restore { paths, .. }
            | Self::Commit { paths, .. }
            | Self::Amend { paths, .. }
            | Self::Reset { paths, .. }
            | Self::Stash { paths, .. } => Some(paths),
            _ => None,
        }
    }

    /// The files that are named as `COMMIT:FILE`.
    fn stored_files(&self) -> impl Iterator<Item = &str> {
        let revisions = match self {
            Self::Log { revisions, .. } | Self::Diff { revisions, .. } | Self::Show { revisions, .. } => {
                &revisions[..]
            }
            _ => &[],
        };
        revisions.iter().flat_map(|revision| revision.0.split(':').skip(1)).flat_map(|rest| rest.split(".."))
    }

    /// Whether it reads working files, and so through their filters.
    fn reads_files(&self) -> bool {
        matches!(self, Self::Status { .. } | Self::Diff { staged: false, .. } | Self::Blame { .. })
    }

    fn filters(&self, site: &Site) -> Result<Filters, git::GitError> {
        match self {
            Self::Status { .. } | Self::Diff { .. } => Filters::with_submodules(&site.cwd),
            _ => Filters::around(&site.cwd),
        }
    }

    /// Git has several spellings for most changes. Each change is forecast and run in one of them.
    fn spell_the_usual_way(&mut self, site: &Site) -> Result<(), String> {
        use std::mem::take;
        if let Self::Log { mine: mine @ true, author, .. } = self {
            if author.replace(Text(own_address(site)?)).is_some() {
                return Err("`git log` takes either `--mine` or `--author`. Keep one.".into());
            }
            *mine = false;
        }
        match self {
            Self::StashPush { untracked, message, paths } => {
                *self = Self::Stash { untracked: *untracked, message: message.take(), paths: take(paths) };
            }
            Self::Checkout { name, revisions, paths } => {
                *self = checkout(name.take(), take(revisions), take(paths), site)?
            }
            Self::Log { unpushed: unpushed @ true, revisions, .. } => {
                let branch = revisions.pop().map(|it| it.0);
                let (base, tip) =
                    (branch.as_deref().unwrap_or_default(), branch.as_deref().unwrap_or("HEAD"));
                revisions.push(Revision(format!("{base}@{{upstream}}..{tip}")));
                *unpushed = false;
            }
            Self::Log { since_tag: since_tag @ true, revisions, .. } => {
                let tip = revisions.pop().map_or("HEAD".into(), |it| it.0);
                let tag = Probe::inert(&site.cwd).text(&["describe", "--tags", "--abbrev=0", &tip]);
                revisions.push(Revision(format!("{}..{tip}", tag.map_err(|error| error.to_string())?)));
                *since_tag = false;
            }
            Self::Amend { message, no_edit, .. } => *no_edit = message.is_empty(),
            Self::Reset { commits, revisions, paths, .. } => {
                revisions.extend(commits.take().map(|count| Revision(format!("HEAD~{}", count.0))));
                sort_operands(revisions, paths, |word| is_path(word, site));
            }
            _ => {}
        }
        Ok(())
    }

    fn settle_reading(&mut self, site: &Site) -> Result<(), String> {
        let (Self::Log { revisions, paths, .. }
        | Self::Diff { revisions, paths, .. }
        | Self::Show { revisions, paths, .. }) = self
        else {
            return Ok(());
        };
        sort_operands(revisions, paths, |word| site.exists(word) && is_path(word, site));
        // With a path outside the work tree, `git diff` compares any two files.
        let Some(Repository { top, .. }) =
            Repository::around(&site.cwd).map_err(|error| error.to_string())?.into_iter().next()
        else {
            return Ok(());
        };
        let outside = |path: &&ReadPath| {
            site.cwd.join(&path.0).canonicalize().is_ok_and(|full| !full.starts_with(&top))
        };
        match paths.iter().find(outside) {
            Some(path) => Err(format!(
                "{} is outside this repository. `diff` compares any two files.",
                path.0.display()
            )),
            None => Ok(()),
        }
    }

    fn foresee(&self, deed: Deed, site: &Site, foresight: &mut Foresight) -> Result<Forecast, GitRefusal> {
        if let Some(name) = relocation() {
            return Err(GitRefusal::Relocated(name));
        }
        if foresight.is_outdated && deed != Deed::Refs {
            return Err(GitRefusal::Unforeseeable);
        }
        let mut step = GitStep::new(site, foresight.repository(site)?, deed)?;
        let headline = self.play(&mut step)?;
        let skips_checks =
            matches!(self, Self::Commit { no_verify: true, .. } | Self::Amend { no_verify: true, .. });
        step.name_helpers(deed, skips_checks);
        if self.is_signed(&step) {
            step.signs();
        }
        step.finish(headline)
    }

    fn is_signed(&self, step: &GitStep) -> bool {
        let is_on = |key| step.repository.is_on(key);
        match self {
            Self::Commit { sign, .. } | Self::Amend { sign, .. } => *sign || is_on("commit.gpgsign"),
            Self::TagNew { sign, annotate, message, .. } => {
                *sign
                    || is_on("tag.gpgsign")
                    || is_on("tag.forcesignannotated") && !annotate && !message.is_empty()
            }
            _ => false,
        }
    }

    /// Fills in the step, and gives its headline.
    fn play(&self, step: &mut GitStep) -> Result<String, GitRefusal> {
        fn text(revision: &Option<Revision>) -> Option<&str> {
            revision.as_ref().map(|it| it.0.as_str())
        }
        match self {
            Self::Add { all: false, update: false, paths } if paths.is_empty() => Err(GitRefusal::NoPaths),
            Self::Add { update, paths, .. } => step.stage(paths, !update),
            Self::Restore { staged: true, .. } if step.repository.commit.is_none() => {
                Err(GitRefusal::NoCommit(" to go back to. `git reset` unstages files before the first"))
            }
            Self::Restore { staged: true, worktree: false, paths } => step.unstage(paths),
            Self::Restore { staged, paths, .. } => step.discard(paths, *staged),
            Self::Commit { all, allow_empty, message, paths, .. } => {
                step.commit(&CommitContent::new(*all, false, paths)?, message, *allow_empty)
            }
            Self::Amend { all, only, message, paths, .. } => {
                step.amend(&CommitContent::new(*all, *only, paths)?, message)
            }
            Self::Reset { soft, mixed, revisions, paths, .. } => match (&revisions[..], &paths[..]) {
                _ if *soft && *mixed => Err(GitRefusal::Unsupported),
                ([], _) if !soft => step.unstage(paths),
                ([Revision(head)], _) if head == "HEAD" && !soft => step.unstage(paths),
                ([Revision(earlier)], []) => step.take_back(earlier, *soft),
                _ => Err(GitRefusal::Unsupported),
            },
            Self::Switch { detach: true, branch } => step.detach(&branch.0),
            Self::Switch { branch, .. } => step.switch(&branch.0),
            Self::SwitchNew { name, start, .. } => step.switch_to_new(&name.0, text(start)),
            Self::BranchNew { name, start } => step.make_branch(&name.0, text(start)),
            Self::BranchRename { branch, name, .. } => {
                step.rename_branch(branch.as_ref().map(|it| &*it.0), &name.0)
            }
            Self::BranchDelete { force, branch, .. } => step.delete_branches(branch, *force),
            Self::BranchForceDelete { branch, .. } => step.delete_branches(branch, true),
            Self::Stash { untracked, paths, .. } => step.stash(paths, *untracked),
            Self::StashPop { stash, .. } => step.unstash(stash.as_ref(), true),
            Self::StashApply { stash, .. } => step.unstash(stash.as_ref(), false),
            Self::StashDrop { stash } => step.drop_stash(stash.as_ref()),
            Self::TagNew { annotate, message, tag, commit, .. } => {
                step.tag(&tag.0, text(commit), message, *annotate || self.is_signed(step))
            }
            Self::TagDelete { tag, .. } => step.delete_tags(tag),
            _ => Err(GitRefusal::Unsupported),
        }
    }
}

/// `git checkout`, as the `git switch` or `git restore` that does the same.
fn checkout(
    name: Option<RefName>,
    mut revisions: Vec<Revision>,
    mut paths: Vec<ReadPath>,
    site: &Site,
) -> Result<Git, String> {
    sort_operands(&mut revisions, &mut paths, |word| is_path(word, site));
    let is_branch = |name: &str| {
        let git = Probe::inert(&site.cwd);
        matches!(git.commit(&format!("{}{name}", git::BRANCHES)), Ok(Some(_)))
            || !matches!(git.commit(name), Ok(Some(_)))
    };
    match (name, revisions.pop(), paths.is_empty()) {
        _ if !revisions.is_empty() => Err(GitRefusal::Unsupported.to_string()),
        (Some(name), start, true) => Ok(Git::SwitchNew { create: true, name, start }),
        (None, Some(Revision(name)), true) if name != "HEAD" => {
            Ok(Git::Switch { detach: name != "-" && !is_branch(&name), branch: Revision(name) })
        }
        (None, None, false) => Ok(Git::Restore { staged: false, worktree: false, paths }),
        (None, Some(Revision(name)), false) if name == "HEAD" => {
            Ok(Git::Restore { staged: true, worktree: true, paths })
        }
        _ => Err(GitRefusal::Unsupported.to_string()),
    }
}
