//! Showing the history: `history`, and `explain ID`.

use std::str::FromStr;

use crate::record::{Execution, History, HistoryEntry};
use crate::ui::console::print::{self, BOLD, DIM, PLAIN, Sheet, Stream};

/// Which entries `history` lists, if not all.
#[derive(Clone, Copy)]
pub enum HistoryPart {
    Last(usize),
    Session,
    Persisted,
}

/// A word after `history` that picks no entries.
#[derive(Debug, thiserror::Error)]
#[error("give a number, `session` or `persisted`")]
pub struct UnknownPart;

impl FromStr for HistoryPart {
    type Err = UnknownPart;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.to_lowercase().as_str() {
            "session" => Ok(Self::Session),
            "persisted" => Ok(Self::Persisted),
            number => number.parse().map(Self::Last).map_err(|_| UnknownPart),
        }
    }
}

pub fn list(history: &History, part: Option<HistoryPart>) {
    let shown = |entry: &&HistoryEntry| match part {
        None => true,
        Some(HistoryPart::Last(count)) => history.next_id() - entry.id <= count,
        Some(HistoryPart::Session) => !entry.persisted,
        Some(HistoryPart::Persisted) => entry.persisted,
    };
    let entries: Vec<&HistoryEntry> = history.entries.iter().filter(shown).collect();
    if entries.is_empty() {
        return print::note("There is no history to show.");
    }
    let width = entries.iter().map(|entry| outcome(entry).chars().count()).max().unwrap_or(0);
    let mut sheet = Sheet::new(Stream::Out);
    for entry in entries {
        let (request, command) = (entry.text("user_input"), entry.text("rendered_command"));
        let command =
            if command.is_empty() || command == request { String::new() } else { format!("  → {command}") };
        sheet.verbatim(PLAIN, format_args!("{:4}  {:width$}  {request}{command}", entry.id, outcome(entry)));
    }
    sheet.print();
}

fn outcome(entry: &HistoryEntry) -> String {
    match (entry.text("execution_status"), entry.fields.get("exit_code").and_then(|code| code.as_i64())) {
        (status, Some(code)) if status == Execution::Executed.as_str() && code != 0 => format!("exit {code}"),
        (status, _) => status.trim_start_matches("skipped_").replace('_', " "),
    }
}

/// What was recorded. Nothing is planned again.
pub fn explain(entry: &HistoryEntry) {
    let rows = [
        ("Command", "rendered_command"),
        ("Origin", "proposal_origin"),
        ("Risk", "risk_level"),
        ("Validation", "validation_status"),
        ("Unclear", "ambiguity_reason"),
        ("Answer", "clarification_answer"),
        ("Cause", "failure_likely_cause"),
        ("Error", "failure_stderr_summary"),
        ("Suggestion", "failure_suggested_next_action"),
        ("Folder", "cwd"),
        ("Time", "timestamp"),
    ];
    let mut sheet = Sheet::new(Stream::Out);
    sheet.verbatim(BOLD, format_args!("{}  {}", entry.id, entry.text("user_input")));
    sheet.row(DIM, "Outcome", outcome(entry));
    for (label, key) in rows.into_iter().filter(|(_, key)| !entry.text(key).is_empty()) {
        sheet.row(DIM, label, entry.text(key));
    }
    let reasons = entry.fields.get("rejection_reasons").and_then(|it| it.as_array()).into_iter().flatten();
    for reason in reasons.filter_map(|reason| reason.as_str()) {
        sheet.row(DIM, "Reason", reason);
    }
    sheet.print();
}
