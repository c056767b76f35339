//! The last command that failed: showing it, and asking the model about it.

use super::models;
use super::print::{BOLD, DIM, Sheet, Stream};
use crate::plan::Context;
use crate::plan::model::Explanation;
use crate::record::{Record, Status};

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
            Some(known) => known.lines().into_iter().for_each(super::print::note),
            None => match models::explain_failure(&self.command, self.exit_code, &self.stderr, context) {
                Ok(explanation) => self.explanation = Some(explanation),
                Err(why) => record.failure_explanation_error = Some(why),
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
            models::suggest_fix(explanation, context);
        }
        record
    }
}
