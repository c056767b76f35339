//! The declarations in `packs/`, and the tables that `build.rs` joins them into.
#![allow(clippy::duplicated_attributes, reason = "several phrases of a form may set the same switch")]

use crate::registry::prelude::*;
use crate::registry::{Capability, Form, HasSpec, IsCapability, IsPack, Pack, Role, Spec};

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub fn command(name: &str) -> Option<&'static Spec> {
    NAMES.get(name).copied()
}
