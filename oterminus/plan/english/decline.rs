//! Why a request gets no plan: we do not do that, something is missing, or some words were not
//! understood. And what is offered instead.

use oterminus_macros::pattern;

use super::clauses::{Clauses, Mood, is_entity};
use super::files::{self, Role};
use super::guard::{self, Stop};
use super::rank::Reading;
use super::scan::{Doubt, Scan};
use super::sentence::Sentence;
use super::words::Words;
use crate::meaning::{Answer, Entry, Files, Limit, Meaning, Moment, Order, Reach, Test};
use crate::plan::{Decision, MAX_STEPS};
use crate::registry::Pattern;

/// An offer may leave this many words unexplained.
const MAX_UNEXPLAINED: usize = 2;
const MAX_WORDS_QUOTED: usize = 8;

/// What the person is told in place of a plan, with meanings to offer instead.
pub struct Failure {
    pub decision: Decision,
    pub reason: String,
    pub offers: Vec<Meaning>,
    /// Only words that were not understood are worth putting to a model.
    pub is_final: bool,
}

impl Failure {
    fn new(decision: Decision, reason: impl Into<String>) -> Self {
        Self { decision, reason: reason.into(), offers: Vec::new(), is_final: true }
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        let is_open = matches!(stop, Stop::Choice(_) | Stop::Limit(_) | Stop::Tie);
        Self::new(if is_open { Decision::Ambiguous } else { Decision::Unplanned }, stop.to_string())
    }
}

pub fn stopped(stop: Stop, readings: &[Reading]) -> Failure {
    let rivals =
        readings.iter().filter(|it| stop == Stop::Tie && it.is_whole() && it.cost == readings[0].cost);
    Failure { offers: rivals.map(|it| it.meaning.clone()).collect(), ..stop.into() }
}

pub fn unable(why: impl ToString) -> Failure {
    Failure::new(Decision::Unplanned, why.to_string())
}

pub fn too_many_steps() -> Failure {
    unable(format!("A plan has at most {MAX_STEPS} steps. Ask for the rest afterwards."))
}

pub fn two_antecedents() -> Failure {
    let reason = "Does the last step take the files of both steps before it, or of the second? Name them.";
    Failure::new(Decision::Ambiguous, reason)
}

pub fn archive_or_members() -> Failure {
    let reason =
        "Is the next step about what is extracted? Extract first, and then name the folder or the files.";
    Failure::new(Decision::Ambiguous, reason)
}

/// What we do not do, with the nearest thing that we do.
fn beyond(scan: &Scan, left: Words) -> Option<&'static str> {
    let limits: [(&[Pattern], &str); _] = [
        (
            pattern!(
                "every|each day|night|hour|week|month|morning|evening",
                "every {duration}",
                "scheduling"
            ),
            "schedule anything. It can do a thing once, now",
        ),
        (
            pattern!("for_good|permanently|securely|shred|irreversibly|unrecoverable"),
            "delete for good in English. It can put files in the trash, and “empty the trash” then frees \
             their space",
        ),
        (
            pattern!(
                "push|force_push",
                "pull|fetch, {revision}",
                "pull|fetch, origin|remote|upstream|changes|commits"
            ),
            "push, pull or fetch, since it contacts no git host. It can commit, and list the commits that \
             are not pushed",
        ),
        (
            pattern!("versioning", "revert .. commit", "merge, branch", "merge, {branch}"),
            "merge, rebase or revert in git. It can commit, amend, and take back the last commit",
        ),
        (
            pattern!("restore|recover|get|bring .. from|out_of trash", "what|whats|list|show .. in trash"),
            "look into the trash. `undo list` shows what it put there, and `undo` brings that back",
        ),
        (
            pattern!("transferring"),
            "send or fetch anything. It can pack files into an archive, and check that a site answers",
        ),
        (
            pattern!("converting"),
            "convert or edit media and documents. It can find, move, copy and pack them",
        ),
        (
            pattern!("kill|terminate"),
            "pick a process to stop by anything but its name, id or port. It can list the processes",
        ),
        (
            pattern!("administering", "start|stop|enable|disable|reload .. service|unit"),
            "install software, start programs or manage services. It can show a service's state, and stop a \
             process",
        ),
        (
            pattern!("write|create|generate|give me? {word}? script|program|function|test|unit_test, !named"),
            "write programs. It can do the task itself: ask for that",
        ),
        (
            pattern!("edit|rewrite|insert", "delete line {number}", "delete first|last {number}? line"),
            "edit a file by line number. It can replace text, delete the lines that hold some, and add a \
             line at the end",
        ),
        (
            pattern!("change|set|give, owner|ownership, !permission|readable|writable|executable"),
            "change a file's owner in English. It can set who may read, write or run it",
        ),
        (
            pattern!("^ opener? run|execute|launch {file}"),
            "run scripts. It can show one, and make it executable",
        ),
    ];
    limits
        .iter()
        .find(|(patterns, _)| {
            scan.all(patterns).any(|found| {
                found.words.touches(left - scan.sentence.path_words())
                    && !scan.sentence.lower(found.words.start()).ends_with("ed")
                    && scan.sentence.lower(found.words.start()) != "downloads"
            })
        })
        .map(|(_, limit)| *limit)
}

