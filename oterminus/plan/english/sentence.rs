//! A request's words with all that each may mean, ready to be matched.

use std::cell::OnceCell;

use super::lexicon;
use super::slots::kinds;
use super::slots::places::Place;
use super::tokens::{self, Token};
use super::words::{Mask, Positions, positions, set_of, span};
use crate::registry::Site;

pub const MAX_WORDS: usize = 120;
const LONGEST_IDIOM: usize = 5;

/// A word or meaning that some run of the request's words stands for.
struct Sense {
    name: &'static str,
    at: usize,
    end: usize,
}

/// How some names begin: a bit for each first two letters. It rules most choices out with no search.
#[derive(Clone, Default)]
struct Initials([u32; 32]);

impl Initials {
    /// A name of one letter counts as the start of a `run_of_words`.
    fn place(name: &str) -> (usize, u32) {
        let letter = |at: usize| name.as_bytes().get(at).unwrap_or(&b'_') % 32;
        (letter(0).into(), 1 << letter(1))
    }

    fn add(&mut self, name: &str) {
        let (row, bit) = Self::place(name);
        self.0[row] |= bit;
    }

    fn admit(&self, choice: &str) -> bool {
        let (row, bit) = Self::place(choice);
        self.0[row] & bit != 0
    }
}

pub struct Sentence<'a> {
    pub site: &'a Site,
    pub tokens: Vec<Token>,
    /// Sorted by name.
    senses: Vec<Sense>,
    /// Of all the senses, and of those that start at each word.
    initials: Initials,
    initials_at: Vec<Initials>,
    /// Words that the vocabulary has as they were typed, and those that it has once corrected.
    pub known: Mask,
    pub corrected: Mask,
    pub fillers: Mask,
    /// Fillers and prepositions.
    pub little: Mask,
    pub asking: Mask,
    /// Whether a name that is not on disk as typed may be completed, looked for below, or taken on trust.
    pub guesses: bool,
    pub(super) figures: OnceCell<Mask>,
    /// For each word, the path on disk that starts there, looked for when first wanted.
    pub(super) places: Vec<OnceCell<Option<Place>>>,
}

