//! A request's words with all that each may mean, ready to be matched.

use std::cell::OnceCell;

use super::lexicon;
use super::tokens::Token;
use super::words::Words;
use crate::meaning::Referents;
use crate::packs;
use crate::registry::Site;
use crate::usual::UsualFolders;

const LONGEST_IDIOM: usize = 5;

/// A word or meaning that a run of the request's words stands for, and where the run ends.
type Sense = (&'static str, usize);

/// A path that some words of the request stand for.
#[derive(Clone)]
pub struct Place {
    pub path: String,
    pub is_folder: bool,
    /// Where its words end.
    pub end: usize,
}

/// What every attempt at a step shares: its words, their senses and the paths looked up.
pub struct Sentence<'a> {
    pub site: &'a Site,
    pub referents: &'a Referents,
    pub tokens: &'a [Token],
    /// Those that start at each word.
    senses: Vec<Vec<Sense>>,
    /// Each name with its words, in the order of `key`.
    index: Vec<(&'static str, Words)>,
    /// Words that the vocabulary has as they were typed, and those that it has once corrected.
    pub known: Words,
    pub corrected: Words,
    pub fillers: Words,
    /// Fillers and prepositions.
    pub little: Words,
    /// Whether a name that is not on disk as typed may be completed, looked for below, or taken on trust.
    pub guesses: bool,
    /// For each word, the path that starts there, looked for when first wanted.
    pub(super) places: Vec<OnceCell<Option<Place>>>,
    /// The same, for the path that a pronoun stands for.
    pub(super) antecedents: Vec<OnceCell<Option<Place>>>,
    /// The same, for a number and where its words end.
    pub(super) numbers: Vec<OnceCell<Option<(u64, usize)>>>,
    pub(super) usual_folders: OnceCell<UsualFolders>,
}

/// Lengths are compared faster than letters.
fn key(name: &str) -> (usize, &str) {
    (name.len(), name)
}

impl<'a> Sentence<'a> {
    pub fn new(tokens: &'a [Token], site: &'a Site, referents: &'a Referents) -> Self {
        let (mut known, mut corrected) = (Words::NONE, Words::NONE);
        let mut forms = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let mut own = if token.quoted { Vec::new() } else { lexicon::forms(&token.lower) };
            if !own.is_empty() {
                known |= Words::one(at);
            } else if could_be_a_typo(tokens, at) && !site.exists(&token.text) {
                own = lexicon::corrected(&token.lower);
                corrected |= Words::one(at).filter(|_| !own.is_empty());
            }
            forms.push(own);
        }
        let (mut senses, mut index) = (Vec::new(), Vec::new());
        for at in 0..tokens.len() {
            let idioms = idioms(tokens, &forms, at);
            known |= idioms.iter().map(|(_, end)| Words::span(at..*end)).collect();
            let mut own = Vec::new();
            for (word, end) in forms[at].iter().map(|form| (*form, at + 1)).chain(idioms) {
                own.extend([word].iter().chain(lexicon::meanings(word)).map(|name| (*name, end)));
            }
            index.extend(own.iter().map(|(name, end)| (*name, Words::span(at..*end))));
            senses.push(own);
        }
        index.sort_unstable_by_key(|(name, _)| key(name));
        let (places, none) = (vec![OnceCell::new(); tokens.len()], Words::NONE);
        let (fillers, little, guesses, antecedents) = (none, none, false, places.clone());
        let sentence = Self {
            site,
            referents,
            tokens,
            senses,
            index,
            known,
            corrected,
            fillers,
            little,
            guesses,
            places,
            antecedents,
            numbers: vec![OnceCell::new(); tokens.len()],
            usual_folders: OnceCell::new(),
        };
        Self { fillers: sentence.meaning("filler"), little: sentence.meaning("filler|joint"), ..sentence }
    }

    pub fn start_guessing(&mut self) {
        self.guesses = true;
        self.places.fill(OnceCell::new());
        self.antecedents.fill(OnceCell::new());
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Words {
        Words::span(0..self.len())
    }

    /// The word in lower case, unless it is quoted or there is none.
    pub fn lower(&self, at: usize) -> &str {
        self.tokens.get(at).filter(|token| !token.quoted).map_or("", |token| &token.lower)
    }

    fn runs(&self, name: &str) -> impl Iterator<Item = Words> {
        let first = self.index.partition_point(|(own, _)| key(own) < key(name));
        self.index[first..].iter().take_while(move |(own, _)| *own == name).map(|(_, words)| *words)
    }

    /// The words that have any of these meanings, which `|` separates.
    pub fn meaning(&self, names: &str) -> Words {
        let runs = |name: &str| -> Words {
            let Some((first, _)) = name.split_once('_') else { return self.runs(name).collect() };
            let starts = self.runs(first).map(Words::start);
            starts
                .filter_map(|at| Some(Words::span(at..self.end_of(name, at)?)))
                .chain(self.runs(name))
                .collect()
        };
        names.split('|').map(runs).collect()
    }

    /// Where a word, a meaning or a `run_of_words` that starts at `at` ends, at the latest.
    pub fn end_of(&self, choice: &str, at: usize) -> Option<usize> {
        let alike =
            self.senses.get(at)?.iter().filter(|(name, _)| name.bytes().next() == choice.bytes().next());
        let ends = alike.filter_map(|(name, end)| match choice.strip_prefix(name)? {
            "" => Some(*end),
            rest => self.end_of(rest.strip_prefix('_')?, *end),
        });
        ends.max()
    }

    /// Whether any of these choices, which `|` separates, starts at this word.
    pub fn is(&self, at: usize, choices: &str) -> bool {
        choices.split('|').any(|choice| self.end_of(choice, at).is_some())
    }

    /// Whether one starts at the word before it.
    pub fn follows(&self, at: usize, choices: &str) -> bool {
        at > 0 && self.is(at - 1, choices)
    }

    /// Whether one starts at the last word before it that is no filler.
    pub fn comes_after(&self, at: usize, choices: &str) -> bool {
        (Words::span(0..at) - self.fillers).iter().next_back().is_some_and(|before| self.is(before, choices))
    }

    /// A quick test that rules most phrases out.
    pub fn may_hold(&self, choice: &str) -> bool {
        let has = |name| self.runs(name).next().is_some();
        has(choice) || choice.split_once('_').is_some_and(|(first, _)| has(first))
    }

    /// Whether the word was typed as a filler or preposition, and not corrected into one.
    pub fn is_little(&self, at: usize) -> bool {
        (self.little - self.corrected).has(at)
    }

    /// The `a` of "a, b and c" or of "to a and then" is a name, and no article.
    pub fn is_a_letter(&self, at: usize) -> bool {
        let ends_a_phrase = at + 1 == self.len() || self.is(at + 1, "and|then");
        self.tokens[at].text.len() == 1
            && (self.tokens[at].pause || self.follows(at, "to|into") && ends_a_phrase)
    }

    /// Whether a word is given as a name: after "called", or with a capital after "to" or "as".
    pub fn is_a_name(&self, at: usize) -> bool {
        let is_called = self.follows(at, "named") && self.lower(at - 1).ends_with("ed")
            || self.follows(at, "it") && self.follows(at - 1, "named");
        let is_titled = self.tokens[at].text.starts_with(char::is_uppercase) && self.lower(at) != "i";
        is_called && (is_titled || !self.is_little(at)) || is_titled && self.follows(at, "to|into|as")
    }

    /// The `up` of "sign up to", which belongs to the word before it.
    pub fn is_a_particle(&self, at: usize) -> bool {
        ["in", "up", "on", "off"].contains(&self.lower(at))
            && ["to", "with", "in"].contains(&self.lower(at + 1))
    }

    pub fn is_known(&self, at: usize) -> bool {
        self.known.has(at)
    }

    pub fn is_plural(&self, at: usize) -> bool {
        let word = self.lower(at);
        word.ends_with('s')
            && !word.ends_with("ss")
            && !packs::is_extension(word.trim_start_matches(['*', '.']))
    }

    pub fn text(&self, words: Words) -> String {
        words.iter().map(|at| self.tokens[at].text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// The idioms that start at a word. Their first and last words may be inflected.
fn idioms(tokens: &[Token], forms: &[Vec<&'static str>], at: usize) -> Vec<Sense> {
    let spellings = |at: usize| {
        let typed = Some(tokens[at].lower.as_str()).filter(|word| !forms[at].contains(word));
        typed.into_iter().chain(forms[at].iter().copied()).filter(move |_| !tokens[at].quoted)
    };
    let mut found = Vec::new();
    for first in spellings(at) {
        let mut idiom = String::from(first);
        for next in (at + 1..tokens.len()).take(LONGEST_IDIOM - 1).take_while(|next| !tokens[next - 1].pause)
        {
            idiom.push('_');
            let stem = idiom.len();
            for last in spellings(next) {
                idiom.push_str(last);
                found.extend(lexicon::known(&idiom).map(|name| (name, next + 1)));
                idiom.truncate(stem);
            }
            idiom.push_str(&tokens[next].lower);
        }
    }
    found
}

/// A name or a kind of file is never corrected.
fn could_be_a_typo(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let is_name =
        at > 0 && (token.text != token.lower || ["called", "named"].contains(&&*tokens[at - 1].lower));
    !token.quoted && !is_name && packs::sorts(&token.lower, true).is_none()
}
