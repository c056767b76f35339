//! Gathers the readings of one step, and puts them in order by what each leaves out.

use super::clauses::{Clauses, Mood, is_entity};
use super::phrases::Framed;
use super::scan::{Doubt, Scan};
use super::sentence::Sentence;
use super::words::Words;
use super::{files, follow, lines, phrases, rows, slots};
use crate::meaning::{Call, Files, Meaning, Op};
use crate::packs;
use crate::registry::Risk;

/// What it costs a reading to pass over a word. The cheapest reading is the best.
#[derive(Clone, Copy, PartialEq)]
enum Skip {
    /// An article, a pronoun, a courtesy.
    Idle = 0,
    /// "Show" or "tell me" in a question, or a preposition in a change.
    Slight = 1,
    /// It fits the plan and changes nothing, or it is a word of a remark.
    Fitting = 2,
    /// A path or an amount in a remark.
    Notable = 10,
    /// The plan might be another if this word were understood.
    Unexplained = 100,
}

/// A story's words are seldom meant for the plan, and any word could be taken for text to look
/// for. So to take one costs more than to leave it.
const TAKEN_ON_TRUST: u32 = Skip::Fitting as u32 + 1;

/// A candidate meaning of a step, with the words that it explains. A lower cost is better.
pub struct Reading {
    pub meaning: Meaning,
    pub writes: bool,
    pub cost: u32,
    pub taken: Words,
    /// The words of a pack's phrase, without its values.
    pub verb: Words,
    pub unexplained: Words,
    /// The remarks that it passed over.
    pub remarks: Words,
    pub notes: Vec<(Words, String)>,
    pub warnings: Vec<String>,
    pub doubt: Option<Doubt>,
    pub refers_back: bool,
}

/// The best first.
pub fn readings(sentence: &Sentence, clauses: &Clauses) -> Vec<Reading> {
    let mut asides = vec![clauses.remarks, clauses.stories, Words::NONE];
    asides.dedup();
    let mut readings: Vec<Reading> = Vec::new();
    for aside in asides {
        let blank = Scan::new(sentence, aside);
        let weigh = |(meaning, scan, verb)| Reading::new(meaning, scan, verb, clauses);
        // A change takes nothing from a story but a cue, as in "the extension stays".
        let is_fair = |(meaning, scan, _): &Framed| {
            !writes(meaning) || !(scan.taken - scan.cued).touches(clauses.stories - aside)
        };
        readings.extend(phrases::read(&blank).into_iter().filter(is_fair).map(weigh));
        let mut general: Vec<fn(&mut Scan) -> Option<Meaning>> = vec![follow::read, files::question::read];
        if !add_rows_reading(&mut readings, &blank, clauses) {
            general.push(|scan| lines::read(scan, false));
            general.push(|scan| lines::read(scan, true));
        }
        for read in general {
            if readings.iter().any(Reading::is_hard_to_beat) {
                break;
            }
            let mut scan = blank.clone();
            readings.extend(read(&mut scan).map(|meaning| weigh((meaning, scan, Words::NONE))));
        }
    }
    readings.sort_by_key(|reading| {
        (reading.unexplained.count(), reading.doubt.is_some(), reading.could_be_a_program(), reading.cost)
    });
    readings
}

pub fn writes(meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Call(call) => packs::form_of(call).is_some_and(|form| form.risk > Risk::Safe),
        Meaning::Rows(inquiry) => inquiry.save.is_some(),
        _ => false,
    }
}

/// Whether that rules out reading the file as lines. A search of a table's lines would answer
/// another question, with no sign of it.
fn add_rows_reading(readings: &mut Vec<Reading>, blank: &Scan, clauses: &Clauses) -> bool {
    // In "which states are in a.csv", a heading only looks like a form of a pack's verb.
    let may_be_a_heading =
        |reading: &Reading| !reading.writes && reading.verb.iter().any(|at| blank.sentence.is_plural(at));
    if readings.iter().any(|reading| reading.is_hard_to_beat() && !may_be_a_heading(reading)) {
        return false;
    }
    let mut scan = blank.clone();
    let Some(found) = rows::read(&mut scan) else { return false };
    let reading = Reading::new(found.meaning, scan, Words::NONE, clauses);
    let is_explained = !reading.unexplained.any();
    if found.is_about_a_table && is_explained {
        readings.retain(|reading| !may_be_a_heading(reading));
    }
    readings.push(reading);
    found.is_about_a_table || is_explained
}

