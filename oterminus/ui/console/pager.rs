//! The person's own pager, for output that outgrew the screen. It gets text that is already made harmless.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::print::{self, Stream};
use super::prompt;
use crate::run::{Screenful, Spool};
use crate::settings::Settings;
use crate::{disk, interrupt, text};

const USUAL_PAGER: &str = "less";

/// A program, with its options.
pub struct Pager {
    program: String,
    options: Vec<String>,
    pub screenful: Screenful,
}

impl Pager {
    /// `None` if nobody is there to turn the pages, the person has set a cap, or there is no pager.
    pub fn of_the_person(settings: &Settings) -> Option<Self> {
        (prompt::has_editor() && !settings.cap_is_chosen()).then_some(())?;
        let size =
            rustix::termios::tcgetwinsize(io::stdout()).ok().filter(|it| it.ws_row > 1 && it.ws_col > 0)?;
        // One row is the prompt's.
        let screenful = Screenful { rows: usize::from(size.ws_row) - 1, columns: size.ws_col.into() };
        let line = std::env::var("PAGER")
            .ok()
            .or_else(|| disk::find_program(USUAL_PAGER.as_ref()).map(|_| USUAL_PAGER.into()))?;
        let mut words = shlex::split(&line)?.into_iter();
        Some(Self {
            program: words.next().filter(|name| name != "cat")?,
            options: words.collect(),
            screenful,
        })
    }

    /// If the pager does not start, or fails, the rest goes to the screen.
    pub fn show(&self, output: &Spool) {
        if let Err(error) = self.run(output.all()) {
            Stream::Out.write(output.rest());
            print::warn(format_args!("The pager `{}` failed: {}.", self.program, text::cause(&error)));
        }
        // In a pager Ctrl-C ends a search, and is not meant for us.
        interrupt::reset();
    }

    fn run(&self, output: &str) -> io::Result<()> {
        let mut command = Command::new(&self.program);
        // Without `R`, `less` spells out the colours.
        let less = std::env::var("LESS").unwrap_or_default();
        let mut pager =
            command.args(&self.options).env("LESS", format!("-R {less}")).stdin(Stdio::piped()).spawn()?;
        if let Some(mut input) = pager.stdin.take() {
            // A person may well leave before the end.
            let _ = input.write_all(output.as_bytes());
        }
        // One that Ctrl-C ends has been seen.
        match pager.wait()?.code() {
            Some(code @ 1..) if !interrupt::pending() => {
                Err(io::Error::other(format!("it gave the exit code {code}")))
            }
            _ => Ok(()),
        }
    }
}
