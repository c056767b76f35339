//! How a whole run would be undone, or the reason why it may not be.

use std::io;
use std::path::PathBuf;

use super::claim::{Busy, Claim, inode_name};
use super::entry::Entry;
use super::format::Header;
use super::later::Later;
use super::repair::{self, Repair};
use super::repository::{Hindrance, RepositoryUndo};
use super::rewind::{Circumstances, Loaded, Problem};
use super::store::Store;
use crate::builtin::Trash;
use crate::context::Context;
use crate::registry::{Risk, Site};
use crate::text;
use crate::validate::{self, Bounds, Effect, Reason};

/// Why nothing was undone.
#[derive(Debug, thiserror::Error)]
pub enum Irreparable {
    #[error("Change {id} cannot be used: {}.", text::cause(.error))]
    Unusable { id: u64, error: io::Error },
    #[error(
        "{path} {problem} since `{title}` ran, so nothing was undone. Put it back as it was, or give this \
         change up with `oterminus undo forget {id}`."
    )]
    Conflict { path: String, problem: Problem, title: String, id: u64 },
    #[error(
        "{hindrance} since `{title}` ran, so nothing was undone. Put that back as it was, or give this \
         change up with `oterminus undo forget {id}`."
    )]
    Repository { hindrance: Hindrance, title: String, id: u64 },
    #[error(
        "{path} {problem}, so `{title}` cannot be undone, and nothing was. `oterminus undo forget {id}` \
         gives this change up."
    )]
    Unrecoverable { path: String, problem: Problem, title: String, id: u64 },
    #[error(transparent)]
    Busy(#[from] Busy),
    #[error(transparent)]
    Forbidden(#[from] Reason),
    #[error("The files changed after the preview, so nothing was undone. Ask again.")]
    Stale,
}

impl Irreparable {
    /// Whether the entry would be refused again and again, and so keep a plain `undo` from the others.
    pub fn blocks(&self, entry: &Entry) -> bool {
        match self {
            Self::Unusable { .. } | Self::Unrecoverable { .. } => true,
            Self::Conflict { .. } | Self::Repository { .. } => entry.is_half_undone(),
            Self::Busy(_) | Self::Forbidden(_) | Self::Stale => false,
        }
    }
}

/// An undo that has been checked against the disk.
pub struct Reversal {
    pub header: Header,
    /// For each part, the last first.
    pub(super) repairs: Vec<Vec<Repair>>,
    pub(super) circumstances: Circumstances,
    pub repository: Option<RepositoryUndo>,
    pub was_killed: bool,
    pub is_resumed: bool,
}

impl Reversal {
    pub fn new(entry: &Entry, site: &Site) -> Result<Self, Irreparable> {
        let (id, is_resumed) = (entry.id, entry.is_half_undone());
        let fault = |error| Irreparable::Unusable { id, error };
        let is_newest = Store::new(&site.home).ids().map_err(fault)?.last() == Some(&id);
        let last_alive = entry.last_alive().map_err(fault)?;
        let (mut later, mut repairs, mut was_killed) = (Later::default(), Vec::new(), false);
        let mut number = entry.parts();
        loop {
            number -= 1;
            let part = entry.part(number);
            let loaded = Loaded::read(&part, last_alive).map_err(fault)?;
            let circumstances =
                Circumstances { is_resumed: is_resumed && later.is_empty(), is_newest, last_alive };
            let refusal = |(path, problem): (PathBuf, Problem)| {
                let (path, title) = (site.name(path), loaded.header.title());
                match problem.can_be_mended() {
                    true => Irreparable::Conflict { path, problem, title, id },
                    false => Irreparable::Unrecoverable { path, problem, title, id },
                }
            };
            repairs.push(loaded.repairs(&part, &later, circumstances).map_err(fault)?.map_err(refusal)?);
            was_killed |= loaded.was_killed;
            if number == 0 {
                let circumstances = Circumstances { is_resumed: false, ..circumstances };
                let repository =
                    RepositoryUndo::new(entry, last_alive).map_err(fault)?.map_err(|hindrance| {
                        Irreparable::Repository { hindrance, title: loaded.header.title(), id }
                    })?;
                return Ok(Self {
                    header: loaded.header,
                    repairs,
                    circumstances,
                    repository,
                    was_killed,
                    is_resumed,
                });
            }
            later.add(number, loaded.nodes, &loaded.seal, circumstances.is_resumed);
        }
    }

    /// An undo writes, so it meets the policy mode and the bounds that a command would.
    pub fn check(&self, context: &Context) -> Result<(), Irreparable> {
        validate::allows(&context.settings, Risk::Write, "`undo`").map_err(Reason::from)?;
        let trash = self.header.trashes.then(|| Trash::home(&context.site));
        let paths = self.repairs.iter().flatten().flat_map(Repair::paths);
        let paths = paths.filter(|path| !trash.as_ref().is_some_and(|trash| Trash::holds(path, trash)));
        Ok(Bounds::new(context)
            .check_writes(paths.chain(self.repository.iter().flat_map(RepositoryUndo::paths)))?)
    }

    /// By kind, and within that in the order of the work.
    pub fn summary(&self, site: &Site) -> Vec<Effect> {
        let trash = Trash::home(site);
        let mut effects: Vec<Effect> =
            self.repairs.iter().flat_map(|part| repair::summary(part, &trash)).collect();
        effects.sort_by_key(|effect| effect.kind);
        effects
    }

    /// Claims its entries and checks them again, since the disk may have changed while the person
    /// read the preview.
    pub fn claim(&self, entry: &Entry, site: &Site) -> Result<Claim, Irreparable> {
        let paths = self.repairs.iter().flatten().flat_map(|repair| {
            let inode = match repair {
                Repair::Restore { before, in_place: true, .. } => inode_name(before),
                _ => None,
            };
            repair.paths().into_iter().map(PathBuf::from).chain(inode)
        });
        let repository = self.repository.iter().map(|it| it.layout.git_dir.to_path_buf());
        let claim = Claim::new(paths.chain(repository), site)?;
        let now = Self::new(entry, site)?;
        if now.repairs == self.repairs && now.repository == self.repository {
            Ok(claim)
        } else {
            Err(Irreparable::Stale)
        }
    }
}
