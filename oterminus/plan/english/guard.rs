//! The fixed rules that no ranking can outweigh. What they stop is stopped for a model too.

use oterminus_macros::pattern;

use super::clauses::{Clause, Clauses, Mood, is_amount, is_entity};
use super::rank::Reading;
use super::scan::Scan;
use super::sentence::Sentence;
use super::slots::files;
use super::words::Words;
use crate::meaning::{Call, Meaning, Test};
use crate::packs;
use crate::registry::{Site, Trait};

/// The rule that keeps a request from being planned, as the person is told it.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("This says what not to do, so there is nothing to run.")]
    Prohibition,
    #[error("This tells of a change, or asks about one, and does not ask for it. Nothing was planned.")]
    NotAnOrder,
    #[error(
        "This depends on “{0}”, which OTerminus cannot check. Look first, then ask without the condition."
    )]
    Condition(String),
    #[error("“{0}” leaves a choice open. Say which one.")]
    Choice(String),
    #[error(
        "“{0}” may limit the change, and the plan would ignore it. Say in one sentence exactly what to \
         change."
    )]
    Limit(String),
    #[error("This could mean more than one change. Pick one, or say more.")]
    Tie,
}

/// What stops a request, however it is read.
pub fn request(sentence: &Sentence, clauses: &Clauses) -> Option<Stop> {
    let mut asked = clauses
        .all
        .iter()
        .filter(|clause| !clauses.remarks.has(clause.words.start()) && clause.head < clause.words.end());
    let is_forbidden =
        |clause: &Clause| clause.mood == Mood::Prohibition && !sentence.is(clause.head + 2, "know|remember");
    let only = asked.clone().all(|clause| {
        is_forbidden(clause)
            || clause.mood == Mood::Fragment
                && !clause.words.iter().any(|at| is_entity(sentence, at) || sentence.is(at, "file"))
    });
    // "Someone made the files writable last month" is not a question about them either.
    let is_done = |at: usize| {
        sentence.is(at, "made|took|threw|sent")
            || sentence.is(at, "changing")
                && sentence.lower(at).ends_with("ed")
                && !sentence.is(at + 1, "this_week|this_month|this_year")
    };
    let is_told = clauses.all.iter().all(|clause| clause.mood == Mood::Story)
        && !sentence.meaning("asking|find|question|count|total|average").any()
        && sentence.all().iter().any(is_done);
    (only && asked.any(is_forbidden)).then_some(Stop::Prohibition).or(is_told.then_some(Stop::NotAnOrder))
}

/// What the best reading drops, if that is something that no plan may drop.
pub fn dropped(sentence: &Sentence, clauses: &Clauses, left: Words) -> Option<Stop> {
    let rest = |at: usize| {
        sentence.text(clauses.of(at).map_or(Words::one(at), |clause| clause.words - Words::span(0..at)))
    };
    let first = |meanings: &str| (left & sentence.meaning(meanings)).iter().next();
    first("condition")
        .map(|at| Stop::Condition(rest(at)))
        .or_else(|| first("or|either").map(|at| Stop::Choice(rest(at))))
}

/// What stops a change, though the reading has a use for every word.
pub fn change(sentence: &Sentence, clauses: &Clauses, best: &Reading, next: &[Reading]) -> Option<Stop> {
    let Meaning::Call(call) = &best.meaning else { return None };
    let is_named_choice = |at: usize| {
        let next = at + 1 + usize::from(sentence.fillers.has(at + 1));
        sentence.is(at, "or") && sentence.place(next).is_some() && files::sorts(sentence, next).is_none()
    };
    let choice = best.taken.filter(is_named_choice).iter().next();
    let remarks = clauses.all.iter().filter(|clause| clauses.remarks.has(clause.words.start()));
    let limit = remarks
        .filter(|clause| !best.verb.touches(clause.words))
        .find(|clause| limits(sentence, clause, best, call));
    (!is_ordered(sentence, clauses, best))
        .then_some(Stop::NotAnOrder)
        .or(choice
            .filter(|_| {
                call.files
                    .as_ref()
                    .is_none_or(|it| it.tests.is_empty() || !it.named.is_empty() || it.places.len() > 1)
            })
            .map(|at| Stop::Choice(sentence.text(Words::span(at - 1..sentence.len().min(at + 2))))))
        .or_else(|| {
            dropped(sentence, clauses, best.remarks.filter(|at| !sentence.is(at, "or|either|when|once")))
        })
        .or(limit.map(|clause| Stop::Limit(sentence.text(clause.words))))
        .or(next.iter().any(|other| is_a_rival(best, call, other, sentence.site)).then_some(Stop::Tie))
}