impl Reading {
    fn new(meaning: Meaning, scan: Scan, verb: Words, clauses: &Clauses) -> Self {
        let sentence = scan.sentence;
        let writes = writes(&meaning);
        let misread = orders(sentence, clauses).filter(|_| matches!(meaning, Meaning::Files(..)));
        let left = sentence.all() - scan.taken;
        let skips: Vec<_> = left.iter().map(|at| (at, skip(&scan, clauses, &meaning, writes, at))).collect();
        let of = |kinds: &[Skip]| {
            skips
                .iter()
                .filter(|(_, skip)| kinds.contains(skip))
                .map(|(at, _)| Words::one(*at))
                .collect::<Words>()
        };
        let borrowed = ((scan.taken - scan.cued) & clauses.stories)
            .filter(|at| !sentence.little.has(at) && !is_entity(sentence, at));
        let borrowed = if clauses.stories == sentence.all() { 0 } else { borrowed.count() as u32 };
        let is_a_plain_listing = matches!(&meaning, Meaning::Files(files, _) if *files == Files { entry: files.entry, ..Files::default() });
        let notable =
            (scan.assumed & clauses.remarks).count() + usize::from(is_a_plain_listing && scan.aside.any());
        let borrowed = borrowed + scan.assumed.count() as u32;
        let cost = Skip::Notable as u32 * notable as u32
            + skips.iter().map(|(_, skip)| *skip as u32).sum::<u32>()
            + TAKEN_ON_TRUST * borrowed;
        let Scan { taken, notes, warnings, doubt, refers_back, .. } = scan;
        let remarks = if of(&[Skip::Fitting, Skip::Notable]).touches(clauses.remarks) {
            clauses.remarks - taken
        } else {
            Words::NONE
        };
        let unexplained = of(&[Skip::Unexplained]) | (misread & taken);
        Self { meaning, writes, cost, taken, verb, unexplained, remarks, notes, warnings, doubt, refers_back }
    }

    /// A program does what is asked of named paths as well as a built-in, and is better known.
    fn could_be_a_program(&self) -> bool {
        matches!(&self.meaning, Meaning::Call(call) if call.files.as_ref().is_some_and(|it| !it.named.is_empty()) && !self.refers_back)
    }

    /// No later reading can be much better than one that passes over a "show" at most.
    fn is_hard_to_beat(&self) -> bool {
        self.cost <= Skip::Slight as u32 && self.doubt.is_none()
    }

    pub fn is_whole(&self) -> bool {
        !self.unexplained.any() && self.doubt.is_none()
    }
}

/// The verbs that order a change. No listing may take one for a test: "empty it", "zip src".
fn orders(sentence: &Sentence, clauses: &Clauses) -> Words {
    let is_an_adjective = |at: usize| {
        sentence.is(at + 1, "file|folder|ones|link|of|and|or")
            || slots::files::sorts(sentence, at + 1).is_some()
    };
    let heads = clauses.all.iter().filter(|clause| clause.mood == Mood::Order).map(|clause| clause.head);
    heads
        .filter(|at| sentence.is(*at, "changing") && !sentence.is_plural(*at) && !is_an_adjective(*at))
        .map(Words::one)
        .collect()
}

fn skip(scan: &Scan, clauses: &Clauses, meaning: &Meaning, writes: bool, at: usize) -> Skip {
    let sentence = scan.sentence;
    let clause = clauses.of(at);
    // A remark that a change takes words from is a part of the request, and so are its other words.
    let is_remark = clauses.remarks.has(at)
        && (scan.aside.has(at) || !writes || clause.is_some_and(|it| !it.words.touches(scan.taken)));
    // A long word that is one slip from an idle one may well be another word.
    let is_unsure = writes
        && !scan.tolerated.has(at)
        && sentence.corrected.has(at)
        && sentence.lower(at).len() > "please".len();
    let picks_files =
        matches!(meaning, Meaning::Call(call) if call.files.as_ref().is_some_and(|it| it.named.is_empty()));
    let searches =
        matches!(meaning, Meaning::Lines(lines) if lines.ops.iter().any(|op| matches!(op, Op::Search(_))));
    let is_the_verb = clause.is_some_and(|it| it.head == at && it.mood == Mood::Order);
    let is_a_dropped_order = !writes
        && is_the_verb
        && sentence.is(at, "changing|beyond")
        && !(scan.tolerated.has(at) && matches!(meaning, Meaning::Call(_)))
        && !sentence.is(
            at,
            "add_up|give_me|give_us|write_out|bring_up|take_a|put_up|extract|take_out|make_a_list|\
             create_a_list|go",
        );
    let is_a_dropped_pronoun = sentence.is(at, "them|those|these")
        && sentence.referents.files.is_some()
        && !scan.refers_back
        && matches!(meaning, Meaning::Call(Call { files: None, .. }))
        && !(0..at).any(|before| is_entity(sentence, before));
    // "The logs should go" and "they should end in .tif" ask for no listing.
    let is_a_demand = sentence.is(at, "go") && sentence.follows(at, "can|to")
        || sentence.is(at, "should|must")
            && clause.is_some_and(|it| it.mood == Mood::Wish && it.head < at)
            && matches!(meaning, Meaning::Files(..));
    let is_purpose = clauses.purpose.has(at)
        && !clauses.purpose.touches(scan.taken)
        && !picks_files
        && is_closed(meaning)
        && (searches || !sentence.meaning("search|grep|scan|look|check|watch|monitor|follow").any());
    match () {
        _ if clauses.idle.has(at) || writes && scan.aside.has(at) && scan.tolerated.has(at) => Skip::Idle,
        _ if scan.needed.has(at) => Skip::Unexplained,
        _ if is_remark && is_entity(sentence, at) => Skip::Notable,
        _ if is_remark => {
            if sentence.little.has(at) {
                Skip::Idle
            } else {
                Skip::Fitting
            }
        }

        _ if !writes && is_a_demand => Skip::Unexplained,
        // "Hello World" greets nobody.
        _ if sentence.is(at, "greeting") && scan.taken.has(at + 1) && !sentence.tokens[at].pause => {
            Skip::Unexplained
        }
        _ if is_purpose => Skip::Fitting,
        _ if writes && sentence.is_a_goal(at) => Skip::Unexplained,
        _ if is_a_dropped_text(scan, at) && !is_the_verb => Skip::Unexplained,
        _ if is_unsure || is_a_dropped_order || is_a_dropped_pronoun || is_lost_place(scan, at) => {
            Skip::Unexplained
        }
        _ if sentence.fillers.has(at) => Skip::Idle,
        _ if sentence.little.has(at) => {
            if writes {
                Skip::Slight
            } else {
                Skip::Idle
            }
        }
        _ if !writes && (sentence.is(at, "asking") || sentence.meaning("asking").has(at)) => Skip::Slight,
        _ if scan.tolerated.has(at) && (writes || !sentence.is(at, "delete")) => Skip::Fitting,
        _ if sentence
            .meaning(if writes { "ordering|here|setting" } else { "light|here|setting" })
            .has(at) =>
        {
            Skip::Fitting
        }
        _ if sentence.meaning("wish").has(at)
            && (at < scan.taken.start() || sentence.is(at + 1, "to") && scan.taken.has(at + 2)) =>
        {
            Skip::Idle
        }
        _ if !is_the_verb && is_echo(sentence, scan.taken, at) => Skip::Fitting,
        _ => Skip::Unexplained,
    }
}

