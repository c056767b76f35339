use super::*;
use crate::builtin::{Alteration, Edits, Obstacle, Selection, Trash};
use crate::git::Repository;

#[derive(Pack)]
#[pack(id = "trash", extends = Filesystem)]
pub struct TrashPack;

/// Put files and folders in the desktop's trash, from where they can be had back.
#[derive(Capability)]
#[capability(id = "trash", label = "Trash", pack = TrashPack)]
pub struct Trashing;

#[derive(Debug, thiserror::Error)]
enum TrashError {
    #[error("The trash holds nothing that OTerminus put there.")]
    NothingOfOurs,
    #[error("{0} is in the trash already. `trash --empty` removes what OTerminus put there.")]
    Trashed(String),
}

/// Put files and folders in the trash, or empty it.
#[derive(Command)]
#[command(name = "trash", capability = Trashing, risk = write, maturity = structured, builtin, gives = edits)]
#[command(custom)]
#[refuses("trash ~", "trash .", "trash /usr", "files ~ | trash", "files / --ext txt | trash")]
#[note(
    "It is the freedesktop.org trash, which file managers on Linux and `trash-restore` read. Finder does not."
)]
pub enum TrashFiles {
    /// Put files and folders in the trash.
    #[form(takes = files, shallow)]
    #[phrase(
        "move|put|send|throw|drop .. to|into|in trash|recycle_bin|recycling_bin|the_bin|garbage|wastebasket \
         can|bin?"
    )]
    #[phrase("throw|toss|clear|clean .. away|out")]
    #[phrase("delete, !delete {:extension} extension|ending|suffix $")]
    #[phrase("want|need .. gone")]
    #[phrase("^ opener? bin|toss|scrap")]
    #[phrase("^ opener? drop, !to|into|onto|in|on")]
    #[phrase("^ opener? emptying, !{:file}, !trash|screen|terminal|files|folders|directories")]
    #[words("delete")]
    #[example("delete the log files", "files --depth 1 --kind log | trash")]
    #[example("files --ext log | trash")]
    #[example("trash todo.txt docs")]
    Put {
        /// What to trash, unless a pipe gives it. A folder goes with all that it holds.
        #[operand(piped, alias = "path", dangerous_targets = "system ~ . ..", ask = "Trash what?")]
        paths: Vec<ChosenPath>,
    },
    /// Remove for good what OTerminus put in the trash, and free its space.
    #[form(takes = nothing, irreversible)]
    #[phrase("emptying|purge trash|recycle_bin|recycling_bin|wastebasket can|bin?")]
    #[example("empty the trash", "trash --empty")]
    Empty {
        /// Empty it. What other programs put there stays.
        #[flag("--empty", selects)]
        empty: bool,
    },
}

impl Rules for TrashFiles {
    fn doubt(&self, said: &dyn Fn(&str) -> bool, site: &Site) -> Option<String> {
        let is_in_a_repository = || Repository::around(&site.cwd).is_ok_and(|around| !around.is_empty());
        (said("discard") && is_in_a_repository()).then(|| {
            "Is the file to go, or only its edits? Say “delete”, or “discard the changes to”.".into()
        })
    }
}

impl Alteration for TrashFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        match self {
            Self::Put { .. } => put(files.outermost(), edits),
            Self::Empty { .. } => empty(edits),
        }
    }
}

fn put(files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
    let (site, home) = (edits.site, Trash::home(edits.site));
    if let Some(found) = files.entries.iter().find(|found| Trash::holds(&found.spot.path(), &home)) {
        return Err(Obstacle::own(TrashError::Trashed(site.name(found.spot.path()))));
    }
    edits.headline(format!("Trash {}", files.tally().holding(files.contents(site)?)));
    edits.note("No space is freed yet. `trash --empty` does that.".into());
    edits.expect(files.entries.len())?;
    files.drain().try_for_each(|found| edits.trash(found))
}

fn empty(edits: &mut Edits) -> Result<(), Obstacle> {
    let site = edits.site;
    if !site.disk.is_real() {
        return Err(Obstacle::Unforeseeable("the trash".into()));
    }
    let entries: Vec<_> = Trash::all(site).iter().flat_map(|trash| trash.ours(site)).collect();
    if entries.is_empty() {
        return Err(Obstacle::own(TrashError::NothingOfOurs));
    }
    let there = Selection::named(entries.iter().filter(|entry| site.exists(entry)).cloned(), site)?;
    edits.headline(format!(
        "Remove from the trash for good: {}",
        there.tally().holding(there.contents(site)?)
    ));
    edits
        .note("Each change that put something in the trash leaves the undo journal, with its copies.".into());
    entries.iter().try_for_each(|entry| edits.purge(entry))
}
