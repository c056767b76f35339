//! Exit codes of our own. A command that ran gives its own.

use crate::plan::Decision;
use crate::run::Exit;

pub const OK: u8 = 0;
/// The command could not start, or a subcommand could not do its work.
pub const FAILED: u8 = Exit::FAILED;
/// Also bad settings, and a request with no plan.
pub const USAGE: u8 = 2;
pub const REJECTED: u8 = 3;
pub const DECLINED: u8 = 4;
pub const INTERRUPTED: u8 = Exit::INTERRUPTED;

pub fn of(decision: Decision) -> u8 {
    match decision {
        Decision::Accepted => OK,
        Decision::Rejected => REJECTED,
        Decision::Ambiguous | Decision::Unplanned => USAGE,
    }
}
