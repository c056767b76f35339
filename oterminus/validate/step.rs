//! One step of a plan: a pipeline, and what it will change.

use super::confinement::Confinement;
use super::effects::Effects;
use super::operands::Operands;
use super::policy;
use super::stage::{Spelled, Stage};
use crate::builtin::{Builtin, Obstacle};
use crate::forecast::{Forecast, RepositoryChange};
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
}
