//! The scene, built once, and the temporary homes that are copied from it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::Result;
use crate::case::Case;
use crate::tree::{self, Tree};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Scene {
    folder: TempDir,
    zone: String,
    pub tree: Tree,
}

impl Scene {
    pub fn build(script: &Path) -> Result<Self> {
        // It is about noon in this zone, so "today" holds the same files whenever the cases run.
        let hour = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() / 3600 % 24;
        let zone = format!("NOON{:+}", hour as i64 - 12);
        let folder = TempDir::new()?;
        finish(isolated("sh", folder.path(), &zone).arg(script).arg("."))?.success("the scene")?;
        Ok(Self { tree: Tree::read(folder.path())?, folder, zone })
    }
}

pub struct Home<'a> {
    scene: &'a Scene,
    _folder: TempDir,
    root: PathBuf,
    cwd: PathBuf,
    session: String,
    /// Copying costs more than most cases do, so a home is kept until something may have written.
    pub spoiled: bool,
}

impl<'a> Home<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let folder = TempDir::new()?;
        let root = folder.path().canonicalize()?.join("home");
        Ok(Self { scene, _folder: folder, cwd: root.clone(), root, session: String::new(), spoiled: true })
    }

    /// Makes the home as the case starts with it, and gives that tree.
    pub fn prepare(&mut self, case: &Case) -> Result<Tree> {
        if self.spoiled {
            remove(&self.root)?;
            let mut copy = isolated("cp", self.scene.folder.path(), &self.scene.zone);
            finish(copy.args(["-a", "."]).arg(&self.root))?.success("cp")?;
            self.spoiled = false;
        }
        tree::PRIVATE.iter().try_for_each(|name| remove(&self.root.join(name)))?;
        self.cwd = self.root.join(&case.folder);
        self.session.clone_from(&case.id);
        let Some(setup) = &case.setup else { return Ok(self.scene.tree.clone()) };
        self.after(setup)
    }

    pub fn tree(&self) -> Result<Tree> {
        Tree::read(&self.root)
    }

    /// Runs a script that writes, and gives the tree that it leaves.
    pub fn after(&mut self, script: &str) -> Result<Tree> {
        self.spoiled = true;
        self.output_of(script)?;
        self.tree()
    }

    pub fn output_of(&self, script: &str) -> Result<String> {
        self.run("sh".as_ref(), &["-ec", script])?.success(script)
    }

    pub fn run(&self, program: &Path, args: &[&str]) -> Result<Ran> {
        let mut command = isolated(program, &self.root, &self.scene.zone);
        command.args(args).current_dir(&self.cwd);
        command.env("OTERMINUS_ALLOWED_ROOTS", &self.root).env("OTERMINUS_SESSION", &self.session);
        finish(command.env("OTERMINUS_PLANNER", "builtin"))
    }
}

pub struct Ran {
    /// None after a signal or a timeout.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    fn success(self, what: &str) -> Result<String> {
        if self.code == Some(0) {
            Ok(self.stdout)
        } else {
            Err(format!("`{what}` failed: {}", self.stderr).into())
        }
    }
}

/// A command with nothing of the real environment but `PATH`.
fn isolated(program: impl AsRef<OsStr>, home: &Path, zone: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(home).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("HOME", home).env("TZ", zone).env("LANG", "C.UTF-8").env("GIT_CONFIG_NOSYSTEM", "1");
    command
}

fn finish(command: &mut Command) -> Result<Ran> {
    // Files, unlike pipes, never fill up while the child is being waited for.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);
    let mut child = command.spawn().map_err(|error| format!("{command:?}: {error}"))?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            kill_process_group(Pid::from_child(&child), Signal::KILL)?;
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(Ran { code: child.wait()?.code(), stdout: written_to(stdout)?, stderr: written_to(stderr)? })
}

fn written_to(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(1 << 20).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() && fs::remove_dir_all(folder).is_err() {
        // A wrong plan may have closed a folder to its owner.
        Command::new("chmod").args(["-R", "u+rwx"]).arg(folder).status()?;
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
