//! A run's output, taken through pipes of our own and capped.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, poll};

use crate::context::Context;
use crate::run::{self, Counts, Frontend, Outcome, Outlets};
use crate::text;
use crate::validate::Validated;

const BYTES_A_CHAR: usize = 4;

/// Which part of a long output is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// The writer then loses its reader, as under `head`. That suits only a question.
    Start,
    /// All is read, so that a change runs to its end.
    End,
}

/// What is shown of one stream.
pub struct Captured {
    pub text: String,
    pub counts: Counts,
}

/// Runs a plan that needs no more confirmation, and gives its output and its error output.
pub fn run(plan: Validated, keep: Keep, context: &Context) -> io::Result<(Outcome, [Captured; 2])> {
    let cap = context.settings.max_output_chars as usize;
    let ((output, stdout), (errors, stderr), (ended, running)) = (io::pipe()?, io::pipe()?, io::pipe()?);
    let sinks = [Sink::new(output, keep, cap), Sink::new(errors, Keep::End, cap)];
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().spawn_scoped(scope, || collect(sinks, ended))?;
        let outlets = Outlets {
            stdout: stdout.as_fd(),
            stderr: stderr.as_fd(),
            colour: false,
            keep_stderr: false,
            screenful: None,
        };
        let outcome = run::carry_out(plan, context, &mut Confirmed(outlets));
        drop(running);
        Ok((outcome, reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

struct Confirmed<'a>(Outlets<'a>);

impl Frontend for Confirmed<'_> {
    fn confirm(&mut self, _: &Validated) -> bool {
        true
    }

    fn outlets(&self) -> Outlets<'_> {
        self.0
    }
}

/// Something left in the background may hold a stream open, so the end is that of the run.
fn collect(mut sinks: [Sink; 2], ended: PipeReader) -> [Captured; 2] {
    loop {
        let sources = sinks.iter().filter_map(|sink| sink.source.as_ref());
        let mut fds: Vec<PollFd> =
            [&ended].into_iter().chain(sources).map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        // An error here is a signal, and the wait begins again.
        let _ = poll(&mut fds, None);
        let has_ended = fds.first().is_some_and(|fd| !fd.revents().is_empty());
        sinks.iter_mut().for_each(Sink::take_waiting);
        if has_ended {
            return sinks.map(Sink::finish);
        }
    }
}

struct Sink {
    /// `None` once it wants no more.
    source: Option<PipeReader>,
    keep: Keep,
    cap: usize,
    bytes: Vec<u8>,
    /// Of all that was read.
    chars: usize,
}

impl Sink {
    fn new(source: PipeReader, keep: Keep, cap: usize) -> Self {
        Self { source: Some(source), keep, cap, bytes: Vec::new(), chars: 0 }
    }

    fn take_waiting(&mut self) {
        let Some(source) = &self.source else { return };
        let (start, room) = (self.bytes.len(), (self.cap + 1) * BYTES_A_CHAR);
        let waiting = rustix::io::ioctl_fionread(source).map_err(io::Error::from);
        let read = waiting.and_then(|waiting| source.take(waiting).read_to_end(&mut self.bytes));
        self.chars += String::from_utf8_lossy(&self.bytes[start..]).chars().count();
        if read.is_err() || self.keep == Keep::Start && self.bytes.len() > room {
            self.source = None;
        } else {
            self.bytes.drain(..self.bytes.len().saturating_sub(room));
        }
    }

    fn finish(self) -> Captured {
        let whole = as_text(&self.bytes);
        let truncated = whole.chars().count() > self.cap;
        let text = if truncated { cut(&whole, self.cap, self.keep).into() } else { whole };
        Captured {
            counts: Counts { original_chars: self.chars, visible_chars: text.chars().count(), truncated },
            text,
        }
    }
}

/// A client may put it on a terminal, so only tabs and the ends of lines stay as they are.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for piece in String::from_utf8_lossy(bytes).split_inclusive(['\n', '\t']) {
        let body = ["\r\n", "\n", "\t"].iter().find_map(|end| piece.strip_suffix(end)).unwrap_or(piece);
        text += &text::visible(body);
        text += &piece[body.len()..];
    }
    text
}

/// At most so many characters, and whole lines if one fits.
fn cut(text: &str, chars: usize, keep: Keep) -> &str {
    let mut starts = text.char_indices().map(|(at, _)| at);
    match keep {
        Keep::Start => starts.nth(chars).map_or(text, |end| {
            let part = &text[..end];
            part.rfind('\n').map_or(part, |at| &part[..=at])
        }),
        Keep::End => {
            starts.nth_back(chars.saturating_sub(1)).filter(|start| *start > 0).map_or(text, |start| {
                let part = &text[start..];
                part.split_once('\n').map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(part)
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_whole_lines_if_it_can() {
        let text = "één\ntwo\nthree\n";
        assert_eq!([2, 10, 14].map(|chars| cut(text, chars, Keep::Start)), ["éé", "één\ntwo\n", text]);
        assert_eq!([3, 8, 14].map(|chars| cut(text, chars, Keep::End)), ["ee\n", "three\n", text]);
    }

    #[test]
    fn nothing_in_the_output_can_move_a_cursor() {
        assert_eq!(as_text(b"a\tb\r\n\x1b[2Jc\rd\xff\n"), "a\tb\r\n\\u{1b}[2Jc\\rd\u{fffd}\n");
    }
}
