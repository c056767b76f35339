//! Requests for the lines, or the files, that hold some text.

use oterminus_macros::pattern;

use super::matcher::Match;
use super::reading::Reading;
use super::selection::{Selection, any_case};
use super::sentence::{Mask, Sentence, positions};
use super::table::Table;
use super::{amounts, kinds, values};
use crate::registry::{Class, Role};

/// Words of the vocabulary that people also look for.
const USUAL_TERMS: [&str; 8] =
    ["todo", "fixme", "error", "warning", "import", "timeout", "password", "admin"];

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
        // "TODOs", "404s"
        let singular = |text: String| {
            text.strip_suffix('s')
                .filter(|stem| !is_quoted && stem.len() > 2 && !stem.contains(char::is_lowercase))
                .map_or(text.clone(), String::from)
        };
        let texts: Vec<String> = texts.into_iter().map(singular).collect();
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
    if files.is_none()
        && reading.says(pattern!("name|filename start|begin|end|contain", "in name|filename"))
        && !reading.says(pattern!("name of file"))
    {
        return None;
    }
    let case = any_case(reading);
    let exact_case = reading.flag(pattern!(
        "case sensitive|sensitively",
        "exact|match|same case",
        "in? all? uppercase|capitals|caps|upper_case|lowercase|lower_case"
    ));
    let is_term = |found: &Match| {
        !positions(found.slots)
            .any(|at| reading.sentence.is(at, &["find", "asking", "appear"]) && reading.sentence.is_known(at))
    };
    let whole_word = reading
        .peek(pattern!(
            "{text} as whole|separate|standalone|complete? word",
            "whole|exact|standalone word {text}"
        ))
        .filter(is_term)
        .filter(|found| found.slots.count_ones() == 1);
    reading.taken |= whole_word.as_ref().map_or(0, |found| found.words);
    let whole_words = whole_word.as_ref().map_or(0, |found| found.words)
        | reading.flag(pattern!(
            "whole|exact|standalone|separate|complete|full|entire|isolated word",
            "as word",
            "on_its_own|by_itself|standing_alone"
        ));
    let whole_words = whole_words
        | reading.flag(pattern!("not as? part|inside|within of? longer|other|bigger|another? word"));
    let is_regex = reading.flag(pattern!("extended? regex|regexp|regular_expression")) != 0;
    let numbered = reading.flag(pattern!(
        "prefix|precede|prepend .. line number",
        "line number",
        "numbered",
        "number of line, which|what|with"
    ));
    let context = context(reading);
    let mut selection = Selection::default();
    if files.is_none() {
        selection.limits(reading);
        selection.place(reading);
        // "the '.md' files" is no term.
        if reading.peek(pattern!("{kind}")).is_some_and(|kind| kind.words.count_ones() > 1) {
            selection.kinds(reading);
        }
    }
    let mut terms = marked_terms(reading);
    terms.splice(..0, whole_word.map(|found| Term::text(reading, &found)));
    if files.is_none() {
        *files = reading.take(pattern!("{file}")).filter(|_| selection.folders.is_empty());
    }
    if files.is_none() && selection.names.is_empty() {
        selection.kinds(reading);
    }
    if terms.iter().all(|term| term.is_inverted) {
        terms.splice(..0, unmarked_term(reading, files.as_ref(), terms.is_empty()));
    }
    if files.is_none() {
        selection.bare_place(reading);
    }
    let removed = reading.flag(pattern!("without|delete|hidden|filtered_out|left_out|taken_out|dropped $"));
    if let (Some(last), true) = (terms.last_mut(), removed != 0) {
        last.is_inverted = true;
    }
    // "the log" is one file, which the request fails to name.
    reading.is_doubtful |= selection.folders.is_empty()
        && selection.names.iter().any(|names| {
            let words = reading.sentence.words(names.words);
            !words.ends_with('s')
                && !words.contains(['*', '.'])
                && reading
                    .sentence
                    .is((names.words.trailing_zeros() as usize).saturating_sub(1), &["the", "that", "this"])
                && !words.ends_with("code")
                && !words.ends_with("source")
        });
    // To leave out what is not there would be an odd wish, so the words may mean something else.
    if let Some(files) = files {
        let start = Table::peek(&reading.sentence.site.cwd.join(files.text()), None);
        reading.is_doubtful |= terms.iter().any(|term| term.texts[0].eq_ignore_ascii_case(&files.text()));
        reading.is_doubtful |= terms.iter().any(|term| {
            term.is_inverted
                && term.is_casual
                && !term.is_regex
                && !start.mentions(&term.texts[0])
                && term.words & reading.sentence.meaning("contain") == 0
        });
    }
    let (first, others) = terms.split_first()?;
    reading.is_doubtful |= others.iter().any(|term| !term.is_inverted && !term.is_regex)
        && !reading.says(pattern!("both|and|also|that|which"));

    // With no file, no folder and no verb of searching, it may not be a search at all.
    let is_placed = files.is_some()
        || !selection.folders.is_empty()
        || !selection.names.is_empty()
        || selection.recursive != 0;
    reading.is_doubtful |= !is_placed && !reading.says(pattern!("find|file|line|appear|mention|count"));

    let kind_words = selection.names.iter().fold(0, |words, names| words | names.words);
    let names = if files.is_none() { file_subject(reading, kind_words) } else { 0 };
    let count = reading.flag(pattern!("count", "how_often|how_much")) | reading.flag(pattern!("count"));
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
        "version|pinned|value|write|wrote|typed|folders|set|hardcode|hardcoded|call|find|line|word|appear|contain|comment|statement|message|call|note|marker|place|code|source|time|total|content|everywhere|but|level|either|log|logged|keep|filter|event|request|response|status|use|spot|reference|name|file|every|each|exact|literal"
    ));
}

