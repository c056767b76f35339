//! `registry.json`: one object for each command. Later releases may add fields, and take none away.

use serde_json::json;

use super::search::{self, Thesaurus};
use super::{Chapter, dangerous_with, risks, status};
use crate::join::Registry;
use crate::model::Form;

pub fn text(registry: &Registry, chapters: &[Chapter], lexicon: &str) -> String {
    let commands = || registry.commands.values().map(|(_, command)| command);
    let thesaurus = Thesaurus::new(lexicon, commands());
    let objects = commands().map(|command| {
        let home = registry.home(command).map(|(capability, _)| &capability.label);
        let places = chapters.iter().filter_map(|chapter| {
            let entry =
                chapter.entries.iter().find(|entry| entry.command.name.value() == command.name.value())?;
            Some((&chapter.capability.label, &entry.anchor))
        });
        let (capabilities, anchors): (Vec<_>, Vec<_>) = places.unzip();
        let forms: Vec<&Form> = command.forms.iter().collect();
        let examples = forms.iter().flat_map(|form| &form.examples);
        let examples = examples.map(|it| json!({"request": it.request, "command": it.line.value()}));
        let object = json!({
            "name": command.name.value(),
            "description": command.description,
            "capability": home,
            "capabilities": capabilities,
            "anchor": anchors.first(),
            "risks": risks(&forms),
            "dangerous_with": dangerous_with(&forms),
            "status": status(command),
            "direct": command.is_direct(),
            "platforms": registry.platforms(command),
            "network": command.network(),
            "builtin": command.builtin.is_some(),
            "examples": examples.collect::<Vec<_>>(),
            "synonyms": thesaurus.synonyms(command),
            "words": search::words(command),
        });
        format!("  {object}")
    });
    format!("[\n{}\n]\n", objects.collect::<Vec<_>>().join(",\n"))
}
