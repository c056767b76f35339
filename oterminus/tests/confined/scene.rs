//! A temporary world that belongs to one user, and the binary run as that user.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};
use tempfile::TempDir;

use crate::support::{BIN, DANGEROUS, Ran, World, skip};
use crate::tree;

const NOBODY: u32 = 65534;

pub struct Scene {
    pub world: World,
    /// `None` is whoever runs the tests.
    pub user: Option<u32>,
    pub bin: PathBuf,
}

impl std::ops::Deref for Scene {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Root and an ordinary user. Only root can be both.
pub fn users() -> Vec<Option<u32>> {
    if is_root() { vec![None, Some(NOBODY)] } else { vec![None] }
}

impl Scene {
    pub fn new() -> Self {
        Self::of(None)
    }

    pub fn of(user: Option<u32>) -> Self {
        let world = World::new().with(&DANGEROUS);
        let mut scene = Self { world, user, bin: BIN.into() };
        for folder in ["bin", "tmp"].map(|name| scene.base.join(name)) {
            fs::create_dir(folder).unwrap();
        }
        let system = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
        scene.set("PATH", &format!("{}/bin:{system}", scene.base.display()));
        scene.set("TMPDIR", &format!("{}/tmp", scene.base.display()));
        if user.is_some() {
            // The build folder may be out of that user's reach.
            scene.bin = scene.base.join("oterminus");
            if fs::hard_link(BIN, &scene.bin).is_err() {
                assert!(Command::new("cp").arg(BIN).arg(&scene.bin).status().unwrap().success());
            }
            for name in ["", "bin", "tmp", "home", "project"] {
                chown(scene.base.join(name), user, user).unwrap();
            }
        }
        scene
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.world.env.push((name.into(), value.into()));
    }

    /// Any program, as the scene's user.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.program(program);
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub fn sh(&self, script: &str) -> String {
        let output = self.command("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Puts a script first on PATH. Another process writes it, so that no thread of ours holds it open.
    pub fn stand_in(&self, name: &str, script: &str) {
        let path = self.base.join("bin").join(name);
        let text = if script.starts_with("#!") { script.into() } else { format!("#!/bin/sh\n{script}\n") };
        let mut writer = self.command("sh");
        assert!(
            writer.args(["-c", r#"printf %s "$0" > "$1""#, &text]).arg(&path).status().unwrap().success()
        );
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Starts the binary, and leaves its input open.
    pub fn spawn<W: AsRef<OsStr>>(&self, args: &[W]) -> Child {
        let mut command = self.command(&self.bin);
        command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Starts a request, and confirms it at whichever level it asks.
    pub fn start<W: AsRef<OsStr>>(&self, words: &[W]) -> Child {
        let mut child = self.spawn(words);
        // It may have finished without asking.
        let _ = writeln!(child.stdin.take().unwrap(), "{}", answer(&words.join_lossy()));
        child
    }

    pub fn plan(&self, request: &str) -> serde_json::Value {
        let ran = finish(self.spawn(&["--dry-run", "--json", "--", request]));
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{request}: {ran:?}"))
    }

    pub fn go(&self, line: &str) -> Ran {
        finish(self.start(&[line]))
    }

    pub fn ok(&self, line: &str) -> Ran {
        let ran = self.go(line);
        assert_eq!(ran.code, 0, "{line}, as {:?}: {ran:?}", self.user);
        ran
    }

    /// The line is refused for this reason, in a run.
    #[track_caller]
    pub fn refuses(&self, line: &str, reason: &str) {
        let ran = self.go(line);
        assert!(ran.code == 3 && ran.stderr.contains(reason), "{line}, as {:?}: {ran:?}", self.user);
    }

    /// Every name in the project, sorted, on one line.
    pub fn names(&self) -> String {
        let names = tree::read(&self.cwd).into_keys().skip(1);
        names.map(|name| name.to_string_lossy()[2..].to_owned()).collect::<Vec<_>>().join(" ")
    }

    /// `words` are those after `undo`.
    pub fn undo(&self, words: &[&str]) -> Ran {
        finish(self.start(&[&["undo"], words].concat()))
    }

    pub fn undone(&self) -> Ran {
        let ran = self.undo(&[]);
        assert_eq!(ran.code, 0, "as {:?}: {ran:?}", self.user);
        ran
    }

    pub fn journal(&self) -> PathBuf {
        self.home.join(".oterminus/undo")
    }

    /// A folder on another file system.
    pub fn far_folder(&self) -> Option<TempDir> {
        let device = |path: &Path| rustix::fs::stat(path).unwrap().st_dev;
        let far = TempDir::new_in("/dev/shm").ok().filter(|far| device(far.path()) != device(&self.base));
        match &far {
            Some(far) => chown(far.path(), self.user, self.user).unwrap(),
            None => skip("/dev/shm is not a file system of its own"),
        }
        far
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        if !is_root() {
            // A read-only folder would outlive the test.
            let _ = Command::new("chmod").arg("-R").arg("u+rwX").arg(&self.base).output();
        }
    }
}

/// The confirmation that a line needs.
pub fn answer(line: &str) -> &'static str {
    let has = |start: &str| line.split(" --then ").any(|step| step.starts_with(start));
    match () {
        () if has("rm ") || has("chown ") => "EXECUTE EXPERIMENTAL",
        () if has("chmod -R ") || has("trash --empty") => "EXECUTE",
        () => "y",
    }
}

pub trait Words {
    fn join_lossy(&self) -> String;
}

impl<W: AsRef<OsStr>> Words for [W] {
    fn join_lossy(&self) -> String {
        self.iter().map(|word| word.as_ref().to_string_lossy()).collect::<Vec<_>>().join(" ")
    }
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
    Ran { code: output.status.code().unwrap_or(-1), stdout, stderr }
}

pub fn signal(child: &Child, signal: Signal) {
    rustix::process::kill_process(Pid::from_child(child), signal).unwrap();
}

pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Reads until the text has come, and gives all that was read.
pub fn read_until(stream: &mut impl std::io::Read, wanted: &str) -> String {
    let mut bytes = Vec::new();
    while !bytes.ends_with(wanted.as_bytes()) {
        let mut byte = [0];
        let read = stream.read_exact(&mut byte);
        assert!(read.is_ok(), "{wanted:?} never came: {:?}", String::from_utf8_lossy(&bytes));
        bytes.extend(byte);
    }
    String::from_utf8_lossy(&bytes).into()
}

/// The first letter of its state in `ps`. An ended process has none, even before it is reaped.
pub fn state(pid: &str) -> Option<char> {
    let output = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
    String::from_utf8_lossy(&output.stdout).trim().chars().next().filter(|state| *state != 'Z')
}

#[track_caller]
pub fn says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
