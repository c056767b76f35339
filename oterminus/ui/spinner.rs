//! Signs of life during long work, on a terminal only.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::print::{self, Stream};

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
                Stream::Err.write(format!("{ERASE}{frame} {label}"));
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

/// Counts work as it is done. The count is erased when `done` reaches `total`.
pub fn progress(done: usize, total: usize) {
    /// When to draw next, and whether anything is drawn.
    static STATE: Mutex<Option<(Instant, bool)>> = Mutex::new(None);
    let Ok(mut state) = STATE.lock() else { return };
    if done >= total {
        if state.take().is_some_and(|(_, drawn)| drawn) {
            Stream::Err.write(ERASE);
        }
        return;
    }
    let now = Instant::now();
    let (due, drawn) = state.get_or_insert((now + DELAY, false));
    if now >= *due {
        (*due, *drawn) = (now + FRAME, can_draw());
        if *drawn {
            Stream::Err.write(format!("{ERASE}Undo journal: {}%", done.saturating_mul(100) / total));
        }
    }
}
