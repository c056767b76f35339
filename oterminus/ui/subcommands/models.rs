//! The model as a person meets it: the wait, `models` and `models test`.

use std::fmt::Display;

use crate::assess::{Verdict, judge};
use crate::context::Context;
use crate::plan::Plan;
use crate::plan::model::{self, Client, Listed, Model, Server, ServerError};
use crate::settings::{Planner, Settings};
use crate::ui::console::exit;
use crate::ui::console::print::{self, Sheet, Stream};
use crate::ui::console::spinner::Spinner;
use crate::{interrupt, text};

pub const WAITING: &str = "Asking the model (Ctrl-C stops)";
pub const LISTING: &str = "Asking the model's server";

/// Why there is no model to choose from.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("{address} has no model. `ollama pull NAME` gets one.")]
    Empty { address: String },
}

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

/// Whether English may go to a model.
pub fn is_wanted(settings: &Settings) -> bool {
    match settings.planner {
        Planner::Builtin => false,
        Planner::Auto => settings.model.is_some(),
        Planner::Ollama | Planner::OpenAi => true,
    }
}

fn fail(reason: impl Display) -> u8 {
    print::fail(if interrupt::pending() { exit::INTERRUPTED } else { exit::FAILED }, reason)
}

pub fn listed(settings: &Settings) -> Result<(Server, Vec<Listed>), ListError> {
    let server = Server::new(settings)?;
    let _spinner = Spinner::start(LISTING);
    let models = server.models()?;
    Ok((server, models))
}

pub fn details(model: &Listed, settings: &Settings) -> String {
    let is_chosen = settings.model.as_ref().is_some_and(|name| model.is_named(name));
    let place = if model.is_cloud() { Some("cloud".into()) } else { model.size.map(text::size) };
    place.into_iter().chain(is_chosen.then(|| "selected".into())).collect::<Vec<_>>().join(", ")
}

/// What `oterminus models` is asked to do.
#[derive(clap::Subcommand)]
pub enum ModelsAction {
    /// List the server's models
    List,
    /// Ask a model for three read-only plans, and run none of them
    Test {
        /// The model, if not the selected one
        model: Option<String>,
    },
}

pub fn run(action: Option<ModelsAction>, context: &Context) -> u8 {
    match action {
        None | Some(ModelsAction::List) => list(&context.settings),
        Some(ModelsAction::Test { model }) => test(model, context),
    }
}

fn list(settings: &Settings) -> u8 {
    let (server, models) = match listed(settings) {
        Ok(found) => found,
        Err(reason) => return fail(reason),
    };
    server.warning().into_iter().for_each(print::warn);
    if models.is_empty() {
        return fail(ListError::Empty { address: server.address().into() });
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
        return fail("Every pack that the test asks about is disabled.");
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
        let (passes, outcome) = match &verdict {
            Verdict::Accepted(plan) if plan.family() == Some(probe.family) => {
                (true, format!("`{}`", plan.line()))
            }
            Verdict::Accepted(plan) => {
                (false, format!("`{}`, where `{}` was expected", plan.line(), probe.family))
            }
            _ => (false, verdict.reasons().join(" ")),
        };
        passed += usize::from(passes);
        let (style, tag) = if passes { (print::GOOD, "PASS") } else { (print::BAD, "FAIL") };
        Sheet::new(Stream::Out).tagged(style, tag, format_args!("“{}”: {outcome}", probe.request)).print();
    }
    print::out(format_args!("{passed} of {} passed.", probes.len()));
    if passed == probes.len() { exit::OK } else { exit::FAILED }
}
