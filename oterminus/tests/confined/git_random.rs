//! Random git changes. Each is run, undone, and then made with plain git, and the states are compared.

use fastrand::Rng;
use pretty_assertions::assert_eq;

use crate::dice::seeds;
use crate::git_changes::{repository, state};
use crate::scene::Scene;
use crate::support::installed;

const CHANGES_A_SEED: usize = 14;
const FILES: [&str; 7] =
    ["a.txt", "b c.txt", "src/main.rs", "src/deep/[id].rs", "src/deep/i.rs", "new/one", "run.sh"];
const BRANCHES: [&str; 4] = ["main", "topic", "fix/one", "spare"];

/// What a person does between two git commands.
fn edit(rng: &mut Rng, has_submodule: bool) -> String {
    let (file, number) = (FILES[rng.usize(..FILES.len())], rng.u32(..));
    let prepare = format!("f='{file}'; mkdir -p \"$(dirname \"$f\")\"");
    match rng.u8(..10) {
        0 => format!("rm -f '{file}'"),
        1 => format!("{prepare}; rm -f \"$f\"; ln -s {number} \"$f\""),
        2 => format!("if test -f '{file}'; then chmod +x '{file}'; fi"),
        3 if has_submodule => format!("git -C sub commit -q --allow-empty -m {number}"),
        4 if has_submodule => format!("echo {number} >> sub/inner"),
        5 => format!("{prepare}; test -L \"$f\" || echo {number} >> \"$f\"; git add -- \":(literal)$f\""),
        _ => format!("{prepare}; test -L \"$f\" || echo {number} >> \"$f\""),
    }
}

/// The steps of a plan. Plain git must be told that a name with brackets is no pattern.
fn change(rng: &mut Rng) -> Vec<String> {
    let file = format!("':(literal){}'", FILES[rng.usize(..FILES.len())]);
    let (branch, other, number) = (BRANCHES[rng.usize(..4)], BRANCHES[rng.usize(..4)], rng.u8(..));
    let plans = [
        format!("add {file}"),
        "add -A".into(),
        "add -u src".into(),
        format!("restore --staged {file}"),
        format!("restore {file}"),
        "restore --staged --worktree .".into(),
        "checkout -- src".into(),
        "reset".into(),
        "reset --soft HEAD~1".into(),
        "reset HEAD~1".into(),
        format!("commit -m {number}"),
        format!("commit -am {number}"),
        format!("commit -m {number} {file}"),
        "commit --amend --no-edit -a".into(),
        format!("commit --amend --only -m {number}"),
        format!("switch {branch}"),
        format!("checkout -b {branch} {other}"),
        "switch --detach HEAD~1".into(),
        format!("branch {branch}"),
        format!("branch -m {branch} {other}"),
        format!("branch -d {branch}"),
        format!("branch -D {branch}"),
        "stash".into(),
        "stash -u".into(),
        format!("stash push -m {number} src"),
        "stash pop".into(),
        "stash apply --index".into(),
        "stash drop".into(),
        format!("tag -m {number} v{number}"),
        "tag -d v1".into(),
        format!("add -A; commit -m {number}; tag v{number}"),
        format!("stash -u; switch {branch}"),
        format!("commit -am {number}; switch {branch}"),
    ];
    plans[rng.usize(..plans.len())].split("; ").map(|step| format!("git {step}")).collect()
}

fn sweep(salt: u64, make: impl Fn() -> Scene) {
    if !installed("git") {
        return;
    }
    // A seed here costs as much as ten of the other sweeps.
    for seed in seeds().step_by(10) {
        let (scene, mut rng, mut made) = (make(), Rng::with_seed(seed * 3 + salt), 0);
        let has_submodule = scene.cwd.join("sub").exists();
        for _ in 0..CHANGES_A_SEED {
            let edits: Vec<String> = (0..rng.usize(1..4)).map(|_| edit(&mut rng, has_submodule)).collect();
            scene.sh(&edits.join("\n"));
            made += usize::from(agrees_with_git(&scene, &change(&mut rng), seed));
        }
        assert!(made > 1, "seed {seed} changed too little to show anything");
        scene.sh("git fsck --no-dangling");
    }
}

/// Says whether the plan changed anything.
fn agrees_with_git(scene: &Scene, steps: &[String], seed: u64) -> bool {
    let (line, before) = (steps.join(" --then "), state(scene));
    let ran = scene.go(&line);
    let (ours, case) = (state(scene), format!("seed {seed}: {line}: {ran:?}"));
    if scene.audit().last().unwrap()["undo_id"].is_u64() {
        let undone = scene.undo(&[]);
        assert_eq!(undone.code, 0, "{case}\n{undone:?}");
        scene.sh("git fsck --no-dangling");
    }
    assert_eq!(state(scene), before, "after the undo of {case}");

    let plain = scene.command("sh").args(["-ec", &steps.join("; ")]).output().unwrap();
    let theirs = state(scene);
    match ran.code {
        // A plan is refused whole, and one step is refused only if git would fail or do nothing.
        3 => assert!(
            steps.len() > 1 || !plain.status.success() || theirs == before || is_declined(&ran.stderr),
            "{case}"
        ),
        code => assert_eq!((code == 0, &ours), (plain.status.success(), &theirs), "{case}"),
    }
    // A conflict would stop every later change.
    scene.sh("test -z \"$(git ls-files --unmerged)\" || git reset -q --hard");
    ours != before
}

/// What git does and we do not: an amend that only renews a commit, and a stash of a submodule's move alone.
fn is_declined(refusal: &str) -> bool {
    ["nothing to amend", "nothing to stash"].iter().any(|reason| refusal.contains(reason))
}

#[test]
fn in_a_repository() {
    sweep(0, repository);
}

#[test]
fn in_a_linked_work_tree() {
    sweep(1, || {
        let mut scene = repository();
        scene.sh("git worktree add -q ../linked topic");
        scene.world.cwd = scene.base.join("linked");
        scene
    });
}

#[test]
fn with_a_submodule() {
    sweep(2, || {
        let scene = repository();
        scene.sh("git init -q ../inner; echo 1 > ../inner/inner; git -C ../inner add .; git -C ../inner commit -qm inner
             git -c protocol.file.allow=always submodule --quiet add ../inner sub; git commit -qm submodule
             git branch -f topic; git commit -q --allow-empty -m later");
        scene
    });
}
