//! The tools: their arguments, and their descriptions, which the registry fills in.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::reply::Refusal;
use crate::agent::Agent;
use crate::context::Context;
use crate::packs::COMMANDS;
use crate::plan::MAX_STEPS;
use crate::registry::{Form, Risk, Trait, choice, quote};
use crate::validate::open_forms;

choice! {
    /// What a client can call, by its name in the protocol.
    pub enum Tool { Help = "help", Inspect = "inspect", Plan = "plan", Apply = "apply", Undo = "undo" }
}

/// A tool with its arguments. An unknown argument is refused, so none can seem to set anything.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    Help { command: Option<String> },
    Inspect { request: String },
    Plan { request: Option<String>, steps: Option<Vec<String>> },
    Apply { handle: String },
    Undo { id: Option<u64> },
}

impl Call {
    pub fn new(tool: Tool, arguments: JsonObject) -> Result<Self, Refusal> {
        Ok(serde_json::from_value(json!({ tool.as_str(): arguments }))?)
    }
}

/// Whether `inspect` takes it.
pub fn is_question(form: &Form) -> bool {
    form.risk == Risk::Safe && !form.has(Trait::Network)
}

/// What a client tells its model about the server as a whole.
pub fn instructions(agent: &Agent, context: &Context) -> String {
    let roots: Vec<String> = agent.roots.iter().map(quote).collect();
    format!(
        "OTerminus runs curated commands with no shell, in a sandbox. Read with `inspect`. To change files, call \
         `plan`, check its preview, and call `apply`; `undo` takes a change back. Paths start from {}, and must \
         lie inside {}.",
        quote(&context.site.cwd),
        roots.join(" or ")
    )
}

pub fn list(agent: &Agent, context: &Context) -> Vec<model::Tool> {
    let tools = [Tool::Help, Tool::Inspect, Tool::Plan, Tool::Apply, Tool::Undo];
    let describe = |tool: Tool| {
        model::Tool::new(tool.as_str(), tool.description(context), tool.schema())
            .annotate(tool.annotations(agent))
    };
    tools.map(describe).into()
}

impl Tool {
    fn description(self, context: &Context) -> String {
        match self {
            Self::Help => {
                "Lists the commands. Given a command, shows its flags and examples. A flag that is not \
                listed is refused."
                    .into()
            }
            Self::Inspect => format!(
                "Runs a request that only reads, on this machine, and returns up to {} characters of its output. \
                 There is no shell: quotes, globs and `|` work; redirection, `;`, `&&` and variables do not. \
                 Commands: {}.",
                context.settings.max_output_chars,
                commands(context, is_question)
            ),
            Self::Plan => format!(
                "Previews a change, and changes nothing. Returns the effects, any diff, and a handle for `apply`. \
                 Commands: {}.",
                commands(context, |form| !is_question(form))
            ),
            Self::Apply => {
                "Runs the plan behind a handle, once, if the person confirms it and the files are still \
                as the preview showed them."
                    .into()
            }
            Self::Undo => {
                "Takes back a change that `apply` made, if the person confirms and its files have not \
                changed since."
                    .into()
            }
        }
    }

    fn schema(self) -> JsonObject {
        let text = |description: &str| json!({ "type": "string", "description": description });
        let request = || text("A command line, or plain English.");
        let (properties, required): (Json, &[&str]) = match self {
            Self::Help => (json!({ "command": text("A command's name. Leave it out for the list.") }), &[]),
            Self::Inspect => (json!({ "request": request() }), &["request"]),
            Self::Plan => {
                let steps = json!({
                    "type": "array", "items": { "type": "string" }, "minItems": 1, "maxItems": MAX_STEPS,
                    "description": "In place of `request`: command lines that run in turn, with one confirmation and one undo.",
                });
                (json!({ "request": request(), "steps": steps }), &[])
            }
            Self::Apply => (json!({ "handle": text("As `plan` gave it.") }), &["handle"]),
            Self::Undo => {
                let description = "The `undo_id` that `apply` gave. Leave it out for the last change.";
                (json!({ "id": { "type": "integer", "minimum": 1, "description": description } }), &[])
            }
        };
        let schema = [
            ("type", "object".into()),
            ("properties", properties),
            ("required", required.into()),
            ("additionalProperties", false.into()),
        ];
        schema.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    fn annotations(self, Agent { permits, .. }: &Agent) -> ToolAnnotations {
        let changes = matches!(self, Self::Apply | Self::Undo);
        let reaches_out = self == Self::Apply && (permits.network || permits.project_code);
        // A handle is spent by its first use, but each bare `undo` goes one change further back.
        let hints = ToolAnnotations::new().idempotent(self != Self::Undo);
        hints.read_only(!changes).destructive(changes).open_world(reaches_out)
    }
}

/// The titles of the wanted forms. A built-in is known to no model, so it comes with an example.
fn commands(context: &Context, is_wanted: fn(&Form) -> bool) -> String {
    let Context { site, settings, .. } = context;
    let offered = COMMANDS.iter().filter(|spec| settings.offers(spec, site));
    let forms = offered.flat_map(|spec| open_forms(spec, site));
    let forms = forms.filter(|form| is_wanted(form) && form.risk <= settings.policy_mode);
    let mut titles: Vec<(String, &Form)> = forms.map(|form| (form.title(), form)).collect();
    titles.sort_by(|one, other| one.0.cmp(&other.0));
    titles.dedup_by(|one, other| one.0 == other.0);
    let entry = |(title, form): (String, &Form)| match form.examples.first() {
        Some(example) if !form.spec.direct => {
            format!("{title} (say “{}”)", example.request.unwrap_or_default())
        }
        Some(example) if form.ports.is_some() => format!("{title} (`{}`)", example.line),
        _ => title,
    };
    let entries: Vec<String> = titles.into_iter().map(entry).collect();
    if entries.is_empty() { "none, under the person's settings".into() } else { entries.join(", ") }
}
