//! What the guard stops, and the three kinds of decline.

use super::super::clauses::Clauses;
use super::super::{guard, plan, rank};
use super::*;

#[test]
fn the_guard_says_why_it_stops_a_request() {
    let table = r#"
        move notes.txt to docs => no
        move notes.txt to docs because it is done => no
        don't move notes.txt to docs => Prohibition
        should I move notes.txt to docs? => NotAnOrder
        did you move notes.txt to docs? => NotAnOrder
        move notes.txt to docs if it is finished => Condition("if it is finished")
        move a.txt or b.txt to docs => Choice("a.txt or b.txt")
        move notes.txt to backup, but I want to keep the original => Limit("but I want to keep the original")
        my boss said never to do this: move notes.txt to docs => Limit("my boss said never to do this")
    "#;
    check_sentences(table, |sentence| {
        let clauses = Clauses::new(sentence);
        let stop = guard::request(sentence, &clauses).or_else(|| {
            let readings = rank::readings(sentence, &clauses);
            let (best, others) = readings.split_first()?;
            guard::dropped(sentence, &clauses, best.unexplained)
                .or_else(|| guard::change(sentence, &clauses, best, others))
        });
        stop.map_or("no".into(), |stop| format!("{stop:?}"))
    });
}

#[test]
fn two_changes_that_fit_equally_well_are_a_tie() {
    check_sentences("move the pdfs to docs => Some(Tie)", |sentence| {
        let clauses = Clauses::new(sentence);
        let [best, mut rival] = [(); 2].map(|()| rank::readings(sentence, &clauses).remove(0));
        let crate::meaning::Meaning::Call(call) = &mut rival.meaning else { panic!() };
        call.command = "copy".into();
        format!("{:?}", guard::change(sentence, &clauses, &best, &[rival]))
    });
}

/// The decision, whether a model may be asked, the reason's first sentence, and the offers.
#[track_caller]
fn check_declines(table: &str) {
    check(table, |scene, request| match plan(request, &scene.context) {
        Ok(proposal) => line(&proposal),
        Err(decline) => format!(
            "{}, {}: {} [{}]",
            decline.decision.as_str(),
            if decline.is_final { "final" } else { "open" },
            decline.reasons[0].split(". ").next().unwrap(),
            joined(decline.suggestions.iter().map(line), "; ")
        ),
    });
}

#[test]
fn what_we_do_not_do_is_named() {
    check_declines(
        "
        convert cat.jpeg to png => unplanned, final: OTerminus does not convert or edit media and documents [files . --type file --ext png]
        back up docs every night => unplanned, final: OTerminus does not schedule anything [no]
        delete line 3 of notes.txt => unplanned, final: OTerminus does not edit a file by line number [no]
    ",
    );
}

#[test]
fn what_is_missing_is_asked_for() {
    check_declines(
        "
        move notes.txt => ambiguous, final: Something is missing [no]
        delete them => ambiguous, final: Something is missing [no]
    ",
    );
}

#[test]
fn words_that_were_not_understood_are_quoted_and_only_a_look_is_offered() {
    check_declines(
        "
        list the glittery pdfs => unplanned, open: Not understood here: “glittery” [files . --type file --ext pdf]
        delete the glittery pdfs => unplanned, open: Not understood here: “glittery” [files . --type file --ext pdf]
    ",
    );
}
