//! Noun phrases, rights, lines, and the order of readings.

use super::super::clauses::Clauses;
use super::super::files::{self, Role, rights};
use super::super::rank;
use super::super::scan::Scan;
use super::super::words::Words;
use super::*;
use crate::meaning::{Files, Meaning, Op};

/// What differs from the default.
fn described(files: &Files) -> String {
    let Files { places, named, entry, reach, order, limit, tests, .. } = files;
    let parts = places.iter().map(|place| format!("in {place}")).chain(named.iter().cloned());
    let parts = parts
        .chain(entry.map(|it| format!("{it:?}")))
        .chain(reach.map(|it| format!("{it:?}")))
        .chain(tests.iter().map(|it| format!("{it:?}").replace('"', "")))
        .chain(order.map(|it| format!("{it:?}")))
        .chain(limit.map(|it| format!("{it:?}")));
    joined(parts, ", ")
}

#[test]
fn a_noun_phrase_is_a_selection() {
    let table = "
        the three biggest PDFs in docs => in docs, File, Is([Extension(pdf)]), Largest, First(3)
        files over 2 KB => File, Larger(2048)
        files not larger than 1 KB => File, Smaller(1025)
        logs older than a week => File, Is([Kind(log)]), Older(MinutesAgo(10080))
        files from 2021 => File, During(2021)
        empty folders => Folder, Empty
        broken links => Link, Broken
        files with draft in the name => File, Is([Name(*draft*)])
        files that contain TODO => File, Contains([TODO])
        all files except the pdfs => File, Not(Is([Extension(pdf)]))
        images in www and its subfolders => in www, File, Deep, Is([Kind(image)])
        a.txt and b.txt => a.txt, b.txt
    ";
    check_sentences(table, |it| {
        files::read(&mut Scan::new(it, Words::NONE), Role::Question)
            .map_or("no".into(), |noun| described(&noun.files))
    });
}

#[test]
fn rights_become_a_mode() {
    let table = "
        make a.txt executable => +x
        make a.txt read-only => a-w
        make a.txt private => go-rwx
        make a.txt readable by everyone => a+r
        make a.txt writable by the group => g+w
        remove write permission from others on a.txt => o-w
        set the files that are 777 to 644 => 644
        give the group write and take away read from others => no
        list the executable files => no
    ";
    check_sentences(table, |it| {
        rights::change(&mut Scan::new(it, Words::NONE)).map_or("no".into(), |(mode, _)| mode)
    });
}

#[test]
fn lines_are_worked_on_in_order() {
    let table = "
        the last 5 lines of notes.txt => notes.txt: Last(5)
        how many words are in notes.txt => notes.txt: Total([Words])
        the second column of notes.txt => notes.txt: Columns([2], ' ')
        lines with consumer in notes.txt => notes.txt: with consumer
        lines without slow in notes.txt => notes.txt: without slow
        top 10 IPs in access.log => access.log: Columns([1], ' '), Ascending, Tally, Descending, First(10)
    ";
    let op = |op: &Op| match op {
        Op::Search(it) => format!("{} {}", if it.inverted { "without" } else { "with" }, it.texts.join(" ")),
        Op::Sort(it) => if it.descending { "Descending" } else { "Ascending" }.into(),
        op => format!("{op:?}"),
    };
    check_sentences(table, |it| {
        match rank::readings(it, &Clauses::new(it)).first().map(|best| &best.meaning) {
            Some(Meaning::Lines(lines)) => {
                format!("{}: {}", described(&lines.files), joined(lines.ops.iter().map(op), ", "))
            }
            _ => "no".into(),
        }
    });
}

#[test]
fn the_best_reading_leaves_the_least_unexplained() {
    let table = "
        move a.txt to docs => mv []
        move the pdfs to docs => move []
        count the pdfs => Count []
        list the glittery pdfs => Names [glittery]
        my disk is full, show notes.txt => lines []
    ";
    check_sentences(table, |sentence| {
        let readings = rank::readings(sentence, &Clauses::new(sentence));
        assert!(readings.is_sorted_by_key(|it| it.unexplained.count()));
        let kind = match &readings[0].meaning {
            Meaning::Call(call) => call.command.clone(),
            Meaning::Files(_, answer) => format!("{answer:?}"),
            Meaning::Lines(_) => "lines".into(),
            Meaning::Rows(_) | Meaning::Value { .. } => "rows".into(),
        };
        format!("{kind} [{}]", sentence.text(readings[0].unexplained))
    });
}
