//! Holds a step against the disk: for its preview, and again just before it runs.

use super::bounds::Bounds;
use super::confinement::Confinement;
use super::operands::entered_folder;
use super::reason::Reason;
use super::recheck::{Rollcall, recheck_edits};
use super::step::Step;
use super::survey::{Findings, survey};
use super::{alteration, feasible, foreseen, twins};
use crate::builtin::Obstacle;
use crate::context::Context;
use crate::disk::{self, Change};
use crate::forecast::Foresight;
use crate::registry::{Site, Trait};

impl Step {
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
