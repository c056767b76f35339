//! Fuzz targets for the parsers. The program has no library, so its modules are compiled in here.
//! No target starts a program or contacts a host.
#![allow(dead_code, unused_imports, unfulfilled_lint_expectations, reason = "the targets use a part of each module")]

#[path = "../interrupt.rs"]
mod interrupt;
#[path = "../packs.rs"]
mod packs;
#[path = "../plan/mod.rs"]
mod plan;
#[path = "../registry/mod.rs"]
mod registry;
#[path = "../settings/mod.rs"]
mod settings;
#[path = "../plan/split.rs"]
mod split;
#[path = "../text.rs"]
mod text;
#[path = "../validate/mod.rs"]
mod validate;

#[path = "../undo"]
mod undo {
    mod files;
    pub mod format;
    pub mod journal;
    pub mod node;
    pub mod reversal;
    pub mod seal;
    pub mod step;
    pub mod store;

    pub fn written(reversal: &reversal::Reversal) -> impl Iterator<Item = &std::path::Path> {
        reversal.steps.iter().flat_map(step::Step::paths)
    }
}

mod scene;

pub mod checks;
pub mod seeds;
