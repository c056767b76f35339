//! A change of mode, in words: "take write permission away from others".

use oterminus_macros::pattern;

use crate::plan::english::scan::Scan;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::files;
use crate::plan::english::words::Words;

const RIGHTS: [(&str, char); 3] = [("readable", 'r'), ("writable", 'w'), ("executable|run", 'x')];

/// The letters of the rights that these words name.
pub fn rights(sentence: &Sentence, words: Words) -> String {
    RIGHTS
        .iter()
        .filter(|(names, _)| words.touches(sentence.meaning(names)))
        .map(|(_, letter)| letter)
        .collect()
}

/// The rights and classes before a "not" are given, and those after it denied. Each side has the
/// other's rights, or its classes, if it names none.
fn given_and_denied(
    sentence: &Sentence,
    what: Words,
    classes: [(Words, char); 4],
    not: usize,
) -> Option<String> {
    let before = Words::span(0..not);
    let [(given, to), (denied, from)] = [before, sentence.all() - before].map(|side| {
        let who: String = classes.iter().filter(|(words, _)| words.touches(side)).map(|(_, it)| it).collect();
        (rights(sentence, what & side), who)
    });
    (!what.touches(sentence.meaning("readonly")) && !given.is_empty()).then_some(())?;
    match (to.as_str(), denied.as_str(), from.as_str()) {
        (_, "", "") => None,
        ("", _, "") => Some(format!("u+{given},a-{denied}")),
        (_, _, "") => Some(format!("{to}+{given},{to}-{denied}")),
        ("", ..) => None,
        (_, "", _) => Some(format!("{to}+{given},{from}-{given}")),
        _ => Some(format!("{to}+{given},{from}-{denied}")),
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
    // "My edits" and "the runs" are things, and no rights.
    let is_a_thing = |words: Words| {
        let is_noun = sentence.is_plural(words.end() - 1) || sentence.follows(words.start(), "my|our|last");
        is_noun && !sentence.is(words.end(), "permission|access|bit")
    };
    let what: Words =
        what.filter(|words| !describes(*words) && !is_a_thing(*words)).collect::<Words>() & free;
    // "Make a.txt private and b.sh executable" is two changes.
    if what.any() && Words::span(what.start()..what.end()).touches(sentence.path_words()) {
        return None;
    }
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
    // "Readable by the group but not others" gives one right and takes another.
    let denial = negation.iter().find(|at| sentence.is(*at, "not") && what.start() < *at);
    let mode = match (letters.as_str(), who.as_str()) {
        _ if let Some(at) = denial.filter(|_| !is_private) => {
            scan.tolerate(pattern!("but"));
            let classes = [(owner, 'u'), (group, 'g'), (others, 'o'), (everyone - others, 'a')];
            given_and_denied(sentence, what, classes, at)?
        }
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
        // "Readable only by the group" does not say what the owner is left with.
        (_, "g" | "o") if only.any() && !removes => return None,
        (_, "") if removes => format!("a-{letters}"),
        ("x", "") => "+x".into(),
        ("r", "") => "a+r".into(),
        (_, "") => format!("u+{letters}"),
        // What "anyone" may write is what is open to the world.
        ("w", "a") if removes && what.touches(said("world")) => "o-w".into(),
        _ => format!("{who}{}{letters}", if removes { '-' } else { '+' }),
    };
    let between = said("or").filter(|at| what.has(at + 1));
    let words = between
        | (said("but|without") & only)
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
