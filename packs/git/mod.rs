use super::*;

#[derive(Pack)]
#[pack(id = "git", disabled_in(beginner))]
pub struct GitPack;

/// Read the state and history of a local git repository.
#[derive(Capability)]
#[capability(id = "git_inspection", label = "Git inspection", pack = GitPack)]
pub struct GitInspection;

#[derive(Pack)]
#[pack(id = "git_changes", extends = GitPack)]
pub struct GitChangesPack;

/// Stage, commit, branch, stash and tag in a local git repository, with undo.
#[derive(Capability)]
#[capability(id = "git_changes", label = "Git changes", pack = GitChangesPack)]
pub struct GitChanges;

word! {
    pub struct Revision(Revision, "a revision, such as `main` or `HEAD~2`", |text| {
        text == "-" || !text.is_empty() && !text.starts_with('-') && !text.contains('\0')
    })
}

word! {
    /// `%G` would start gpg, and a bare name could be a format from the repository's config.
    pub struct LogFormat(Text, "a format with `%` placeholders other than `%G`", |text| {
        let named = ["oneline", "short", "medium", "full", "fuller"].contains(&text);
        let signed =
            text.split('%').skip(1).any(|rest| rest.trim_start_matches(['+', '-', ' ']).starts_with('G'));
        (named || text.contains('%')) && !signed
    })
}

choice! {
    pub enum ChangeLetter { Added = "A", Deleted = "D", Modified = "M" }
}

word! {
    pub struct RefName(Revision, "the name of a branch or a tag", |text| {
        !text.is_empty() && !text.starts_with('-') && !text.contains(['\0', ' '])
    })
}

word! {
    pub struct StashName(Text, "a stash, such as `1` or `stash@{1}`", |text| stash_depth(text).is_some())
}

