//! Cuts a request into steps, and finds the reading of each.

use std::collections::HashSet;
use std::ops::Range;

use super::clauses::{Clause, Clauses, Mood};
use super::decline::{self, Failure};
use super::rank::{self, Reading};
use super::sentence::Sentence;
use super::tokens::{self, Token};
use super::words::Words;
use super::{guard, referents};
use crate::meaning::{Call, Files, Meaning, Referents};
use crate::packs;
use crate::plan::{Decision, MAX_STEPS};
use crate::registry::{Args, Fault, Site};

/// So many places where a step may end are tried.
const MAX_JOINTS: usize = 6;

/// The reading that won, and the pipeline that it was lowered to.
pub struct Step {
    pub meaning: Meaning,
    pub stages: Vec<Args>,
    pub reasoning: Vec<String>,
    pub warnings: Vec<String>,
    /// What it leaves for "it" and "those".
    pub referents: Referents,
    writes: bool,
    refers_back: bool,
    /// It extracts an archive into a folder other than the current one.
    unpacks_aside: bool,
    /// It moves, copies or renames "it".
    relocates_it: bool,
}

/// Where one step ends and the next starts.
#[derive(Clone)]
struct Joint {
    at: usize,
    /// "Move the MP3s to Music and the MP4s to Videos" says its verb once.
    shared_verb: Option<Range<usize>>,
}

pub fn read(tokens: &[Token], site: &Site, referents: &Referents) -> Result<Vec<Step>, Failure> {
    let sentence = Sentence::new(tokens, site, referents);
    let joints = joints(&sentence);
    if joints.is_empty() {
        return Ok(vec![one(sentence)?]);
    }
    // "It belongs in Videos, move it there" asks once.
    if Clause::new(&sentence, 0, joints[0].at).mood == Mood::Wish
        && let Ok(step) = one(Sentence::new(tokens, site, referents))
        && step.is_complete()
        && !sentence.is(0, "i|we")
    {
        return Ok(vec![step]);
    }
    // A verb is shared only if nothing else will do: "the PDFs and the JPGs" is one list.
    let plain: Vec<Joint> = joints.iter().filter(|joint| joint.shared_verb.is_none()).cloned().collect();
    let with = |joints: &[Joint]| from(&Joint { at: 0, shared_verb: None }, joints, tokens, site, referents);
    let steps = with(&plain).or_else(|failure| {
        if plain.len() < joints.len() { with(&joints).or(Err(failure)) } else { Err(failure) }
    })?;
    if steps.windows(3).any(|three| three[1].is_parallel_to(&three[0]) && three[2].refers_back) {
        return Err(decline::two_antecedents());
    }
    if steps.windows(2).any(|two| two[1].may_mean_members_of(&two[0], site)) {
        return Err(decline::archive_or_members());
    }
    if steps.len() > MAX_STEPS { Err(decline::too_many_steps()) } else { Ok(steps) }
}

/// The shortest step from here that leaves a rest that can be read too.
fn from(
    start: &Joint,
    later: &[Joint],
    tokens: &[Token],
    site: &Site,
    referents: &Referents,
) -> Result<Vec<Step>, Failure> {
    let step_until = |end: usize| {
        let verb = start.shared_verb.clone().unwrap_or_default();
        let own = [&tokens[verb], &tokens[start.at..end]].concat();
        // "Set the folders in www to 755 and the files to 644" says its place once too.
        let placed = shared_place(start, referents)
            .and_then(|place| one(Sentence::new(&[&own[..], &place].concat(), site, referents)).ok());
        placed.map_or_else(|| one(Sentence::new(&own, site, referents)), Ok)
    };
    // The failure of a later step says more than that of the same words taken as one.
    let mut failure = None;
    for (index, joint) in later.iter().enumerate() {
        let Some(step) = step_until(joint.at)
            .ok()
            .filter(|step| step.is_complete() && (joint.shared_verb.is_none() || step.stands_alone(tokens)))
        else {
            continue;
        };
        // An offer would stand for the whole request, so a later step offers no change.
        let rest = from(joint, &later[index + 1..], tokens, site, &step.referents).map_err(|mut later| {
            later.offers.retain(|offer| !step.writes || !rank::writes(offer));
            later
        });
        match rest {
            // "Find the logs and delete them" is one selection, which the change goes on with.
            Ok(rest) if !step.writes && rest[0].refers_back && !matches!(step.meaning, Meaning::Call(_)) => {
                return Ok(rest);
            }
            Ok(rest) => return Ok([step].into_iter().chain(rest).collect()),
            // A step that was understood but for what it is about is no part of the one before.
            Err(later) if later.decision == Decision::Ambiguous && points_back(joint, tokens) => {
                return Err(later);
            }
            Err(later) if joint.shared_verb.is_none() => failure = failure.or(Some(later)),
            Err(_) => {}
        }
    }
    step_until(tokens.len()).map(|step| vec![step]).map_err(|whole| failure.unwrap_or(whole))
}

