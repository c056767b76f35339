//! Git changes with the real git: their previews, their hooks, and what stops their undo.

use pretty_assertions::assert_eq;

use crate::scene::{Scene, finish, read_until, says, signal, until};
use crate::support::installed;

/// Two commits on `main`, one more on `topic`, a tag and a stash. Each commit's id is the same in every run.
pub fn repository() -> Scene {
    let mut scene = Scene::new();
    scene.set("GIT_AUTHOR_DATE", "1700000000 +0100");
    scene.set("GIT_COMMITTER_DATE", "1700000000 +0100");
    scene.sh("printf '[user]\\nname = Test\\nemail = test@example.com\\n' > ~/.gitconfig
         git init -qb main --template=; mkdir -p src/deep .git/hooks
         echo one | tee a.txt 'b c.txt' src/main.rs 'src/deep/[id].rs' src/deep/i.rs; git add .; git commit -qm first
         git tag v1; echo two >> a.txt; git commit -qam second
         git switch -qc topic; mkdir new; echo one > new/one; git rm -qr src/deep; git add .; git commit -qm third
         git switch -q main; git remote add origin ../elsewhere; git update-ref refs/remotes/origin/main v1
         git branch -qu origin/main; git branch -qu origin/main topic
         echo stashed >> src/main.rs; git stash -q");
    scene
}

/// The refs, the index, the stash, the config and every working file.
pub fn state(scene: &Scene) -> String {
    scene.sh("git symbolic-ref -q HEAD || git rev-parse HEAD; git for-each-ref; git ls-files --stage
         git stash list --format='%H %gs'; git config --local --list | sort
         git --no-optional-locks status --porcelain
         find . -name .git -prune -o -type f -perm -u+x -print -o -type d -print -o -type l -print | sort
         find . -name .git -prune -o -type l -exec readlink {} + | sort
         find . -name .git -prune -o -type f -exec cksum {} + | sort")
}

fn with_git(test: impl FnOnce(Scene)) {
    if installed("git") {
        test(repository());
    }
}

fn preview(scene: &Scene, line: &str) -> String {
    let ran = scene.run(&["--dry-run", "--", line]);
    assert_eq!(ran.code, 0, "{line}: {ran:?}");
    ran.stdout
}

fn hook(scene: &Scene, name: &str, script: &str) {
    scene.sh(&format!(
        "printf '#!/bin/sh\\n%s\\n' '{script}' > .git/hooks/{name}; chmod +x .git/hooks/{name}"
    ));
}

#[test]
fn a_preview_speaks_of_files_branches_and_commits() {
    with_git(|scene| {
        scene.sh("echo more >> a.txt; echo new > notes.txt");
        let shown = preview(&scene, "git add -A --then git commit -m Third");
        for wanted in
            ["Stage 2 files", "notes.txt (new)", "Commit 2 files to main", "Test <test@example.com>"]
        {
            says(&shown, wanted);
        }
        says(&preview(&scene, "git commit -am Third"), "1 untracked file");
        says(&preview(&scene, "git branch -D topic"), " third\n");
        says(&preview(&scene, "git switch topic"), "src/deep/i.rs (deleted)");
        let plan = scene.plan("git restore a.txt");
        assert_eq!((&plan["undoable"], &plan["effects"][0]["kind"]), (&true.into(), &"overwrite".into()));
        assert_eq!(plan["sandbox"], cfg!(target_os = "linux"));
    });
}

#[test]
fn rewriting_a_commit_that_a_remote_has_is_warned_of() {
    with_git(|scene| {
        let rewrites = ["git commit --amend -m Other", "git reset --soft HEAD~1"];
        assert!(rewrites.iter().all(|line| !preview(&scene, line).contains("Warning")));
        scene.sh("git update-ref refs/remotes/origin/main main");
        rewrites.iter().for_each(|line| says(&preview(&scene, line), "origin/main has"));
    });
}

#[test]
fn what_cannot_succeed_is_refused() {
    with_git(|scene| {
        scene.sh("echo mine >> src/deep/i.rs; echo new > notes.txt");
        for (line, reason) in [
            ("git commit -m Nothing", "Nothing is staged"),
            ("git switch topic", "src/deep/i.rs would be overwritten"),
            ("git switch absent", "no branch absent"),
            ("git branch topic/inner", "branch topic already"),
            ("git tag list", "seldom meant"),
            ("git branch spare --then git commit -am Third", "would go to main"),
            ("git branch a..b", "does not allow"),
            ("git branch -d topic", "git branch -D topic"),
            ("git branch -D main", "You are on main"),
            ("git restore notes.txt", "does not track"),
            ("git add ../outside", "outside this repository"),
            ("git reset topic", "not an earlier commit"),
            ("git stash pop 4", "Nothing is stashed"),
            ("git push -u origin main", "Nothing contacts a host"),
            ("touch fresh --then git add -A", "Run that step first"),
        ] {
            scene.refuses(line, reason);
        }
        scene.sh("git rev-parse topic > .git/MERGE_HEAD");
        scene.refuses("git commit -am Merged", "middle of a merge");
    });
}

#[test]
fn a_deleted_branch_comes_back_with_its_upstream_and_its_log() {
    with_git(|scene| {
        let facts = || state(&scene) + &scene.sh("git reflog topic");
        let before = facts();
        for line in ["git branch -D topic", "git branch -m topic topic/new"] {
            scene.ok(line);
            scene.sh("git status; git pack-refs --all");
            scene.undone();
            assert_eq!(facts(), before, "{line}");
        }
    });
}

#[test]
fn undo_refuses_once_something_has_moved() {
    for (line, later, reason) in [
        ("git commit -am Third", "git commit -q --allow-empty -m later", "branch main has moved"),
        ("git add a.txt", "git commit -qm later", "HEAD has moved"),
        ("git add a.txt", "echo new > new.txt; git add new.txt", "staged has changed"),
        ("git restore a.txt", "echo later >> a.txt", "a.txt has changed"),
        ("git branch spare", "git switch -q spare", "has been checked out"),
        ("git switch -c spare", "git branch -f main v1", "branch main has moved"),
        ("git stash drop", "git stash -q", "stash has changed"),
        ("git branch -D topic", "git reflog expire --expire=now --all; git gc -q --prune=now", "pruned"),
    ] {
        with_git(|scene| {
            scene.sh("echo more >> a.txt");
            scene.ok(line);
            scene.sh(later);
            let (before, ran) = (state(&scene), scene.undo(&[]));
            assert!(ran.code == 3 && ran.stderr.contains(reason), "{line}: {ran:?}");
            assert_eq!(state(&scene), before);
        });
    }
}

#[test]
fn a_stash_that_conflicts_or_follows_a_rename_is_undone_whole() {
    for since in ["rm src/main.rs; ln -s deep src/main.rs", "git mv src/main.rs moved.rs"] {
        with_git(|scene| {
            scene.sh(&format!("{since}; git commit -qam since"));
            let before = state(&scene);
            scene.go("git stash pop");
            assert_ne!(state(&scene), before);
            scene.undone();
            assert_eq!(state(&scene), before, "{since}");
        });
    }
}

#[test]
fn a_switch_removes_a_file_that_the_step_before_brought_back() {
    with_git(|scene| {
        scene.sh("rm src/deep/i.rs");
        let before = state(&scene);
        scene.ok("git stash --then git switch topic");
        scene.undone();
        assert_eq!(state(&scene), before);
    });
}

#[test]
fn undo_leaves_unrelated_work_alone() {
    with_git(|scene| {
        scene.ok("git tag v2");
        scene.sh("echo more >> a.txt; git commit -qam later");
        scene.undone();
        assert_eq!(scene.sh("git tag; git log -1 --format=%s"), "v1\nlater\n");
    });
}

#[test]
fn a_change_after_the_preview_stops_the_run() {
    with_git(|scene| {
        scene.sh("echo more >> a.txt");
        let mut child = scene.spawn(&["git restore ."]);
        read_until(child.stderr.as_mut().unwrap(), "[y/N]");
        scene.sh("echo unseen >> src/main.rs");
        std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"y\n").unwrap();
        says(&finish(child).stderr, "changed after the preview");
        assert_eq!(scene.read("src/main.rs"), "one\nunseen\n");
    });
}

#[test]
fn a_hook_is_named_and_runs_unconfined_and_is_never_skipped_in_silence() {
    with_git(|mut scene| {
        hook(&scene, "pre-commit", "echo ran >> ~/mark");
        let (line, mark) = ("git commit --allow-empty -m Third", scene.home.join("mark"));
        says(&preview(&scene, line), "the hook .git/hooks/pre-commit. It is not confined");
        says(&scene.ok(&format!("{line} --no-verify")).stderr, "skips the hook .git/hooks/pre-commit");
        assert!(!mark.exists());
        scene.ok(line);
        assert!(mark.exists());

        hook(&scene, "commit-msg", "exit 1");
        let before = state(&scene);
        assert_eq!((scene.go(line).code, state(&scene)), (1, before));
        scene.set("OTERMINUS_SANDBOX", "require");
        scene.refuses(line, "git starts a hook");
    });
}

#[test]
fn a_run_that_is_killed_can_be_undone() {
    with_git(|scene| {
        // The hook goes on until the git that started it has gone.
        hook(
            &scene,
            "post-commit",
            "touch ~/mark; while test -e ~/mark && kill -0 $PPID; do sleep 0.05; done",
        );
        scene.sh("echo more >> a.txt");
        let before = state(&scene);
        let mut child = scene.start(&["git commit -am Third"]);
        until("the commit is made", || scene.home.join("mark").exists());
        signal(&child, rustix::process::Signal::KILL);
        child.wait().unwrap();
        scene.sh("rm ~/mark");
        scene.undone();
        assert_eq!(state(&scene), before);
    });
}

#[test]
fn a_commit_has_the_persons_identity_and_signature() {
    with_git(|mut scene| {
        if !installed("ssh-keygen") {
            return;
        }
        scene.sh(
            "ssh-keygen -qt ed25519 -N '' -f ~/key; echo \"other@example.com $(cat ~/key.pub)\" > ~/signers
             put() { git config --file ~/other \"$@\"; }
             put user.name Other; put user.email other@example.com; put user.signingKey ~/key
             put gpg.format ssh; put commit.gpgSign true; put gpg.ssh.allowedSignersFile ~/signers",
        );
        let config = scene.home.join("other");
        scene.set("GIT_CONFIG_GLOBAL", config.to_str().unwrap());
        says(&scene.ok("git commit --allow-empty -m Signed").stderr, "signs it with ssh-keygen");
        assert_eq!(scene.sh("git log -1 --format='%an %G?'"), "Other G\n");
    });
}

#[test]
fn lfs_stores_what_is_committed_and_reading_agrees() {
    with_git(|scene| {
        if !installed("git-lfs") {
            return;
        }
        scene.sh("git lfs install --local; git lfs track '*.bin'; seq 500 > big.bin");
        scene.ok("git add -A --then git commit -m Big");
        says(&scene.sh("git show HEAD:big.bin"), "git-lfs");
        scene.sh("touch -t 202001010000 big.bin");
        assert_eq!(scene.ok("git status --short").stdout, "");
        scene.sh("seq 600 > big.bin");
        assert_eq!(scene.ok("git status --short").stdout, " M big.bin\n");
        scene.ok("git restore big.bin");
        assert_eq!(scene.read("big.bin").lines().count(), 500);
        scene.undone();
        assert_eq!(scene.read("big.bin").lines().count(), 600);
    });
}

#[test]
fn a_filter_runs_for_a_change_and_is_said_to_be_off_for_a_question() {
    with_git(|scene| {
        scene.sh("git config filter.upper.clean 'tr a-z A-Z'; echo 'loud filter=upper' > .gitattributes; echo hey > loud");
        says(&scene.ok("git add loud").stderr, "Git runs the filter upper");
        assert_eq!(scene.sh("git show :loud"), "HEY\n");
        says(&scene.ok("git status").stderr, "filter upper is not run");
    });
}

#[test]
fn reading_agrees_with_git() {
    with_git(|mut scene| {
        scene.set("OTERMINUS_SANDBOX", "off");
        scene.sh("git branch src v1; git init -q sub; cd sub; echo one > inner; git add .; git commit -qm inner; cd ..
             git add sub; git commit -qm submodule; echo two > sub/inner; touch -t 202001010000 a.txt
             git -C sub config filter.x.clean 'touch ~/mark; cat'; echo 'inner filter=x' > sub/.gitattributes");
        let lines = [
            "git status --short",
            "git diff --name-only",
            "git diff main src --",
            "git log --oneline src --",
        ];
        let ours = lines.map(|line| scene.ok(line).stdout);
        assert!(!scene.home.join("mark").exists());
        assert_eq!(ours, lines.map(|line| scene.sh(line)));
        assert_eq!(ours[0], " m sub\n");
    });
}

#[test]
fn what_switches_git_off_switches_its_changes_off() {
    for (setting, value, reads) in [
        ("OTERMINUS_DISABLED_COMMAND_PACKS", "git", false),
        ("OTERMINUS_COMMAND_PROFILE", "beginner", false),
        ("OTERMINUS_DISABLED_COMMAND_PACKS", "git_changes", true),
        ("OTERMINUS_POLICY_MODE", "safe", true),
        ("GIT_DIR", "../elsewhere", true),
    ] {
        with_git(|mut scene| {
            scene.set(setting, value);
            let accepts = |line| scene.plan(line)["decision"] == "accepted";
            assert_eq!((accepts("git tag v2"), accepts("git tag")), (false, reads), "{setting}={value}");
        });
    }
}
