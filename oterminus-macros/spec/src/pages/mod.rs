//! The generated reference: two pages, and the data behind the site's list of commands.

mod data;
mod families;
mod map;
mod markdown;
mod search;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use crate::join::Registry;
use crate::model::{Capability, Command, Field, Form, RISKS};

const GENERATED: &str =
    "<!-- Generated from packs/ by `cargo build`. Edit the declarations, not this page. -->";

impl Registry {
    /// Each generated file's name and text. `lexicon` is the planner's, and lends the search its synonyms.
    pub fn pages(&self, lexicon: &str) -> [(&'static str, String); 3] {
        let chapters = self.chapters();
        [
            ("capability-map.md", map::page(&chapters)),
            ("command-families.md", families::page(&chapters)),
            ("registry.json", data::text(self, &chapters, lexicon)),
        ]
    }

    fn chapters(&self) -> Vec<Chapter<'_>> {
        let mut anchors = Anchors::default();
        let chapters = self.capabilities.iter().map(|capability| {
            // A command may have the name of the heading above it.
            anchors.next(&capability.label);
            let entries = self.commands.values().filter_map(|(_, command)| {
                let is_here = |form: &&Form| {
                    form.capability.as_ref().or(command.capability.as_ref()) == Some(&capability.ident)
                };
                let forms: Vec<&Form> = command.forms.iter().filter(is_here).collect();
                (!forms.is_empty()).then(|| Entry {
                    command,
                    forms,
                    platforms: self.platforms(command),
                    anchor: anchors.next(&command.name.value()),
                })
            });
            let pack = self.packs.iter().find(|pack| Some(&pack.ident) == capability.pack.as_ref());
            let pack = pack.map(|pack| pack.id.value()).unwrap_or_default();
            Chapter { capability, pack, entries: entries.collect() }
        });
        chapters.collect()
    }

    fn platforms(&self, command: &Command) -> String {
        let pack = self.home(command).map(|(_, pack)| pack.platforms.as_slice());
        let own = Some(command.platforms.as_slice()).filter(|own| !own.is_empty());
        let names = own.or(pack).unwrap_or_default().iter().map(ToString::to_string);
        listed(names, "all")
    }
}

/// A capability, as the pages show it.
struct Chapter<'a> {
    capability: &'a Capability,
    pack: String,
    entries: Vec<Entry<'a>>,
}

/// A command within one capability, with the forms that belong there.
struct Entry<'a> {
    command: &'a Command,
    forms: Vec<&'a Form>,
    platforms: String,
    /// Of its heading on the page of command families.
    anchor: String,
}

/// Names headings as the site and GitHub do: one that repeats gets a number.
#[derive(Default)]
struct Anchors(HashMap<String, usize>);

impl Anchors {
    fn next(&mut self, heading: &str) -> String {
        let mut slug = heading.to_lowercase().replace(' ', "-");
        slug.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        match *self.0.entry(slug.clone()).and_modify(|repeats| *repeats += 1).or_default() {
            0 => slug,
            repeats => format!("{slug}-{repeats}"),
        }
    }
}

/// The flags that make a milder form dangerous.
fn raising(form: &Form) -> impl Iterator<Item = &Field> {
    form.fields.iter().filter(|field| field.has("dangerous") && !form.risk_is("dangerous"))
}

fn dangerous_with(forms: &[&Form]) -> BTreeSet<String> {
    let fields = forms.iter().flat_map(|form| raising(form));
    fields.filter_map(|field| Some(field.spellings.first()?.value())).collect()
}

/// Every risk that these forms can have, the mildest first.
fn risks(forms: &[&Form]) -> Vec<&'static str> {
    let can_be =
        |form: &Form, risk: &str| form.risk_is(risk) || risk == "dangerous" && raising(form).next().is_some();
    RISKS.iter().copied().filter(|risk| forms.iter().any(|form| can_be(form, risk))).collect()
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
fn listed(items: impl Iterator<Item = String>, empty: &str) -> String {
    let items: Vec<String> = items.collect::<BTreeSet<_>>().into_iter().collect();
    if items.is_empty() { empty.into() } else { items.join(", ") }
}