impl<'a> Sentence<'a> {
    /// `None` if the request has too many words.
    pub fn new(request: &str, site: &'a Site) -> Option<Self> {
        let tokens = tokens::split(request, |word| site.exists(word));
        if tokens.len() > MAX_WORDS {
            return None;
        }
        let (mut senses, mut known, mut corrected) = (Vec::new(), 0, 0);
        let mut add = |name: &'static str, at: usize, end: usize| {
            senses.extend([name].iter().chain(lexicon::meanings(name)).map(|name| Sense { name, at, end }));
        };
        let mut all_forms = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let mut forms = if token.quoted { Vec::new() } else { lexicon::forms(&token.lower) };
            if !forms.is_empty() {
                known |= 1 << at;
            } else if could_be_a_typo(&tokens, at) && !site.exists(&token.text) {
                forms = lexicon::corrected(&token.lower);
                corrected |= Mask::from(!forms.is_empty()) << at;
            }
            forms.iter().for_each(|form| add(form, at, at + 1));
            if !token.quoted && !forms.contains(&token.lower.as_str()) {
                all_forms.push([token.lower.as_str()].into_iter().chain(forms).collect());
            } else {
                all_forms.push(forms);
            }
        }
        // An idiom's first and last words may be inflected.
        let mut idiom = String::new();
        for (at, firsts) in all_forms.iter().enumerate() {
            for first in firsts {
                idiom.clear();
                idiom.push_str(first);
                for next in (at + 1..tokens.len()).take(LONGEST_IDIOM - 1) {
                    if tokens[next].quoted || tokens[next - 1].pause {
                        break;
                    }
                    idiom.push('_');
                    let stem = idiom.len();
                    for last in &all_forms[next] {
                        idiom.push_str(last);
                        if let Some(name) = lexicon::known(&idiom) {
                            add(name, at, next + 1);
                            known |= span(at..next + 1);
                        }
                        idiom.truncate(stem);
                    }
                    idiom.push_str(&tokens[next].lower);
                }
            }
        }
        senses.sort_unstable_by_key(|sense| (sense.name.len(), sense.name, sense.at, !sense.end));
        senses.dedup_by_key(|sense| (sense.name, sense.at, sense.end));
        let (mut initials, mut initials_at) = (Initials::default(), vec![Initials::default(); tokens.len()]);
        for sense in &senses {
            initials.add(sense.name);
            initials_at[sense.at].add(sense.name);
        }
        let places = tokens.iter().map(|_| OnceCell::new()).collect();
        let mut sentence = Self {
            site,
            tokens,
            senses,
            initials,
            initials_at,
            known,
            corrected,
            fillers: 0,
            little: 0,
            asking: 0,
            guesses: false,
            figures: OnceCell::new(),
            places,
        };
        sentence.fillers = sentence.meaning("filler");
        sentence.little = sentence.fillers | sentence.meaning("joint");
        let leading = sentence.meaning("leading");
        let is_verb = |at: &usize| {
            (sentence.clause(*at) & span(0..*at) & !sentence.fillers == 0 || sentence.follows(*at, "to|and"))
                && !sentence.follows(*at, "the|my|all|any")
        };
        let verbs = set_of(positions(leading).filter(is_verb));
        sentence.asking = sentence.meaning("asking") | verbs;
        sentence.known &= !leading | verbs;
        Some(sentence)
    }

    pub fn start_guessing(&mut self) {
        self.guesses = true;
        self.places.fill(OnceCell::new());
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Mask {
        span(0..self.len())
    }

    fn senses(&self, name: &str) -> impl Iterator<Item = &Sense> {
        let first = self.senses.partition_point(|sense| (sense.name.len(), sense.name) < (name.len(), name));
        self.senses[first..].iter().take_while(move |sense| sense.name == name)
    }

    /// The words that have any of these meanings, which `|` separates.
    pub fn meaning(&self, names: &str) -> Mask {
        names
            .split(['|'])
            .flat_map(|name| self.senses(name))
            .fold(0, |mask, sense| mask | span(sense.at..sense.end))
    }

    /// Where a word, a meaning or a `run_of_words` that starts at `at` ends.
    pub fn end_of(&self, choice: &str, at: usize) -> Option<usize> {
        if !self.initials_at.get(at)?.admit(choice) {
            return None;
        }
        let whole = |name, at| self.senses(name).find(|sense| sense.at == at).map(|sense| sense.end);
        whole(choice, at).or_else(|| {
            let (first, rest) = choice.split_once('_')?;
            let mut ends = self.senses(first).filter(|sense| sense.at == at);
            ends.find_map(|sense| self.end_of(rest, sense.end))
        })
    }

    /// Whether any of these choices, which `|` separates, starts at this word.
    pub fn is(&self, at: usize, choices: &str) -> bool {
        choices.split(['|']).any(|choice| self.end_of(choice, at).is_some())
    }

    /// Whether one starts at the word before it.
    pub fn follows(&self, at: usize, choices: &str) -> bool {
        at > 0 && self.is(at - 1, choices)
    }

    /// A quick test that rules most phrases out.
    pub fn may_hold(&self, choice: &str) -> bool {
        let has = |name| self.senses(name).next().is_some();
        self.initials.admit(choice)
            && (has(choice) || choice.split_once('_').is_some_and(|(first, _)| has(first)))
    }

    /// Whether the word was typed as a filler or preposition, and not corrected into one.
    pub fn is_little(&self, at: usize) -> bool {
        (self.little & !self.corrected).has(at)
    }

    /// The words between the pauses on either side of this one.
    pub fn clause(&self, at: usize) -> Mask {
        let start = (0..at.min(self.len()))
            .rev()
            .find(|before| self.tokens[*before].pause)
            .map_or(0, |before| before + 1);
        let end =
            (at..self.len()).find(|after| self.tokens[*after].pause).map_or(self.len(), |after| after + 1);
        span(start..end)
    }

    pub fn is_known(&self, at: usize) -> bool {
        self.known.has(at)
    }

    pub fn words(&self, mask: Mask) -> String {
        positions(mask).map(|at| self.tokens[at].text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// A name or a kind of file is never corrected.
fn could_be_a_typo(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let is_name =
        at > 0 && (token.text != token.lower || ["called", "named"].contains(&&*tokens[at - 1].lower));
    !token.quoted && !is_name && !kinds::is_ending(token.lower.trim_end_matches('s'))
}
