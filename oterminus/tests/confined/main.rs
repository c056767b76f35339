//! Real programs, run through the binary: the runner, the sandbox and undo.

#[path = "../support/mod.rs"]
mod support;

mod scene;
mod tree;

mod effects;
mod examples;
mod git;
mod random;
mod recovery;
mod runner;
#[cfg(target_os = "linux")]
mod sandbox;
mod terminal;
mod undo;
