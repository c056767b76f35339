//! The path from a request to a verdict. The command line, the REPL, `rerun` and the evals all
//! come through here. It returns values; printing and prompting are the caller's.

use crate::plan::model::Model;
use crate::plan::{self, Context, Decision, Origin, Plan, Question, Request};
use crate::validate::{Refusal, Validated, validate};

const MAX_SUGGESTIONS: usize = 3;

pub enum Verdict {
    Accepted(Box<Validated>),
    /// There was a plan, and the validator refused it.
    Refused(Origin, Box<Refusal>),
    /// There was no plan.
    Declined(Box<Declined>),
}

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
            let plan::Decline { decision, origin, reasons, suggestions, question } = *decline;
            let accepted = suggestions.into_iter().filter_map(|proposal| validate(proposal, context).ok());
            let suggestions = accepted.take(MAX_SUGGESTIONS).collect();
            Verdict::Declined(Box::new(Declined { decision, origin, reasons, suggestions, question }))
        }
    }
}

impl Verdict {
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
