//! The edits that a built-in change asks for. Asking writes nothing.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::call::{Audience, Call};
use super::obstacle::Obstacle;
use super::target::{Clash, Target, Targets};
use super::trash::Trash;
use crate::disk::{
    self, Change, ChangeKind, Folders, Found, MAX_ENTRIES, Manner, Recipe, Spot, State, TooMany, Type,
};
use crate::site::Site;
use crate::text;

/// A list of edits in the making, in the order that they will be carried out.
pub struct Edits<'a> {
    pub site: &'a Site,
    /// What the pipe gave to a change that takes rows.
    pub rows: Option<crate::rows::Rows>,
    private: &'a [PathBuf],
    finished: Finished,
    pub(super) targets: Targets,
    folders: Folders,
    /// The folders that are to be made.
    made: HashSet<OsString>,
    /// What was last worked out for a source's folder, which its neighbours share.
    last_crossing: Option<(Spot, Spot, bool)>,
    last_trash: Option<(Spot, Arc<PathBuf>)>,
    /// The next edit builds on those so far.
    waits: bool,
    is_an_answer: bool,
}

/// All that a built-in change has asked for.
#[derive(Default)]
pub struct Finished {
    pub changes: Vec<Change>,
    /// The preview's first line.
    pub headline: String,
    pub notes: Vec<String>,
    /// Those that must exist before the edits are made.
    pub trashes: Vec<Trash>,
}

impl<'a> Edits<'a> {
    /// `private` is as in `Call`.
    pub fn new(site: &'a Site, private: &'a [PathBuf]) -> Self {
        let (finished, targets, folders, made, last_crossing, last_trash, waits, is_an_answer) =
            Default::default();
        Self {
            site,
            rows: None,
            private,
            finished,
            targets,
            folders,
            made,
            last_crossing,
            last_trash,
            waits,
            is_an_answer,
        }
    }

    /// Puts a question that the change depends on, and keeps its notes for the preview.
    pub fn asking<T>(&mut self, ask: impl FnOnce(&mut Call) -> T) -> T {
        let mut call =
            Call { site: self.site, audience: Audience::Change, private: self.private, notes: Vec::new() };
        let answer = ask(&mut call);
        self.finished.notes.append(&mut call.notes);
        answer
    }

    /// Says that there is nothing to change, where that is an answer and no fault.
    pub fn answer(&mut self, line: String) {
        self.is_an_answer = true;
        self.headline(line);
    }

    /// What is asked for next may touch the paths of the edits so far.
    pub fn wait(&mut self) {
        self.waits = true;
    }

    /// Says the whole change in one line, such as "Move 54 files, 1.2 GiB, to Papers".
    pub fn headline(&mut self, line: String) {
        self.finished.headline = line;
    }

    /// Adds a sentence to the preview.
    pub fn note(&mut self, sentence: String) {
        self.finished.notes.push(sentence);
    }

    /// Says how many entries are to come, so that too many are refused before they fill the memory.
    pub fn expect(&mut self, entries: usize) -> Result<(), Obstacle> {
        if entries > MAX_ENTRIES {
            return Err(TooMany.into());
        }
        self.targets.reserve(entries);
        Ok(())
    }

    /// The resolved path of a folder, which is made if it is missing.
    pub fn folder(&mut self, path: &Path) -> Result<Arc<PathBuf>, Obstacle> {
        let site = self.site;
        let folder = site.disk.resolve(&site.cwd.join(path));
        let mut missing = Vec::new();
        for above in folder.ancestors().take_while(|above| !self.made.contains(above.as_os_str())) {
            match site.disk.state(above).map_err(Obstacle::at(above, site))? {
                Some(state) if state.is_folder() => break,
                Some(_) => return Err(Obstacle::NotAFolder(site.name(above))),
                None => missing.push(above),
            }
        }
        for path in missing.into_iter().rev() {
            self.made.insert(path.into());
            let spot = self.folders.spot(path);
            self.claim(spot.clone(), None)?;
            self.push(Change::create(Manner::Exact, spot, Type::Folder, 0))?;
        }
        Ok(Arc::new(folder))
    }

