//! Why a repository could not be looked at.

use std::io;

use super::config::GitConfigError;
use super::repository::GitPointerError;
use crate::sandbox::SetupError;
use crate::text;

/// Why git gave no usable answer, as a sentence for the person.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("This folder is not in a git repository.")]
    NoRepository,
    #[error("`git` is not installed, or is not on PATH.")]
    NotInstalled,
    #[error(transparent)]
    Pointer(#[from] GitPointerError),
    #[error(transparent)]
    Config(#[from] GitConfigError),
    #[error("This repository's config has a filter with a name that cannot be switched off.")]
    FilterName,
    #[error("This repository's submodules are nested too deeply to be checked.")]
    TooDeep,
    #[error("Git says: {0}")]
    Failed(String),
    #[error("Git's answer about this repository cannot be read.")]
    Garbled,
    #[error("Git cannot be asked: {}.", text::cause(.0))]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sandbox(#[from] SetupError),
}

impl From<GitError> for io::Error {
    fn from(error: GitError) -> Self {
        Self::other(error.to_string().trim_end_matches('.').to_owned())
    }
}
