//! Where a command may go: inside the allowed roots, and never into our own files.

use std::cell::OnceCell;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::disk::{self, resolve, resolve_entry};
use super::effects::{Operands, entered_folder};
use crate::context::Context;
use crate::registry::{Command, Mark, Trait, Use, Writer, quote};
use crate::{interrupt, settings};

pub struct Bounds<'a> {
    context: &'a Context,
    roots: Vec<PathBuf>,
    own: OnceCell<Vec<PathBuf>>,
}

impl<'a> Bounds<'a> {
    pub fn new(context: &'a Context) -> Self {
        let roots = context
            .settings
            .allowed_roots
            .0
            .iter()
            .map(|root| resolve(&settings::expand(root, &context.site)));
        Self { context, roots: roots.collect(), own: OnceCell::new() }
    }

    pub fn contains(&self, real: &Path) -> bool {
        self.roots.is_empty() || self.roots.iter().any(|root| real.starts_with(root))
    }

    fn check_inside(&self, written: &Path, real: &Path) -> Result<(), String> {
        if self.contains(real) {
            return Ok(());
        }
        let roots: Vec<String> = self.roots.iter().map(quote).collect();
        let name = disk::name(written, &self.context.site);
        let leads = if written == real { name } else { format!("{name} leads to {}, which", quote(real)) };
        Err(format!("{leads} is outside the allowed roots ({}).", roots.join(", ")))
    }

    /// Checks every path that the command names, implies or would reach through a link.
    pub(super) fn check_declared(&self, typed: &Writer, command: &dyn Command) -> Result<(), String> {
        let site = &self.context.site;
        let operands = Operands::new(typed, site);
        self.check_writes(operands.iter().filter(|(usage, _)| usage.writes()).map(
            |(usage, path)| match usage {
                Use::Remove | Use::RemoveEmpty | Use::Move => resolve_entry(path),
                _ => resolve(path),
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
            reads = vec![entered_folder(typed, site)?];
        }
        for path in reads.iter().chain(&command.reads(site)) {
            self.check_inside(path, &resolve(path))?;
        }
        for top in reads.iter().filter(|_| typed.follows_links()) {
            for entry in WalkDir::new(top).follow_links(true).into_iter().flatten() {
                interrupt::check().map_err(|error| error.to_string())?;
                if entry.path_is_symlink() {
                    let hint = |reason: String| format!("{reason} This command would follow that link.");
                    self.check_inside(entry.path(), &resolve(entry.path())).map_err(hint)?;
                }
            }
        }
        Ok(())
    }

    /// Checks resolved paths that will be written, moved or removed.
    pub fn check_writes<P: AsRef<Path>>(&self, paths: impl Iterator<Item = P>) -> Result<(), String> {
        let mut paths = paths.peekable();
        if paths.peek().is_none() {
            return Ok(());
        }
        let own = self.own_files();
        for path in paths {
            let path = path.as_ref();
            self.check_inside(path, path)?;
            // The byte test is a quick way to rule most paths out.
            let under = |own: &PathBuf| {
                path.as_os_str().as_encoded_bytes().starts_with(own.as_os_str().as_encoded_bytes())
                    && path.starts_with(own)
            };
            if own.iter().any(under) {
                return Err(self.own_file(path));
            }
        }
        Ok(())
    }

    /// Our files can also be reached by moving a folder above them, or through a hard link.
    pub(super) fn check_indirect(&self, changes: &[super::Change]) -> Result<(), String> {
        if changes.is_empty() {
            return Ok(());
        }
        let own = self.own_files();
        let inodes: Vec<_> =
            own.iter().filter_map(|file| file.metadata().ok()).map(|it| (it.dev(), it.ino())).collect();
        let reaches = |change: &&super::Change| {
            let moves =
                change.from.as_ref().is_some_and(|from| own.iter().any(|file| file.starts_with(from)));
            let alters = change.kind != super::Kind::Remove;
            moves || alters && change.before.as_ref().is_some_and(|before| inodes.contains(&before.identity))
        };
        changes
            .iter()
            .find(reaches)
            .map_or(Ok(()), |change| Err(self.own_file(change.from.as_ref().unwrap_or(&change.path))))
    }

    fn own_files(&self) -> &[PathBuf] {
        self.own.get_or_init(|| self.resolve_own_files())
    }

    fn resolve_own_files(&self) -> Vec<PathBuf> {
        let Context { site, settings } = self.context;
        let files = [
            settings::folder(&site.home),
            settings.config_path.clone(),
            settings.audit_path(site),
            settings.history_file(site),
        ];
        let mut own: Vec<PathBuf> = files
            .iter()
            .filter(|path| path.is_absolute())
            .flat_map(|path| [resolve(path), resolve_entry(path)])
            .collect();
        own.dedup();
        own
    }

    fn own_file(&self, path: &Path) -> String {
        format!(
            "{} is or holds OTerminus's own config, logs or journal, which no request may change. \
             Use `oterminus config`, `audit clear` or `undo forget`.",
            disk::name(path, &self.context.site)
        )
    }
}
