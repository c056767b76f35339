//! What a command will change, worked out from the types of its paths. The one list feeds the
//! bounds check, the preview, the sandbox and the undo journal.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::disk::{self, State};
use super::survey::Survey;
use crate::registry::{Mark, Site, Trait, Use, Writer, choice};
use crate::text;

choice! {
    pub enum Kind {
        Overwrite = "overwrite", Remove = "remove", Move = "move", Create = "create", Mode = "mode",
        Owner = "owner", Touch = "touch",
    }
}

/// One entry that changes. Its path is resolved.
pub struct Change {
    pub kind: Kind,
    pub path: PathBuf,
    /// For a move, where it is now.
    pub from: Option<PathBuf>,
    /// What is at `path` now; for a move, at `from`.
    pub before: Option<State>,
    pub is_folder: bool,
    /// What is written there, or else what is there.
    pub bytes: u64,
    /// The path type that causes it.
    pub cause: Use,
    /// It is part of another change, and so has no line in the preview.
    pub implied: bool,
    /// The file is written into and never replaced, so its folder is not needed.
    pub in_place: bool,
}

impl Change {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.from.as_deref().into_iter().chain([self.path.as_path()])
    }

    /// What is lost must be just what was shown. A log that is only copied or moved may grow.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let entry =
            |change: &Self| change.before.as_ref().map(|it| (it.kind, it.identity, it.mode, it.owner));
        (self.kind, self.path.as_os_str(), &self.from) == (other.kind, other.path.as_os_str(), &other.from)
            && (self.is_folder, entry(self)) == (other.is_folder, entry(other))
            && (!self.loses() || self.before == other.before)
    }

    fn loses(&self) -> bool {
        matches!(self.kind, Kind::Overwrite | Kind::Remove)
    }
}

#[derive(Default)]
pub struct Effects {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    /// Where a copy puts symbolic links, which a later source must not be written through.
    pub(super) new_links: HashSet<PathBuf>,
}

/// A command's paths, each absolute and with its use.
pub struct Operands(Vec<(Use, PathBuf)>);

impl Operands {
    pub fn new(typed: &Writer, site: &Site) -> Self {
        let paths = typed.arguments.iter().filter_map(|it| Some((it.field.path_use()?, it.value.as_ref()?)));
        let destination =
            paths.clone().find(|(usage, _)| *usage == Use::Destination).map(|(_, path)| site.cwd.join(path));
        // A symbolic link's target is read from the link's own folder.
        let link_folder = destination.filter(|_| typed.has(Mark::Symbolic)).map(|link| match link.parent() {
            Some(parent) if !link.is_dir() => parent.into(),
            _ => link,
        });
        let base = |usage: Use| link_folder.as_ref().filter(|_| usage == Use::Link).unwrap_or(&site.cwd);
        Self(paths.map(|(usage, path)| (usage, base(usage).join(path))).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Use, &Path)> {
        self.0.iter().map(|(usage, path)| (*usage, path.as_path()))
    }

    pub fn find(&self, wanted: Use) -> Option<&Path> {
        self.iter().find(|(usage, _)| *usage == wanted).map(|(_, path)| path)
    }
}

/// Where a form that changes the folder goes.
pub fn entered_folder(typed: &Writer, site: &Site) -> Result<PathBuf, String> {
    match typed.arguments.iter().find_map(|argument| argument.value.as_ref()) {
        None => Ok(site.home.clone()),
        Some(path) if path == "-" => {
            site.previous.clone().ok_or_else(|| "There is no previous folder yet.".into())
        }
        Some(path) => Ok(site.cwd.join(path)),
    }
}

impl Effects {
    pub fn add(&mut self, typed: &Writer, site: &Site) -> Result<(), String> {
        let operands = Operands::new(typed, site);
        if typed.form.has(Trait::ChangesFolder) {
            let folder = entered_folder(typed, site)?;
            self.warnings.extend(
                (!folder.is_dir()).then(|| format!("{} is not a folder.", disk::name(&folder, site))),
            );
            return Ok(());
        }
        for (usage, path) in operands.iter() {
            if let Err(error) = Survey::new(self, typed, site, usage).operand(path, &operands) {
                return Err(format!("{}: {}.", disk::name(path, site), text::cause(&error)));
            }
        }
        Ok(())
    }

    /// How much the undo journal would have to hold.
    pub fn bytes_to_keep(&self) -> u64 {
        let lost = self.changes.iter().filter(|change| change.loses());
        lost.filter_map(|change| change.before.as_ref())
            .map(|before| before.size)
            .fold(0, u64::saturating_add)
    }
}