/// `readings` are in order, best first, and none is whole.
pub fn explain(sentence: &Sentence, clauses: &Clauses, readings: &[Reading]) -> Failure {
    let scan = Scan::new(sentence, clauses.remarks);
    let best = readings.first();
    let left = best
        .map_or(scan.free() - sentence.little - clauses.idle - sentence.meaning("asking"), |best| {
            best.unexplained
        });
    let tells_a_story = clauses.all.iter().all(|clause| matches!(clause.mood, Mood::Story | Mood::Fragment))
        && clauses.all.iter().any(|it| it.mood == Mood::Story);
    let changes = sentence.meaning("changing").touches(scan.free());
    if tells_a_story && changes {
        return Stop::NotAnOrder.into();
    }
    if scan.says(pattern!("^ opener? undo")) {
        return unable(
            "“undo that” takes back the last change that OTerminus made, and `undo list` shows them all.",
        );
    }
    if let Some(stop) =
        guard::dropped(sentence, clauses, left).filter(|stop| changes || matches!(stop, Stop::Condition(_)))
    {
        return Failure { offers: Vec::from_iter(files_in_question(&scan)), ..stop.into() };
    }
    if let Some(limit) = beyond(&scan, left) {
        return Failure {
            offers: Vec::from_iter(files_in_question(&scan)),
            ..unable(format!("OTerminus does not {limit}."))
        };
    }
    if scan.says(pattern!(
        "^ opener? opener? alter",
        "alter|sort it|this|that|them|things? out|up",
        "delete|move vague entry|file"
    )) && best.is_none_or(|best| best.doubt.is_none() || left.any())
    {
        return vague(&scan);
    }
    let names_nothing = clauses.all.iter().any(|it| sentence.is(it.head, "changing"))
        && !scan.free().iter().any(|at| is_entity(sentence, at) && !sentence.is(at, "changing"));
    match best
        .and_then(|best| Some((best, best.doubt.clone()?)))
        .filter(|(_, doubt)| !left.any() || matches!(doubt, Doubt::Unable(_)))
    {
        Some((best, Doubt::Guess(why))) => {
            Failure { offers: vec![best.meaning.clone()], ..Failure::new(Decision::Ambiguous, why) }
        }
        Some((_, Doubt::Open(why))) => {
            Failure::new(Decision::Ambiguous, format!("Something is missing. {why}"))
        }
        Some((_, Doubt::Unable(why))) => unable(why),
        None if left.any() && !(left - sentence.meaning("vague")).any() => Failure {
            is_final: changes,
            offers: Vec::from_iter(files_in_question(&scan)),
            ..Failure::new(
                Decision::Ambiguous,
                format!("“{}” could mean many things. Give a name, a size or an age.", sentence.text(left)),
            )
        },
        None if names_nothing && left.any() && !(left - sentence.meaning("changing|file|folder")).any() => {
            Failure::new(
                Decision::Ambiguous,
                "Something is missing. Which file, and what is to become of it?",
            )
        }
        None => not_understood(&scan, readings, left, changes),
    }
}

