//! What each subcommand does.

pub mod audit;
pub mod config;
pub mod discover;
pub mod doctor;
pub mod evals;
pub mod history;
pub mod mcp;
pub mod models;
pub mod reference;
pub mod shell;
mod toolboxes;
pub mod undo;
pub mod wizard;
