//! Clauses that only give a reason or a greeting: "my disk is full, what is the biggest file?"

use super::amounts;
use super::places::looks_like_a_path;
use super::sentence::{Mask, Sentence, positions, span};

/// A clause with one of these may limit the request, or be a second one.
const WEIGHTY: [&str; 19] = [
    "without",
    "then",
    "delete",
    "kill",
    "unsupported",
    "sort",
    "reverse",
    "hidden",
    "recursive",
    "top_level",
    "anycase",
    "biggest",
    "smallest",
    "newest",
    "oldest",
    "only",
    "unique",
    "instead",
    "never",
];
const OPENERS: [&str; 8] = ["because", "since_i", "so_i", "so_that", "so_we", "as_i", "cause", "before_i"];
/// A remark is a statement, so it has a subject or a verb like these.
const STATEMENT: [&str; 14] =
    ["i", "we", "my", "our", "it", "is", "are", "was", "has", "me", "keeps", "seems", "say", "question"];

/// The sets of words that may be set aside, fewest first.
pub fn choices(sentence: &Sentence) -> Vec<Mask> {
    let mut starts: Vec<usize> = (1..sentence.len())
        .filter(|at| sentence.tokens[at - 1].pause || sentence.is(*at, &OPENERS))
        .collect();
    starts.insert(0, 0);
    starts.push(sentence.len());
    let clauses = starts.windows(2).map(|ends| span(ends[0]..ends[1]));
    let mut remarks: Vec<Mask> =
        clauses.filter(|clause| *clause != sentence.all() && is_remark(sentence, *clause)).collect();
    if remarks.len() > 1 {
        remarks.push(remarks.iter().fold(0, |all, remark| all | remark));
    }
    remarks.truncate(6);
    remarks
}

fn is_remark(sentence: &Sentence, clause: Mask) -> bool {
    let names_something = positions(clause).any(|at| {
        let token = &sentence.tokens[at];
        let is_amount =
            amounts::size(sentence, at).is_some() || token.text.starts_with(|c: char| c.is_ascii_digit());
        token.quoted
            || is_amount
            || looks_like_a_path(&token.text)
            || !sentence.is_known(at) && sentence.site.exists(&token.text)
    });
    let start = positions(clause & !sentence.fillers).next().unwrap_or_default();
    let is_order = sentence.is(start, &["not", "create", "copy", "move", "rename", "but", "and"])
        && !positions(clause)
            .take_while(|at| *at < start)
            .any(|at| sentence.is(at, &["i_am", "i_can", "i_have", "i_do", "it"]));
    clause & !sentence.little != 0
        && !names_something
        && !is_order
        && clause & sentence.any_meaning(&WEIGHTY) == 0
        && (clause & sentence.any_meaning(&STATEMENT) != 0 || clause & sentence.known & !sentence.little == 0)
}
