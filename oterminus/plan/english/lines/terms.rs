//! The text that a search looks for. A word is a term only if something asks for a search for it.

use oterminus_macros::pattern;

use super::table::Table;
use crate::meaning::{Fit, Search};
use crate::plan::english::matcher::Match;
use crate::plan::english::scan::Scan;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::places::looks_like_a_path;
use crate::plan::english::slots::{amounts, files};
use crate::plan::english::words::Words;
use crate::registry::Pattern;

/// Words that are looked for so often that "the errors in app.log" is a search.
const USUAL_TERMS: &str = "todo|fixme|error|warning|exception|timeout";
const SIGNS: [(&str, &str); 4] = [("hash", "#"), ("pound", "#"), ("semicolon", ";"), ("colon", ":")];

/// One search that the request asks for, and how plainly it was worded.
pub struct Term {
    pub search: Search,
    /// Typed in lower case and without quotes, so that any case will do.
    pub is_casual: bool,
    /// The request calls it a word, or says that lines contain it.
    pub is_announced: bool,
}

/// "The TODOs", "the 404s" and "errors" are about the word without its ending.
pub fn without_plural(sentence: &Sentence, words: Words, text: String) -> String {
    let is_noun = |stem: &&str| {
        stem.len() > 2 && !stem.contains(char::is_lowercase) || sentence.is(words.start(), USUAL_TERMS)
    };
    let stem = text.strip_suffix('s').filter(|_| !sentence.tokens[words.start()].quoted).filter(is_noun);
    stem.map_or(text.clone(), |stem| stem.replace("warning", "warn"))
}

/// Takes a term with its alternatives ("TODO or FIXME") and the negation before it.
fn take(scan: &mut Scan, found: &Match, fit: Fit) -> Term {
    let sentence = scan.sentence;
    let (mut words, mut texts, mut is_casual) = (found.words, Vec::new(), true);
    let mut next = Some(found.clone()).filter(|found| found.slots.any());
    while let Some(found) = next {
        let text = without_plural(sentence, found.slots, found.text());
        is_casual &= !sentence.tokens[found.slots.start()].quoted
            && !text.contains(char::is_uppercase)
            && text.contains(char::is_lowercase);
        let sign =
            SIGNS.iter().find(|(name, _)| fit != Fit::Anywhere && text.split(' ').next() == Some(name));
        texts.push(sign.map_or(text, |(_, sign)| sign.to_string()));
        words |= found.words;
        scan.assumed |= found.slots.filter(|at| !sentence.tokens[at].quoted);
        // "Both A and B" needs both, and "A and show…" goes on to something else.
        let is_another = |more: &Match| {
            !sentence.is(more.words.start(), "and")
                || !scan.says(pattern!("both")) && is_striking(sentence, more.slots.start())
                || words.touches(sentence.meaning("without")) && is_last_of_a_list(sentence, more.slots)
        };
        next = scan.at(words.end(), pattern!("or|and|nor word? {text}")).filter(is_another);
    }
    let negations = sentence.meaning("not|without") & scan.free();
    let passed = (sentence.fillers | sentence.meaning("line")) - negations;
    let before = (0..words.start()).rev().skip_while(|at| passed.has(*at));
    let negation: Words = before.take_while(|at| negations.has(*at)).map(Words::one).collect();
    scan.claim(words | negation, "what to look for");
    let is_announced = (found.words - found.slots).touches(sentence.meaning("word|contain"))
        || found.slots.iter().any(|at| sentence.tokens[at].quoted);
    Term {
        search: Search { texts, fit, inverted: negation.any(), ..Search::default() },
        is_casual,
        is_announced,
    }
}

/// The `info` of "without debug and info lines", which starts no other clause.
fn is_last_of_a_list(sentence: &Sentence, words: Words) -> bool {
    let is_last = words.end() == sentence.len() || sentence.is(words.end(), "line|in|from");
    is_last && words.count() == 1 && !sentence.is(words.start(), "count|sort|number|empty|duplicate|comment")
}

