//! No text makes a planner panic, and no English gives a dangerous plan.

use fastrand::Rng;

use super::{Scene, forms, lacks_only_its_subject};
use crate::assess::{Verdict, judge};
use crate::plan::{self, Request, english};
use crate::registry::{Platform, Risk};

/// No word leads out of the scene, since a selection is walked as it is planned.
const AWKWARD: &str = "./ ~ . .. * *.txt -rf -R -- \" ' “ ` ( ) | ; > \\ \\\\ , ? 0 1 777 4294967295 99999999999999999999 1e308MB 10-2 \
    2-10 0th 5MB 3.days é İ ß 🙏 \u{301} n't 's dot src notes.txt data.csv old.zip old.tar.gz latest ../project example.com \
    delete remove wipe recursively everything chown root sudo rm force and not between since";

/// The examples, with words swapped, dropped and brought in: near enough to English to reach deep.
fn sentences(rng: &mut Rng) -> impl Iterator<Item = String> {
    let examples = forms().flat_map(|form| form.examples);
    let seeds: Vec<_> =
        examples.flat_map(|example| example.request.into_iter().chain([example.line])).collect();
    let lexicon = include_str!("../plan/english/lexicon.txt").split_whitespace();
    let pools: [Vec<&str>; 3] = [
        AWKWARD.split_whitespace().collect(),
        lexicon.collect(),
        seeds.iter().flat_map(|seed| seed.split(' ')).collect(),
    ];
    let writers = forms().filter(|form| form.risk == Risk::Write);
    let changes: Vec<_> = writers.flat_map(|form| form.examples).filter_map(|it| it.request).collect();
    (0..2000).map(move |at| {
        // Few changes survive a stray word, so half of the sentences start as one.
        let seeds = if at % 2 == 0 { &seeds } else { &changes };
        let mut words: Vec<&str> = seeds[rng.usize(..seeds.len())].split(' ').collect();
        for _ in 0..rng.usize(1..6) {
            let (pool, at) = (&pools[rng.usize(..3)], rng.usize(..words.len()));
            words.splice(at..at + rng.usize(..2), [pool[rng.usize(..pool.len())]]);
        }
        words.join(if rng.usize(..20) == 0 { "" } else { " " }).replace('_', " ")
    })
}

#[test]
fn no_text_panics_and_no_english_is_dangerous() {
    let Scene { context, _folder } = Scene::new(Platform::Linux);
    let mut writes = 0;
    for sentence in sentences(&mut Rng::with_seed(1)) {
        judge(plan::plan(&Request::Line(sentence.clone()), &context, None), &context);
        let plans = match judge(english::plan(&sentence, &context), &context) {
            Verdict::Accepted(plan) => vec![*plan],
            Verdict::Declined(declined) => declined.suggestions,
            Verdict::Refused(_, refusal) => {
                writes += usize::from(lacks_only_its_subject(&refusal));
                Vec::new()
            }
        };
        for plan in plans {
            assert!(plan.risk < Risk::Dangerous && !plan.is_experimental(), "{sentence}: {}", plan.line());
            writes += usize::from(plan.risk == Risk::Write);
        }
    }
    assert!(writes > 50, "the sentences reach too few plans that change something: {writes}");
}
