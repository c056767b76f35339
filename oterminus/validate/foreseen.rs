//! Steps whose effects come from a pack's forecast, and not from the types of their paths.

use std::collections::HashMap;

use super::confinement::{Confinement, Unconfined};
use super::effects::Effects;
use super::reason::Reason;
use super::step::Step;
use crate::context::Context;
use crate::disk::Change;
use crate::forecast::{Forecast, Foresight, Subject};
use crate::settings::Sandbox;

/// Gives a step its forecast and the effects that follow from that, and says whether it has one.
pub fn survey(step: &mut Step, foresight: &mut Foresight, context: &Context) -> Result<bool, Reason> {
    foresight.is_confined = step.confinement.is_enforced();
    let Some(stage) = step.stages.last_mut() else { return Ok(false) };
    let Some(mut forecast) = stage.command.forecast(&context.site, foresight)? else { return Ok(false) };
    let changes = match &mut forecast.subject {
        Subject::Repository(change) => std::mem::take(&mut change.files),
        Subject::Processes(_) => Vec::new(),
    };
    step.confinement = confinement(&forecast, step.confinement, context)?;
    step.effects = Effects { changes, headline: Some(forecast.headline.clone()), ..Effects::default() };
    stage.forecast = Some(forecast);
    Ok(true)
}

/// Makes the forecast anew, from how things are just before the run.
pub fn recheck(step: &mut Step, context: &Context, follows_a_step: bool) -> Result<(), Reason> {
    // Processes are not chosen again. Each is checked as it is signalled.
    if step.stop().is_some() {
        return Ok(());
    }
    let shown = step.stages.last_mut().and_then(|stage| stage.forecast.take());
    let shown_changes = std::mem::take(&mut step.effects.changes);
    step.confinement = Confinement::new(&step.stages, context)?;
    survey(step, &mut Foresight::default(), context)?;
    match shown.as_ref().zip(step.forecast()) {
        Some((shown, now))
            if holds((shown, &shown_changes), (now, &step.effects.changes), follows_a_step) =>
        {
            Ok(())
        }
        _ => Err(Reason::Stale { path: "The repository".into(), follows_a_step }),
    }
}

/// `usual` is what the step would have had without its forecast.
fn confinement(forecast: &Forecast, usual: Confinement, context: &Context) -> Result<Confinement, Reason> {
    match &forecast.subject {
        Subject::Processes(_) => Ok(Confinement::Needless),
        Subject::Repository(change) if change.helpers.is_empty() => Ok(usual),
        Subject::Repository(_) if context.settings.sandbox == Sandbox::Require => {
            Err(Unconfined::Helpers.into())
        }
        Subject::Repository(_) => Ok(Confinement::NotEnforced(Unconfined::Helpers)),
    }
}

/// Whether a forecast that is made just before the run is the one that was confirmed. That of a later
/// step was made from a model of the earlier ones, so it need only have shown all that is at stake.
fn holds(shown: (&Forecast, &[Change]), now: (&Forecast, &[Change]), follows_a_step: bool) -> bool {
    let ((shown, shown_changes), (now, changes)) = (shown, now);
    let is_same_subject = shown.repository().zip(now.repository()).is_some_and(|(old, new)| {
        old.layout == new.layout && new.helpers.iter().all(|helper| old.helpers.contains(helper))
    });
    let by_spot: HashMap<_, _> = shown_changes.iter().map(|change| (&change.spot, change)).collect();
    let was_shown = |change: &Change| {
        by_spot
            .get(&change.spot)
            .is_some_and(|old| follows_a_step || old.expects(change.before.as_ref(), false))
    };
    is_same_subject
        && changes.iter().filter(|change| !change.implied).all(was_shown)
        && (follows_a_step || (&shown.headline, &shown.rows) == (&now.headline, &now.rows))
}
