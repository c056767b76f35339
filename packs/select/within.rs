//! `files`, for a built-in that is given a folder and wants what it holds.

use std::collections::HashSet;
use std::path::Path;

use super::*;
use crate::builtin::{Builtin, Call, Flow, Obstacle, Selection};
use crate::registry::Args;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Unselectable(String);

/// What `files` gives for these places and flags.
pub fn select(places: &[&Path], flags: &[&str], call: &mut Call) -> Result<Selection, Obstacle> {
    let mut args = Args::selected(&<Files as HasSpec>::SPEC.forms[0]);
    places.iter().for_each(|place| args.push(0, place));
    let command = args.apply(flags, "").and_then(|()| args.build());
    let command = command.map_err(|fault| Obstacle::own(Unselectable(fault.to_string())))?;
    match Builtin::answer_all(&Vec::from_iter(command.builtin()), call)? {
        Flow::Files(files) => Ok(files),
        _ => Ok(Selection::default()),
    }
}

/// Named paths, with each folder among them replaced by its files down to this depth. A selection
/// that a walk made is complete as it is.
pub fn opened(files: Selection, depth: Option<u32>, call: &mut Call) -> Result<Selection, Obstacle> {
    let is_folder = |found: &crate::builtin::Found| call.site.disk.is_folder(&found.spot.path());
    if files.scope.is_some() || !files.entries.iter().any(is_folder) {
        return Ok(files);
    }
    let (folders, named): (Vec<_>, Vec<_>) = files.drain().partition(is_folder);
    let folders: Vec<_> = folders.iter().map(|found| found.spot.path()).collect();
    let depth = depth.map(|depth| depth.to_string());
    let flags: Vec<&str> = depth.iter().flat_map(|depth| ["--depth", depth]).collect();
    let mut inside = select(&Vec::from_iter(folders.iter().map(AsRef::as_ref)), &flags, call)?;
    if !named.is_empty() {
        let spots: HashSet<_> = named.iter().map(|found| &found.spot).collect();
        inside.entries.retain(|found| !spots.contains(&found.spot));
        inside.entries.splice(..0, named);
    }
    Ok(inside)
}
