//! The audit log and the history: JSON Lines, with the Python release's field names.

mod history;
pub mod log;
mod redact;

use std::ffi::OsString;
use std::time::{Duration, Instant};

pub use history::{History, HistoryEntry};
use jiff::Timestamp;
pub use redact::redact;
use serde::Serialize;
use serde_json::Value as Json;

use crate::assess::{Outline, Verdict};
use crate::context::Context;
use crate::plan::{Decision, Origin};
use crate::registry::Site;
use crate::run::{Counts, Exit};
use crate::validate::{self, Spelled, Validated};

/// A record with no `schema_version` is the Python release's.
const VERSION: u32 = 1;

/// A long list of operands can bring a warning for each.
const MOST_WARNINGS: usize = 100;

pub type Fields = serde_json::Map<String, Json>;

/// What became of a request before anything ran.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Confirmed,
    /// An agent's client is to ask the person, and bring the answer in another call.
    Asked,
    Cancelled,
    Edited,
    Interrupted,
    NotPromptedRejected,
    SkippedDryRun,
    SkippedExplain,
    SkippedAutoExecuteSafe,
    PlannerError,
    BlockedAmbiguous,
    Clarified,
    ClarificationCancelled,
    ClarificationUnresolved,
}

crate::registry::choice! {
    /// How a run that was confirmed ended.
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    #[allow(clippy::enum_variant_names, reason = "each is named as the logs spell it")]
    pub enum Execution {
        Executed = "executed", TimedOut = "timed_out", Interrupted = "interrupted", ExecutionFailed = "execution_failed",
    }
}

impl Execution {
    pub fn of(exit: &Exit) -> Self {
        match exit {
            Exit::Code(_) => Self::Executed,
            Exit::Failed(_) => Self::ExecutionFailed,
            Exit::TimedOut => Self::TimedOut,
            Exit::Interrupted | Exit::Declined => Self::Interrupted,
        }
    }
}

/// One request. What is `None` or empty is left out of the log.
#[derive(Clone, Default, Serialize)]
pub struct Record {
    #[serde(skip)]
    started: Option<Instant>,
    schema_version: u32,
    timestamp: String,
    pub user_input: String,
    /// Where the request was made. The log's writer fills it in if it is empty.
    pub cwd: Option<String>,
    /// For an agent: what its client calls itself, and the tool that it called.
    pub client: Option<String>,
    pub tool: Option<String>,

    pub direct_command_detected: bool,
    pub planner_invoked: bool,
    pub proposal_origin: Option<&'static str>,
    pub proposal_mode: Option<&'static str>,
    pub command_family: Option<&'static str>,
    pub rendered_command: Option<String>,
    /// The first stage as it runs, with its hardening options.
    pub argv: Vec<String>,
    /// Every stage of a pipeline, likewise.
    pub stages: Vec<Vec<String>>,
    /// The stages of each step, if there are several.
    pub steps: Vec<Vec<Vec<String>>>,
    /// How many of those ended well.
    pub steps_done: Option<usize>,
    pub risk_level: Option<&'static str>,
    pub validation_accepted: Option<bool>,
    pub warnings: Vec<String>,
    pub rejection_reasons: Vec<String>,
    pub sandboxed: Option<bool>,

    pub ambiguity_detected: bool,
    pub ambiguity_reason: Option<String>,
    pub ambiguity_safe_options: Vec<String>,
    pub clarification_requested: Option<bool>,
    pub clarification_prompt: Option<String>,
    pub clarification_answer: Option<String>,
    pub clarification_outcome: Option<&'static str>,
    pub clarified_request_text: Option<String>,
    pub is_clarified_request: Option<bool>,
    pub clarification_source_history_id: Option<usize>,
    pub rerun_source_history_id: Option<usize>,
    pub recovery_request: Option<bool>,
    pub recovery_source_history_id: Option<usize>,

    pub confirmation_result: Option<Status>,
    pub auto_execute_safe_enabled: Option<bool>,
    pub auto_execute_safe_eligible: Option<bool>,
    pub auto_execute_safe_reason: Option<&'static str>,

    pub execution_status: Option<Execution>,
    pub execution_exit_code: Option<i32>,
    pub stdout_truncated: Option<bool>,
    pub stdout_original_chars: Option<usize>,
    pub stdout_visible_chars: Option<usize>,
    pub stderr_truncated: Option<bool>,
    pub stderr_original_chars: Option<usize>,
    pub stderr_visible_chars: Option<usize>,
    pub undo_id: Option<u64>,

    pub failure_explanation_requested: Option<bool>,
    pub failure_explanation_generated: Option<bool>,
    pub failure_explanation_error: Option<String>,
    pub failure_likely_cause: Option<String>,
    pub failure_stderr_summary: Option<String>,
    pub failure_suggested_next_action: Option<String>,
}

impl Record {
    pub fn new(user_input: impl Into<String>) -> Self {
        Self {
            started: Some(Instant::now()),
            schema_version: VERSION,
            timestamp: format!("{:.6}", Timestamp::now()).replace('Z', "+00:00"),
            user_input: user_input.into(),
            ..Self::default()
        }
    }

