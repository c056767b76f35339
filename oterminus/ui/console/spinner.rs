//! Signs of life during long work, on a terminal only.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::print::{self, Stream};
use crate::interrupt;
use crate::watch::{Progress, Watcher, Work};

/// Quicker work shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);
const ERASE: &str = "\r\x1b[K";

fn can_draw() -> bool {
    Stream::Err.is_terminal() && !print::is_dumb()
}

/// One for each spinner that is alive. The first draws, under the label of the last.
static LABELS: Mutex<Vec<&str>> = Mutex::new(Vec::new());

fn labels() -> MutexGuard<'static, Vec<&'static str>> {
    LABELS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Spins until it is dropped. Nothing else may print meanwhile.
pub struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Spinner {
    pub fn start(label: &'static str) -> Self {
        labels().push(label);
        if labels().len() > 1 || !can_draw() {
            return Self(None);
        }
        let (stop, stopped) = mpsc::channel();
        let spin = move || {
            let carries_on = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !carries_on(DELAY) {
                return;
            }
            for frame in "|/-\\".chars().cycle() {
                let label = labels().last().copied().unwrap_or(label);
                if !gauge().is_some_and(|gauge| gauge.is_drawn) {
                    Stream::Err.write(format!("{ERASE}{frame} {label}"));
                }
                if !carries_on(FRAME) {
                    break;
                }
            }
            Stream::Err.write(ERASE);
        };
        Self(thread::Builder::new().spawn(spin).ok().map(|thread| (stop, thread)))
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
        labels().pop();
    }
}

/// The line of progress, while some work is being counted.
#[derive(Clone, Copy)]
struct Gauge {
    due: Instant,
    is_drawn: bool,
}

fn gauge() -> MutexGuard<'static, Option<Gauge>> {
    static GAUGE: Mutex<Option<Gauge>> = Mutex::new(None);
    GAUGE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The terminal's watcher: a signal cancels, and progress is a line that erases itself.
pub struct Signals;

impl Watcher for Signals {
    fn is_cancelled(&self) -> bool {
        interrupt::pending()
    }

    fn progress(&self, progress: Option<Progress>) {
        let mut gauge = gauge();
        let Some(Progress { work, done, total }) = progress else {
            if gauge.take().is_some_and(|gauge| gauge.is_drawn) {
                Stream::Err.write(ERASE);
            }
            return;
        };
        let now = Instant::now();
        let gauge = gauge.get_or_insert(Gauge { due: now + DELAY, is_drawn: false });
        if now < gauge.due {
            return;
        }
        *gauge = Gauge { due: now + FRAME, is_drawn: can_draw() };
        let label = match work {
            Work::Looking => "Looking",
            Work::Keeping => "Undo journal",
            Work::Changing => "Changing",
            Work::Undoing => "Undoing",
        };
        match total {
            _ if !gauge.is_drawn => {}
            Some(total) => {
                Stream::Err.write(format!("{ERASE}{label}: {}%", done.min(total) * 100 / total.max(1)))
            }
            None => Stream::Err.write(format!("{ERASE}{label}: {done} entries")),
        }
    }
}
