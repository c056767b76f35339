//! The model planner and the evals, through the real binary and servers on loopback.

#[path = "../support/mod.rs"]
mod support;

mod builtins;
mod evals;
mod explaining;
mod failures;
mod local;
mod mock;
mod planning;
mod real;
mod subcommands;
mod thinking;
