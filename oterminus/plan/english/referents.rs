//! What a step leaves for the words of the next one to point at.

use std::path::Path;

use super::slots::places::join;
use crate::meaning::{Call, Entry, Files, Meaning, Order, Referents};
use crate::packs;
use crate::registry::{Risk, Site, Use};

/// So many paths of earlier steps and requests can be pointed at.
const MAX_PATHS: usize = 16;

/// It is worked out before the step runs, while the files are where the step finds them.
pub fn after(meaning: &Meaning, before: &Referents, site: &Site) -> Referents {
    let mut next =
        Referents { last: Some(meaning.clone()), paths: before.paths.clone(), ..Referents::default() };
    match meaning {
        Meaning::Files(files, answer) => {
            next.paths.extend(files.places.iter().map(|place| (place.clone(), true)));
            let is_own = files.named.is_empty() && files.source.is_none();
            let (reach, entry) = (files.reach_of(*answer), files.entry.unwrap_or(Entry::Any));
            // No selection ranks folders by size, so none says which of them were shown.
            let ranks_folders = entry != Entry::File
                && matches!(files.order, Some(Order::Largest | Order::Smallest))
                && files.limit.is_some()
                && is_own;
            next.files = (!ranks_folders).then(|| Files {
                reach: is_own.then_some(reach),
                entry: Some(entry),
                ..files.clone()
            });
        }
        Meaning::Lines(lines) => {
            next.paths.extend(lines.files.named.iter().map(|path| (path.clone(), false)));
            next.thing = lines.files.named.first().filter(|_| lines.files.named.len() == 1).cloned();
        }
        Meaning::Rows(inquiry) => {
            next.paths.extend(inquiry.paths.iter().chain(&inquiry.save).map(|path| (path.clone(), false)));
            next.thing =
                inquiry.save.clone().or(inquiry.paths.first().filter(|_| inquiry.paths.len() == 1).cloned());
        }
        Meaning::Value { path, .. } => {
            next.paths.push((path.clone(), false));
            next.thing = Some(path.clone());
        }
        Meaning::Call(call) => _ = after_a_call(call, site, &mut next),
    }
    next.paths.drain(..next.paths.len().saturating_sub(MAX_PATHS));
    next
}

fn after_a_call(call: &Call, site: &Site, next: &mut Referents) -> Option<()> {
    let form = packs::form_of(call)?;
    let usage = |name: &str| form.fields.iter().find(|field| field.name == name)?.path_use();
    let paths: Vec<(Use, &String)> =
        call.values.iter().filter_map(|(name, path)| Some((usage(name)?, path))).collect();
    let named = || {
        Files::named(
            paths.iter().filter(|(usage, _)| usage.is_input()).map(|(_, path)| (*path).clone()).collect(),
        )
    };
    let sources = call.files.clone().unwrap_or_else(named);
    let known = next.paths.clone();
    let is_folder = |path: &String| site.is_folder(path) || known.contains(&(path.clone(), true));
    let each = || {
        if sources.is_narrowed() || sources.named.is_empty() {
            packs::list(&sources, site).unwrap_or_default()
        } else {
            sources.named.clone()
        }
    };
    let output = paths.iter().rfind(|(usage, _)| !usage.is_input());
    let goes_into_a_folder = output.is_some_and(|(usage, path)| match usage {
        Use::Target => !form.has(crate::registry::Trait::Packs),
        Use::Destination => is_folder(path),
        _ => false,
    });
    let results: Vec<String> = match output {
        Some((_, folder)) if goes_into_a_folder => each()
            .iter()
            .filter_map(|path| Some(join(folder, Path::new(path).file_name()?.to_str()?)))
            .collect(),
        Some(_) => packs::outputs(call, site),
        None => packs::successors(call, each, site),
    };
    next.paths
        .extend(sources.places.iter().chain(&sources.named).map(|path| (path.clone(), is_folder(path))));
    let makes_folder = |usage: &Use| {
        goes_into_a_folder
            || matches!(usage, Use::MakeFolder | Use::UnpackInto)
            || *usage == Use::Destination && sources.named.iter().any(is_folder)
    };
    if let Some((usage, path)) = output {
        next.paths.push((
            if goes_into_a_folder { (*path).clone() } else { results.last()?.clone() },
            makes_folder(usage),
        ));
    }
    let are_kept = form.has(crate::registry::Trait::KeepsSources)
        || paths.iter().any(|(usage, _)| matches!(usage, Use::Copy | Use::Pack));
    let is_copy =
        are_kept && (goes_into_a_folder || output.is_some_and(|(usage, _)| *usage == Use::Destination));
    let only = |paths: &[String]| paths.first().filter(|_| paths.len() == 1).cloned();
    next.paths.splice(
        ..0,
        results
            .iter()
            .filter(|_| results.len() == 1)
            .map(|path| (path.clone(), sources.named.iter().any(is_folder))),
    );
    next.thing =
        if is_copy { None } else { only(&results).or(only(&sources.named).filter(|_| results.is_empty())) };
    if goes_into_a_folder && results.len() > 1 {
        next.thing = output.map(|(_, folder)| (*folder).clone());
    }
    // What a question shows of its files is seldom all of them.
    let has_sources = if call.files.is_some() { form.risk > Risk::Safe } else { !sources.named.is_empty() };
    next.copies = (is_copy && !results.is_empty()).then(|| Files::named(results.clone()));
    next.files = if has_sources && (are_kept || results.is_empty()) {
        Some(sources)
    } else {
        (!results.is_empty()).then(|| Files::named(results))
    };
    Some(())
}
