//! Finds the ways in which a pattern fits the words that are still free.

use std::ops::ControlFlow::{self, Break, Continue};

use super::sentence::Sentence;
use super::slots;
use super::words::Words;
use crate::registry::{Class, Field, Form, Item, Part, Pattern, Presence, Use};

/// Bounds the backtracking, so that a request's time grows with its length and no faster.
const STEPS_PER_WORD: usize = 12;

/// A slot's value, and the words that gave it.
#[derive(Clone)]
pub struct Filled {
    pub field: Option<usize>,
    pub class: Option<Class>,
    pub text: String,
    pub words: Words,
}

impl Filled {
    /// What its form does with it, if it is a path.
    pub fn path_use(&self, form: &Form) -> Option<Use> {
        form.fields[self.field?].path_use()
    }
}

/// One way in which a pattern fits.
#[derive(Clone, Default)]
pub struct Match {
    /// All that it took, and the part of that which filled slots.
    pub words: Words,
    pub slots: Words,
    pub values: Vec<Filled>,
}

impl Match {
    pub fn texts(&self) -> Vec<String> {
        self.values.iter().map(|value| value.text.clone()).collect()
    }

    pub fn text(&self) -> String {
        self.values.first().map(|value| value.text.clone()).unwrap_or_default()
    }

    /// The amount in the slot of this index, if the pattern filled it.
    pub fn number(&self, index: usize) -> Option<u64> {
        self.values.get(index)?.text.parse().ok()
    }
}

/// Where a pattern may look.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub sentence: &'a Sentence<'a>,
    /// What the pattern's slots refer to. The general grammar has none.
    pub fields: &'static [Field],
    pub taken: Words,
    /// Remarks that are set aside, which even an absent part does not see.
    pub aside: Words,
}

impl Scope<'_> {
    /// Leftmost and longest first, at most `limit` of them.
    pub fn matches(self, pattern: &Pattern, limit: usize) -> Vec<Match> {
        let may_fit = |(item, optional): &(Item, bool)| match item {
            Item::Words(choices) if !optional => choices.iter().any(|choice| self.sentence.may_hold(choice)),
            _ => true,
        };
        if !pattern.0.iter().all(|part| part.presence == Presence::Absent || part.items.iter().all(may_fit)) {
            return Vec::new();
        }
        let (wanted, conditions): (Vec<&Part>, Vec<&Part>) =
            pattern.0.iter().partition(|part| part.presence == Presence::Taken);
        let mut found = Vec::new();
        let mut keep = |candidate: &Match| {
            let holds = |part: &&Part| self.sees(part, candidate) == (part.presence == Presence::Seen);
            if conditions.iter().all(holds) {
                found.push(candidate.clone());
            }
            if found.len() < limit { Continue(()) } else { Break(()) }
        };
        self.walk(&wanted, &mut keep);
        found
    }

    /// Whether a part fits the words that fill no slot.
    fn sees(self, part: &Part, found: &Match) -> bool {
        // A path's words are no part of a phrase: "My Documents" is not a file.
        let wants_words = part.items.iter().all(|(item, _)| !matches!(item, Item::Slot { .. }));
        let paths =
            if wants_words && !self.fields.is_empty() { self.sentence.path_words() } else { Words::NONE };
        // What "strip it" is about stands in the remark before it.
        let points_back =
            part.presence == Presence::Seen && found.words.touches(self.sentence.meaning("it|them"));
        Self { taken: found.slots | paths, aside: self.aside.filter(|_| !points_back), ..self }
            .walk(&[part], &mut |_| Break(()))
    }

    pub fn first(self, pattern: &Pattern) -> Option<Match> {
        self.matches(pattern, 1).pop()
    }

    /// The way in which a pattern of one part fits from this word on.
    pub fn starting_at(self, pattern: &Pattern, at: usize) -> Option<Match> {
        let part = pattern.0.first()?;
        if let Some((Item::Words(choices), false)) = part.items.first() {
            choices.iter().find_map(|choice| self.sentence.end_of(choice, at))?;
        }
        let mut found = None;
        let visit = &mut |candidate: &Match| {
            found = Some(candidate.clone());
            Break(())
        };
        let rest = Rest { items: part.items, parts: &[] };
        _ = Walk { scope: self, so_far: Match::default(), steps: 0, visit }.items(rest, at, false);
        found
    }

    /// Whether the walk was stopped.
    fn walk(self, parts: &[&Part], visit: &mut dyn FnMut(&Match) -> ControlFlow<()>) -> bool {
        Walk { scope: self, so_far: Match::default(), steps: 0, visit }.parts(parts).is_break()
    }
}

struct Walk<'a, 'v> {
    scope: Scope<'a>,
    so_far: Match,
    steps: usize,
    visit: &'v mut dyn FnMut(&Match) -> ControlFlow<()>,
}

