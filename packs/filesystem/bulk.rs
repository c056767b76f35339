//! Moving, copying and setting the modes of whatever a selection or a list of names holds.

use std::path::PathBuf;
use std::sync::Arc;

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Found, Obstacle, Selection, Tally, Target};
use crate::disk::{Certainty, Type};
use crate::registry::ModeChange;
use crate::text;

/// Move files and folders into a folder.
#[derive(Command)]
#[command(name = "move", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow)]
#[phrase(
    "move|put|send|bring|pull|take|get|gather|collect|archive|file|go .. to|into|onto {to}, !copy|copies"
)]
#[phrase("move|put|go .. in {to}, !copy|copies|under")]
#[phrase("^ opener? put|file .. in {to}, !copy|copies")]
#[phrase("move|put|send|bring .. {to:folder}, !copy|copies")]
#[phrase("move .. up one_level|a_level|one_folder|to_the_parent?, !to|into", to = "..")]
#[phrase("put .. on {to:folder}, !copy|copies")]
#[phrase("move")]
#[words("move put off out")]
#[example("move the text files to notes", "files --depth 1 --ext txt | move --to notes")]
#[example("files --ext txt --depth 1 | move --to notes")]
#[example("move notes.txt todo.txt --to docs --if-taken number")]
#[refuses("move notes.txt --to todo.txt", "move src --to src/inner", "files / | move --to out")]
pub struct MoveFiles {
    /// What to move, unless a pipe gives it.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ . ..", ask = "Move what?")]
    paths: Vec<ChosenPath>,
    /// The folder to move them into. It is made if it is missing.
    #[flag("--to", ask = "Move to where?")]
    to: TargetPath,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    #[cue("without|not|no|never|dont overwrite|clobber|replace anything|existing? file|ones?", "skip")]
    #[cue("overwrite|replace anything|existing|any? file|ones?", "overwrite")]
    if_taken: Option<Clash>,
}

impl Alteration for MoveFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        transfer("Move", files, &self.to, self.if_taken, edits, Edits::rename)
    }
}

/// Copy files and folders into a folder, with their modes and times.
#[derive(Command)]
#[command(name = "copy", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, keeps_sources)]
#[phrase("copy|backup of? .. to|into|onto {to}")]
#[phrase("copy|backup of? .. in {to}")]
#[phrase("back .. up .. to|into|in {to}")]
#[phrase("copy .. {to:folder}")]
#[phrase("^ copy")]
#[words("copy put make create save keep leave original stay back spare extra")]
#[example("copy the text files to notes", "files --depth 1 --ext txt | copy --to notes")]
#[example("files src --ext rs | copy --to backup")]
#[example("copy src notes.txt --to out")]
#[refuses("copy src --to src", "files /etc | copy --to out")]
pub struct CopyFiles {
    /// What to copy, unless a pipe gives it.
    #[operand(piped, alias = "path", dangerous_targets = "system ~", ask = "Copy what?")]
    paths: Vec<ChosenPath>,
    /// The folder to copy them into. It is made if it is missing.
    #[flag("--to", ask = "Copy to where?")]
    to: TargetPath,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    #[cue("without|not|no|never|dont overwrite|clobber|replace anything|existing? file|ones?", "skip")]
    #[cue("overwrite|replace anything|existing|any? file|ones?", "overwrite")]
    if_taken: Option<Clash>,
}

impl Alteration for CopyFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        transfer("Copy", files, &self.to, self.if_taken, edits, Edits::copy)
    }
}

fn transfer<'a>(
    verb: &str,
    mut files: Selection,
    to: &TargetPath,
    clash: Option<Clash>,
    edits: &mut Edits<'a>,
    put: fn(&mut Edits<'a>, Found, Target) -> Result<(), Obstacle>,
) -> Result<(), Obstacle> {
    let (site, folder): (_, Arc<PathBuf>) = (edits.site, edits.folder(&to.0)?);
    // A walk that went into the destination must not bring back what is filed there.
    let was_walked =
        files.scope.as_ref().is_some_and(|it| !it.starts.iter().any(|start| start.starts_with(&*folder)));
    let is_there = |found: &Found| match was_walked {
        true => {
            found.spot.folder().starts_with(&*folder)
                || found.state.is_folder() && found.spot.path() == *folder
        }
        false => found.spot.folder().as_os_str() == folder.as_os_str() && clash != Some(Clash::Number),
    };
    let all = files.entries.len();
    files.entries.retain(|found| !is_there(found));
    if all > files.entries.len() {
        edits.note(format!(
            "Left out, as already in {}: {}.",
            site.name(&*folder),
            all - files.entries.len()
        ));
    }
    let files = files.outermost();
    let inside = files.contents(site)?;
    edits.expect(files.entries.len())?;
    let mut moved = Tally::default();
    for found in files.drain() {
        if let Some(target) = edits.claim(found.spot.moved_to(&folder), clash)? {
            moved.extend([&found.state]);
            put(edits, found, target)?;
        }
    }
    let goal = if *folder == site.cwd { "this folder".into() } else { site.name(&*folder) };
    edits.headline(format!("{verb} {} to {goal}", moved.holding(inside).in_a_sentence()));
    Ok(())
}

