//! Single binaries that stand in for many programs, and work a little otherwise than GNU's.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::path::find_program;

/// Their programs set the mode of what they make, and may replace a file that GNU's write into.
#[derive(Clone, Copy, PartialEq)]
pub enum Toolbox {
    BusyBox,
    /// Mostly that of uutils, though GNU's can be built so too.
    Coreutils,
}

impl Toolbox {
    pub const ALL: [Self; 2] = [Self::BusyBox, Self::Coreutils];

    /// The one that supplies the program of this name.
    pub fn behind(name: impl AsRef<OsStr>) -> Option<Self> {
        let program = find_program(name.as_ref())?.canonicalize().ok()?;
        Self::ALL.into_iter().find(|toolbox| toolbox.is_at(&program))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::BusyBox => "busybox",
            Self::Coreutils => "coreutils",
        }
    }

    /// Its programs are symbolic links to it, hard links beside it, or hard links in a folder of its name.
    fn is_at(self, program: &Path) -> bool {
        let is_named =
            |path: &Path| path.file_name().is_some_and(|it| it.to_string_lossy().contains(self.name()));
        let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        is_named(program)
            || program.parent().is_some_and(|folder| folder.ends_with(self.name()))
            || identity(&program.with_file_name(self.name())).is_some_and(|it| Some(it) == identity(program))
    }
}