    /// Asks for a name. `None` means that the entry is left out: it is skipped, or the whole change
    /// will be refused once all the taken names are known.
    pub fn claim(&mut self, wanted: Spot, clash: Option<Clash>) -> Result<Option<Target>, Obstacle> {
        let is_bare = self.made.contains(wanted.folder().as_os_str());
        self.targets.claim(wanted, clash, is_bare, self.site)
    }

    pub fn rename(&mut self, found: Found, target: Target) -> Result<(), Obstacle> {
        self.relocate(found, target, Manner::Exact)
    }

    /// Copies a file, a link, or a folder with all that it holds. Modes and times are kept.
    pub fn copy(&mut self, found: Found, target: Target) -> Result<(), Obstacle> {
        self.check_apart(&found, &target)?;
        self.copy_tree(found, target, false).map(drop)
    }

    /// Makes a file. One that has a `source` gets its mode and time.
    pub fn write(&mut self, target: Target, source: Option<&Found>, recipe: &Recipe) -> Result<(), Obstacle> {
        let change = Change {
            source: source.map(|found| found.spot.clone()),
            recipe: Some(recipe.clone()),
            mode: source.map(|found| copied_mode(&found.state)),
            ..arrival(target, Type::File, 0)
        };
        self.push(change)
    }

    /// Makes a file or a link that has no source on the disk.
    pub fn create(
        &mut self,
        target: Target,
        entry: Type,
        bytes: u64,
        mode: u32,
        recipe: Recipe,
    ) -> Result<(), Obstacle> {
        self.push(Change { recipe: Some(recipe), mode: Some(mode as u16), ..arrival(target, entry, bytes) })
    }

    /// Gives a second name to a file that these edits make.
    pub fn link(&mut self, target: Target, file: Spot) -> Result<(), Obstacle> {
        let Target { spot, displaced } = target;
        if let Some(displaced) = displaced {
            self.push(Change::to(ChangeKind::Overwrite, Manner::Displace, spot.clone(), displaced))?;
        }
        self.push(Change { source: Some(file), ..Change::create(Manner::Link, spot, Type::File, 0) })
    }

    /// Gives a folder its mode, and the recipe's time, if these edits make it. Ask once it is full.
    pub fn finish_folder(&mut self, folder: &Path, mode: u32, recipe: Recipe) -> Result<(), Obstacle> {
        if !self.made.contains(folder.as_os_str()) {
            return Ok(());
        }
        let change = Change::create(Manner::Exact, self.folders.spot(folder), Type::Folder, 0).implied();
        self.push(Change { kind: ChangeKind::Mode, mode: Some(mode as u16), recipe: Some(recipe), ..change })
    }

    /// Writes into a file that is there, which then has so many bytes.
    pub fn rewrite(&mut self, found: Found, bytes: u64, recipe: Recipe) -> Result<(), Obstacle> {
        // The kernel clears a set-ID bit when the file is written.
        let mode = (found.state.mode & 0o6000 != 0).then_some(found.state.mode as u16);
        let change = Change::to(ChangeKind::Overwrite, Manner::InPlace, found.spot, found.state);
        self.push(Change { bytes, mode, recipe: Some(recipe), ..change })
    }

    /// Removes a file, a link or an empty folder. The journal keeps it.
    pub fn remove(&mut self, found: Found) -> Result<(), Obstacle> {
        self.push(Change::to(ChangeKind::Remove, Manner::Exact, found.spot, found.state))
    }

    pub fn set_mode(&mut self, found: Found, mode: u32) -> Result<(), Obstacle> {
        let change = Change::to(ChangeKind::Mode, Manner::Exact, found.spot, found.state);
        self.push(Change { mode: Some(mode as u16), ..change })
    }

    pub fn trash(&mut self, found: Found) -> Result<(), Obstacle> {
        let files = match &self.last_trash {
            Some((neighbour, files)) if neighbour.is_beside(&found.spot) => Arc::clone(files),
            _ => {
                let trash = Trash::serving(found.spot.folder(), self.site);
                let files = Arc::new(trash.files());
                if !self.finished.trashes.contains(&trash) {
                    self.finished.trashes.push(trash);
                }
                self.last_trash = Some((found.spot.clone(), Arc::clone(&files)));
                files
            }
        };
        let mut wanted = found.spot.moved_to(&files);
        if let Some(shorter) = Trash::name_for(wanted.name()) {
            wanted = wanted.renamed(shorter);
        }
        // A record may outlast its entry.
        loop {
            let target = self.claim(wanted.clone(), Some(Clash::Number))?;
            if let Some(target) = target.filter(|it| !self.site.disk.has(&Trash::record_of(&it.spot.path())))
            {
                self.targets.numbered = 0;
                return self.relocate(found, target, Manner::Trash);
            }
        }
    }

