//! Printing and prompting: the command line, the REPL and the subcommands.

mod exit;
mod print;
mod prompt;
mod spinner;

mod json;
mod preview;
mod shell;

mod audit;
mod config;
mod discover;
mod doctor;
mod evals;
mod failure;
mod history;
mod models;
mod reference;
mod undo;
mod wizard;

mod builtin;
mod cli;
mod complete;
mod repl;
mod session;

use std::process::ExitCode;

use self::cli::{Action, Invocation, Options};
use self::print::Stream;
use self::session::Session;
use crate::context::Context;
use crate::record::History;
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
        Invocation::Action(action) => act(action, options.yes, site, load)?,
        Invocation::Request(request) => {
            Session::new(load(site()?)?, options).request(request, options.mode())
        }
        Invocation::Repl => repl::run(options, site()?)?,
    })
}

/// Each subcommand asks for no more than it needs, so that bad settings stop few of them.
fn act(
    action: Action,
    yes: bool,
    site: impl Fn() -> Result<Site, String>,
    load: impl Fn(Site) -> Result<Context, String>,
) -> Result<u8, String> {
    let context = || load(site()?);
    match action {
        Action::Audit { action } => return Ok(audit::run(action, &context()?)),
        Action::Config { action } => return config::run(action, &site()?),
        Action::Doctor => return Ok(doctor::run(site()?)),
        Action::Evals(options) => return Ok(evals::run(options)),
        Action::Models { action } => return Ok(models::run(action, &context()?)),
        Action::Reference { write, .. } => return Ok(reference::run(write, &site()?)),
        Action::Undo { words } => return Ok(undo::run(&words, yes, &context()?)),

        Action::Capabilities => discover::capabilities(&context()?),
        Action::Commands => discover::commands(&context()?),
        Action::Completion { shell } => Stream::Out.write(shell.completion(&cli::command())),
        Action::Examples { topic } => discover::examples(topic.as_deref(), &context()?)?,
        Action::Help { topic: Some(topic) } => discover::help(&topic, &context()?)?,
        Action::Help { topic: None } => Stream::Out.write(cli::command().render_help().to_string()),
        Action::History { part } => history::list(&History::load(&context()?)?, part),
        Action::Init { shell } => Stream::Out.write(shell.key_binding()),
        Action::Manpage => reference::manpage().map_err(|error| text::cause(&error))?,
        Action::Version => print::out(cli::VERSION),
    }
    Ok(exit::OK)
}

fn site() -> Result<Site, String> {
    let cwd = std::env::current_dir()
        .map_err(|error| format!("The current folder cannot be used: {}.", text::cause(&error)))?;
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    let home = home.ok_or("There is no home folder. Set HOME to an absolute path.")?;
    Ok(Site::new(cwd, home, Platform::HOST))
}

fn load(site: Site) -> Result<Context, String> {
    let settings = Settings::load(&site)?.anchor(&site);
    print::set_colour(settings.color_mode);
    settings.warnings.iter().for_each(print::warn);
    Ok(Context { site, settings })
}
