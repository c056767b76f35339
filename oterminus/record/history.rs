//! The REPL's history: what earlier runs saved, and then this session.

use serde_json::Value as Json;

use super::log::{self, LogError};
use super::{Fields, Record, Status, redact};
use crate::context::Context;
use crate::plan::Decision;

/// The audit fields that an entry keeps, by how their names start.
const KEPT: &[&str] = &[
    "ambiguity_",
    "clarif",
    "command_family",
    "cwd",
    "direct_",
    "execution_status",
    "failure_",
    "is_clarified",
    "proposal_",
    "recovery_",
    "rejection_",
    "rendered_",
    "rerun_",
    "risk_",
    "schema_",
    "stderr_",
    "stdout_",
    "timestamp",
    "undo_",
    "user_input",
];

/// One request made in the REPL, and what became of it.
pub struct HistoryEntry {
    /// Its place in the list, from 1. The ids in the file need not be unique.
    pub id: usize,
    /// Whether it comes from an earlier run.
    pub persisted: bool,
    pub fields: Fields,
}

impl HistoryEntry {
    /// A field that holds text, or else nothing.
    pub fn text(&self, key: &str) -> &str {
        self.fields.get(key).and_then(Json::as_str).unwrap_or_default()
    }

    pub fn is_redacted(&self) -> bool {
        self.persisted && self.text("user_input").contains(redact::REDACTED)
    }
}

/// The requests that `history` lists and `rerun` can repeat, oldest first.
#[derive(Default)]
pub struct History {
    pub entries: Vec<HistoryEntry>,
}

impl History {
    /// What is saved is shown even while `history_enabled` is off, which only stops the saving.
    pub fn load(context: &Context) -> Result<Self, LogError> {
        let path = context.settings.history_file(&context.site);
        let records = log::tail(&path, context.settings.history_limit as usize)?.records;
        let entries = (1..).zip(records).map(|(id, fields)| HistoryEntry { id, persisted: true, fields });
        Ok(Self { entries: entries.collect() })
    }

    pub fn get(&self, id: usize) -> Option<&HistoryEntry> {
        self.entries.get(id.checked_sub(1)?)
    }

    pub fn next_id(&self) -> usize {
        self.entries.len() + 1
    }

    /// The session keeps the request whole, so that it can be rerun. Only the file is redacted.
    pub fn add(&mut self, record: &Record, context: &Context) -> Result<(), LogError> {
        let Context { site, settings, .. } = context;
        let id = self.next_id();
        let mut fields = entry(record, id);
        self.entries.push(HistoryEntry { id, persisted: false, fields: fields.clone() });
        if !settings.history_enabled {
            return Ok(());
        }
        if settings.redacts_history() {
            redact::fields(&mut fields);
        }
        log::append(&settings.history_file(site), &fields, site)
    }
}

fn entry(record: &Record, id: usize) -> Fields {
    let mut fields = record.fields();
    let status = match record.confirmation_result {
        Some(Status::NotPromptedRejected) => Some(Decision::Rejected.as_str().into()),
        _ => fields.remove("confirmation_result"),
    };
    fields.retain(|key, _| KEPT.iter().any(|start| key.starts_with(start)));
    let validation = record
        .validation_accepted
        .map(|accepted| if accepted { Decision::Accepted } else { Decision::Rejected });
    let own = [
        ("id", Some(id.into())),
        ("execution_status", record.execution_status.map(|status| status.as_str().into()).or(status)),
        ("exit_code", record.execution_exit_code.map(Json::from)),
        ("validation_status", validation.map(|decision| decision.as_str().into())),
    ];
    fields.extend(own.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    fields
}
