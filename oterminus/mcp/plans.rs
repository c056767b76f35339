//! A request's way through the validator and the runner: `inspect`, `plan` and `apply`.

use super::capture::{self, Captured, Keep};
use super::reply::{Ending, Facts, PlanFacts, Refusal, Reply, RunFacts};
use super::shelf::Shelf;
use super::tools::is_question;
use super::visit::Visit;
use crate::assess::{Verdict, assess};
use crate::plan::{MAX_LINE_BYTES, Origin, Request, THEN, english};
use crate::record::{Execution, Record, Status};
use crate::registry::Risk;
use crate::run::{Exit, Outcome};
use crate::text;
use crate::validate::{Affected, Validated};

/// The preview counts them all.
const MOST_EFFECTS: usize = 100;
/// A long list of operands can bring a warning or a reason for each.
const MOST_SENTENCES: usize = 10;
const MOST_COMMAND_CHARS: usize = 1000;

/// A plan that waits for `apply`.
pub struct Planned {
    pub plan: Validated,
    pub preview: String,
    pub record: Record,
}

pub fn inspect(request: &str, visit: &mut Visit) -> Result<Reply, Refusal> {
    let plan = match judge(request, visit)? {
        Verdict::Accepted(plan) => *plan,
        verdict => return Ok(refusal(&verdict, visit)),
    };
    if plan.risk != Risk::Safe || !plan.stages().all(|stage| is_question(stage.typed.form)) {
        return Err(Refusal::NotAQuestion);
    }
    visit.record.confirmation_result = Some(Status::SkippedAutoExecuteSafe);
    Ok(run(plan, visit))
}

pub fn plan(
    request: Option<&str>,
    steps: Option<&[String]>,
    shelf: &Shelf<Planned>,
    visit: &mut Visit,
) -> Result<Reply, Refusal> {
    let verdict = match (request, steps) {
        (Some(request), None) => judge(request, visit)?,
        (None, Some(steps)) => judge(&steps.join(&format!(" {THEN} ")), visit)?,
        _ => return Err(Refusal::RequestOrSteps),
    };
    if !matches!(verdict, Verdict::Accepted(_)) {
        return Ok(refusal(&verdict, visit));
    }
    let preview = visit.pages.verdict(&verdict, &visit.context);
    match verdict {
        Verdict::Accepted(plan) if steps.is_none_or(|steps| [1, plan.steps.len()].contains(&steps.len())) => {
            visit.record.confirmation_result = Some(Status::SkippedDryRun);
            Ok(offer(Planned { plan: *plan, preview, record: visit.record.clone() }, shelf))
        }
        _ => Err(Refusal::TangledSteps),
    }
}

/// No model is asked: the agent is one, and can say it again as a command.
fn judge(request: &str, visit: &mut Visit) -> Result<Verdict, Refusal> {
    let (context, request) = (&visit.context, request.trim());
    visit.record.user_input = text::excerpt(request, MAX_LINE_BYTES);
    if request.len() <= MAX_LINE_BYTES && english::asks_to_undo(request, &context.site) {
        return Err(Refusal::UndoInEnglish);
    }
    let verdict = assess(&Request::Line(request.into()), context, None).for_a_run();
    visit.record.set_verdict(&verdict, &context.site);
    Ok(verdict)
}

fn refusal(verdict: &Verdict, visit: &Visit) -> Reply {
    let suggestions = match verdict {
        Verdict::Declined(declined) => declined.suggestions.iter().map(command).collect(),
        Verdict::Accepted(_) | Verdict::Refused(..) => Vec::new(),
    };
    let facts =
        Facts { outcome: Ending::Refused, reasons: few(verdict.reasons()), suggestions, ..Facts::default() };
    Reply::new(visit.pages.verdict(verdict, &visit.context), facts)
}

fn offer(planned: Planned, shelf: &Shelf<Planned>) -> Reply {
    let Planned { plan, preview, .. } = &planned;
    let (preview, command) = (preview.clone(), Some(command(plan)));
    let (risk, undoable, is_idle) = (plan.risk.as_str(), plan.is_undoable(), plan.is_idle());
    let (effects, effects_left_out) = effects(plan);
    let handle = (!is_idle).then(|| shelf.put(planned));
    let next = match &handle {
        Some(handle) => format!("Nothing has changed yet. To run it, call `apply` with the handle {handle}."),
        None => "There is nothing to apply.".into(),
    };
    let plan = PlanFacts { handle, preview: preview.clone(), risk, undoable, effects, effects_left_out };
    Reply::new(
        preview,
        Facts { outcome: Ending::Planned, command, plan: Some(plan), notes: vec![next], ..Facts::default() },
    )
}

