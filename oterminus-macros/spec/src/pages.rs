//! The generated reference: two pages, and the data behind the site's registry browser.

use std::collections::BTreeSet;

use serde_json::json;

use crate::join::Registry;
use crate::model::{Arity, Command, Field, Form, Place};
use crate::read::outer;

const GENERATED: &str =
    "<!-- Generated from packs/ by `cargo build`. Edit the declarations, not this page. -->";

impl Registry {
    /// Each generated file's name and text.
    pub fn pages(&self) -> [(&'static str, String); 3] {
        [
            ("capability-map.md", self.capability_map()),
            ("command-families.md", self.command_families()),
            ("registry.json", self.data()),
        ]
    }

    fn members<'a>(&'a self, capability: &syn::Ident) -> Vec<&'a Command> {
        let commands = self.commands.values().map(|(_, command)| command);
        commands.filter(|command| forms_in(command, capability).next().is_some()).collect()
    }

    fn platforms(&self, command: &Command) -> String {
        let pack = self.home(command).map(|(_, pack)| pack.platforms.as_slice());
        let own = Some(command.platforms.as_slice()).filter(|own| !own.is_empty());
        let names = own.or(pack).unwrap_or_default().iter().map(ToString::to_string);
        listed(names, ", ", "all")
    }

    fn capability_map(&self) -> String {
        let mut page = format!(
            "# Capability map\n\n{GENERATED}\n\n\
             | Capability ID | Label | Description | Commands | Platforms | Risk levels present \
             | Maturity levels present | Network | Notes |\n|{}\n",
            " --- |".repeat(9)
        );
        for capability in &self.capabilities {
            let members = self.members(&capability.ident);
            let commands = || members.iter().copied();
            page += &row(&[
                format!("`{}`", capability.id.value()),
                capability.label.clone(),
                capability.description.clone(),
                listed(commands().map(labelled), ", ", "—"),
                listed(commands().map(|command| self.platforms(command)), ", ", "all"),
                listed(commands().flat_map(|it| risks_in(it, &capability.ident)), ", ", "—"),
                listed(commands().map(status), ", ", "—"),
                yes(commands().any(Command::network)),
                listed(commands().flat_map(|command| command.notes.clone()), " ", "—"),
            ]);
        }
        page
    }

    fn command_families(&self) -> String {
        let mut page = format!("# Command families\n\n{GENERATED}\n");
        for capability in &self.capabilities {
            page += &format!("\n## {}\n\n{}\n", capability.label, capability.description);
            for command in self.members(&capability.ident) {
                page += &format!("\n### {}\n\n{}\n\n", command.name.value(), command.description);
                page += "| Risk | Status | Direct support | Platforms | Network |\n";
                page += "| --- | --- | --- | --- | --- |\n";
                page += &row(&[
                    listed(risks_in(command, &capability.ident).into_iter(), ", ", "—"),
                    status(command),
                    yes(command.is_direct()),
                    self.platforms(command),
                    yes(command.network()),
                ]);
                page.extend(forms_in(command, &capability.ident).map(|form| section(command, form)));
                page.extend(command.notes.iter().map(|note| format!("\nNote: {note}\n")));
            }
        }
        page
    }

    fn data(&self) -> String {
        let commands = self.commands.values().map(|(_, command)| {
            let examples = command.forms.iter().flat_map(|form| &form.examples);
            let examples = examples.map(|it| json!({"request": it.request, "command": it.line.value()}));
            let entry = json!({
                "name": command.name.value(),
                "description": command.description,
                "capability": self.home(command).map(|(capability, _)| &capability.label),
                "risks": risks(command).collect::<BTreeSet<_>>(),
                "status": status(command),
                "platforms": self.platforms(command),
                "network": command.network(),
                "builtin": command.builtin.is_some(),
                "examples": examples.collect::<Vec<_>>(),
            });
            format!("  {entry}")
        });
        format!("[\n{}\n]\n", commands.collect::<Vec<_>>().join(",\n"))
    }
}

