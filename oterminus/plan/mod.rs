//! From a request to a proposal. Every planner is untrusted: the validator decides.

pub mod direct;
pub mod english;
mod glob;
pub mod model;
mod route;
mod split;

use std::ffi::OsString;

pub use route::plan;

use crate::registry::{Args, Command, Fault, Site, choice, quote_line};

/// Well above a typed line, and above the words that a shell expands from a glob.
pub const MAX_LINE_BYTES: usize = 8 << 10;
pub const MAX_WORDS_BYTES: usize = 1 << 20;
pub const MAX_STAGES: usize = 8;
pub const MAX_STEPS: usize = 5;
/// The word between two steps of a typed line. No command has such a flag.
pub const THEN: &str = "--then";

#[derive(Clone)]
pub enum Request {
    /// Text that we split and expand.
    Line(String),
    /// Words that a shell has finished with.
    Words(Vec<OsString>),
}

impl Request {
    pub fn text(&self) -> String {
        match self {
            Self::Line(line) => line.clone(),
            Self::Words(words) => quote_line(words),
        }
    }
}

choice! {
    pub enum Origin { Direct = "direct", Builtin = "builtin", Model = "model" }
}

/// What a planner makes of a request.
pub struct Proposal {
    pub origin: Origin,
    /// Each is the stages of a pipeline.
    pub steps: Vec<Vec<Box<dyn Command>>>,
    /// How the request became this, for `--explain`.
    pub reasoning: Vec<String>,
    pub warnings: Vec<String>,
}

impl Proposal {
    fn new(origin: Origin, stages: Vec<Box<dyn Command>>) -> Self {
        Self { origin, steps: vec![stages], reasoning: Vec::new(), warnings: Vec::new() }
    }

    /// Those of every step.
    pub fn stages(&self) -> impl Iterator<Item = &dyn Command> {
        self.steps.iter().flatten().map(|stage| &**stage)
    }
}

choice! {
    pub enum Decision { Accepted = "accepted", Rejected = "rejected", Ambiguous = "ambiguous", Unplanned = "unplanned" }
}

/// Why there is no proposal, and what might do instead.
pub struct Decline {
    pub decision: Decision,
    pub origin: Origin,
    pub reasons: Vec<String>,
    pub suggestions: Vec<Proposal>,
    pub question: Option<Question>,
}

impl Decline {
    pub fn new(decision: Decision, origin: Origin, reason: impl Into<String>) -> Self {
        Self { decision, origin, reasons: vec![reason.into()], suggestions: Vec::new(), question: None }
    }
}

pub type Plan = Result<Proposal, Box<Decline>>;

/// A plan that lacks one value.
pub struct Question {
    stages: Vec<Args>,
    /// The field of the first stage that the answer fills.
    field: usize,
}

impl Question {
    pub fn prompt(&self) -> String {
        let field = self.stages.first().map(|stage| &stage.form.fields[self.field]);
        field.and_then(|field| field.ask).unwrap_or("Which file?").into()
    }

    pub fn answer(mut self, answer: &str, site: &Site) -> Plan {
        let refuse = |reason: String| Decline::new(Decision::Rejected, Origin::Builtin, reason);
        direct::check(&Request::Line(answer.into())).map_err(|error| refuse(error.to_string()))?;
        if let Some(first) = self.stages.first_mut() {
            let is_path = first.form.fields[self.field].path_use().is_some();
            first.push(self.field, english::answer(answer, is_path, site));
        }
        let stages: Result<_, Fault> = self.stages.into_iter().map(Args::build).collect();
        Ok(Proposal::new(Origin::Builtin, stages.map_err(|fault| refuse(fault.to_string()))?))
    }
}
