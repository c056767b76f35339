//! Why a request gets no plan, and what is offered instead.

use oterminus_macros::pattern;

use super::candidate::Candidate;
use super::reading::Reading;
use super::sentence::Sentence;
use super::words::{Mask, positions, set_of};
use crate::plan::{Decision, Decline, Origin, Proposal};
use crate::registry::{Role, quote_line};

/// An offer may leave this many words unexplained.
const MAX_LEFTOVER: u32 = 4;

fn decline(decision: Decision, reason: impl Into<String>) -> Box<Decline> {
    Decline::new(decision, Origin::Builtin, reason).into()
}

/// "Don't move it" asks for nothing.
pub fn negated(sentence: &Sentence) -> Option<Box<Decline>> {
    let patterns = pattern!(
        "^ do_not|dont|never|no_need|please_not|rather_not|not_to|lets_not|let_is_not|\
            let_us_not|better_not|avoid|refrain|hold_off|no_do_not, !^ i|we, !suppose|remember|\
            know, !just|only|instead|simply|but show|list|asking|count|find|want|copy",
        "^ do_not|dont|never|lets_not|should_not|must_not|shouldnt create|copy|move|rename|\
            zip|unzip|extract|compress|delete|show|list|open|ping|run|change|touch|\
            search, !^ i|we, !can_not|remember, !just|only|instead|simply|but show|list|asking|\
            count|find|want|copy",
        "^ do_not|dont want|need|wish, !just|only|instead|simply|but show|list|asking|\
            count|find|want|copy"
    );
    let reason = "This says what not to do, so there is nothing to run.";
    Reading::new(sentence, 0).says(patterns).then(|| decline(Decision::Unplanned, reason))
}

/// "Sort it out" sorts nothing.
pub fn tidying(sentence: &Sentence) -> Option<Box<Decline>> {
    Reading::new(sentence, 0)
        .says(pattern!("sort|clean|tidy|figure|straighten it|this|that|them|things out|up $"))
        .then(|| vague(sentence))
}

fn vague(sentence: &Sentence) -> Box<Decline> {
    let mut decline = decline(
        Decision::Ambiguous,
        "This does not say what to change, or how. Name the files, or look first.",
    );
    decline.suggestions = first_looks(sentence);
    decline
}

/// Whether it asks for a change and names nothing to change: "clean this folder".
pub fn is_vague_change(sentence: &Sentence) -> bool {
    let blank = Reading::new(sentence, 0);
    let names_target = sentence.all() & !(sentence.known | sentence.corrected) != 0
        || blank.all(pattern!("{existing}")).any(|found| found.text() != ".");
    !names_target
        && blank.says(pattern!(
            "^ alter|delete|backup|archive|make_it|compress|move|rename|copy|change, !{kind}, !{path} .. to"
        ))
}

/// `candidates` are in order, best first, and none is whole.
pub fn explain(sentence: &Sentence, candidates: &[Candidate]) -> Box<Decline> {
    let has = |words: Mask, meanings: &str| words & sentence.meaning(meanings) != 0;
    let leftover = candidates
        .first()
        .map_or(sentence.all() & !(sentence.little | sentence.asking), |best| best.leftover);
    if is_vague_change(sentence) {
        return vague(sentence);
    }
    if sentence.is(0, "undo") {
        return decline(
            Decision::Unplanned,
            "`undo` alone takes back the last change that OTerminus made, and `undo list` shows them.",
        );
    }
    if has(leftover, "then") {
        return decline(Decision::Unplanned, "This has two steps. Ask for one at a time.");
    }
    let mut decline = if has(leftover, "delete|kill") {
        decline(
            Decision::Unplanned,
            "English never removes data or stops a program. Type the command if you mean it.",
        )
    } else if leftover != 0 {
        // If some words are unknown, the rest may be left over only because of them.
        let unknown =
            set_of(positions(leftover & !sentence.known).filter(|at| sentence.place(*at).is_none()));
        let words: Vec<String> = positions(if unknown == 0 { leftover } else { unknown })
            .take(8)
            .map(|at| format!("“{}”", sentence.tokens[at].text))
            .collect();
        decline(
            Decision::Unplanned,
            format!("Not understood here: {}. Reword the request, or type the command.", words.join(", ")),
        )
    } else if candidates.is_empty() {
        decline(Decision::Unplanned, "This does not say what to do, or to which file.")
    } else {
        decline(Decision::Ambiguous, "This could mean more than one thing.")
    };
    decline.reasons.extend(candidates.first().and_then(|best| best.cause).map(String::from));
    let is_near = |candidate: &&Candidate| {
        let drops_limit = has(candidate.leftover, "not|without|then|delete|kill")
            || (candidate.leftover & sentence.known).count_ones() > 1;
        candidate.leftover.count_ones() <= MAX_LEFTOVER.min(candidate.weight)
            && !(candidate.writes && drops_limit)
    };
    decline.suggestions = offers(sentence, candidates.iter().filter(is_near));
    decline
}

/// The distinct plans among these.
pub fn offers<'a>(sentence: &Sentence, candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Proposal> {
    let mut seen = Vec::new();
    let mut is_new = |proposal: &Proposal| {
        let stages = proposal.stages().map(|stage| stage.write());
        let line: Vec<_> = stages
            .map(|stage| (stage.form.title(), quote_line(&stage.words(sentence.site.platform))))
            .collect();
        !seen.contains(&line) && {
            seen.push(line);
            true
        }
    };
    candidates
        .filter_map(|candidate| candidate.propose(|words| sentence.words(words)).ok())
        .filter(|it| is_new(it))
        .take(5)
        .collect()
}

/// Safe ways to see what is here.
fn first_looks(sentence: &Sentence) -> Vec<Proposal> {
    let looks: [&[Role]; 3] =
        [&[Role::ListLong, Role::ListHidden], &[Role::ListLong, Role::ListBySize], &[Role::Measure]];
    let candidates = looks.iter().filter_map(|roles| {
        let mut reading = Reading::new(sentence, 0);
        reading.stage(roles[0], "", 0)?;
        roles[1..].iter().try_for_each(|role| reading.add(*role, "", 0))?;
        Candidate::new(reading)
    });
    offers(sentence, candidates.collect::<Vec<_>>().iter())
}
