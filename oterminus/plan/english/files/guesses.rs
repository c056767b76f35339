//! Words that only the names on disk can explain.

use oterminus_macros::pattern;

use super::nouns::last_name;
use super::{Parser, Polarity, Role, names};
use crate::meaning::{Entry, Test};
use crate::plan::english::scan::Doubt;
use crate::plan::english::slots::amounts;
use crate::plan::english::slots::dates::{self, Period};
use crate::plan::english::words::Words;

/// So many names are read, to see whether a word is an extension or a part of a name.
const NAMES_READ: usize = 4000;
const SHORTEST_NAME: usize = 3;
/// A larger number is a year or a part of a name, and no count of files.
const MOST_COUNTED: u64 = 999;

impl Parser<'_, '_> {
    /// A number of files, or a word that only the names on disk can explain.
    pub(super) fn other_word(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let token = &sentence.tokens[at];
        let is_before_noun =
            !token.pause && (sentence.is(at + 1, "file|folder") || self.sorts(at + 1).is_some());
        if let Some((count, end)) = amounts::number(sentence, at).filter(|(count, _)| *count <= MOST_COUNTED)
        {
            let words = Words::span(at - usize::from(sentence.follows(at, "top"))..end);
            self.count =
                self.count.or((!self.head.any() && !sentence.is(at, "ones")).then_some((count, words)));
            return None;
        }
        if let Some((year @ Period::Year(_), _)) = dates::period(sentence, at).filter(|_| is_before_noun)
            && (sentence.meaning("modified").any()
                || !self.nearby().iter().any(|name| name.contains(&token.lower)))
        {
            self.scan.tolerate(pattern!("going? by modified date|time?"));
            return self.add((vec![Test::During(year.text())], Words::one(at), "how old"));
        }
        if self.polarity != Polarity::Plain
            && let Some(test) = self.whole_name(at)
        {
            return self.add((vec![test], Words::one(at), "what to leave out"));
        }
        let pair = format!("{} {}", token.lower, sentence.lower(at + 1));
        let is_pair = !is_before_noun
            && !sentence.is_known(at)
            && pair.len() > token.lower.len() + SHORTEST_NAME
            && !sentence.is_little(at + 1)
            && self.nearby().iter().any(|name| name.contains(&pair));
        let words = Words::span(at..at + 1 + usize::from(is_pair));
        let stem = if is_pair { &pair } else { token.lower.strip_suffix('s').unwrap_or(&token.lower) };
        let is_noun = sentence
            .follows(at, "the|my|all|any|every|many|which|find|oldest|newest|biggest|smallest")
            || is_before_noun
            || self.polarity != Polarity::Plain;
        if sentence.is_known(at) && !sentence.is_plural(at)
            || sentence.is_little(at)
            || !is_noun
            || stem.len() < SHORTEST_NAME
            || self.role == Role::Text
            || self.head.any() && self.polarity == Polarity::Plain
        {
            return None;
        }
        // "The receipts in Receipts" are its files.
        let is_home = |folder: &String| {
            last_name(
                &sentence
                    .site
                    .cwd
                    .join(folder)
                    .components()
                    .collect::<std::path::PathBuf>()
                    .to_string_lossy(),
            )
            .to_lowercase()
            .trim_end_matches('s')
                == stem
        };
        if self.folders().iter().any(is_home) && self.polarity == Polarity::Plain {
            self.files.entry.get_or_insert(Entry::File);
            self.set_head(Words::one(at), false);
            self.scan.claim(Words::one(at), "what to take");
            return Some(());
        }
        if sentence.is(at, "vague|line|changing") || !self.nearby().iter().any(|name| name.contains(stem)) {
            return None;
        }
        let guess = format!("“{}” was taken for a part of their names.", token.text);
        match self.role == Role::Change && !token.quoted && token.text.chars().all(char::is_lowercase) {
            true => self.scan.doubt(Doubt::Guess(format!(
                "Does “{}” mean that their names hold it? If so, say “with {stem} in the name”.",
                token.text
            ))),
            false => self.scan.warnings.push(guess),
        }
        if self.polarity == Polarity::Plain && !is_before_noun {
            self.files.entry.get_or_insert(Entry::File);
            self.set_head(Words::one(at), false);
        }
        self.add((vec![Test::Is(names::within(stem))], words, "how they are named"))
    }

    /// The test for a file or a folder further down that has just this word for its name.
    fn whole_name(&self, at: usize) -> Option<Test> {
        let token = self.scan.sentence.tokens.get(at).filter(|_| !self.scan.sentence.is_little(at))?;
        let is_a_file = token.text.contains('.') && self.nearby().contains(&token.lower);
        self.folder_named(at).or(is_a_file.then(|| Test::Is(names::whole(&token.text))))
    }

    pub(super) fn folder_named(&self, at: usize) -> Option<Test> {
        let token = self.scan.sentence.tokens.get(at)?;
        let is_there = self.scan.sentence.site.is_folder(&token.text)
            || self.nearby().contains(&format!("{}/", token.lower));
        is_there.then(|| Test::Inside(last_name(&token.text)))
    }

    /// The folders that the free words name, or else the current one.
    fn folders(&self) -> Vec<String> {
        let sentence = self.scan.sentence;
        let places =
            self.scan.free().iter().filter_map(|at| sentence.place(at)).filter(|place| place.is_folder);
        let folders: Vec<String> =
            places.map(|place| place.path.clone()).chain(self.files.places.clone()).collect();
        if folders.is_empty() { vec![".".into()] } else { folders }
    }

    /// In lower case. A folder is there once more, with a slash after it.
    pub(super) fn nearby(&self) -> &[String] {
        self.nearby.get_or_init(|| {
            let mut folders: std::collections::VecDeque<_> =
                self.folders().iter().map(|it| self.scan.sentence.site.cwd.join(it)).collect();
            folders.retain(|folder| self.scan.sentence.site.may_look(folder));
            let mut names = Vec::new();
            while let Some(folder) = folders.pop_front().filter(|_| names.len() < NAMES_READ) {
                for entry in std::fs::read_dir(folder).into_iter().flatten().flatten().take(NAMES_READ) {
                    let name = entry.file_name().to_string_lossy().to_lowercase();
                    if !name.starts_with('.') && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        folders.push_back(entry.path());
                        names.push(format!("{name}/"));
                    }
                    names.push(name);
                }
            }
            names
        })
    }
}
