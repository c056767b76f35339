//! What a copy or a move changes.

use std::path::{Path, PathBuf};

use super::hazard::Hazard;
use super::progress::{Survey, Surveyed};
use crate::builtin::Obstacle;
use crate::disk::{Certainty, Change, ChangeKind, Manner, State, Toolbox, Type};
use crate::registry::Mark;

impl Survey<'_> {
    pub fn copy(&mut self, source: &Path, landing: &Path) -> Surveyed {
        let deep = self.typed.has(Mark::Recursive);
        let source = if deep { self.disk.resolve_entry(source) } else { self.disk.resolve(source) };
        if self.disk.resolve(landing).starts_with(&source) {
            return Err(Obstacle::IntoItself(self.site.name(source)));
        }
        // `a/.` stands for what `a` holds, so several such may share a landing.
        let is_merged = self.disk.is_folder(landing) && landing.file_name() != source.file_name();
        if !is_merged && self.is_contested(&self.disk.resolve_entry(landing))? {
            return Ok(());
        }
        self.walk(&source, deep, |survey, path, state| {
            survey.copy_entry(path, &state, &mirror(path, &source, landing))
        })
    }

    fn copy_entry(&mut self, source: &Path, state: &State, target: &Path) -> Surveyed {
        let disk = self.disk;
        let entry = disk.resolve_entry(target);
        if state.kind == Type::Link {
            self.new_links.insert(entry.clone());
            if self.is_copied_to_already(&entry, Type::Link)? {
                return Ok(());
            }
            return self.write(&entry, Type::Link, 0, Some(source));
        }
        // A file is written through a link that is in its way.
        let real = if disk.is_link(&entry) { disk.resolve(&entry) } else { entry.clone() };
        if [&entry, &real].iter().any(|path| self.new_links.contains(*path)) {
            return Err(self.hazard(Hazard::CopiedLink, &entry));
        }
        if self.is_copied_to_already(&real, state.kind)? {
            // The last of the sources that are merged leaves its mode.
            let folder = self.look(&real)?.filter(|it| it.is_folder() && self.typed.keeps_metadata());
            return folder.map_or(Ok(()), |folder| self.take_over_access(&real, &folder, state));
        }
        // A pipe is made anew, and so may be a file if it has other names at either end.
        let is_odd =
            || state.kind == Type::Special || [source, &real].into_iter().any(|it| disk.has_other_names(it));
        let replaces = self.typed.has(Mark::Recursive) && is_odd() || self.is_toolbox();
        if replaces {
            self.may_replace_link(&entry)?;
        } else if real != entry && disk.followed(&entry).is_none() && !self.typed.has(Mark::NoClobber) {
            self.meet(|name| Obstacle::own(Hazard::DeadLink(name)), &entry)?;
        }
        let Some(mut change) = self.arrival(&real, state.kind, state.size)? else { return Ok(()) };
        if real != entry {
            self.note_link(&entry);
        }
        if let Some(folder) = change.before.as_ref().filter(|_| change.implied && self.typed.keeps_metadata())
        {
            self.take_over_access(&real, folder, state)?;
        }
        if !replaces && change.before.as_ref().is_some_and(|it| it.kind == Type::File) {
            change.manner = Manner::InPlace;
        }
        change.source = (!change.implied).then(|| self.folders.spot(source));
        self.push(change)
    }

    /// Says whether an earlier source has put something there. Only two folders may share a place.
    fn is_copied_to_already(&mut self, path: &Path, kind: Type) -> Result<bool, Obstacle> {
        let earlier = self.copies.as_mut().and_then(|copies| copies.insert(path.into(), kind));
        if earlier.is_some_and(|earlier| (earlier, kind) != (Type::Folder, Type::Folder)) {
            self.meet(Obstacle::SameTarget, path)?;
        }
        Ok(earlier.is_some())
    }

    /// A folder that is merged into gets the mode of its source, and as far as we may, the owner.
    fn take_over_access(&mut self, path: &Path, folder: &State, source: &State) -> Surveyed {
        if folder.mode != source.mode {
            let change = self.change(ChangeKind::Mode, path, folder.clone());
            let is_known = source.certainty != Certainty::Guessed;
            self.push(Change { mode: is_known.then_some(source.mode as u16), ..change })?;
        }
        if folder.owner != source.owner && source.is_ours() && folder.is_ours() {
            let change = self.change(ChangeKind::Owner, path, folder.clone());
            self.push(change)?;
        }
        Ok(())
    }

    fn is_toolbox(&self) -> bool {
        *self
            .is_toolbox
            .get_or_init(|| self.typed.form.spec.program.first().and_then(Toolbox::behind).is_some())
    }

    /// Whether two resolved entries are on different mounts.
    pub fn crosses(&self, one: &Path, other: &Path) -> bool {
        let mount = |path: &Path| self.disk.mount(path.parent().unwrap_or(path));
        mount(one) != mount(other)
    }

    pub fn rename(&mut self, source: &Path, landing: &Path) -> Surveyed {
        let Some(state) = self.look(source)? else { return Ok(()) };
        if landing.starts_with(source) {
            return Err(Obstacle::IntoItself(self.site.name(source)));
        }
        if self.is_contested(landing)? {
            return Ok(());
        }
        // Where names ignore case, a file can seem to be in its own way.
        let is_itself =
            |other: &State| other.identity == state.identity && other.certainty == Certainty::Seen;
        if self.look(landing)?.is_some_and(|other| !is_itself(&other)) {
            self.write(landing, state.kind, state.size, None)?;
            if self.typed.has(Mark::NoClobber) {
                return Ok(());
            }
        }
        let crosses = self.crosses(source, landing) || state.is_folder() && self.disk.is_pinned(source);
        let change = self.change(ChangeKind::Move, landing, state);
        let from = Some(self.folders.spot(source));
        self.push(Change { source: from, crosses, ..change })?;
        if !crosses {
            return Ok(());
        }
        // Between mounts, a move is a copy and a removal.
        self.walk(source, true, |survey, path, state| {
            let change = survey.creation(&mirror(path, source, landing), state.kind, state.size);
            let source = Some(survey.folders.spot(path));
            survey.push(Change { source, ..change.implied() })
        })?;
        self.walk(source, true, |survey, path, state| {
            let change = survey.change(ChangeKind::Remove, path, state);
            survey.push(change.implied())
        })
    }
}

/// Where an entry of the tree at `from` lies in its copy at `to`.
fn mirror(path: &Path, from: &Path, to: &Path) -> PathBuf {
    match path.strip_prefix(from) {
        Ok(below) if !below.as_os_str().is_empty() => to.join(below),
        _ => to.into(),
    }
}