/// "…and make them read-only".
fn points_back(joint: &Joint, tokens: &[Token]) -> bool {
    joint.shared_verb.is_none() && tokens[joint.at..].iter().take(4).any(|token| token.lower == "them")
}

fn shared_place(joint: &Joint, referents: &Referents) -> Option<[Token; 2]> {
    let Some(Meaning::Call(Call { files: Some(files), .. })) = &referents.last else { return None };
    let place = files.places.first().filter(|_| joint.shared_verb.is_some() && files.places.len() == 1)?;
    Some([tokens::token("in"), Token { quoted: true, ..tokens::token(place) }])
}

fn joints(sentence: &Sentence) -> Vec<Joint> {
    let (mut joints, mut verb) = (Vec::new(), None);
    for at in 0..sentence.len() {
        let is_joined = sentence.is(at, "and|then|afterwards|after_that") && !sentence.follows(at, "and");
        if at > 0 && !is_joined && !sentence.tokens[at - 1].pause
            || joints
                .last()
                .is_some_and(|last: &Joint| Clause::new(sentence, last.at, sentence.len()).head >= at)
        {
            continue;
        }
        let end = (at..sentence.len())
            .find(|end| sentence.tokens[*end].pause)
            .map_or(sentence.len(), |end| end + 1);
        let Clause { mood, head, .. } = Clause::new(sentence, at, end);
        // These verbs say more about the step before: "and call it x.zip", "but keep the originals".
        let is_step = matches!(mood, Mood::Order | Mood::Wish | Mood::Question)
            && !sentence
                .is(head, "named|save_it_as|save_as|keep|leave|overwrite|without|including|use|entry")
            && (mood == Mood::Order || verb.is_none())
            && !is_one_more_place(sentence, head);
        match verb.clone() {
            Some(_) if is_step => joints.push(Joint { at, shared_verb: None }),
            Some(verb)
                if mood == Mood::Fragment
                    && head < end
                    && !is_in_an_exception(sentence, at)
                    && !is_one_more_place(sentence, head)
                    && sentence.is(Range::<usize>::clone(&verb).start, "changing")
                    && (sentence.is(head, "the|all|every|files|folder|directories")
                        || super::clauses::is_entity(sentence, head)) =>
            {
                joints.push(Joint { at: head, shared_verb: Some(verb) })
            }
            _ => {}
        }
        if is_step && head < end {
            verb = Some(head..head + 1);
        }
    }
    joints.truncate(MAX_JOINTS);
    joints
}

/// In "delete the logs except a.log and b.log", the last name is spared too.
fn is_in_an_exception(sentence: &Sentence, at: usize) -> bool {
    let before = Words::span(0..at);
    (sentence.meaning("without|but|keep") & before).end() > (sentence.meaning("to|into") & before).end()
}

/// "Delete a.txt from the docs folder and the backup folder" does not delete `backup`.
fn is_one_more_place(sentence: &Sentence, at: usize) -> bool {
    let folder =
        (at..sentence.len()).find(|next| !sentence.fillers.has(*next)).and_then(|it| sentence.place(it));
    folder.is_some_and(|it| it.is_folder && it.end == sentence.len())
        && sentence.meaning("from|in").touches(Words::span(0..at))
}

