//! Requests about git and processes, in a repository with staged, unstaged and untracked files.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::support::{World, installed};

fn repository() -> World {
    let world = World::new().with(&[("OTERMINUS_PLANNER", "builtin")]);
    world.shell(
        "git config --global user.name Test; git config --global user.email test@example.com
         git init -qb main --template=; mkdir lib; echo one | tee lib/dial.rs lib/ring.rs README.md
         git add .; git commit -qm first; git tag v0.1; git commit -q --allow-empty -m second
         for name in develop fix-typo logs team/search; do git branch $name; done
         echo two >> README.md; git add README.md; echo two >> lib/dial.rs; touch plan.txt worker.log",
    );
    world
}

/// Each line of a table is a request, `=>`, and what it is read as, whether or not that could succeed.
fn check(table: &str) {
    if !installed("git") {
        return;
    }
    let world = repository();
    let step = |step: &Value| {
        let stages: Vec<Vec<String>> = serde_json::from_value(step["stages"].clone()).unwrap();
        stages.iter().map(|argv| argv.join(" ")).collect::<Vec<_>>().join(" | ")
    };
    let plan = |request: &str| {
        let steps: Vec<String> = world.plan(request)["steps"].as_array().unwrap().iter().map(step).collect();
        format!("{request} => {}", if steps.is_empty() { "no".into() } else { steps.join("; ") })
    };
    let rows: Vec<_> = table.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let planned: Vec<_> = rows.iter().map(|row| plan(row.split_once(" => ").unwrap().0)).collect();
    assert_eq!(planned, rows);
}

#[test]
fn files_are_staged_committed_and_put_back() {
    check(
        r#"
        stage the modified files but not the new ones => git add -u
        throw out my edits to README.md => git restore --staged --worktree README.md
        add plan.txt to git => git add plan.txt
        take README.md out of the staging area => git restore --staged README.md
        commit with message mend the dial => git commit -m mend the dial
        commit all changes, message: "Mend" => git commit -a -m Mend
        stage dial.rs => git add lib/dial.rs
        commit only lib/dial.rs as "Mend" => git commit -m Mend lib/dial.rs
        stage everything and commit it as "Mend" => git add -A; git commit -m Mend
        add lib/dial.rs to the last commit => git commit --amend --no-edit lib/dial.rs
        I committed too early, take back the last commit => git reset --soft HEAD~1
        throw away all my local changes => git restore --staged --worktree :/
        discard the unstaged changes in lib => git restore lib
        "#,
    );
}

#[test]
fn branches_are_known_by_the_repository_or_by_their_noun() {
    check(
        "
        switch to fix-typo => git switch fix-typo
        check out team/search => git switch team/search
        create a tags folder => mkdir tags
        commit as 'Mend' and tag it v2 => git commit -m Mend; git tag v2
        go to lib => cd lib
        create a branch fix-list and check it out => git branch fix-list; git switch fix-list
        make a branch called cleanup from develop => git branch cleanup develop
        rename this branch to trunk => git branch -m trunk
        we don't need the develop branch anymore, remove it => git branch -d develop
        delete the logs branch => git branch -d logs
        delete the logs => files . --type file --depth 1 --kind log | trash
        stash my changes and switch to develop => git stash; git switch develop
        ",
    );
}

#[test]
fn the_history_is_asked_about() {
    check(
        "
        what did ingrid commit => git log --oneline --author=ingrid -i
        how many commits haven't been pushed => git log --oneline @{upstream}..HEAD | wc -l
        what's been committed since the tag v0.1 => git log --oneline v0.1..HEAD
        what did I commit today => git log --oneline --author=<test@example.com> --since=midnight
        my last commit => git log -n 1 --author=<test@example.com>
        what changed in the last 2 commits => git log --oneline --stat -n 2
        what did I change in README.md => git diff HEAD -- README.md
        which files did I change => git status
        find the commit that introduced dial_tone => git log --oneline -S dial_tone
        who was the last person to touch README.md => git log -n 1 -- README.md
        did I stash anything => git stash list
        staging area => git diff --staged
        ",
    );
}

#[test]
fn what_is_not_plainly_ordered_is_no_change() {
    check(
        "
        should I commit this => no
        discard README.md => no
        I stashed my changes yesterday => no
        never discard my changes => no
        commit if the tests pass => no
        switch to develop or main => no
        stage everything except plan.txt => no
        discard all my changes, README.md can stay => no
        discard my changes but keep my changes to README.md => no
        delete the changed files in lib => no
        delete the last commit => no
        revert the last commit => no
        undo the last commit and throw away the changes => no
        delete the remote branch develop => no
        create a branch for the login page => no
        pull the latest changes => no
        should I kill zqmailer => no
        kill the process using the most memory => no
        stop the zqmailer service => no
        ",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn processes_are_named_by_name_id_or_port() {
    check(
        "
        zqmailer is frozen, kill it => kill zqmailer
        kill pid 4321 and 4322 => kill 4321 4322
        stop the dev server on port 3000 => kill --port=3000
        is port 3000 free => lsof -i:3000
        what's eating my cpu => ps aux --sort=-%cpu | head -n 11
        list all processes sorted by memory => ps -A -o pid,user,%mem,rss,comm --sort=-%mem
        how much memory am I using => free -h
        ",
    );
}
