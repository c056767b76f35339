//! Kills the binary at a chosen system call, with strace.

use std::ffi::OsString;
use std::fs::{self, File};

use crate::scene::{Scene, Words, answer};
use crate::support::installed;

/// Every call by which we change a file or a folder, and the two that bracket the program's run.
pub const CALLS: &[&str] = &[
    "write",
    "copy_file_range",
    "fsync",
    "?mkdir",
    "?rename",
    "renameat2",
    "linkat",
    "?unlink",
    "unlinkat",
    "?rmdir",
    "?chmod",
    "utimensat",
    "?symlink",
    "waitid",
    "wait4",
];

pub fn can_kill() -> bool {
    cfg!(target_os = "linux") && installed("strace")
}

/// Which threads meet the fault. Each counts its own calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    MainThread,
    /// The applier's too, and the programs that are started.
    Everywhere,
}

/// Runs and confirms a request, with a kill at the `nth` such call. Says whether it came to that.
pub fn kill_at(scene: &Scene, words: &[OsString], reach: Reach, call: &str, nth: usize) -> bool {
    let input = scene.base.join("answer");
    fs::write(&input, format!("{}\n", answer(&words.join_lossy()))).unwrap();
    let mut strace = scene.command("strace");
    strace.args((reach == Reach::Everywhere).then_some("-f"));
    strace.args(["-o", "../trace", "-e", &format!("trace={call}")]);
    strace.args(["-e", &format!("inject={call}:signal=KILL:when={nth}")]);
    strace.arg(&scene.bin).args(words).stdin(File::open(input).unwrap()).output().unwrap();
    scene.read("../trace").contains("killed by SIGKILL")
}

pub fn undo_what_is_left(scene: &Scene, story: &str) {
    let ran = scene.undo(&[]);
    assert!(ran.code == 0 || ran.stderr.contains("nothing to undo"), "{story}\n{}", ran.stderr);
}
