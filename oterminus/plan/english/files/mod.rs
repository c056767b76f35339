//! The one grammar of noun phrases, which serves every verb. It goes from left to right, and at
//! each word takes the first kind of phrase that starts there.

mod ages;
mod guesses;
mod names;
mod nouns;
mod order;
mod pronouns;
pub mod question;
pub mod reach;
pub mod rights;
mod sizes;
mod states;

use std::cell::OnceCell;

use oterminus_macros::pattern;

use super::scan::Scan;
use super::sentence::Place;
use super::words::Words;
use crate::meaning::{Entry, Files, Limit, Reach, Test};
use crate::packs;
use crate::registry::Pattern;
use crate::text;

/// What the files are for. It decides what a path by itself is, and how much may be assumed.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Question,
    Text,
    Change,
}

/// Some tests, the words that ask for them, and what kind of thing those say.
type Chunk = (Vec<Test>, Words, &'static str);

/// Some patterns, and the test that each makes of its value.
type Rule<'a, T> = (&'static [Pattern], &'a dyn Fn(T) -> Test);

#[derive(Clone, Copy, PartialEq)]
enum Polarity {
    Plain,
    /// These words turn the next test round.
    Not(Words),
    /// These words turn the rest of the clause round. It holds where the last such test ended.
    Except(Words, Option<usize>),
}

/// How many entries a noun speaks of, by its grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    One,
    Many,
    /// "all", "every", "any".
    All,
}

/// A parsed noun phrase: the files that it selects, and whether it spoke of one or many.
pub struct Noun {
    pub files: Files,
    /// `None` if no noun was said: "older than a year".
    pub number: Option<Number>,
}

struct Parser<'s, 'a> {
    scan: &'s mut Scan<'a>,
    role: Role,
    files: Files,
    polarity: Polarity,
    number: Option<Number>,
    /// The words of the head noun.
    head: Words,
    /// "The three PDFs".
    count: Option<(u64, Words)>,
    /// An order that was put as a superlative, and so picks the first few.
    is_superlative: bool,
    /// Paths with no preposition, and where each starts.
    bare: Vec<(usize, Place)>,
    /// The names in the folders that the request is about, read when first wanted.
    nearby: OnceCell<Vec<String>>,
}

/// `None` if the free words say nothing about files.
pub fn read(scan: &mut Scan, role: Role) -> Option<Noun> {
    let before = scan.taken;
    let (files, head, bare, nearby) = Default::default();
    let (polarity, is_superlative) = (Polarity::Plain, false);
    let mut parser =
        Parser { scan, role, files, polarity, number: None, head, count: None, is_superlative, bare, nearby };
    for at in 0..parser.scan.sentence.len() {
        // No phrase starts with an article.
        if parser.scan.free().has(at) && !["the", "a", "an"].contains(&parser.scan.sentence.lower(at)) {
            parser.phrase(at);
        }
    }
    parser.place_bare_paths();
    parser.place_downloads();
    parser.settle_number();
    (parser.scan.taken != before).then_some(Noun { files: parser.files, number: parser.number })
}

impl Parser<'_, '_> {
    fn phrase(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let is_listed = sentence.is(at, "and|or") || self.sorts(at).is_some() || sentence.place(at).is_some();
        if at > 0 && sentence.tokens[at - 1].pause && !is_listed {
            self.polarity = Polarity::Plain;
        }
        let tests: [fn(&mut Self, usize) -> Option<Chunk>; 5] =
            [Self::size, Self::age, Self::name, Self::state, Self::content];
        self.reach(at)
            .or_else(|| self.order(at))
            .or_else(|| tests.iter().find_map(|test| test(self, at)).and_then(|chunk| self.add(chunk)))
            .or_else(|| self.place(at))
            .or_else(|| self.negation(at))
            .or_else(|| self.pronoun(at))
            .or_else(|| self.path(at))
            .or_else(|| self.noun(at))
            .or_else(|| self.other_word(at))
    }

    fn add(&mut self, (mut tests, words, says): Chunk) -> Option<()> {
        let sentence = self.scan.sentence;
        if self.polarity != Polarity::Plain {
            let [test] = <[Test; 1]>::try_from(tests).ok()?;
            tests = vec![test.negated()];
        }
        let goes_on = Words::one(words.end()).filter(|at| sentence.is(at, "or|nor"));
        match self.polarity {
            Polarity::Plain => {}
            Polarity::Not(not) => {
                self.scan.taken |= not | goes_on;
                self.polarity = if goes_on.any() { self.polarity } else { Polarity::Plain };
            }
            Polarity::Except(except, last) => {
                let is_listed = |end: usize| sentence.tokens[end - 1].pause || sentence.is(end, "and|or|nor");
                if !last.is_none_or(is_listed) {
                    self.scan.ask(
                        "It is not clear how far the exception goes. Put it last, and keep it to one test.",
                    );
                }
                self.scan.taken |= except | goes_on;
                self.polarity = Polarity::Except(except, Some(words.end()));
            }
        }
        self.scan.claim(words, says);
        self.files.tests.extend(tests);
        Some(())
    }

