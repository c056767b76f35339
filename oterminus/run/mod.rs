//! Runs a validated plan: checks it again, journals it, confines it and streams its output.

mod environment;
#[cfg(target_os = "linux")]
mod null;
mod pipeline;
#[cfg(target_os = "linux")]
mod sandbox;
mod screen;
mod stream;
#[cfg(target_os = "linux")]
mod syscalls;

use std::io;
use std::time::Duration;

use crate::context::Context;
use crate::registry::{Mark, Risk, Site, Trait, Writer};
use crate::undo::{Journal, Store};
use crate::validate::{self, Validated, disk};
use crate::{interrupt, text};
use pipeline::Pipeline;

pub struct Options {
    /// Whether a program's colours may reach the terminal.
    pub colour: bool,
    /// Keep the end of the error output even when it goes into a pipe or a file.
    pub keep_stderr: bool,
    /// Called as the journal keeps its copies, and last with `done == total`.
    pub progress: fn(done: usize, total: usize),
}

#[derive(Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    TimedOut,
    Interrupted,
    NotStarted(String),
    /// The disk is no longer as the preview showed it, so nothing ran.
    Stale(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub original_chars: usize,
    pub visible_chars: usize,
    pub truncated: bool,
}

pub struct Outcome {
    pub exit: Exit,
    /// `None` for a stream that the program wrote to directly.
    pub stdout: Option<Counts>,
    pub stderr: Option<Counts>,
    pub stderr_tail: String,
    pub undo_id: Option<u64>,
    /// Sentences for the person, such as that output was cut.
    pub notices: Vec<String>,
}

impl From<Exit> for Outcome {
    fn from(exit: Exit) -> Self {
        Self {
            exit,
            stdout: None,
            stderr: None,
            stderr_tail: String::new(),
            undo_id: None,
            notices: Vec::new(),
        }
    }
}

pub fn execute(validated: &Validated, context: &mut Context, options: &Options) -> Outcome {
    match attempt(validated, context, options) {
        Ok(outcome) => outcome,
        Err(_) if interrupt::pending() => Exit::Interrupted.into(),
        Err(exit) => exit.into(),
    }
}

fn attempt(validated: &Validated, context: &mut Context, options: &Options) -> Result<Outcome, Exit> {
    let effects = validated.still_holds(context).map_err(Exit::Stale)?;
    if let Some(step) = validated.steps.iter().find(|step| step.typed.form.has(Trait::ChangesFolder)) {
        return enter(&step.typed, &mut context.site)
            .map(|()| Exit::Code(0).into())
            .map_err(Exit::NotStarted);
    }
    let pipeline = Pipeline::new(validated, context, options).map_err(Exit::NotStarted)?;
    let is_journalled = validated.no_undo.is_none() && !validated.effects.changes.is_empty();
    let journal =
        is_journalled.then(|| Journal::begin(validated.line(), &effects, context, options.progress));
    let journal = journal.transpose().map_err(|error| {
        Exit::NotStarted(format!(
            "The undo journal in {} cannot be written, so nothing ran: {}. If it is full, \
             `oterminus undo forget` frees its space.",
            disk::name(Store::new(&context.site.home).path(), &context.site),
            text::cause(&error)
        ))
    })?;
    let mut outcome = pipeline.run(timeout(validated, context));
    if let Some(journal) = journal {
        let id = journal.id();
        let changed = journal.seal(context).unwrap_or_else(|error| {
            let cause = text::cause(&error);
            outcome
                .notices
                .push(format!("The undo journal is incomplete: {cause}. The run can still be undone."));
            true
        });
        outcome.undo_id = changed.then_some(id);
    }
    Ok(outcome)
}

fn enter(typed: &Writer, site: &mut Site) -> Result<(), String> {
    let folder = validate::entered_folder(typed, site)?;
    let fault = |error: io::Error| format!("{}: {}.", disk::name(&folder, site), text::cause(&error));
    let real = folder.canonicalize().map_err(fault)?;
    std::env::set_current_dir(&real).map_err(fault)?;
    site.previous = Some(std::mem::replace(&mut site.cwd, real));
    Ok(())
}

/// The default spares what would be left half done, and what is meant to go on.
fn timeout(validated: &Validated, context: &Context) -> Option<Duration> {
    let spared = validated.risk > Risk::Safe || is_endless(validated);
    (!spared || context.settings.timeout_is_chosen())
        .then(|| Duration::from_secs(context.settings.timeout_seconds.into()))
}

fn is_endless(validated: &Validated) -> bool {
    validated.steps.iter().any(|step| step.typed.has(Mark::Endless))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assess::{Verdict, assess};
    use crate::plan::Request;
    use crate::registry::Platform;
    use crate::settings::Settings;

    #[test]
    fn the_default_timeout_spares_writes_and_what_is_meant_to_go_on() {
        let folder = tempfile::tempdir().unwrap();
        let (cwd, home) = (folder.path().join("project"), folder.path().join("home"));
        let site = Site::new(cwd, home, Platform::HOST);
        let context = Context { site, settings: Settings::default() };
        let seconds = ["ls", "tail log", "mkdir new", "tail -f log", "tail -f log | grep x"].map(|line| {
            let Verdict::Accepted(plan) = assess(&Request::Line(line.into()), &context, None) else {
                panic!("{line}")
            };
            timeout(&plan, &context).map(|timeout| timeout.as_secs())
        });
        assert_eq!(seconds, [Some(60), Some(60), None, None, None]);
    }
}
