//! Signals the processes that the preview showed, and tells what became of each.

use std::time::{Duration, Instant};

use super::outcome::{Exit, Report};
use crate::process::{Delivery, Process, Stop};
use crate::text;
use crate::watch::Watch;

/// How long we wait to see them end, and how often we look.
const PATIENCE: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(10);

/// It fails if a signal could not be sent. A process may rightly take its time to end.
pub fn stop(Stop { processes, signal }: &Stop, watch: &Watch, report: &mut Report) -> Exit {
    let title = |process: &Process| format!("{} ({})", process.id, text::visible(&process.name));
    let (mut signalled, mut code) = (Vec::new(), 0);
    for process in processes {
        match process.send(*signal) {
            Ok(Delivery::Sent) => signalled.push(process),
            Ok(Delivery::HadEnded) => report.notes.push(format!("{} had ended already.", title(process))),
            Err(error) => {
                report.warnings.push(format!("{} got no signal: {}.", title(process), text::cause(&error)));
                code = 1;
            }
        }
    }
    let deadline = Instant::now() + PATIENCE;
    while signalled.iter().any(|it| it.is_running()) && Instant::now() < deadline && !watch.is_cancelled() {
        std::thread::sleep(GLANCE);
    }
    for process in signalled {
        match process.is_running() {
            true => report.warnings.push(format!("{} got the signal, and is still running.", title(process))),
            false => report.notes.push(format!("{} has ended.", title(process))),
        }
    }
    Exit::Code(code)
}
