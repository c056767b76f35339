//! `undo`, for a change that this server made.

use std::io;

use super::reply::{Ending, Facts, Refusal, Reply};
use super::visit::Visit;
use crate::record::Execution;
use crate::registry::{Risk, Site};
use crate::run::Exit;
use crate::text;
use crate::undo::{self, Entry, Irreparable, Restored, Reversal, Store};

/// An undo that waits for its confirmation. Its entry is not locked meanwhile.
pub struct Undoing {
    id: u64,
    reversal: Reversal,
}

impl Undoing {
    /// `made` are this server's changes, the oldest first. With no number, the last that is left is meant.
    pub fn new(id: Option<u64>, made: &[u64], visit: &mut Visit) -> Result<Self, Refusal> {
        let (record, site) = (&mut visit.record, &visit.context.site);
        (record.command_family, record.risk_level) = (Some("undo"), Some(Risk::Write.as_str()));
        let store = Store::new(&site.home);
        let id = match id {
            Some(id) => made.contains(&id).then_some(id).ok_or(Refusal::NotOurs(id))?,
            None => *made.iter().rfind(|id| store.header(**id).is_ok()).ok_or(Refusal::NothingToUndo)?,
        };
        (record.undo_id, record.rendered_command) = (Some(id), Some(format!("undo {id}")));
        let reversal = Reversal::new(&open(id, site)?, site)?;
        reversal.check(&visit.context)?;
        record.validation_accepted = Some(true);
        Ok(Self { id, reversal })
    }

    pub fn preview(&self, visit: &Visit) -> String {
        visit.pages.reversal(self.id, &self.reversal, &visit.context.site)
    }

    pub fn run(self, visit: &mut Visit) -> Result<Reply, Refusal> {
        let (preview, site) = (self.preview(visit), &visit.context.site);
        let Self { id, reversal } = self;
        let entry = open(id, site)?;
        let _claim = reversal.claim(&entry, site)?;
        let restored = undo::restore(entry, reversal, &site.watch);
        let (status, code) = match &restored {
            Ok(_) => (Execution::Executed, 0),
            Err(_) if site.watch.is_cancelled() => (Execution::Interrupted, Exit::INTERRUPTED.into()),
            Err(_) => (Execution::ExecutionFailed, Exit::FAILED.into()),
        };
        visit.record.set_run(status, code, [None, None], Some(id));
        Ok(match restored {
            Ok(Restored { aside, shortfalls }) => {
                let aside =
                    aside.map(|folder| format!("What may have been later work is in {}.", site.name(folder)));
                let notes = shortfalls.iter().map(ToString::to_string).chain(aside);
                let notes =
                    notes.chain([format!("Change {id} is undone.")]).map(|it| text::visible(&it).into());
                Reply::new(preview, Facts { undo_id: Some(id), notes: notes.collect(), ..Facts::default() })
            }
            Err(error) => {
                let why =
                    format!("The undo stopped part way: {}. Call it again to finish.", text::cause(&error));
                Reply::because(Ending::Failed, &why)
            }
        })
    }
}

fn open(id: u64, site: &Site) -> Result<Entry, Refusal> {
    Store::new(&site.home).open_patiently(id).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Refusal::NotOurs(id),
        _ => Irreparable::Unusable { id, error }.into(),
    })
}
