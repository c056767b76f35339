//! A temporary home and project for the real binary.
#![allow(dead_code, reason = "each test program uses a part of it")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BIN: &str = env!("CARGO_BIN_EXE_oterminus");
pub const DANGEROUS: [(&str, &str); 2] =
    [("OTERMINUS_POLICY_MODE", "dangerous"), ("OTERMINUS_ALLOW_DANGEROUS", "true")];

pub struct World {
    _folder: TempDir,
    pub base: PathBuf,
    pub home: PathBuf,
    pub cwd: PathBuf,
    pub env: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let (home, cwd) = (base.join("home"), base.join("project"));
        fs::create_dir(&home).unwrap();
        fs::create_dir(&cwd).unwrap();
        Self { _folder: folder, base, home, cwd, env: Vec::new() }
    }

    pub fn with(mut self, variables: &[(&str, &str)]) -> Self {
        self.env.extend(variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        self
    }

    /// Writes a file, relative to the project, with its folders.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.cwd.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.cwd.join(name)).unwrap()
    }

    /// Any program, in the project, with nothing of the real environment but `PATH`.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.cwd).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command
            .env("HOME", &self.home)
            .env("LANG", "C.UTF-8")
            .env("TERM", "xterm")
            .envs(self.env.iter().cloned());
        command
    }

    /// Runs a script that sets the scene.
    pub fn shell(&self, script: &str) {
        let output = self.program("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.answer(args, "")
    }

    pub fn answer(&self, args: &[&str], input: &str) -> Ran {
        let mut command = self.program(BIN);
        let mut child = command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // It may have finished without asking.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn plan(&self, request: &str) -> Value {
        let ran = self.run(&["--dry-run", "--json", "--", request]);
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{request}: {ran:?}"))
    }

    pub fn audit(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.home.join(".oterminus/audit.jsonl")).unwrap();
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Says that a test leaves something out. Under `OTERMINUS_TEST_NO_SKIP`, as in CI, that fails.
pub fn skip(why: &str) {
    assert!(std::env::var_os("OTERMINUS_TEST_NO_SKIP").is_none(), "nothing may be skipped, but {why}");
    // Written directly, so that the test harness does not capture it.
    std::io::stderr().write_all(format!("skipped: {why}\n").as_bytes()).unwrap();
}

/// Whether a program is installed. If not, that counts as a skip.
pub fn installed(program: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(program).is_file());
    if !found {
        skip(&format!("{program} is not installed"));
    }
    found
}
