//! The model as a person meets it: the wait, `models`, `models test`, and its part of `doctor`.

use super::exit;
use super::print::{self, Sheet, Stream};
use super::spinner::Spinner;
use crate::assess::{Verdict, judge};
use crate::context::Context;
use crate::plan::Plan;
use crate::plan::model::{self, Client, Listed, Model, Server};
use crate::settings::{Planner, Settings};
use crate::{interrupt, text};

pub const WAITING: &str = "Asking the model (Ctrl-C stops)";
pub const NONE_LISTED: &str = "has no model. `ollama pull NAME` gets one.";

/// Connects only when it is asked for a plan, and shows the wait.
struct OnDemand;

impl Model for OnDemand {
    fn plan(&self, request: &str, context: &Context) -> Plan {
        let _spinner = Spinner::start(WAITING);
        Client::connect(&context.settings).map_err(model::unplanned)?.plan(request, context)
    }
}

/// The model to hand to `assess`, if the settings call for one. This contacts nothing.
pub fn planner(settings: &Settings) -> Option<&'static dyn Model> {
    is_wanted(settings).then_some(&OnDemand)
}

fn is_wanted(settings: &Settings) -> bool {
    match settings.planner {
        Planner::Builtin => false,
        Planner::Auto => settings.model.is_some(),
        Planner::Ollama | Planner::OpenAi => true,
    }
}

fn fail(reason: String) -> u8 {
    print::fail(if interrupt::pending() { exit::INTERRUPTED } else { exit::FAILED }, reason)
}

pub fn listed(settings: &Settings) -> Result<(Server, Vec<Listed>), String> {
    let server = Server::new(settings)?;
    let _spinner = Spinner::start("Asking the model's server");
    let models = server.models()?;
    Ok((server, models))
}

pub fn details(model: &Listed, settings: &Settings) -> String {
    let is_chosen = settings.model.as_ref().is_some_and(|name| model.is_named(name));
    let place = if model.is_cloud() { Some("cloud".into()) } else { model.size.map(text::size) };
    place.into_iter().chain(is_chosen.then(|| "selected".into())).collect::<Vec<_>>().join(", ")
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the server's models
    List,
    /// Ask a model for three read-only plans, and run none of them
    Test {
        /// The model, if not the selected one
        model: Option<String>,
    },
}

pub fn run(action: Option<Action>, context: &Context) -> u8 {
    match action {
        None | Some(Action::List) => list(&context.settings),
        Some(Action::Test { model }) => test(model, context),
    }
}

fn list(settings: &Settings) -> u8 {
    let (server, models) = match listed(settings) {
        Ok(found) => found,
        Err(reason) => return fail(reason),
    };
    server.warning().into_iter().for_each(print::warn);
    if models.is_empty() {
        return fail(format!("{} {NONE_LISTED}", server.address()));
    }
    let mut sheet = Sheet::new(Stream::Out);
    sheet.line(print::BOLD, format_args!("Models at {}", server.address()));
    sheet.fit(models.iter().map(|model| &model.name));
    for model in &models {
        sheet.row(print::PLAIN, &model.name, details(model, settings));
    }
    sheet.print();
    match &settings.model {
        None => print::note("None is selected. `oterminus config set model NAME` picks one."),
        Some(name) if !models.iter().any(|model| model.is_named(name)) => {
            print::warn(format_args!("The selected model, `{name}`, is not among them."));
        }
        Some(_) => {}
    }
    exit::OK
}

fn test(name: Option<String>, context: &Context) -> u8 {
    let mut context = context.clone();
    context.settings.model = name.or(context.settings.model);
    let client = match Client::connect(&context.settings) {
        Ok(client) => client,
        Err(reason) => return fail(reason),
    };
    client.warning().into_iter().for_each(print::warn);
    let probes = model::probes(&context);
    if probes.is_empty() {
        return fail("Every pack that the test asks about is disabled.".into());
    }
    print::out(format_args!("Testing `{}` at {}. Nothing is run.", client.model(), client.address()));
    let mut passed = 0;
    for probe in &probes {
        let spinner = Spinner::start(WAITING);
        let verdict = judge(client.plan(probe.request, &context), &context);
        drop(spinner);
        if interrupt::pending() {
            return exit::INTERRUPTED;
        }
        let outcome = match &verdict {
            Verdict::Accepted(plan) if plan.family() == Some(probe.family) => {
                Ok(format!("`{}`", plan.line()))
            }
            Verdict::Accepted(plan) => {
                Err(format!("`{}`, where `{}` was expected", plan.line(), probe.family))
            }
            _ => Err(verdict.reasons().join(" ")),
        };
        passed += usize::from(outcome.is_ok());
        let (style, tag) = if outcome.is_ok() { (print::GOOD, "PASS") } else { (print::BAD, "FAIL") };
        let (Ok(outcome) | Err(outcome)) = outcome;
        Sheet::new(Stream::Out).tagged(style, tag, format_args!("“{}”: {outcome}", probe.request)).print();
    }
    print::out(format_args!("{passed} of {} passed.", probes.len()));
    if passed == probes.len() { exit::OK } else { exit::FAILED }
}

/// For `doctor`: a sentence that passes, or one that warns. A model is optional, so none fails.
pub fn check(settings: &Settings) -> Result<String, String> {
    let is_used = is_wanted(settings) || settings.explain_failures && settings.model.is_some();
    if !is_used {
        return match settings.explain_failures {
            true => {
                Err("`explain_failures` is on, but no model is set. `oterminus models` lists them.".into())
            }
            false => Ok("None is in use, so the built-in planner reads English alone.".into()),
        };
    }
    let _spinner = Spinner::start("Asking the model's server");
    let client = Client::connect(settings)?;
    let found = format!("`{}` is at {}.", client.model(), client.address());
    match client.warning() {
        Some(warning) => Err(format!("{found} {warning}")),
        None => Ok(format!("{found} `oterminus models test` tries it.")),
    }
}
