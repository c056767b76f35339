use super::*;

#[derive(Pack)]
#[pack(id = "git", disabled_in(beginner))]
pub struct GitPack;

/// Read the state and history of a local git repository.
#[derive(Capability)]
#[capability(id = "git_inspection", label = "Git inspection", pack = GitPack)]
pub struct GitInspection;

word! {
    pub struct Revision(Revision, "a revision, such as `main` or `HEAD~2`", |text| {
        !text.is_empty() && !text.starts_with('-') && !text.contains('\0')
    })
}

word! {
    /// `%G` would start gpg, and a bare name could be a format from the repository's config.
    pub struct LogFormat(Text, "a format with `%` placeholders other than `%G`", |text| {
        let named = ["oneline", "short", "medium", "full", "fuller"].contains(&text);
        let signed = text.split('%').skip(1).any(|rest| rest.trim_start_matches(['+', '-', ' ']).starts_with('G'));
        (named || text.contains('%')) && !signed
    })
}

/// Read a git repository.
#[derive(Command)]
#[command(name = "git", capability = GitInspection, risk = safe, maturity = structured, custom)]
#[command(hardening = "--no-pager --no-optional-locks -c core.fsmonitor= -c core.hooksPath=/dev/null \
    -c diff.autoRefreshIndex=false -c log.showSignature=false -c format.pretty=medium -c diff.submodule=short \
    -c status.submoduleSummary=false -c gpg.program=/dev/null -c gpg.ssh.program=/dev/null \
    -c gpg.x509.program=/dev/null")]
