//! A search term that only its place gives away: "ERROR lines", "any TODOs in src", "how often does
//! apple occur". Any idle word could pass for one, so each needs evidence.

use oterminus_macros::pattern;

use super::table::Table;
use super::terms::{Term, USUAL_TERMS, stands_out};
use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots;
use crate::plan::english::slots::{amounts, kinds};
use crate::plan::english::words::{Positions, positions};
use crate::registry::Class;

const BEFORE_A_TERM: &str = "line|file|use|set|call|hardcode|find|any|all|every|for|many|count";
const AFTER_A_TERM: &str = "line|appear|in|from|everywhere|comment|message|statement|there|count|or";

/// `file` is the start of the file to search, if the request names one. Unless a term `is_needed`,
/// none is guessed at.
pub fn read(reading: &mut Reading, file: Option<&Table>, is_needed: bool) -> Option<Term> {
    let sentence = reading.sentence;
    // A word that the file holds is strong evidence, as a name that is on disk is.
    let is_held = |found: &Match| file.is_some_and(|file| file.mentions(&found.text()));
    let candidates = reading
        .all(pattern!("{text}"))
        .filter(|found| could_be(sentence, found, is_held(found), file.is_some()));
    let found = candidates.min_by_key(|found| {
        (found.slots & sentence.corrected != 0, !stands_out(sentence, found.slots.start()))
    })?;

    let (in_file, is_held) = (file.is_some(), is_held(&found));
    let is_striking = positions(found.slots).any(|at| stands_out(sentence, at));
    let is_usual = found.words & sentence.meaning(USUAL_TERMS) != 0;
    let elsewhere = sentence.all() & !sentence.clause(found.words.start());
    let clause = Reading::new(sentence, reading.aside | found.words | elsewhere);
    let is_sought = is_held
        || in_file && is_usual
        || clause.says(pattern!("grep|search|look_for|hunt|scan|appear|everywhere|any|line, !is_there_a"))
        || (is_striking || is_usual) && clause.says(pattern!("which|that|what, file"))
        || (is_striking || in_file) && clause.says(pattern!("find|count|how_often|contain|asking"))
        || is_striking && clause.says(pattern!("in"));
    if !is_sought && !is_needed {
        return None;
    }
    // "the interesting lines" are not those with that word.
    let is_plain = !in_file
        && found.slots.count_ones() == 1
        && clause.says(pattern!("everywhere|line|count, !first|last"));
    let is_sure = is_striking
        || is_usual
        || is_held
        || is_plain
        || clause.says(pattern!("grep|search|look_for|scan|appear|any"));
    // "that error" is one that we were not told of.
    reading.is_doubtful |=
        !is_sought || !is_sure || !in_file && sentence.follows(found.words.start(), "that|this");
    reading.strained |= found.words;
    reading.taken |= found.words;
    let mut term = Term::text(reading, &found);
    term.extend(reading);
    Some(if reading.says(pattern!("grep|search|occur|appear_in|times")) {
        term
    } else {
        term.singular(reading)
    })
}

fn could_be(sentence: &Sentence, found: &Match, is_held: bool, in_file: bool) -> bool {
    let (at, end, text) = (found.slots.start(), found.slots.end(), found.text());
    if !in_file && text.strip_prefix('.').is_some_and(kinds::is_ending)
        || sentence.place(at).is_some() && sentence.site.exists(&text)
    {
        return false;
    }
    if stands_out(sentence, at) {
        // "QA is asking"
        return is_held || at > 0 || !sentence.is(end, "is|are|has|was|wants|needs|asked|said|say");
    }
    let is_usual = sentence.is(at, USUAL_TERMS);
    let is_word = is_usual
        || !sentence.is_known(at)
        || sentence.follows(at, "grep|search")
        || at > 0 && is_held && text.starts_with(char::is_uppercase);
    let next = (end..sentence.len()).find(|next| !sentence.fillers.has(*next) || sentence.is(*next, "there"));
    let previous =
        (0..at).rev().find(|before| !sentence.fillers.has(*before) || sentence.is(*before, "any|all|every"));
    let is_placed = next.is_some_and(|next| sentence.is(next, AFTER_A_TERM))
        || previous.is_some_and(|before| sentence.is(before, BEFORE_A_TERM));
    let is_verb = (!sentence.fillers).start() == at && !is_held && !is_usual;
    // "leftover .bak files"
    let is_adjective =
        sentence.is(end, "file|folder") || !slots::read(sentence, Some(Class::Kind), None, end).is_empty();
    is_word
        && (is_placed || is_held && text.len() > 3)
        && !is_verb
        && !is_adjective
        && amounts::number(sentence, at).is_none()
}