/// The rest of the current part, and the parts after it.
#[derive(Clone, Copy)]
struct Rest<'p> {
    items: &'static [(Item, bool)],
    parts: &'p [&'p Part],
}

impl Walk<'_, '_> {
    fn parts(&mut self, parts: &[&Part]) -> ControlFlow<()> {
        let Some((part, parts)) = parts.split_first() else { return (self.visit)(&self.so_far) };
        (0..self.scope.sentence.len())
            .try_for_each(|at| self.items(Rest { items: part.items, parts }, at, false))
    }

    fn step(&mut self) -> ControlFlow<()> {
        self.steps += 1;
        if self.steps > STEPS_PER_WORD * self.scope.sentence.len().max(20) { Break(()) } else { Continue(()) }
    }

    fn is_free(&self, words: Words) -> bool {
        !words.touches(self.scope.taken | self.scope.aside | self.so_far.words)
    }

    /// Once a part has `begun`, fillers may come between its items.
    fn items(&mut self, rest: Rest, at: usize, begun: bool) -> ControlFlow<()> {
        let Some(((item, optional), items)) = rest.items.split_first() else { return self.parts(rest.parts) };
        let (sentence, rest) = (self.scope.sentence, Rest { items, ..rest });
        let skippable = sentence.fillers | self.scope.aside;
        match item {
            Item::Gap => (at..=sentence.len()).try_for_each(|at| self.items(rest, at, false)),
            Item::Start if at == 0 => self.items(rest, at, true),
            Item::End if !(Words::span(at..sentence.len()) - skippable).any() => self.items(rest, at, begun),
            Item::Start | Item::End => Continue(()),
            Item::Words(_) | Item::Slot { .. } => {
                for start in at..sentence.len() {
                    self.item(item, rest, start)?;
                    if !begun || !skippable.has(start) || self.scope.taken.has(start) {
                        break;
                    }
                }
                if *optional { self.items(rest, at, begun) } else { Continue(()) }
            }
        }
    }

    fn item(&mut self, item: &Item, rest: Rest, at: usize) -> ControlFlow<()> {
        // Two parts may rest on one word, but never on a value.
        let closed = self.scope.taken | self.scope.aside | self.so_far.slots;
        if closed.has(at) {
            return Continue(());
        }
        self.step()?;
        match *item {
            Item::Words(choices) => {
                let ends = choices.iter().filter_map(|choice| self.scope.sentence.end_of(choice, at));
                let Some(end) = ends.filter(|end| !Words::span(at..*end).touches(closed)).max() else {
                    return Continue(());
                };
                let before = self.so_far.words;
                self.so_far.words |= Words::span(at..end);
                let flow = self.items(rest, end, true);
                self.so_far.words = before;
                flow
            }
            Item::Slot { field, class } => self.slot(field, class, rest, at, at),
            _ => Continue(()),
        }
    }

    /// Fills a slot from `at`. The words from `from` on, such as a list's "and", go with it.
    fn slot(
        &mut self,
        field: Option<usize>,
        class: Option<Class>,
        rest: Rest,
        from: usize,
        at: usize,
    ) -> ControlFlow<()> {
        let sentence = self.scope.sentence;
        let declared = field.and_then(|field| self.scope.fields.get(field));
        let lists = [Class::Existing, Class::File, Class::Folder];
        let is_many = declared.map_or(class.is_some_and(|class| lists.contains(&class)), |field| field.many);
        for (texts, end) in slots::read(sentence, class, declared, at) {
            let words = Words::span(from..end);
            if !self.is_free(words) {
                continue;
            }
            let length = self.so_far.values.len();
            self.so_far.values.extend(texts.into_iter().map(|text| Filled { field, class, text, words }));
            self.so_far.words |= words;
            self.so_far.slots |= words;
            if is_many {
                self.further_values(field, class, rest, end)?;
            }
            self.items(rest, end, true)?;
            self.so_far.values.truncate(length);
            self.so_far.words = self.so_far.words - words;
            self.so_far.slots = self.so_far.slots - words;
        }
        Continue(())
    }

    /// "a, b and the c". Names of files may also just follow each other.
    fn further_values(
        &mut self,
        field: Option<usize>,
        class: Option<Class>,
        rest: Rest,
        end: usize,
    ) -> ControlFlow<()> {
        let sentence = self.scope.sentence;
        let joined =
            ["and", "or", "plus", "&", "+", "as_well_as"].iter().find_map(|word| sentence.end_of(word, end));
        let is_name =
            |at: usize| sentence.tokens.get(at).is_some_and(|token| token.text.contains(['.', '/']));
        if joined.is_none() && !sentence.tokens[end - 1].pause && !(is_name(end - 1) && is_name(end)) {
            return Continue(());
        }
        for start in joined.unwrap_or(end)..sentence.len() {
            self.step()?;
            self.slot(field, class, rest, end, start)?;
            if !sentence.fillers.has(start) {
                break;
            }
        }
        Continue(())
    }
}
