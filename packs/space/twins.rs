//! Finds the files that have the same bytes: by size, then by their start, then by all of them.

use std::collections::HashSet;
use std::io::{self, Read};

use rayon::prelude::*;

use super::*;
use crate::builtin::{Call, Found, Obstacle, Selection};
use crate::disk::{self, Certainty, Type};
use crate::text;
use crate::watch::{Meter, Work};

/// Most files of one size differ within this many bytes.
const START: u64 = 4 << 10;

/// Groups of two or more, each in the order of its paths, and the most wasteful first. Empty files
/// are in none, and a file with several names is there once.
pub fn twins(files: Selection, call: &mut Call) -> Result<Vec<Vec<Found>>, Obstacle> {
    let (site, mut seen) = (call.site, HashSet::new());
    let mut files = opened(files, None, call)?.entries;
    files.retain(|found| found.state.kind == Type::File);
    if let Some(new) = files.iter().find(|found| found.state.certainty != Certainty::Seen) {
        return Err(Obstacle::Unforeseeable(site.name(new.spot.path())));
    }
    files.retain(|found| found.state.size > 0 && seen.insert(found.state.identity));
    let mut groups = alike(files.into_iter().map(|found| (found.state.size, found)).collect());
    let (meter, mut unreadable) = (site.watch.meter(Work::Looking, None), 0);
    for (least, most) in [(0, START), (START, u64::MAX)] {
        let (open, settled): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group[0].state.size > least);
        let key = |found: Found| Some(((found.state.size, hash(&found, most, site, &meter).ok()?), found));
        let keyed = disk::on_every_core(|| open.into_par_iter().flatten().map(key).collect::<Vec<_>>());
        let keyed = site.watch.check().and(keyed).map_err(Obstacle::at(&site.cwd, site))?;
        unreadable += keyed.iter().filter(|it| it.is_none()).count();
        groups = settled.into_iter().chain(alike(keyed.into_iter().flatten().collect())).collect();
    }
    call.notes
        .extend((unreadable > 0).then(|| format!("{} could not be read.", text::count(unreadable, "file"))));
    groups.sort_by(|one, other| waste(other).cmp(&waste(one)).then_with(|| one[0].spot.cmp(&other[0].spot)));
    Ok(groups)
}

/// What all but one of them take.
pub fn waste(group: &[Found]) -> u64 {
    group.iter().skip(1).map(|found| found.state.size).sum()
}

fn alike<K: Ord>(mut keyed: Vec<(K, Found)>) -> Vec<Vec<Found>> {
    keyed.sort_unstable_by(|one, other| (&one.0, &one.1.spot).cmp(&(&other.0, &other.1.spot)));
    let groups = keyed.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|(_, found)| found.clone()).collect()).collect()
}

fn hash(found: &Found, most: u64, site: &Site, meter: &Meter) -> io::Result<[u8; 32]> {
    meter.add(1)?;
    let file = disk::open_file(&site.disk.origin(&found.spot.path()).unwrap_or_default())?;
    Ok(blake3::Hasher::new().update_reader(meter.reading(file.take(most)))?.finalize().into())
}