    /// Trashes a file if `twin` still has the same bytes when its turn comes.
    pub fn trash_copy(&mut self, found: Found, twin: &Arc<PathBuf>) -> Result<(), Obstacle> {
        let first = self.finished.changes.len();
        self.trash(found)?;
        self.finished.changes[first].twin = Some(Arc::clone(twin));
        Ok(())
    }

    /// Removes an entry of the trash for good, with its record.
    pub fn purge(&mut self, entry: &Path) -> Result<(), Obstacle> {
        for (path, is_record) in [(entry, false), (&Trash::record_of(entry), true)] {
            if let Some(state) = State::of(path).map_err(Obstacle::at(path, self.site))? {
                let spot = self.folders.spot(path);
                for found in self.tree(Found { spot, state }, &[])?.into_iter().rev() {
                    let implied = is_record || found.spot.path() != entry;
                    let change = Change::to(ChangeKind::Remove, Manner::Purge, found.spot, found.state);
                    self.push(Change { implied, ..change })?;
                }
            }
        }
        Ok(())
    }

    /// An entry and all below it, each folder before what it holds, but for our own files.
    pub fn expand(&mut self, top: Found) -> Result<Vec<Found>, Obstacle> {
        self.tree(top, self.private)
    }

    /// Gives what was asked for, unless it cannot all be done.
    pub fn finish(mut self) -> Result<Finished, Obstacle> {
        self.targets.check()?;
        self.check_sources_last()?;
        for (count, outcome) in [(self.targets.skipped, "Skipped"), (self.targets.numbered, "Numbered")] {
            if count > 0 {
                self.note(format!("{outcome}, as the name is taken: {}.", text::count(count, "file")));
            }
        }
        if self.finished.changes.len() == self.made.len() && !self.is_an_answer {
            return Err(Obstacle::NoChange(self.finished.notes));
        }
        Ok(self.finished)
    }

    pub(super) fn push(&mut self, change: Change) -> Result<(), Obstacle> {
        self.site.watch.check().map_err(Obstacle::at(&self.site.cwd, self.site))?;
        if self.finished.changes.len() >= MAX_ENTRIES + self.made.len() {
            return Err(TooMany.into());
        }
        self.finished.changes.push(Change { waits: std::mem::take(&mut self.waits), ..change });
        Ok(())
    }

    /// No source may give way to another's result.
    fn check_sources_last(&self) -> Result<(), Obstacle> {
        let changes = &self.finished.changes;
        let displaced: HashSet<&Spot> =
            changes.iter().filter(|it| it.manner == Manner::Displace).map(|it| &it.spot).collect();
        let mut sources =
            changes.iter().filter(|it| it.manner != Manner::Link).filter_map(|it| it.source.as_ref());
        let lost = sources.find(|it| displaced.contains(it));
        lost.map_or(Ok(()), |spot| Err(Obstacle::SourceAndTarget(self.site.name(spot.path()))))
    }

    fn check_apart(&self, found: &Found, target: &Target) -> Result<(), Obstacle> {
        let is_inside = found.state.is_folder() && target.spot.folder().starts_with(found.spot.path());
        match is_inside || found.spot == target.spot {
            true => Err(Obstacle::IntoItself(self.site.name(found.spot.path()))),
            false => Ok(()),
        }
    }

