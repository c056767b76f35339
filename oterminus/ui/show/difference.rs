//! What a change alters in a name or a text, with the altered part marked.

use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag};

use crate::disk::Revision;
use crate::ui::console::print::{DIM, PLAIN, Sheet};

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
/// After this the comparison settles for a longer answer, which is still a true one.
const PATIENCE: Duration = Duration::from_millis(500);
/// How much of a line is shown on each side of what changes, in characters.
const CONTEXT: usize = 40;

type Pieces = Vec<(Style, String)>;

pub fn of_names(old: &str, new: &str) -> Pieces {
    let [old, new] = [(OLD, split(old, new)), (NEW, split(new, old))].map(|(style, [start, middle, end])| {
        [(PLAIN, start.into()), (style.underline(), middle.into()), (PLAIN, end.into())]
    });
    old.into_iter().chain([(PLAIN, " to ".into())]).chain(new).collect()
}

/// The lines that go and come, with their numbers. It shows about `limit` of each.
pub fn of_texts(sheet: &mut Sheet, revision: &Revision, limit: usize) {
    let [old, new] = [&revision.old, &revision.new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (old, new) = (&old, &new);
    let runs = compare(old, new).into_iter().filter(|op| op.tag() != DiffTag::Equal);
    let mut rows = runs.flat_map(|op| {
        let (gone, come) = (op.old_range(), op.new_range());
        let is_paired = gone.len() == come.len();
        let pairs = (0..gone.len().max(come.len())).flat_map(move |at| {
            let before = gone.clone().nth(at).map(|index| (index + 1, old[index]));
            let after = come.clone().nth(at).map(|index| (index + 1, new[index]));
            [(before, after, OLD, '-'), (after, before, NEW, '+')]
        });
        pairs.filter_map(move |(own, other, style, sign)| {
            let ((number, text), other) = (own?, other.filter(|_| is_paired));
            Some(line(format!("{number:>4} {sign} "), text, other.map(|(_, text)| text), style))
        })
    });
    for row in rows.by_ref().take(limit) {
        sheet.marked(PLAIN, "", &row).spill();
    }
    if let rest @ 1.. = rows.count() {
        sheet.row(DIM, "", format_args!("       and {rest} more"));
    }
}

/// The library's `TextDiff` would bring all its other algorithms into the binary.
fn compare(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut runs = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Instant::now().checked_add(PATIENCE);
    let Ok(()) = myers::diff_deadline(&mut runs, old, 0..old.len(), new, 0..new.len(), deadline);
    runs.into_inner().into_inner().into_ops()
}

fn line(margin: String, text: &str, counterpart: Option<&str>, style: Style) -> Pieces {
    let bare = |text| str::trim_end_matches(text, ['\r', '\n']);
    let [start, middle, end] = match counterpart {
        // Only the line's ending differs, so that is shown.
        Some(other) if bare(other) == bare(text) => [bare(text), &text[bare(text).len()..], ""],
        Some(other) => split(bare(text), bare(other)),
        None => [bare(text), "", ""],
    };
    let cut = start.char_indices().nth_back(CONTEXT).filter(|_| counterpart.is_some());
    let start = cut.map_or(start.into(), |(at, _)| format!("…{}", &start[at..]));
    // Spaces that end a line cannot be seen.
    let middle =
        if end.is_empty() && middle.trim().is_empty() { middle.replace(' ', "·") } else { middle.into() };
    let pieces = [(style, start, 3), (style.underline().bold(), middle, 3), (style, end.into(), 1)];
    let clipped = pieces.map(|(style, text, contexts)| (style, clip(text, contexts * CONTEXT)));
    [(DIM, margin)].into_iter().chain(clipped).collect()
}

fn clip(text: String, chars: usize) -> String {
    text.char_indices().nth(chars).map(|(at, _)| format!("{}…", &text[..at])).unwrap_or(text)
}

/// The start that it shares with the other, its own middle, and the end that they share.
fn split<'a>(text: &'a str, other: &str) -> [&'a str; 3] {
    fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other).take_while(|(left, right)| left == right).map(|(c, _)| c.len_utf8()).sum()
    }
    let (start, rest) = text.split_at(shared(text.chars(), other.chars()));
    let end = shared(rest.chars().rev(), other[start.len()..].chars().rev());
    let (middle, end) = rest.split_at(rest.len() - end);
    [start, middle, end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_in_the_middle() {
        assert_eq!(split("café.jpeg", "café.jpg"), ["café.jp", "e", "g"]);
        assert_eq!(split("aa", "aaa"), ["aa", "", ""]);
        assert_eq!(split("è1", "é1"), ["", "è", "1"]);
    }

    #[test]
    fn a_change_that_cannot_be_seen_is_spelled() {
        let shown = |text, other| {
            line(String::new(), text, Some(other), OLD).into_iter().map(|it| it.1).collect::<String>()
        };
        assert_eq!(shown("a  \n", "a\n"), "a··");
        assert_eq!(shown("a\r\n", "a\n"), "a\r\n");
    }
}
