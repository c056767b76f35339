//! Runs and undos that fail, are killed or meet a full disk.

use std::ffi::OsString;
use std::process::Stdio;

use rustix::process::Signal;

use crate::faults::{CALLS, Reach, can_kill, kill_at, undo_what_is_left};
use crate::scene::{Scene, finish, read_until, says, signal, state, until, users};
use crate::support::skip;
use crate::tree;
use crate::undo::PROJECT;

/// Does a part of `cp one two src out`, and goes no further.
const HALF_A_COPY: &str = "printf o > out/one; mkdir out/src; echo $$; exec sleep 600";

#[test]
fn a_run_that_is_cut_short_can_be_undone() {
    for sent in [Some(Signal::KILL), Some(Signal::INT), None] {
        let mut scene = Scene::new();
        scene.sh(&format!("{PROJECT}; echo precious > out/one"));
        scene.set("OTERMINUS_TIMEOUT_SECONDS", if sent.is_some() { "60" } else { "2" });
        scene.stand_in("cp", HALF_A_COPY);
        let first = tree::read(&scene.cwd);
        let mut child = scene.start(&["cp -r one two src out"]);
        let program = read_until(child.stdout.as_mut().unwrap(), "\n");
        if let Some(sent) = sent {
            says(&scene.undo(&[]).stderr, "still at work");
            signal(&child, sent);
        }
        child.wait().unwrap();
        until("the program has ended", || state(&program).is_none());
        assert_eq!(scene.read("out/one"), "o");
        scene.undone();
        tree::assert_is(&scene.cwd, &first, &format!("{sent:?}"));
    }
}

#[test]
fn work_after_a_killed_run_is_refused_or_set_aside() {
    let scene = Scene::new();
    scene.sh(PROJECT);
    scene.stand_in("cp", HALF_A_COPY);
    let mut child = scene.start(&["cp -r one two src out"]);
    read_until(child.stdout.as_mut().unwrap(), "\n");
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    scene.write("out/one", "later");
    let pulse = scene.journal().join("1/running");

    scene.sh(&format!("touch -d '1 hour ago' {}", pulse.display()));
    says(&scene.undo(&[]).stderr, "out/one has changed");
    // So soon after the end, it cannot be told from the run's own work.
    scene.sh(&format!("touch {}", pulse.display()));
    says(&scene.undone().stderr, "set-aside/1");
    assert_eq!(scene.sh("ls out; cat ~/.oterminus/set-aside/1/$PWD/out/one"), "later");
}

const REQUESTS: &[&str] = &["rm -r src one", "cp one two", "mv one two", "cp -a src out", "chmod -R 400 src"];

/// Kills the main thread at each of `CALLS` in turn, and undoes what is left.
fn at_every_step(prepare: impl Fn(&Scene, &str) -> Vec<OsString>) {
    if !can_kill() {
        return;
    }
    let mut faults = 0;
    for request in REQUESTS {
        let scene = Scene::of(users().pop().unwrap());
        scene.sh(PROJECT);
        let first = tree::read(&scene.cwd);
        for call in CALLS {
            for nth in 1.. {
                let was_killed = kill_at(&scene, &prepare(&scene, request), Reach::MainThread, call, nth);
                let story = format!("{request}: killed at {call} {nth}");
                undo_what_is_left(&scene, &story);
                tree::assert_is(&scene.cwd, &first, &story);
                if !was_killed {
                    break;
                }
                faults += 1;
            }
        }
    }
    assert!(faults > 50, "only {faults}");
}

fn to_run(_: &Scene, request: &str) -> Vec<OsString> {
    vec![request.into()]
}

fn to_undo(scene: &Scene, request: &str) -> Vec<OsString> {
    scene.go(request);
    vec!["undo".into(), "--yes".into()]
}

#[test]
fn a_run_killed_at_any_step_loses_nothing() {
    at_every_step(to_run);
}

#[test]
fn an_undo_killed_at_any_step_can_be_finished() {
    at_every_step(to_undo);
}

#[test]
fn a_quota_too_small_for_the_copy_stops_the_run() {
    let scene = Scene::new();
    scene.sh("echo small > small; seq 100000 > large");
    let first = tree::read(&scene.cwd);
    let script = "ulimit -f 64; exec $0 --yes cp small large";
    let child = scene.command("sh").args(["-c", script]).arg(&scene.bin).stderr(Stdio::piped()).spawn();
    let ran = finish(child.unwrap());
    assert_eq!(ran.code, 1);
    says(&ran.stderr, "so nothing ran");
    tree::assert_is(&scene.cwd, &first, "");
    assert_eq!(scene.sh("ls ~/.oterminus/undo"), "last\n");
}

/// The home folder is a small disk that only this script sees.
#[test]
fn a_full_disk_loses_nothing() {
    let scene = Scene::new();
    let on_small_disk = |script: &str| {
        let script = format!("mount -t tmpfs -o size=256k small ~; {script}");
        scene.command("unshare").args(["-rm", "sh", "-ec", &script]).arg(&scene.bin).output()
    };
    if !on_small_disk("").is_ok_and(|output| output.status.success()) {
        return skip("no private mount can be made");
    }
    scene.sh("echo one > one; echo two > two; seq 100000 > large");
    // It fills the disk after the journal is written, and before it is sealed.
    scene.stand_in("mv", r#"cat /dev/zero > ~/filler; exec /bin/mv "$@""#);
    let first = tree::read(&scene.cwd);
    let output = on_small_disk(
        "$0 --yes cp one large || echo too large: $?
         $0 --yes cp one two
         cat /dev/zero > ~/filler || $0 --yes mkdir photos || echo full: $?
         $0 undo --yes; rm ~/filler
         OTERMINUS_SANDBOX=off $0 --yes mv one moved
         $0 undo --yes",
    );
    let output = output.unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        (output.status.code(), &*output.stdout),
        (Some(0), &b"too large: 1\nfull: 1\n"[..]),
        "{errors}"
    );
    says(&errors, "The undo journal is incomplete: No space left on device");
    tree::assert_is(&scene.cwd, &first, &errors);
}
