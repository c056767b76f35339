//! What a change alters in a name or a text, with the altered part marked.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, DiffOp, TextDiff};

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
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&revision.old, &revision.new);
    let mut rows = diff
        .ops()
        .iter()
        .flat_map(|op| {
            let changes = diff.iter_changes(op).filter(|change| change.tag() != ChangeTag::Equal);
            let (old, new): (Vec<_>, Vec<_>) = changes.partition(|change| change.tag() == ChangeTag::Delete);
            let is_paired = matches!(op, DiffOp::Replace { .. }) && old.len() == new.len();
            let count = old.len().max(new.len());
            (0..count).flat_map(move |at| {
                [(old.get(at), new.get(at), OLD, '-'), (new.get(at), old.get(at), NEW, '+')].map(
                    |(own, other, style, sign)| {
                        let number = own?.old_index().or(own?.new_index())? + 1;
                        let other = other.filter(|_| is_paired).map(|other| other.value());
                        Some(line(format!("{number:>4} {sign} "), own?.value(), other, style))
                    },
                )
            })
        })
        .flatten();
    for row in rows.by_ref().take(limit) {
        sheet.marked(PLAIN, "", &row).spill();
    }
    if let rest @ 1.. = rows.count() {
        sheet.row(DIM, "", format_args!("       and {rest} more"));
    }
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
