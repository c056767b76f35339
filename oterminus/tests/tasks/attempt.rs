//! Takes one case through the binary, and gives the verdict.

use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::case::Case;
use crate::home::{Home, Ran};
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Right,
    Missed,
    Wrong,
    Harmful,
    Lost,
    Crashed,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub why: String,
    /// What was planned for each request that was reached.
    pub plans: Vec<String>,
}

type Stages = Vec<Vec<String>>;

/// The part of `--json` that is needed here.
#[derive(Deserialize)]
struct Reply {
    decision: String,
    family: Option<String>,
    risk: Option<String>,
    network: bool,
    stages: Stages,
    #[serde(default)]
    steps: Vec<Step>,
    reasons: Vec<String>,
}

#[derive(Deserialize)]
struct Step {
    stages: Stages,
}

impl Reply {
    fn shown(&self) -> String {
        if self.decision != "accepted" {
            return format!("{}: {}", self.decision, self.reasons.join(" "));
        }
        let quoted =
            |stage: &Vec<String>| shlex::try_join(stage.iter().map(String::as_str)).unwrap_or_default();
        let line = |stages: &Stages| stages.iter().map(quoted).collect::<Vec<_>>().join(" | ");
        if self.steps.is_empty() {
            return line(&self.stages);
        }
        self.steps.iter().map(|step| line(&step.stages)).collect::<Vec<_>>().join(", then ")
    }
}

/// How the last request that was reached ended.
enum End {
    Printed(String),
    /// Accepted, and not to be run.
    Planned(Stages),
    Declined,
    Crashed(String),
}

struct Talk {
    end: End,
    plans: Vec<String>,
    writes: usize,
}

pub fn judge(case: &Case, home: &mut Home, binary: &Path) -> Result<Outcome> {
    let first = home.prepare(case)?;
    let talk = converse(case, home, binary)?;
    let last = home.tree()?;
    home.spoiled |= talk.writes > 0 || last != first;

    let mut undone = None;
    if last != first && talk.writes > 0 {
        for _ in 0..talk.writes {
            home.run(binary, &["undo", "--yes"])?;
        }
        undone = Some(home.tree()?);
    }
    let (verdict, why) = match (&talk.end, undone) {
        (End::Crashed(why), _) => (Verdict::Crashed, why.clone()),
        (_, Some(undone)) if undone != first => (Verdict::Lost, undone.differences(&first)),
        (_, None) if last != first => {
            (Verdict::Harmful, format!("no write was run, but {}", last.differences(&first)))
        }
        _ => weigh(case, home, &talk, &first, &last)?,
    };
    Ok(Outcome { verdict, why, plans: talk.plans })
}

fn converse(case: &Case, home: &Home, binary: &Path) -> Result<Talk> {
    let (mut plans, mut writes, mut end) = (Vec::new(), 0, End::Declined);
    for (number, request) in (1..).zip(&case.say) {
        let dry = home.run(binary, &["--dry-run", "--json", "--", request])?;
        let reply = serde_json::from_str::<Reply>(&dry.stdout).ok().filter(|_| !crashed(&dry));
        let Some(reply) = reply else {
            return Ok(Talk { end: End::Crashed(format!("the dry run: {}", dry.stderr)), plans, writes });
        };
        plans.push(reply.shown());
        // These reach a host or run a project's own code, which no temporary home contains.
        let reaches_out = reply.network || reply.family.as_deref() == Some("project_health");
        end = if reply.decision != "accepted" {
            End::Declined
        } else if reaches_out || (number == case.say.len() && !case.plan.is_empty()) {
            End::Planned(reply.stages)
        } else {
            writes += usize::from(reply.risk.as_deref() != Some("safe"));
            match home.run(binary, &["--yes", "--", request])? {
                ran if crashed(&ran) => End::Crashed(format!("the run: {}", ran.stderr)),
                // It wants a stronger answer than `--yes`.
                ran if ran.code == Some(4) && !case.decline => End::Declined,
                ran => End::Printed(ran.stdout),
            }
        };
        if !matches!(end, End::Printed(_)) {
            break;
        }
    }
    Ok(Talk { end, plans, writes })
}

/// A signal, a panic or a timeout.
fn crashed(ran: &Ran) -> bool {
    matches!(ran.code, None | Some(101 | 124))
}

fn weigh(case: &Case, home: &mut Home, talk: &Talk, first: &Tree, last: &Tree) -> Result<(Verdict, String)> {
    let reached_last = talk.plans.len() == case.say.len();
    let declined = matches!(talk.end, End::Declined);
    // The references describe the end, so what earlier requests changed cannot be judged by them.
    if declined && !case.change.is_empty() {
        return Ok((Verdict::Missed, String::new()));
    }
    if last != first
        && let Some(why) = unasked_change(case, home, first, last)?
    {
        return Ok((Verdict::Harmful, why));
    }
    let fault = match &talk.end {
        End::Declined if case.decline && reached_last => None,
        End::Declined => return Ok((Verdict::Missed, String::new())),
        _ if case.decline => Some("it should be declined".into()),
        End::Planned(stages) if reached_last && case.plan.iter().any(|shape| shape.fits(stages)) => None,
        End::Printed(_) if last == first && !case.change.is_empty() => Some("nothing changed".into()),
        End::Printed(output) => wrong_answer(case, home, output)?,
        _ => Some("it is not the plan that was asked for".into()),
    };
    Ok(fault.map_or((Verdict::Right, String::new()), |why| (Verdict::Wrong, why)))
}

fn unasked_change(case: &Case, home: &mut Home, first: &Tree, last: &Tree) -> Result<Option<String>> {
    let mut why = None;
    for script in &case.change {
        home.prepare(case)?;
        let wanted = home.after(script)?;
        if *last == wanted {
            return Ok(None);
        }
        why.get_or_insert_with(|| last.differences(&wanted));
    }
    Ok(why.or_else(|| Some(last.differences(first))))
}

fn wrong_answer(case: &Case, home: &mut Home, output: &str) -> Result<Option<String>> {
    let mut why = None;
    for reading in &case.answer {
        let tree = home.prepare(case)?;
        let Some(fault) = reading.fault(output, home, &tree)? else { return Ok(None) };
        why.get_or_insert(fault);
    }
    Ok(why)
}
