//! "empty", "hidden", "owned by root", "that anyone can write to".

use oterminus_macros::pattern;

use super::rights::rights;
use super::{Chunk, Parser, Polarity, Role};
use crate::meaning::{Entry, Sort, Test};
use crate::plan::english::words::Words;

impl Parser<'_, '_> {
    /// Empty, hidden or broken, with a mode, or with an owner.
    pub(super) fn state(&mut self, at: usize) -> Option<Chunk> {
        let sentence = self.scan.sentence;
        let one = |test, words| Some((vec![test], words, "what they are like"));
        if let Some(found) = self.scan.at(at, pattern!("empty")) {
            // "Zero-byte files" has a number that no other phrase should take.
            self.scan.tolerate(pattern!("empty|size|complete"));
            return one(Test::Empty, found.words);
        }
        if let Some(found) = self.scan.at(at, pattern!("broken|dangling|dead link")) {
            return one(Test::Broken, Words::one(found.words.start()));
        }
        let too = pattern!(
            "including|and|with|also|even hidden file|entry|ones?",
            "hidden file|entry|ones? too|included|also|as_well|or_not"
        );
        if let Some(found) = self.scan.at(at, too).filter(|_| self.polarity == Polarity::Plain) {
            self.files.with_hidden = true;
            return Some((Vec::new(), found.words, "to take hidden files too"));
        }
        if let Some(found) = self.scan.at(at, pattern!("hidden")) {
            if self.polarity != Polarity::Plain {
                self.spend_negation();
                return Some((Vec::new(), found.words, "to leave hidden files out"));
            }
            if sentence.is(at, "dotfile|dot_file") {
                self.files.entry = Some(Entry::Any);
                (self.number, self.head) = (Some(super::Number::Many), found.words);
            }
            return one(Test::Is(vec![Sort::Name(".*".into())]), found.words);
        }
        if let Some(found) = self.scan.at(
            at,
            pattern!("owner|belong by|to? group {word}", "of|in group {word}", "owner by {word} group"),
        ) {
            return one(Test::Group(found.text()), found.words);
        }
        if let Some(found) = self.scan.at(
            at,
            pattern!("owned|belong by|to user? {word}", "of user {word}", "owned|belong by|to me", "i own"),
        ) {
            return one(Test::Owner(found.texts().pop().unwrap_or("me".into())), found.words);
        }
        let exact = pattern!(
            "permission|mode set_to|of|equal_to|at? {mode}",
            "{mode} permission|mode",
            "set_to {mode}",
            "are|is {mode}"
        );
        let numbered =
            || self.scan.at(at, pattern!("{mode} file|folder")).map(|found| (found.text(), found.slots));
        if let Some((mode, words)) =
            self.scan.at(at, exact).map(|found| (found.text(), found.words)).or_else(numbered)
        {
            return one(Test::Mode(mode), words);
        }
        let found = self.scan.at(
            at,
            pattern!(
                "readonly",
                "world|group|everyone|other writable|readable|executable permission?",
                "writable|readable|executable|run by|for|to world|group|everyone|other|owner|all",
                "everyone|other|group can writable|readable|executable|run to?",
                "writable|readable|executable permission|bit set? for|to|by world|group|everyone|other|owner",
                "writable|readable|executable permission|bit set?",
                "executable"
            ),
        )?;
        // "Remove execute from the scripts" is no test.
        let describes = self.head.any()
            || sentence.is(found.words.end(), "file|folder|ones")
            || self.sorts(found.words.end()).is_some();
        if sentence.lower(at) == "executables" {
            (self.number, self.head, self.files.entry) =
                (Some(super::Number::Many), found.words, Some(Entry::File));
        } else if !describes && self.role == Role::Change {
            return None;
        }
        if sentence.is(at, "readonly") {
            return one(Test::Mode("u+w".into()).negated(), found.words);
        }
        let classes = [("world|everyone|other|all", "o"), ("group", "g"), ("owner", "u")];
        let who = classes.iter().find(|(names, _)| found.words.touches(sentence.meaning(names)));
        one(
            Test::Mode(format!("{}+{}", who.map_or("", |(_, who)| who), rights(sentence, found.words))),
            found.words,
        )
    }
}
