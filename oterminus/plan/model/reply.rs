//! A model's reply, read into typed commands: our own layout, or a proposal of the Python release.

use std::ffi::OsString;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::answer::{NoObject, object};
use super::parameter::Parameter;
use super::unplanned;
use crate::plan::{Decision, Decline, MAX_STEPS, Origin, Plan, Proposal, Request, direct, glob};
use crate::registry::{Args, Command, Field, Form, Site, Spec, Use, quote};
use crate::text::{self, excerpt};

type Options = Map<String, Json>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    run: Option<Called>,
    then: Option<Vec<Called>>,
    thereafter: Option<Vec<Step>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `run`")]
struct Step {
    run: Called,
    then: Option<Vec<Called>>,
}

/// A glob is expanded as the plan is read, so a later step's would miss what the earlier ones make.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    Later,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `command` and `options`")]
struct Called {
    command: String,
    operation: Option<String>,
    options: Option<Options>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PythonProposal {
    mode: Option<String>,
    command_family: Option<String>,
    arguments: Option<Options>,
    command: Option<String>,
}

/// What such a proposal says about itself, which counts for nothing.
const CLAIMS: [&str; 6] =
    ["action_type", "summary", "explanation", "risk_level", "needs_confirmation", "notes"];

/// Why a reply gave no proposal.
pub enum ReplyError {
    /// The model says that no command fits.
    NoCommand,
    Invalid(String),
    /// Command text that would be refused if it were typed.
    Refused(String),
}

impl ReplyError {
    pub fn can_be_repaired(&self) -> bool {
        !matches!(self, Self::NoCommand)
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::NoCommand => "The model found no curated command for this.",
            Self::Invalid(reason) | Self::Refused(reason) => reason,
        }
    }
}

impl From<String> for ReplyError {
    fn from(reason: String) -> Self {
        Self::Invalid(reason)
    }
}

impl From<NoObject> for ReplyError {
    fn from(fault: NoObject) -> Self {
        Self::Invalid(fault.to_string())
    }
}

impl From<Misshapen> for ReplyError {
    fn from(fault: Misshapen) -> Self {
        Self::Invalid(fault.to_string())
    }
}

impl From<ReplyError> for Box<Decline> {
    fn from(fault: ReplyError) -> Self {
        let reason = excerpt(fault.reason(), 600);
        match fault {
            ReplyError::NoCommand => unplanned(format!("{reason} Reword it, or type the command.")),
            ReplyError::Invalid(_) => unplanned(format!("The model's reply is not a plan. {reason}")),
            ReplyError::Refused(_) => {
                let reason = format!("The model's command is refused. {reason}");
                Decline::new(Decision::Rejected, Origin::Model, reason).into()
            }
        }
    }
}

/// Takes any bytes.
pub fn read(reply: &[u8], site: &Site) -> Result<Proposal, ReplyError> {
    let mut json = object(reply)?;
    let steps: Vec<Step> = if json.contains_key("run") {
        let Reply { run, then, thereafter } = decode(json)?;
        let first = Step { run: run.ok_or(ReplyError::NoCommand)?, then };
        [first].into_iter().chain(thereafter.into_iter().flatten()).collect()
    } else {
        json.retain(|key, _| !CLAIMS.contains(&key.as_str()));
        let PythonProposal { mode, command_family, arguments, command } = decode(json)?;
        match (mode.as_deref(), command_family, arguments, command) {
            (None | Some("structured"), Some(command), options @ Some(_), _) => {
                vec![Step { run: Called { command, operation: None, options }, then: None }]
            }
            (_, _, None, Some(line)) => return line_of(&line, site),
            _ => return Err(String::from("It has no `run`, and neither arguments nor command text.").into()),
        }
    };
    if steps.len() > MAX_STEPS {
        return Err(direct::LineError::TooManySteps.to_string().into());
    }
    let steps = steps.into_iter().enumerate().map(|(at, Step { run, then })| {
        let turn = if at == 0 { Turn::First } else { Turn::Later };
        [run].into_iter().chain(then.into_iter().flatten()).map(|stage| command(stage, turn, site)).collect()
    });
    Ok(Proposal { steps: steps.collect::<Result<_, String>>()?, ..Proposal::new(Origin::Model, Vec::new()) })
}

/// Command text that a model wrote.
pub fn read_command(line: &str, site: &Site) -> Plan {
    Ok(line_of(line, site)?)
}

fn line_of(line: &str, site: &Site) -> Result<Proposal, ReplyError> {
    let request = Request::Line(line.into());
    let proposal = direct::check(&request).and_then(|()| direct::read(&request, Origin::Model, site));
    proposal.map_err(|error| ReplyError::Refused(error.to_string()))
}