    /// Takes the words of a negation that something other than a test has answered.
    fn spend_negation(&mut self) {
        if let Polarity::Not(words) | Polarity::Except(words, _) = self.polarity {
            self.scan.taken |= words;
        }
        self.polarity = Polarity::Plain;
    }

    fn negation(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        if let Polarity::Not(words) | Polarity::Except(words, None) = self.polarity
            && (words.has(at) || !self.scan.taken.touches(words))
        {
            return None;
        }
        let except = pattern!(
            "not|dont touch|including|count|delete|move|copy|show|list the|any|my",
            "without for?",
            "keep|leave|spare"
        );
        if let Some(found) =
            self.scan.at(at, except).filter(|_| !sentence.follows(at, "i|we|someone|anyone|you"))
        {
            // "…except those that are not…" is more than we follow.
            let articles = found.words.filter(|at| sentence.is(at, "the|any|my"));
            self.polarity = Polarity::Except(found.words - articles, None);
            if sentence.is(at, "all_but|everything_but|anything_but") && self.number.is_none() {
                self.number = Some(Number::All);
            }
            self.scan.tolerate(pattern!("alone|untouched|as_is|behind|where_they_are|out"));
            return Some(());
        }
        if sentence.is(at, "but")
            && self.number == Some(Number::All)
            && !sentence.is(at + 1, "not|only|just|without|keep|leave")
        {
            self.polarity = Polarity::Except(Words::one(at), None);
            return Some(());
        }
        let not = self.scan.at(at, pattern!("not|untouched|unchanged|unmodified"))?;
        self.polarity = Polarity::Not(not.words);
        Some(())
    }

    /// "in Downloads", "from src and tests".
    fn place(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let folders =
            pattern!("in|from|of|on|at|below|across|through|throughout|off|out_of|inside_of of? {folder}");
        let is_there = sentence.lower(at) == "there" && self.head.any();
        let found = match self.role {
            _ if is_there => self.scan.at(at, pattern!("{folder}")),
            Role::Text => self.scan.at(at, pattern!("in|from|of|on|across|through {existing}")),
            Role::Question => self.scan.at(at, folders).or_else(|| {
                self.scan
                    .at(at, pattern!("into|to {folder}"))
                    .filter(|_| sentence.comes_after(at, "dated|modified"))
            }),
            Role::Change => self.scan.at(at, folders),
        }?;
        // "A copy of docs" is about that folder, and "the files of docs" about what it holds.
        if self.role == Role::Change && self.number.is_none() && sentence.is(at, "of|on") {
            return None;
        }
        let is_excepted = matches!(self.polarity, Polarity::Not(_) | Polarity::Except(_, None));
        if is_excepted && !sentence.comes_after(at, "modified|dated|access") {
            let inside = |path: &String| Test::Inside(nouns::last_name(path)).negated();
            self.files.tests.extend(found.texts().iter().map(inside));
            self.spend_negation();
        } else if !self.files.places.is_empty()
            && self.files.places != ["."]
            && found.texts() != self.files.places
            && found.text() != "."
        {
            return None;
        } else {
            for path in found.texts() {
                let is_folder =
                    !sentence.site.exists(&path) && !path.contains('.') || sentence.site.is_folder(&path);
                let paths = if is_folder || self.role != Role::Text {
                    &mut self.files.places
                } else {
                    &mut self.files.named
                };
                if path != "." || paths.is_empty() {
                    paths.retain(|own| *own != path && own != ".");
                    paths.push(path);
                }
            }
            if sentence.is(at, "under|underneath|beneath|below|across|throughout") {
                self.files.reach.get_or_insert(Reach::Deep);
            }
        }
        self.scan.claim(found.words, "where to look");
        Some(())
    }

