//! The paths that a command names.

use std::path::{Path, PathBuf};

use crate::registry::{Mark, Site, Use, Writer};

/// A command's paths, each absolute and with its use.
pub struct Operands(Vec<(Use, PathBuf)>);

impl Operands {
    pub fn new(typed: &Writer, site: &Site) -> Self {
        let paths = typed.arguments.iter().filter_map(|it| Some((it.field.path_use()?, it.value.as_ref()?)));
        let destination =
            paths.clone().find(|(usage, _)| *usage == Use::Destination).map(|(_, path)| site.cwd.join(path));
        // A symbolic link's target is read from the link's own folder.
        let link_folder = destination.filter(|_| typed.has(Mark::Symbolic)).map(|link| match link.parent() {
            Some(parent) if !site.is_folder(&link) => parent.into(),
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

/// Where a form that changes the folder goes. `None` for the previous folder, if there is none.
pub fn entered_folder(typed: &Writer, site: &Site) -> Option<PathBuf> {
    match typed.arguments.iter().find_map(|argument| argument.value.as_ref()) {
        None => Some(site.home.clone()),
        Some(path) if path == "-" => site.previous.clone(),
        Some(path) => Some(site.cwd.join(path)),
    }
}