#[command(unset = "GIT_*", env = "GIT_NO_LAZY_FETCH=1 GIT_TERMINAL_PROMPT=0 GIT_ALLOW_PROTOCOL=none")]
#[refuses(
    "git push",
    "git -c core.pager=sh log",
    "git branch new",
    "git tag v2",
    "git diff --output=out",
    "git stash",
    "git log --format=%G?"
)]
#[note(
    "Only reading is curated. Programs that a repository's config names (pager, hooks, filters, diff drivers) are switched off."
)]
pub enum Git {
    /// Show what is changed, staged and untracked.
    #[form(subcommand = "status", hardening = "--ignore-submodules=dirty", rows = "--short")]
    #[operation("status_short", "--short")]
    #[phrase("status|state|clean|dirty, repo|working_tree|working_copy|checkout|worktree")]
    #[phrase("untracked|not_tracked|not_tracking|not_being_tracked")]
    #[phrase(
        "uncommitted|not_committed|not_yet_committed|pending|to_commit|since_last_commit|since_my_last_commit|since_the_last_commit, !difference, !change, !line"
    )]
    #[phrase(
        "file, uncommitted|not_committed|not_yet_committed|repo|since_last_commit|since_my_last_commit|since_the_last_commit, modified|uncommitted, !staged, !project, !day, !week, !today"
    )]
    #[phrase("any|have uncommitted change|work, !difference")]
    #[phrase("^ status $")]
    #[phrase("^ what|whats has|have? changed $")]
    #[words(
        "repo file modified status working tree yet but work staged or overview summary anything left local stuff thing change"
    )]
    #[example("what is the state of the repo", "git status")]
    Status {
        /// One line a file.
        #[flag("--short", "-s")]
        #[cue("short|brief|compact|concise form|format|version?")]
        short: bool,
        /// Show the branch too.
        #[flag("--branch", "-b")]
        branch: bool,
        /// A stable layout, for scripts.
        #[flag("--porcelain")]
        porcelain: bool,
        /// Only these paths.
        #[operand]
        paths: Vec<ReadPath>,
    },
    /// Show the history.
    #[form(subcommand = "log", hardening = "--no-textconv --no-ext-diff", rows = "--oneline")]
    #[operation("log_oneline", "--oneline -n 10")]
    #[phrase("last|newest|previous {count} commit", oneline)]
    #[phrase("{count} last|newest commit", oneline)]
    #[phrase("last|newest commit, !commits, !change, !difference, !file, !since", count = "1")]
    #[phrase("who .. commit|committed last|most_recently", count = "1")]
    #[phrase(
        "commits|every_commit|each_commit|any_commit|history|git_log|commit_log|committed, !uncommitted, !not, !^ fetch|push, !^ pull newest|commits",
        oneline
    )]
    #[phrase("log, repo|branch|commit", oneline)]
    #[phrase("who, modified|worked, {paths:existing}, !line, !each")]
    #[phrase("last|newest|previous {count} entry|change, history|repo, !file", oneline)]
    #[phrase("last|newest change, repo, who|when|message", count = "1")]
    #[phrase("hash|sha|id, current|head|last|newest commit", count = "1")]
    #[phrase("commit .. mention|containing|contains|about|say word? {grep}, !file", oneline)]
    #[phrase("commit with word? {grep} in message", oneline)]
    #[words(
        "repo commit history log message recent newest made who when author branch touch modified affect change hash subject title far exist total version entry project ever recorded make git revision find"
    )]
    #[example("show the last 5 commits", "git log --oneline -n 5")]
    #[example("git log --oneline -5")]
    Log {
        /// One line a commit.
        #[flag("--oneline")]
        #[cue("one commit? per|on_each|a line")]
        #[cue("oneline|one_line|single_line|short|brief|compact|condensed each|per_commit|format|form?")]
        oneline: bool,
        /// Draw the branches.
        #[flag("--graph")]
        #[cue("graph")]
        graph: bool,
        /// Every branch.
        #[flag("--all")]
        #[cue("all|every|across branch")]
        all: bool,
        /// Show branch and tag names.
        #[flag("--decorate")]
        decorate: bool,
        /// List the files that each commit changed.
        #[flag("--stat")]
        #[cue("with stat|file modified?")]
        stat: bool,
        /// Show each commit's changes.
        #[flag("-p", "--patch")]
        #[cue("with difference|patch")]
        patch: bool,
        /// Oldest first.
        #[flag("--reverse")]
        #[cue("oldest first")]
        reverse: bool,
        /// Follow a file across renames.
        #[flag("--follow")]
        follow: bool,
        /// Leave out merges.
        #[flag("--no-merges")]
        no_merges: bool,
        /// This many commits.
        #[flag("-n", "--max-count", numeric)]
        #[cue("last|newest {}")]
        count: Option<Count>,
        /// Only commits by this author.
        #[flag("--author")]
        #[cue("authored|written? by|author author|user? {:word}")]
        #[cue("has|did author? {:word} made|make|commit|author|write|done")]
        author: Option<Text>,
        /// Only commits after this time.
        #[flag("--since", "--after")]
        #[cue("since|within|last|past last|past? {:since}")]
        since: Option<Text>,
        /// Only commits before this time.
        #[flag("--until", "--before")]
        until: Option<Text>,
        /// Only commits whose message matches.
        #[flag("--grep")]
        #[cue("mention|containing|contains|about|matching|say word? {:text}")]
        #[cue("{:text} in message")]
        grep: Option<Text>,
        /// Ignore case in `--grep` and `--author`.
        #[flag("-i", "--regexp-ignore-case")]
        #[cue("anycase")]
        ignore_case: bool,
        /// Print these fields.
        #[flag("--format", "--pretty")]
        format: Option<LogFormat>,
        /// Where to start, or a range.
        #[operand]
        #[cue("on|in|of|for branch? {}")]
        #[cue("{}")]
        revisions: Vec<Revision>,
        /// Only commits that changed these.
        #[operand(after_dashes)]
        #[cue("{:existing}")]
        paths: Vec<ReadPath>,
    },
    /// Show changes that are not committed, or between two commits.
    #[form(subcommand = "diff", hardening = "--no-textconv --no-ext-diff --ignore-submodules=dirty")]
    #[operation("diff_stat", "--stat")]
    #[operation("diff_name_only", "--name-only")]
    #[phrase(
        "difference|compare|changed|changes, {revisions} .. and|with|to|against|versus|from {revisions}"
    )]
    #[phrase("difference|compare|changed, since|against|with|from|versus {revisions}")]
    #[phrase("unstaged|not_staged|not_yet_staged")]
    #[phrase(
        "staged|cached|staging|in_the_index|about_to_commit|to_be_committed|going_to_be_committed|ready_to_commit|next_commit, !not",
        staged
    )]
    #[phrase(
        "uncommitted|not_committed|not_yet_committed|local|pending|since_last_commit|since_my_last_commit|since_the_last_commit, change|difference|edit, !any, !file",
        revisions = "HEAD"
    )]
    #[phrase("difference, repo|working_tree|my, !staged")]
    #[phrase("^ diff $")]
    #[phrase(
        "i|my change|edit|modify, !last, !day, !today, !file, !hour, !week, !ago, !yesterday, !recent, !minute"
    )]
    #[phrase("what changed|changes in {paths:file}, !commit, !who, !when")]
    #[phrase(
        "change|difference in|to|of|for {paths:existing}, !commit, !history, !log, !who, !when, !last, !^ change"
    )]
    #[words(
        "repo change difference modified branch tag between working tree line exact made but yet commit area far version release look_like far content staged next add"
    )]
    #[example("show the staged changes", "git diff --staged")]
    #[example("git diff --stat")]
    Diff {
        /// What is staged for the next commit.
        #[flag("--staged", "--cached")]
        staged: bool,
        /// Count the changed lines in each file.
        #[flag("--stat")]
        #[cue("stat|summary|diffstat|summarize")]
        stat: bool,
        /// Only the files' names.
        #[flag("--name-only")]
        #[cue("file name?")]
        #[cue("filename|name")]
        name_only: bool,
        /// The files' names, and how each changed.
        #[flag("--name-status")]
        name_status: bool,
        /// Ignore spaces.
        #[flag("-w", "--ignore-all-space")]
        ignore_space: bool,
        /// One commit to compare with, or two to compare.
        #[operand]
        revisions: Vec<Revision>,
        /// Only these paths.
        #[operand(after_dashes)]
        #[cue("{:existing}")]
        paths: Vec<ReadPath>,
    },
    /// Show a commit and its changes.
    #[form(subcommand = "show", hardening = "--no-textconv --no-ext-diff")]
    #[phrase(
        "last|newest|head commit, change|difference|patch|detail|content|file|in|do|introduce|touch, !since, !commits"
    )]
    #[phrase("commit|tag|revision {revisions}, !commits, !since")]
    #[words(
        "repo change difference modified patch detail made introduce touch full exact content went include"
    )]
    #[example("what changed in the last commit", "git show")]
    #[example("git show HEAD~1")]
    Show {
        /// Count the changed lines in each file.
        #[flag("--stat")]
        #[cue("stat|summary|file")]
        stat: bool,
        /// Only the files' names.
        #[flag("--name-only")]
        name_only: bool,
        /// A one-line heading.
        #[flag("--oneline")]
        oneline: bool,
        /// The commits, or `COMMIT:FILE`.
        #[operand]
        revisions: Vec<Revision>,
        /// Only these paths.
        #[operand(after_dashes)]
        paths: Vec<ReadPath>,
    },
    /// List the branches.
    #[form(subcommand = "branch", hardening = "--list", rows = "")]
    #[phrase("branches, !how .. work")]
    #[phrase("list|all|every|each branch")]
    #[words("repo local exist available name branch other one project")]
    #[example("list branches", "git branch")]
    Branch {
        /// Remote branches too.
        #[flag("-a", "--all")]
        #[cue("including|and|with|plus|even .. remote")]
        #[cue("remote and local")]
        #[cue("remote too|included|also|as_well")]
        all: bool,
        /// Remote branches only.
        #[flag("-r", "--remotes")]
        #[cue("remote tracking?")]
        remotes: bool,
        /// Show each one's last commit.
        #[flag("-v", "-vv", "--verbose")]
        #[cue("last|newest commit")]
        verbose: bool,
        /// Only those merged into this one.
        #[flag("--merged")]
        merged: bool,
        /// Only those not merged into this one.
        #[flag("--no-merged")]
        #[cue("unmerged|not_merged")]
        no_merged: bool,
    },
    /// Print the current branch's name.
    #[form(subcommand = "branch --show-current")]
    #[phrase("current|active|actual|present|checked_out|this|my .. branch, !branches")]
    #[phrase("which|what git? branch, !branches")]
    #[phrase("branch .. i|we|checked_out|name, !branches")]
    #[words("repo name working checked_out active project named")]
    #[example("which branch am I on", "git branch --show-current")]
    BranchCurrent,
    /// Show who last changed each line of a file.
    #[form(subcommand = "blame", hardening = "--no-textconv")]
    #[phrase("blame|annotate|authorship, {path:file}")]
    #[phrase("who|author, line, {path:file}")]
    #[phrase("who write|wrote|written|author, {path:file}")]
    #[words(
        "repo each every line last modified write wrote written responsible commit who author by person part revision date"
    )]
    #[example("who wrote each line of notes.txt", "git blame notes.txt")]
    Blame {
        /// Only these lines, as `10,20`.
        #[flag("-L")]
        lines: Option<Name>,
        /// Ignore spaces.
        #[flag("-w")]
        ignore_space: bool,
        /// The file.
        #[operand]
        path: ReadPath,
    },
    /// List the tags.
    #[form(subcommand = "tag", hardening = "--list", rows = "")]
    #[phrase("tags|tagged|list_tag, !create, !as, !commit")]
    #[words("repo release version exist available name project defined far")]
    #[example("list the tags", "git tag")]
    Tag {
        /// List them, as it does anyway.
        #[flag("-l", "--list")]
        list: bool,
        /// Show each one's message.
        #[flag("-n")]
        messages: bool,
    },
    /// List the stashes.
    #[form(subcommand = "stash list", hardening = "--no-textconv --no-ext-diff", rows = "")]
    #[phrase("stashes|stashed")]
    #[phrase("list|show|what|any|anything|something|have|did|in|check|count, stash")]
    #[words("repo change work saved entry away anything something left sit content anyone someone")]
    #[example("did I stash anything", "git stash list")]
    StashList,
    /// List the remotes.
    #[form(subcommand = "remote")]
    #[phrase("remote|origin|upstream, !branch, !host", verbose)]
    #[phrase("where|address|url, repo, hosted|clone|push|come|came|url", verbose)]
    #[words(
        "repo url address configured point set where name origin remote project server fetch link up git web came come"
    )]
    #[example("what is the remote url", "git remote -v")]
    Remote {
        /// Show their addresses.
        #[flag("-v", "--verbose")]
        verbose: bool,
    },
}

