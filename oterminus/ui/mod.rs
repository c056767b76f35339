//! Printing and prompting: the command line, the REPL and the subcommands.

mod exit;
mod print;
mod prompt;
mod spinner;

mod json;
mod preview;
mod shell;

mod audit;
mod evals;
mod models;
mod undo;

mod cli;
mod session;

use std::process::ExitCode;

use self::cli::{Action, Invocation, Options};
use self::session::Session;
use crate::plan::Context;
use crate::registry::{Platform, Site};
use crate::settings::Settings;
use crate::{interrupt, text};

pub fn main() -> ExitCode {
    let code = match cli::parse(std::env::args_os().skip(1).collect()) {
        Ok((options, invocation)) => {
            start(options, invocation).unwrap_or_else(|why| print::fail(exit::USAGE, why))
        }
        Err(usage) => cli::report(&usage),
    };
    ExitCode::from(if code == exit::OK && print::output_was_lost() { exit::FAILED } else { code })
}

fn start(options: Options, invocation: Invocation) -> Result<u8, String> {
    interrupt::install().map_err(|error| format!("Cannot watch for Ctrl-C: {}.", text::cause(&error)))?;
    Ok(match invocation {
        Invocation::Action(action) => act(action, options.yes)?,
        Invocation::Request(request) => {
            Session::new(load(site()?)?, options).request(request, options.mode())
        }
        Invocation::Repl => return Err("Give a request.".into()),
    })
}

fn act(action: Action, yes: bool) -> Result<u8, String> {
    let context = || load(site()?);
    Ok(match action {
        Action::Version => {
            print::out(concat!("oterminus ", env!("CARGO_PKG_VERSION")));
            exit::OK
        }
        Action::Models { action } => models::run(action, &context()?),
        Action::Evals(options) => evals::run(options),
        Action::Audit { action } => audit::run(action, &context()?),
        Action::Undo { words } => undo::run(&words, yes, &context()?),
    })
}

fn site() -> Result<Site, String> {
    let cwd = std::env::current_dir()
        .map_err(|error| format!("The current folder cannot be used: {}.", text::cause(&error)))?;
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    let home = home.ok_or("There is no home folder. Set HOME to an absolute path.")?;
    Ok(Site { cwd, home, previous: None, platform: Platform::HOST })
}

fn load(site: Site) -> Result<Context, String> {
    let settings = Settings::load(&site)?.anchor(&site);
    print::set_colour(settings.color_mode);
    settings.warnings.iter().for_each(print::warn);
    Ok(Context { site, settings })
}
