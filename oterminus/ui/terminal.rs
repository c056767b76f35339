//! The terminal as a front end: it previews a plan, asks, and takes the output on our own streams.

use std::io::{self, Stderr, Stdout};
use std::os::fd::AsFd;

use super::preview::{self, Detail};
use super::print::Stream;
use super::prompt::{self, Answer};
use crate::registry::Site;
use crate::run::{Frontend, Outlets};
use crate::validate::Validated;

/// How a plan comes to be confirmed.
#[derive(Clone, Copy, PartialEq)]
pub enum Asking {
    /// It runs at once, and nothing is shown.
    Silent,
    /// It runs at once, under its command line.
    Brief,
    /// `--yes` has answered, unless a stronger answer is needed.
    Answered,
    /// The answer is one line of a script's input.
    Script,
    /// A person is there, who may also list the changes or edit the line.
    Person { can_edit: bool },
}

/// It serves one plan.
pub struct Terminal<'a> {
    site: &'a Site,
    asking: Asking,
    detail: Detail,
    keep_stderr: bool,
    streams: (Stdout, Stderr),
    /// The line that the person gave in place of an answer.
    pub edited: Option<String>,
}

impl<'a> Terminal<'a> {
    pub fn new(site: &'a Site, asking: Asking, detail: Detail, keep_stderr: bool) -> Self {
        Self { site, asking, detail, keep_stderr, streams: (io::stdout(), io::stderr()), edited: None }
    }
}

impl Frontend for Terminal<'_> {
    fn confirm(&mut self, plan: &Validated) -> bool {
        match self.asking {
            Asking::Silent => return true,
            Asking::Brief => {
                preview::brief(plan, self.site);
                return true;
            }
            _ => preview::plan(plan, self.site, self.detail),
        }
        let can_edit = self.asking == Asking::Person { can_edit: true };
        let can_list = matches!(self.asking, Asking::Person { .. })
            && self.detail == Detail::Few
            && preview::is_cut(plan);
        let hint = match (can_list, can_edit) {
            (true, true) => ", l to list all, or e to edit",
            (true, false) => ", or l to list all",
            (false, true) => ", or e to edit",
            (false, false) => "",
        };
        let (answer, typed) =
            prompt::confirm_or(plan.confirmation(), "Run", self.asking == Asking::Answered, hint);
        match typed.to_lowercase().as_str() {
            "l" | "list" if can_list => {
                self.detail = Detail::All;
                return self.confirm(plan);
            }
            "e" | "edit" if can_edit => {
                self.edited = prompt::edit("edit> ", &plan.line()).filter(|it| !it.is_empty())
            }
            _ => {}
        }
        answer == Answer::Yes
    }

    fn outlets(&self) -> Outlets<'_> {
        let (stdout, stderr) = (self.streams.0.as_fd(), self.streams.1.as_fd());
        Outlets { stdout, stderr, colour: Stream::Out.has_colour(), keep_stderr: self.keep_stderr }
    }
}