/// The first of them, and how many more there are.
fn effects(plan: &Validated) -> (Vec<Affected>, usize) {
    let mut effects = plan.steps.iter().flat_map(|step| step.effects.summary());
    (effects.by_ref().take(MOST_EFFECTS).map(Affected::from).collect(), effects.count())
}

/// Runs a plan that is a question, or has been confirmed.
pub fn run(plan: Validated, visit: &mut Visit) -> Reply {
    let (command, steps, is_safe) = (command(&plan), plan.steps.len(), plan.risk == Risk::Safe);
    let mut notes: Vec<String> =
        (plan.origin != Origin::Direct).then(|| format!("Read as: {command}")).into_iter().collect();
    notes.extend(few(&plan.warnings));
    let keep = if is_safe { Keep::Start } else { Keep::End };
    let (Outcome { exit, report, undo_id }, [stdout, stderr]) = match capture::run(plan, keep, &visit.context)
    {
        Ok(ran) => ran,
        Err(error) => {
            visit.record.set_run(Execution::ExecutionFailed, Exit::FAILED.into(), [None, None], None);
            return Reply::because(Ending::Failed, &format!("Nothing could start: {}.", text::cause(&error)));
        }
    };
    let (status, code, why) = (Execution::of(&exit), exit.code(), why_stopped(&exit, visit));
    visit.record.set_run(status, code, [Some(stdout.counts), Some(stderr.counts)], undo_id);
    visit.record.steps_done = (steps > 1).then_some(report.steps_done);

    // A question that ends in silence with another code, as a search does, has answered no.
    let answered_no = is_safe && stderr.text.is_empty() && report.steps_done + 1 == steps;
    let is_done = why.is_none() && (code == 0 || answered_no);
    notes.extend(few(&report.notes).into_iter().chain(few(&report.warnings)));
    notes.extend(cut_notice("output", &stdout, keep).into_iter().chain(cut_notice(
        "error output",
        &stderr,
        Keep::End,
    )));
    notes.extend((code != 0 && why.is_none()).then(|| format!("The exit code was {code}.")));
    notes.extend(why.clone());
    notes.extend(
        (code != 0 && steps > 1)
            .then(|| format!("Done before it stopped: {} of {steps} steps.", report.steps_done)),
    );
    notes.extend(undo_id.map(|id| format!("This is change {id}, which `undo` takes back.")));
    let body = match (&*stdout.text, &*stderr.text) {
        ("", "") if notes.is_empty() => "Done, with no output.".into(),
        (output, "") => output.into(),
        (output, errors) => {
            format!("{output}{}Error output:\n{errors}", if output.is_empty() { "" } else { "\n" })
        }
    };
    let truncated = stdout.counts.truncated || stderr.counts.truncated;
    let run = Some(RunFacts { exit_code: code, stdout: stdout.text, stderr: stderr.text, truncated });
    let (outcome, reasons) = (if is_done { Ending::Done } else { Ending::Failed }, why.into_iter().collect());
    Reply::new(
        body,
        Facts { outcome, command: Some(command), reasons, run, undo_id, notes, ..Facts::default() },
    )
}

/// Why a run ended early, if it did.
fn why_stopped(exit: &Exit, visit: &Visit) -> Option<String> {
    let seconds = visit.context.settings.timeout_seconds;
    match exit {
        Exit::Code(_) => None,
        Exit::Failed(why) => Some(text::visible(&why.to_string()).into()),
        Exit::TimedOut => Some(format!("It was ended after {seconds} s. Ask for less.")),
        Exit::Interrupted | Exit::Declined => Some("It was cancelled.".into()),
    }
}

fn cut_notice(stream: &str, Captured { counts, .. }: &Captured, keep: Keep) -> Option<String> {
    let shown = counts.visible_chars;
    counts.truncated.then(|| match keep {
        Keep::Start => format!(
            "The {stream} was cut after {shown} characters. To narrow it, name fewer paths, or pipe it through a \
             search or a range of lines, as in `| grep WORD` or `| tail -n +201 | head -n 200`."
        ),
        Keep::End => format!("The {stream} was cut to its last {shown} characters."),
    })
}

fn command(plan: &Validated) -> String {
    text::visible(&text::excerpt(&plan.line(), MOST_COMMAND_CHARS)).into()
}

fn few(sentences: &[String]) -> Vec<String> {
    let (listed, rest) = sentences.split_at(sentences.len().min(MOST_SENTENCES));
    let rest = (!rest.is_empty()).then(|| format!("And {} more.", rest.len()));
    listed.iter().map(|sentence| text::visible(sentence).into()).chain(rest).collect()
}