#[derive(Debug, thiserror::Error)]
#[error("{0} would run with its owner's rights. For a set-ID bit, name the one file to `chmod`.")]
struct GainsSetId(String);

/// Set who may read, write or run many files and folders.
#[derive(Command)]
#[command(name = "modes", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, custom)]
#[phrase(
    "chmod|set|change|make|mark|give|add|grant|allow|let|apply|lock|restrict|reset|fix|turn|removing|take|\
     should|must|need|want|ensure|make_sure, !let_me"
)]
#[phrase("write_protect", to = "a-w")]
#[words("permission mode bit flag access able set make change chmod down")]
#[example("make the rust files in src read-only", "files src --kind rust | modes --to a-w")]
#[example("files src --ext rs | modes --files 600")]
#[example("files src --type any | modes --files 640 --folders 750")]
#[refuses("modes notes.txt", "modes notes.txt --files u+s", "files /usr | modes --files 777")]
#[note("A folder's own mode is set, not that of what it holds. Links are left alone.")]
pub struct SetModes {
    /// What to give a mode, unless a pipe gives it.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "Which files?")]
    paths: Vec<ChosenPath>,
    /// The mode for files and folders alike. Among files, a folder keeps a mode that its owner can enter.
    #[flag("--to", ask = "Which mode?")]
    to: Option<Mode>,
    /// The mode for files, in octal or as changes such as `go-w`.
    #[flag("--files")]
    files: Option<Mode>,
    /// The mode for folders.
    #[flag("--folders")]
    folders: Option<Mode>,
}

impl Rules for SetModes {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        match (&self.to, self.files.as_ref().or(self.folders.as_ref())) {
            (None, None) => Err("`modes` needs a mode: `--to`, or `--files`, `--folders` or both.".into()),
            (Some(_), Some(_)) => Err("`modes` takes either `--to`, or `--files` and `--folders`.".into()),
            _ => Ok(()),
        }
    }
}

impl Alteration for SetModes {
    fn edits(&self, mut files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        const SET_ID: u32 = 0o6000;
        const OWNER_ENTERS: u32 = 0o100;
        let [for_files, for_folders] =
            [&self.files, &self.folders].map(|it| ModeChange::parse(&it.as_ref().or(self.to.as_ref())?.0));
        let spares_folders = self.to.is_some() && files.entries.iter().any(|found| !found.state.is_folder());
        // A folder's new mode may shut us out of it, so what it holds comes first.
        files.entries.sort_unstable_by(|one, other| match (one.state.is_folder(), other.state.is_folder()) {
            (true, true) => other.spot.cmp(&one.spot),
            (left, right) => (left, &one.spot).cmp(&(right, &other.spot)),
        });
        let (site, mut changed, mut unchanged) = (edits.site, Tally::default(), 0);
        for found in files.drain() {
            let (old, name) = (found.state.mode, || site.name(found.spot.path()));
            let change = match found.state.kind {
                Type::File => for_files.as_ref(),
                Type::Folder => for_folders
                    .as_ref()
                    .filter(|it| !spares_folders || it.apply(old, true) & OWNER_ENTERS != 0),
                Type::Link | Type::Special => None,
            };
            let Some(change) = change else { continue };
            let (new, is_known) =
                (change.apply(old, found.state.is_folder()), found.state.certainty != Certainty::Guessed);
            if !is_known && !matches!(change, ModeChange::Octal(_)) {
                return Err(Obstacle::Unforeseeable(name()));
            } else if found.state.kind == Type::File && new & !old & SET_ID != 0 {
                return Err(Obstacle::own(GainsSetId(name())));
            } else if is_known && new == old {
                unchanged += 1;
            } else {
                changed.extend([&found.state]);
                edits.set_mode(found, new)?;
            }
        }
        if unchanged > 0 {
            edits.note(format!("Left out, as right already: {unchanged}."));
        }
        let parts = [(changed.files, "file", &self.files), (changed.folders, "folder", &self.folders)];
        let parts = parts.iter().filter(|(count, ..)| *count > 0);
        let parts = parts.filter_map(|(count, noun, mode)| {
            Some(format!("{} to {}", text::count(*count, noun), mode.as_ref().or(self.to.as_ref())?.0))
        });
        edits.headline(format!("Set the mode of {}", parts.collect::<Vec<_>>().join(", and of ")));
        Ok(())
    }
}
