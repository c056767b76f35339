//! Where a command may go: inside the allowed roots, and never into our own files.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::agent;
use super::operands::{Operands, entered_folder};
use super::reason::Reason;
use crate::builtin::{Obstacle, Selection, Trash};
use crate::context::Context;
use crate::disk::{Change, ChangeKind, Disk, Manner, Spot};
use crate::registry::{Command, Mark, Trait, Use, Writer, quote};
use crate::settings;

/// The allowed roots and our own files, resolved once for many checks.
pub struct Bounds<'a> {
    context: &'a Context,
    roots: Vec<PathBuf>,
    own: OnceLock<Vec<PathBuf>>,
}

impl<'a> Bounds<'a> {
    pub fn new(context: &'a Context) -> Self {
        let roots = context.settings.allowed_roots.0.iter();
        let roots = roots.map(|root| Disk::REAL.resolve(&settings::expand(root, &context.site)));
        let roots = context.site.agent.as_ref().map_or_else(|| roots.collect(), |agent| agent.roots.clone());
        Self { context, roots, own: OnceLock::new() }
    }

    pub fn contains(&self, real: &Path) -> bool {
        self.roots.is_empty() || self.roots.iter().any(|root| real.starts_with(root))
    }

    fn check_inside(&self, written: &Path, real: &Path, is_followed: bool) -> Result<(), Reason> {
        if self.contains(real) {
            return Ok(());
        }
        let roots = self.roots.iter().map(quote).collect::<Vec<_>>().join(", ");
        let name = self.context.site.name(written);
        let path = if written == real { name } else { format!("{name} leads to {}, which", quote(real)) };
        Err(Reason::OutsideRoots { path, roots, is_followed })
    }

    /// Checks every path that the command names, implies or would reach through a link.
    pub(super) fn check_declared(&self, typed: &Writer, command: &dyn Command) -> Result<(), Reason> {
        let (site, disk) = (&self.context.site, &self.context.site.disk);
        let operands = Operands::new(typed, site);
        if let Some((_, path)) = operands.iter().find(|(_, path)| disk.is_uncharted(path)) {
            return Err(Obstacle::Unforeseeable(site.name(path)).into());
        }
        self.check_writes(operands.iter().filter(|(usage, _)| usage.writes()).map(
            |(usage, path)| match usage {
                Use::Remove | Use::RemoveEmpty | Use::Move | Use::Choose => disk.resolve_entry(path),
                _ => disk.resolve(path),
            },
        ))?;
        if self.roots.is_empty() {
            return Ok(());
        }
        let mut reads: Vec<PathBuf> =
            operands.iter().filter(|(usage, _)| !usage.writes()).map(|(_, path)| path.into()).collect();
        if typed.form.marked(Mark::Implied).is_some() && !typed.has(Mark::Implied) {
            reads.push(site.cwd.clone());
        }
        if typed.form.has(Trait::ChangesFolder) {
            reads = vec![entered_folder(typed, site).ok_or(Reason::NoPrevious)?];
        }
        for path in reads.iter().chain(&command.reads(site)) {
            let real = disk.resolve(path);
            self.check_inside(path, &real, false)?;
            agent::check_secret(&real, site)?;
        }
        // A link that an earlier step brings here is met when this is checked again, before the step runs.
        for top in reads.iter().filter(|_| typed.follows_links()) {
            for entry in WalkDir::new(top).follow_links(true).into_iter().flatten() {
                site.watch.check().map_err(Obstacle::at(top, site))?;
                if entry.path_is_symlink() {
                    let real = disk.resolve(entry.path());
                    self.check_inside(entry.path(), &real, true)?;
                    agent::check_secret(&real, site)?;
                }
            }
        }
        self.check_for_an_agent(&operands, typed)
    }

    /// Looks for secrets in each operand, and below it if a program takes in all that it holds.
    fn check_for_an_agent(&self, operands: &Operands, typed: &Writer) -> Result<(), Reason> {
        let (site, disk) = (&self.context.site, &self.context.site.disk);
        let Some(asker) = site.agent.as_ref() else { return Ok(()) };
        for (usage, path) in operands.iter() {
            let real = disk.resolve(path);
            agent::check_secret(&disk.resolve_entry(path), site).and(agent::check_secret(&real, site))?;
            if usage == Use::Link {
                agent::check_control(&real, site)?;
            }
            if asker.permits.secrets || usage != Use::Pack && (usage.writes() || !typed.follows_links()) {
                continue;
            }
            for entry in WalkDir::new(&real).follow_links(typed.follows_links()).into_iter().flatten() {
                site.watch.check().map_err(Obstacle::at(path, site))?;
                agent::check_secret(entry.path(), site)?;
            }
        }
        Ok(())
    }

