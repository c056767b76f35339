//! The effects of a built-in change: its selection is made and guarded, and it is asked for its edits.

use super::bounds::{Bounds, private_paths};
use super::confinement::Confinement;
use super::effects::Effects;
use super::operands::Operands;
use super::reason::Reason;
use super::stage::Stage;
use super::targets;
use crate::builtin::{Audience, Builtin, Call, Edits, Finished, Flow, Obstacle, Selection};
use crate::context::Context;
use crate::registry::{Medium, Trait, Use};
use crate::sandbox::{self, Grants};

/// The pack's code runs in a thread that may write nothing, so a preview changes nothing.
pub fn effects(
    stages: &[Stage],
    confinement: Confinement,
    bounds: &Bounds,
    context: &Context,
) -> Result<Effects, Reason> {
    let (site, private) = (&context.site, private_paths(context));
    let builtins: Vec<Builtin> = stages.iter().filter_map(Stage::builtin).collect();
    let (Some(Stage { typed, .. }), Some((Builtin::Alteration(alteration), queries))) =
        (stages.last(), builtins.split_last())
    else {
        return Err(Reason::Empty);
    };
    // The selection's own starts are checked too, but by then the whole system would have been walked.
    for stage in &stages[..queries.len()] {
        for (_, place) in Operands::new(&stage.typed, site).iter() {
            targets::check_start(&site.disk.resolve(place), typed, site)?;
        }
    }
    let nothing = confinement.is_enforced().then(Grants::default);
    sandbox::confined(nothing.as_ref(), || {
        let mut call = Call { site, audience: Audience::Change, private: &private, notes: Vec::new() };
        let mut edits = Edits::new(site, &private);
        let files = match Builtin::answer_all(queries, &mut call)? {
            Flow::Files(files) => files,
            Flow::Rows(rows) => {
                edits.rows = Some(rows);
                Selection::default()
            }
            Flow::Nothing | Flow::Text(_) | Flow::Report(_) | Flow::No(_) => {
                let operands = Operands::new(typed, site);
                let chosen = operands.iter().filter(|(usage, _)| *usage == Use::Choose);
                Selection::named(chosen.map(|(_, path)| path.into()), site)?
            }
        };
        if files.entries.is_empty() && typed.form.ports.is_some_and(|ports| ports.takes == Medium::Files) {
            return Err(Obstacle::NoMatch(call.notes).into());
        }
        targets::check_selection(&files, typed, site)?;
        bounds.check_selection(&files)?;
        let takes_folders_whole = typed.form.has(Trait::Shallow);
        let excepted = takes_folders_whole.then(|| files.excepted_inside(site)).flatten();
        let warnings = Vec::from_iter(excepted.map(|path| {
            format!("A folder goes with all that it holds, so {} is not left out.", site.name(path))
        }));
        alteration.edits(files, &mut edits)?;
        let Finished { changes, headline, notes, trashes } = edits.finish()?;
        let notes = [call.notes, notes].concat();
        Ok(Effects { changes, headline: Some(headline), notes, warnings, trashes, ..Effects::default() })
    })?
}
