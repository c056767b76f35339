//! Requests about what files hold. A source comes first, then any search, columns and order, and
//! last a part to show or a count.

mod part;
mod search;
mod shape;
pub mod table;
pub mod terms;

use std::path::Path;

use oterminus_macros::pattern;

use self::table::Table;
use super::files::{self, Number, Role};
use super::scan::{Doubt, Scan};
use crate::meaning::{Files, Finding, Lines, Meaning, Op, Search, Unit};

/// With `searches`, the reading that takes some words for text to look for.
pub fn read(scan: &mut Scan, searches: bool) -> Option<Meaning> {
    let sentence = scan.sentence;
    // "Write hello to notes.txt" does not read that file.
    (!scan.says(pattern!("to|into|onto a|new? {file}, !look|peek|go|dig|according|refer|compared")))
        .then_some(())?;
    let mut named = scan.take(pattern!("in|from|of|through|into {file}", "find|grep|check {file} for"));
    let no_header = scan.flag(pattern!(
        "without|not|drop|after|not_counting|not_including header|heading line?",
        "header line? removed|excluded|skipped",
        "data line"
    ));
    let separator = shape::separator(scan);
    let mut ops = if searches { search::read(scan, &mut named)? } else { Vec::new() };
    let named = named.or_else(|| scan.take(pattern!("{file}")));
    named.iter().for_each(|found| scan.claim(found.words, "which file to read"));
    let paths = named.as_ref().map(|found| found.texts()).unwrap_or_default();
    let earlier = earlier_lines(scan).filter(|_| paths.is_empty());
    let first = earlier.as_ref().map_or(&paths, |lines| &lines.files.named).first().cloned();

    let backwards = scan.flag(pattern!(
        "last line first",
        "from? last|bottom line? up? to first|top line?",
        "newest line? first"
    ));
    if let Some(path) = &first {
        let table = Table::peek(Path::new(path), sentence.site, separator);
        if table.is_binary && !scan.says(pattern!("byte|find|grep")) {
            scan.doubt(Doubt::Unable(format!("{} is not a text file.", sentence.site.name(path))));
        }
        let shaped = shape::read(scan, &table);
        if no_header {
            ops.insert(0, Op::From(2));
        }
        ops.extend(shaped);
        tolerate_nouns_for_lines(scan, path, &table, &ops);
    }
    if !searches
        && scan.flag(pattern!(
            "prefix|precede .. line number",
            "line number, !{number}",
            "with line number",
            "with number of line",
            "numbered|numbering",
            "number each|every|the|all line, !of"
        ))
    {
        ops.insert(0, Op::Numbered);
    }
    // "Timeouts in the last 50 lines" cuts first, and in "how often did it start" nothing is cut.
    let is_a_window = scan.peek(pattern!("in|among|within first|last {number} line")).is_some();
    if is_a_window {
        ops.splice(..0, part::read(scan, false));
    } else if !(searches && scan.says(pattern!("count|how_often"))) {
        ops.extend(part::read(scan, searches || earlier.is_some()));
    }
    if backwards || first.is_some() && scan.flag(pattern!("reverse|flip")) {
        scan.tolerate(pattern!("order|reverse|start"));
        ops.push(Op::Reversed);
    }
    let is_each = scan.says(pattern!("each|per")) || paths.len() > 1 && !scan.says(pattern!("total"));
    let units = part::units(scan, first.is_some() || searches);
    let counts = !units.is_empty();
    ops.extend(counts.then_some(if is_each { Op::Count(units) } else { Op::Total(units) }));

    let mut lines = match earlier {
        Some(earlier) => {
            scan.refers_back = true;
            (!ops.is_empty()).then(|| Lines { ops: [earlier.ops, ops].concat(), ..earlier })?
        }
        None if paths.is_empty() => Lines { files: selection(scan, searches, &mut ops)?, ops },
        None => Lines { files: Files::named(paths), ops },
    };
    if lines.ops.is_empty() {
        let shows = scan.flag(pattern!(
            "show|content|what .. in|contain|written",
            "concatenate|cat",
            "put .. on screen",
            "show|content|tell|give|get|read|check"
        ));
        let shows = shows || scan.says(pattern!("what|whats is? in"));
        (shows && !scan.says(pattern!("where|who|why|when|exist|find|how|is_there"))).then_some(())?;
        scan.tolerate(pattern!("screen|written|together|one_after_the_other|contain"));
    }
    count_by_search(scan, &mut lines);
    scan.tolerate(pattern!("take_out|out|extract|line|entry|text|file|show|value|name|each|appear|data|log"));
    Some(Meaning::Lines(lines))
}