    /// Checks resolved paths that will be written, moved or removed.
    pub fn check_writes<P: AsRef<Path>>(&self, mut paths: impl Iterator<Item = P>) -> Result<(), Reason> {
        paths.try_for_each(|path| {
            let path = path.as_ref();
            self.check_inside(path, path, false)?;
            // The byte test is a quick way to rule most paths out.
            let under = |own: &PathBuf| {
                path.as_os_str().as_encoded_bytes().starts_with(own.as_os_str().as_encoded_bytes())
                    && path.starts_with(own)
            };
            if self.own_files().iter().any(under) { Err(self.own_file(path)) } else { Ok(()) }
        })
    }

    /// The same for many neighbours. Most folders lie wholly in bounds, and are checked once.
    fn check_spots<'s>(&self, spots: impl Iterator<Item = &'s Spot>) -> Result<(), Reason> {
        let mut clear: [&OsStr; 2] = Default::default();
        for spot in spots {
            let folder = spot.folder();
            if clear.contains(&folder.as_os_str()) {
                continue;
            }
            self.check_writes([spot.path()].iter())?;
            if self.contains(folder) && !self.own_files().iter().any(|own| own.parent() == Some(folder)) {
                clear = [folder.as_os_str(), clear[0]];
            }
        }
        Ok(())
    }

    pub(super) fn check_selection(&self, files: &Selection) -> Result<(), Reason> {
        self.check_spots(files.entries.iter().map(|found| &found.spot))
    }

    /// The trash is the person's wherever the roots are, as the journal is.
    pub(super) fn check_changes(&self, changes: &[Change]) -> Result<(), Reason> {
        let mut trash = None;
        let spots = changes.iter().filter(|change| change.manner != Manner::Purge).flat_map(|change| {
            if change.manner == Manner::Trash {
                trash = Some(change.spot.folder());
            }
            // A move to a trash on another volume is followed by its copies.
            let is_trashed = (change.manner == Manner::Trash || change.implied)
                && trash.is_some_and(|files| change.spot.folder().starts_with(files));
            change.from().into_iter().chain((!is_trashed).then_some(&change.spot))
        });
        self.check_spots(spots)?;
        self.check_indirect(changes)
    }

    /// Our files can also be reached by moving a folder above them, or through a hard link.
    fn check_indirect(&self, changes: &[Change]) -> Result<(), Reason> {
        if changes.is_empty() {
            return Ok(());
        }
        let own = self.own_files();
        let inodes: Vec<_> =
            own.iter().filter_map(|file| file.metadata().ok()).map(|it| (it.dev(), it.ino())).collect();
        let reaches = |change: &&Change| {
            let from = change.from().filter(|_| change.is_folder()).map(Spot::path);
            let moves = from.is_some_and(|from| own.iter().any(|file| file.starts_with(&from)));
            let alters = change.kind != ChangeKind::Remove;
            moves || alters && change.before.as_ref().is_some_and(|before| inodes.contains(&before.identity))
        };
        changes.iter().find(reaches).map_or(Ok(()), |change| Err(self.own_file(&change.subject().path())))
    }

    fn own_files(&self) -> &[PathBuf] {
        self.own.get_or_init(|| own_files(self.context))
    }

    fn own_file(&self, path: &Path) -> Reason {
        Reason::OwnFile(self.context.site.name(path))
    }
}

fn own_files(Context { site, settings, .. }: &Context) -> Vec<PathBuf> {
    let files = [
        settings::folder(&site.home),
        settings.config_path.clone(),
        settings.audit_path(site),
        settings.history_file(site),
    ];
    let absolute = files.iter().filter(|path| path.is_absolute());
    let mut own: Vec<PathBuf> =
        absolute.flat_map(|path| [Disk::REAL.resolve(path), Disk::REAL.resolve_entry(path)]).collect();
    own.dedup();
    own
}

/// What no selection holds: our own files, and the home's trash.
pub fn private_paths(context: &Context) -> Vec<PathBuf> {
    [own_files(context), vec![Trash::home(&context.site).path().into()]].concat()
}
