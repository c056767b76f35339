//! The text that a search looks for, where the request points it out.

use oterminus_macros::pattern;

use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::amounts;
use crate::plan::english::words::{Mask, Positions, positions, set_of};

/// Words of the vocabulary that people also look for.
pub const USUAL_TERMS: &str = "todo|fixme|error|warning|import|timeout|password|admin";

/// Lines that hold any of these, or none.
pub struct Term {
    pub texts: Vec<String>,
    pub is_regex: bool,
    pub is_inverted: bool,
    /// Typed in lower case and without quotes, so that any case will do.
    pub is_casual: bool,
    pub words: Mask,
}

impl Term {
    fn regex(regex: &str, words: Mask) -> Self {
        Self { texts: vec![regex.into()], is_regex: true, is_inverted: false, is_casual: false, words }
    }

    pub fn text(reading: &Reading, found: &Match) -> Self {
        let is_quoted = positions(found.slots).any(|at| reading.sentence.tokens[at].quoted);
        // "TODOs", "404s"
        let singular = |text: String| {
            text.strip_suffix('s')
                .filter(|stem| !is_quoted && stem.len() > 2 && !stem.contains(char::is_lowercase))
                .map_or(text.clone(), String::from)
        };
        let texts: Vec<String> = found.values.iter().map(|value| singular(value.text.clone())).collect();
        let is_casual = !is_quoted
            && texts.iter().all(|text| *text == text.to_lowercase() && *text != text.to_uppercase());
        Self { texts, is_regex: false, is_inverted: false, is_casual, words: found.words }
    }

    /// Takes in the terms that follow it directly: "TODO or FIXME".
    pub fn extend(&mut self, reading: &mut Reading) {
        let sentence = reading.sentence;
        let is_ordinary =
            |at: usize| sentence.is_known(at) && sentence.tokens[at].text == sentence.tokens[at].lower;
        while let Some(more) = reading
            .all(pattern!("or|and|nor word? {text}"))
            .find(|more| more.words.start() == self.words.end())
        {
            // "both A and B" needs both, and "A and show…" goes on to something else.
            if sentence.is(more.words.start(), "and")
                && (reading.says(pattern!("both")) || positions(more.slots).any(is_ordinary))
            {
                break;
            }
            reading.taken |= more.words;
            let other = Self::text(reading, &more);
            self.is_casual &= other.is_casual;
            self.texts.extend(other.texts);
            self.words |= more.words;
        }
    }

    fn anchored(mut self, start: &str, end: &str) -> Self {
        let escaped = |c: char| r"\.[]()*+?{}|^$".contains(c).then_some('\\').into_iter().chain([c]);
        let named = [
            ("hash", "#"),
            ("pound", "#"),
            ("digit", "[0-9]"),
            ("number", "[0-9]"),
            ("semicolon", ";"),
            ("colon", ":"),
        ];
        for text in &mut self.texts {
            let sign = named.iter().find(|(name, _)| self.is_casual && text.split(' ').next() == Some(name));
            *text = format!(
                "{start}{}{end}",
                sign.map_or_else(|| text.chars().flat_map(escaped).collect(), |(_, sign)| sign.to_string())
            );
        }
        Self { is_regex: true, ..self }
    }

    /// "the TODOs", "errors" and "warnings" are about the word without its ending.
    pub fn singular(mut self, reading: &Reading) -> Self {
        if positions(self.words).all(|at| !reading.sentence.tokens[at].quoted) {
            for text in &mut self.texts {
                let stem = text.strip_suffix('s').filter(|stem| {
                    stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']) && !stem.contains(['_', '.', ' '])
                });
                *text = stem.unwrap_or(text).replace("warning", "warn");
            }
        }
        self
    }
}

