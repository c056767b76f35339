//! The words that find a command on the site, besides its name, description and examples.

use std::collections::BTreeSet;

use crate::model::Command;
use crate::pattern::{Item, Presence};

/// Its flags and subcommands, and what its phrases and its forms' descriptions say.
pub fn words(command: &Command) -> BTreeSet<String> {
    let mut words: BTreeSet<String> = phrase_words(command).map(|word| word.replace('_', " ")).collect();
    for form in &command.forms {
        words.extend(form.subcommand.iter().chain(&form.words).cloned());
        words.extend(form.fields.iter().flat_map(|field| &field.spellings).map(syn::LitStr::value));
        words.extend(form.variant.as_ref().map(|_| form.description.clone()));
    }
    words
}

/// Without the words that a request must lack, which say what the command is not for.
fn phrase_words(command: &Command) -> impl Iterator<Item = &String> {
    let phrases = command.forms.iter().flat_map(|form| &form.phrases);
    let parts = phrases.flat_map(|phrase| &phrase.pattern.parts);
    let parts = parts.filter(|part| !matches!(part.presence, Presence::Absent));
    parts.flat_map(|part| &part.items).flat_map(|(item, _)| match item {
        Item::Words(words) => words.as_slice(),
        _ => &[],
    })
}

/// The lexicon's groups of words that mean the same, each with its meaning first.
pub struct Thesaurus<'a>(Vec<Vec<&'a str>>);

impl<'a> Thesaurus<'a> {
    /// Takes the lines that are headed by some command's verb. Others may be classes, such as the fillers.
    pub fn new<'b>(lexicon: &'a str, commands: impl Iterator<Item = &'b Command>) -> Self {
        let verbs: BTreeSet<String> = commands.map(verb).collect();
        let lines = lexicon.lines().filter_map(|line| line.split_once(':'));
        let lines = lines.filter(|(meaning, _)| verbs.contains(*meaning));
        Self(
            lines
                .map(|(meaning, words)| [meaning].into_iter().chain(words.split_whitespace()).collect())
                .collect(),
        )
    }

    /// Other words for the command's name, and for the verb that its description starts with.
    pub fn synonyms(&self, command: &Command) -> BTreeSet<String> {
        let own = [command.name.value(), verb(command)];
        let groups = self.0.iter().filter(|group| own.iter().any(|word| group.contains(&word.as_str())));
        groups.flatten().filter(|word| !word.contains('_')).map(ToString::to_string).collect()
    }
}

fn verb(command: &Command) -> String {
    command.description.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase()
}
