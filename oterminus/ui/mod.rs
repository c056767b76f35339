//! Printing and prompting: the command line, the REPL and the subcommands.

mod cli;
mod console;
mod dispatch;
mod repl;
mod request;
mod show;
mod startup;
mod subcommands;

use std::process::ExitCode;

use self::cli::{Invocation, Options};
use self::console::{exit, print};
use self::request::conversation;
use self::request::session::Session;
use self::startup::{StartError, load, site};
use crate::interrupt;

pub fn main() -> ExitCode {
    let code = match cli::parse(std::env::args_os().skip(1).collect()) {
        Ok((options, invocation)) => {
            start(options, invocation).unwrap_or_else(|why| print::fail(exit::USAGE, why))
        }
        Err(usage) => cli::report(&usage),
    };
    ExitCode::from(if code == exit::OK && print::output_was_lost() { exit::FAILED } else { code })
}

fn start(options: Options, invocation: Invocation) -> Result<u8, StartError> {
    interrupt::install().map_err(StartError::NoSignals)?;
    Ok(match invocation {
        Invocation::Action(action) => {
            dispatch::act(action, options.yes, site, load).unwrap_or_else(|why| print::fail(exit::USAGE, why))
        }
        Invocation::Request(request) => {
            let mut context = load(site()?)?;
            context.conversation = conversation::of_this_terminal(&context.site);
            Session::new(context, options).request(request, options.mode())
        }
        Invocation::Repl => repl::run(options, site()?)?,
    })
}
