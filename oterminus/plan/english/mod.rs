//! English, with no model.

use std::ffi::OsString;

use super::{Context, Decision, Decline, Origin, Plan};
use crate::registry::Site;

/// What one word says about whether a line is English.
#[derive(PartialEq)]
pub enum Wording {
    /// An article, preposition, pronoun or the like.
    Little,
    Known,
    Other,
}

pub fn wording(_word: &str) -> Wording {
    Wording::Other
}

pub fn plan(_request: &str, _context: &Context) -> Plan {
    Err(Decline::new(Decision::Unplanned, Origin::Builtin, "This is not a curated command.").into())
}

pub fn answer(text: &str, _is_path: bool, _site: &Site) -> OsString {
    text.into()
}

pub fn changes_something_unnamed(_request: &str, _decline: &Decline, _context: &Context) -> bool {
    false
}
