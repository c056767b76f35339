//! The terminal as a front end: it previews a plan, asks, and takes the output on our own streams.

use std::io::{self, Stderr, Stdout};
use std::os::fd::AsFd;

use crate::registry::Site;
use crate::run::{Frontend, Outlets, Screenful};
use crate::ui::console::print::Stream;
use crate::ui::console::prompt::{self, Answer};
use crate::ui::show::preview::{self, Detail};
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
    /// A person is there, who may also list the changes.
    Person(Choices),
}

/// What a person can do besides typing yes or no.
#[derive(Clone, Copy, PartialEq)]
pub struct Choices {
    pub edit: bool,
    /// Enter accepts the plan.
    pub enter: bool,
    /// They can stop being asked about such plans.
    pub always: bool,
}

/// What a person said besides yes or no.
pub enum Aside {
    /// This line is to take the plan's place.
    Edited(String),
    /// This was typed as if the plan had already run.
    Request(String),
    Always,
}

/// It serves one plan.
pub struct Terminal<'a> {
    site: &'a Site,
    asking: Asking,
    detail: Detail,
    keep_stderr: bool,
    streams: (Stdout, Stderr),
    pub screenful: Option<Screenful>,
    pub aside: Option<Aside>,
}

impl<'a> Terminal<'a> {
    pub fn new(site: &'a Site, asking: Asking, detail: Detail, keep_stderr: bool) -> Self {
        let streams = (io::stdout(), io::stderr());
        Self { site, asking, detail, keep_stderr, streams, screenful: None, aside: None }
    }

    fn converse(&mut self, plan: &Validated, choices: Choices) -> bool {
        let can_list = self.detail == Detail::Few && preview::is_cut(plan);
        let hints = [
            (can_list, "l to list all"),
            (choices.always, "a to always run safe ones"),
            (choices.edit, "e to edit"),
        ];
        let hints: Vec<&str> =
            hints.into_iter().filter_map(|(is_offered, hint)| is_offered.then_some(hint)).collect();
        let hint: String = (1..)
            .zip(&hints)
            .map(|(count, hint)| format!(", {}{hint}", if count == hints.len() { "or " } else { "" }))
            .collect();
        let (answer, typed) = match choices.enter {
            true => prompt::confirm_lightly(&hint),
            false => prompt::confirm_or(plan.confirmation(), "Run", false, &hint),
        };
        self.aside = match typed.to_lowercase().as_str() {
            "l" | "list" if can_list => {
                self.detail = Detail::All;
                return self.confirm(plan);
            }
            "e" | "edit" if choices.edit => {
                prompt::edit("edit> ", &plan.line()).filter(|it| !it.is_empty()).map(Aside::Edited)
            }
            "a" | "always" if choices.always => Some(Aside::Always),
            _ => (prompt::is_interactive() && prompt::is_a_request(&typed)).then_some(Aside::Request(typed)),
        };
        answer == Answer::Yes || matches!(self.aside, Some(Aside::Always))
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
        match self.asking {
            Asking::Person(choices) => self.converse(plan, choices),
            asking => prompt::confirm(plan.confirmation(), "Run", asking == Asking::Answered) == Answer::Yes,
        }
    }

    fn outlets(&self) -> Outlets<'_> {
        let (stdout, stderr) = (self.streams.0.as_fd(), self.streams.1.as_fd());
        let Self { keep_stderr, screenful, .. } = *self;
        Outlets { stdout, stderr, colour: Stream::Out.has_colour(), keep_stderr, screenful }
    }
}
