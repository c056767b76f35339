//! Requests about what files hold. A source comes first, then any search, columns and order, and
//! last a part to show or a count.

use std::path::Path;

use oterminus_macros::pattern;

use super::columns::{self, Shape};
use super::search;
use super::selection::Selection;
use super::table::Table;
use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::words::{Mask, set_of};
use crate::registry::Role;

/// What "the start of" a file is.
const SOME_LINES: u64 = 10;

type Step = (Role, String, Mask);

pub fn read(mut reading: Reading, searches: bool) -> Option<Reading> {
    let mut files = reading.take(pattern!("in|from|of|through|into {file}", "find|grep|check {file} for"));
    let no_header = reading.flag(pattern!(
        "without|not|drop|after|not_counting|not_including header|heading|headers line?",
        "without|drop first line",
        "header line? removed|excluded|skipped",
        "data line"
    ));
    let separator = columns::separator(&mut reading);
    if searches {
        search::read(&mut reading, &mut files)?;
    } else if files.is_none() {
        files = reading.take(pattern!("{file}"));
    }
    // "write hello to notes.txt" does not read that file.
    reading.is_doubtful |=
        reading.says(pattern!("to|into|onto a|new? {file}, !look|peek|go|dig|according|refer|compared"));
    let paths = match &files {
        Some(files) => files.values.iter().map(|value| value.text.clone()).collect(),
        None if searches => Vec::new(),
        None => return kinds(reading),
    };
    shape(&mut reading, &paths, files.as_ref(), no_header, separator)?;
    Some(reading)
}

/// "how many lines are in all the python files".
fn kinds(mut reading: Reading) -> Option<Reading> {
    let mut selection = Selection::default();
    let counts = counts(&mut reading);
    let (role, _, words) = counts.first()?;
    selection.limits(&mut reading);
    selection.place(&mut reading);
    selection.kinds(&mut reading);
    (!selection.names.is_empty() || !selection.folders.is_empty()).then_some(())?;
    let is_each = reading.flag(pattern!("each|per|every")) != 0;
    reading.stage(*role, "", *words)?;
    let files = selection.files(&reading)?;
    reading.feed(&files, selection.folder_words)?;
    if !is_each && files.len() > 1 {
        reading.stage(Role::Last, 1, 0)?;
    }
    reading.tolerate(pattern!("total|file|code|contain"));
    Some(reading)
}

