//! Takes a plan's steps in turn, under one confirmation and one entry of the journal.

use std::borrow::Borrow;
use std::time::Duration;

use super::apply::apply;
use super::front::{Frontend, Outlets};
use super::outcome::{Exit, Outcome, Report, RunError};
use super::pipeline::Pipeline;
use super::query;
use super::stop::stop;
use crate::builtin::Obstacle;
use crate::context::Context;
use crate::disk::{self, Change, Manner};
use crate::forecast::RepositoryChange;
use crate::registry::{Mark, Trait};
use crate::sandbox::{self, Grants};
use crate::text;
use crate::undo::{Claim, Ending, Journal, Store};
use crate::validate::{self, Reason, Step, Validated};
use crate::watch::{self, Work};

/// A built-in's edits are journalled so many at a time, which bounds the memory that takes.
const BATCH: usize = 1 << 15;

/// Asks the front end, and runs the plan if it agrees. A step that fails ends it.
pub fn carry_out(plan: Validated, context: &Context, front: &mut dyn Frontend) -> Outcome {
    if plan.is_idle() {
        let notes = plan.steps.iter().flat_map(|step| step.effects.sentences()).collect();
        return Outcome { exit: Exit::Code(0), report: Report { notes, ..Report::default() }, undo_id: None };
    }
    if !front.confirm(&plan) {
        return Outcome { exit: Exit::Declined, report: Report::default(), undo_id: None };
    }
    let _claim = match Claim::of_plan(&plan, &context.site) {
        Ok(claim) => claim,
        Err(busy) => {
            return Outcome { exit: Exit::Failed(busy.into()), report: Report::default(), undo_id: None };
        }
    };
    let journal = plan.is_undoable().then(|| Journal::new(&plan, context));
    let mut runner =
        Runner { context, outlets: front.outlets(), journal, is_sealed: true, report: Report::default() };
    let mut exit = Exit::Code(0);
    for step in plan.into_steps() {
        exit = match runner.step(step) {
            Err(_) if context.site.watch.is_cancelled() => Exit::Interrupted,
            ended => ended.unwrap_or_else(Exit::Failed),
        };
        if !exit.is_success() {
            break;
        }
        runner.report.steps_done += 1;
    }
    Outcome { exit, undo_id: runner.journal.and_then(Journal::close), report: runner.report }
}

struct Runner<'a> {
    context: &'a Context,
    outlets: Outlets<'a>,
    journal: Option<Journal<'a>>,
    is_sealed: bool,
    report: Report,
}

