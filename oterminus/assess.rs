//! The path from a request to a verdict. The command line, the REPL, `rerun`, the evals and the
//! server for agents all come through here. It returns values; printing and prompting are the caller's.

use crate::context::Context;
use crate::plan::model::Model;
use crate::plan::{self, Decision, Origin, Plan, Question, Request};
use crate::registry::Trait;
use crate::validate::{Refusal, Spelled, Validated, validate};

const MAX_SUGGESTIONS: usize = 3;

/// What the planners and the validator made of a request. Nothing has run yet.
pub enum Verdict {
    Accepted(Box<Validated>),
    /// There was a plan, and the validator refused it.
    Refused(Origin, Box<Refusal>),
    /// There was no plan.
    Declined(Box<Declined>),
}

/// Why a request got no plan, and what the person can pick or answer to get one.
pub struct Declined {
    pub decision: Decision,
    pub origin: Origin,
    pub reasons: Vec<String>,
    /// Only what the validator accepts is offered.
    pub suggestions: Vec<Validated>,
    pub question: Option<Question>,
}

pub fn assess(request: &Request, context: &Context, model: Option<&dyn Model>) -> Verdict {
    judge(plan::plan(request, context, model), context)
}

/// The second half of `assess`, for a plan that an answer has completed.
pub fn judge(plan: Plan, context: &Context) -> Verdict {
    match plan {
        Ok(proposal) => {
            let origin = proposal.origin;
            match validate(proposal, context) {
                Ok(validated) => Verdict::Accepted(Box::new(validated)),
                Err(refusal) => Verdict::Refused(origin, refusal),
            }
        }
        Err(decline) => {
            let plan::Decline { decision, origin, reasons, suggestions, question, .. } = *decline;
            let accepted = suggestions.into_iter().filter_map(|proposal| validate(proposal, context).ok());
            let suggestions = accepted.take(MAX_SUGGESTIONS).collect();
            Verdict::Declined(Box::new(Declined { decision, origin, reasons, suggestions, question }))
        }
    }
}

/// What a report or a record says of a command, whether it was accepted or refused.
pub struct Outline {
    pub family: Option<&'static str>,
    pub risk: &'static str,
    pub mode: &'static str,
    pub network: bool,
    pub steps: Vec<Spelled>,
}

impl Verdict {
    /// The verdict on a plan that is meant to run, and not only to be shown.
    pub fn for_a_run(self) -> Self {
        let origin = self.origin();
        match self {
            Self::Accepted(plan) => match plan.for_a_run() {
                Ok(plan) => Self::Accepted(Box::new(plan)),
                Err(refusal) => Self::Refused(origin, refusal),
            },
            other => other,
        }
    }

    pub fn outline(&self) -> Option<Outline> {
        let (family, risk, experimental, network, steps) = match self {
            Self::Accepted(it) => {
                (it.family(), it.risk, it.is_experimental(), it.has(Trait::Network), it.spelled())
            }
            Self::Refused(_, it) => (it.family, it.risk, it.experimental, it.network, it.steps.clone()),
            Self::Declined(_) => return None,
        };
        let mode = if experimental { "experimental" } else { "structured" };
        Some(Outline { family, risk: risk.as_str(), mode, network, steps })
    }

    pub fn decision(&self) -> Decision {
        match self {
            Self::Accepted(_) => Decision::Accepted,
            Self::Refused(..) => Decision::Rejected,
            Self::Declined(declined) => declined.decision,
        }
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Accepted(validated) => validated.origin,
            Self::Refused(origin, _) => *origin,
            Self::Declined(declined) => declined.origin,
        }
    }

    pub fn reasons(&self) -> &[String] {
        match self {
            Self::Accepted(_) => &[],
            Self::Refused(_, refusal) => &refusal.reasons,
            Self::Declined(declined) => &declined.reasons,
        }
    }
}
