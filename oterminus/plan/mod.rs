//! From a request to a proposal. Every planner is untrusted: the validator decides.

pub mod direct;
pub mod english;
mod glob;
pub mod model;
mod route;
mod split;

use std::ffi::OsString;

pub use route::plan;

use crate::meaning::Referents;
use crate::registry::{Args, Command, Fault, Field, Site, Use, choice, quote_line};

/// Well above a typed line, and above the words that a shell expands from a glob.
pub const MAX_LINE_BYTES: usize = 8 << 10;
pub const MAX_WORDS_BYTES: usize = 1 << 20;
pub const MAX_STAGES: usize = 8;
pub const MAX_STEPS: usize = 5;
/// The word between two steps of a typed line. No command has such a flag.
pub const THEN: &str = "--then";

/// What was asked, before it is known to be a command or English.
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
    /// Which planner answered. `Builtin` is the English one.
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
    /// What a follow-up may point at, once it has run.
    pub referents: Referents,
}

impl Proposal {
    fn new(origin: Origin, stages: Vec<Box<dyn Command>>) -> Self {
        Self {
            origin,
            steps: vec![stages],
            reasoning: Vec::new(),
            warnings: Vec::new(),
            referents: Referents::default(),
        }
    }

    /// Those of every step.
    pub fn stages(&self) -> impl Iterator<Item = &dyn Command> {
        self.steps.iter().flatten().map(|stage| &**stage)
    }
}

choice! {
    /// A verdict in one word, as the JSON output spells it.
    pub enum Decision { Accepted = "accepted", Rejected = "rejected", Ambiguous = "ambiguous", Unplanned = "unplanned" }
}

/// Why there is no proposal, and what might do instead.
pub struct Decline {
    pub decision: Decision,
    pub origin: Origin,
    pub reasons: Vec<String>,
    pub suggestions: Vec<Proposal>,
    pub question: Option<Question>,
    /// Any plan would be a guess, and a guess is a model's habit, so no model is asked.
    pub is_final: bool,
}

impl Decline {
    pub fn new(decision: Decision, origin: Origin, reason: impl Into<String>) -> Self {
        Self {
            decision,
            origin,
            reasons: vec![reason.into()],
            suggestions: Vec::new(),
            question: None,
            is_final: false,
        }
    }
}

pub type Plan = Result<Proposal, Box<Decline>>;

/// A plan whose values have yet to be checked.
#[derive(Default)]
struct Draft {
    steps: Vec<Vec<Args>>,
    reasoning: Vec<String>,
    warnings: Vec<String>,
    referents: Referents,
}

impl Draft {
    /// If a value is missing, the decline asks for it.
    fn propose(self) -> Plan {
        let mut steps = Vec::new();
        for (step, stages) in self.steps.iter().enumerate() {
            let built = stages
                .iter()
                .cloned()
                .map(Args::build)
                .enumerate()
                .map(|(stage, built)| built.map_err(|fault| (stage, fault)));
            match built.collect() {
                Ok(stages) => steps.push(stages),
                Err((stage, Fault::Missing(_, field))) => {
                    return Err(Question { draft: self, step, stage, field }.ask());
                }
                Err((_, fault)) => {
                    return Err(Decline::new(Decision::Rejected, Origin::Builtin, fault.to_string()).into());
                }
            }
        }
        let Self { reasoning, warnings, referents, .. } = self;
        Ok(Proposal { origin: Origin::Builtin, steps, reasoning, warnings, referents })
    }
}

/// A plan that lacks one value, and where the answer goes.
pub struct Question {
    draft: Draft,
    step: usize,
    stage: usize,
    field: usize,
}

impl Question {
    fn field(&self) -> &'static Field {
        &self.draft.steps[self.step][self.stage].form.fields[self.field]
    }

    fn ask(self) -> Box<Decline> {
        let mut decline = Decline::new(
            Decision::Ambiguous,
            Origin::Builtin,
            format!("Something is missing. {}", self.prompt()),
        );
        // An extraction's plan always names its destination, but the usual one can be offered.
        if self.field().path_use() == Some(Use::UnpackInto) {
            let mut steps = self.draft.steps.clone();
            steps[self.step][self.stage].push(self.field, ".");
            decline.suggestions.extend(Draft { steps, ..Draft::default() }.propose());
        }
        Decline { question: Some(self), is_final: true, ..decline }.into()
    }

    pub fn prompt(&self) -> String {
        self.field().ask.unwrap_or("Which file?").into()
    }

    pub fn answer(mut self, answer: &str, site: &Site) -> Plan {
        let refuse =
            |error: direct::LineError| Decline::new(Decision::Rejected, Origin::Builtin, error.to_string());
        direct::check(&Request::Line(answer.into())).map_err(refuse)?;
        let value = english::answer(answer, self.field().path_use().is_some(), site);
        self.draft.steps[self.step][self.stage].push(self.field, value);
        Draft { referents: Referents::default(), ..self.draft }.propose()
    }
}
