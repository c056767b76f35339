//! One command of a pipeline, and how a plan is written as a line.

use std::ffi::OsString;

use crate::builtin::Builtin;
use crate::forecast::Forecast;
use crate::plan::THEN;
use crate::registry::{Command, Writer, quote_line};

/// A command that is settled and rendered.
pub struct Stage {
    pub(super) command: Box<dyn Command>,
    pub typed: Writer,
    /// As a person would type it, and as it runs.
    pub shown: Vec<OsString>,
    pub argv: Vec<OsString>,
    /// The survey sets it, for a command that has one.
    pub forecast: Option<Forecast>,
}

impl Stage {
    pub fn builtin(&self) -> Option<Builtin<'_>> {
        self.command.builtin()
    }

    pub fn variables(&self) -> Vec<(OsString, OsString)> {
        self.command.variables()
    }

    /// A glob for the temporary files that it leaves if it is killed.
    pub fn temporaries(&self) -> Option<&'static str> {
        self.command.temporaries()
    }
}

/// The words of each stage of one step.
pub type Spelled = Vec<Vec<OsString>>;

/// Steps as one line that our splitter reads back.
pub fn line(steps: &[Spelled]) -> String {
    let step =
        |stages: &Spelled| stages.iter().map(|stage| quote_line(stage)).collect::<Vec<_>>().join(" | ");
    steps.iter().map(step).collect::<Vec<_>>().join(&format!(" {THEN} "))
}
