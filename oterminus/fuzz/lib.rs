//! Fuzz targets for the parsers. The program has no library, so its modules are compiled in here.
//! No target starts a program or contacts a host.
#![allow(
    dead_code,
    unused_imports,
    unfulfilled_lint_expectations,
    reason = "the targets use a part of each module"
)]

#[path = "../agent.rs"]
mod agent;
#[path = "../archive/mod.rs"]
mod archive;
#[path = "../builtin/mod.rs"]
mod builtin;
#[path = "../compression.rs"]
mod compression;
#[path = "../context.rs"]
mod context;
#[path = "../conversation.rs"]
mod conversation;
#[path = "../disk/mod.rs"]
mod disk;
#[path = "../forecast.rs"]
mod forecast;
#[path = "../git/mod.rs"]
mod git;
#[path = "../interrupt.rs"]
mod interrupt;
#[path = "../meaning.rs"]
mod meaning;
#[path = "../packs.rs"]
mod packs;
#[path = "../plan/mod.rs"]
mod plan;
#[path = "../process/mod.rs"]
mod process;
#[path = "../registry/mod.rs"]
mod registry;
#[path = "../rows/mod.rs"]
mod rows;
#[path = "../sandbox/mod.rs"]
mod sandbox;
#[path = "../settings/mod.rs"]
mod settings;
#[path = "../site.rs"]
mod site;
#[path = "../plan/split.rs"]
mod split;
#[path = "../text.rs"]
mod text;
#[path = "../undo/mod.rs"]
mod undo;
#[path = "../usual.rs"]
mod usual;
#[path = "../validate/mod.rs"]
mod validate;
#[path = "../watch.rs"]
mod watch;

mod scene;

pub mod checks;
pub mod seeds;
