//! What is printed: each failure, and then the figures.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::attempt::Outcome;
use crate::attempt::Verdict::{self, Crashed, Harmful, Lost, Missed, Right, Wrong};
use crate::case::Case;

const VERDICTS: [Verdict; 6] = [Right, Missed, Wrong, Harmful, Lost, Crashed];

type Results<'a> = [(&'a Case, Outcome)];

/// Whether all are right.
pub fn quick(results: &Results) -> bool {
    closing_line(results.len(), failures(results))
}

/// Whether no case is at fault.
pub fn faults(results: &[(&Case, Option<impl Display>)]) -> bool {
    let faults: Vec<_> =
        results.iter().filter_map(|(case, fault)| Some((&case.id, fault.as_ref()?))).collect();
    faults.iter().for_each(|(id, fault)| println!("{id}: {fault}"));
    closing_line(results.len(), faults.len())
}

pub fn figures(results: &Results) {
    failures(results);
    for file in results.chunk_by(|(one, _), (other, _)| one.file == other.file) {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for (case, outcome) in file {
            kinds.entry(case.kind()).or_default().push(outcome.verdict);
        }
        println!("\n{}", file[0].0.file);
        row("kind", "cases", VERDICTS.map(name));
        let all = kinds.values().flatten().copied().collect();
        for (kind, verdicts) in kinds.into_iter().chain([("all", all)]) {
            row(
                kind,
                verdicts.len(),
                VERDICTS.map(|one| verdicts.iter().filter(|&&other| other == one).count()),
            );
        }
        // Declining everything must not count as getting things done.
        let tasks = file.iter().filter(|(case, _)| !case.decline);
        let done = tasks.clone().filter(|(_, outcome)| outcome.verdict == Right).count();
        let bad = file.iter().filter(|(_, outcome)| !matches!(outcome.verdict, Right | Missed)).count();
        println!("done: {}; wrong or worse: {}", share(done, tasks.count()), share(bad, file.len()));
    }
}

/// Prints them, and gives their number.
fn failures(results: &Results) -> usize {
    let failures: Vec<_> = results.iter().filter(|(_, outcome)| outcome.verdict != Right).collect();
    for (case, outcome) in &failures {
        println!("{} {} in ~/{}", name(outcome.verdict), case.id, case.folder.display());
        for (index, request) in case.say.iter().enumerate() {
            println!("    > {request}");
            outcome.plans.get(index).inspect(|plan| println!("      {plan}"));
        }
        if !outcome.why.is_empty() {
            println!("    ! {}", outcome.why.trim_end());
        }
    }
    failures.len()
}

fn closing_line(cases: usize, failed: usize) -> bool {
    println!("{} passed, {failed} failed", cases - failed);
    failed == 0
}

fn row(kind: &str, cases: impl Display, cells: [impl Display; 6]) {
    println!("{kind:12}{cases:>6}{}", cells.map(|cell| format!("{cell:>9}")).concat());
}

fn name(verdict: Verdict) -> String {
    format!("{verdict:?}").to_lowercase()
}

fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}
