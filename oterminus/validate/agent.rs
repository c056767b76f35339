//! The rules that hold only for an agent's request.

use std::path::{Path, PathBuf};

use super::step::Step;
use crate::agent::Agent;
use crate::disk::{Change, Manner};
use crate::registry::{Form, Mark, Maturity, Risk, Site, Spec, Trait, Writer};

/// What an agent may not do. A `String` here is a command's title, or a path.
#[derive(Debug, thiserror::Error)]
pub enum Barred {
    #[error(
        "`{0}` is dangerous in this form, and never runs for an agent. Use a change that `help` lists, \
         or ask the person to run it."
    )]
    Dangerous(String),
    #[error("`{0}` cannot be undone, and never runs for an agent. Ask the person to run it.")]
    Irreversible(String),
    #[error("This could not be undone, as {0}. Make smaller changes, or ask the person to run it.")]
    Unkept(String),
    #[error(
        "`{0}` contacts another host. The person can allow that by starting the server with `--allow-network`."
    )]
    Network(String),
    #[error(
        "`{0}` runs the project's own code. The person can allow that by starting the server with \
         `--allow-project-code`."
    )]
    ProjectCode(String),
    #[error(
        "Git would start other programs ({0}). The person can allow that by starting the server with \
         `--allow-project-code`."
    )]
    Helpers(String),
    #[error(
        "`{0}` reads the environment, which often holds secrets. The person can allow that by starting the \
         server with `--allow-secrets`."
    )]
    Environment(String),
    #[error(
        "{0} usually holds secrets. Name paths that leave it out, or have the person start the server with \
         `--allow-secrets`."
    )]
    Secret(String),
    #[error("{0} says what git or an agent's client may run, so no agent may change it. Ask the person to.")]
    Control(String),
    #[error("`{0}` would not last, as every call starts in the same folder. Put the folder in the paths.")]
    ChangesFolder(String),
    #[error("`{0}` starts an app, which never runs for an agent. Ask the person to run it.")]
    StartsApp(String),
    #[error("With {0} the command never ends. Leave that out, and ask again later.")]
    Endless(String),
}

/// Why this agent may not use a form, whatever its arguments.
pub fn bar(form: &Form, agent: &Agent) -> Option<Barred> {
    let barred = match () {
        () if form.risk == Risk::Dangerous || form.spec.maturity == Maturity::ExperimentalOnly => {
            Barred::Dangerous
        }
        () if form.has(Trait::Irreversible) => Barred::Irreversible,
        () if form.has(Trait::ChangesFolder) => Barred::ChangesFolder,
        () if form.has(Trait::StartsApp) => Barred::StartsApp,
        () if form.has(Trait::Network) && !agent.permits.network => Barred::Network,
        () if form.has(Trait::ProjectCode) && !agent.permits.project_code => Barred::ProjectCode,
        () if form.has(Trait::PlainEnvironment) && !agent.permits.secrets => Barred::Environment,
        () => return None,
    };
    Some(barred(form.title()))
}

/// The forms of a command that whoever asks at this site may use.
pub fn open_forms(spec: &Spec, site: &Site) -> impl Iterator<Item = &'static Form> {
    spec.forms.iter().filter(|form| site.agent.as_ref().is_none_or(|agent| bar(form, agent).is_none()))
}

pub fn check_command(typed: &Writer, site: &Site) -> Option<Barred> {
    let agent = site.agent.as_ref()?;
    let endless = typed.arguments.iter().find(|argument| argument.field.has(Mark::Endless));
    bar(typed.form, agent)
        .or_else(|| typed.has(Mark::Dangerous).then(|| Barred::Dangerous(typed.form.title())))
        .or_else(|| endless.map(|argument| Barred::Endless(argument.field.label())))
}

/// A resolved path that a command would read or write.
pub fn check_secret(path: &Path, site: &Site) -> Result<(), Barred> {
    if site.denies(path) { Err(Barred::Secret(site.name(path))) } else { Ok(()) }
}

/// A resolved path that a command would change, or give another name.
pub fn check_control(path: &Path, site: &Site) -> Result<(), Barred> {
    let is_control = site.agent.as_ref().is_some_and(|agent| agent.is_control(path));
    if is_control { Err(Barred::Control(site.name(path))) } else { Ok(()) }
}

/// What only a survey shows.
pub fn check_effects(step: &Step, site: &Site) -> Result<(), Barred> {
    let Some(agent) = &site.agent else { return Ok(()) };
    match step.repository() {
        Some(change) if !change.helpers.is_empty() && !agent.permits.project_code => {
            Err(Barred::Helpers(change.helpers.join(", ")))
        }
        // Git writes only what a commit, the index or a stash holds under the same name.
        Some(_) => Ok(()),
        None => step.effects.changes.iter().try_for_each(|change| check_change(change, site)),
    }
}

fn check_change(change: &Change, site: &Site) -> Result<(), Barred> {
    let inputs = change.recipe.iter().flat_map(|recipe| recipe.0.inputs()).map(|found| &found.spot);
    let linked = change.source.iter().filter(|_| change.manner == Manner::Link);
    let altered: Vec<PathBuf> = change.spots().chain(linked).map(|spot| spot.path()).collect();
    altered.iter().try_for_each(|path| check_secret(path, site).and(check_control(path, site)))?;
    change.source.iter().chain(inputs).try_for_each(|spot| check_secret(&spot.path(), site))
}