fn not_understood(scan: &Scan, readings: &[Reading], left: Words, changes: bool) -> Failure {
    let sentence = scan.sentence;
    // If some words are unknown, the rest may be left over only because of them.
    let unknown = (left - sentence.known).filter(|at| sentence.place(at).is_none());
    let words = if unknown.any() { unknown } else { left };
    let quoted: Vec<_> =
        words.iter().take(MAX_WORDS_QUOTED).map(|at| format!("“{}”", sentence.tokens[at].text)).collect();
    let takes_no_files = readings
        .first()
        .is_some_and(|best| matches!(&best.meaning, Meaning::Call(call) if call.files.is_none()));
    let taken_name =
        words.iter().filter(|at| sentence.follows(*at, "to|as")).find_map(|at| sentence.place(at));
    let reason = match quoted.is_empty() {
        _ if let Some(taken) = taken_name.filter(|it| sentence.site.exists(&it.path))
            && sentence.meaning("rename").any() =>
        {
            format!("{} exists already. Choose another name.", sentence.site.name(&taken.path))
        }
        true => "This does not say what to do, or to which file.".into(),
        false if changes && !takes_no_files => format!(
            "Not understood here: {}. Files can be picked by name, kind, size, age, mode and the text that \
             they hold.",
            quoted.join(", ")
        ),
        false => format!(
            "Not understood here: {}. Try other words, or `examples` for what can be asked.",
            quoted.join(", ")
        ),
    };
    // A change is never offered with words left out. A look at its files is.
    let is_near = |it: &&Reading| {
        !it.writes
            && it.unexplained.count() <= MAX_UNEXPLAINED.min((it.taken - sentence.little).count())
            && !it.unexplained.touches(sentence.meaning("not|without|changing|beyond"))
    };
    let near = readings.iter().filter(is_near).map(|it| it.meaning.clone());
    let offers = near.chain(files_in_question(scan).filter(|_| changes)).collect();
    let drops_a_negation = changes && left.touches(sentence.meaning("not|without|keep"));
    Failure { decision: Decision::Unplanned, reason, offers, is_final: drops_a_negation }
}

/// A list of the files that a request speaks of, as far as that was understood.
fn files_in_question(scan: &Scan) -> Option<Meaning> {
    let noun = files::read(&mut scan.clone(), Role::Question)?;
    (noun.files.is_narrowed() && noun.number.is_some()).then_some(Meaning::Files(noun.files, Answer::Names))
}

/// "Tidy up this folder" gets the looks that people start with.
fn vague(scan: &Scan) -> Failure {
    const BIGGEST: u64 = 10;
    const YEAR: u64 = 365 * super::slots::amounts::DAY;
    let places = scan.peek(pattern!("{folder}")).map(|found| found.texts()).unwrap_or_default();
    let here = Files { places, entry: Some(Entry::File), reach: Some(Reach::Deep), ..Files::default() };
    let looks = [
        Files { order: Some(Order::Largest), limit: Some(Limit::First(BIGGEST)), ..here.clone() },
        Files { tests: vec![Test::Older(Moment::MinutesAgo(YEAR))], ..here.clone() },
        Files { tests: vec![Test::Empty], entry: Some(Entry::Any), ..here },
    ];
    let reason = "This does not say what to change, or how. Look first at the biggest, the old or the empty files, then say “delete them” or “move them to …”.";
    Failure {
        offers: looks.into_iter().map(|files| Meaning::Files(files, Answer::Names)).collect(),
        ..Failure::new(Decision::Ambiguous, reason)
    }
}
