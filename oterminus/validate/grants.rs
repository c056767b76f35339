//! What the sandbox lets a step do.

use std::path::PathBuf;

use super::operands::Operands;
use super::stage::Stage;
use crate::builtin::Builtin;
use crate::disk::{self, Change, Manner, Toolbox};
use crate::forecast::Forecast;
use crate::registry::{Mark, Site, Trait, Use, Writer};
use crate::sandbox::{self, Grants, Rights};

/// What these stages need, to make these changes.
pub fn grants(stages: &[Stage], changes: &[Change], site: &Site) -> Grants {
    Grants { readable: readable(stages, site), ..to_change(stages, changes, site) }
}

/// For an agent the home is closed, but for the roots and what the programs need. Our own applier
/// reads only what its changes name, which may be the trash.
fn readable(stages: &[Stage], site: &Site) -> Option<Vec<PathBuf>> {
    let is_applied = matches!(stages.last()?.builtin(), Some(Builtin::Alteration(_)));
    let agent = site.agent.as_ref().filter(|_| !is_applied)?;
    let programs = stages.iter().filter(|stage| stage.builtin().is_none());
    let needed = programs.flat_map(|stage| {
        let program = stage.argv.first().and_then(|name| disk::find_program(name));
        program.into_iter().chain(stage.command.personal_files(site))
    });
    sandbox::all_but(&site.home, agent.roots.iter().cloned().chain(needed))
}

fn to_change(stages: &[Stage], changes: &[Change], site: &Site) -> Grants {
    if let Some(grants) = stages.last().and_then(|stage| for_git(stage.forecast.as_ref()?, changes)) {
        return grants;
    }
    let typed = || stages.iter().map(|stage| &stage.typed);
    let sets_mode = |change: &Change| change.mode.is_some() || change.manner == Manner::Purge;
    // A copy of a folder is kept open while it is filled, and then given its mode.
    let copies_folder =
        |change: &Change| change.is_folder() && change.source.is_some() && change.from().is_none();
    let grants = Grants {
        metadata: stages.iter().any(|it| it.typed.sets_metadata() || it.command.sets_metadata(site))
            || changes.iter().any(|change| sets_mode(change) || copies_folder(change)),
        link_sources: typed().flat_map(|typed| link_sources(typed, site)).collect(),
        network: typed().any(|typed| typed.form.has(Trait::Network)),
        ..Grants::new(changes, &site.disk)
    };
    let is_toolbox =
        |stage: &Stage| stage.builtin().is_none() && stage.argv.first().and_then(Toolbox::behind).is_some();
    if !changes.is_empty() && stages.iter().any(is_toolbox) { for_a_toolbox(grants) } else { grants }
}

/// Its programs set the mode of what they make, and open a file for writing to learn whether they
/// should ask before they remove it.
fn for_a_toolbox(mut grants: Grants) -> Grants {
    grants.metadata |= grants.rights.make_files || grants.rights.make_folders;
    grants.rights.write |= grants.rights.remove;
    grants
}

/// Git may write in its own folders, and in the work tree if it is to change a file there.
fn for_git(forecast: &Forecast, changes: &[Change]) -> Option<Grants> {
    let layout = &forecast.repository()?.layout;
    let tree = (!changes.is_empty()).then_some(&layout.top);
    let folders: Vec<_> = tree.into_iter().chain([&layout.common, &layout.git_dir]).collect();
    let is_covered = |at: usize| folders[..at].iter().any(|above| folders[at].starts_with(above));
    Some(Grants {
        folders: (0..folders.len()).filter(|at| !is_covered(*at)).map(|at| folders[at].clone()).collect(),
        rights: Rights { write: true, make_files: true, make_folders: true, remove: true },
        metadata: true,
        ..Grants::default()
    })
}

fn link_sources(typed: &Writer, site: &Site) -> Vec<PathBuf> {
    let operands = Operands::new(typed, site);
    let linked = operands.iter().filter(|(usage, _)| *usage == Use::Link && !typed.has(Mark::Symbolic));
    linked
        .filter_map(|(_, path)| Some(site.disk.resolve_entry(path).parent()?.into()))
        .filter(|it: &PathBuf| it.is_dir())
        .collect()
}