/// The lines of the request before, if this one names no file and goes on from it.
fn earlier_lines(scan: &Scan) -> Option<Lines> {
    let Some(Meaning::Lines(lines)) = &scan.sentence.referents.last else { return None };
    let goes_on = scan.says(pattern!(
        "them|those|these|ones|they|only|just",
        "is|was that $",
        "^ opener? without|sort|count $",
        "^ opener? without"
    ));
    (goes_on && !scan.says(pattern!("files|folder"))).then(|| lines.clone())
}

/// The files to read, where no one file is named.
fn selection(scan: &mut Scan, searches: bool, ops: &mut [Op]) -> Option<Files> {
    let sentence = scan.sentence;
    let subject = scan
        .peek(pattern!("which|what|count|list|find|any|name of? {kind}? file", "which|what|count {kind}"));
    let wants_names =
        scan.flag(pattern!("only|just file? name|filename", "name|filename only", "name of matching? file"))
            || subject.is_some_and(|found| {
                !sentence.follows(found.words.start(), "on") && !scan.says(pattern!("line|each|per"))
            });
    let Some(noun) = files::read(scan, Role::Text) else {
        return (searches && scan.says(pattern!("find|line|appear|mention|count"))).then(Files::default);
    };
    if let [Op::Search(search), ..] = ops {
        search.finding = match search.finding {
            _ if wants_names => Finding::FileNames,
            Finding::Lines if !scan.says(pattern!("count")) => Finding::NumberedLines,
            finding => finding,
        };
    }
    let is_few = noun.files.limit.is_some() || noun.number == Some(Number::One) && noun.files.is_narrowed();
    let has_text_op =
        ops.iter().any(|op| matches!(op, Op::Count(_) | Op::Total(_) | Op::First(_) | Op::Last(_)));
    (searches
        || has_text_op && scan.says(pattern!("line|word|character"))
        || is_few && scan.says(pattern!("content|read|cat|print|say")))
    .then_some(noun.files)
}

/// A search counts its own lines, or each time that the text is there.
fn count_by_search(scan: &Scan, lines: &mut Lines) {
    let is_one_file = lines.files.named.len() == 1;
    let [Op::Search(Search { finding, inverted, .. }), count @ (Op::Count(_) | Op::Total(_))] =
        &mut lines.ops[..]
    else {
        return;
    };
    if *finding == Finding::FileNames {
        *count = Op::Total(vec![Unit::Lines]);
    } else if !*inverted && scan.says(pattern!("time|occurrence|often|instance, !line|each|per")) {
        *finding = Finding::Matches;
    } else if *count == Op::Count(vec![Unit::Lines]) || *count == Op::Total(vec![Unit::Lines]) && is_one_file
    {
        *finding = Finding::CountInEachFile;
        lines.ops.truncate(1);
    }
}

/// "The fruits in fruits.txt", and "sort the readings in scores.txt" if no line has that word.
fn tolerate_nouns_for_lines(scan: &mut Scan, path: &str, table: &Table, ops: &[Op]) {
    let sentence = scan.sentence;
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_ordered = ops.iter().any(|op| matches!(op, Op::Sort(_))) && table.width() == 1;
    scan.tolerated |= scan.free().filter(|at| {
        let word = sentence.lower(at);
        let is_listed = is_ordered
            && sentence.is_plural(at)
            && sentence.follows(at, "the|which")
            && !table.mentions(word);
        word.trim_end_matches('s') == stem.trim_end_matches('s') && !terms::is_striking(sentence, at)
            || is_listed
    });
}