fn add_term(reading: &mut Reading, term: &Term, case: Mask, exact_case: Mask, is_regex: bool) -> Option<()> {
    let sentence = reading.sentence;
    let is_kind = term.texts.iter().any(|text| kinds::patterns(text, false).is_some());
    if !term.is_regex && (term.is_casual && term.words & !sentence.known == 0 || is_kind) {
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
                "line on? either_side|each_side",
                "{number} line? of? surrounding? context, !before, !after",
                "context of? {number} line?"
            ),
        ),
        (
            Role::SearchAfter,
            pattern!(
                "{number} line of? trailing? context? come|right|immediately|directly? after|following|below|follow|underneath|beneath|under",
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
        let sentence = reading.sentence;
        let negations = sentence.any_meaning(&["not", "without"]) & !reading.taken;
        let passed = (sentence.fillers | sentence.meaning("line")) & !negations;
        let last = (0..found.words.trailing_zeros() as usize).rev().find(|at| passed >> at & 1 == 0)?;
        let words =
            (0..=last).rev().take_while(|at| negations >> at & 1 == 1).fold(0, |words, at| words | 1 << at);
        reading.taken |= words;
        (words != 0).then_some(())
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
        // "without comments or blank lines"
        let start = found.words.trailing_zeros() as usize;
        let is_joined = term.is_regex
            && (start > 0 && reading.sentence.is(start - 1, &["and", "or"])
                || reading.sentence.is(end as usize, &["and", "or"]));
        term.is_inverted =
            negation(reading, found).is_some() || is_joined && reading.says(pattern!("without|not"));
        if is_joined {
            reading.tolerate(pattern!("or"));
        }
        terms.push(term);
    };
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
            push(reading, &found, Term::regex(regex, found.words));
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
            push(reading, &found, Term::text(reading, &found).anchored(start, end));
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
    while let Some(found) =
        marked.iter().flat_map(|it| reading.scope().matches(it, 12)).find(|it| is_pointed_out(reading, it))
    {
        reading.taken |= found.words;
        let is_noun = !positions(found.words).any(|at| reading.sentence.is(at, &["word", "contain"]));
        let term = Term::text(reading, &found);
        push(reading, &found, if is_noun { term.singular(reading) } else { term });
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

/// "With" and "has" have many other uses, so they mark a term only after what would hold it.
fn is_pointed_out(reading: &Reading, found: &Match) -> bool {
    let sentence = reading.sentence;
    let (start, term) = (found.words.trailing_zeros() as usize, found.slots.trailing_zeros() as usize);
    // "how many words is README.md"
    let is_noun = sentence.is(start, &["word"])
        && (start > 0 && sentence.is(start - 1, &["a"])
            || term > start + 1 && !sentence.is(start + 1, &["word"])
            || sentence.tokens[start].lower == "words" && !stands_out(sentence, term));
    if is_noun && !sentence.tokens[term].quoted {
        return false;
    }
    let is_weak = positions(found.words & !found.slots)
        .all(|at| sentence.is_little(at) || sentence.is(at, &["including", "exist"]));
    if sentence.tokens[term.saturating_sub(1)].lower == "word" && found.slots.count_ones() > 1 {
        return false;
    }
    let passed = (sentence.fillers | reading.taken | sentence.meaning("not")) & !sentence.meaning("ones");
    let holder = (0..start).rev().find(|at| passed >> at & 1 == 0 || sentence.is(*at, &["file", "line"]));
    let is_held = holder.is_some_and(|at| {
        sentence.is(at, &["line", "file", "ones", "entry", "message"])
            || !sentence.is_known(at)
            || sentence.is(at, &["which", "what"])
    });
    let is_ordinary = found.slots & !sentence.known == 0 && !sentence.is(term, &USUAL_TERMS)
        || amounts::number(sentence, term).is_some();
    let is_mixed = found.slots.count_ones() > 1 && found.slots & sentence.known != 0;
    if is_weak
        && sentence
            .place(term)
            .is_some_and(|place| sentence.site.exists(&place.path) && place.path.contains('.'))
        && !sentence.tokens[term].quoted
    {
        return false;
    }
    !is_weak
        || stands_out(sentence, term)
        || is_held
            && !is_ordinary
            && (!is_mixed || sentence.is(start + found.words.count_ones() as usize, &["in_it", "in_them"]))
}

/// Whether a word is written as ordinary English is not: quoted, in capitals, or like code.
fn stands_out(sentence: &Sentence, at: usize) -> bool {
    let text = &sentence.tokens[at].text;
    let is_code = text.contains(['_', '.', '(', '=', '@', '/', '#', ':'])
        || text.chars().skip(1).any(char::is_uppercase);
    let is_count = at > 0 && sentence.is(at - 1, &["first", "last", "line", "column"]) || text.len() < 3;
    sentence.tokens[at].quoted
        || if text.starts_with(|c: char| c.is_ascii_digit()) {
            !is_count && amounts::ordinal(sentence, at).is_none()
        } else {
            is_code
        }
}

/// A term that only its place gives away: "ERROR lines", "any TODOs in src", "how often does apple occur".
fn unmarked_term(reading: &mut Reading, files: Option<&Match>, is_needed: bool) -> Option<Term> {
    // A word that the file holds is strong evidence, as a name that is on disk is.
    let start = files.map(|files| Table::peek(&reading.sentence.site.cwd.join(files.text()), None));
    let is_held = |found: &Match| start.as_ref().is_some_and(|start| start.mentions(&found.text()));
    let in_file = files.is_some();
    let sentence = reading.sentence;
    let is_marked_out = |at: usize| stands_out(sentence, at);
    let is_candidate = |found: &Match| {
        let at = found.slots.trailing_zeros() as usize;
        let is_verb = positions(!sentence.fillers).next() == Some(at)
            && !is_marked_out(at)
            && !is_held(found)
            && !sentence.is(at, &USUAL_TERMS);
        let is_word = at > 0 && is_held(found) && found.text().starts_with(char::is_uppercase)
            || !sentence.is_known(at) && !found.text().contains("://")
            || sentence.is(at, &USUAL_TERMS);
        let is_amount = amounts::number(sentence, at).is_some() && !is_marked_out(at);
        let end = at + found.slots.count_ones() as usize;
        let next = (end..sentence.len())
            .find(|next| sentence.fillers >> next & 1 == 0 || sentence.is(*next, &["there"]));
        let previous = (0..at).rev().find(|before| {
            sentence.fillers >> before & 1 == 0 || sentence.is(*before, &["any", "all", "every"])
        });
        let is_placed = next.is_some_and(|next| {
            sentence.is(
                next,
                &[
                    "line",
                    "appear",
                    "in",
                    "from",
                    "everywhere",
                    "comment",
                    "message",
                    "statement",
                    "there",
                    "count",
                    "or",
                ],
            )
        }) || previous.is_some_and(|before| {
            sentence.is(
                before,
                &[
                    "line", "file", "use", "set", "call", "hardcode", "find", "any", "all", "every", "for",
                    "many", "count",
                ],
            )
        });
        // "leftover .bak files"
        let is_adjective = !is_marked_out(at)
            && (sentence.is(end, &["file", "folder"])
                || !values::read(sentence, Some(Class::Kind), None, end).is_empty());
        let is_ending = !in_file && found.text().strip_prefix('.').is_some_and(kinds::is_ending);
        !is_ending
            && !is_adjective
            && (is_placed || is_marked_out(at) || is_held(found) && found.text().len() > 3)
            && !is_verb
            && !is_amount
            && sentence.place(at).is_none_or(|_| !sentence.site.exists(found.text()))
            && (is_word || is_marked_out(at) || at > 0 && sentence.is(at - 1, &["grep", "search"]))
    };
    let mut found = reading.scope().matches(&pattern!("{text}")[0], sentence.len());
    found.retain(is_candidate);
    found.sort_by_key(|found| {
        (found.slots & sentence.corrected != 0, !is_marked_out(found.slots.trailing_zeros() as usize))
    });
    let found = found.into_iter().next()?;
    let is_striking = positions(found.slots).any(is_marked_out);
    let around = Reading {
        aside: reading.aside
            | found.words
            | sentence.all() & !sentence.clause(found.words.trailing_zeros() as usize),
        ..reading.clone()
    };
    let is_search =
        around.says(pattern!("grep|search|look_for|hunt|scan|appear|everywhere|any|line, !is_there_a"));
    let is_sought = is_search
        || is_held(&found)
        || in_file && found.words & sentence.any_meaning(&USUAL_TERMS) != 0
        || around.says(pattern!("which|that|what, file"))
            && (is_striking || found.words & sentence.any_meaning(&USUAL_TERMS) != 0)
        || around.says(pattern!("find|count|how_often|contain|asking")) && (in_file || is_striking)
        || is_striking && around.says(pattern!("in"));
    if !is_sought && !is_needed {
        return None;
    }
    // "the interesting lines" are not those with that word.
    let is_explicit = is_striking
        || around.says(pattern!("grep|search|look_for|scan|appear|any"))
        || found.words & sentence.any_meaning(&USUAL_TERMS) != 0;
    reading.is_doubtful |= !is_sought
        || !is_explicit
            && !is_held(&found)
            && (in_file
                || found.slots.count_ones() > 1
                || !around.says(pattern!("everywhere|line|count"))
                || around.says(pattern!("first|last")));
    reading.strained |= found.words;
    reading.taken |= found.words;
    let mut term = Term::text(reading, &found);
    let follows =
        |term: &Term, more: &Match| more.words.trailing_zeros() == Mask::BITS - term.words.leading_zeros();
    while let Some(more) = reading.peek(pattern!("or|and {text}")).filter(|more| follows(&term, more)) {
        reading.taken |= more.words;
        term.texts.push(more.text());
        term.words |= more.words;
    }
    Some(if reading.says(pattern!("grep|search|occur|appear_in|times")) {
        term
    } else {
        term.singular(reading)
    })
}
