//! Whether a plan fits the way that a request is put. A question is never answered by changing
//! something, nor an order to change something by looking at it.

use super::reading::Reading;
use super::sentence::Sentence;
use super::words::{Positions, positions};
use crate::registry::Trait;

const QUESTIONS: &str = "which|what|whats|where|who|why|when|is|are|was|were|does|did|has|do_i|should_i";
const OBJECTS: &str = "the|my|our|it|them|this|these|that|a|an|all|up|some|everything";

pub fn clashes(reading: &Reading, writes: bool) -> bool {
    let sentence = reading.sentence;
    if writes {
        // "What is the command to…" asks for the change all the same.
        let start = sentence.clause(reading.taken.start()).start();
        return sentence.is(start, QUESTIONS) && sentence.meaning("setting") == 0;
    }
    let moves_us = reading.stages.iter().any(|stage| stage.form.has(Trait::ChangesFolder));
    let is_answered = |at: usize| {
        reading.taken.has(at) && (moves_us || sentence.is(at, "delete|without|clean|clear|go|put"))
    };
    verbs(sentence).any(|at| {
        let has_object = sentence.is(at + 1, OBJECTS)
            || sentence.place(at + 1).is_some_and(|place| !sentence.is_known(at + 1) || place.end > at + 2);
        let is_change = sentence.is(at, "delete|kill")
            || has_object && sentence.is(at, "acting|unsupported|alter|move|copy|rename");
        let is_first_step =
            sentence.is(at, "go_to|go_into|cd|navigate|switch_to") && sentence.meaning("and") != 0;
        (is_change && !sentence.asking.has(at) || is_first_step) && !is_answered(at)
    })
}

/// The words that stand where an order's verb does.
fn verbs<'a>(sentence: &'a Sentence) -> impl Iterator<Item = usize> + 'a {
    positions(sentence.all() & !sentence.fillers & !sentence.figures_of_speech()).filter(|at| {
        let mut before = (0..*at)
            .rev()
            .take_while(|before| !sentence.tokens[*before].pause && !sentence.is(*before, "and"));
        let is_inflected =
            sentence.tokens[*at].lower.ends_with("ed") || sentence.tokens[*at].lower.ends_with("ing");
        !is_inflected
            && before.all(|before| {
                sentence.is(before, "please|pls|kindly|can|could|would|will|you|u|just|now|also|hey|ok")
            })
    })
}