/// Whether the words of the change stand where an order's or a wish's do.
pub fn is_ordered(sentence: &Sentence, clauses: &Clauses, reading: &Reading) -> bool {
    let start = if reading.verb.any() {
        (reading.verb - sentence.little).start().min(reading.verb.end() - 1)
    } else {
        reading.taken.start()
    };
    let holders =
        || clauses.all.iter().filter(|clause| clause.words.touches(reading.verb | Words::one(start)));
    let is_adjective = sentence.lower(start).ends_with("ed")
        && (sentence.follows(start, "the|my|all") || !holders().any(|it| it.mood == Mood::Wish));
    let is_forbidden = clauses.all.iter().any(|clause| {
        clause.mood == Mood::Prohibition && !reading.taken.touches(Words::span(clause.head..clause.head + 2))
    });
    // "Do the tests pass?" is answered by running them.
    let runs_a_check = matches!(&reading.meaning, Meaning::Call(call) if packs::form_of(call).is_some_and(|form| form.has(Trait::ProjectCode)));
    let is_order = |clause: &Clause| match clause.mood {
        Mood::Order | Mood::Wish => true,
        // A pack may bring a verb of its own.
        Mood::Fragment => {
            matches!(reading.meaning, Meaning::Call(Call { files: None, .. }))
                || reading.verb.has(clause.head)
                || reading.refers_back && !reading.verb.any()
        }
        Mood::Question => {
            runs_a_check
                || sentence.meaning("setting").touches(clause.words)
                || reading.refers_back && !reading.verb.any()
        }
        Mood::Prohibition | Mood::Story => false,
    };
    holders().any(is_order) && !is_adjective && !is_forbidden
}

/// Whether a remark forbids the change, or holds something back from it.
fn limits(sentence: &Sentence, remark: &Clause, reading: &Reading, call: &Call) -> bool {
    let scan = Scan::new(sentence, sentence.all() - remark.words);
    let left = remark.words - reading.taken;
    let files = call.files.as_ref();
    let tests = || files.into_iter().flat_map(|files| &files.tests);
    let is_measured =
        tests().any(|test| !matches!(test, Test::Is(_))) || files.is_some_and(|it| it.limit.is_some());
    let is_set = files.is_some_and(|files| files.named.is_empty());
    let takes_away = packs::form_of(call).is_some_and(|form| {
        !form.has(Trait::KeepsSources)
            && (files.is_some()
                || form.fields.iter().any(|it| it.path_use().is_some_and(|usage| usage.takes_away())))
    });
    let is_own_verb = |at: usize| {
        reading.verb.iter().any(|own| sentence.lower(own) == sentence.lower(at))
            || sentence.is(at, "do_this|do_that|do_it")
            || takes_away && sentence.is(at, "delete|lose|touch")
    };
    let forbids = left.touches(sentence.meaning("not"))
        && left
            .iter()
            .any(|at| is_own_verb(at) && !sentence.little.has(at) || sentence.is(at, "do_this|do_that"))
        && !sentence.is(remark.words.start(), "so");
    let keeps = scan.peek(pattern!("keep|leave|spare|still_need|stay|remain")).is_some_and(|found| {
        !sentence.lower(found.words.end()).ends_with("ing")
            && !found.words.touches(sentence.path_words())
            && !sentence.comes_after(found.words.start(), "not")
    });
    let comes_after = remark.words.start() > reading.verb.start();
    let excepts = comes_after
        && (sentence.is(remark.words.start(), "but")
            || is_set && scan.peek(pattern!("only|without|some|few|most")).is_some());
    let is_reported =
        !comes_after && scan.peek(pattern!("told|said|says|suggest, to|this|that|following $")).is_some();
    // "Discard my changes, a.txt can stay" takes every file, and then speaks of one.
    let takes_all = files.is_none()
        && packs::form_of(call)
            .is_some_and(|form| form.fields.iter().any(|it| it.many && it.path_use().is_some()))
        && !reading.taken.iter().any(|at| sentence.place(at).is_some());
    forbids
        || takes_all && left.touches(sentence.path_words())
        || is_reported
        || excepts
        || keeps && takes_away && !is_measured
        || is_set
            && takes_away
            && comes_after
            && !is_measured
            && left.iter().any(|at| is_amount(sentence, at))
}

/// A change must be clearly better than any other change that the same words make.
fn is_a_rival(best: &Reading, call: &Call, other: &Reading, site: &Site) -> bool {
    let Meaning::Call(rival) = &other.meaning else { return false };
    // The same change with no destination yet is no other change.
    let goes_elsewhere = |outputs: Vec<String>| !outputs.is_empty() && outputs != packs::outputs(call, site);
    let differs = || call.command != rival.command || goes_elsewhere(packs::outputs(rival, site));
    let is_other_change =
        call.files.is_some() && rival.files.is_some() && other.verb.count() >= best.verb.count() && differs();
    other.is_whole()
        && other.cost == best.cost
        && other.writes
        && is_other_change
        && other.taken.count() >= best.taken.count()
}