impl Rules for Git {
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        let (Self::Log { revisions, paths, .. }
        | Self::Diff { revisions, paths, .. }
        | Self::Show { revisions, paths, .. }) = self
        else {
            return Ok(());
        };
        // git would take these for paths, so they must meet the checks on paths.
        let files = revisions.extract_if(.., |revision| site.exists(&revision.0));
        paths.splice(..0, files.map(|file| ReadPath(file.0.into())));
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

    fn reads(&self, site: &Site) -> Vec<std::path::PathBuf> {
        // `hardening` refuses a repository that cannot be read.
        let repositories = Repository::around(&site.cwd).unwrap_or_default();
        repositories.iter().flat_map(Repository::folders).chain([site.cwd.clone()]).collect()
    }

    /// No single option turns filters off, so each one that the repository defines is blanked.
    fn hardening(&self, site: &Site) -> Result<Vec<OsString>, String> {
        let mut filters = Vec::new();
        for repository in Repository::around(&site.cwd).map_err(|error| error.to_string())? {
            filters.extend(repository.filters().map_err(|error| error.to_string())?);
        }
        if filters.iter().any(|name| name.contains(['=', char::REPLACEMENT_CHARACTER])) {
            return Err(
                "This repository's config has a filter with a name that cannot be switched off.".into()
            );
        }
        let keys = filters.iter().flat_map(|name| {
            ["clean=", "smudge=", "process=", "required=false"].map(|key| format!("filter.{name}.{key}"))
        });
        Ok(keys.flat_map(|key| ["-c".into(), key.into()]).collect())
    }
}
