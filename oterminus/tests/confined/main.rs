//! Real programs and built-ins, run through the binary: the runner, the sandbox and undo.

#[path = "../support/mod.rs"]
mod support;

mod dice;
mod faults;
#[cfg(target_os = "linux")]
mod mounts;
mod promise;
mod scene;
mod tree;

mod archives;
mod changes;
mod editing;
mod effects;
mod examples;
mod git;
mod git_changes;
mod git_random;
mod guards;
mod keeping;
#[cfg(target_os = "linux")]
mod kernels;
mod plans;
#[cfg(target_os = "linux")]
mod processes;
mod random;
mod recovery;
mod renaming;
mod rivals;
mod runner;
#[cfg(target_os = "linux")]
mod sandbox;
mod selection;
mod space;
mod steps;
mod terminal;
mod trash;
mod undo;
#[cfg(target_os = "linux")]
mod volumes;
