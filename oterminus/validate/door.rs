//! From a proposal to a plan that may run, or to the reasons why not.

use std::borrow::Cow;

use super::agent::{self, Barred};
use super::confinement::Confinement;
use super::reason::Reason;
use super::stage::{Spelled, Stage, line};
use super::step::Step;
use super::{policy, targets};
use crate::context::Context;
use crate::forecast::Foresight;
use crate::meaning::Referents;
use crate::plan::{Origin, Proposal};
use crate::registry::{Command, Maturity, Rendered, Risk, Trait};
use crate::text;

/// What is known about a plan that passed. It can be read, but not made, outside this module.
pub struct Facts {
    pub origin: Origin,
    pub steps: Vec<Step>,
    pub risk: Risk,
    pub warnings: Vec<String>,
    pub reasoning: Vec<String>,
    pub no_undo: Option<NoUndo>,
    pub referents: Referents,
}

/// A plan that may be shown and then run, once.
pub struct Validated(Facts);

impl std::ops::Deref for Validated {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

/// What a person must answer for a plan to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    Standard,
    Strong,
    VeryStrong,
}

/// Why a run could not be undone.
#[derive(Debug, thiserror::Error)]
pub enum NoUndo {
    #[error("it runs the project's own code")]
    ProjectCode,
    #[error("it is irreversible")]
    Irreversible,
    #[error("{} would have to be kept, and undo_max_megabytes allows {}", text::size(*.bytes), text::size(*.limit))]
    TooLarge { bytes: u64, limit: u64 },
}

/// A refusal, with what was refused as far as it could be rendered.
pub struct Refusal {
    pub reasons: Vec<String>,
    pub family: Option<&'static str>,
    pub risk: Risk,
    pub experimental: bool,
    pub network: bool,
    pub steps: Vec<Spelled>,
}

/// How many of a step's obstacles a refusal names.
const NAMED: usize = 8;

pub fn validate(proposal: Proposal, context: &Context) -> Result<Validated, Box<Refusal>> {
    let Proposal { origin, steps, reasoning, warnings, referents } = proposal;
    let mut facts =
        Facts { origin, steps: Vec::new(), risk: Risk::Safe, warnings, reasoning, no_undo: None, referents };
    let (count, mut context, mut reasons) = (steps.len(), Cow::Borrowed(context), Vec::new());
    let mut foresight = Foresight::default();
    for (commands, number) in steps.into_iter().zip(1..) {
        let (mut step, mut own) = settle(commands, origin, count, &context);
        // Walking folders can be slow, so it waits until nothing cheaper has refused.
        if own.is_empty() && reasons.is_empty() {
            let surveyed = step.survey(&context, &mut foresight);
            own.extend(surveyed.and_then(|()| Ok(agent::check_effects(&step, &context.site)?)).err());
            foresight.is_outdated |= step.forecast().is_none() && !step.effects.changes.is_empty();
            facts.warnings.extend(step.cautions(&context.site));
            let is_tolerated =
                step.is_safe() || count == 1 && origin != Origin::Builtin && step.is_hollow(&context.site);
            match is_tolerated {
                true => facts.warnings.extend(step.effects.obstacles.iter().map(ToString::to_string)),
                false => own.extend(step.effects.obstacles.drain(..).take(NAMED).map(Reason::from)),
            }
            facts.warnings.append(&mut step.effects.warnings);
            if number < count && !step.effects.changes.is_empty() {
                step.effects.lay_over(&mut context.to_mut().site.disk);
            }
        }
        let label = if count > 1 { format!("Step {number}: ") } else { String::new() };
        reasons.extend(own.iter().map(|reason| format!("{label}{reason}")));
        facts.warnings.extend(step.stages.iter().flat_map(|stage| policy::warnings(&stage.typed)));
        facts.steps.push(step);
    }
    facts.risk = facts.stages().map(|stage| policy::risk(&stage.typed)).max().unwrap_or(Risk::Safe);
    reasons.extend((count == 0).then(|| Reason::Empty.to_string()));
    if !reasons.is_empty() {
        reasons.dedup();
        return Err(facts.refusal(reasons));
    }
    facts.no_undo = facts.why_no_undo(&context);
    match &facts.no_undo {
        Some(why @ NoUndo::TooLarge { .. }) if context.site.agent.is_some() => {
            Err(facts.refusal(vec![Barred::Unkept(why.to_string()).to_string()]))
        }
        _ => Ok(Validated(facts)),
    }
}