    /// A path by itself is the thing that is meant, unless a noun says that it is where to look.
    fn place_bare_paths(&mut self) {
        let sentence = self.scan.sentence;
        let empties = sentence.all().iter().any(|at| {
            self.scan.taken.has(at) && sentence.is(at, "emptying") && !self.files.tests.contains(&Test::Empty)
        });
        let is_all_folders = self.bare.iter().all(|(_, place)| place.is_folder);
        for (at, place) in std::mem::take(&mut self.bare) {
            let is_apposed = self.head.any()
                && self.head.end() <= at
                && !self.files.is_narrowed()
                && self.files.places.is_empty()
                && (self.head.end() == at || !self.files.named.is_empty());
            // "All my downloads" and "downloads from May" are what `Downloads` holds.
            let is_a_plural = self.role == Role::Change
                && !self.head.any()
                && sentence.is_plural(at)
                && place.end == at + 1
                && !place.path.ends_with(&sentence.tokens[at].text)
                && (self.files.is_narrowed() || sentence.meaning("all").start() < at);
            let empties = empties || is_a_plural;
            let is_searched = place.is_folder
                && match self.role {
                    Role::Change if place.path == "." && self.head.any() => true,
                    Role::Change => {
                        self.head.any() && self.head.start() == place.end && !sentence.is(at, "vague")
                            || empties && !self.head.any()
                    }
                    Role::Question | Role::Text => {
                        is_all_folders && !(is_apposed && sentence.is(self.head.start(), "folder"))
                    }
                };
            if is_searched && (self.files.places.is_empty() || self.role != Role::Change || place.path == ".")
            {
                if place.path != "." || self.files.places.is_empty() {
                    self.files.places.push(place.path);
                }
                if empties {
                    let entry =
                        if is_a_plural && self.files.is_narrowed() { Entry::File } else { Entry::Any };
                    (self.number, self.files.entry) = (Some(Number::All), Some(entry));
                }
            } else if is_apposed
                || !self.head.any() && !self.files.is_narrowed() && self.files.places.is_empty()
            {
                self.files.named.push(place.path);
                self.files.entry = None;
            } else {
                self.scan.taken = self.scan.taken - Words::span(at..place.end);
            }
        }
    }

    /// Asked in the home, "what I downloaded today" is not all that changed there.
    fn place_downloads(&mut self) {
        let (sentence, files) = (self.scan.sentence, &mut self.files);
        let is_unplaced = files.places.is_empty() && files.named.is_empty() && !self.scan.refers_back;
        let is_downloaded = (sentence.all() - self.scan.aside)
            .iter()
            .any(|at| ["download", "downloaded"].contains(&sentence.lower(at)));
        if is_downloaded && is_unplaced && files.is_narrowed() && sentence.site.cwd == sentence.site.home {
            let folder = sentence.usual_folder("Downloads").filter(|folder| folder.is_dir());
            files.places.extend(folder.map(|folder| folder.to_string_lossy().into()));
        }
    }

    /// Decides how many "the biggest" are, and checks that "the three PDFs" are three.
    fn settle_number(&mut self) {
        /// As many as a ranking shows, unless the request says.
        const SOME: u64 = 10;
        // "What takes the most space" is about all that is here, and folders too.
        let ranks_space = self.number.is_none()
            && self.scan.says(pattern!("most|hog, space|room|disk|storage"))
            && self.scan.sentence.referents.files.is_none();
        if ranks_space && self.files.tests.is_empty() {
            (self.files.entry, self.files.reach) = (Some(Entry::Any), Some(Reach::OWN));
        }
        let is_one = self.number == Some(Number::One)
            || self.number.is_none() && self.is_superlative && !ranks_space
            || self.is_superlative && self.scan.says(pattern!("which of .. is|was|has"));
        if self.is_superlative && self.files.limit.is_none() {
            if !is_one && self.count.is_none() && self.role == Role::Change {
                self.scan.ask("How many of them? Give a number, as in “the 5 biggest”.");
            }
            self.files.limit = Some(Limit::First(self.count.take().map_or(
                if is_one { 1 } else { SOME },
                |(count, words)| {
                    self.scan.taken |= words;
                    count
                },
            )));
        }
        // "Copy the newest one" and "delete all but a.txt" pick among what was just shown.
        let earlier = self
            .scan
            .sentence
            .referents
            .files
            .clone()
            .filter(|_| self.files.places.is_empty() && self.files.named.is_empty());
        if let Some(earlier) = earlier.filter(|_| {
            self.role == Role::Change && !self.head.any() && (self.is_superlative || self.number.is_some())
        }) {
            self.files.narrow(earlier);
            self.scan.refers_back = true;
        }
        let is_picked = self.files.limit.is_some() || !self.files.named.is_empty() && self.count.is_none();
        let expected = self.count.or((is_one && self.role != Role::Question).then_some((1, Words::NONE)));
        let Some((count, words)) = expected.filter(|_| !is_picked) else { return };
        let reach = self.files.reach.or((self.role == Role::Change).then_some(Reach::OWN));
        let found = packs::list(&Files { reach, ..self.files.clone() }, self.scan.sentence.site)
            .map_or(0, |it| it.len() as u64);
        self.scan.taken |= words;
        if found != count && (found > 0 || self.role != Role::Change) {
            let spoken = text::count(count as usize, "file");
            self.scan.ask(format!("This speaks of {spoken}, and {found} fit. Say which, or say “all”."));
        }
    }
}