    fn relocate(&mut self, found: Found, target: Target, manner: Manner) -> Result<(), Obstacle> {
        self.check_apart(&found, &target)?;
        let Target { spot, displaced } = target;
        if let Some(displaced) = displaced {
            self.push(Change::to(ChangeKind::Overwrite, Manner::Displace, spot.clone(), displaced))?;
        }
        let is_pinned = found.state.is_folder() && self.site.disk.is_pinned(&found.spot.path());
        let crosses = is_pinned || self.crosses(&found.spot, &spot);
        let change = Change::to(ChangeKind::Move, manner, spot.clone(), found.state.clone());
        self.push(Change { source: Some(found.spot.clone()), crosses, ..change })?;
        if crosses {
            for found in self.copy_tree(found, Target { spot, displaced: None }, true)?.into_iter().rev() {
                self.push(Change::to(ChangeKind::Remove, Manner::Exact, found.spot, found.state).implied())?;
            }
        }
        Ok(())
    }

    fn crosses(&mut self, from: &Spot, to: &Spot) -> bool {
        let known =
            self.last_crossing.as_ref().filter(|(one, other, _)| one.is_beside(from) && other.is_beside(to));
        if let Some((.., crosses)) = known {
            return *crosses;
        }
        let crosses = self.site.disk.mount(from.folder()) != self.site.disk.mount(to.folder());
        self.last_crossing = Some((from.clone(), to.clone(), crosses));
        crosses
    }

    /// Gives the sources back if the copy is part of a move.
    fn copy_tree(&mut self, top: Found, target: Target, moves: bool) -> Result<Vec<Found>, Obstacle> {
        let (from, to) = (top.spot.path(), target.spot.path());
        let (mut target, mut sources, mut folders) = (Some(target), Vec::new(), Vec::new());
        for found in disk::drain(self.tree(top, if moves { &[] } else { self.private })?) {
            let path = found.spot.path();
            if found.state.kind == Type::Special {
                return Err(Obstacle::Special(self.site.name(path)));
            }
            let target = target.take().unwrap_or_else(|| Target {
                spot: self.folders.spot(&to.join(path.strip_prefix(&from).unwrap_or(&path))),
                displaced: None,
            });
            let copy = |change: Change| Change {
                source: Some(found.spot.clone()),
                mode: Some(if moves { found.state.mode as u16 } else { copied_mode(&found.state) }),
                keeps_owner: moves,
                ..change
            };
            // A folder gets its mode and time last, once nothing more is put in it.
            if found.state.is_folder() {
                let finish = Change::create(Manner::Exact, target.spot.clone(), Type::Folder, 0);
                folders.push(copy(Change { kind: ChangeKind::Mode, ..finish.implied() }));
            }
            let change = copy(arrival(target, found.state.kind, found.state.size));
            self.push(Change { implied: moves, ..change })?;
            sources.extend(moves.then_some(found));
        }
        folders.into_iter().rev().try_for_each(|change| self.push(change))?;
        Ok(sources)
    }

    fn tree(&mut self, top: Found, skipped: &[PathBuf]) -> Result<Vec<Found>, Obstacle> {
        let (site, mut tree, mut pending) = (self.site, Vec::new(), vec![top]);
        while let Some(found) = pending.pop() {
            if found.state.is_folder() {
                let (folder, first) = (found.spot.path(), pending.len());
                let fault = Obstacle::at(&folder, site);
                for child in site.disk.children(&folder).map_err(&fault)? {
                    let (path, state) = site.watch.check().and(child).map_err(&fault)?;
                    if !skipped.contains(&path) {
                        pending.push(Found { spot: self.folders.spot(&path), state });
                    }
                }
                pending[first..].sort_unstable_by(|one, other| other.spot.name().cmp(one.spot.name()));
            }
            tree.push(found);
            if tree.len() + pending.len() > MAX_ENTRIES {
                return Err(TooMany.into());
            }
        }
        Ok(tree)
    }
}

/// A new entry comes to be at the target, in place of whatever is displaced.
fn arrival(target: Target, entry: Type, bytes: u64) -> Change {
    let change = Change::create(Manner::Exact, target.spot, entry, bytes);
    match target.displaced {
        Some(before) => {
            Change { kind: ChangeKind::Overwrite, manner: Manner::Displace, before: Some(before), ..change }
        }
        None => change,
    }
}

/// A copy is ours, so a file's set-ID bits would lend it our rights and not its owner's.
fn copied_mode(source: &State) -> u16 {
    (if source.is_folder() { source.mode } else { source.mode & 0o777 }) as u16
}