fn forms_in<'a>(command: &'a Command, capability: &syn::Ident) -> impl Iterator<Item = &'a Form> {
    command
        .forms
        .iter()
        .filter(|form| form.capability.as_ref().or(command.capability.as_ref()) == Some(capability))
}

fn risks_in(command: &Command, capability: &syn::Ident) -> Vec<String> {
    forms_in(command, capability).flat_map(|form| &form.risk).map(ToString::to_string).collect()
}

fn labelled(command: &Command) -> String {
    format!("`{}`{}", command.name.value(), if command.builtin.is_some() { " (built in)" } else { "" })
}

fn section(command: &Command, form: &Form) -> String {
    let mut text = String::new();
    if let (Some(variant), Some(risk)) = (&form.variant, &form.risk) {
        let title = match form.subcommand.join(" ") {
            words if words.is_empty() => variant.to_string(),
            words => format!("{} {words}", command.name.value()),
        };
        text += &format!("\n**{title}** ({risk}). {}\n", form.description);
    }
    if let (Some(takes), Some(gives)) = (&form.takes, &form.gives) {
        text += &format!("\nBuilt in. It takes {takes} from a pipe, and gives {gives}.\n");
    }
    if form.has("irreversible").is_some() {
        text += "\nIt cannot be undone, and needs the strong confirmation.\n";
    }
    if !form.fields.is_empty() {
        text += "\n| Flag or operand | Meaning |\n| --- | --- |\n";
        text.extend(form.fields.iter().map(|field| row(&[usage(field), meaning(field)])));
    }
    if !form.examples.is_empty() {
        text += "\nExamples:\n\n";
    }
    for example in &form.examples {
        let request = example.request.as_ref().map(|request| format!(": “{request}”"));
        text += &format!("- `{}`{}\n", example.line.value(), request.unwrap_or_default());
    }
    text
}

fn usage(field: &Field) -> String {
    let name = field.ident.to_string().to_uppercase();
    let more = if field.arity == Arity::Many { "…" } else { "" };
    let flags = field.spellings.iter().map(|flag| format!("`{}`", flag.value()));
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
    let code = |words: &[String]| listed(words.iter().map(|word| format!("`{word}`")), ", ", "");
    let platforms = listed(field.platforms.iter().map(ToString::to_string), ", ", "");
    let facts = [
        (field.required && field.place == Place::Flag && field.default.is_none(), "Required.".into()),
        (field.has("dangerous"), "Raises the risk to dangerous.".into()),
        (field.has("implied"), "The default is the current folder.".into()),
        (!platforms.is_empty(), format!("Only on {platforms}.")),
        (!field.except.is_empty(), format!("Never {}.", code(&field.except))),
        (!field.dangerous_targets.is_empty(), format!("Never {}.", code(&field.dangerous_targets))),
        (
            !field.forbidden_prefixes.is_empty(),
            format!("Never starts with {}.", code(&field.forbidden_prefixes)),
        ),
    ];
    let facts = facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact));
    facts.fold(field.help.clone(), |text, fact: String| format!("{text} {fact}"))
}

fn risks(command: &Command) -> impl Iterator<Item = String> {
    command.forms.iter().filter_map(|form| Some(form.risk.as_ref()?.to_string()))
}

fn status(command: &Command) -> String {
    match &command.maturity {
        Some(maturity) if command.executable() || command.is("blocked") => maturity.to_string(),
        _ => "planned (metadata only)".into(),
    }
}

fn yes(value: bool) -> String {
    if value { "yes" } else { "no" }.into()
}

/// The distinct items in order, or `empty` if there are none.
fn listed(items: impl Iterator<Item = String>, separator: &str, empty: &str) -> String {
    let items: Vec<String> = items.collect::<BTreeSet<_>>().into_iter().collect();
    if items.is_empty() { empty.into() } else { items.join(separator) }
}

fn row(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}
