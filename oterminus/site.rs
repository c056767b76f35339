//! Where a request is made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::Agent;
use crate::disk::Disk;
use crate::text::quote;
use crate::watch::Watch;

/// An operating system, as far as its programs differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Linux,
    Darwin,
    Windows,
}

impl Platform {
    pub const HOST: Self = if cfg!(target_os = "macos") { Self::Darwin } else { Self::Linux };
}

/// Where a command would run.
#[derive(Clone)]
pub struct Site {
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// The folder before the last `cd`.
    pub previous: Option<PathBuf>,
    pub platform: Platform,
    /// `XDG_DATA_HOME`, which holds the trash.
    pub data_home: PathBuf,
    /// `XDG_CONFIG_HOME`, which says where the usual folders are.
    pub config_home: PathBuf,
    /// The disk as the command will find it, after the earlier steps of its plan.
    pub disk: Disk,
    pub watch: Watch,
    /// Who asks, if it is not a person.
    pub agent: Option<Arc<Agent>>,
}

impl Site {
    pub fn new(cwd: PathBuf, home: PathBuf, platform: Platform) -> Self {
        let (data_home, disk, watch) = (home.join(".local/share"), Disk::REAL, Watch::default());
        let config_home = home.join(".config");
        Self { cwd, home, previous: None, platform, data_home, config_home, disk, watch, agent: None }
    }

    /// Whether a resolved path is a secret that is kept from whoever asks.
    pub fn denies(&self, path: &Path) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.is_denied(path))
    }

    /// Whether whoever asks may learn what a file or folder holds. It is for what looks before the
    /// validator has, as a planner does.
    pub fn may_look(&self, path: impl AsRef<Path>) -> bool {
        self.agent.as_ref().is_none_or(|agent| {
            let real = self.disk.resolve(&self.cwd.join(path));
            agent.reaches(&real) && !agent.is_denied(&real)
        })
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.disk.has(&self.cwd.join(path))
    }

    /// Whether it is a folder, or a link to one.
    pub fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        self.disk.is_folder(&self.cwd.join(path))
    }

    /// A path as it can be typed here: relative if it is below this folder.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        match path.strip_prefix(&self.cwd) {
            Ok(rest) if rest.as_os_str().is_empty() => Path::new("."),
            Ok(rest) if self.cwd.parent().is_some() => rest,
            _ => path,
        }
    }

    /// The shortest way to show a path to someone here.
    pub fn name(&self, path: impl AsRef<Path>) -> String {
        let path = self.relative(path.as_ref());
        match path.strip_prefix(&self.home) {
            Ok(rest) if !rest.as_os_str().is_empty() => format!("~/{}", quote(rest)),
            _ => quote(path),
        }
    }
}
