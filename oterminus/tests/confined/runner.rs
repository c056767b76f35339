//! Streams, exit codes, timeouts and signals, with no terminal.

use std::io::Read;

use rustix::process::Signal;

use crate::scene::{Scene, finish, read_until, says, signal, state, until};

/// Prints the number of a process that it has started, and never ends.
const FAMILY: &str = "trap '' TERM; sleep 600 & echo $!; wait";

#[test]
fn into_a_pipe_bytes_pass_unchanged_and_uncapped() {
    let scene = Scene::new();
    let bytes: Vec<u8> = (0..=255).cycle().take(1 << 20).collect();
    scene.write("binary", &bytes);
    for request in ["cat binary", "cat binary | cat | cat"] {
        assert!(scene.start(&[request]).wait_with_output().unwrap().stdout == bytes, "{request}");
    }
}

#[test]
fn the_exit_code_is_that_of_the_last_stage_to_fail() {
    let scene = Scene::new();
    scene.write("notes", "one\n");
    assert_eq!(scene.go("grep two notes").code, 1);
    assert_eq!(scene.go("ls missing | wc -l").code, 2);
    scene.stand_in("cat", "kill -KILL $$");
    assert_eq!(scene.go("cat notes").code, 137);
}

#[test]
fn losing_its_reader_is_no_failure() {
    let scene = Scene::new();
    scene.sh("seq 500000 > numbers");
    scene.stand_in("tac", r#"cat "$@"; exit $?"#);
    for request in ["cat numbers | head -1", "tac numbers | grep 1 | head -1"] {
        let ran = scene.ok(request);
        assert_eq!((&*ran.stdout, ran.stderr.ends_with("[y/N] \n")), ("1\n", true), "{ran:?}");
    }
    let mut child = scene.start(&["cat numbers"]);
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(finish(child).code, 0);
}

#[test]
fn a_timeout_ends_the_whole_group_and_keeps_the_output() {
    let mut scene = Scene::new();
    scene.set("OTERMINUS_TIMEOUT_SECONDS", "2");
    scene.stand_in("ls", FAMILY);
    let ran = scene.go("ls");
    assert_eq!(ran.code, 124);
    says(&ran.stderr, "Timed out after 2 s");
    assert!(ran.stdout.trim().parse::<u32>().is_ok());
    until("the grandchild has ended", || state(&ran.stdout).is_none());
    assert_eq!(scene.audit()[0]["execution_status"], "timed_out");

    scene.write("log", "so far\n");
    let ran = scene.go("tail -f log");
    assert_eq!((ran.code, &*ran.stdout), (124, "so far\n"));
}

#[test]
fn a_signal_ends_the_whole_group_and_is_audited() {
    for sent in [Signal::INT, Signal::TERM] {
        let scene = Scene::new();
        scene.stand_in("ls", FAMILY);
        let mut child = scene.start(&["ls"]);
        let grandchild = read_until(child.stdout.as_mut().unwrap(), "\n");
        signal(&child, sent);
        assert_eq!(finish(child).code, 130);
        until("the grandchild has ended", || state(&grandchild).is_none());
        assert_eq!(scene.audit()[0]["execution_status"], "interrupted");
    }
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let scene = Scene::new();
    scene.stand_in("ls", "echo started; until [ -e done ]; do sleep 0.05; done");
    let mut command = scene.command("nohup");
    let mut child = command
        .arg(&scene.bin)
        .args(["-y", "ls"])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    read_until(child.stdout.as_mut().unwrap(), "started\n");
    signal(&child, Signal::HUP);
    scene.write("done", "");
    assert_eq!(finish(child).code, 0);
}

#[test]
fn a_program_gets_none_of_our_input() {
    let scene = Scene::new();
    scene.stand_in("ls", "read answer || echo nothing");
    assert_eq!(scene.answer(&["ls"], "y\nsecret\n").stdout, "nothing\n");
}

#[test]
fn a_missing_program_is_named_and_the_current_folder_supplies_none() {
    let mut scene = Scene::new();
    scene.stand_in("mkdir", "echo ran");
    scene.sh("cp ../bin/mkdir .");
    scene.set("PATH", ".::../bin");
    let ran = scene.go("mkdir photos");
    assert_eq!((ran.code, &*ran.stdout), (1, ""));
    says(&ran.stderr, "`mkdir` is not installed");
    assert_eq!(scene.undo(&["list"]).stdout, "");
}

#[test]
fn variables_that_add_options_are_dropped() {
    let mut scene = Scene::new();
    scene.sh("mkdir src; echo text > src/file");
    scene.set("TAR_OPTIONS", "--remove-files");
    scene.ok("tar -cf src.tar src");
    assert_eq!(scene.read("src/file"), "text\n");
    assert_eq!(scene.ok("env TAR_OPTIONS").stdout, "--remove-files\n");
}
