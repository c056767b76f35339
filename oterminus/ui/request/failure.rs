//! The last command that failed: showing it, and asking the model about it.

use crate::assess::judge;
use crate::context::Context;
use crate::plan::model::{self, Client, ExplainError, Explanation};
use crate::record::{Record, Status, redact};
use crate::ui::console::print::{self, BOLD, DIM, Sheet, Stream};
use crate::ui::console::spinner::Spinner;
use crate::ui::show::preview::{self, Detail};
use crate::ui::subcommands::models::WAITING;

/// How much of the error output `last failure` shows.
const LINES: usize = 10;

/// A command that ran and did not succeed.
pub struct Failure {
    /// Its place in the history.
    pub id: Option<usize>,
    pub command: String,
    pub exit_code: i32,
    /// The end of its error output, not redacted.
    pub stderr: String,
    /// The model is asked only once.
    pub explanation: Option<Explanation>,
}

impl Failure {
    pub fn show(&self) {
        let mut sheet = Sheet::new(Stream::Out);
        sheet.verbatim(BOLD, format_args!("$ {}", self.command)).row(DIM, "Exit code", self.exit_code);
        let lines: Vec<&str> = self.stderr.lines().collect();
        let mut label = "Error";
        for line in &lines[lines.len().saturating_sub(LINES)..] {
            sheet.row(DIM, std::mem::take(&mut label), line);
        }
        if let Some(id) = self.id {
            sheet.row(DIM, "History", format_args!("`rerun {id}` tries it again."));
        }
        sheet.print();
    }

    /// Prints the model's explanation or why there is none, and notes that in the record.
    pub fn explain(&mut self, record: &mut Record, context: &Context) -> Option<&Explanation> {
        record.failure_explanation_requested = Some(true);
        match &self.explanation {
            Some(known) => known.lines().into_iter().for_each(print::note),
            None => match explain_failure(&self.command, self.exit_code, &self.stderr, context) {
                Ok(explanation) => self.explanation = Some(explanation),
                Err(why) => record.failure_explanation_error = Some(why.to_string()),
            },
        }
        record.failure_explanation_generated = Some(self.explanation.is_some());
        let explanation = self.explanation.as_ref()?;
        record.failure_likely_cause = Some(explanation.likely_cause.clone());
        record.failure_stderr_summary = Some(explanation.stderr_summary.clone());
        record.failure_suggested_next_action.clone_from(&explanation.suggested_next_action);
        Some(explanation)
    }

    /// `explain last failure`, and with `suggest` a preview of the model's fix. Nothing runs.
    pub fn review(&mut self, request: &str, suggest: bool, context: &Context) -> Record {
        let mut record = Record::new(request);
        (record.recovery_request, record.recovery_source_history_id) = (Some(suggest), self.id);
        record.confirmation_result =
            Some(if suggest { Status::SkippedDryRun } else { Status::SkippedExplain });
        self.show();
        if let Some(explanation) = self.explain(&mut record, context).filter(|_| suggest) {
            suggest_fix(explanation, context);
        }
        record
    }
}

/// Asks the model why a command failed, and prints its answer or why there is none.
fn explain_failure(
    command: &str,
    code: i32,
    stderr: &str,
    context: &Context,
) -> Result<Explanation, ExplainError> {
    let ask = || -> Result<_, ExplainError> {
        let _spinner = Spinner::start(WAITING);
        let client = Client::connect(&context.settings)?;
        // Redacted before it is cut, since half of a secret is no longer recognised.
        let stderr = redact(stderr);
        let limit = context.settings.failure_explanation_max_chars as usize;
        let stderr: String = stderr.chars().skip(stderr.chars().count().saturating_sub(limit)).collect();
        Ok((model::explain(&client, &redact(command), code, &stderr)?, client.warning()))
    };
    let (explanation, warning) =
        ask().inspect_err(|reason| print::warn(format_args!("The failure is not explained. {reason}")))?;
    warning.into_iter().for_each(print::warn);
    explanation.lines().into_iter().for_each(print::note);
    Ok(explanation)
}

/// Validates and previews the command that the model suggested after a failure. It is never run.
fn suggest_fix(explanation: &Explanation, context: &Context) {
    let Some(line) = &explanation.suggested_next_action else {
        return print::note("The model has no command to suggest.");
    };
    let verdict = judge(model::read_command(line, &context.site), context);
    preview::show(&verdict, &context.site, Stream::Out, Detail::Few);
}
