//! OTerminus: plain English or a command in; a previewed, confined, recorded run out.
//!
//! Each module uses only those above it in this list, which is the path of a request.

mod agent;
mod compression;
mod interrupt;
mod text;
mod watch;

mod disk;

mod archive;
mod rows;

mod sandbox;
mod site;
mod usual;

mod git;
mod process;

mod forecast;

mod builtin;

mod registry;

mod meaning;

mod packs;

mod settings;

mod conversation;

mod context;

mod plan;

mod validate;

mod assess;
mod evals;

mod undo;

mod run;

mod record;

mod mcp;

mod ui;

#[cfg(test)]
mod sweep;

fn main() -> std::process::ExitCode {
    ui::main()
}
