//! Tokens, sets of words, slots and clauses.

use super::super::clauses::Clauses;
use super::super::slots::{self, amounts, dates};
use super::super::words::{MAX_WORDS, Words};
use super::*;

#[test]
fn tokens_keep_names_and_quotes_whole() {
    let table = r#"
        show a.txt, then b.txt. => show/a.txt,/then/b.txt.
        find "two words" here => find/<two words>/here
        find “curly ones” here => find/<curly ones>/here
        don't move it => do/not/move/it
        what's in my\ notes.txt => what/is/in/<my notes.txt>
        list docs (the folder) now => list/docs,/the/folder,/now
    "#;
    check(table, |scene, request| {
        let show = |Token { text, quoted, pause, stop, .. }| {
            let text = if quoted { format!("<{text}>") } else { text };
            text + if stop {
                "."
            } else if pause {
                ","
            } else {
                ""
            }
        };
        joined(scene.tokens(request).into_iter().map(show), "/")
    });
}

#[test]
fn a_long_request_is_cut_one_word_past_the_limit() {
    assert_eq!(tokens::split(&"word ".repeat(500), |_| false).len(), MAX_WORDS + 1);
}

#[test]
fn sets_of_words_hold_any_position() {
    let list = |words: Words| words.iter().collect::<Vec<_>>();
    let (a, b) = (Words::span(1..4), Words::span(3..5));
    assert_eq!([a | b, a & b, a - b].map(list), [vec![1, 2, 3, 4], vec![3], vec![1, 2]]);
    assert_eq!((a.start(), a.end(), a.count()), (1, 4, 3));
    assert_eq!(list(a.filter(|at| at != 2)), [1, 3]);
    assert_eq!([Words::one(500), Words::span(2..2)], [Words::NONE; 2]);
    assert_eq!((list(Words::NONE), Words::span(0..MAX_WORDS).count()), (vec![], MAX_WORDS));
}

/// A slot's value and the number of its words.
fn filled(found: Option<(impl ToString, usize)>) -> String {
    found.map_or("no".into(), |(value, end)| format!("{} in {end}", value.to_string()))
}

#[test]
fn amounts_are_read_in_digits_and_in_words() {
    let numbers = "
        12 files => 12 in 1
        1,200 => 1200 in 1
        forty-two => 42 in 1
        three hundred => 300 in 2
        99999999999 => no
    ";
    check_sentences(numbers, |it| filled(amounts::number(it, 0)));
    check_sentences("third => 3 in 1\n22nd => 22 in 1\nthree => no", |it| filled(amounts::ordinal(it, 0)));
    let sizes = "
        2KB => 2048 in 1
        1.5 megs => 1572864 in 2
        half a gig => 536870912 in 3
        2 days => no
    ";
    check_sentences(sizes, |it| filled(amounts::size(it, 0)));
    let minutes = "
        3h => 180 in 1
        a fortnight => 20160 in 2
        couple of days => 2880 in 3
        week => 10080 in 1
        weeks => no
    ";
    check_sentences(minutes, |it| filled(amounts::duration(it, 0)));
}

#[test]
fn a_date_is_a_year_a_month_or_a_day() {
    let table = "
        2021 => 2021 until 2022-01-01 in 1
        December 2021 => 2021-12 until 2022-01-01 in 2
        2020-02-28 => 2020-02-28 until 2020-02-29 in 1
        March 3rd 2021 => 2021-03-03 until 2021-03-04 in 3
        2021-02-30 => no
        644 => no
    ";
    check_sentences(table, |it| {
        filled(
            dates::period(it, 0)
                .map(|(period, end)| (format!("{} until {}", period.text(), period.day_after()), end)),
        )
    });
}

#[test]
fn a_target_is_a_folder_that_may_be_new() {
    let fields = crate::packs::command("move").unwrap().forms[0].fields;
    let target = fields.iter().find(|field| field.name == "to");
    let table = "
        docs => docs in 1
        Papers => Papers in 1
        new folder called Tax Returns in docs => docs/Tax Returns in 7
        notes.txt => no
        cats.jpg => no
    ";
    check_sentences(table, |it| {
        filled(slots::read(it, None, target, 0).first().map(|(names, end)| (&names[0], *end)))
    });
}

#[test]
fn each_clause_has_a_mood() {
    let table = "
        please move a.txt to docs => Order
        don't move a.txt => Prohibition
        which file is the biggest? => Question
        I need a.txt in docs => Wish
        the biggest files => Fragment
        my disk is full, what is the biggest file? => Story Question
        delete a.txt because it is old => Order Story
    ";
    check_sentences(table, |it| joined(Clauses::new(it).all.iter().map(|it| format!("{:?}", it.mood)), " "));
}

#[test]
fn a_remark_is_what_stands_beside_the_request() {
    let table = "
        my disk is full, what is the biggest file? => [my disk is full]
        delete a.txt because it is old => [because it is old]
        list the pdfs, only the big ones => []
        my disk is full => []
    ";
    check_sentences(table, |it| format!("[{}]", it.text(Clauses::new(it).remarks)));
}