/// "containing X", "but not Y", "starting with Z". Those that are wanted come first.
pub fn marked(reading: &mut Reading) -> Vec<Term> {
    let mut terms = Vec::new();
    let shapes: [(&[_], &str); 4] = [
        (pattern!("empty line"), r"^\s*$"),
        (
            if reading.says(pattern!("without|not|and|or comments")) {
                pattern!("comment line?")
            } else {
                pattern!("comment|commented line")
            },
            r"^\s*#",
        ),
        (pattern!("email address"), "[[:alnum:]._+-]+@[[:alnum:].-]+[[:alpha:]]"),
        (pattern!("urls"), "https?://[^[:space:]\"']+"),
    ];
    for (shape, regex) in shapes {
        if let Some(found) = reading.take(shape) {
            terms.push(completed(reading, Term::regex(regex, found.words)));
        }
    }
    let anchors: [(&[_], _, _); 2] = [
        (
            pattern!(
                "start|begin with|by word|character? {text} character|sign|symbol|mark?",
                "{text} at start|beginning of? line?"
            ),
            "^",
            "",
        ),
        (
            pattern!(
                "end|finish with|in|by word|character? {text} character|sign|symbol|mark?",
                "{text} at end of? line?"
            ),
            "",
            "$",
        ),
    ];
    for (anchor, start, end) in anchors {
        if let Some(found) = reading.take(anchor) {
            terms.push(completed(reading, Term::text(reading, &found).anchored(start, end)));
        }
    }
    let marked = pattern!(
        "contain|about|marked|tagged|labelled|word? exact|literal? word? {quoted}",
        "contain|about|marked|tagged either? exact|literal? word|status|code|level? {text}",
        "write|wrote|typed|put word {text}",
        "word {text}",
        "calls|uses|imports|references {text}",
        "appear|reference of|to word? {text}",
        "find .. for word? {text}",
        "both .. and {text}"
    );
    while let Some(found) = reading.all(marked).find(|it| is_pointed_out(reading, it)) {
        reading.taken |= found.words;
        let is_noun = !positions(found.words).any(|at| reading.sentence.is(at, "word|contain"));
        let term = Term::text(reading, &found);
        terms.push(completed(reading, if is_noun { term.singular(reading) } else { term }));
    }
    while let Some(found) = reading.take(pattern!(
        "without line? {text} line?",
        "not {text} line",
        "line .. not appear|written? {text}",
        "but not {text}"
    )) {
        terms.push(Term { is_inverted: true, ..Term::text(reading, &found).singular(reading) });
    }
    terms.sort_by_key(|term| term.is_inverted);
    terms
}

/// The term, with its alternatives and the negation before it.
fn completed(reading: &mut Reading, mut term: Term) -> Term {
    let sentence = reading.sentence;
    if !term.is_regex {
        term.extend(reading);
    }
    let negations = sentence.meaning("not|without") & !reading.taken;
    let passed = (sentence.fillers | sentence.meaning("line")) & !negations;
    let before = (0..term.words.start()).rev().skip_while(|at| passed.has(*at));
    let negation = set_of(before.take_while(|at| negations.has(*at)));
    reading.taken |= negation;
    // "without comments or blank lines"
    let is_joined = term.is_regex
        && (sentence.follows(term.words.start(), "and|or") || sentence.is(term.words.end(), "and|or"));
    if is_joined {
        reading.tolerate(pattern!("or"));
    }
    Term { is_inverted: negation != 0 || is_joined && reading.says(pattern!("without|not")), ..term }
}

/// Whether the words before a text really mark it as a term.
fn is_pointed_out(reading: &Reading, found: &Match) -> bool {
    let sentence = reading.sentence;
    let (start, term) = (found.words.start(), found.slots.start());
    if sentence.tokens[term].quoted {
        return true;
    }
    // "how many words is README.md", "there is a word limit"
    let is_apart = term > start + 1 && !sentence.is(start + 1, "word");
    let is_plural = sentence.tokens[start].lower == "words" && !stands_out(sentence, term);
    let is_noun = sentence.is(start, "word") && (is_apart || is_plural || sentence.follows(start, "a"));
    let overruns = sentence.tokens[term.saturating_sub(1)].lower == "word" && found.slots.count_ones() > 1;
    let is_weak = positions(found.words & !found.slots)
        .all(|at| sentence.is_little(at) || sentence.is(at, "including|exist"));
    if is_noun || overruns || !is_weak {
        return !is_noun && !overruns;
    }
    // "With" and "has" have many other uses, so they mark a term only after what would hold it.
    let passed =
        (sentence.fillers | reading.taken | sentence.meaning("not")) & !sentence.meaning("ones|file|line");
    let holder = (0..start).rev().find(|at| !passed.has(*at));
    let is_held = holder.is_some_and(|at| {
        !sentence.is_known(at) || sentence.is(at, "line|file|ones|entry|message|which|what")
    });
    let is_ordinary = found.slots & !sentence.known == 0 && !sentence.is(term, USUAL_TERMS)
        || amounts::number(sentence, term).is_some();
    let is_mixed = found.slots.count_ones() > 1
        && found.slots & sentence.known != 0
        && !sentence.is(found.words.end(), "in_it|in_them");
    let is_file = sentence
        .place(term)
        .is_some_and(|place| place.path.contains('.') && sentence.site.exists(&place.path));
    !is_file && (stands_out(sentence, term) || is_held && !is_ordinary && !is_mixed)
}

/// Whether a word is written as ordinary English is not: quoted, in capitals, or like code.
pub fn stands_out(sentence: &Sentence, at: usize) -> bool {
    let text = &sentence.tokens[at].text;
    let is_code = text.contains(['_', '.', '(', '=', '@', '/', '#', ':'])
        || text.chars().skip(1).any(char::is_uppercase);
    let is_count = sentence.follows(at, "first|last|line|column") || text.len() < 3;
    sentence.tokens[at].quoted
        || if text.starts_with(|c: char| c.is_ascii_digit()) {
            !is_count && amounts::ordinal(sentence, at).is_none()
        } else {
            is_code
        }
}
