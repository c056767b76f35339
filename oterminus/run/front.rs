//! What the runner asks of whoever it works for. A terminal is one front end.

use std::os::fd::BorrowedFd;

use super::spool::Screenful;
use crate::validate::Validated;

/// Where a run's output goes. One that is a terminal gets it filtered and capped.
#[derive(Clone, Copy)]
pub struct Outlets<'a> {
    pub stdout: BorrowedFd<'a>,
    pub stderr: BorrowedFd<'a>,
    /// Whether a program's colours may reach the terminal.
    pub colour: bool,
    /// Keep the end of the error output even when it goes into a pipe or a file.
    pub keep_stderr: bool,
    /// With this, a question's output stops at the end of the screen, and `Report::paged` has all of it.
    pub screenful: Option<Screenful>,
}

/// It confirms and takes output here, and cancels through the `Watch` that it puts in the `Site`.
/// Nothing below it prints, prompts or changes the process's folder.
pub trait Frontend {
    fn confirm(&mut self, plan: &Validated) -> bool;
    fn outlets(&self) -> Outlets<'_>;
}