/// "containing X", "but not Y", "starting with Z". Those that are wanted come first.
pub fn marked(scan: &mut Scan) -> Vec<Term> {
    let mut terms = Vec::new();
    let fits: [(&[Pattern], Fit); 6] = [
        (pattern!("empty line"), Fit::Blank),
        (pattern!("comment|commented line", "comments, without|not"), Fit::Comment),
        (pattern!("email address"), Fit::Email),
        (pattern!("urls"), Fit::Url),
        (
            pattern!(
                "start|begin with|by word|character? {text} character|sign|symbol|mark?",
                "{text} at start|beginning of? line?"
            ),
            Fit::AtStart,
        ),
        (
            pattern!(
                "end|finish with|in|by word|character? {text} character|sign|symbol|mark?",
                "{text} at end of? line?"
            ),
            Fit::AtEnd,
        ),
    ];
    for (patterns, fit) in fits {
        if let Some(found) = scan.peek(patterns) {
            let mut term = take(scan, &found, fit);
            term.search.inverted |= (found.words - found.slots).touches(scan.sentence.meaning("without|not"));
            // "Without comments or blank lines"
            let is_listed = scan.sentence.follows(found.words.start(), "and|or")
                || scan.sentence.is(found.words.end(), "and|or");
            if !found.slots.any() && is_listed && scan.says(pattern!("without|not")) {
                term.search.inverted = true;
                scan.tolerate(pattern!("or|without|not"));
            }
            terms.push(term);
        }
    }
    let marked = pattern!(
        "contain|about|marked|tagged|labelled|word? either|exact|literal? word? {quoted}",
        "contain|about|marked|tagged either|both? exact|literal? word|status|code|level? {text}",
        "word {text}",
        "calls|uses|imports|references {text}",
        "where written word? {text}",
        "appear|reference of|to word? {text}",
        "find .. for word? {text}"
    );
    let both = |scan: &Scan| {
        scan.peek(pattern!("and {text}"))
            .filter(|it| scan.says(pattern!("both")) && scan.taken.has(it.words.start().saturating_sub(1)))
    };
    while let Some(found) = scan.all(marked).find(|it| is_pointed_out(scan, it)).or_else(|| both(scan)) {
        terms.push(take(scan, &found, Fit::Anywhere));
    }
    let unwanted =
        pattern!("without line? {text} line?", "not {text} line", "line .. not appear|written? {text}");
    while let Some(found) = scan.peek(unwanted).filter(|found| {
        !is_a_file(scan.sentence, found)
            && !is_a_folder_to_skip(scan, found)
            && !found.slots.touches(scan.sentence.meaning("duplicate|subfolder"))
    }) {
        let mut term = take(scan, &found, Fit::Anywhere);
        term.search.inverted = true;
        terms.push(term);
    }
    terms.sort_by_key(|term| term.search.inverted);
    terms
}

/// "Search for TODO excluding tests", where that is a folder and no one file is searched.
fn is_a_folder_to_skip(scan: &Scan, found: &Match) -> bool {
    let (sentence, at) = (scan.sentence, found.slots.start());
    sentence.place(at).is_some_and(|place| sentence.site.is_folder(&place.path))
        && !sentence.tokens[at].quoted
        && !found.words.touches(sentence.meaning("line"))
        && !scan.says(pattern!("{file}"))
}

fn is_a_file(sentence: &Sentence, found: &Match) -> bool {
    let at = found.slots.start();
    let is_kind = files::sorts(sentence, at).is_some_and(|(_, end)| {
        end > at + 1 || sentence.is_plural(at) || sentence.lower(at).starts_with('.')
    });
    is_kind
        || sentence.place(at).is_some_and(|place| {
            sentence.site.exists(&place.path) && (place.end > at + 1 || place.path.contains(['.', '/']))
        })
}

/// Whether the words before a text really mark it as a term.
fn is_pointed_out(scan: &Scan, found: &Match) -> bool {
    let sentence = scan.sentence;
    let (start, term) = (found.words.start(), found.slots.start());
    if is_a_file(sentence, found) || sentence.tokens[term].quoted {
        return !is_a_file(sentence, found);
    }
    if sentence.follows(term, "that") {
        return false;
    }
    // "how many words is README.md", "there is a word limit"
    let is_apart = term > start + 1 && !sentence.is(start + 1, "word");
    let is_noun = sentence.is(start, "word")
        && (is_apart
            || sentence.is_plural(start) && !stands_out(sentence, term)
            || sentence.follows(start, "a"));
    if is_noun || sentence.lower(term - 1) == "word" && found.slots.count() > 1 {
        return false;
    }
    // "With" and "has" have many other uses, so they mark a term only after what would hold it.
    let is_weak = (found.words - found.slots)
        .iter()
        .all(|at| sentence.is_little(at) || sentence.is(at, "including|exist"));
    let holder = (Words::span(0..start) - scan.taken)
        .iter()
        .rfind(|at| sentence.is(*at, "ones") || !sentence.fillers.has(*at) && !sentence.is(*at, "not"));
    let is_held = holder.is_some_and(|at| sentence.is(at, "line|ones|entry|message"));
    let is_ours = sentence.is(term, "limiting|detail|size|header|number|human_readable")
        || amounts::number(sentence, term).is_some() && sentence.lower(term).len() < 3;
    !is_weak
        || stands_out(sentence, term)
        || !is_ours
            && (is_held
                || sentence.is(found.words.end(), "in_it|in_them")
                || holder.is_some_and(|at| sentence.is(at, "does|is")))
}