fn stash_depth(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("stash@{").and_then(|rest| rest.strip_suffix('}')).unwrap_or(name);
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

impl StashName {
    /// How many newer ones there are.
    pub fn depth(&self) -> usize {
        stash_depth(&self.0).unwrap_or_default()
    }
}

/// Read a git repository, and change it locally.
#[derive(Command)]
#[command(name = "git", capability = GitInspection, risk = safe, maturity = structured)]
#[command(custom, unset = "GIT_*")]
#[refuses(
    "git push",
    "git pull",
    "git merge main",
    "git rebase main",
    "git clean -fd",
    "git reset --hard",
    "git stash clear",
    "git -c core.pager=sh log",
    "git diff --output=out",
    "git log --format=%G?"
)]
#[note(
    "Nothing contacts a host, so push, pull and fetch are left to git itself, as are merge, rebase and clean."
)]
#[note(
    "Reading starts no program that a repository names. A change runs its hooks and filters, and names them \
     first."
)]
pub enum Git {
    /// Show what is changed, staged and untracked.
    #[form(subcommand = "status", rows = "--short")]
    #[operation("status_short", "--short")]
    #[phrase("status|state|clean|dirty, repo|working_tree|working_copy|checkout|worktree")]
    #[phrase("untracked|not_tracked|not_tracking|not_being_tracked")]
    #[phrase(
        "uncommitted|not_committed|not_yet_committed|pending|to_commit|since_last_commit|\
         since_my_last_commit|since_the_last_commit, !difference, !change, !line"
    )]
    #[phrase(
        "file, uncommitted|not_committed|not_yet_committed|repo|since_last_commit|since_my_last_commit|\
         since_the_last_commit, modified|uncommitted, !staged, !project, !day, !week, !today"
    )]
    #[phrase("any|have uncommitted change|work, !difference")]
    #[phrase("file i change|edit|modify $")]
    #[phrase("^ status $")]
    #[phrase("^ what|whats has|have? changed $")]
    #[words(
        "repo file modified status working tree yet but work staged or overview summary anything left local \
         stuff thing change"
    )]
    #[example("what is the state of the repo", "git status")]
    #[says(
        "Show what is changed, staged and untracked[ in {paths}][{short?}][{branch?}]",
        empty = "Nothing has changed."
    )]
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
        "commits|every_commit|each_commit|any_commit|history|git_log|commit_log|committed, !uncommitted, \
         !not, !^ fetch|push, !^ pull newest|commits",
        oneline
    )]
    #[phrase("what|anything did|have|has i|we commit, !not", oneline)]
    #[phrase("what|anything did|has {author:word} commit, !not", oneline, ignore_case)]
    #[phrase("log, repo|branch|commit", oneline)]
    #[phrase(
        "who|when, last|most_recently, modified|worked|commit, {paths:existing}, who|commit|git, !line, \
         !each",
        count = "1"
    )]
    #[phrase("last|newest commit, {paths:existing}, !commits, !since, !change|difference", count = "1")]
    #[phrase("who, modified|worked, {paths:existing}, !line, !each, !last|most_recently")]
    #[phrase(
        "unpushed|not_pushed|not_yet_pushed|not_been_pushed|not_i_pushed|not_we_pushed",
        oneline,
        unpushed
    )]
    #[phrase("what|anything|commits .. to|would|will push|pushed, !where, !remote|origin", oneline, unpushed)]
    #[phrase("ahead_of|not_on|not_in origin|remote|upstream, commit|i|branch", oneline, unpushed)]
    #[phrase("commit .. add|introduce|create {paths:file}", oneline, kinds = "A")]
    #[phrase("who added|introduced {paths:file}", kinds = "A")]
    #[phrase("commit .. add|introduce|bring_in|remove|delete word|function|line|call_to? {text}", oneline)]
    #[phrase("when|who|commit .. word|function? {text} first? added|introduced", oneline)]
    #[phrase("who added|introduced word|function? {text}")]
    #[phrase("last|newest|previous {count} entry|change, history|repo, !file", oneline)]
    #[phrase("last|newest change, repo, who|when|message", count = "1")]
    #[phrase("hash|sha|id, current|head|last|newest commit", count = "1")]
    #[phrase("commit .. mention|containing|contains|about|say word? {grep}, !file", oneline)]
    #[phrase("commit with word? {grep} in message", oneline)]
    #[words(
        "repo commit history log message recent newest made who when author branch touch modified affect \
         change hash subject title far exist total version entry project ever recorded make git revision \
         find local ones code tag release person"
    )]
    #[example("show the last 5 commits", "git log --oneline -n 5")]
    #[example("git log --oneline -5")]
    #[says(
        "Show the [{count=1}last commit|last {count} commits|commits][ of {revisions}]\
         [{all?} of every branch][ by {author}][ since {since}][ until {until}]\
         [ whose message matches {grep}][ that add or remove {text}][ that changed {paths}]\
         [{patch?}, with their changes|{stat?}, with their files][{oneline?}][{reverse?}, oldest first]"
    )]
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
        #[cue("what|file changed|modified in|by|over|during, &commits")]
        stat: bool,
        /// Show each commit's changes.
        #[flag("-p", "--patch")]
        #[cue("with difference|patch")]
        #[cue("changes|difference in|of|from last|newest, &commits")]
        patch: bool,
        /// Oldest first.
        #[flag("--reverse")]
        #[cue("oldest first")]
        reverse: bool,
        /// Follow a file across renames.
        #[flag("--follow")]
        follow: bool,
        /// Only the commits that the branch's upstream lacks. It stands for `@{upstream}..HEAD`.
        #[flag("--unpushed")]
        unpushed: bool,
        /// Only the commits after the nearest tag. It stands for `TAG..HEAD`.
        #[flag("--since-tag")]
        #[cue("since|after last|newest|previous tag|release")]
        since_tag: bool,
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
        /// Only your own commits. It stands for `--author` with your address.
        #[flag("--mine")]
        #[cue("my own? commit|commits, !since, !after")]
        #[cue("my last|newest|previous|recent, !since, !after")]
        #[cue("i commit|committed|made|make|author|write|wrote, !who")]
        #[cue("by me")]
        mine: bool,
        /// Only commits after this time.
        #[flag("--since", "--after")]
        #[cue("since|within|last|past last|past? {:since}")]
        #[cue("this_week", "7 days ago")]
        #[cue("today", "midnight")]
        #[cue("this {:since}")]
        since: Option<Text>,
        /// Only commits before this time.
        #[flag("--until", "--before")]
        until: Option<Text>,
        /// Only commits whose message matches.
        #[flag("--grep")]
        #[cue("mention|containing|contains|about|matching|say word? {:text}")]
        #[cue("{:text} in message")]
        grep: Option<Text>,
        /// Only commits that add or remove this text.
        #[flag("-S")]
        text: Option<Text>,
        /// Only commits that add (`A`), delete (`D`) or modify (`M`) a file.
        #[flag("--diff-filter")]
        kinds: Option<ChangeLetter>,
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
    #[form(subcommand = "diff", hardening = "--no-textconv --no-ext-diff")]
    #[operation("diff_stat", "--stat")]
    #[operation("diff_name_only", "--name-only")]
    #[phrase(
        "difference|compare|changed|changes, {revisions} .. and|with|to|against|versus|from {revisions}"
    )]
    #[phrase("difference|compare|changed, since|against|with|from|versus {revisions}")]
    #[phrase("unstaged|not_staged|not_yet_staged")]
    #[phrase(
        "staged|cached|staging|in_the_index|about_to_commit|to_be_committed|going_to_be_committed|\
         ready_to_commit|next_commit, !not",
        staged
    )]
    #[phrase(
        "uncommitted|not_committed|not_yet_committed|local|pending|since_last_commit|since_my_last_commit|\
         since_the_last_commit, change|difference|edit, !any, !file",
        revisions = "HEAD"
    )]
    #[phrase("difference, repo|working_tree|my, !staged")]
    #[phrase("^ opener? show? diff $")]
    #[phrase(
        "i|my change|edit|modify, !last, !day, !today, !file, !hour, !week, !ago, !yesterday, !recent, \
         !minute",
        revisions = "HEAD"
    )]
    #[phrase("what changed|changes in {paths:file}, !commit, !who, !when", revisions = "HEAD")]
    #[phrase(
        "change|difference in|to|of|for {paths:existing}, !commit, !history, !log, !who, !when, !last, !^ \
         change",
        revisions = "HEAD"
    )]
    #[words(
        "repo change difference modified branch tag between working tree line exact made but yet commit \
         area far version release look_like far content staged next add"
    )]
    #[example("show the staged changes", "git diff --staged")]
    #[example("git diff --stat")]
    #[says(
        "[{name_only?}Name the files with|{stat?}Count|Show] the [{staged?}staged changes|\
         changes against {revisions}|changes that are not staged][ in {paths}]",
        empty = "No differences."
    )]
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
        "last|newest|head commit, change|difference|patch|detail|content|file|in|do|introduce|touch, \
         !since, !commits"
    )]
    #[phrase("commit|tag|revision {revisions}, !commits, !since, !^ opener? tag")]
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
        "repo each every line last modified write wrote written responsible commit who author by person \
         part revision date"
    )]
    #[example("who wrote each line of notes.txt", "git blame notes.txt")]
    #[says("Show who last changed [the lines {lines}|each line] of {path}")]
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
    #[phrase("tags|tagged|list_tag|tag_list, !create, !as, !commit")]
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
    #[phrase("list|show|what|any|anything|something|have|did|in|check|count, stash, !^ opener? stash")]
    #[phrase("^ stash list|contents|entries $")]
    #[phrase("^ did|have|has|is stash")]
    #[words("repo change work saved entry away anything something left sit content anyone someone")]
    #[example("did I stash anything", "git stash list")]
    StashList,
    /// List the remotes.
    #[form(subcommand = "remote")]
    #[phrase("remote|origin|upstream, !branch, !host", verbose)]
    #[phrase("where|address|url, repo, hosted|clone|push|come|came|url", verbose)]
    #[words(
        "repo url address configured point set where name origin remote project server fetch link up git \
         web came come"
    )]
    #[example("what is the remote url", "git remote -v")]
    Remote {
        /// Show their addresses.
        #[flag("-v", "--verbose")]
        verbose: bool,
    },
    /// Stage changes for the next commit.
    #[form(subcommand = "add", capability = GitChanges, risk = write)]
    #[phrase("^ opener? stage, {paths:existing}, !staged|staging")]
    #[phrase("^ opener? stage, {paths:file}, !staged|staging")]
    #[phrase(
        "add|put new|untracked? {paths:existing} to|in|into|under \
         git|index|staging|staging_area|stage|version_control|next_commit"
    )]
    #[phrase("^ opener? add {paths:file} $")]
    #[phrase("get|make|mark|prepare {paths:existing} as? staged|ready_to_commit|ready_for_commit|for_commit")]
    #[phrase("add {paths:existing} for|to next? commit")]
    #[phrase("add changes|edits to|in|of|from {paths:existing}")]
    #[phrase("^ opener? git? add everything|all changes? $", all)]
    #[phrase("^ opener? start? track|tracking {paths:existing}")]
    #[phrase(
        "^ opener? stage, everything|all|changes|edits|work, !staged|staging, !modified_files|tracked",
        all
    )]
    #[phrase("add everything|all .. to git|index|staging|staging_area, !modified_files|tracked", all)]
    #[phrase("^ opener? stage, modified_files|tracked, !staged|staging", update)]
    #[words(
        "git repo change edit modification everything file work made commit next staging staging_area index \
         nothing_else so_far"
    )]
    #[example("stage todo.txt", "git add todo.txt")]
    #[example("stage everything", "git add -A")]
    Add {
        /// Every change, with new and deleted files.
        #[flag("-A", "--all")]
        #[cue("including|and|with|plus|even new|untracked|deleted file|ones?")]
        #[cue("new|untracked|deleted file|ones? too|included|as_well")]
        all: bool,
        /// Only the files that git tracks already.
        #[flag("-u", "--update")]
        #[cue("not|without new|untracked file|ones?")]
        update: bool,
        /// The files and folders.
        #[operand]
        paths: Vec<ReadPath>,
    },
    /// Unstage files, or discard their changes.
    #[form(subcommand = "restore", capability = GitChanges, risk = write)]
    #[phrase("^ opener? unstage|un_stage|unadd, {paths:existing}, !unstaged", staged)]
    #[phrase(
        "remove|take|pull|get|drop {paths:existing} back? from|out_of|off git? \
         index|staging|staging_area|stage|staged|next_commit",
        staged
    )]
    #[phrase("{paths:existing} should not be staged", staged)]
    #[phrase(
        "delete|drop|scrap everything|anything|what .. uncommitted|not_committed, !keep, !file",
        staged,
        worktree,
        paths = ":/"
    )]
    #[phrase("undo git? add|staging of? {paths:existing}", staged)]
    #[phrase("^ opener? revert {paths:existing} $", staged, worktree)]
    #[phrase(
        "delete|drop|revert|undo|reset|scrap|abandon|roll_back unstaged changes|edits|modifications, \
         {paths:existing}, !keep"
    )]
    #[phrase(
        "delete|drop|revert|undo|reset|scrap|abandon|roll_back unstaged changes|edits|modifications, !keep",
        paths = ":/"
    )]
    #[phrase(
        "delete|drop|revert|reset|scrap|abandon|roll_back local|uncommitted? changes|edits|modifications, \
         {paths:existing}, !keep",
        staged,
        worktree
    )]
    #[phrase(
        "undo my|local|uncommitted changes|edits|modifications, {paths:existing}, !keep",
        staged,
        worktree
    )]
    #[phrase(
        "delete my|the local|uncommitted? changes|edits|modifications to|in {paths:existing}, !keep",
        staged,
        worktree
    )]
    #[phrase("throw changes|edits|modifications .. away, {paths:existing}, !keep", staged, worktree)]
    #[phrase(
        "delete|drop|revert|reset|scrap|abandon all|every|my|local|uncommitted local|uncommitted? \
         changes|edits|modifications, !keep",
        staged,
        worktree,
        paths = ":/"
    )]
    #[phrase("undo local|uncommitted changes|edits|modifications, !keep", staged, worktree, paths = ":/")]
    #[phrase(
        "restore|revert|reset|return|roll_back {paths:existing} back? to|from .. \
         last_commit|head|git|committed, !keep",
        staged,
        worktree
    )]
    #[phrase(
        "put|bring|get|set|roll|change {paths:existing} back to|from|like|as .. \
         last_commit|head|git|committed, !keep",
        staged,
        worktree
    )]
    #[words(
        "git repo change edit file made how what way version state last working tree copy nothing_else \
         keep_the_changes keep_my_changes keep_the_edits keep_my_edits since_the_last_commit"
    )]
    #[example("unstage data.csv", "git restore --staged data.csv")]
    #[example("discard my changes to todo.txt", "git restore --staged --worktree todo.txt")]
    Restore {
        /// Put the index back as the last commit has it.
        #[flag("--staged", "-S")]
        staged: bool,
        /// With `--staged`, put the files themselves back too.
        #[flag("--worktree", "-W")]
        worktree: bool,
        /// The files and folders. `:/` is all of them.
        #[operand(required, ask = "Which file?")]
        paths: Vec<ReadPath>,
    },
    /// Commit what is staged.
    #[form(subcommand = "commit", capability = GitChanges, risk = write)]
    #[phrase("^ opener? commit|check_in, !commits|committed|committing|last|newest|previous")]
    #[phrase("create|do|record new? commit, !commits|committed|made|added|last|newest|previous")]
    #[phrase("^ opener? check changes|work? in, {message:quoted}")]
    #[phrase("save|record changes|work|everything in|as new? commit, !commits")]
    #[words("git repo change edit file work staged what current branch message locally nothing_else so_far")]
    #[example("commit with the message \"Fix the totals\"", "git commit -m 'Fix the totals'")]
    Commit {
        /// Take the changes to every tracked file, staged or not.
        #[flag("-a", "--all")]
        #[cue(
            "commit|check_in|save|with|of everything|all|my_changes|my_work|my_edits|tracked|\
             modified_files, !staged"
        )]
        all: bool,
        /// Skip the pre-commit and commit-msg hooks.
        #[flag("--no-verify", "-n")]
        #[cue("without|skipping|bypass|no run? pre_commit|git? hooks")]
        no_verify: bool,
        /// Add a `Signed-off-by` line.
        #[flag("--signoff", "-s")]
        signoff: bool,
        /// Sign it.
        #[flag("--gpg-sign", "-S")]
        sign: bool,
        /// Commit even if nothing has changed.
        #[flag("--allow-empty")]
        allow_empty: bool,
        /// Print no summary.
        #[flag("--quiet", "-q")]
        quiet: bool,
        /// The message. Each further one is a paragraph.
        #[flag("-m", "--message", required, ask = "What is the commit's message?")]
        #[cue("message|msg|saying|say|as|named|comment|note|description of|is? {:quoted}")]
        #[cue("message|msg|saying {:rest}")]
        #[cue("{:quoted} $")]
        message: Vec<Text>,
        /// Commit only these, as they are now.
        #[operand]
        #[cue("{:existing}")]
        paths: Vec<ReadPath>,
    },
    /// Replace the last commit.
    #[form(subcommand = "commit", capability = GitChanges, risk = write)]
    #[phrase(
        "change|fix|correct|edit|update|reword|rewrite|amend|set .. commit message|msg, {message:quoted}, \
         !^ opener? commit, !amend .. with",
        only
    )]
    #[phrase(
        "change|fix|correct|edit|update|reword|rewrite|amend|set .. message|msg of|in|on \
         last|previous|newest commit, {message:quoted}",
        only
    )]
    #[phrase(
        "change|fix|correct|edit|update|amend last|previous|newest commit to say|read {message:quoted}",
        only
    )]
    #[phrase("reword|rename|retitle .. commit, {message:quoted}", only)]
    #[phrase(
        "last|previous|newest commit, should|must say|read|be|have_said|have_been {message:quoted}, !^ \
         opener? commit",
        only
    )]
    #[phrase("^ opener? amend, !amended")]
    #[phrase("add|fold|squash|put|include .. staged .. to|into|in last|previous|newest commit")]
    #[phrase("add|fold|squash|put|include {paths:existing} to|into|in last|previous|newest commit")]
    #[words(
        "git commit last previous newest message change staged what file typo wrong instead say read \
         keep_the_message same_message keep_the_same_message without_changing_the_message"
    )]
    #[example(
        "change the last commit's message to \"Fix the totals\"",
        "git commit --amend --only -m 'Fix the totals'"
    )]
    #[example("amend the last commit", "git commit --amend --no-edit")]
    Amend {
        /// Replace the last commit with one that has what is staged too.
        #[flag("--amend", selects)]
        amend: bool,
        /// Take the changes to every tracked file, staged or not.
        #[flag("-a", "--all")]
        #[cue("with everything|all|my_changes, !staged")]
        all: bool,
        /// Leave out what is staged.
        #[flag("--only", "-o")]
        only: bool,
        /// Keep the message. That is what happens without `-m`, as no editor is opened.
        #[flag("--no-edit")]
        no_edit: bool,
        /// Skip the pre-commit and commit-msg hooks.
        #[flag("--no-verify", "-n")]
        no_verify: bool,
        /// Add a `Signed-off-by` line.
        #[flag("--signoff", "-s")]
        signoff: bool,
        /// Sign it.
        #[flag("--gpg-sign", "-S")]
        sign: bool,
        /// Print no summary.
        #[flag("--quiet", "-q")]
        quiet: bool,
        /// The new message.
        #[flag("-m", "--message")]
        #[cue("message|msg|saying|say|as|to {:quoted}")]
        message: Vec<Text>,
        /// Add only these, as they are now.
        #[operand]
        #[cue("{:existing}")]
        paths: Vec<ReadPath>,
    },
    /// Take back the last commits and keep their changes, or unstage.
    #[form(subcommand = "reset", capability = GitChanges, risk = write)]
    #[phrase(
        "undo|uncommit|take_back|roll_back|soft_reset last|newest|previous {commits} commit, !unstaged",
        soft
    )]
    #[phrase(
        "undo|uncommit|take_back|roll_back|soft_reset last|newest|previous? commit, !commits, !unstaged",
        soft,
        commits = "1"
    )]
    #[phrase("take last|newest|previous commit back, !commits, !unstaged", soft, commits = "1")]
    #[phrase(
        "delete|drop|revert|reset|cancel last|newest|previous commit, keep|leave|without_losing|not_lose, \
         !commits, !unstaged",
        soft,
        commits = "1"
    )]
    #[phrase("^ opener? uncommit, !uncommitted, !commits, !unstaged", soft, commits = "1")]
    #[phrase(
        "undo|uncommit|take_back|roll_back last|newest|previous commit, unstaged, !commits",
        commits = "1"
    )]
    #[phrase("^ opener? unstage|un_stage, everything|all|changes|files, !unstaged")]
    #[phrase("clear|empty|reset staging_area")]
    #[words(
        "git repo change edit file work everything anything staged keep leave without_losing not_lose made \
         code local alone intact"
    )]
    #[example("undo the last commit but keep the changes", "git reset --soft HEAD~1")]
    #[example("unstage everything", "git reset")]
    Reset {
        /// Leave the changes staged.
        #[flag("--soft")]
        soft: bool,
        /// Leave them unstaged, as it does anyway.
        #[flag("--mixed")]
        mixed: bool,
        /// Take back this many commits. It stands for `HEAD~N`.
        #[flag("--commits")]
        commits: Option<Number<1, 1000>>,
        /// The commit to go back to. Without one, it unstages.
        #[operand]
        revisions: Vec<Revision>,
        /// Unstage only these.
        #[operand(after_dashes)]
        paths: Vec<ReadPath>,
    },
    /// Go to another branch.
    #[form(subcommand = "switch", capability = GitChanges, risk = write)]
    #[phrase(
        "switch|go|jump|hop|put_me|take_me|move_me|get_me|return branch? back|over? to|onto|on branch? \
         {branch:branch} branch?"
    )]
    #[phrase("move|change|get back|over? to|onto branch {branch:branch}")]
    #[phrase(
        "^ opener? move|change|get back|over? to|onto {branch:branch} branch?, !it|them|this|that|those|these"
    )]
    #[phrase("^ opener? back to {branch:branch} branch?")]
    #[phrase("^ opener? work on {branch:branch} branch")]
    #[phrase("switch branch to {branch:branch}")]
    #[phrase("change branch to {branch:branch}")]
    #[phrase("checkout|check_out branch? {branch:branch} branch?")]
    #[phrase("check {branch:branch} out")]
    #[phrase("switch|go|return|checkout|check_out back? to? previous|last branch", branch = "-")]
    #[words("git repo")]
    #[example("switch to the develop branch", "git switch develop")]
    Switch {
        /// Go to a commit, with no branch.
        #[flag("--detach", "-d")]
        detach: bool,
        /// The branch. `-` is the one before.
        #[operand(ask = "Which branch?")]
        branch: Revision,
    },
    /// Make a branch, and go to it.
    #[form(subcommand = "switch", capability = GitChanges, risk = write)]
    #[phrase(
        "switch|go|checkout|check_out|move|jump|hop|work|put_me to|onto|on? new|fresh git? branch named? \
         {name:label}"
    )]
    #[phrase(
        "create|start new? {name:label} branch, switch|checkout|go|put_me|move|jump over? to|on|onto? \
         it|there? $"
    )]
    #[phrase("create and|then switch|checkout|check_out|go to? new? branch named? {name:label}")]
    #[phrase(
        "create|start|open new|fresh? git? branch named? {name:label}, switch|checkout|go|put_me|move|jump \
         over? to|on|onto? it|there? $"
    )]
    #[words("git repo")]
    #[example("switch to a new branch called fix/totals", "git switch -c fix/totals")]
    SwitchNew {
        /// Make it first.
        #[flag("-c", "--create", selects)]
        create: bool,
        /// Its name.
        #[operand(ask = "What is the branch called?")]
        name: RefName,
        /// Where it starts, if not here.
        #[operand]
        #[cue("from|off|off_of|based_on|starting_from|starting_at branch|tag|commit? {} branch?")]
        start: Option<Revision>,
    },
    /// The older spelling of `git switch` and `git restore`, which run in its place.
    #[form(subcommand = "checkout", capability = GitChanges, risk = write)]
    #[example("git checkout -b fix/totals")]
    #[example("git checkout -- todo.txt")]
    Checkout {
        /// Make a branch of this name.
        #[flag("-b")]
        name: Option<RefName>,
        /// The branch or commit to go to.
        #[operand]
        revisions: Vec<Revision>,
        /// The files whose changes to discard.
        #[operand(after_dashes)]
        paths: Vec<ReadPath>,
    },
    /// Make a branch.
    #[form(subcommand = "branch", capability = GitChanges, risk = write)]
    #[phrase("create|start|open|cut|need|want new|fresh? local|git? branch named? {name:label}")]
    #[phrase("create|start|open|cut new|fresh? local|git? branch .. named {name:label}")]
    #[phrase("create|start new? {name:label} branch")]
    #[phrase("^ opener? create|start new|fresh? git? branch $, !branches")]
    #[words("git repo current_commit current_branch this_commit stay_here without_switching do_not_switch")]
    #[example("make a branch called spike", "git branch spike")]
    BranchNew {
        /// Its name.
        #[operand(ask = "What is the branch called?")]
        name: RefName,
        /// Where it starts, if not here.
        #[operand]
        #[cue("from|off|off_of|at|based_on|starting_from|starting_at branch|tag|commit? {} branch?")]
        start: Option<Revision>,
    },
    /// Rename a branch.
    #[form(subcommand = "branch", capability = GitChanges, risk = write)]
    #[phrase("rename local? branch? {branch:branch} branch? to|as|into {name:label}")]
    #[phrase("rename current? branch to|as|into {name:label}")]
    #[phrase("^ opener? call this|current branch {name:label}")]
    #[phrase("rename branch i_am on to|as {name:label}")]
    #[phrase("change name of branch? {branch:branch} branch? to {name:label}")]
    #[phrase("change current? branch name to {name:label}")]
    #[words("git repo instead")]
    #[example("rename the develop branch to next", "git branch -m develop next")]
    BranchRename {
        /// Rename it.
        #[flag("-m", "--move", selects)]
        rename: bool,
        /// The branch, if not the current one.
        #[operand]
        branch: Option<RefName>,
        /// Its new name.
        #[operand(ask = "What is its new name?")]
        name: RefName,
    },
    /// Delete branches that are merged.
    #[form(subcommand = "branch", capability = GitChanges, risk = write)]
    #[phrase("delete|drop local|old|merged? git? branch? {branch:branch} branch?")]
    #[words("git repo locally")]
    #[example("delete the develop branch", "git branch -d develop")]
    BranchDelete {
        /// Delete them.
        #[flag("-d", "--delete", selects)]
        delete: bool,
        /// Even if they are not merged.
        #[flag("--force", "-f")]
        #[cue("force|forcibly|forcefully|anyway|by_force")]
        #[cue("even if|though not_merged|unmerged|not_been_merged")]
        force: bool,
        /// The branches.
        #[operand(required, ask = "Which branch?")]
        branch: Vec<RefName>,
    },
    /// Delete branches, merged or not.
    #[form(subcommand = "branch", capability = GitChanges, risk = write)]
    #[example("git branch -D develop")]
    BranchForceDelete {
        /// Delete them.
        #[flag("-D", selects)]
        delete: bool,
        /// The branches.
        #[operand(required)]
        branch: Vec<RefName>,
    },
    /// Put the uncommitted changes aside.
    #[form(subcommand = "stash", capability = GitChanges, risk = write)]
    #[phrase("^ opener? stash|shelve, !stashes|stashed")]
    #[phrase("put|set changes|work|edits aside|away")]
    #[phrase("put|set aside uncommitted|local? changes|work|edits")]
    #[phrase("put|set|save|move changes|work|edits .. in|into|to|on stash")]
    #[words(
        "git repo change edit work everything what uncommitted local away temporarily for_later \
         for_a_moment for_a_bit in_progress working"
    )]
    #[example("stash my changes", "git stash")]
    Stash {
        /// Untracked files too.
        #[flag("--include-untracked", "-u")]
        #[cue("including|and|with|plus|even new|untracked file|ones?")]
        #[cue("new|untracked file|ones? too|included|as_well")]
        untracked: bool,
        /// What to call it in the list.
        #[flag("-m", "--message")]
        #[cue("message|as|named|name|note|label {:quoted}")]
        message: Option<Text>,
        /// Only these.
        #[operand(after_dashes)]
        #[cue("{:existing}")]
        paths: Vec<ReadPath>,
    },
    /// The same as `git stash`.
    #[form(subcommand = "stash push", capability = GitChanges, risk = write)]
    #[example("git stash push -m draft todo.txt")]
    StashPush {
        /// Untracked files too.
        #[flag("--include-untracked", "-u")]
        untracked: bool,
        /// What to call it in the list.
        #[flag("-m", "--message")]
        message: Option<Text>,
        /// Only these.
        #[operand]
        paths: Vec<ReadPath>,
    },
    /// Bring stashed changes back, and drop the stash.
    #[form(subcommand = "stash pop", capability = GitChanges, risk = write)]
    #[phrase("pop|restore|recover|reapply|bring_back|get_back|put_back|give_back .. stash, !stashes")]
    #[phrase("bring|get|put|give|want|need .. back, stash, !stashes, !in|into|to|on stash, !^ opener? stash")]
    #[phrase("^ opener? unstash, !unstashed")]
    #[words("git repo change edit work what stuff last newest top earlier")]
    #[example("bring back what I stashed", "git stash pop")]
    StashPop {
        /// Stage again what was staged.
        #[flag("--index")]
        index: bool,
        /// Which one, if not the newest.
        #[operand]
        #[cue("stash number? {:number}")]
        stash: Option<StashName>,
    },
    /// Bring stashed changes back, and keep the stash.
    #[form(subcommand = "stash apply", capability = GitChanges, risk = write)]
    #[phrase("apply .. stash, !stashes")]
    #[words("git repo change edit work what last newest top keep without_dropping")]
    #[example("apply the last stash", "git stash apply")]
    StashApply {
        /// Stage again what was staged.
        #[flag("--index")]
        index: bool,
        /// Which one, if not the newest.
        #[operand]
        #[cue("stash number? {:number}")]
        stash: Option<StashName>,
    },
    /// Throw a stash away.
    #[form(subcommand = "stash drop", capability = GitChanges, risk = write)]
    #[phrase("delete|drop last|newest|top? stash, !stashes|stashed|all|every")]
    #[words("git repo entry")]
    #[example("drop the last stash", "git stash drop")]
    StashDrop {
        /// Which one, if not the newest.
        #[operand]
        #[cue("stash number? {:number}")]
        stash: Option<StashName>,
    },
    /// Tag a commit.
    #[form(subcommand = "tag", capability = GitChanges, risk = write)]
    #[phrase(
        "^ opener? tag current|last|newest? commit|head|here|version|release|state? as|with|named? \
         version|release? {tag:label}, !tags|tagged"
    )]
    #[phrase("^ opener? tag commit|branch? {commit} as|with {tag:label}, !tags|tagged")]
    #[phrase("create|cut|put new? annotated|lightweight|release? git? tag named? {tag:label}, !tags")]
    #[phrase("create|cut|put new? {tag:label} tag, !tags")]
    #[phrase("mark|label current|last|newest? commit as|with version|release|tag? {tag:label}")]
    #[words("git repo current_commit last_commit newest_commit this_commit head")]
    #[example("tag this as v2", "git tag v2")]
    TagNew {
        /// Record who made it and why. It needs `-m`.
        #[flag("-a", "--annotate")]
        #[cue("annotated")]
        annotate: bool,
        /// Sign it. It needs `-m`.
        #[flag("-s", "--sign")]
        sign: bool,
        /// Its message.
        #[flag("-m", "--message")]
        #[cue("message|msg|saying|note {:quoted}")]
        message: Vec<Text>,
        /// Its name.
        #[operand(ask = "What is the tag called?")]
        tag: RefName,
        /// The commit, if not the last.
        #[operand]
        #[cue("on|at|to commit|branch? {}")]
        commit: Option<Revision>,
    },
    /// Delete tags, in this repository only.
    #[form(subcommand = "tag", capability = GitChanges, risk = write)]
    #[phrase("delete|drop local? git? tag named? {tag:label}")]
    #[phrase("delete|drop local? {tag:label} tag")]
    #[words("git repo locally")]
    #[example("delete the tag v1", "git tag -d v1")]
    TagDelete {
        /// Delete them.
        #[flag("-d", "--delete", selects)]
        delete: bool,
        /// The tags.
        #[operand(required)]
        tag: Vec<RefName>,
    },
}
