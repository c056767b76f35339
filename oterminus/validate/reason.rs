//! Why the validator refuses.

use super::agent::Barred;
use super::confinement::Unconfined;
use super::policy::Forbidden;
use crate::builtin::Obstacle;
use crate::disk::TooMany;
use crate::sandbox::SetupError;

/// Each names its cause and, where there is one, the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Reason {
    #[error("The plan has no command.")]
    Empty,
    #[error(transparent)]
    Policy(#[from] Forbidden),
    #[error(transparent)]
    Agent(#[from] Barred),
    /// The sentence that a pack's `Rules` gave.
    #[error("{0}")]
    Rule(String),
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    #[error("{path} is outside the allowed roots ({roots}).{}", if *.is_followed { " This command would follow that link." } else { "" })]
    OutsideRoots { path: String, roots: String, is_followed: bool },
    #[error(
        "{0} is or holds OTerminus's own config, logs or journal, which no request may change. \
         Use `oterminus config`, `audit clear` or `undo forget`."
    )]
    OwnFile(String),
    #[error("{path} is {what}, which is too broad for `{title}`. Name something inside it.")]
    TooBroad { path: String, what: &'static str, title: String },
    #[error("This would take everything in your home folder. Name a folder inside it, or a kind of file.")]
    WholeHome,
    #[error("`{title}` takes nothing that starts with `{prefix}`. Name a local path.")]
    Prefix { title: String, prefix: &'static str },
    #[error("There is no previous folder yet.")]
    NoPrevious,
    #[error("The sandbox setting is `require`, but {0}. Set it to `auto` to run this unconfined.")]
    SandboxRequired(#[from] Unconfined),
    #[error(transparent)]
    Sandbox(#[from] SetupError),
    #[error("{path} changed after the preview, so {}.", if *.follows_a_step { "this step did not run" } else { "nothing ran. Ask again" })]
    Stale { path: String, follows_a_step: bool },
}

impl From<TooMany> for Reason {
    fn from(error: TooMany) -> Self {
        Self::Obstacle(error.into())
    }
}
