//! Ties a program's life to ours. If we are killed, nothing may go on changing files that the
//! journal no longer watches.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process;

/// Gives the program a session of its own, and on Linux has it killed when we end.
pub fn detach(command: &mut Command) {
    let us = process::getpid();
    let detach = move || {
        process::setsid()?;
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
        // That signal is not sent for a parent that has died already.
        if process::getppid() == Some(us) { Ok(()) } else { Err(rustix::io::Errno::SRCH.into()) }
    };
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(detach) };
}

/// One end of a pipe that nothing is sent through. When it closes, even by our death, Linux kills
/// a program's whole group: also the helpers, such as the `gzip` of `tar`, that are not our children.
pub struct Tether {
    _end: io::PipeWriter,
}

impl Tether {
    /// For a command that has been detached.
    pub fn tie(command: &mut Command) -> io::Result<Self> {
        let (theirs, ours) = io::pipe()?;
        // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
        unsafe { command.pre_exec(move || die_on_hangup(&theirs)) };
        Ok(Self { _end: ours })
    }
}

#[cfg(target_os = "linux")]
fn die_on_hangup(pipe: &io::PipeReader) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    let group = -process::getpid().as_raw_nonzero().get();
    let stays_open = (libc::F_SETFD, 0);
    for (request, value) in
        [(libc::F_SETOWN, group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC), stays_open]
    {
        // SAFETY: each request takes a number, and the descriptor is ours.
        if unsafe { libc::fcntl(pipe.as_raw_fd(), request, value) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Here only the journal's lock, which the program shares, keeps an undo from racing it.
#[cfg(not(target_os = "linux"))]
fn die_on_hangup(_: &io::PipeReader) -> io::Result<()> {
    Ok(())
}
