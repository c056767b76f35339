//! The declarations in `packs/`, and the tables that `build.rs` joins them into.
#![allow(clippy::duplicated_attributes, reason = "several phrases of a form may set the same switch")]

use crate::registry::prelude::*;
use crate::registry::{Capability, Form, HasSpec, IsCapability, IsPack, Pack, Role, Spec, Use};

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub use pack_lowering_mod::{doubt, form_of, lower, outputs, successors};
pub use pack_lowering_selections::list;
pub use pack_rows_mod::input;
pub use pack_select_nouns::{is_extension, is_of_sort, name_patterns, sorts, sorts_despite_a_slip};

pub fn command(name: &str) -> Option<&'static Spec> {
    NAMES.get(name).copied()
}
