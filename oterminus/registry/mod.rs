//! What a declaration turns into, and the parser and renderer that all commands share.
//!
//! Nothing here knows any command: `packs` depends on this module, never the reverse.

mod args;
mod command;
mod english;
mod flags;
mod mode;
mod paths;
mod render;
mod saying;
mod spec;
mod text;
mod usage;
mod value;

pub use args::{Args, Fault};
pub use command::*;
pub use english::*;
pub use flags::{awaits_value, parse, sketch};
pub use mode::ModeChange;
pub use render::Rendered;
pub use saying::{Piece, Said, Saying, Telling};
pub use spec::*;
pub use text::*;
pub use usage::{Format, Use};
pub(crate) use value::choice;
pub use value::*;

pub use crate::site::{Platform, Site};
pub use crate::text::{quote, quote_line};

/// Every declaration puts a constant named after itself here, so rustc catches a duplicate.
pub struct Declared;

/// All that a pack needs.
pub mod prelude {
    pub use std::ffi::OsString;

    pub use oterminus_macros::{Capability, Command, Pack};

    pub use super::command::{Expression, Passthrough, Rules};
    pub use super::paths::*;
    pub use super::text::*;
    pub use super::value::{Number, Value};
    pub(crate) use super::value::{choice, word};
    pub use crate::site::{Platform, Site};
}
