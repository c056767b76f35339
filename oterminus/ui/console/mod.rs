//! The terminal itself: printing, prompting, paging and exit codes.

pub mod exit;
pub mod pager;
pub mod print;
pub mod prompt;
pub mod spinner;
