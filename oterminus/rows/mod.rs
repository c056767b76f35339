//! Tables and logs as a stream of rows.
//!
//! A [`Rows`] only describes an answer: some files, and the stages that their rows go through. Each
//! time that it is opened it reads them anew, a row at a time.

mod cell;
mod condition;
mod error;
mod heading;
mod print;
mod query;
mod read;
mod sample;
mod save;
mod stage;
#[cfg(test)]
mod tests;

pub use cell::{DateOrder, Kind, Level, Mark, Unit, is_time, magnitude};
pub use condition::{Comparison, Condition, Operator};
pub use error::Error;
pub use heading::{Fit, is_same_word, words};
pub use print::{Layout, print};
pub use query::Rows;
pub use read::{Dialect, Document, Format, Input, rotations};
pub use sample::Sample;
pub use save::{Container, save};
pub use stage::{Function, Grouping, Measure, Order, Stage, Summary};