fn shape(
    reading: &mut Reading,
    paths: &[String],
    files: Option<&Match>,
    no_header: Mask,
    separator: Option<char>,
) -> Option<()> {
    let searches = reading.stages.len();
    let is_searched = searches > 0;
    let is_counted = reading.taken & reading.sentence.meaning("count") != 0;
    let first = paths.first().map_or("", String::as_str);
    let table = Table::peek(&reading.sentence.site.cwd.join(first), separator);
    if table.is_binary && !reading.says(pattern!("byte|find|grep")) {
        (reading.is_doubtful, reading.cause) = (true, Some("The file is not text."));
    }
    reading.take(pattern!("including|with header|heading|headers line?"));
    let backwards = reading.flag(pattern!(
        "last line first",
        "from? last|bottom line? up? to first|top line?",
        "bottom up",
        "newest line? first"
    ));
    let shape = Shape::read(reading, &table);
    let backwards = backwards | reading.flag(pattern!("reverse|flip|flipped"));
    let numbered = reading.flag(pattern!(
        "prefix|precede|prepend .. line number",
        "line number",
        "with number of line",
        "numbered|numbering",
        "number beside|next_to|on|for|before|in_front_of|by each|every line",
        "number each|every|the|all line, !of"
    ));
    let part = part(reading);
    let cuts = part.len();
    let counts = counts(reading);

    if no_header != 0
        || !is_searched
            && !table.header().is_empty()
            && first.ends_with(".csv")
            && shape.is_hurt_by_header(!counts.is_empty())
    {
        (!is_searched).then_some(())?;
        reading.stage(Role::From, 2, no_header)?;
    }
    if numbered != 0 {
        reading.stage(Role::ShowNumbered, "", numbered)?;
    }
    shape.add_stages(reading, &table)?;
    for (role, value, words) in part {
        reading.stage(role, value, words)?;
    }
    if backwards != 0 {
        reading.stage(Role::ShowReversed, "", backwards)?;
        reading.tolerate(pattern!("order|reverse|start|starting"));
    }
    for (index, (role, _, words)) in counts.iter().enumerate() {
        if index == 0 { reading.stage(*role, "", *words) } else { reading.add(*role, "", *words) }?;
        reading.tolerate(pattern!("total|count|contain|long"));
    }
    // Lines from many files, each with its name in front, can only be cut short.
    if paths.is_empty() && reading.stages.len() > searches + cuts
        || is_counted && reading.stages.len() > searches
    {
        return None;
    }
    if reading.stages.is_empty() {
        let words = reading.flag(pattern!(
            "show|content|what .. in|contain|written",
            "concatenate|cat",
            "put .. on screen",
            "show|content|tell|give|get|read|check"
        ));
        (words != 0 || reading.says(pattern!("what|whats is? in"))).then_some(())?;
        (!reading.says(pattern!("where|who|why|when|exist|find|how|is_there"))).then_some(())?;
        reading.stage(Role::Show, "", words)?;
        reading.tolerate(pattern!("screen|full|complete|written|together|one_after_the_other|contain"));
    }
    if !is_searched {
        reading.feed(paths, files.map_or(0, |files| files.words))?;
    }
    // "sort the readings in scores.txt": a noun for the lines, since none of them has it.
    if !is_searched && shape.is_ordering() {
        let noun = reading.peek(pattern!("{word}")).filter(|word| {
            files.is_some_and(|files| word.words << 1 & files.words != 0 && word.words & 1 == 0)
        });
        reading.tolerated |= noun
            .filter(|noun| !table.mentions(&noun.text()) && table.width() == 1)
            .map_or(0, |noun| noun.words);
    }
    // "the fruits in fruits.txt"
    let stem =
        Path::new(first).file_stem().map(|stem| stem.to_string_lossy().to_lowercase()).unwrap_or_default();
    let is_stem =
        |at: &usize| reading.sentence.tokens[*at].lower.trim_end_matches('s') == stem.trim_end_matches('s');
    reading.tolerated |= set_of((0..reading.sentence.len()).filter(is_stem));
    reading
        .tolerate(pattern!("take_out|out|extract|line|entry|text|file|show|value|name|each|appear|data|log"));
    Some(())
}

