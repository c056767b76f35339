//! Runs the built-in questions that start a pipeline, and hands their answer on.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::outcome::{Exit, Report, RunError};
use super::pipeline::Pipeline;
use crate::builtin::{Builtin, Call, Flow};
use crate::context::Context;
use crate::registry::Site;
use crate::sandbox::{self, Grants};
use crate::validate::{self, Stage, Step};

/// A follow-up can point at so many files.
const MAX_LISTED: usize = 100_000;

/// Runs the pipeline, and beside it the step's built-ins, in a thread as confined as its programs.
pub fn feed(
    step: &Step,
    grants: Option<&Grants>,
    mut pipeline: Pipeline,
    timeout: Option<Duration>,
    context: &Context,
    report: &mut Report,
) -> Result<Exit, RunError> {
    let Some((inlet, audience)) = pipeline.take_inlet() else {
        return Ok(pipeline.run(timeout, report));
    };
    let queries: Vec<Builtin> = step.stages.iter().filter_map(Stage::builtin).collect();
    let site = &Site { watch: context.site.watch.within(timeout), ..context.site.clone() };
    let private = validate::private_paths(context);
    let is_last = queries.len() == step.stages.len();
    let answer = || {
        let mut call = Call { site, audience, private: &private, notes: Vec::new() };
        let flow = Builtin::answer_all(&queries, &mut call)?;
        let is_no = matches!(flow, Flow::No(_));
        let listed = match &flow {
            Flow::Files(files) if is_last && files.entries.len() <= MAX_LISTED => {
                Some(files.entries.iter().map(|found| found.spot.path()).collect())
            }
            _ => None,
        };
        let mut inlet = BufWriter::new(File::from(inlet));
        match flow.write(&mut inlet, &mut call).and_then(|()| inlet.flush()) {
            // Losing one's reader is not a failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error.downcast().map_or_else(RunError::Output, RunError::Obstacle))
            }
            _ => Ok((call.notes, listed, is_no)),
        }
    };
    let (exit, answered) = std::thread::scope(|scope| {
        let answered = sandbox::spawn_confined(scope, grants, answer)?;
        Ok::<_, RunError>((pipeline.run(timeout, report), answered()?))
    })?;
    match answered {
        Err(_) if site.watch.is_overdue() => Ok(Exit::TimedOut),
        answered => {
            let (notes, listed, is_no) = answered?;
            report.notes.extend(notes);
            report.listed = listed;
            Ok(if is_no && exit.is_success() { Exit::Code(1) } else { exit })
        }
    }
}
