//! Files with the same content: listing them, and trashing all but one of each.

use std::io::{Cursor, Write};
use std::sync::Arc;

use super::*;
use crate::builtin::{Alteration, Audience, Call, Edits, Flow, Found, Obstacle, Query, Selection, Tally};
use crate::text;

choice! {
    pub enum Survivor { Oldest = "oldest", Newest = "newest" }
}

/// So many of the copies that stay are named in the preview.
const NAMED: usize = 4;

/// List the files that have the same content, in groups.
#[derive(Command)]
#[command(name = "duplicates", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = files, gives = text, defaults_here)]
#[phrase("duplicate|identical|duplicated, &file|entry|ones|folder, !line|word|value")]
#[phrase("duplicate|identical|duplicated, &{:kind}, !line|word|value")]
#[phrase("duplicates|dupes, !line|word|value, !{:file}")]
#[phrase("same content, &files")]
#[phrase("exact? copies of each_other|one_another")]
#[phrase("saved|stored|downloaded|have .. twice|more_than_once, !line|word")]
#[words(
    "find look search scan check content exact byte same copies waste space how_much use group \
     even_if_the_names_differ even_if_they_have_different_names with_different_names regardless_of_name \
     under_different_names"
)]
#[example("find duplicate files in src", "files src | duplicates")]
#[example("duplicates src docs")]
#[note("Empty files are left out. Two names of one file, and links, are not copies.")]
#[says("List the files [in {paths} ]that have the same content")]
pub struct Duplicates {
    /// The files and folders to compare, unless a pipe gives them.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

impl Query for Duplicates {
    fn answer(&self, input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let site = call.site;
        let files = match input {
            Flow::Files(files) => files,
            _ => Selection::named(self.paths.iter().map(|path| site.cwd.join(&path.0)), site)?,
        };
        let (groups, mut out) = (twins(files, call)?, Vec::new());
        let mut write = |group: &Vec<Found>| {
            out.extend((!out.is_empty()).then_some(b'\n'));
            if call.audience == Audience::Terminal {
                writeln!(out, "{} copies of {}", group.len(), text::size(group[0].state.size))?;
            }
            group.iter().map(|found| found.spot.path()).try_for_each(|path| match call.audience {
                Audience::Terminal => writeln!(out, "  {}", text::visible(&site.name(path))),
                _ => out.write_all(&[site.relative(&path).as_os_str().as_encoded_bytes(), b"\n"].concat()),
            })
        };
        groups.iter().try_for_each(&mut write).map_err(Obstacle::at(&site.cwd, site))?;
        let wasted = text::size(groups.iter().map(|group| waste(group)).sum());
        let summary = format!("{}. The extra copies take {wasted}.", text::count(groups.len(), "group"));
        call.notes.insert(0, if groups.is_empty() { "No duplicates found.".into() } else { summary });
        Ok(Flow::Text(Box::new(Cursor::new(out))))
    }
}

/// Put the extra copies of files in the trash. One copy of each always stays.
#[derive(Command)]
#[command(name = "dedupe", capability = Trashing, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, defaults_here, keeps_sources, custom)]
#[phrase("delete|clean_up duplicate|identical|duplicated, &file|ones, !line|word|value")]
#[phrase("delete|clean_up duplicate|identical|duplicated, &{:kind}, !line|word|value")]
#[phrase("delete|clean_up duplicates|dupes, !line|word|value, !{:file}")]
#[phrase("delete|clean_up extra|redundant|duplicate|spare copies")]
#[phrase(
    "find duplicate|identical .. and delete them|extras|extra_ones|extra_copies, !line|word|value, !{:file}"
)]
#[phrase("move|put|send duplicate|identical .. to|into|in trash, !line|word|value")]
#[phrase("^ opener? dedupe|deduplicate|dedup, !line|word|value, !{:file}")]
#[words(
    "copy copies exact identical duplicate keep_one keep_one_copy keep_one_of_each keep_one_copy_of_each \
     of_each"
)]
#[example("delete the duplicate files in src, keeping the newest", "files src | dedupe --keep newest")]
#[example("dedupe src docs --keep-in src")]
#[refuses("dedupe ~", "files / | dedupe")]
#[note("Each copy is compared, byte by byte, with the one that stays just before it goes.")]
pub struct Dedupe {
    /// The files and folders to compare, unless a pipe gives them.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "Where are the duplicates?")]
    paths: Vec<ChosenPath>,
    /// Which copy stays. Of two that are equally old, the one with the shorter name does.
    #[flag("--keep", default = "oldest")]
    #[cue("keep|leave newest copy|one|version|file? of_each?", "newest")]
    #[cue("keep|leave oldest|original|first copy|one|version|file? of_each?", "oldest")]
    keep: Survivor,
    /// Every copy in this folder stays, and only those outside it go.
    #[flag("--keep-in")]
    #[cue("keep|leave copies|copy|ones|one|those|version? in {:folder}")]
    keep_in: Option<ReadPath>,
}

impl Rules for Dedupe {
    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        let is_unheard = said("newest|newer") && self.keep != Survivor::Newest
            || said("keep_in|ones_in|copies_in|copy_in|one_in") && said("keep") && self.keep_in.is_none();
        is_unheard.then(|| "Which copy stays? Say “keep the newest”, or “keep the ones in” a folder.".into())
    }
}

impl Alteration for Dedupe {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let site = edits.site;
        let home = self.keep_in.as_ref().map(|folder| site.disk.resolve(&site.cwd.join(&folder.0)));
        if let Some(home) = home.as_ref().filter(|home| !site.is_folder(home)) {
            return Err(Obstacle::NoFolder(site.name(home)));
        }
        let is_home = |found: &Found| home.as_ref().is_some_and(|home| found.spot.folder().starts_with(home));
        let (mut extra, mut kept, mut homeless) = (Tally::default(), Vec::new(), 0);
        for mut group in edits.asking(|call| twins(files, call))? {
            let sign = if self.keep == Survivor::Oldest { 1 } else { -1 };
            group.sort_by_key(|it| {
                (!is_home(it), sign * it.state.modified.0, sign * it.state.modified.1, it.spot.name().len())
            });
            if home.is_some() && !is_home(&group[0]) {
                homeless += 1;
                continue;
            }
            let twin = Arc::new(group.remove(0).spot.path());
            group.retain(|found| !is_home(found));
            kept.extend((!group.is_empty()).then(|| site.name(&*twin)));
            extra.extend(group.iter().map(|found| &found.state));
            group.into_iter().try_for_each(|found| edits.trash_copy(found, &twin))?;
        }
        if homeless > 0 {
            edits.note(format!(
                "Left alone, with no copy in the folder to keep: {}.",
                text::count(homeless, "group")
            ));
        }
        if kept.is_empty() {
            edits.answer("No extra copies were found".into());
            return Ok(());
        }
        let more = kept.split_off(kept.len().min(NAMED)).len();
        kept.extend((more > 0).then(|| format!("and {more} more")));
        edits.headline(format!("Trash extra copies: {extra}"));
        edits.note(format!("These stay: {}.", kept.join(", ")));
        edits.note("No space is freed yet. `trash --empty` does that.".into());
        Ok(())
    }
}
