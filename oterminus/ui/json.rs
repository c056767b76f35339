//! A verdict as one JSON object. Scripts rely on these fields.

use std::borrow::Cow;
use std::ffi::OsString;

use serde::Serialize;

use super::print::Stream;
use crate::assess::{Outline, Verdict};
use crate::text;
use crate::validate::{Confinement, Validated};

type Stages = Vec<Vec<String>>;

#[derive(Default, Serialize)]
struct Report<'a> {
    decision: &'static str,
    origin: &'static str,
    mode: Option<&'static str>,
    family: Option<&'static str>,
    risk: Option<&'static str>,
    network: bool,
    stages: Stages,
    warnings: &'a [String],
    reasons: &'a [String],
    suggestions: Vec<Suggestion>,
    effects: Vec<Effect<'a>>,
    sandbox: bool,
    undoable: bool,
}

#[derive(Serialize)]
struct Suggestion {
    stages: Stages,
}

#[derive(Serialize)]
struct Effect<'a> {
    kind: &'static str,
    path: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<Cow<'a, str>>,
    files: usize,
    folders: usize,
    bytes: u64,
}

pub fn print(verdict: &Verdict) {
    let mut report = Report {
        decision: verdict.decision().as_str(),
        origin: verdict.origin().as_str(),
        reasons: verdict.reasons(),
        ..Report::default()
    };
    if let Some(Outline { family, risk, mode, network, stages }) = verdict.outline() {
        report =
            Report { family, risk: Some(risk), mode: Some(mode), network, stages: words(&stages), ..report };
    }
    match verdict {
        Verdict::Accepted(plan) => {
            report.warnings = &plan.warnings;
            report.effects = effects(plan);
            report.sandbox = matches!(plan.confinement, Confinement::Enforced(_));
            report.undoable = plan.no_undo.is_none() && !plan.effects.changes.is_empty();
        }
        Verdict::Refused(..) => {}
        Verdict::Declined(declined) => {
            let suggest = |plan: &Validated| Suggestion { stages: words(&plan.stages()) };
            report.suggestions = declined.suggestions.iter().map(suggest).collect();
        }
    }
    // Strings, numbers and lists always serialise.
    let json = serde_json::to_string(&report).unwrap_or_default();
    // JSON lets some control characters stand as they are, and a terminal would obey them.
    let escape = |c: char| if text::is_hidden(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Stream::Out.write(json.chars().map(escape).collect::<String>() + "\n");
}

fn words(stages: &[Vec<OsString>]) -> Stages {
    stages.iter().map(|stage| stage.iter().map(|word| word.to_string_lossy().into()).collect()).collect()
}

fn effects(plan: &Validated) -> Vec<Effect<'_>> {
    let effects = plan.effects.summary().into_iter().map(|effect| Effect {
        kind: effect.kind.as_str(),
        path: effect.path.to_string_lossy(),
        from: effect.from.map(|from| from.to_string_lossy()),
        files: effect.files,
        folders: effect.folders,
        bytes: effect.bytes,
    });
    effects.collect()
}