/// A term that only its place gives away: "ERROR lines", "any TODOs in src", "how often does apple
/// occur". `file` is the start of the file to search, if the request names one.
pub fn unmarked(scan: &mut Scan, file: Option<&Table>, has_search_options: bool) -> Option<Term> {
    let sentence = scan.sentence;
    let ranks = scan.says(pattern!("top|unique|common|per|each|sort|column|breakdown"));
    let is_sought = |found: &Match| {
        let (at, end) = (found.slots.start(), found.slots.end());
        let is_striking = found.slots.iter().all(|at| stands_out(sentence, at))
            || found.slots.count() == 1 && sentence.is(at, USUAL_TERMS);
        let is_ours = sentence
            .is(at, "asking|changing|limiting|light|question|appear|find|common|count|vague")
            && !sentence.follows(at, "for");
        let is_plain = !is_striking && !is_ours && amounts::number(sentence, at).is_none();
        let is_held = file.is_some_and(|file| file.mentions(&found.text()));
        let is_object = sentence.comes_after(at, "grep|search|scan|how_often|times")
            && !sentence.is(end, "for")
            || sentence.comes_after(at, "for") && scan.says(pattern!("find|check .. for", "look_for"))
            || at == 1
                && sentence.is(0, "is")
                && file.is_some()
                && sentence.is(end, "in")
                && !sentence.is_known(at)
            || sentence.follows(at, "any") && sentence.is(end, "in|left|appear")
            || (end..sentence.len())
                .find(|next| !sentence.fillers.has(*next))
                .is_some_and(|next| sentence.is(next, "appear") && !sentence.is(next, "exist|left"));
        let is_of_lines =
            sentence.is(end, "line|message") || sentence.is(end, "or") && sentence.is(end + 2, "line");
        let is_asked_for = sentence.comes_after(at, "find|count|contain")
            && !sentence.comes_after(at, "where")
            || has_search_options;
        let is_adjective = sentence.is(end, "file|folder")
            || files::sorts(sentence, end).is_some_and(|_| sentence.place(end).is_none());
        let is_path = sentence.place(at).is_some_and(|place| sentence.site.exists(&place.path))
            && !sentence.is(end, "in")
            || looks_like_a_path(&found.text())
                && file.is_none()
                && (scan.says(pattern!("where|find, !for"))
                    || !(end..sentence.len()).any(|next| sentence.is(next, "in")));
        // "Combine a.txt and b.txt into c.txt" searches for nothing.
        let is_path = is_path || looks_like_a_path(&found.text()) && sentence.follows(at, "into|as");
        let is_evident = match () {
            _ if is_striking => {
                is_object
                    || is_of_lines
                    || !ranks
                        && (file.is_some()
                            || is_asked_for
                            || sentence.follows(at, "many") && sentence.is(at, "todo|fixme")
                            || scan.says(pattern!("in {existing}", "in {kind}", "line|everywhere")))
            }
            _ => {
                is_plain
                    && !sentence.follows(at, "that|this")
                    && (is_object || is_held && !ranks && (is_of_lines || is_asked_for))
            }
        };
        // "That error" is one that we were not told of.
        let is_untold = sentence.follows(at, "that") && file.is_none();
        let is_a_new_name = sentence.follows(at, "it") && sentence.follows(at - 1, "named");
        let is_for_sed = found.text().starts_with("s/") && found.text().matches('/').count() > 2;
        is_evident
            && !(is_for_sed
                || is_adjective
                || is_path
                || is_untold
                || is_a_new_name
                || is_a_file(sentence, found))
    };
    let found = scan
        .all(pattern!("{text}"))
        .filter(is_sought)
        .min_by_key(|found| !stands_out(sentence, found.slots.start()))?;
    Some(take(scan, &found, Fit::Anywhere))
}

pub fn is_striking(sentence: &Sentence, at: usize) -> bool {
    stands_out(sentence, at) || sentence.is(at, USUAL_TERMS)
}

/// Whether a word is written as ordinary English is not: quoted, in capitals, or like code.
pub fn stands_out(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    let is_code = token.text.contains(['_', '.', '(', '=', '@', '/', '#', ':'])
        || token.text.chars().skip(1).any(char::is_uppercase);
    let is_amount = sentence.follows(at, "first|last|line|column|bigger|smaller|than")
        || token.text.len() < 3
        || token.lower.ends_with("am")
        || token.lower.ends_with("pm")
        || amounts::ordinal(sentence, at)
            .or(amounts::size(sentence, at))
            .or(amounts::duration(sentence, at))
            .is_some();
    token.quoted || if token.text.starts_with(|c: char| c.is_ascii_digit()) { !is_amount } else { is_code }
}