/// The step, and every reason against it that needs no walk.
fn settle(
    commands: Vec<Box<dyn Command>>,
    origin: Origin,
    steps: usize,
    context: &Context,
) -> (Step, Vec<Reason>) {
    let (site, mut stages, mut reasons) = (&context.site, Vec::new(), Vec::new());
    for mut command in commands {
        reasons.extend(command.settle(site).err().map(Reason::Rule));
        let typed = command.write();
        // No setting opens what is barred, so the policy's advice would mislead.
        match agent::check_command(&typed, site) {
            Some(barred) => reasons.push(barred.into()),
            None => reasons.extend(policy::check_command(&typed, origin, context).map(Reason::from)),
        }
        let Rendered { shown, argv } = Rendered::new(&*command, site).unwrap_or_else(|reason| {
            reasons.push(Reason::Rule(reason));
            Rendered { shown: Vec::new(), argv: Vec::new() }
        });
        reasons.extend(targets::check(&typed, site).err());
        stages.push(Stage { command, typed, shown, argv, forecast: None });
    }
    let typed: Vec<_> = stages.iter().map(|stage| &stage.typed).collect();
    reasons.extend(policy::check_shape(&typed, steps).into_iter().map(Reason::from));
    reasons.extend(stages.is_empty().then_some(Reason::Empty));
    (Step::new(stages), reasons)
}

impl Validated {
    /// A line that names nothing that exists can be previewed, as a script does to check one away
    /// from its files. It could only fail, so it is refused once it is meant to run.
    pub fn for_a_run(self) -> Result<Self, Box<Refusal>> {
        let changing = self.steps.iter().filter(|step| !step.is_safe());
        let reasons: Vec<String> =
            changing.flat_map(|step| &step.effects.obstacles).take(NAMED).map(ToString::to_string).collect();
        if reasons.is_empty() { Ok(self) } else { Err(self.refusal(reasons)) }
    }

    /// For the runner.
    pub fn into_steps(self) -> Vec<Step> {
        self.0.steps
    }
}

impl Facts {
    fn refusal(&self, reasons: Vec<String>) -> Box<Refusal> {
        let (family, experimental, network) =
            (self.family(), self.is_experimental(), self.has(Trait::Network));
        let mut steps = self.spelled();
        steps.iter_mut().for_each(|stages| stages.retain(|shown| !shown.is_empty()));
        steps.retain(|stages| !stages.is_empty());
        Box::new(Refusal { reasons, family, risk: self.risk, experimental, network, steps })
    }

    fn why_no_undo(&self, context: &Context) -> Option<NoUndo> {
        let (bytes, limit) = (self.bytes_to_keep(), u64::from(context.settings.undo_max_megabytes) << 20);
        match () {
            () if self.has(Trait::ProjectCode) => Some(NoUndo::ProjectCode),
            () if self.has(Trait::Irreversible) => Some(NoUndo::Irreversible),
            () => (bytes > limit).then_some(NoUndo::TooLarge { bytes, limit }),
        }
    }

    pub fn bytes_to_keep(&self) -> u64 {
        self.steps.iter().map(|step| step.effects.bytes_to_keep()).fold(0, u64::saturating_add)
    }

    /// Whether it changes something, and `undo` could take that back.
    pub fn is_undoable(&self) -> bool {
        self.no_undo.is_none()
            && self.steps.iter().any(|step| !step.effects.changes.is_empty() || step.repository().is_some())
    }

    /// Whether each step is a built-in change that found nothing to do, which is an answer.
    pub fn is_idle(&self) -> bool {
        self.steps.iter().all(|step| step.is_alteration() && step.effects.changes.is_empty())
    }

    pub fn is_confined(&self) -> bool {
        self.steps.iter().all(|step| matches!(step.confinement, Confinement::Enforced))
    }

    /// Those of every step.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.steps.iter().flat_map(|step| &step.stages)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.steps.iter().any(|step| step.has(wanted))
    }

    pub fn family(&self) -> Option<&'static str> {
        self.stages().next().map(|stage| stage.typed.form.spec.name)
    }

    pub fn is_experimental(&self) -> bool {
        self.stages().any(|stage| stage.typed.form.spec.maturity == Maturity::ExperimentalOnly)
    }

    pub fn confirmation(&self) -> Confirmation {
        match () {
            () if self.is_experimental() => Confirmation::VeryStrong,
            () if self.risk == Risk::Dangerous || self.has(Trait::Irreversible) => Confirmation::Strong,
            () => Confirmation::Standard,
        }
    }

    pub fn spelled(&self) -> Vec<Spelled> {
        self.steps.iter().map(Step::spelled).collect()
    }

    pub fn line(&self) -> String {
        line(&self.spelled())
    }
}
