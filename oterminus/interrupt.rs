//! Signals, as a flag to check and a descriptor to wait on. Ctrl-C never ends the process by
//! itself: whoever is waiting stops its work, so the request still gets its audit record.

use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, low_level::pipe};

struct Signals {
    cancel: Arc<AtomicBool>,
    quit: Arc<AtomicBool>,
    idle: Arc<AtomicBool>,
    /// Those that end a wait.
    waking: Vec<libc::c_int>,
    /// Made at the first wait, which a dry run never comes to.
    wake: OnceLock<Option<UnixStream>>,
}

/// How often the flags are looked at, if no descriptor could be had to wake us.
const GLANCE: Duration = Duration::from_millis(50);

static SIGNALS: OnceLock<Signals> = OnceLock::new();

pub fn install() -> io::Result<()> {
    if SIGNALS.get().is_some() {
        return Ok(());
    }
    let (cancel, quit, idle) = (Arc::default(), Arc::default(), Arc::default());
    // Under `nohup`, a hang-up stays ignored.
    let to_quit: &[_] = if is_ignored(SIGHUP) { &[SIGTERM] } else { &[SIGTERM, SIGHUP] };
    for signal in [SIGINT, SIGQUIT] {
        flag::register(signal, Arc::clone(&cancel))?;
    }
    for &signal in to_quit {
        flag::register(signal, Arc::clone(&quit))?;
        flag::register_conditional_default(signal, Arc::clone(&idle))?;
    }
    // Caught, a file size limit is an error to report and not the end of the process, and a child
    // keeps its exit code even if our parent ignored SIGCHLD.
    for signal in [SIGXFSZ, SIGCHLD] {
        flag::register(signal, Arc::default())?;
    }
    let waking = [&[SIGINT, SIGQUIT, SIGCHLD], to_quit].concat();
    SIGNALS.get_or_init(|| Signals { cancel, quit, idle, waking, wake: OnceLock::new() });
    Ok(())
}

/// A descriptor that each of these signals makes readable. It starts so, for one that came before.
fn wake_on(signals: &[libc::c_int]) -> io::Result<UnixStream> {
    let (wake, mut writer) = UnixStream::pair()?;
    wake.set_nonblocking(true)?;
    writer.write_all(&[0])?;
    for &signal in signals {
        pipe::register(signal, writer.try_clone()?)?;
    }
    Ok(wake)
}

/// A descriptor for an event loop, which can be read whenever `pending` may have come true.
pub fn alarm() -> io::Result<UnixStream> {
    let waking = SIGNALS.get().into_iter().flat_map(|signals| &signals.waking);
    wake_on(&waking.copied().filter(|signal| *signal != SIGCHLD).collect::<Vec<_>>())
}

/// Whether the work in hand should stop.
pub fn pending() -> bool {
    quitting() || SIGNALS.get().is_some_and(|signals| signals.cancel.load(Relaxed))
}

/// Whether the whole program should stop, not only this request.
pub fn quitting() -> bool {
    SIGNALS.get().is_some_and(|signals| signals.quit.load(Relaxed))
}

/// For a Ctrl-C that came as a key, while the terminal was raw.
pub fn cancel() {
    if let Some(signals) = SIGNALS.get() {
        signals.cancel.store(true, Relaxed);
    }
}

pub fn reset() {
    if let Some(signals) = SIGNALS.get() {
        signals.cancel.store(false, Relaxed);
    }
}

/// Runs a wait that cannot look at the flags and has nothing to record, so that a signal to quit
/// ends the process at once.
pub fn while_idle<T>(wait: impl FnOnce() -> T) -> T {
    let set = |idle: bool| SIGNALS.get().inspect(|signals| signals.idle.store(idle, Relaxed));
    set(true);
    let result = wait();
    set(false);
    result
}

/// Sleeps until a source can be read, a signal comes, a child ends or the time is up. Returns
/// which sources can be read.
pub fn wait(sources: &[BorrowedFd], timeout: Duration) -> Vec<bool> {
    let wake = SIGNALS.get().and_then(|it| it.wake.get_or_init(|| wake_on(&it.waking).ok()).as_ref());
    let timeout = if wake.is_some() { timeout } else { timeout.min(GLANCE) };
    let mut fds: Vec<PollFd> = sources.iter().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    fds.extend(wake.map(|wake| PollFd::new(wake, PollFlags::IN)));
    // An error here is a signal, which the caller looks for next.
    let _ = poll(&mut fds, Timespec::try_from(timeout).ok().as_ref());
    if let Some(mut wake) = wake {
        let _ = wake.read(&mut [0; 64]);
    }
    fds.iter().take(sources.len()).map(|fd| !fd.revents().is_empty()).collect()
}

/// While this lives, Ctrl-Z waits for us to stop the programs that we started, which it cannot reach.
pub struct Suspension(libc::sighandler_t);

static SUSPEND: AtomicBool = AtomicBool::new(false);

impl Suspension {
    pub fn catch() -> Self {
        extern "C" fn note(_: libc::c_int) {
            SUSPEND.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic.
        Self(unsafe { libc::signal(libc::SIGTSTP, note as *const () as libc::sighandler_t) })
    }

    pub fn is_asked(&self) -> bool {
        SUSPEND.swap(false, Relaxed)
    }

    /// Returns once we are continued. The signal's own action is used, as only that knows not to
    /// stop a process that no shell could continue.
    pub fn obey(&self) {
        // SAFETY: both actions are ones that the signal has had.
        unsafe {
            let ours = libc::signal(libc::SIGTSTP, self.0);
            libc::raise(libc::SIGTSTP);
            libc::signal(libc::SIGTSTP, ours);
        }
    }
}

impl Drop for Suspension {
    fn drop(&mut self) {
        // SAFETY: this is the action that the signal had.
        unsafe { libc::signal(libc::SIGTSTP, self.0) };
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
