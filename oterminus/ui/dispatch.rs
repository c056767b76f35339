//! Hands a subcommand to the code that carries it out, for the command line and the REPL alike.

use std::io;

use super::cli::{self, Action};
use super::console::exit;
use super::console::print::{self, Stream};
use super::startup::StartError;
use super::subcommands::config::{self, ConfigError};
use super::subcommands::discover::{self, TopicError};
use super::subcommands::{audit, doctor, evals, history, mcp, models, reference, undo};
use crate::context::Context;
use crate::record::History;
use crate::record::log::LogError;
use crate::registry::Site;
use crate::settings::SettingsError;
use crate::text;

/// What stopped a subcommand before it had an exit code of its own.
#[derive(Debug, thiserror::Error)]
pub enum DispatchError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Topic(#[from] TopicError),
    #[error(transparent)]
    History(#[from] LogError),
    #[error("{}", text::cause(.0))]
    Manpage(io::Error),
}

/// Each subcommand asks for no more than it needs, so that bad settings stop few of them.
pub fn act(
    action: Action,
    yes: bool,
    site: impl Fn() -> Result<Site, StartError>,
    load: impl Fn(Site) -> Result<Context, SettingsError>,
) -> Result<u8, DispatchError> {
    let context = || load(site()?).map_err(StartError::Settings);
    match action {
        Action::Audit { action } => return Ok(audit::run(action, &context()?)),
        Action::Config { action } => return Ok(config::run(action, &site()?)?),
        Action::Doctor => return Ok(doctor::run(site()?)),
        Action::Evals(options) => return Ok(evals::run(options)),
        Action::Mcp(options) => {
            let (roots, site) = options.place(site()?);
            return Ok(mcp::run(&options, &roots, yes, load(site).map_err(StartError::Settings)?));
        }
        Action::Models { action } => return Ok(models::run(action, &context()?)),
        Action::Reference { write, folder, .. } => return Ok(reference::run(write, folder, &site()?)),
        Action::Undo { words } => return Ok(undo::run(&words, yes, &context()?)),

        Action::Capabilities => discover::capabilities(&context()?),
        Action::Commands => discover::commands(&context()?),
        Action::Completion { shell } => Stream::Out.write(shell.completion(&cli::command())),
        Action::Examples { topic } => discover::examples(topic.as_deref(), &context()?)?,
        Action::Help { topic: Some(topic) } if let Some(help) = cli::help_of(&topic) => {
            Stream::Out.write(help)
        }
        Action::Help { topic: Some(topic) } => discover::help(&topic, &context()?)?,
        Action::Help { topic: None } => Stream::Out.write(cli::command().render_help().to_string()),
        Action::History { part } => history::list(&History::load(&context()?)?, part),
        Action::Init { shell } => Stream::Out.write(shell.key_binding()),
        Action::Manpage => reference::manpage().map_err(DispatchError::Manpage)?,
        Action::Version => print::out(cli::VERSION),
    }
    Ok(exit::OK)
}