/// "The last 20 lines", "lines 10 to 15", "the header".
fn part(reading: &mut Reading) -> Vec<Step> {
    let step = |role, amount: u64, found: &Match| (role, amount.to_string(), found.words);
    let amount = |found: &Match| found.number(0).unwrap_or(1);
    if let Some(found) = reading
        .take(pattern!("first {number} character, each|every line", "character {number} to|through {number}"))
    {
        let (from, to) = found.number(1).map_or((1, amount(&found)), |to| (amount(&found), to));
        return vec![(Role::Characters, format!("{from}-{to}"), found.words)];
    }
    if let Some((from, to, found)) = range(reading) {
        let last = (from > 1).then(|| step(Role::Last, 1 + to - from, &found));
        return [step(Role::First, to, &found)].into_iter().chain(last).collect();
    }
    if let Some(found) =
        reading.take(pattern!("without|after|drop first {number} line?", "after line {number}"))
    {
        return vec![step(Role::From, amount(&found) + 1, &found)];
    }
    let rest = pattern!(
        "start|begin at line {number}",
        "from line {number} on|onward|onwards|to_the_end|to_end|until_the_end|down|forward?",
        "line {number} onward|onwards|to_the_end|to_end",
        "from|at {ordinal} line on|onward|onwards|to_the_end?"
    );
    if let Some(found) = reading.take(rest) {
        reading.tolerate(pattern!("start|begin|rest|end|until"));
        return vec![step(Role::From, amount(&found), &found)];
    }
    let ends: [(Role, &[_]); 4] = [
        (Role::FirstBytes, pattern!("first {number} byte|character", "first {size}")),
        (Role::LastBytes, pattern!("last {number} byte|character", "last {size}")),
        (
            Role::First,
            pattern!(
                "first {number} of? line?",
                "{number} first|oldest line",
                "{number} line .. first of?",
                "first|top line, !lines, !rows, !entries",
                "header|heading|headers line?",
                "column name|header|heading",
                "what|which column"
            ),
        ),
        (
            Role::Last,
            pattern!(
                "last|newest {number} of? line?",
                "{number} last|newest line",
                "{number} line .. last of?",
                "tail .. {number} line?",
                "last|newest log? line|thing|message, !lines, !rows, !entries, !messages"
            ),
        ),
    ];
    let some: [(Role, &[_]); 2] = [
        (
            Role::First,
            pattern!(
                "first few|couple|several? of? line",
                "beginning|start|head|top|preview|first_part|first_bit|begin"
            ),
        ),
        (
            Role::Last,
            pattern!("last|newest|recent few|couple|several? of? line", "end|tail|bottom|last_part|last_bit"),
        ),
    ];
    if let Some((role, found)) = ends.iter().find_map(|(role, end)| Some((*role, reading.take(end)?))) {
        reading.tolerate(pattern!("tail|head|contain|column"));
        return vec![step(role, amount(&found), &found)];
    }
    if !reading.stages.is_empty()
        && let Some(found) = reading.take(pattern!("first|last|newest, !lines"))
    {
        let is_first = found.words & reading.sentence.meaning("first") != 0;
        return vec![step(if is_first { Role::First } else { Role::Last }, 1, &found)];
    }
    some.iter()
        .find_map(|(role, end)| Some(step(*role, SOME_LINES, &reading.take(end)?)))
        .into_iter()
        .collect()
}

fn range(reading: &mut Reading) -> Option<(u64, u64, Match)> {
    let both = pattern!(
        "between line? {number} and line? {number}",
        "line from? number? {number} to|through|thru|until|till|up_to line? {number}",
        "{ordinal} to|through {ordinal} line"
    );
    let mut ranges = reading.take(both).map(|found| (found.number(0), found.number(1), found));
    if ranges.is_none()
        && let Some(found) = reading.peek(pattern!("line {text}"))
    {
        let text = found.text();
        if let Some((from, to)) = text.split_once(['-', '–']).or(text.split_once("..")) {
            reading.taken |= found.words;
            ranges = Some((from.parse().ok(), to.parse().ok(), found));
        }
    }
    let one = pattern!(
        "line number? {number}, !from_line, !after_line, !start|begin at line, !onward, !onwards, !end",
        "{ordinal} line, !first, !last, !onward, !onwards, !start, !begin"
    );
    let (from, to, found) = ranges.or_else(|| {
        reading
            .peek(one)
            .filter(|found| found.slots & reading.sentence.meaning("first") == 0)
            .inspect(|found| reading.taken |= found.words)
            .map(|found| (found.number(0), found.number(0), found))
    })?;
    reading.tolerate(pattern!("inclusive|inclusively|included|range"));
    from.zip(to).filter(|(from, to)| from <= to && *from > 0).map(|(from, to)| (from, to, found))
}

fn counts(reading: &mut Reading) -> Vec<Step> {
    let Some(count) = reading.peek(pattern!("count|how_much|how_long|length")) else { return Vec::new() };
    let units: [(Role, &[_]); 4] = [
        (Role::CountLines, pattern!("line|newline|loc")),
        (Role::CountWords, pattern!("words|word_count|word")),
        (Role::CountCharacters, pattern!("character")),
        (Role::CountBytes, pattern!("byte")),
    ];
    let mut counts: Vec<Step> = units
        .iter()
        .filter_map(|(role, unit)| Some((*role, String::new(), reading.take(unit)?.words | count.words)))
        .collect();
    if counts.is_empty() && reading.says(pattern!("count|how_long, {file}")) {
        counts.push((Role::CountLines, String::new(), count.words));
    }
    reading.taken |= if counts.is_empty() { 0 } else { count.words };
    counts
}
