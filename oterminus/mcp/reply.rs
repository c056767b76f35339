//! What a call gives back. A refusal is a result like any other, so that the model reads its reason.

use serde::Serialize;

use super::shelf::{MINUTES, ROOM};
use crate::plan::THEN;
use crate::text;
use crate::undo::Irreparable;
use crate::validate::Affected;

/// How a call ended.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Done,
    Planned,
    Refused,
    /// The person did not say yes.
    Declined,
    Failed,
}

/// The same as the text, for a program to read. What is `None` or empty is left out.
#[derive(Default, Serialize)]
pub struct Facts {
    pub outcome: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    #[serde(flatten)]
    pub plan: Option<PlanFacts>,
    #[serde(flatten)]
    pub run: Option<RunFacts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo_id: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What `plan` adds to the `Facts`.
#[derive(Serialize)]
pub struct PlanFacts {
    /// `None` if there is nothing to do.
    pub handle: Option<String>,
    pub preview: String,
    pub risk: &'static str,
    pub undoable: bool,
    pub effects: Vec<Affected>,
    pub effects_left_out: usize,
}

/// What `inspect` and `apply` add to the `Facts`. The output is already capped.
#[derive(Serialize)]
pub struct RunFacts {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
    pub truncated: bool,
}

/// A tool's result, as text for a model and as facts for a program.
pub struct Reply {
    pub text: String,
    /// A page of help has none.
    pub facts: Option<Facts>,
}

impl Reply {
    /// The text is the body, and then the notes.
    pub fn new(body: impl Into<String>, facts: Facts) -> Self {
        let mut reply = Self { text: body.into(), facts: None };
        facts.notes.iter().for_each(|note| reply.add_line(note));
        Self { facts: Some(facts), ..reply }
    }

    /// One that says only why the call did not do its work.
    pub fn because(outcome: Ending, why: &impl ToString) -> Self {
        let why = text::visible(&why.to_string()).into_owned();
        let tag = if outcome == Ending::Refused { "Refused: " } else { "" };
        Self::new(format!("{tag}{why}"), Facts { outcome, reasons: vec![why], ..Facts::default() })
    }

    pub fn note(&mut self, note: String) {
        self.add_line(&note);
        if let Some(facts) = &mut self.facts {
            facts.notes.push(note);
        }
    }

    pub fn is_error(&self) -> bool {
        self.facts.as_ref().is_some_and(|facts| !matches!(facts.outcome, Ending::Done | Ending::Planned))
    }

    fn add_line(&mut self, line: &str) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text += line;
    }
}

/// Why the server itself refuses a call. The validator has its own reasons.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The arguments are wrong: {}.", text::excerpt(&.0.to_string(), MOST_QUOTED))]
    Arguments(#[from] serde_json::Error),
    #[error("There is no such tool. Ask for the list of tools.")]
    NoTool,
    #[error("No command of that name can be used here. `help` with no command lists those that can.")]
    NoTopic,
    #[error("Give either `request` or `steps`.")]
    RequestOrSteps,
    #[error(
        "The steps ran into each other. Each must be a typed line with no open quote, no `--` and no `{THEN}`."
    )]
    TangledSteps,
    #[error("`inspect` runs only what is safe and local, and this is not. Use `plan`, and then `apply`.")]
    NotAQuestion,
    #[error("Use the `undo` tool for that.")]
    UndoInEnglish,
    #[error(
        "No plan has that handle. A handle works once, for {MINUTES} minutes, and only the last {ROOM} are kept. \
         Call `plan` again."
    )]
    NoPlan,
    #[error("That confirmation was used, has lapsed or is for another call. Start again.")]
    NoQuestion,
    #[error(
        "This client cannot ask the person to confirm, so nothing was changed. The person can run it with \
         `oterminus` in a terminal, or start the server with `--yes`."
    )]
    CannotAsk,
    #[error("This server has made no change that is still to undo.")]
    NothingToUndo,
    #[error(
        "Change {0} is not one that this server made, or it has been undone or dropped. The person can see `oterminus undo list`."
    )]
    NotOurs(u64),
    #[error(transparent)]
    Irreparable(#[from] Irreparable),
}

/// How much of a client's own text a reason repeats.
const MOST_QUOTED: usize = 300;
