//! The page of command families: each command's facts, forms, flags and examples.

use super::markdown::{code, heading_row, prose, row};
use super::{Chapter, Entry, GENERATED, dangerous_with, listed, risks, status, yes};
use crate::model::{Arity, Command, Example, Field, Form, Place};
use crate::read::outer;

const INTRODUCTION: &str = "Each command, with its flags and examples. \
    The [legend](capability-map.md#legend) explains the line of facts under a name.";

pub fn page(chapters: &[Chapter]) -> String {
    let mut page = format!("# Command families\n\n{GENERATED}\n\n{INTRODUCTION}\n");
    for Chapter { capability, entries, .. } in chapters {
        page += &format!("\n## {}\n\n{}\n", prose(&capability.label), prose(&capability.description));
        for entry @ Entry { command, forms, .. } in entries {
            page += &format!("\n### {}\n\n{}\n", command.name.value(), prose(&command.description));
            page += &format!("\n{}\n", facts(entry));
            page.extend(forms.iter().map(|form| section(command, form)));
            page.extend(command.notes.iter().map(|note| format!("\nNote: {}\n", prose(note))));
        }
    }
    page
}

fn facts(Entry { command, forms, platforms, .. }: &Entry) -> String {
    let flags: Vec<String> = dangerous_with(forms).iter().map(|flag| code(flag)).collect();
    let condition = if flags.is_empty() { String::new() } else { format!(" with {}", flags.join(" or ")) };
    let facts = [
        ("Risk", risks(forms).join(", ") + &condition),
        ("Maturity", status(command)),
        ("Direct support", yes(command.is_direct())),
        ("Platforms", platforms.clone()),
        ("Network", yes(command.network())),
    ];
    facts.map(|(name, value)| format!("{name}: **{value}**")).join(" · ")
}

fn section(command: &Command, form: &Form) -> String {
    let mut text = String::new();
    if let (Some(_), Some(risk)) = (&form.variant, &form.risk) {
        text += &format!("\n**{}** ({risk}). {}\n", code(&title(command, form)), prose(&form.description));
    }
    if let (Some(takes), Some(gives)) = (&form.takes, &form.gives) {
        text += &format!("\nBuilt in. It takes {takes} from a pipe, and gives {gives}.\n");
    }
    if form.has("irreversible").is_some() {
        text += "\nIt cannot be undone, and needs the strong confirmation.\n";
    }
    if !form.fields.is_empty() {
        text += &format!("\n{}", heading_row(&["Flag or operand", "Meaning"]));
        text.extend(form.fields.iter().map(|field| row(&[usage(field), meaning(field)])));
    }
    let examples: String = form.examples.iter().filter_map(|it| example(command, it)).collect();
    if !examples.is_empty() {
        text += &format!("\nExamples:\n\n{examples}");
    }
    text
}

/// The words that pick a form.
fn title(command: &Command, form: &Form) -> String {
    let switches = form.fields.iter().filter(|field| field.has("selects"));
    let mut words = vec![command.name.value()];
    words.extend(form.subcommand.iter().cloned());
    words.extend(switches.filter_map(|field| Some(field.spellings.first()?.value())));
    words.join(" ")
}

/// Only what a person can type: a command that cannot be typed shows just its request.
fn example(command: &Command, example: &Example) -> Option<String> {
    let line = command.is_direct().then(|| code(&example.line.value()));
    let request = example.request.as_deref().map(code);
    let ways: Vec<String> = [request, line].into_iter().flatten().collect();
    (!ways.is_empty()).then(|| format!("- {}\n", ways.join(" or ")))
}

fn usage(field: &Field) -> String {
    let name = field.ident.to_string().to_uppercase();
    let more = if field.arity == Arity::Many { "…" } else { "" };
    let flags = field.spellings.iter().map(|flag| code(&flag.value()));
    let flags = flags.collect::<Vec<_>>().join(", ");
    let value = field.value.as_ref().and_then(outer).map(|(kind, _)| match kind.ends_with("Path") {
        true => " `PATH`",
        false => " `VALUE`",
    });
    match field.place {
        Place::Passthrough => "other options".into(),
        Place::Flag | Place::Term => flags + value.unwrap_or_default(),
        Place::Either => format!("`{name}`, or {flags} `{name}`"),
        Place::Operand if field.required => format!("`{name}{more}`"),
        Place::Operand => format!("`[{name}{more}]`"),
    }
}

fn meaning(field: &Field) -> String {
    let spans = |words: &[String]| listed(words.iter().map(|word| code(word)), "");
    let platforms = listed(field.platforms.iter().map(ToString::to_string), "");
    let facts = [
        (field.required && field.place == Place::Flag && field.default.is_none(), "Required.".into()),
        (field.has("dangerous"), "Raises the risk to dangerous.".into()),
        (field.has("implied"), "The default is the current folder.".into()),
        (!platforms.is_empty(), format!("Only on {platforms}.")),
        (!field.except.is_empty(), format!("Never {}.", spans(&field.except))),
        (!field.dangerous_targets.is_empty(), format!("Never {}.", spans(&field.dangerous_targets))),
        (
            !field.forbidden_prefixes.is_empty(),
            format!("Never starts with {}.", spans(&field.forbidden_prefixes)),
        ),
    ];
    let facts = facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact));
    facts.fold(prose(&field.help), |text, fact: String| format!("{text} {fact}"))
}