impl Runner<'_> {
    fn step(&mut self, mut step: Step) -> Result<Exit, RunError> {
        let site = &self.context.site;
        site.watch.check().map_err(RunError::Output)?;
        step.recheck(self.context, self.report.steps_done > 0)?;
        if let Some(stage) = step.stages.iter().find(|stage| stage.typed.form.has(Trait::ChangesFolder)) {
            let folder = validate::entered_folder(&stage.typed, site).ok_or(Reason::NoPrevious)?;
            // With the dot, it must also be a folder that we may enter.
            let real = folder.join(".").metadata().and_then(|_| folder.canonicalize());
            self.report.entered = Some(real.map_err(Obstacle::at(&folder, site))?);
            return Ok(Exit::Code(0));
        }
        if let Some(processes) = step.stop() {
            return Ok(stop(processes, &site.watch, &mut self.report));
        }
        let timeout = timeout(&step, self.context);
        if step.is_alteration() { self.alter(&step, timeout) } else { self.pipe(step, timeout) }
    }

    fn pipe(&mut self, mut step: Step, timeout: Option<Duration>) -> Result<Exit, RunError> {
        let (context, outlets) = (self.context, self.outlets);
        let changes = std::mem::take(&mut step.effects.changes);
        let grants = self.grants(&step, &changes);
        let pipeline = Pipeline::new(&step, grants.as_ref(), context, outlets)?;
        if !changes.is_empty() || step.repository().is_some() {
            self.begin(disk::drain(changes), step.repository())?;
        }
        let exit = query::feed(&step, grants.as_ref(), pipeline, timeout, context, &mut self.report);
        self.seal(if exit.as_ref().is_ok_and(Exit::is_success) { Ending::Tidy } else { Ending::Abrupt });
        exit
    }

    fn alter(&mut self, step: &Step, timeout: Option<Duration>) -> Result<Exit, RunError> {
        let (site, changes) = (&self.context.site, &step.effects.changes);
        for trash in &step.effects.trashes {
            trash.prepare().map_err(Obstacle::at(trash.path(), site))?;
        }
        if changes.iter().any(|change| change.manner == Manner::Purge) {
            let store = Store::new(&site.home);
            store.forget_trashings().map_err(Obstacle::at(store.path(), site))?;
        }
        let (watch, work) =
            (site.watch.within(timeout), changes.iter().map(work).fold(0, usize::saturating_add));
        let meter = watch.meter(Work::Changing, Some(work));
        for batch in changes.chunk_by(|_, next| !next.waits).flat_map(|run| run.chunks(BATCH)) {
            let grants = self.grants(step, batch);
            self.begin(batch.iter(), None)?;
            let applied = sandbox::confined(grants.as_ref(), || apply(batch, site, &meter));
            self.seal(Ending::Tidy);
            match applied? {
                Err(_) if watch.is_overdue() => return Ok(Exit::TimedOut),
                applied => applied?,
            }
        }
        Ok(Exit::Code(0))
    }

    fn grants(&self, step: &Step, changes: &[Change]) -> Option<Grants> {
        step.confinement.is_enforced().then(|| validate::grants(&step.stages, changes, &self.context.site))
    }

    fn begin(
        &mut self,
        changes: impl Iterator<Item: Borrow<Change>>,
        repository: Option<&RepositoryChange>,
    ) -> Result<(), RunError> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if !self.is_sealed {
            return Err(RunError::Unsealed);
        }
        let (site, has_begun) = (&self.context.site, journal.has_begun());
        journal.begin(changes).and_then(|()| journal.watch(repository)).map_err(|error| RunError::Journal {
            folder: site.name(Store::new(&site.home).path()),
            has_begun,
            error,
        })
    }

    fn seal(&mut self, ending: Ending) {
        if let Some(Err(error)) = self.journal.as_mut().map(|journal| journal.seal(ending)) {
            let cause = text::cause(&error);
            self.report
                .warnings
                .push(format!("The undo journal is incomplete: {cause}. The run can still be undone."));
            self.is_sealed = false;
        }
    }
}

/// What a change costs, in the units of a `Meter`.
fn work(change: &Change) -> usize {
    let is_written = change.source.is_some() && change.from().is_none() || change.recipe.is_some();
    watch::weight(if is_written { change.bytes } else { 0 })
}

/// The default spares what would be left half done, and what is meant to go on.
fn timeout(step: &Step, context: &Context) -> Option<Duration> {
    let spared = !step.is_safe() || step.stages.iter().any(|stage| stage.typed.has(Mark::Endless));
    (!spared || context.settings.timeout_is_chosen())
        .then(|| Duration::from_secs(context.settings.timeout_seconds.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assess::{Verdict, assess};
    use crate::plan::Request;
    use crate::registry::{Platform, Site};
    use crate::settings::Settings;

    #[test]
    fn the_default_timeout_spares_writes_and_what_is_meant_to_go_on() {
        let folder = tempfile::tempdir().unwrap();
        let (cwd, home) = (folder.path().to_owned(), folder.path().join("home"));
        let context = Context::new(Site::new(cwd, home, Platform::HOST), Settings::default());
        let seconds = ["ls", "tail log", "mkdir new", "tail -f log", "tail -f log | grep x"].map(|line| {
            let Verdict::Accepted(plan) = assess(&Request::Line(line.into()), &context, None) else {
                panic!("{line}")
            };
            timeout(&plan.steps[0], &context).map(|timeout| timeout.as_secs())
        });
        assert_eq!(seconds, [Some(60), Some(60), None, None, None]);
    }
}