/// The last word of "that contain TODO and DONE" is a text too, however idle it could be elsewhere.
fn is_a_dropped_text(scan: &Scan, at: usize) -> bool {
    let sentence = scan.sentence;
    let is_last = at + 1 == sentence.len() || sentence.is(at + 1, "in|from");
    let is_open =
        lines::terms::stands_out(sentence, at) || !sentence.little.has(at) && !scan.tolerated.has(at);
    at > 2
        && sentence.follows(at, "and")
        && scan.taken.has(at - 2)
        && sentence.follows(at - 2, "contain|word")
        && is_last
        && is_open
}

/// "In it" and "there" say where, so a plan that does not know where is not the one.
fn is_lost_place(scan: &Scan, at: usize) -> bool {
    let sentence = scan.sentence;
    let is_elsewhere = |at| {
        sentence.place(at).is_some_and(|place| {
            !sentence.tokens[..at]
                .iter()
                .any(|token| token.text.trim_end_matches('/') == place.path.trim_end_matches('/'))
        })
    };
    sentence.lower(at) == "it" && sentence.follows(at, "into|to")
        || sentence.lower(at) == "there" && at > 0 && sentence.path_words().has(at - 1) && is_elsewhere(at)
        || sentence.is(at, "joint") && sentence.follows(at, "into") && at + 1 == sentence.len()
        || sentence.is(at, "it|there")
            && sentence.follows(at, "in")
            && !scan.tolerated.has(at)
            && is_elsewhere(at)
            && !scan.taken.iter().any(|it| sentence.place(it).is_some())
}

/// Whether it has no room for a name or a text that the words after "for" might be.
fn is_closed(meaning: &Meaning) -> bool {
    let Meaning::Call(call) = meaning else { return true };
    packs::form_of(call).is_some_and(|form| {
        let is_given = |name: &str| call.values.iter().any(|(own, _)| own == name);
        form.risk > Risk::Safe
            || form
                .fields
                .iter()
                .all(|field| field.cues.is_empty() || field.value.is_none() || is_given(field.name))
    })
}

/// Whether a word only repeats one that is taken, or says what a named file is: "the CSV file a.csv".
fn is_echo(sentence: &Sentence, taken: Words, at: usize) -> bool {
    let word = sentence.lower(at);
    let sorts = packs::sorts(word.trim_start_matches('.'), true)
        .filter(|_| !sentence.is_plural(at))
        .unwrap_or_default();
    taken.iter().any(|other| {
        let text = &sentence.tokens[other].lower;
        let is_described =
            text.contains('.') && (word == "file" || sorts.iter().any(|sort| packs::is_of_sort(text, sort)));
        let is_limit = sentence.is(at, "not|or|changing|vague")
            || word.contains(|c: char| c == '.' || c.is_ascii_digit());
        // "Big files and files from May" are two sets.
        let is_limit = is_limit || sentence.follows(at, "and|or") && sentence.is(at, "files|folders");
        is_described || text == word && other.abs_diff(at) > 2 && !is_limit
    })
}
