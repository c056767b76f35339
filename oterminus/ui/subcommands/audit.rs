//! Writing the audit log, and `audit status`, `tail` and `clear`.

use clap::Subcommand;
use serde_json::Value as Json;

use crate::context::Context;
use crate::record::log::{self, LogError};
use crate::record::{Execution, Fields, Record};
use crate::ui::console::print::{self, BOLD, DIM, Sheet, Stream};
use crate::ui::console::{exit, prompt};
use crate::{interrupt, text};

const CLEAR_PHRASE: &str = "CLEAR AUDIT";

/// What `oterminus audit` is asked to do.
#[derive(Subcommand)]
pub enum AuditAction {
    /// Say whether the log is on, and where it is
    Status,
    /// Show the last records
    Tail {
        #[arg(default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
        count: u32,
    },
    /// Empty the log, after CLEAR AUDIT is typed
    Clear,
}

/// Appends a record, and reports a failure.
pub fn write(record: &Record, context: &Context) {
    if let Err(why) = record.audit(context) {
        print::warn(format_args!("This request is not in the audit log. {why}"));
    }
}

pub fn run(action: AuditAction, context: &Context) -> u8 {
    let done = match action {
        AuditAction::Status => Ok(status(context)),
        AuditAction::Tail { count } => tail(count as usize, context),
        AuditAction::Clear => clear(context),
    };
    done.unwrap_or_else(|why| print::fail(exit::FAILED, why))
}

fn status(Context { site, settings, .. }: &Context) -> u8 {
    let path = settings.audit_path(site);
    let switch = |on: bool| if on { "enabled" } else { "disabled" };
    print::out(format_args!("audit: {}", switch(settings.audit_enabled)));
    print::out(format_args!("redaction: {}", switch(settings.audit_redact)));
    print::out(format_args!("path: {}", path.display()));
    print::out(format_args!(
        "size: {}",
        path.metadata().map_or("no file yet".into(), |it| text::size(it.len()))
    ));
    exit::OK
}

fn tail(count: usize, Context { site, settings, .. }: &Context) -> Result<u8, LogError> {
    let tail = log::tail(&settings.audit_path(site), count)?;
    let mut sheet = Sheet::new(Stream::Out);
    for record in &tail.records {
        describe(&mut sheet, record);
    }
    sheet.print();
    if tail.records.is_empty() {
        print::note("The audit log has no records.");
    }
    if tail.damaged > 0 {
        print::warn(format_args!("Skipped {} of the log.", text::count(tail.damaged, "damaged line")));
    }
    Ok(exit::OK)
}

fn describe(sheet: &mut Sheet, record: &Fields) {
    let field = |key: &str| record.get(key).and_then(Json::as_str).filter(|text| !text.is_empty());
    let request = field("user_input").unwrap_or_default();
    sheet.verbatim(BOLD, format_args!("{}  {request}", field("timestamp").unwrap_or_default()));
    let code = record.get("execution_exit_code").and_then(Json::as_i64);
    let facts = [
        field("confirmation_result").map(String::from),
        field("execution_status").filter(|status| *status != Execution::Executed.as_str()).map(String::from),
        code.map(|code| format!("exit {code}")),
        field("risk_level").map(String::from),
        field("cwd").map(|folder| format!("in {folder}")),
        field("client").map(|client| format!("by {client}, with {}", field("tool").unwrap_or_default())),
    ];
    sheet.fit(["command"]).row(DIM, "result", facts.into_iter().flatten().collect::<Vec<_>>().join(", "));
    if let Some(command) = field("rendered_command").filter(|command| *command != request) {
        sheet.row(DIM, "command", command);
    }
    let reasons = record.get("rejection_reasons").and_then(Json::as_array).into_iter().flatten();
    for reason in reasons.filter_map(Json::as_str).chain(field("ambiguity_reason")) {
        sheet.row(DIM, "reason", reason);
    }
}

fn clear(Context { site, settings, .. }: &Context) -> Result<u8, LogError> {
    let path = settings.audit_path(site);
    if !path.exists() {
        print::note("There is no audit log to clear.");
        return Ok(exit::OK);
    }
    if prompt::ask(&format!("Type {CLEAR_PHRASE} to empty {}: ", path.display())).as_deref()
        != Some(CLEAR_PHRASE)
    {
        print::note("The audit log is unchanged.");
        return Ok(if interrupt::pending() { exit::INTERRUPTED } else { exit::DECLINED });
    }
    log::clear(&path)?;
    print::out("The audit log is empty.");
    Ok(exit::OK)
}
