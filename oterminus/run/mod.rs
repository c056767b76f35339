//! Runs a validated plan: checks it again, journals it, confines it and streams its output.

mod apply;
mod environment;
mod front;
mod outcome;
mod pipeline;
mod query;
#[cfg(all(test, target_os = "linux"))]
mod rogue;
mod runner;
mod screen;
mod spool;
mod stop;
mod stream;
mod tether;

pub use front::{Frontend, Outlets};
pub use outcome::{Counts, Exit, Outcome};
pub use runner::carry_out;
pub use spool::{Screenful, Spool};
