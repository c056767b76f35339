//! Signals the very process that was seen, and never another that has come to have its id.

use std::io;

use rustix::io::Errno;
use rustix::process::{self, Pid};

use super::table::{self, Process};

/// The only two that we send.
#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    /// It asks the process to end.
    Term,
    Kill,
}

/// Processes that a person has been shown, and what they are to get.
pub struct Stop {
    pub processes: Vec<Process>,
    pub signal: Signal,
}

/// Whether the process was still there to get the signal.
#[derive(Debug, PartialEq)]
pub enum Delivery {
    Sent,
    HadEnded,
}

impl Process {
    fn pid(&self) -> Result<Pid, Errno> {
        i32::try_from(self.id).ok().and_then(Pid::from_raw).ok_or(Errno::SRCH)
    }

    pub fn is_running(&self) -> bool {
        table::one(self.id).is_some_and(|now| now.started == self.started && !now.is_zombie)
    }

    pub fn may_be_signalled(&self) -> bool {
        self.pid().and_then(process::test_kill_process) != Err(Errno::PERM)
    }

    pub fn send(&self, signal: Signal) -> io::Result<Delivery> {
        let signal = match signal {
            Signal::Term => process::Signal::TERM,
            Signal::Kill => process::Signal::KILL,
        };
        match self.send_if_running(signal) {
            Ok(()) => Ok(Delivery::Sent),
            Err(Errno::SRCH) => Ok(Delivery::HadEnded),
            Err(error) => Err(error.into()),
        }
    }

    fn send_if_running(&self, signal: process::Signal) -> Result<(), Errno> {
        let pid = self.pid()?;
        // A handle that is taken before the check stays with the process that passes it.
        #[cfg(target_os = "linux")]
        let handle = process::pidfd_open(pid, process::PidfdFlags::empty());
        if !self.is_running() {
            return Err(Errno::SRCH);
        }
        #[cfg(target_os = "linux")]
        if let Ok(handle) = handle {
            return process::pidfd_send_signal(handle, signal);
        }
        process::kill_process(pid, signal)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn another_process_with_the_same_id_is_spared() {
        let mut child = Command::new("sleep").arg("600").spawn().unwrap();
        let seen = table::one(child.id()).unwrap();
        let earlier = Process { started: "1".into(), ..seen.clone() };
        let deliveries = [earlier.send(Signal::Kill).unwrap(), seen.send(Signal::Term).unwrap()];
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(deliveries, [Delivery::HadEnded, Delivery::Sent]);
    }
}
