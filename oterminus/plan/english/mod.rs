//! English, with no model.
//!
//! A request becomes a `Sentence`. The packs' phrases (`frames`) and the general grammar of files
//! and of lines each give readings of it. The reading that accounts for every word, and explains
//! the most of them, is the plan.

mod candidate;
mod decline;
mod frames;
mod grammar;
mod leftover;
pub(super) mod lexicon;
mod matcher;
mod mood;
mod reading;
mod remarks;
mod sentence;
mod slots;
mod tokens;
mod words;

use std::cmp::Reverse;
use std::ffi::OsString;

use candidate::Candidate;
use reading::Reading;
use remarks::Remarks;
use sentence::{MAX_WORDS, Sentence};
use slots::{kinds, places};
use words::Mask;

use super::{Decision, Decline, Origin, Plan, Question};
use crate::context::Context;
use crate::registry::{Fault, Site, Use};

/// What one word says about whether a line is English.
#[derive(PartialEq)]
pub enum Wording {
    /// An article, preposition, pronoun or the like.
    Little,
    Known,
    Other,
}

pub fn wording(word: &str) -> Wording {
    if word.len() > 1 && !word.contains(char::is_lowercase) {
        return Wording::Other;
    }
    let word = word.trim_end_matches([',', '?', '!']).to_lowercase();
    let is_little = word.len() > 1
        && lexicon::meanings(&word).iter().any(|meaning| ["filler", "joint"].contains(meaning));
    match () {
        _ if is_little => Wording::Little,
        _ if !lexicon::forms(&word).is_empty() || kinds::patterns(&word, false).is_some() => Wording::Known,
        _ => Wording::Other,
    }
}

pub fn plan(request: &str, context: &Context) -> Plan {
    let Some(mut sentence) = Sentence::new(request, &context.site) else {
        let reason = format!("A request in English has at most {MAX_WORDS} words.");
        return Err(Decline::new(Decision::Unplanned, Origin::Builtin, reason).into());
    };
    if sentence.len() == 0 {
        return Err(decline::explain(&sentence, &[]));
    }
    if let Some(decline) = decline::negated(&sentence).or_else(|| decline::tidying(&sentence)) {
        return Err(decline);
    }
    // Each step is bolder than the last, and is taken only if no reading is whole yet.
    let mut candidates = read(&sentence, 0);
    if !candidates.iter().any(|it| it.is_whole() && !it.is_strained) {
        sentence.start_guessing();
        candidates.extend(read(&sentence, 0));
    }
    if !candidates.iter().any(Candidate::is_whole) {
        let remarks = Remarks::new(&sentence);
        candidates.splice(..0, remarks.asides.iter().flat_map(|aside| read(&sentence, *aside)));
        candidates.iter_mut().for_each(|candidate| candidate.forgive(&remarks));
    }
    candidates.sort_by_key(|it| (it.leftover.count_ones() + u32::from(it.is_doubtful), Reverse(it.weight)));
    choose(&sentence, candidates)
}

fn read(sentence: &Sentence, aside: Mask) -> Vec<Candidate> {
    let blank = Reading::new(sentence, aside);
    let mut candidates: Vec<_> = frames::read(&blank).into_iter().filter_map(Candidate::new).collect();
    // No later reading can better one that has a use for every word.
    let is_open = |candidates: &[Candidate]| !candidates.iter().any(|it| it.is_whole() && it.uses_every_word);
    if is_open(&candidates) {
        candidates.extend(grammar::read(&blank).filter_map(Candidate::new));
    }
    if is_open(&candidates) {
        candidates.extend(grammar::read_as_search(blank).and_then(Candidate::new));
    }
    candidates
}

fn choose(sentence: &Sentence, mut candidates: Vec<Candidate>) -> Plan {
    let Some(best) = candidates.first().filter(|best| best.is_whole()) else {
        return Err(decline::explain(sentence, &candidates));
    };
    match best.propose(|words| sentence.words(words)) {
        Ok(proposal) => Ok(proposal),
        Err(Fault::Invalid(reason)) => Err(Decline::new(Decision::Rejected, Origin::Builtin, reason).into()),
        Err(Fault::Missing(form, field)) => {
            let question = Question { stages: best.stages.clone(), field };
            let mut decline = Decline::new(
                Decision::Ambiguous,
                Origin::Builtin,
                format!("Something is missing. {}", question.prompt()),
            );
            if form.fields[field].path_use() == Some(Use::UnpackInto) {
                candidates[0].stages[0].push(field, ".");
                decline.suggestions = decline::offers(sentence, candidates.iter().take(1));
            }
            decline.question = Some(question);
            Err(decline.into())
        }
    }
}

/// The value that an answer gives: for a path, "the docs folder" is `docs`.
pub fn answer(text: &str, is_path: bool, site: &Site) -> OsString {
    let Some(sentence) = Sentence::new(text, site) else { return text.into() };
    let start = (0..sentence.len()).find(|at| !sentence.is_little(*at) || sentence.place(*at).is_some());
    let place =
        start.and_then(|at| sentence.place(at)).filter(|place| is_path && place.end == sentence.len());
    match (place, &sentence.tokens[..]) {
        (Some(place), _) => place.path.as_str().into(),
        (None, [only]) if only.quoted => only.text.as_str().into(),
        _ if is_path => places::with_home(text.trim(), &site.home).into(),
        _ => text.trim().into(),
    }
}

/// Whether the request asks for a change and names nothing to change.
pub fn changes_something_unnamed(request: &str, decline: &Decline, context: &Context) -> bool {
    decline.decision == Decision::Ambiguous
        && (decline.question.is_some()
            || Sentence::new(request, &context.site).is_some_and(|it| decline::is_vague_change(&it)))
}
