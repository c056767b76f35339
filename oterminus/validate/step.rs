//! One step of a plan: a pipeline, and what it will change.

use super::bounds::Bounds;
use super::confinement::Confinement;
use super::effects::Effects;
use super::operands::{Operands, entered_folder};
use super::reason::Reason;
use super::recheck::{Rollcall, recheck_edits};
use super::stage::{Spelled, Stage};
use super::survey::{Findings, survey};
use super::{alteration, feasible, foreseen, policy, twins};
use crate::builtin::{Builtin, Obstacle};
use crate::context::Context;
use crate::disk::{self, Change};
use crate::forecast::{Forecast, Foresight, RepositoryChange};
use crate::process::Stop;
use crate::registry::{Risk, Site, Trait};

/// Stages that run together. Only the validator makes one.
pub struct Step {
    pub stages: Vec<Stage>,
    pub effects: Effects,
    pub confinement: Confinement,
}

impl Step {
    pub(super) fn new(stages: Vec<Stage>) -> Self {
        Self { stages, effects: Effects::default(), confinement: Confinement::Needless }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.stages.iter().any(|stage| stage.typed.form.has(wanted))
    }

    pub fn is_safe(&self) -> bool {
        self.stages.iter().all(|stage| policy::risk(&stage.typed) == Risk::Safe)
    }

    /// Whether our own applier makes its changes.
    pub fn is_alteration(&self) -> bool {
        matches!(self.stages.last().and_then(Stage::builtin), Some(Builtin::Alteration(_)))
    }

    pub fn forecast(&self) -> Option<&Forecast> {
        self.stages.last()?.forecast.as_ref()
    }

    /// What git will change, if it is a git change.
    pub fn repository(&self) -> Option<&RepositoryChange> {
        self.forecast()?.repository()
    }

    /// What is signalled, if it stops processes.
    pub fn stop(&self) -> Option<&Stop> {
        self.forecast()?.stop()
    }

    /// The warnings that depend on what is there.
    pub(super) fn cautions(&self, site: &Site) -> Vec<String> {
        let foreseen = self.forecast().into_iter().flat_map(|forecast| forecast.warnings.clone());
        self.stages.iter().flat_map(|stage| stage.command.cautions(site)).chain(foreseen).collect()
    }

    pub fn spelled(&self) -> Spelled {
        self.stages.iter().map(|stage| stage.shown.clone()).collect()
    }

    /// Whether none of its inputs is there, and nothing but absence stands in its way.
    pub(super) fn is_hollow(&self, site: &Site) -> bool {
        let has_input = |stage: &Stage| {
            Operands::new(&stage.typed, site)
                .iter()
                .any(|(usage, path)| usage.is_input() && site.exists(path))
        };
        self.effects.obstacles.iter().all(|it| matches!(it, Obstacle::Missing(_) | Obstacle::NoFolder(_)))
            && !self.stages.iter().any(has_input)
    }

    /// Works out the effects, and checks them.
    pub(super) fn survey(&mut self, context: &Context, foresight: &mut Foresight) -> Result<(), Reason> {
        let (site, bounds) = (&context.site, Bounds::new(context));
        self.check_declared(&bounds)?;
        self.confinement = Confinement::new(&self.stages, context)?;
        if let Some(stage) = self.stages.iter().find(|stage| stage.typed.form.has(Trait::ChangesFolder)) {
            let folder = entered_folder(&stage.typed, site).ok_or(Reason::NoPrevious)?;
            self.effects
                .obstacles
                .extend((!site.is_folder(&folder)).then(|| Obstacle::NotAFolder(site.name(folder))));
            return Ok(());
        }
        if foreseen::survey(self, foresight, context)? {
            self.confinement = self.confinement.given(&self.stages, &self.effects.changes, context)?;
            return bounds.check_changes(&self.effects.changes);
        }
        if self.is_alteration() {
            self.effects = alteration::effects(&self.stages, self.confinement, &bounds, context)?;
        } else {
            let mut findings = Findings::default();
            self.effects.changes = disk::gather(|mut changes| {
                findings = self.survey_programs(site, &mut |change| Ok(changes.push(change)?))?;
                Ok::<_, Reason>(changes)
            })?;
            (self.effects.obstacles, self.effects.warnings) = (findings.obstacles, findings.warnings);
        }
        bounds.check_changes(&self.effects.changes)?;
        self.confinement = self.confinement.given(&self.stages, &self.effects.changes, context)?;
        // An extraction unlinks what is in its way, and so leaves the other names alone.
        if !self.stages.iter().any(|stage| stage.typed.unpacks()) {
            self.effects.warnings.extend(twins::warnings(&self.effects.changes, site));
        }
        if self.effects.obstacles.is_empty() {
            feasible::check(&self.effects.changes, site)?;
        }
        Ok(())
    }

    fn check_declared(&self, bounds: &Bounds) -> Result<(), Reason> {
        self.stages.iter().try_for_each(|stage| bounds.check_declared(&stage.typed, &*stage.command))
    }

    fn survey_programs(
        &self,
        site: &Site,
        sink: &mut dyn FnMut(Change) -> Result<(), Obstacle>,
    ) -> Result<Findings, Obstacle> {
        let mut findings = Findings::default();
        for stage in &self.stages {
            let Findings { obstacles, warnings } = survey(&stage.typed, site, sink)?;
            findings.obstacles.extend(obstacles);
            findings.warnings.extend(warnings);
        }
        Ok(findings)
    }

    /// Checks the paths again, since the disk may have changed while the person read the preview,
    /// and takes each entry's state as it is now.
    pub fn recheck(&mut self, context: &Context, follows_a_step: bool) -> Result<(), Reason> {
        let (site, bounds) = (&context.site, Bounds::new(context));
        self.check_declared(&bounds)?;
        if self.forecast().is_some() {
            foreseen::recheck(self, context, follows_a_step)?;
            return bounds.check_changes(&self.effects.changes);
        }
        let mut changes = std::mem::take(&mut self.effects.changes);
        let stale = match self.is_alteration() {
            true => recheck_edits(&mut changes, site, follows_a_step)?,
            false => {
                let mut rollcall = Rollcall::new(&mut changes, follows_a_step);
                self.survey_programs(site, &mut |change| {
                    rollcall.tick(change);
                    Ok(())
                })?;
                rollcall.stray()
            }
        };
        if let Some(path) = stale {
            return Err(Reason::Stale { path: site.name(path), follows_a_step });
        }
        bounds.check_changes(&changes)?;
        self.effects.changes = changes;
        Ok(())
    }
}
