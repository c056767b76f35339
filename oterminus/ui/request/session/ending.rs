//! What a person is told when a run has ended.

use std::path::PathBuf;

use super::Session;
use crate::record::{Execution, History, Record};
use crate::registry::Risk;
use crate::run::{Exit, Outcome};
use crate::ui::console::exit;
use crate::ui::console::print::{self, DIM, Sheet, Stream};
use crate::ui::request::failure::Failure;
use crate::validate::Validated;

impl Session {
    /// Tells how a run of so many steps ended, and gives the exit code.
    pub(super) fn conclude(
        &mut self,
        outcome: Outcome,
        command: String,
        steps: usize,
        record: &mut Record,
    ) -> u8 {
        let Outcome { exit, report, undo_id } = outcome;
        report.notes.iter().for_each(|note| Sheet::new(Stream::Err).line(DIM, note).print());
        report.warnings.iter().for_each(print::warn);
        let (status, code) = (Execution::of(&exit), exit.code());
        let why = match exit {
            Exit::Code(_) | Exit::Interrupted | Exit::Declined => None,
            Exit::TimedOut => {
                let seconds = self.context.settings.timeout_seconds;
                Some(format!("Timed out after {seconds} s. `timeout_seconds` sets the limit."))
            }
            Exit::Failed(why) => Some(why.to_string()),
        };
        why.iter().for_each(print::error);
        record.set_run(status, code, [report.stdout, report.stderr], undo_id);
        record.steps_done = (steps > 1).then_some(report.steps_done);
        self.trace(record, format_args!("status={} exit={code}", status.as_str()));
        if code != 0 {
            what_was_done(report.steps_done, steps, undo_id.is_some()).iter().for_each(print::note);
        }
        if let Some(folder) = report.entered {
            self.enter(folder);
        }
        if code != 0 && status != Execution::Interrupted {
            if self.history.is_some() && why.is_none() {
                Sheet::new(Stream::Err).line(DIM, format_args!("exit {code}")).print();
            }
            let (id, stderr) =
                (self.history.as_ref().map(History::next_id), report.stderr_tail + &why.unwrap_or_default());
            let mut failure = Failure { id, command, exit_code: code, stderr, explanation: None };
            // With no error output, as when `grep` finds nothing, a model could only guess.
            if self.context.settings.explain_failures && !failure.stderr.is_empty() {
                failure.explain(record, &self.context);
            }
            self.last_failure = Some(failure);
        }
        u8::try_from(code).unwrap_or(exit::FAILED)
    }

    fn enter(&mut self, folder: PathBuf) {
        if self.history.is_none() {
            return print::warn("No program can change its shell's folder. `cd` lasts only in the REPL.");
        }
        // Only the line editor's completion of paths reads this.
        let _ = std::env::set_current_dir(&folder);
        Sheet::new(Stream::Err).verbatim(DIM, folder.display()).print();
        let site = &mut self.context.site;
        site.previous = Some(std::mem::replace(&mut site.cwd, folder));
    }
}

/// For a run that stopped short.
fn what_was_done(done: usize, steps: usize, can_be_undone: bool) -> Option<String> {
    let stop = format!("The plan stopped at step {} of {steps}", done + 1);
    let progress = match done {
        _ if steps == 1 => None,
        0 => Some(format!("{stop}.")),
        1 => Some(format!("{stop}; step 1 was done.")),
        _ => Some(format!("{stop}; steps 1 to {done} were done.")),
    };
    let undo = can_be_undone.then(|| "`oterminus undo` takes back what was changed.".to_string());
    progress.into_iter().chain(undo).reduce(|one, other| format!("{one} {other}"))
}

/// What to say if a question prints nothing.
pub(super) fn empty_answer(plan: &Validated) -> Option<&'static str> {
    let mut stages = plan.stages();
    let only = stages.next().filter(|_| stages.next().is_none());
    let own = only.and_then(|stage| stage.typed.form.saying.as_ref()?.empty);
    (plan.risk == Risk::Safe).then(|| own.unwrap_or("None found."))
}
