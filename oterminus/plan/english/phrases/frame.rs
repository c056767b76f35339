//! A phrase that fits, and the values that the rest of the request gives its form.

use oterminus_macros::pattern;

use crate::meaning::{Op, Unit};
use crate::plan::english::files::rights;
use crate::plan::english::matcher::{Filled, Scope};
use crate::plan::english::scan::Scan;
use crate::plan::english::words::Words;
use crate::registry::{Class, Form, Kind, Phrase, Trait, Use};

/// A form in the filling.
pub struct Frame<'a> {
    pub scan: Scan<'a>,
    pub form: &'static Form,
    pub values: Vec<Filled>,
}

impl Frame<'_> {
    pub fn with_use(&self, wanted: impl Fn(Use) -> bool) -> impl Iterator<Item = &Filled> {
        self.values.iter().filter(move |value| value.path_use(self.form).is_some_and(&wanted))
    }

    /// A literal's words after its first may be the request's own.
    pub fn unquoted_tails(&self) -> Words {
        let literals = self.values.iter().filter(|value| value.class == Some(Class::Literal));
        literals.map(|value| value.words - Words::one(value.words.start())).collect()
    }

    /// A word beside a literal may belong to it, however idle it is elsewhere: the first `in` of "change
    /// Sign in to Log in", or the second `milk` of "replace milk with oat milk".
    pub fn edges_of_literals(&self) -> Words {
        let sentence = self.scan.sentence;
        let literals = self.literals().filter(|at| !sentence.tokens[at].quoted);
        let is_before = |at: usize| literals.has(at + 1) && !sentence.tokens[at].pause;
        let is_after = |at: usize| at > 0 && literals.has(at - 1) && !sentence.tokens[at - 1].pause;
        let is_an_echo = |at: usize| {
            !sentence.is_little(at) && literals.iter().any(|own| sentence.lower(own) == sentence.lower(at))
        };
        // "Join now in index.html"
        let is_an_adverb = |at: usize| {
            sentence.fillers.has(at)
                && !sentence.is(at, "only|just|please|also|too|all")
                && sentence.is(at + 1, "in|to|with")
        };
        self.scan.free().filter(|at| {
            is_after(at) && (is_an_echo(at) || sentence.is_a_particle(at) || is_an_adverb(at))
                || is_before(at) && is_an_echo(at)
        })
    }

    pub fn literals(&self) -> Words {
        self.values
            .iter()
            .filter(|value| value.class == Some(Class::Literal))
            .map(|value| value.words)
            .collect()
    }

    fn is_set(&self, field: usize) -> bool {
        self.values.iter().any(|value| value.field == Some(field))
    }

    /// A cue may share the phrase's words, but not its values or another cue's words.
    pub fn read_cues(&mut self, mut claimed: Words) -> Words {
        let platform = self.scan.sentence.site.platform;
        for (at, field) in self.form.fields.iter().enumerate().filter(|(_, field)| field.runs_on(platform)) {
            let scope = Scope { fields: self.form.fields, taken: claimed, ..self.scan.scope() };
            let mut cues = field.cues.iter().filter(|_| !self.is_set(at));
            if let Some((cue, found)) = cues.find_map(|cue| Some((cue, scope.first(&cue.pattern)?))) {
                claimed |= found.words;
                self.scan.cued |= found.words;
                self.values.extend(found.values);
                self.add_presets(cue, found.words);
            }
        }
        self.scan.taken |= claimed;
        claimed
    }

    /// A built-in's own turns of phrase say nothing about its files.
    pub fn read_idioms(&mut self) {
        let idioms = self.form.words.iter().filter(|words| words.contains('_') && self.form.ports.is_some());
        let idioms: Words = idioms.map(|words| self.scan.sentence.meaning(words) - self.scan.aside).collect();
        self.scan.taken |= idioms;
        self.scan.cued |= idioms;
    }

    /// In a preset, each `{field}` is the name that the request gave it.
    pub fn add_presets(&mut self, phrase: &Phrase, words: Words) {
        for (at, preset) in phrase.presets {
            let text = self.values.iter().fold(preset.to_string(), |text, value| {
                match (value.field, self.scan.sentence.site.cwd.join(&value.text).file_name()) {
                    (Some(at), Some(name)) => {
                        text.replace(&format!("{{{}}}", self.form.fields[at].name), &name.to_string_lossy())
                    }
                    _ => text,
                }
            });
            if !self.is_set(*at) {
                self.values.push(Filled { field: Some(*at), class: None, text, words });
            }
        }
    }

    /// A mode that a form asks for, and that no slot gave, may be put in words.
    pub fn read_mode(&mut self) -> Option<()> {
        let mut fields = self.form.fields.iter().enumerate();
        let Some((at, _)) = fields
            .find(|(at, field)| field.kind() == Some(Kind::Mode) && field.ask.is_some() && !self.is_set(*at))
        else {
            return Some(());
        };
        match rights::change(&mut self.scan) {
            Some((text, words)) => self.values.push(Filled { field: Some(at), class: None, text, words }),
            None => self.scan.says(pattern!("chmod", "change|set permission|mode")).then_some(())?,
        }
        Some(())
    }

    /// A list can be counted or cut short, whatever command prints it.
    pub fn read_rows(&mut self, claimed: Words) -> Option<Op> {
        self.form.rows?;
        if let Some(count) = (Scope { taken: claimed, ..self.scan.scope() }).first(&pattern!("count")[0]) {
            self.scan.claim(count.words, "to count");
            self.scan.tolerate(pattern!("total"));
            return Some(Op::Total(vec![Unit::Lines]));
        }
        let found = self.scan.take(pattern!("first {number}", "{number}, most|more|biggest|hungry"))?;
        Some(Op::First(found.number(0)? + u64::from(self.form.has(Trait::Header))))
    }
}