/// The reply is JSON, but not of the layout that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("At {0}.")]
pub struct Misshapen(#[from] serde_path_to_error::Error<serde_json::Error>);

pub fn decode<T: DeserializeOwned>(json: Options) -> Result<T, Misshapen> {
    Ok(serde_path_to_error::deserialize(Json::Object(json))?)
}

fn command(stage: Called, turn: Turn, site: &Site) -> Result<Box<dyn Command>, String> {
    let spec = direct::lookup(&stage.command).map_err(|error| error.to_string())?;
    let mut options = stage.options.unwrap_or_default();
    options.extend(stage.operation.map(|operation| ("operation".into(), operation.into())));
    options.retain(|_, value| !value.is_null());
    let mut args = select(spec, &mut options)?;
    let (form, title) = (args.form, args.form.title());

    if let Some(name) = options.keys().find(|name| !Parameter::all(form).any(|it| it.answers_to(name))) {
        let names: Vec<_> = Parameter::offered(form, site.platform).iter().map(|it| it.name()).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(format!("`{title}` has no option `{name}`. It takes {names}."));
    }
    for parameter in Parameter::all(form) {
        let mut given = Vec::new();
        for (name, value) in options.iter().filter(|(name, _)| parameter.answers_to(name)) {
            given.extend(
                words(parameter, value).map_err(|problem| format!("`{name}` of `{title}` {problem}."))?,
            );
        }
        fill(&mut args, parameter, &given, turn, site)?;
    }
    args.build().map_err(|fault| fault.to_string())
}

/// Picks the form by `operation`, with the words that this implies.
fn select(spec: &'static Spec, options: &mut Options) -> Result<Args, String> {
    let has_field = |form: &Form| form.fields.iter().any(|field| field.name == "operation");
    let operation = if spec.forms.iter().any(has_field) { None } else { options.remove("operation") };
    let operations = || {
        spec.forms.iter().flat_map(|form| {
            let names = [(form.id, &[][..])].into_iter().chain(form.operations.iter().copied());
            names.filter(|(name, _)| !name.is_empty()).map(move |(name, words)| (name, form, words))
        })
    };
    let (form, words) = match (&operation, spec.forms) {
        (None, [only]) => Some((only, &[][..])),
        (None, _) => None,
        (Some(wanted), _) => {
            operations().find(|(name, ..)| wanted == name).map(|(_, form, words)| (form, words))
        }
    }
    .ok_or_else(|| {
        let names: Vec<_> = operations().map(|(name, ..)| name).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        match &operation {
            Some(given) => format!("`{}` has no operation {given}. It has {names}.", spec.name),
            None => format!("`{}` needs an `operation`, one of {names}.", spec.name),
        }
    })?;
    let mut args = Args::selected(form);
    args.apply(words, "").map_err(|fault| fault.to_string())?;
    Ok(args)
}

/// A value's words. A switch that is on has one, which is empty.
fn words(parameter: Parameter, value: &Json) -> Result<Vec<String>, &'static str> {
    let items = match (parameter.kind(), value) {
        (_, Json::Bool(false)) => return Ok(Vec::new()),
        (None, Json::Bool(true)) => return Ok(vec![String::new()]),
        (None, _) => return Err("must be true or false"),
        (Some(_), Json::Array(items)) if parameter.is_list() => items.as_slice(),
        (Some(_), one) => std::slice::from_ref(one),
    };
    let word = |item: &Json| match item {
        Json::String(word) if word.contains(text::is_hidden) => Err("holds a control character"),
        Json::String(word) => Ok(word.clone()),
        Json::Number(number) if !number.is_f64() => Ok(number.to_string()),
        _ if parameter.is_list() => Err("must be a list of strings"),
        _ => Err("must be one string or whole number"),
    };
    items.iter().map(word).collect()
}

fn fill(
    args: &mut Args,
    parameter: Parameter,
    words: &[String],
    turn: Turn,
    site: &Site,
) -> Result<(), String> {
    let applied = match parameter {
        _ if words.is_empty() => Ok(()),
        Parameter::Shorthand(shorthand) => {
            words.iter().try_for_each(|word| args.apply(shorthand.words, word))
        }
        Parameter::Expression => args.apply(&words.iter().map(String::as_str).collect::<Vec<_>>(), "{}"),
        Parameter::Field(at, field) => {
            // What the model gives beats what its operation implies.
            args.clear(at);
            let mut matched = 0;
            for word in words {
                match field.path_use() {
                    Some(usage) => {
                        let paths = paths(word, field, usage, turn, site)?;
                        matched += paths.len();
                        glob::check_total(matched).map_err(|error| error.to_string())?;
                        paths.into_iter().for_each(|path| args.push(at, path))
                    }
                    None => args.push(at, word),
                }
            }
            Ok(())
        }
    };
    applied.map_err(|fault| fault.to_string())
}

/// A path with `~` expanded. A model cannot quote, so a name with a wildcard is a glob unless
/// something has that very name.
fn paths(word: &str, field: &Field, usage: Use, turn: Turn, site: &Site) -> Result<Vec<OsString>, String> {
    if word.starts_with('-') {
        return Err(format!("The path {} starts with `-`, as an option does.", quote(word)));
    }
    let (start, rest) = match word.strip_prefix("~/") {
        _ if word == "~" => return Ok(vec![site.home.clone().into()]),
        Some(rest) => (site.home.as_path(), rest.trim_start_matches('/')),
        None => (Path::new(""), word),
    };
    let path = start.join(rest);
    if !word.contains(['*', '?']) || site.exists(&path) {
        return Ok(vec![path.into()]);
    }
    if !field.many || !usage.is_input() || usage == Use::Pack {
        return Err(format!("`{}` takes named paths, not the glob {}.", field.name, quote(word)));
    }
    if turn == Turn::Later {
        return Err(direct::LineError::LateGlob(word.into()).to_string());
    }
    Ok(glob::expand(rest, start, site)
        .map_err(|error| error.to_string())?
        .into_iter()
        .map(OsString::from)
        .collect())
}
