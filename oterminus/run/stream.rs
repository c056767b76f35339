//! One of our output streams, with a program's output passing through us on its way there.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};

use super::outcome::Counts;
use super::screen::Screen;
use super::spool::Spool;

const TAIL_BYTES: usize = 8 << 10;

/// Copies from a pipe or a pseudo-terminal to its sink, and keeps the tail.
pub struct Stream {
    /// `None` once it has ended.
    source: Option<File>,
    sink: File,
    /// `None` if the bytes pass unchanged.
    screen: Option<Screen>,
    pub spool: Option<Spool>,
    is_explained: bool,
    chars: usize,
    tail: VecDeque<u8>,
}

impl Stream {
    /// A terminal of our own size, so that the program lays its output out for one. Also returns
    /// the end that the program writes to.
    pub fn terminal(sink: BorrowedFd, screen: Screen) -> io::Result<(Self, OwnedFd)> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
        let mut modes = termios::tcgetattr(&theirs)?;
        modes.make_raw();
        termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(&theirs, termios::tcgetwinsize(sink)?)?;
        Ok((Self::new(ours, sink, Some(screen))?, theirs))
    }

    pub fn pipe(sink: BorrowedFd, screen: Option<Screen>) -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = io::pipe()?;
        Ok((Self::new(ours.into(), sink, screen)?, theirs.into()))
    }

    fn new(source: OwnedFd, sink: BorrowedFd, screen: Option<Screen>) -> io::Result<Self> {
        Ok(Self {
            source: Some(source.into()),
            sink: sink.try_clone_to_owned()?.into(),
            screen,
            spool: None,
            is_explained: false,
            chars: 0,
            tail: VecDeque::new(),
        })
    }

    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        self.source.as_ref().map(File::as_fd)
    }

    /// Passes on what is ready to be read.
    pub fn pump(&mut self) {
        let mut buffer = [0; 16 << 10];
        match self.source.as_mut().map(|source| source.read(&mut buffer)) {
            Some(Ok(length @ 1..)) => self.pass(&buffer[..length]),
            Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            // A terminal reports its end as an error.
            _ => self.source = None,
        }
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        let written = match &mut self.screen {
            Some(screen) => {
                let text = screen.filter(bytes);
                self.sink.write_all(self.spool.as_mut().map_or(&*text, |spool| spool.take(&text)).as_bytes())
            }
            None => {
                self.chars += String::from_utf8_lossy(bytes).chars().count();
                self.sink.write_all(bytes)
            }
        };
        if written.and_then(|()| self.sink.flush()).is_err() {
            // The program then learns, as it would have, that nobody is reading.
            self.source = None;
        }
    }

    /// Says, once, why what the program is still writing does not show.
    pub fn explain_silence(&mut self) {
        let rest = match (&self.spool, &self.screen) {
            (Some(spool), _) if spool.is_full() => "follows in your pager",
            (_, Some(screen)) if screen.counts.truncated => "is not shown",
            _ => return,
        };
        if !std::mem::replace(&mut self.is_explained, true) {
            // If nobody reads this, the next write finds out.
            let _ = writeln!(self.sink, "… The rest {rest}. Ctrl-C stops the command.");
        }
    }

    /// Its counts, the last of what passed, and all of it if it outgrew the screen.
    pub fn finish(mut self) -> (Counts, String, Option<Spool>) {
        self.pass(&[]);
        let unchanged = Counts { original_chars: self.chars, visible_chars: self.chars, truncated: false };
        let tail = String::from_utf8_lossy(self.tail.make_contiguous()).into();
        (self.screen.map_or(unchanged, |screen| screen.counts), tail, self.spool.filter(Spool::is_full))
    }
}
