//! Other processes at work on the same files: a second run, and what a killed one had started.

use rustix::process::Signal;

use crate::scene::{Scene, finish, read_until, says, signal, state, until};

#[test]
fn a_second_run_is_refused_the_entries_of_the_first_and_no_others() {
    let scene = Scene::new();
    scene.sh("mkdir in; echo one > one; echo original > in/target; ln in/target twin");
    scene.stand_in("cp", "echo half > in/target; echo started; exec sleep 600");
    let mut child = scene.start(&["cp one in/target"]);
    read_until(child.stdout.as_mut().unwrap(), "started\n");

    for request in ["mv one in/target", "rm in/target", "mv ./in ./out", "chmod 644 twin"] {
        let ran = scene.go(request);
        assert_eq!(ran.code, 1, "{request}: {ran:?}");
        says(&ran.stderr, "Another OTerminus is changing");
    }
    scene.ok("touch in/beside");
    scene.undone();

    signal(&child, Signal::INT);
    finish(child);
    scene.undone();
    assert_eq!(scene.sh("cat in/* twin"), "original\noriginal\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_programs_helpers_die_with_us() {
    let scene = Scene::new();
    scene.sh("echo one > one");
    scene.stand_in("cp", "sleep 600 & echo $!; wait");
    let mut child = scene.start(&["cp one two"]);
    let helper = read_until(child.stdout.as_mut().unwrap(), "\n");
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    until("the helper has ended", || state(&helper).is_none());
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_is_not_undone_while_a_helper_that_left_its_group_can_still_write() {
    let scene = Scene::new();
    scene.sh("echo one > one; mkfifo ../go");
    scene.stand_in("cp", "setsid sh -c 'echo $$; read line < ../go; echo late > two' & wait");
    let mut child = scene.start(&["cp one two"]);
    let helper = read_until(child.stdout.as_mut().unwrap(), "\n");
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    let refused = scene.undo(&[]);
    scene.sh("echo > ../go");
    says(&refused.stderr, "still at work");
    until("the helper has ended", || state(&helper).is_none());
    // Written so long after the kill, it might be anyone's.
    scene.sh("touch ~/.oterminus/undo/1/running");
    scene.undone();
    assert_eq!(scene.names(), "one");
}

#[test]
fn the_temporary_file_of_a_killed_zip_goes_and_its_lookalikes_stay() {
    for kills_us in [true, false] {
        let scene = Scene::new();
        scene.sh("echo one > one; echo mine > zinnias1");
        let made = scene.cwd.join("zinnias1").metadata().unwrap().modified().unwrap();
        until("the clock of files has moved on", || {
            scene.write("../clock", "x").metadata().unwrap().modified().unwrap() > made
        });
        scene.stand_in("zip", "echo half > ziAb3xQ9; echo mine > notes; echo $$; exec sleep 600");
        let mut child = scene.start(&["zip all.zip one"]);
        let program = read_until(child.stdout.as_mut().unwrap(), "\n");
        match kills_us {
            true => signal(&child, Signal::KILL),
            false => drop(scene.sh(&format!("kill -9 {program}"))),
        }
        child.wait().unwrap();
        until("the program has ended", || state(&program).is_none());
        scene.undone();
        assert_eq!(scene.names(), "notes one zinnias1");
    }
}
