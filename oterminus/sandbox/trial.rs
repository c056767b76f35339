//! Finds out whether the sandbox works, by using it.

use std::io;
use std::process::{Command, ExitStatus};

use super::grants::Grants;
use super::kernel::SetupError;
use super::system::confine;
use super::thread::confined;
use crate::text;

/// How a sandbox that the kernel has accepted fails in use.
#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error("its rules are refused: {}", .0.0)]
    Setup(#[from] SetupError),
    #[error("a confined program cannot start: {}", text::cause(.0))]
    NotStarted(#[from] io::Error),
    #[error("a confined program ends with {0}")]
    Failed(ExitStatus),
    #[error("a confined thread can still make a file")]
    Leaks,
}

/// Runs a harmless program with no grants, and has a thread with none try to write.
pub fn trial(mut harmless: Command) -> Result<(), TrialError> {
    let grants = Grants::default();
    confine(&mut harmless, &grants, false, None, None)?;
    let status = harmless.output()?.status;
    if !status.success() {
        return Err(TrialError::Failed(status));
    }
    match confined(Some(&grants), tempfile::NamedTempFile::new)? {
        Ok(_) => Err(TrialError::Leaks),
        Err(_) => Ok(()),
    }
}
