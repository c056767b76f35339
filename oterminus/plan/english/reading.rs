//! One way to understand a request: the stages so far, and the words that they account for.

use super::matcher::{Match, Scope};
use super::sentence::Sentence;
use super::words::Mask;
use crate::packs;
use crate::registry::{Args, Pattern, Role, quote, quote_line};

#[derive(Clone)]
pub struct Reading<'a> {
    pub sentence: &'a Sentence<'a>,
    /// Remarks that this reading does not look at.
    pub aside: Mask,
    /// Words that decided something, and words that merely fit.
    pub taken: Mask,
    pub tolerated: Mask,
    pub stages: Vec<Args>,
    /// Which words gave which arguments.
    pub notes: Vec<(Mask, String)>,
    /// Words that it takes for text to look for on weak evidence. Another use of them is better.
    pub strained: Mask,
    /// It rests on a guess, so it is offered and not accepted.
    pub is_doubtful: bool,
    /// What to add if it is the best reading, and is declined.
    pub cause: Option<&'static str>,
}

impl<'a> Reading<'a> {
    pub fn new(sentence: &'a Sentence<'a>, aside: Mask) -> Self {
        Self {
            sentence,
            aside,
            taken: 0,
            tolerated: 0,
            strained: 0,
            stages: Vec::new(),
            notes: Vec::new(),
            is_doubtful: false,
            cause: None,
        }
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope { sentence: self.sentence, fields: &[], taken: self.taken, aside: self.aside }
    }

    /// The first of these patterns that fits the free words.
    pub fn peek(&self, patterns: &[Pattern]) -> Option<Match> {
        patterns.iter().find_map(|pattern| self.scope().first(pattern))
    }

    /// Every way in which these fit the free words.
    pub fn all<'p>(&self, patterns: &'p [Pattern]) -> impl Iterator<Item = Match> + use<'a, 'p> {
        let scope = self.scope();
        patterns.iter().flat_map(move |pattern| scope.matches(pattern, scope.sentence.len()))
    }

    pub fn take(&mut self, patterns: &[Pattern]) -> Option<Match> {
        self.peek(patterns).inspect(|found| self.taken |= found.words)
    }

    /// Like `take`, for a pattern whose words are all that matters. None is the empty set.
    pub fn flag(&mut self, patterns: &[Pattern]) -> Mask {
        self.take(patterns).map_or(0, |found| found.words)
    }

    /// Whether any word has one of these meanings, taken or not.
    pub fn says(&self, patterns: &[Pattern]) -> bool {
        let scope = Scope { taken: 0, ..self.scope() };
        patterns.iter().any(|pattern| scope.first(pattern).is_some())
    }

    /// Lets these stand wherever they fit.
    pub fn tolerate(&mut self, patterns: &[Pattern]) {
        self.tolerated |= self.all(patterns).fold(0, |words, found| words | found.words);
    }

    /// Starts a stage with the command that plays this role. `None` if no pack has one.
    pub fn stage(&mut self, role: Role, value: impl ToString, words: Mask) -> Option<()> {
        let (form, template) = packs::role(role)?;
        let mut args = Args::selected(form);
        let value = value.to_string();
        args.apply(template, &value).ok()?;
        self.stages.push(args);
        self.note(words, &[&[form.spec.name], template].concat(), &value);
        Some(())
    }

    /// Gives the last stage the arguments of this role.
    pub fn add(&mut self, role: Role, value: impl ToString, words: Mask) -> Option<()> {
        let (form, template) = packs::role(role)?;
        let value = value.to_string();
        self.stages.last_mut().filter(|args| std::ptr::eq(args.form, form))?.apply(template, &value).ok()?;
        self.note(words, template, &value);
        Some(())
    }

    /// Adds a switch if some words asked for it.
    pub fn add_if(&mut self, role: Role, words: Mask) -> Option<()> {
        if words == 0 { Some(()) } else { self.add(role, "", words) }
    }

    /// Gives the first stage the paths that it reads.
    pub fn feed(&mut self, paths: &[String], words: Mask) -> Option<()> {
        let args = self.stages.first_mut()?;
        let at = args.form.fields.iter().position(|field| field.path_use().is_some())?;
        if paths.len() > 1 && !args.form.fields[at].many {
            return None;
        }
        paths.iter().for_each(|path| args.push(at, path));
        self.notes.extend((!paths.is_empty()).then(|| (words, quote_line(paths))));
        Some(())
    }

    fn note(&mut self, words: Mask, template: &[&str], value: &str) {
        let arguments: Vec<String> = template.iter().map(|word| quote(word.replace("{}", value))).collect();
        self.notes.push((words, arguments.join(" ")));
    }
}