    /// Takes over what an earlier record says of a plan, for the request that runs it.
    pub fn continue_from(&mut self, earlier: &Self) {
        let Self { started, timestamp, client, tool, .. } = std::mem::take(self);
        *self = Self { started, timestamp, client, tool, confirmation_result: None, ..earlier.clone() };
    }

    pub fn elapsed(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    pub fn set_verdict(&mut self, verdict: &Verdict, site: &Site) {
        let origin = verdict.origin();
        self.cwd = Some(site.cwd.to_string_lossy().into());
        self.direct_command_detected = origin == Origin::Direct;
        self.planner_invoked = origin == Origin::Model;
        self.proposal_origin = Some(match origin {
            Origin::Direct => "direct_command",
            Origin::Builtin => "deterministic_shortcut",
            Origin::Model => "llm_planner",
        });
        if let Some(Outline { family, risk, mode, steps, .. }) = verdict.outline() {
            (self.command_family, self.risk_level, self.proposal_mode) = (family, Some(risk), Some(mode));
            self.rendered_command = (!steps.is_empty()).then(|| validate::line(&steps));
        }
        match verdict {
            Verdict::Accepted(plan) => self.set_plan(plan),
            Verdict::Refused(_, refusal) => self.set_steps(&refusal.steps),
            Verdict::Declined(declined) => {
                self.ambiguity_safe_options = declined.suggestions.iter().map(|plan| plan.line()).collect();
            }
        }
        let reasons = verdict.reasons();
        self.confirmation_result = match verdict.decision() {
            Decision::Accepted => None,
            Decision::Rejected => {
                (self.validation_accepted, self.rejection_reasons) = (Some(false), reasons.into());
                Some(Status::NotPromptedRejected)
            }
            Decision::Ambiguous => {
                (self.ambiguity_detected, self.ambiguity_reason) = (true, Some(reasons.join(" ")));
                Some(Status::BlockedAmbiguous)
            }
            Decision::Unplanned => {
                self.rejection_reasons = reasons.into();
                Some(Status::PlannerError)
            }
        };
    }

    fn set_plan(&mut self, plan: &Validated) {
        let argvs =
            plan.steps.iter().map(|step| step.stages.iter().map(|stage| stage.argv.clone()).collect());
        self.set_steps(&argvs.collect::<Vec<_>>());
        self.validation_accepted = Some(true);
        let (kept, rest) = plan.warnings.split_at(plan.warnings.len().min(MOST_WARNINGS));
        self.warnings = kept.into();
        self.warnings.extend((!rest.is_empty()).then(|| format!("And {} more.", rest.len())));
        self.sandboxed = Some(plan.is_confined());
    }

    fn set_steps(&mut self, steps: &[Spelled]) {
        let words = |argv: &Vec<OsString>| argv.iter().map(|word| word.to_string_lossy().into()).collect();
        let mut steps: Vec<Vec<Vec<String>>> =
            steps.iter().map(|step| step.iter().map(words).collect()).collect();
        self.argv = steps.iter().flatten().next().cloned().unwrap_or_default();
        match steps.len() {
            0 | 1 => self.stages = steps.pop().filter(|stages| stages.len() > 1).unwrap_or_default(),
            _ => self.steps = steps,
        }
    }

    pub fn set_clarification(&mut self, status: Status) {
        self.confirmation_result = Some(status);
        self.clarification_outcome = Some(match status {
            Status::Clarified => "clarified",
            Status::ClarificationCancelled => "cancelled",
            _ => "unresolved",
        });
    }

    pub fn set_run(
        &mut self,
        status: Execution,
        code: i32,
        streams: [Option<Counts>; 2],
        undo_id: Option<u64>,
    ) {
        let [stdout, stderr] = streams.map(|counts| match counts {
            Some(it) => (Some(it.truncated), Some(it.original_chars), Some(it.visible_chars)),
            None => (None, None, None),
        });
        (self.stdout_truncated, self.stdout_original_chars, self.stdout_visible_chars) = stdout;
        (self.stderr_truncated, self.stderr_original_chars, self.stderr_visible_chars) = stderr;
        (self.execution_status, self.execution_exit_code, self.undo_id) = (Some(status), Some(code), undo_id);
    }

    fn fields(&self) -> Fields {
        let Ok(Json::Object(mut fields)) = serde_json::to_value(self) else { return Fields::new() };
        fields.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
        fields
    }

    /// Appends it to the audit log, if that is on.
    pub fn audit(&self, context: &Context) -> Result<(), String> {
        let Context { site, settings, .. } = context;
        if !settings.audit_enabled {
            return Ok(());
        }
        let mut fields = self.fields();
        fields.entry("cwd").or_insert_with(|| site.cwd.to_string_lossy().into());
        fields.insert("duration_ms".into(), (self.elapsed().as_millis() as u64).into());
        if settings.audit_redact {
            redact::fields(&mut fields);
        }
        log::append(&settings.audit_path(site), &fields, site).map_err(|error| error.to_string())
    }
}
