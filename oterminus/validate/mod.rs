//! The only door. Nothing runs that did not come out of `validate`, since nothing else can make
//! a `Validated`.

mod archive;
mod bounds;
mod confinement;
pub mod disk;
mod effects;
mod kernel;
mod policy;
mod summary;
mod survey;
mod targets;

use std::ffi::OsString;

pub use bounds::Bounds;
pub use confinement::{Confinement, Grants};
pub use effects::{Change, Effects, Kind, entered_folder};
pub use kernel::enforcement;
pub use policy::allows;
pub use summary::Effect;

use crate::context::Context;
use crate::plan::{Origin, Proposal};
use crate::registry::{Command, Maturity, Rendered, Risk, Trait, Writer, quote_line};

pub struct Step {
    command: Box<dyn Command>,
    pub typed: Writer,
    /// As a person would type it, and as it runs.
    pub shown: Vec<OsString>,
    pub argv: Vec<OsString>,
}

/// What is known about a plan that passed. It can be read, but not made, outside this module.
pub struct Facts {
    pub origin: Origin,
    pub steps: Vec<Step>,
    pub risk: Risk,
    pub warnings: Vec<String>,
    pub reasoning: Vec<String>,
    pub effects: Effects,
    pub confinement: Confinement,
    /// Why the run could not be undone, if it changes anything.
    pub no_undo: Option<String>,
}

pub struct Validated(Facts);

impl std::ops::Deref for Validated {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    Standard,
    Strong,
    VeryStrong,
}

/// A refusal, with what was refused as far as it could be rendered.
pub struct Refusal {
    pub reasons: Vec<String>,
    pub family: Option<&'static str>,
    pub risk: Risk,
    pub experimental: bool,
    pub network: bool,
    pub stages: Vec<Vec<OsString>>,
}

pub fn validate(proposal: Proposal, context: &Context) -> Result<Validated, Box<Refusal>> {
    let Proposal { origin, stages, reasoning, mut warnings } = proposal;
    let mut reasons = Vec::new();
    let mut steps = Vec::new();
    let length = stages.len();
    for (position, mut command) in stages.into_iter().enumerate() {
        reasons.extend(command.settle(&context.site).err());
        let typed = command.write();
        reasons.extend(policy::check(&typed, origin, position, length, context));
        warnings.extend(policy::warnings(&typed));
        let Rendered { shown, argv } = Rendered::new(&*command, &context.site).unwrap_or_else(|reason| {
            reasons.push(reason);
            Rendered { shown: Vec::new(), argv: Vec::new() }
        });
        steps.push(Step { command, typed, shown, argv });
    }
    if steps.is_empty() {
        reasons.push("The plan has no command.".into());
    }
    let risk = steps.iter().map(|step| policy::risk(&step.typed)).max().unwrap_or(Risk::Safe);
    let (effects, confinement) = (Effects::default(), Confinement::NoProgram);
    let mut facts = Facts { origin, steps, risk, warnings, reasoning, effects, confinement, no_undo: None };
    reasons.extend(facts.steps.iter().filter_map(|step| targets::check(&step.typed, &context.site).err()));
    // Walking folders can be slow, so it waits until nothing cheaper has refused.
    if reasons.is_empty() {
        reasons.extend(facts.survey(context).err());
    }
    if reasons.is_empty() {
        return Ok(Validated(facts));
    }
    reasons.dedup();
    let (family, experimental, network) =
        (facts.family(), facts.is_experimental(), facts.has(Trait::Network));
    let stages = facts.steps.into_iter().map(|step| step.shown).filter(|shown| !shown.is_empty()).collect();
    Err(Box::new(Refusal { reasons, family, risk, experimental, network, stages }))
}

impl Facts {
    fn survey(&mut self, context: &Context) -> Result<(), String> {
        self.effects = self.current_effects(context)?;
        self.warnings.append(&mut self.effects.warnings);
        self.confinement = Confinement::new(&self.steps, &self.effects, context)?;
        let limit = u64::from(context.settings.undo_max_megabytes) << 20;
        self.no_undo = if self.has(Trait::ProjectCode) {
            Some("it runs the project's own code".into())
        } else {
            let bytes = self.effects.bytes_to_keep();
            let (size, most) = (crate::text::size(bytes), crate::text::size(limit));
            (bytes > limit)
                .then(|| format!("{size} would have to be kept, and undo_max_megabytes allows {most}"))
        };
        Ok(())
    }

    fn current_effects(&self, context: &Context) -> Result<Effects, String> {
        let bounds = Bounds::new(context);
        let mut effects = Effects::default();
        for step in &self.steps {
            bounds.check_declared(&step.typed, &*step.command)?;
            effects.add(&step.typed, &context.site)?;
        }
        bounds.check_writes(effects.changes.iter().flat_map(Change::paths))?;
        bounds.check_indirect(&effects.changes)?;
        Ok(effects)
    }

    /// Checks the paths again, since the disk may have changed while the person read the preview.
    /// Gives the same effects, with each entry's state as it is now.
    pub fn still_holds(&self, context: &Context) -> Result<Effects, String> {
        let now = self.current_effects(context)?;
        let (old, new) = (&self.effects.changes, &now.changes);
        let agree = |at: usize| old.get(at).zip(new.get(at)).is_some_and(|(old, new)| old.agrees_with(new));
        let differs = (0..old.len().max(new.len())).find(|at| !agree(*at));
        match differs.and_then(|at| new.get(at).or(old.get(at))) {
            Some(change) => Err(format!(
                "{} changed after the preview, so nothing ran. Ask again.",
                disk::name(&change.path, &context.site)
            )),
            None => Ok(now),
        }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.steps.iter().any(|step| step.typed.form.has(wanted))
    }

    pub fn family(&self) -> Option<&'static str> {
        self.steps.first().map(|step| step.typed.form.spec.name)
    }

    pub fn is_experimental(&self) -> bool {
        self.steps.iter().any(|step| step.typed.form.spec.maturity == Maturity::ExperimentalOnly)
    }

    pub fn confirmation(&self) -> Confirmation {
        match self.risk {
            _ if self.is_experimental() => Confirmation::VeryStrong,
            Risk::Dangerous => Confirmation::Strong,
            Risk::Safe | Risk::Write => Confirmation::Standard,
        }
    }

    pub fn stages(&self) -> Vec<Vec<OsString>> {
        self.steps.iter().map(|step| step.shown.clone()).collect()
    }

    pub fn line(&self) -> String {
        line(&self.stages())
    }
}

/// Stages as one line that a shell, or our splitter, reads back.
pub fn line(stages: &[Vec<OsString>]) -> String {
    stages.iter().map(|stage| quote_line(stage)).collect::<Vec<_>>().join(" | ")
}
