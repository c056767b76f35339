//! A verdict as one JSON object. Scripts rely on these fields.

use std::io::{self, BufWriter, Write};

use serde::{Serialize, Serializer};

use crate::assess::{Outline, Verdict};
use crate::plan::{Decision, Origin};
use crate::registry::Risk;
use crate::text;
use crate::ui::console::print::Stream;
use crate::validate::{Affected, Spelled, Validated};

type Stages = Vec<Vec<String>>;

#[derive(Default, Serialize)]
struct Report<'a> {
    decision: &'static str,
    origin: &'static str,
    mode: Option<&'static str>,
    family: Option<&'static str>,
    risk: Option<&'static str>,
    network: bool,
    #[serde(flatten)]
    commands: Commands,
    warnings: &'a [String],
    reasons: &'a [String],
    suggestions: Vec<Commands>,
    #[serde(serialize_with = "effects")]
    effects: Option<&'a Validated>,
    sandbox: bool,
    undoable: bool,
}

/// `stages` is empty if there are several steps.
#[derive(Default, Serialize)]
struct Commands {
    stages: Stages,
    steps: Vec<Pipeline>,
}

#[derive(Serialize)]
struct Pipeline {
    stages: Stages,
}

impl Commands {
    fn new(steps: &[Spelled]) -> Self {
        let stages = |step: &Spelled| -> Stages {
            step.iter()
                .map(|stage| stage.iter().map(|word| word.to_string_lossy().into()).collect())
                .collect()
        };
        Self {
            stages: if let [only] = steps { stages(only) } else { Stages::new() },
            steps: steps.iter().map(|step| Pipeline { stages: stages(step) }).collect(),
        }
    }
}

/// "Undo that", which is no plan of commands: it stands for the subcommand.
pub fn print_undo(id: Result<u64, String>) {
    let (decision, words) = (
        if id.is_ok() { Decision::Accepted } else { Decision::Unplanned },
        id.iter().map(|id| vec![vec!["undo".into(), id.to_string().into()]]),
    );
    write(&Report {
        decision: decision.as_str(),
        origin: Origin::Builtin.as_str(),
        risk: id.is_ok().then_some(Risk::Write.as_str()),
        commands: Commands::new(&words.collect::<Vec<_>>()),
        reasons: id.as_ref().err().map_or(&[], std::slice::from_ref),
        ..Report::default()
    });
}

pub fn print(verdict: &Verdict) {
    let mut report = Report {
        decision: verdict.decision().as_str(),
        origin: verdict.origin().as_str(),
        reasons: verdict.reasons(),
        ..Report::default()
    };
    if let Some(Outline { family, risk, mode, network, steps }) = verdict.outline() {
        let commands = Commands::new(&steps);
        report = Report { family, risk: Some(risk), mode: Some(mode), network, commands, ..report };
    }
    match verdict {
        Verdict::Accepted(plan) => {
            (report.warnings, report.effects) = (&plan.warnings, Some(&**plan));
            (report.sandbox, report.undoable) = (plan.is_confined(), plan.is_undoable());
        }
        Verdict::Refused(..) => {}
        Verdict::Declined(declined) => {
            report.suggestions =
                declined.suggestions.iter().map(|plan| Commands::new(&plan.spelled())).collect();
        }
    }
    write(&report);
}

fn write(report: &Report) {
    let mut out = BufWriter::new(Stream::Out);
    // Strings, numbers and lists always serialise, and the stream reports its own failure.
    let _ = report.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Harmless));
    let _ = out.write_all(b"\n");
}

/// They are written as they are made, since there may be a million.
fn effects<S: Serializer>(plan: &Option<&Validated>, serializer: S) -> Result<S::Ok, S::Error> {
    let effects = plan.iter().flat_map(|plan| &plan.steps).flat_map(|step| step.effects.summary());
    serializer.collect_seq(effects.map(Affected::from))
}

/// JSON lets some control characters stand as they are, and a terminal would obey them.
struct Harmless;

impl serde_json::ser::Formatter for Harmless {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        fragment.chars().try_for_each(|c| match text::is_hidden(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}
