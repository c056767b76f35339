//! English, with no model.
//!
//! 1. **Tag.** `sentence` gives each word its meanings, and `slots` finds paths, amounts and dates.
//! 2. **Parse.** `steps` and `clauses` cut the request up. `phrases`, `files`, `lines`, `rows` and `follow`
//!    each give readings of a step, as a [`Meaning`].
//! 3. **Rank.** `rank` orders them by the words that they pass over.
//! 4. **Guard.** `guard` stops a change that the words do not plainly order.
//! 5. **Lower.** The packs turn the meaning into commands. Nothing here knows a program's syntax.

mod clauses;
mod decline;
mod files;
mod follow;
mod guard;
pub(super) mod lexicon;
mod lines;
mod matcher;
mod phrases;
mod rank;
mod referents;
mod rows;
mod scan;
mod sentence;
mod slots;
mod steps;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use std::ffi::OsString;

use oterminus_macros::pattern;

use self::decline::Failure;
use self::scan::Scan;
use self::sentence::Sentence;
use self::slots::places;
use self::words::{MAX_WORDS, Words};
use super::{Decision, Decline, Draft, Origin, Plan, Proposal};
use crate::context::Context;
use crate::meaning::{Meaning, Referents};
use crate::packs;
use crate::registry::Site;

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
    let is_little =
        word.len() > 1 && lexicon::meanings(&word).iter().any(|it| ["filler", "joint", "wish"].contains(it));
    match () {
        _ if is_little => Wording::Little,
        _ if !lexicon::forms(&word).is_empty() || packs::sorts(&word, false).is_some() => Wording::Known,
        _ => Wording::Other,
    }
}

pub fn plan(request: &str, context: &Context) -> Plan {
    let site = &context.site;
    let tokens = tokens::split(request, |word| site.exists(word) || slots::refs::is_ref(site, word));
    if tokens.len() > MAX_WORDS {
        let reason = format!("A request in English has at most {MAX_WORDS} words.");
        return Err(Decline::new(Decision::Unplanned, Origin::Builtin, reason).into());
    }
    let steps = steps::read(&tokens, site, &context.conversation.recall(site))
        .map_err(|failure| declined(failure, site))?;
    let mut draft = Draft::default();
    for step in steps {
        draft.steps.push(step.stages);
        draft.reasoning.extend(step.reasoning);
        draft.warnings.extend(step.warnings);
        draft.referents = step.referents;
    }
    draft.propose()
}

fn declined(Failure { decision, reason, offers, is_final }: Failure, site: &Site) -> Box<Decline> {
    let mut offered: Vec<&Meaning> = Vec::new();
    let distinct = offers.iter().filter(|meaning| {
        !offered.contains(meaning) && {
            offered.push(meaning);
            true
        }
    });
    let offer = |meaning: &Meaning| -> Option<Proposal> {
        let (steps, referents) =
            (vec![packs::lower(meaning, site).ok()?], referents::after(meaning, &Referents::default(), site));
        Draft { steps, referents, ..Draft::default() }.propose().ok()
    };
    Decline {
        suggestions: distinct.filter_map(offer).collect(),
        is_final,
        ..Decline::new(decision, Origin::Builtin, reason)
    }
    .into()
}

/// "Undo that", "oops, take it back".
pub fn asks_to_undo(request: &str, site: &Site) -> bool {
    let (tokens, referents) = (tokens::split(request, |_| false), Referents::default());
    if !tokens.iter().any(|token| ["undo", "revert", "back", "reverse"].contains(&token.lower.as_str()))
        || tokens.len() > MAX_WORDS
    {
        return false;
    }
    let sentence = Sentence::new(&tokens, site, &referents);
    let mut scan = Scan::new(&sentence, Words::NONE);
    let undoes = scan.flag(pattern!(
        "undo|revert last? change|one|step|thing|what_you_did|what_you_just_did?",
        "take|put it|that|them|those back",
        "reverse that"
    ));
    undoes && !(scan.free() - sentence.fillers - sentence.meaning("opener|no|oops|wait")).any()
}

/// Whether a request has a word that points at an earlier answer.
pub fn points_back(request: &str) -> bool {
    tokens::split(request, |_| false)
        .iter()
        .any(|token| ["them", "those", "these", "ones", "same"].contains(&token.lower.as_str()))
}

/// The value that an answer gives: for a path, "the docs folder" is `docs`.
pub fn answer(text: &str, is_path: bool, site: &Site) -> OsString {
    let (tokens, referents) = (tokens::split(text, |word| site.exists(word)), Referents::default());
    let sentence = Sentence::new(&tokens[..tokens.len().min(MAX_WORDS)], site, &referents);
    let start = (0..sentence.len()).find(|at| !sentence.is_little(*at) || sentence.place(*at).is_some());
    let place = start.and_then(|at| sentence.place(at)).filter(|place| is_path && place.end == tokens.len());
    match (place, &tokens[..]) {
        (Some(place), _) => place.path.as_str().into(),
        (None, [only]) if only.quoted => only.text.as_str().into(),
        _ if is_path => places::with_home(text.trim(), &site.home).into(),
        _ => text.trim().into(),
    }
}
