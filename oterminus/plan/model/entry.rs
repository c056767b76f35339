//! One command as a model is told of it, with its examples as replies.

use std::ffi::OsString;

use serde_json::{Map, Value as Json, json};

use super::parameter::{EXPRESSION, Parameter};
use crate::packs;
use crate::registry::{self, Example, Form, Kind, Mark, Medium, Place, Platform, Shorthand, Trait, Writer};

/// One form: what it does, its options and its examples.
pub fn entry(form: &'static Form, platform: Platform) -> String {
    let operation = if form.id.is_empty() { String::new() } else { format!(", operation {}", form.id) };
    let network = if form.has(Trait::Network) { " [network]" } else { "" };
    let filter = match form.ports.map(|ports| (ports.takes, ports.gives)) {
        Some((Medium::Nothing, Medium::Files)) => " [selects]",
        Some((Medium::Files, _)) => " [takes files]",
        Some((Medium::Rows, _)) => " [takes rows]",
        _ if form.marked(Mark::Piped).is_some() => " [filter]",
        _ => "",
    };
    let mut lines =
        vec![format!("\n## {}{operation}{network}{filter}: {}", form.spec.name, form.description)];
    lines.extend(Parameter::offered(form, platform).into_iter().map(|it| option(it, form, platform)));
    lines.extend(form.examples.iter().filter_map(|example| {
        let stages: Option<Vec<_>> = typed(example)?.iter().map(|it| stage(it, platform)).collect();
        let stages = stages?;
        let (run, then) = stages.split_first()?;
        let reply = if then.is_empty() { json!({"run": run}) } else { json!({"run": run, "then": then}) };
        Some(format!("Request: {}\nReply: {reply}", example.request?))
    }));
    lines.join("\n")
}

pub fn option(parameter: Parameter, form: &Form, platform: Platform) -> String {
    let one = match parameter.kind() {
        None => "true".into(),
        Some(Kind::Number) => "integer".into(),
        Some(Kind::Choice) => parameter.choices().join("|"),
        Some(_) => "string".into(),
    };
    let shape = if parameter.is_list() { format!("[{one}]") } else { one };
    let help = match parameter {
        Parameter::Field(_, field) => field.help.into(),
        Parameter::Shorthand(Shorthand { words, .. }) => {
            let field = form.fields.iter().find(|field| field.spellings.first() == words.first());
            format!("As `{}`. {}", words.join(" ").replace("{}", "X"), field.map_or("", |field| field.help))
        }
        Parameter::Expression => {
            let terms =
                form.fields.iter().filter(|field| field.place == Place::Term && field.runs_on(platform));
            let terms = terms.filter(|field| !field.has(Mark::Dangerous));
            let terms: Vec<_> = terms.filter_map(|field| field.spellings.first().copied()).collect();
            format!("Further tests and their values, a word an item, from: {}", terms.join(" "))
        }
    };
    format!("{}{}: {shape}. {help}", parameter.name(), if parameter.is_required() { "*" } else { "" })
}

/// The stages of an example.
pub(super) fn typed(example: &Example) -> Option<Vec<Writer>> {
    let parse = |words: &[String]| {
        let (name, rest) = words.split_first()?;
        let rest: Vec<OsString> = rest.iter().map(Into::into).collect();
        Some(registry::parse(packs::command(name)?, &rest, false).ok()?.write())
    };
    shlex::split(example.line)?.split(|word| word == "|").map(parse).collect()
}

/// A command as a model would give it, unless it has an argument that is not offered.
pub(super) fn stage(typed: &Writer, platform: Platform) -> Option<Json> {
    let offered = Parameter::offered(typed.form, platform);
    let mut options = Map::new();
    for argument in typed.arguments.iter().filter(|argument| !argument.field.has(Mark::Selects)) {
        let is_term = argument.field.place == Place::Term;
        let name = if is_term { EXPRESSION } else { argument.field.name };
        let parameter = offered.iter().find(|parameter| parameter.name() == name)?;
        let value = argument.value.as_ref().map(|word| word.to_string_lossy()).map(|word| {
            let number = word.parse::<u64>().ok().filter(|_| parameter.kind() == Some(Kind::Number));
            number.map_or(json!(word), Json::from)
        });
        if parameter.is_list() && parameter.kind().is_some() {
            let list = options.entry(name).or_insert(json!([])).as_array_mut()?;
            list.extend(is_term.then(|| json!(argument.flag(Platform::Linux))).into_iter().chain(value));
        } else {
            options.insert(name.into(), value.unwrap_or(Json::Bool(true)));
        }
    }
    let mut stage = json!({"command": typed.form.spec.name});
    if !typed.form.id.is_empty() {
        stage["operation"] = typed.form.id.into();
    }
    if !offered.is_empty() {
        stage["options"] = options.into();
    }
    Some(stage)
}
