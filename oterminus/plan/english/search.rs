//! Requests for the lines, or the files, that hold some text.

use oterminus_macros::pattern;

use super::matcher::Match;
use super::reading::Reading;
use super::selection::{Selection, any_case};
use super::sentence::{Mask, positions, span};
use crate::registry::{Class, Role};

/// Lines that hold any of these, or none.
struct Term {
    texts: Vec<String>,
    is_regex: bool,
    is_inverted: bool,
    /// Typed in lower case and without quotes, so that any case will do.
    is_casual: bool,
    words: Mask,
}

impl Term {
    fn regex(regex: &str, words: Mask) -> Self {
        Self { texts: vec![regex.into()], is_regex: true, is_inverted: false, is_casual: false, words }
    }

    fn text(reading: &Reading, found: &Match) -> Self {
        let texts: Vec<String> = found
            .values
            .iter()
            .filter(|it| it.class != Some(Class::Number))
            .map(|it| it.text.clone())
            .collect();
        let is_quoted = positions(found.slots).any(|at| reading.sentence.tokens[at].quoted);
        let is_casual = !is_quoted
            && texts.iter().all(|text| *text == text.to_lowercase() && *text != text.to_uppercase());
        Self { texts, is_regex: false, is_inverted: false, is_casual, words: found.words }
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
    fn singular(mut self, reading: &Reading) -> Self {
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

/// Adds the stages that search `files`, or else the folders that the request names.
pub fn read(reading: &mut Reading, files: &mut Option<Match>) -> Option<()> {
    let case = any_case(reading);
    let exact_case = reading.flag(pattern!(
        "case sensitive|sensitively",
        "exact|match|same case",
        "in? all? uppercase|capitals|caps|upper_case|lowercase|lower_case"
    ));
    let whole_words = reading.flag(pattern!(
        "whole|exact|standalone|separate|complete|full|entire|isolated word",
        "as word",
        "on_its_own|by_itself"
    ));
    let is_regex = reading.flag(pattern!("extended? regex|regexp|regular_expression")) != 0;
    let numbered = reading.flag(pattern!("line number", "numbered", "number of line, which|what|with"));
    let context = context(reading);
    let mut selection = Selection::default();
    if files.is_none() {
        selection.limits(reading);
        selection.place(reading);
    }
    let mut terms = marked_terms(reading);
    if files.is_none() {
        *files = reading.take(pattern!("{file}")).filter(|_| selection.folders.is_empty());
    }
    if files.is_none() {
        selection.kinds(reading);
    }
    if terms.iter().all(|term| term.is_inverted) {
        terms.splice(..0, unmarked_term(reading, files.is_some(), terms.is_empty()));
    }
    if files.is_none() {
        selection.bare_place(reading);
    }
    let (first, others) = terms.split_first()?;

    let kind_words = selection.names.iter().fold(0, |words, names| words | names.words);
    let names = if files.is_none() { file_subject(reading, kind_words) } else { 0 };
    let count = reading.flag(pattern!("count", "how_often|how_much"));
    let times =
        count != 0 && names == 0 && reading.says(pattern!("time|times|occurrence|often|instance, !line"));
    let only_matches =
        reading.flag(pattern!("only|just matching|matched part|text|portion", "only|just matches"));
    let limit = reading.peek(pattern!("first appear|match|time", "appear first"));

    add_term(reading, first, case, exact_case, is_regex)?;
    reading.add_if(Role::SearchWords, whole_words)?;
    if first.is_inverted && names == 0 {
        reading.add(Role::SearchInverted, "", first.words)?;
    }
    if let Some(files) = files {
        let paths: Vec<String> = files.values.iter().map(|value| value.text.clone()).collect();
        reading.feed(&paths, files.words)?;
    } else {
        add_selection(reading, &selection)?;
    }
    let is_one_file = files.as_ref().is_some_and(|files| files.values.len() == 1);
    let each = if count != 0 && !is_one_file { reading.flag(pattern!("each|per file?")) } else { 0 };
    if names != 0 && each == 0 {
        reading.add(
            if first.is_inverted { Role::SearchNamesWithout } else { Role::SearchNames },
            "",
            names,
        )?;
        others.is_empty().then_some(())?;
    } else if count != 0 && (is_one_file && !times || each != 0) && others.is_empty() {
        return reading.add(Role::SearchCount, "", count).map(|()| tolerate(reading));
    } else if times && others.is_empty()
        || only_matches != 0
        || first.is_regex && first.words & reading.sentence.any_meaning(&["address", "url"]) != 0
    {
        reading.add(Role::SearchOnlyMatches, "", only_matches | count)?;
    } else if count == 0
        && (numbered != 0 || files.is_none() || reading.says(pattern!("where|what_line|which_line, !lines")))
    {
        reading.add(Role::SearchNumbered, "", numbered)?;
    }
    for (role, lines, words) in context {
        reading.add(role, lines, words)?;
    }
    for term in others {
        add_term(reading, term, case, exact_case, is_regex)?;
        reading.add_if(Role::SearchInverted, if term.is_inverted { term.words } else { 0 })?;
    }
    if let Some(limit) = limit {
        reading.taken |= limit.words;
        reading.stage(Role::First, 1, limit.words)?;
    }
    if count != 0 {
        reading.stage(Role::CountLines, "", count)?;
    }
    tolerate(reading);
    Some(())
}

fn tolerate(reading: &mut Reading) {
    reading.tolerate(pattern!(
        "find|line|word|appear|contain|comment|statement|message|call|note|marker|place|code|source|time|total|content|everywhere|but|level|either|log|logged|keep|filter|event|request|response|status|use|spot|reference|name|file|every|each|exact|literal"
    ));
}

fn add_term(reading: &mut Reading, term: &Term, case: Mask, exact_case: Mask, is_regex: bool) -> Option<()> {
    let sentence = reading.sentence;
    if term.is_casual && !term.is_regex && term.words & !sentence.known == 0 {
        reading.strained |= term.words;
    }
    reading.stage(Role::Search, "", 0)?;
    term.texts.iter().try_for_each(|text| reading.add(Role::SearchPattern, text, term.words))?;
    if case != 0 || term.is_casual && exact_case == 0 {
        reading.add(Role::SearchAnyCase, "", case)?;
    }
    let has = |signs: &str| term.texts.iter().any(|text| text.contains(|c| signs.contains(c)));
    let is_pattern = term.texts.iter().any(|text| text.starts_with('^') || text.contains(".*"));
    if term.is_regex || is_regex || is_pattern {
        if has(r"\+?(|{") { reading.add(Role::SearchRegex, "", 0) } else { Some(()) }
    } else if has(r"\.[*^$") {
        reading.add(Role::SearchLiteral, "", 0)
    } else {
        Some(())
    }
}

fn add_selection(reading: &mut Reading, selection: &Selection) -> Option<()> {
    selection.depth.is_none().then_some(())?;
    reading.add(Role::SearchRecursive, "", selection.recursive)?;
    for (role, all) in
        [(Role::SearchInclude, &selection.names), (Role::SearchExclude, &selection.skipped_names)]
    {
        for names in all {
            names.patterns.iter().try_for_each(|pattern| reading.add(role, pattern, names.words))?;
        }
    }
    // Nobody means a repository's own files.
    let has_repository =
        selection.folders.iter().all(|folder| folder == ".") && reading.sentence.site.exists(".git");
    let repository = (has_repository && selection.names.is_empty()).then(|| (".git".to_string(), 0));
    for (folder, words) in selection.skipped_folders.iter().chain(&repository) {
        reading.add(Role::SearchSkipFolder, std::path::Path::new(folder).file_name()?.to_str()?, *words)?;
    }
    reading.feed(&selection.folders, selection.folder_words)
}

/// The words that ask for files rather than lines: "which scripts mention", but not "in all scripts".
fn file_subject(reading: &mut Reading, kind_words: Mask) -> Mask {
    let sentence = reading.sentence;
    let is_subject = |at: &usize| {
        let before = (0..*at).rev().find(|before| (sentence.fillers | kind_words) >> before & 1 == 0);
        let is_object = |before| {
            sentence.is(
                before,
                &[
                    "in", "across", "through", "from", "search", "grep", "scan", "check", "among", "each",
                    "per",
                ],
            )
        };
        before.is_none_or(|before| !is_object(before))
            || sentence.is(at.saturating_sub(1), &["which", "what"])
    };
    let nouns = (sentence.any_meaning(&["file", "filename"]) & !reading.taken | kind_words) & !reading.aside;
    let subject = positions(nouns).filter(is_subject).fold(0, |words, at| words | 1 << at);
    let only_names =
        reading.flag(pattern!("only|just file? name|filename", "name|filename only", "name of file"));
    let wants_lines = reading.peek(pattern!("line")).is_some() && only_names == 0;
    reading.taken |= subject;
    if wants_lines { 0 } else { subject | only_names }
}

fn context(reading: &mut Reading) -> Vec<(Role, u64, Mask)> {
    let sides: [(Role, &[_]); 3] = [
        (
            Role::SearchAround,
            pattern!(
                "{number} line? of? context? before|above and|or after|below",
                "{number} line? of? context? around|surrounding|on_either_side|either_side|on_each_side|each_side|on_both_sides",
                "{number} line? of? surrounding? context, !before, !after",
                "context of? {number} line?"
            ),
        ),
        (
            Role::SearchAfter,
            pattern!(
                "{number} line of? trailing? context? come|right? after|following|below|follow",
                "next|following {number} line after?",
                "{number} following|next line",
                "line right? after"
            ),
        ),
        (
            Role::SearchBefore,
            pattern!(
                "{number} line of? leading? context? come|right? before|preceding|above|leading_up_to|precede|prior",
                "previous|preceding {number} line before?",
                "{number} preceding|previous line",
                "line right? before"
            ),
        ),
    ];
    let found = sides.iter().filter_map(|(role, side)| {
        reading.take(side).map(|found| (*role, found.number(0).unwrap_or(1), found.words))
    });
    let found: Vec<_> = found.collect();
    if !found.is_empty() {
        reading.tolerate(pattern!("including|context|around"));
    }
    found
}

/// Terms that the request points out: "containing X", "but not Y", "starting with Z".
fn marked_terms(reading: &mut Reading) -> Vec<Term> {
    let mut terms = Vec::new();
    let negation = |reading: &mut Reading, found: &Match| {
        let start = found.words.trailing_zeros() as usize;
        let passed = reading.sentence.fillers | reading.sentence.any_meaning(&["line", "out"]);
        let before =
            (0..start).rev().find(|at| passed >> at & 1 == 0 || reading.sentence.is(*at, &["without"]))?;
        let at = [before, before.saturating_sub(1)].into_iter().find(|at| {
            reading.sentence.is(*at, &["not", "without"])
                && (*at == before || reading.sentence.is(before, &["out"]))
        })?;
        reading.taken |= span(at..start);
        Some(())
    };
    let mut push = |reading: &mut Reading, found: &Match, mut term: Term| {
        // "TODO or FIXME"
        let mut end = Mask::BITS - found.words.leading_zeros();
        while let Some(more) = reading
            .scope()
            .matches(&pattern!("or|and|nor word? {text}")[0], 8)
            .into_iter()
            .find(|more| more.words.trailing_zeros() == end && !term.is_regex)
        {
            if reading.sentence.is(end as usize, &["and"])
                && (reading.says(pattern!("both"))
                    || positions(more.slots).any(|at| {
                        reading.sentence.is_known(at)
                            && reading.sentence.tokens[at].text == reading.sentence.tokens[at].lower
                    }))
            {
                break;
            }
            reading.taken |= more.words;
            term.is_casual &= Term::text(reading, &more).is_casual;
            term.texts.push(more.text());
            term.words |= more.words;
            end = Mask::BITS - more.words.leading_zeros();
        }
        term.is_inverted = negation(reading, found).is_some();
        terms.push(term);
    };
    let shapes: [(&[_], &str); 4] = [
        (pattern!("empty line"), r"^\s*$"),
        (pattern!("comment|commented line", "comments, without|not"), r"^\s*#"),
        (pattern!("email address"), "[[:alnum:]._+-]+@[[:alnum:].-]+[[:alpha:]]"),
        (pattern!("urls"), "https?://[^[:space:]\"']+"),
    ];
    for (shape, regex) in shapes {
        if let Some(found) = reading.take(shape) {
            push(reading, &found, Term::regex(regex, found.words));
        }
    }
    let anchors: [(&[_], _, _); 2] = [
        (
            pattern!("start|begin with|by word|character? {text}", "{text} at start|beginning of? line?"),
            "^",
            "",
        ),
        (pattern!("end|finish with|in|by word|character? {text}", "{text} at end of? line?"), "", "$"),
    ];
    for (anchor, start, end) in anchors {
        if let Some(found) = reading.take(anchor) {
            push(reading, &found, Term::text(reading, &found).anchored(start, end));
        }
    }
    let marked = pattern!(
        "contain|about|marked|tagged|labelled|word? exact|literal? word? {quoted}",
        "contain|about|marked|tagged either? exact|literal? word|status|code|level? {text}",
        "word {text}",
        "appear|reference of|to word? {text}",
        "find .. for word? {text}",
        "both .. and {text}"
    );
    while let Some(found) = reading.take(marked) {
        let is_noun = !positions(found.words).any(|at| reading.sentence.is(at, &["word", "contain"]));
        let term = Term::text(reading, &found);
        push(reading, &found, if is_noun { term.singular(reading) } else { term });
    }
    while let Some(found) = reading.take(pattern!("without|not line? {text} line?")) {
        terms.push(Term { is_inverted: true, ..Term::text(reading, &found).singular(reading) });
    }
    terms.sort_by_key(|term| term.is_inverted);
    terms
}

/// A term that only its place gives away: "ERROR lines", "any TODOs in src", "how often does apple occur".
fn unmarked_term(reading: &mut Reading, in_file: bool, is_needed: bool) -> Option<Term> {
    let sentence = reading.sentence;
    let is_marked_out = |at: usize| {
        let text = &sentence.tokens[at].text;
        let is_code =
            text.contains(['_', '.', '(', '=', '@', '/']) || text.chars().skip(1).any(char::is_uppercase);
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        let is_count = at > 0 && sentence.is(at - 1, &["first", "last", "line", "column"]) || text.len() < 3;
        if is_number { !is_count } else { is_code }
    };
    let is_candidate = |found: &Match| {
        let at = found.slots.trailing_zeros() as usize;
        let is_verb = positions(!sentence.fillers).next() == Some(at)
            && !is_marked_out(at)
            && !sentence.is(at + 1, &["line"]);
        let is_word =
            !sentence.is_known(at) || sentence.is(at, &["error", "warning", "import", "timeout", "password"]);
        let is_amount = super::amounts::number(sentence, at).is_some() && !is_marked_out(at);
        !is_verb
            && !is_amount
            && sentence.place(at).is_none_or(|_| !sentence.site.exists(&found.text()))
            && (is_word || is_marked_out(at) || at > 0 && sentence.is(at - 1, &["grep", "search"]))
    };
    let mut found = reading.scope().matches(&pattern!("{text}")[0], sentence.len());
    found.retain(is_candidate);
    found.sort_by_key(|found| {
        (found.slots & sentence.corrected != 0, !is_marked_out(found.slots.trailing_zeros() as usize))
    });
    let found = found.into_iter().next()?;
    let stands_out = positions(found.slots).any(is_marked_out);
    let is_search = reading.says(pattern!("grep|search|appear|everywhere|any|line, !is_there_a"));
    let is_sought = is_search
        || reading.says(pattern!("find|count|how_often|contain|asking")) && (in_file || stands_out)
        || stands_out && reading.says(pattern!("in"));
    if !is_sought && !is_needed {
        return None;
    }
    reading.is_doubtful |= !is_sought;
    reading.taken |= found.words;
    let mut term = Term::text(reading, &found);
    while let Some(more) = reading.take(pattern!("or|and {text}")) {
        term.texts.push(more.text());
        term.words |= more.words;
    }
    Some(if reading.says(pattern!("grep|search|occur|appear_in|times")) {
        term
    } else {
        term.singular(reading)
    })
}
