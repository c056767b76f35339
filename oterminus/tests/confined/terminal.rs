//! Output on a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::scene::{Scene, read_until, says, state, until};
use crate::support::installed;

/// Runs a script, in which `$0` is our binary, on a terminal of its own that is 60 columns wide.
fn open(scene: &Scene, script: &str) -> (File, Child) {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&ours).and(pty::unlockpt(&ours)).unwrap();
    let (name, flags) =
        (pty::ptsname(&ours, Vec::new()).unwrap(), OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC);
    let theirs = rustix::fs::open(name, flags, Mode::empty()).unwrap();
    tcsetwinsize(&theirs, Winsize { ws_row: 24, ws_col: 60, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let mut command = scene.command("bash");
    command.args(["-c", script]).arg(&scene.bin);
    command.stdin(theirs.try_clone().unwrap()).stdout(theirs.try_clone().unwrap()).stderr(theirs);
    let take_terminal = || {
        rustix::process::setsid()?;
        Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
    };
    // SAFETY: between fork and exec this makes only system calls.
    unsafe { command.pre_exec(take_terminal) };
    (ours.into(), command.spawn().unwrap())
}

fn rest(mut terminal: File, mut child: Child) -> (String, i32) {
    let mut bytes = Vec::new();
    // A terminal reports its end as an error.
    let _ = terminal.read_to_end(&mut bytes);
    (String::from_utf8(bytes).unwrap().replace("\r\n", "\n"), child.wait().unwrap().code().unwrap())
}

/// What a request shows after its preview.
fn shown(scene: &Scene, request: &str) -> String {
    let (terminal, child) = open(scene, &format!("exec $0 --yes '{request}'"));
    let (text, code) = rest(terminal, child);
    assert_eq!(code, 0, "{text}");
    text.split_once("Risk").unwrap().1.split_once('\n').unwrap().1.into()
}

#[test]
fn programs_keep_their_columns_and_colours() {
    if !installed("git") {
        return;
    }
    let mut scene = Scene::new();
    scene.sh("echo old | tee a b c; git init -q --template=; git add .; echo new > a");
    assert_eq!(shown(&scene, "ls"), "a  b  c\n");
    assert_eq!(shown(&scene, "ls | cat"), "a\nb\nc\n");
    says(&shown(&scene, "git diff"), "\x1b[31m-old");
    says(&shown(&scene, "grep new a"), "\x1b[01;31mnew");
    scene.set("NO_COLOR", "1");
    says(&shown(&scene, "git diff"), "\n-old\n+new\n");
}

#[test]
fn other_escapes_are_made_harmless_on_both_streams() {
    let scene = Scene::new();
    scene.write("trap", b"\x1b]0;title\x07\x1b[2J\xff\n");
    let harmless = "\\u{1b}]0;title\\u{7}\\u{1b}[2J\u{fffd}\n";
    assert_eq!(shown(&scene, "cat trap"), harmless);
    scene.stand_in("ls", "cat trap >&2");
    assert_eq!(shown(&scene, "ls"), harmless);
}

#[test]
fn raw_output_reaches_the_terminal() {
    if installed("clear") {
        says(&shown(&Scene::new(), "clear"), "\x1b[2J");
    }
}

#[test]
fn the_cap_gives_a_notice() {
    let mut scene = Scene::new();
    scene.set("OTERMINUS_MAX_OUTPUT_CHARS", "6");
    scene.sh("seq 9 > numbers");
    let text = shown(&scene, "cat numbers");
    assert!(text.starts_with("1\n2\n3\n") && !text.contains('4'), "{text}");
    says(&text, "truncated at 6 of 18 characters");
    assert_eq!(scene.audit()[0]["stdout_truncated"], true);

    let (mut terminal, child) = open(&scene, "exec $0 --yes cat /dev/zero");
    read_until(&mut terminal, "Ctrl-C stops the command.");
    terminal.write_all(b"\x03").unwrap();
    assert_eq!(rest(terminal, child).1, 130);
}

#[test]
fn a_program_has_no_terminal_to_prompt_on() {
    let scene = Scene::new();
    scene.stand_in("ls", "(read answer < /dev/tty) 2> /dev/null || read answer || echo unanswered");
    assert_eq!(shown(&scene, "ls"), "unanswered\n");
}

#[test]
fn ctrl_z_stops_the_program_too() {
    let scene = Scene::new();
    scene.stand_in("ls", "echo pid=$$; exec sleep 600");
    let (mut terminal, child) = open(&scene, "set -m; $0 --yes ls; echo paused; read; fg");
    read_until(&mut terminal, "pid=");
    let pid = read_until(&mut terminal, "\n");
    terminal.write_all(b"\x1a").unwrap();
    read_until(&mut terminal, "paused");
    until("it has stopped", || state(&pid) == Some('T'));
    terminal.write_all(b"\n").unwrap();
    until("it goes on", || state(&pid) == Some('S'));
    terminal.write_all(b"\x03").unwrap();
    assert_eq!(rest(terminal, child).1, 130);
    assert_eq!(state(&pid), None);
}
