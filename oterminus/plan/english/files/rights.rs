//! Who may read, write or run a file: as a test ("that anyone can write to"), and as a change
//! ("take write permission away from others").

use oterminus_macros::pattern;

use super::{Chunk, Parser, Polarity, Role};
use crate::meaning::{Entry, Sort, Test};
use crate::plan::english::scan::Scan;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::files;
use crate::plan::english::words::Words;

const RIGHTS: [(&str, char); 3] = [("readable", 'r'), ("writable", 'w'), ("executable|run", 'x')];

/// The letters of the rights that these words name.
fn rights(sentence: &Sentence, words: Words) -> String {
    RIGHTS
        .iter()
        .filter(|(names, _)| words.touches(sentence.meaning(names)))
        .map(|(_, letter)| letter)
        .collect()
}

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
            "set_to|chmod {mode}",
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

/// The mode that the free words ask for, and those words.
pub fn change(scan: &mut Scan) -> Option<(String, Words)> {
    let sentence = scan.sentence;
    // In "the executable files" and "files that are 777", the words say which files.
    let describes = |words: Words| {
        let is_before_noun =
            sentence.is(words.end(), "file|folder") || files::sorts(sentence, words.end()).is_some();
        let before = (0..words.start())
            .rev()
            .take_while(|at| sentence.little.has(*at) || sentence.is(*at, "not|world|permission|currently"));
        is_before_noun
            && !sentence.follows(words.start(), "changing")
            && !sentence.tokens[words.end() - 1].pause
            || before.into_iter().any(|at| sentence.is(at, "which|that_are|that_is|that_have|with"))
    };
    let explicit = scan
        .all(pattern!("to|as permission|mode? {mode}"))
        .last()
        .or_else(|| scan.all(pattern!("{mode}")).filter(|found| !describes(found.words)).last());
    if let Some(found) = explicit {
        scan.taken |= found.words;
        return Some((found.text(), found.words));
    }
    let free = scan.free() - sentence.path_words();
    let said = |names: &str| sentence.meaning(names) & free;
    let what = scan
        .all(pattern!("readonly|private", "world? readable|writable|executable|run"))
        .map(|found| found.words);
    let what: Words = what.filter(|words| !describes(*words)).collect::<Words>() & free;
    let (others, group, everyone) =
        (said("other|world|nobody_else|no_one_else"), said("group"), said("everyone|anybody"));
    let (owner, only) = (
        said("owner|user|only_me|only_i|just_me|me_only|by_me|for_me|to_me|but_me|except_me"),
        said("only|just|but_me|except_me") - said("readonly"),
    );
    let negation = said("not|no_longer|away|off|inaccessible");
    let removes = negation.any() || (sentence.meaning("removing") - scan.aside).any();
    let letters = rights(sentence, what - said("readonly"));
    let access = said("access|permission").any() && letters.is_empty();
    let is_private = what.touches(said("private"))
        || only.any() && owner.any() && letters != "x" && !what.touches(said("readonly"));
    let is_else = said("else").any();
    let who: String = match everyone.any() && !is_else && !others.any() || said("all_users").any() {
        true => "a".into(),
        false => [(owner.any(), 'u'), (group.any() || is_else, 'g'), (others.any(), 'o')]
            .iter()
            .filter(|(is, _)| *is)
            .map(|(_, it)| it)
            .collect(),
    };
    // "Give the group write and take read from others" is two changes.
    if removes && (sentence.meaning("give|add|grant") - scan.aside).any() && !is_private {
        return None;
    }
    let mode = match (letters.as_str(), who.as_str()) {
        ("rw", _) if is_private => "u+rw,go-rwx".into(),
        ("w", _) if is_private => "go-w".into(),
        _ if is_private => "go-rwx".into(),
        ("", who) if what.any() => format!(
            "{}{}w",
            if who.is_empty() { if removes { "u" } else { "a" } } else { who },
            if removes { '+' } else { '-' }
        ),
        ("", "g" | "o" | "go") if removes && access => format!("{who}-rwx"),
        ("", _) => return None,
        (_, "") if removes => format!("a-{letters}"),
        ("x", "") => "+x".into(),
        ("r", "") => "a+r".into(),
        (_, "") => format!("u+{letters}"),
        // What "anyone" may write is what is open to the world.
        ("w", "a") if removes && what.touches(said("world")) => "o-w".into(),
        _ => format!("{who}{}{letters}", if removes { '-' } else { '+' }),
    };
    let words = (said("but|without") & only)
        | what
        | others
        | group
        | everyone
        | owner
        | only
        | negation
        | said("else");
    scan.taken |= words;
    scan.tolerate(pattern!("removing|access"));
    Some((mode, words))
}
