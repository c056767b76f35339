//! A question about files: which, how many, or how large together.

use oterminus_macros::pattern;

use super::reach::case_matters;
use super::{Noun, Number, Role};
use crate::meaning::{Answer, Entry, Files, Meaning, Order, Reach};
use crate::plan::english::scan::Scan;

pub fn read(scan: &mut Scan) -> Option<Meaning> {
    let match_case = case_matters(scan) == Some(true);
    let noun = super::read(scan, Role::Question);
    let Noun { mut files, number } = noun.unwrap_or(Noun { files: Files::default(), number: None });
    files.match_case = match_case;
    let answer = answer(scan, &mut files, number);
    narrows_what_was_shown(scan, &mut files, number);
    let is_plain = !files.is_narrowed() && files.source.is_none();
    if scan.says(pattern!("find")) && files.named.is_empty()
        || answer == Answer::Count && is_plain && scan.says(pattern!("total"))
    {
        files.reach.get_or_insert(Reach::Deep);
    }
    if files.entry.is_none() && files.is_narrowed() && files.source.is_none() && files.named.is_empty() {
        files.entry = Some(Entry::File);
    }
    scan.tolerate(pattern!(
        "name|path|full|relative|find|contain|each|exist|appear|location|including",
        "per|each line",
        "regular|plain|normal|ordinary"
    ));
    is_asked(scan, &files, number, answer).then_some(Meaning::Files(files, answer))
}

fn answer(scan: &mut Scan, files: &mut Files, number: Option<Number>) -> Answer {
    let measures = scan.says(pattern!("size|space|use|byte|megabyte|gigabyte|gb|kb|add_up|come_to"));
    let units = scan.flag(pattern!("count|how_much byte|megabyte|gigabyte|gb|kb"));
    if !units
        && (scan.flag(pattern!("count")) || number.is_some() && !measures && scan.flag(pattern!("how_much")))
    {
        scan.tolerate(pattern!("total|count"));
        return Answer::Count;
    }
    let details = scan.flag(pattern!(
        "detail|long|permission|owner, !how_long",
        "with last? modified? date|time|timestamp",
        "when .. modified"
    ));
    let is_each = details
        || files.order.is_some()
        || scan.says(pattern!("with|and|each|list|sizes, size|human_readable", "each"));
    let is_sized = scan.free() - scan.tolerated;
    let sizes = units
        || scan.peek(pattern!("size|space|human_readable|add_up|come_to", "how_much")).is_some_and(|found| {
            found.words.touches(is_sized)
                || scan.says(pattern!("total|how_much|how_big|size_of|its_size|their_size"))
        });
    if details || sizes {
        scan.taken |= scan.sentence.meaning("size|space|how_much") & scan.free();
        scan.tolerate(pattern!("detail|long|permission|owner|group|date|time|timestamp|format|form|human_readable|unit|modified|mode|disk|use|total|add_up|come_to|need"));
    }
    // "What is using the space" asks for a ranking.
    if sizes
        && files.entry.is_none_or(|entry| entry != Entry::File)
        && !files.is_narrowed()
        && scan.says(pattern!("which|what .. use"))
    {
        files.order.get_or_insert(Order::Largest);
    }
    match () {
        _ if sizes && files.limit.is_some() && !scan.says(pattern!("total")) => Answer::Details,
        _ if sizes && (!is_each || scan.says(pattern!("total"))) && files.entry != Some(Entry::Folder) => {
            Answer::TotalSize
        }
        _ if details || sizes => Answer::Details,
        _ => Answer::Names,
    }
}

/// "Only over 1 MB" and "just the PDFs" go on from the answer before.
fn narrows_what_was_shown(scan: &mut Scan, files: &mut Files, number: Option<Number>) {
    let goes_on = scan.says(pattern!(
        "^ opener? opener? asking? only|just|without|but|not",
        "^ opener? sort|by",
        "only $"
    )) || number.is_none()
        && (files.is_narrowed() || scan.says(pattern!("count|total|first, !what")));
    let is_new = !files.places.is_empty() || !files.named.is_empty() || scan.refers_back;
    if let Some(earlier) = scan.sentence.referents.files.clone().filter(|_| goes_on && !is_new) {
        files.narrow(earlier);
        files.reach = None;
        scan.refers_back = true;
    }
}

/// Whether the words that fit are about files at all: "today's date" and "is everything ok" are not.
fn is_asked(scan: &Scan, files: &Files, number: Option<Number>, answer: Answer) -> bool {
    let wants_a_new_one = scan.says(pattern!("wish a|an, file|folder .. named, !find|is_there|exist|list"));
    let is_bare = !files.is_narrowed() && files.order.is_none();
    let is_placed = !files.places.is_empty();
    match number {
        _ if wants_a_new_one || scan.says(pattern!("^ what|whats is? a|an")) => false,
        _ if scan.says(pattern!("space|room .. left|available|remaining", "^ opener? grep")) => false,
        _ if scan.refers_back || scan.doubt.is_some() => true,
        _ if !files.named.is_empty() => answer == Answer::Details,
        // "Show the file" does not say which, and "show the log" is about its lines.
        Some(Number::One) if files.limit.is_none() => {
            scan.says(pattern!("find|exist|is_there|which|count|how_much|list|any|named"))
                && (!is_bare || is_placed)
                || files.tests.len() > 1
        }
        Some(_) if files.entry == Some(Entry::Any) && is_bare && !is_placed => {
            scan.says(pattern!("list|show|what|whats|count"))
        }
        Some(_) => true,
        None if is_placed => {
            !is_bare || answer != Answer::Names || scan.says(pattern!("asking|list|contain|in"))
        }
        None => {
            scan.says(pattern!("^ list $"))
                || answer == Answer::Details && scan.says(pattern!("list"))
                || !is_bare
                    && scan.says(pattern!("modified|dated|access|find|hidden|older|newer|bigger|biggest"))
        }
    }
}