/// A bolder look at the disk is taken only if no reading is whole without it.
fn one(mut sentence: Sentence) -> Result<Step, Failure> {
    let clauses = Clauses::new(&sentence);
    if let Some(stop) = guard::request(&sentence, &clauses) {
        return Err(stop.into());
    }
    let mut readings = rank::readings(&sentence, &clauses);
    if !readings.first().is_some_and(Reading::is_whole) {
        sentence.start_guessing();
        let bolder = rank::readings(&sentence, &clauses);
        let left = |readings: &[Reading]| {
            readings
                .first()
                .map_or((usize::MAX, true), |best| (best.unexplained.count(), best.doubt.is_some()))
        };
        if left(&bolder) < left(&readings) {
            readings = bolder;
        }
    }
    // Words that order no change may still ask something: "all .js files under src".
    if readings.iter().any(|reading| reading.is_whole() && !reading.writes) {
        readings.retain(|reading| !reading.writes || guard::is_ordered(&sentence, &clauses, reading));
    }
    let Some((best, others)) = readings.split_first().filter(|(best, _)| best.is_whole()) else {
        return Err(decline::explain(&sentence, &clauses, &readings));
    };
    if let Some(stop) = guard::change(&sentence, &clauses, best, others).filter(|_| best.writes) {
        return Err(decline::stopped(stop, &readings));
    }
    let stages = packs::lower(&best.meaning, sentence.site).map_err(decline::unable)?;
    let said = |words: Words| sentence.text(words);
    let notes = best.notes.iter().filter(|(words, _)| words.any());
    let remark = best
        .remarks
        .any()
        .then(|| format!("“{}” was taken for a remark, and changed nothing.", said(best.remarks)));
    Ok(Step {
        meaning: best.meaning.clone(),
        stages,
        reasoning: notes.map(|(words, says)| format!("“{}” {says}.", said(*words))).collect(),
        warnings: best.warnings.iter().cloned().chain(remark).collect(),
        referents: referents::after(&best.meaning, sentence.referents, sentence.site),
        writes: best.writes,
        refers_back: best.refers_back,
        unpacks_aside: best.verb.touches(sentence.meaning("extract|unzip|untar"))
            && matches!(&best.meaning, Meaning::Call(call) if best.writes && call.values.iter().all(|(_, it)| it != ".")),
        relocates_it: best.taken.touches(sentence.meaning("it"))
            && best.verb.touches(sentence.meaning("rename|move|copy|put")),
    })
}

impl Step {
    fn is_complete(&self) -> bool {
        !self.stages.iter().any(|stage| matches!(stage.clone().build(), Err(Fault::Missing(..))))
    }

    /// Whether it does the same as that step to other files, so that "them" may mean those of both.
    fn is_parallel_to(&self, earlier: &Self) -> bool {
        let (Meaning::Call(own), Meaning::Call(other)) = (&self.meaning, &earlier.meaning) else {
            return false;
        };
        let both_copy = self.referents.copies.is_some() && earlier.referents.copies.is_some();
        !self.refers_back && (own.command == other.command || both_copy)
    }

    /// In "unzip a.zip and delete the photos", they are hardly the ones that lie beside the archive.
    fn may_mean_members_of(&self, earlier: &Self, site: &Site) -> bool {
        let Meaning::Call(call) = &self.meaning else { return false };
        let Referents { thing, paths, files: archives, .. } = &earlier.referents;
        let is_the_archive = || thing.as_ref().is_some_and(|it| !paths.contains(&(it.clone(), true)));
        let list = |files: &Files| packs::list(files, site).unwrap_or_default();
        let takes_others = |files: &Files| {
            let is_unplaced = files.places.is_empty() && files.named.is_empty() && !self.refers_back;
            let archives = archives.iter().flat_map(|it| [it.named.clone(), list(it)].concat());
            is_unplaced && HashSet::<String>::from_iter(list(files)).is_disjoint(&archives.collect())
        };
        earlier.unpacks_aside
            && self.writes
            && (self.relocates_it && is_the_archive() || call.files.as_ref().is_some_and(takes_others))
    }

    /// Whether it owes nothing to the words of a step that shares its verb. In "delete the logs and
    /// the empty files in src", `src` may be where both are.
    fn stands_alone(&self, tokens: &[Token]) -> bool {
        let Meaning::Call(Call { values, files, .. }) = &self.meaning else { return false };
        let is_placed =
            files.as_ref().is_some_and(|files| !files.places.is_empty() || !files.named.is_empty());
        self.is_complete()
            && (is_placed
                || values.iter().any(|(_, value)| {
                    tokens.iter().any(|token| {
                        value.to_lowercase().ends_with(token.lower.trim_start_matches('~'))
                            && !token.text.starts_with('.')
                    })
                }))
    }
}
