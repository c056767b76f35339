//! Finds the files that an editor would change, and writes into them.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::*;
use crate::builtin::{Edits, Found, Obstacle, Selection, Tally};
use crate::disk::{self, Content, Recipe, Revision, Type};
use crate::text;
use crate::watch::{Meter, Work};

/// A file is edited in memory.
pub const MAX_EDITED_BYTES: u64 = 256 << 20;
/// A NUL so near the start settles that a file is binary, and spares reading the rest.
const GLANCE: u64 = 64 << 10;

/// Why a file is left out. Each completes "Left out, as …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
enum Skip {
    #[error("ignored by git")]
    Ignored,
    #[error("binary")]
    Binary,
    #[error("not UTF-8 or UTF-16, which text with accents needs")]
    UnknownEncoding,
    #[error("larger than {}", text::size(MAX_EDITED_BYTES))]
    TooLarge,
    #[error("unreadable")]
    Unreadable,
    #[error("no plain file")]
    NoFile,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is not edited, as it is {1}.")]
struct Unedited(String, Skip);

impl From<Unfit> for Skip {
    fn from(unfit: Unfit) -> Self {
        if unfit == Unfit::Binary { Self::Binary } else { Self::UnknownEncoding }
    }
}

pub fn rewrite(files: Selection, editor: Editor, edits: &mut Edits) -> Result<(), Obstacle> {
    let (site, editor, mut skips) = (edits.site, Arc::new(editor), BTreeMap::new());
    let is_one =
        files.scope.is_none() && matches!(&files.entries[..], [only] if !site.is_folder(only.spot.path()));
    let files = candidates(files, &mut skips, edits)?;
    let origin = |found: &Found| site.disk.origin(&found.spot.path());
    if let Some(new) = files.iter().find(|found| !site.disk.is_real() && origin(found).is_none()) {
        return Err(Obstacle::Unforeseeable(site.name(new.spot.path())));
    }
    let meter = site.watch.meter(Work::Looking, Some(files.len()));
    let examine = |buffer: &mut Vec<u8>, found: &Found| {
        meter.add(1).map_err(|_| Skip::Unreadable)?;
        load(&origin(found).unwrap_or_default(), found.state.size, buffer)?;
        Ok::<_, Skip>(editor.edit(buffer)?.map(|(new, count)| (new.len() as u64, count)))
    };
    let results = disk::on_every_core(|| files.par_iter().map_init(Vec::new, examine).collect::<Vec<_>>());
    let results = site.watch.check().and(results).map_err(Obstacle::at(&site.cwd, site))?;

    let (mut searched, mut changed, mut total, mut seen) = (0, 0, 0, HashSet::new());
    for (found, result) in disk::drain(files).zip(results) {
        searched += usize::from(result.is_ok());
        match result {
            Err(skip) if is_one => return Err(Obstacle::own(Unedited(site.name(found.spot.path()), skip))),
            Err(skip) => *skips.entry(skip).or_default() += 1,
            // A file with two names is edited once.
            Ok(Some((bytes, count))) if is_first_name(&found, &mut seen) => {
                (changed, total) = (changed + 1, total + count);
                let origin = origin(&found).unwrap_or_default();
                edits.rewrite(found, bytes, Recipe::new(Rewrite { editor: Arc::clone(&editor), origin }))?;
            }
            Ok(_) => {}
        }
    }
    note(skips, edits);
    let verb = if editor.replace.is_some() { "Replace" } else { "Edit" };
    match changed {
        0 => edits.answer(format!("No match in {}, so nothing changes", text::count(searched, "file"))),
        _ => edits.headline(format!("{verb} {} in {}", editor.summary(total), text::count(changed, "file"))),
    }
    Ok(())
}

pub fn truncate(files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
    let (mut skips, mut seen, recipe) = (BTreeMap::new(), HashSet::new(), Recipe::new(Nothing));
    let mut files = candidates(files, &mut skips, edits)?;
    files.retain(|it| {
        (it.state.size > 0 || it.state.certainty == disk::Certainty::Guessed) && is_first_name(it, &mut seen)
    });
    note(skips, edits);
    match files.iter().map(|found| &found.state).collect::<Tally>() {
        none if none.entries() == 0 => edits.answer("There is nothing in it to remove".into()),
        tally => edits.headline(format!("Empty {tally}")),
    }
    files.into_iter().try_for_each(|found| edits.rewrite(found, 0, recipe.clone()))
}

/// What an earlier step is yet to make has no identity.
fn is_first_name(found: &Found, seen: &mut HashSet<(u64, u64)>) -> bool {
    found.state.certainty != disk::Certainty::Seen || seen.insert(found.state.identity)
}

fn note(skips: BTreeMap<Skip, usize>, edits: &mut Edits) {
    for (skip, count) in skips.into_iter().filter(|(_, count)| *count > 0) {
        edits.note(format!("Left out, as {skip}: {}.", text::count(count, "file")));
    }
}

/// The plain files. A link that is named stands for what it leads to.
fn candidates(
    mut files: Selection,
    skips: &mut BTreeMap<Skip, usize>,
    edits: &mut Edits,
) -> Result<Vec<Found>, Obstacle> {
    let site = edits.site;
    if files.scope.is_none() {
        files =
            Selection::named(files.entries.iter().map(|found| site.disk.resolve(&found.spot.path())), site)?;
    }
    let Selection { mut entries, scope } = edits.asking(|call| opened(files, None, call))?;
    entries.retain(|found| !found.state.is_folder());
    let mut leave_out = |skip, is_kept: &mut dyn FnMut(&Found) -> bool| {
        let all = entries.len();
        entries.retain(is_kept);
        *skips.entry(skip).or_default() += all - entries.len();
    };
    leave_out(Skip::NoFile, &mut |found| found.state.kind == Type::File);
    for start in scope.iter().flat_map(|scope| &scope.starts) {
        let mut walk = ignore::WalkBuilder::new(start);
        for mut rules in walk.hidden(false).ignore(false).build_matchers() {
            leave_out(Skip::Ignored, &mut |found| {
                !found
                    .spot
                    .path()
                    .strip_prefix(start)
                    .is_ok_and(|below| rules.matched(below, false).is_ignore())
            });
        }
    }
    Ok(entries)
}

fn load(path: &Path, size: u64, buffer: &mut Vec<u8>) -> Result<(), Skip> {
    let file = disk::open_file(path).map_err(|_| Skip::Unreadable)?;
    let read = |most: u64, buffer: &mut Vec<u8>| {
        (&file).take(most).read_to_end(buffer).map_err(|_| Skip::Unreadable)
    };
    buffer.clear();
    buffer.reserve(size.min(GLANCE) as usize + 1);
    if (read(GLANCE, buffer)? as u64) < GLANCE {
        Ok(())
    } else if encoding_rs::Encoding::for_bom(buffer).is_none() && buffer.contains(&0) {
        Err(Skip::Binary)
    } else if size > MAX_EDITED_BYTES {
        Err(Skip::TooLarge)
    } else {
        read(MAX_EDITED_BYTES, buffer).map(drop)
    }
}

struct Rewrite {
    editor: Arc<Editor>,
    /// Where the file can be read before the plan runs.
    origin: PathBuf,
}

impl Content for Rewrite {
    fn write(&self, _source: Option<&Path>, file: &mut File, _meter: &Meter) -> io::Result<()> {
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        let Ok(Some((new, _))) = self.editor.edit(&old) else {
            return Err(io::Error::other("it has changed since the preview"));
        };
        // What makes it longer goes first, so that a full disk leaves it as it was.
        let (over, past) = new.split_at(new.len().min(old.len()));
        file.write_all_at(past, old.len() as u64)
            .or_else(|error| file.set_len(old.len() as u64).and(Err(error)))?;
        file.write_all_at(over, 0)?;
        file.set_len(new.len() as u64)
    }

    fn revision(&self) -> Option<Revision> {
        let old = std::fs::read(&self.origin).ok()?;
        let (new, count) = self.editor.edit(&old).ok()??;
        let shown =
            |bytes: &[u8]| Some(String::from_utf8_lossy(&Decoded::new(bytes).ok()?.text).into_owned());
        Some(Revision { summary: self.editor.summary(count), old: shown(&old)?, new: shown(&new)? })
    }
}

struct Nothing;

impl Content for Nothing {
    fn write(&self, _source: Option<&Path>, file: &mut File, _meter: &Meter) -> io::Result<()> {
        file.set_len(0)
    }
}
