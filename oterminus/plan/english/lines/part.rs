//! Which lines are shown, and what is counted.

use oterminus_macros::pattern;

use crate::meaning::{Op, Unit};
use crate::plan::english::matcher::Match;
use crate::plan::english::scan::Scan;
use crate::registry::Pattern;

/// What "the start of" a file is.
const SOME_LINES: u64 = 10;
const SAYS: &str = "which part to show";

/// A way to name an end of a file, and how much that is if it gives no number.
type End = (&'static [Pattern], fn(u64) -> Op, u64);

/// "The last 20 lines", "lines 10 to 15", "the header". Of what `is_found`, "the first" is enough.
pub fn read(scan: &mut Scan, is_found: bool) -> Vec<Op> {
    if let Some(found) = scan
        .take(pattern!("first {number} character, each|every line", "character {number} to|through {number}"))
    {
        let first = found.number(0).unwrap_or(1);
        return vec![found.number(1).map_or(Op::Characters(1, first), |last| Op::Characters(first, last))];
    }
    if let Some((from, to)) = range(scan) {
        return [Op::First(to)].into_iter().chain((from > 1).then_some(Op::Last(1 + to - from))).collect();
    }
    let ends: [End; 10] = [
        (
            pattern!("without|after|drop first {number}? line", "after line {number}"),
            |lines| Op::From(lines + 1),
            1,
        ),
        (
            pattern!(
                "start|begin at line {number}",
                "from line {number} on|onward|to_the_end|to_end|until_the_end|down|forward?",
                "line {number} onward|to_the_end|to_end",
                "from|at {ordinal} line on|onward|to_the_end?"
            ),
            Op::From,
            1,
        ),
        (pattern!("first {number} byte|character", "first {size}"), Op::FirstBytes, 1),
        (pattern!("last {number} byte|character", "last {size}"), Op::LastBytes, 1),
        (
            pattern!(
                "first {number} of? line?",
                "{number} first|oldest line",
                "{number} line .. first of?",
                "first line, !lines|rows|entries",
                "header|heading line?",
                "column name|header|heading",
                "what|which column"
            ),
            Op::First,
            1,
        ),
        (
            pattern!(
                "last|newest {number} of? line?",
                "{number} last|newest line",
                "{number} line .. last of?",
                "tail .. {number} line?",
                "last|newest log? line|thing|message, !lines|rows|entries|messages"
            ),
            Op::Last,
            1,
        ),
        (if is_found { pattern!("first, !lines") } else { &[] }, Op::First, 1),
        (if is_found { pattern!("last|newest, !lines") } else { &[] }, Op::Last, 1),
        (
            pattern!(
                "first few|couple|several? of? line",
                "beginning|start|head|top|preview|first_part|first_bit|begin"
            ),
            Op::First,
            SOME_LINES,
        ),
        (
            pattern!("last|newest|recent few|couple|several? of? line", "end|tail|bottom|last_part|last_bit"),
            Op::Last,
            SOME_LINES,
        ),
    ];
    let Some((found, (_, op, usual))) = ends.iter().find_map(|end| Some((scan.take(end.0)?, end))) else {
        return Vec::new();
    };
    scan.claim(found.words, SAYS);
    scan.tolerate(pattern!("tail|head|contain|column|start|begin|rest|end|until|time"));
    vec![op(found.number(0).unwrap_or(*usual))]
}

fn range(scan: &mut Scan) -> Option<(u64, u64)> {
    let ends = |found: Match| Some((found.number(0)?, found.number(1).or(found.number(0))?, found.words));
    let both = pattern!(
        "between line? {number} and line? {number}",
        "line from? number? {number} to|through|thru|until|till|up_to line? {number}",
        "{ordinal} to|through {ordinal} line"
    );
    let dashed = || {
        let found = scan.peek(pattern!("line {text}"))?;
        let text = found.text();
        let (from, to) = text.split_once(['-', '–']).or(text.split_once(".."))?;
        Some((from.parse().ok()?, to.parse().ok()?, found.words))
    };
    let one = pattern!(
        "line number? {number}, !from_line|after_line|at_line|onward|end",
        "{ordinal} line, !first|last|onward|start|begin"
    );
    let one =
        || scan.peek(one).filter(|found| !found.slots.touches(scan.sentence.meaning("first"))).and_then(ends);
    let (from, to, words) = scan
        .peek(both)
        .and_then(ends)
        .or_else(dashed)
        .or_else(one)
        .filter(|(from, to, _)| (1..=*to).contains(from))?;
    scan.claim(words, SAYS);
    scan.tolerate(pattern!("inclusive|inclusively|included|range"));
    Some((from, to))
}

/// What is counted. With `has_lines`, a bare "how many" is about them.
pub fn units(scan: &mut Scan, has_lines: bool) -> Vec<Unit> {
    let Some(count) = scan.peek(pattern!("count|how_much|how_long|how_often|length")) else {
        return Vec::new();
    };
    let units: [(Unit, &[Pattern]); 4] = [
        (Unit::Lines, pattern!("line|newline|loc")),
        (Unit::Words, pattern!("words|word_count|wordcount")),
        (Unit::Characters, pattern!("character")),
        (Unit::Bytes, pattern!("byte")),
    ];
    let mut units: Vec<Unit> =
        units.iter().filter(|(_, name)| scan.flag(name)).map(|(unit, _)| *unit).collect();
    if units.is_empty() && has_lines && scan.says(pattern!("count|how_long|how_often")) {
        units.push(Unit::Lines);
    }
    if !units.is_empty() {
        scan.claim(count.words, "to count");
        scan.tolerate(pattern!("total|count|contain|long|per|code|write"));
    }
    units
}
