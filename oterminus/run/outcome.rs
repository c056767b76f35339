//! How a run ended.

use std::io;
use std::path::PathBuf;

use super::spool::Spool;
use crate::builtin::Obstacle;
use crate::sandbox::SetupError;
use crate::text;
use crate::undo::Busy;
use crate::validate::Reason;

/// Why a step did not start, or why our own work on it stopped.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Refused(#[from] Reason),
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    #[error(transparent)]
    Sandbox(#[from] SetupError),
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error(
        "The undo journal in {folder} cannot be written, so {} ran: {}. If it is full, \
         `oterminus undo forget` frees its space.",
        if *.has_begun { "nothing more" } else { "nothing" },
        text::cause(.error)
    )]
    Journal { folder: String, has_begun: bool, error: io::Error },
    #[error("The undo journal cannot be written, so the rest did not run.")]
    Unsealed,
    #[error("The output cannot be connected: {}.", text::cause(.0))]
    Output(io::Error),
    #[error("`{0}` is not installed, or is not on PATH.")]
    NotInstalled(String),
    #[error("{program} could not start: {}.", text::cause(.error))]
    NotStarted { program: String, error: io::Error },
}

/// The end of a run, or of one step.
#[derive(Debug)]
pub enum Exit {
    Code(i32),
    Declined,
    TimedOut,
    Interrupted,
    Failed(RunError),
}

impl Exit {
    /// Our own exit codes, for a run that gave none.
    pub const FAILED: u8 = 1;
    pub const TIMED_OUT: u8 = 124;
    pub const INTERRUPTED: u8 = 130;

    pub fn code(&self) -> i32 {
        match self {
            Self::Code(code) => *code,
            Self::Failed(_) => Self::FAILED.into(),
            Self::TimedOut => Self::TIMED_OUT.into(),
            Self::Interrupted | Self::Declined => Self::INTERRUPTED.into(),
        }
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Code(0))
    }
}

/// How much of a stream there was, and how much was shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub original_chars: usize,
    pub visible_chars: usize,
    pub truncated: bool,
}

impl Counts {
    /// Adds a step's counts to a plan's.
    pub(super) fn add_to(self, total: &mut Option<Self>) {
        let total = total.get_or_insert_default();
        total.original_chars += self.original_chars;
        total.visible_chars += self.visible_chars;
        total.truncated |= self.truncated;
    }
}

/// What the steps of a run have left to tell.
#[derive(Default)]
pub struct Report {
    /// `None` for a stream that was written to directly.
    pub stdout: Option<Counts>,
    pub stderr: Option<Counts>,
    pub stderr_tail: String,
    /// Output that outgrew the screen, for the front end to page.
    pub paged: Option<Spool>,
    /// Sentences that go beside the answer, such as a total.
    pub notes: Vec<String>,
    /// Sentences about what went amiss, such as that output was cut.
    pub warnings: Vec<String>,
    /// The folder that `cd` names. Going there is the front end's part.
    pub entered: Option<PathBuf>,
    /// The files that the last step listed, if a built-in listed them and they are not too many to keep.
    pub listed: Option<Vec<PathBuf>>,
    /// How many steps ended well.
    pub steps_done: usize,
}

/// All that a front end learns of a run.
pub struct Outcome {
    pub exit: Exit,
    pub report: Report,
    pub undo_id: Option<u64>,
}

impl Outcome {
    /// Whether a person at a terminal has seen no output, and no reason for that. For many programs
    /// the exit code 1 only means that nothing matched.
    pub fn says_nothing(&self) -> bool {
        let Report { stdout, stderr_tail, notes, .. } = &self.report;
        let is_silent = stdout.is_some_and(|it| it.original_chars == 0) && stderr_tail.is_empty();
        matches!(self.exit, Exit::Code(0 | 1)) && is_silent && notes.is_empty()
    }
}
