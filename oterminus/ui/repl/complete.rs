//! Tab in the REPL: directives, capabilities, commands, their flags, and paths.

use rustyline::completion::{Completer, FilenameCompleter, Pair, unescape};

use super::directive;
use crate::context::Context;
use crate::plan::THEN;
use crate::registry::{Form, Spec, Trait, quote};
use crate::text;
use crate::ui::cli;
use crate::ui::subcommands::discover;

/// More than anyone would page through. The editor cannot list 65,536.
const MOST_PATHS: usize = 2000;

/// The line editor's helper. Its context says which commands are offered.
pub struct Completion(pub Context);

impl rustyline::Helper for Completion {}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

/// A word, and what it means.
type Choice = (String, String);

fn choice(word: impl ToString, meaning: impl ToString) -> Choice {
    (word.to_string(), meaning.to_string())
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let line = &line[..end];
        let start = line.rfind([' ', '|']).map_or(0, |at| at + 1);
        let (earlier, stage) = line[..start].rsplit_once('|').unwrap_or(("", &line[..start]));
        let mut words: Vec<&str> = stage.split_whitespace().collect();
        let then = words.iter().rposition(|word| *word == THEN);
        words.drain(..then.map_or(0, |at| at + 1));
        let is_first = earlier.is_empty() && then.is_none();
        let is_flag = line[start..].starts_with('-');
        let mut choices =
            if is_first { self.in_line(&words, is_flag) } else { self.in_stage(&words, is_flag) };
        let typed = &line[start..];
        choices.retain(|(word, _)| {
            word.starts_with(typed) || !is_flag && word.starts_with(&typed.to_lowercase())
        });
        choices.sort_by_key(|(word, _)| (word.starts_with("--"), word.to_lowercase(), word.clone()));
        choices.dedup_by(|one, other| one.0 == other.0);
        if choices.is_empty() {
            let only_folders =
                self.spec(&words).is_some_and(|it| it.forms.iter().all(|it| it.has(Trait::ChangesFolder)));
            return paths(line, only_folders);
        }
        let width = choices.iter().map(|(word, _)| word.len()).max().unwrap_or(0);
        let pair = |(word, meaning): Choice| Pair {
            display: format!("{word:width$}  {meaning}").trim_end().into(),
            replacement: word + " ",
        };
        Ok((start, choices.into_iter().map(pair).collect()))
    }
}

impl Completion {
    fn spec(&self, words: &[&str]) -> Option<&'static Spec> {
        discover::offered(&self.0).find(|spec| spec.direct && words.first() == Some(&spec.name))
    }

    /// What may follow these words at the start of a line.
    fn in_line(&self, words: &[&str], is_flag: bool) -> Vec<Choice> {
        let lower = words.join(" ").to_lowercase();
        let capabilities = discover::offered_capabilities(&self.0).map(|it| choice(it.id, it.description));
        let commands = discover::offered(&self.0).map(|spec| choice(spec.name, discover::summary(spec)));
        let mut choices =
            directive::next_words(&lower).map(|(word, about)| choice(word, about)).collect::<Vec<_>>();
        choices.extend(subcommands(&lower));
        match lower.split(' ').collect::<Vec<_>>()[..] {
            ["help"] => {
                choices.extend(commands.chain(capabilities).chain([choice(discover::CAPABILITIES_TOPIC, "")]))
            }
            ["examples"] => choices.extend(capabilities),
            [directive::DRY_RUN | directive::EXPLAIN, ..] => {
                choices.extend(self.in_stage(&words[1..], is_flag))
            }
            _ => choices.extend(self.in_stage(words, is_flag)),
        }
        choices
    }

    /// What may follow these words of a command.
    fn in_stage(&self, words: &[&str], is_flag: bool) -> Vec<Choice> {
        let Some((_, rest)) = words.split_first() else {
            let direct = discover::offered(&self.0).filter(|spec| spec.direct);
            return direct.map(|spec| choice(spec.name, discover::summary(spec))).collect();
        };
        let forms = self.spec(words).map_or(&[][..], |spec| spec.forms);
        let chosen = forms.iter().filter(|form| rest.starts_with(form.subcommand));
        let fields = chosen.flat_map(|form| discover::flags(form, self.0.site.platform));
        if is_flag {
            return fields
                .flat_map(|field| field.spellings.iter().map(|flag| choice(flag, field.help)))
                .collect();
        }
        let awaited = fields.filter(|field| rest.last().is_some_and(|last| field.spellings.contains(last)));
        let values = awaited.filter_map(|field| field.value).flat_map(|value| value.choices);
        let next = |form: &Form| Some(choice(form.subcommand.strip_prefix(rest)?.first()?, form.description));
        values.map(|value| choice(value, "")).chain(forms.iter().filter_map(next)).collect()
    }
}

/// The next word of one of our own subcommands.
fn subcommands(words: &str) -> Vec<Choice> {
    let top = cli::command();
    let mut path = words.split_whitespace();
    let Some(command) = path.try_fold(&top, |command, word| command.find_subcommand(word)) else {
        return Vec::new();
    };
    let named =
        command.get_subcommands().filter(|it| !words.is_empty() || cli::serves_the_repl(it.get_name()));
    let named =
        named.map(|it| choice(it.get_name(), it.get_about().map(ToString::to_string).unwrap_or_default()));
    let values = command.get_positionals().take(1).flat_map(clap::Arg::get_possible_values);
    named.chain(values.map(|value| choice(value.get_name(), ""))).collect()
}

fn paths(line: &str, only_folders: bool) -> rustyline::Result<(usize, Vec<Pair>)> {
    // The apostrophe of "what's" opens no quote.
    let (before, word) = line.split_at(line.rfind(' ').unwrap_or(0));
    let line = before.replace("'s ", "_s ").replace("n't", "n_t");
    let line = line.strip_suffix("'s").map_or(line.clone(), |rest| format!("{rest}_s")) + word;
    let (start, mut pairs) = FilenameCompleter::new().complete_path(&line, line.len())?;
    let wants_hidden = line[start..].rsplit('/').next().is_some_and(|name| name.starts_with('.'));
    pairs.retain(|pair| {
        (wants_hidden || !pair.display.starts_with('.'))
            && (!only_folders || pair.replacement.ends_with('/'))
            // A request cannot hold such a name, and a terminal would obey it.
            && !pair.replacement.contains(text::is_hidden)
    });
    // The first and the last decide what all have in common.
    if pairs.len() > MOST_PATHS {
        pairs.drain(MOST_PATHS - 1..pairs.len() - 1);
    }
    if !line[..start].ends_with(['\'', '"']) {
        for pair in &mut pairs {
            // The editor escapes the other characters that our splitter acts on.
            let escape = |c: char| if ")*?[#".contains(c) { format!("\\{c}") } else { c.into() };
            pair.replacement = pair.replacement.chars().map(escape).collect();
        }
        // A finished name is quoted, which reads well in English too.
        if let [Pair { replacement, .. }] = &mut pairs[..]
            && replacement.contains('\\')
            && !replacement.ends_with('/')
            && !replacement.contains(['~', '\''])
        {
            *replacement = quote(&*unescape(replacement, Some('\\')));
        }
    }
    Ok((start, pairs))
}
