//! `undo`, `undo ID`, `undo list` and `undo forget [ID]`.

use std::io;

use super::audit;
use crate::context::Context;
use crate::disk::ChangeKind;
use crate::record::{Execution, Record, Status};
use crate::registry::{Risk, Site};
use crate::ui::console::exit;
use crate::ui::console::print::{self, BAD, BOLD, DIM, GOOD, PLAIN, Sheet, Stream, WARN};
use crate::ui::console::prompt::{self, Answer};
use crate::ui::show::{effects, forecast};
use crate::undo::{self, Entry, Header, Irreparable, Restored, Reversal, Store};
use crate::validate::Confirmation;
use crate::watch::Work;
use crate::{interrupt, text};

#[derive(Debug, thiserror::Error)]
enum UndoError {
    #[error("There is nothing to undo.")]
    Nothing,
    #[error("There is no change {0}. `oterminus undo list` shows those that are kept.")]
    Unknown(u64),
    #[error(transparent)]
    Unusable(Irreparable),
    #[error("The undo stopped part way: {}. `oterminus undo {id}` finishes it.", text::cause(.error))]
    PartWay { id: u64, error: io::Error },
    #[error("{folder}: {}.", text::cause(.error))]
    Store { folder: String, error: io::Error },
    #[error("Interrupted.")]
    Interrupted,
}

enum UndoAction {
    Undo(Option<u64>),
    List,
    Forget(Option<u64>),
}

fn parse(words: &[String]) -> Option<UndoAction> {
    let is_option = |word: &&str| matches!(*word, "--yes" | "-y" | "--dry-run");
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !is_option(word)).collect();
    Some(match words[..] {
        [] => UndoAction::Undo(None),
        ["list"] => UndoAction::List,
        ["forget"] => UndoAction::Forget(None),
        ["forget", id] => UndoAction::Forget(Some(id.parse().ok()?)),
        [id] => UndoAction::Undo(Some(id.parse().ok()?)),
        _ => return None,
    })
}

/// Whether the words after `undo` are its own. If not, the line is a request.
pub fn takes(words: &[String]) -> bool {
    parse(words).is_some()
}

/// `words` are those after `undo`.
pub fn run(words: &[String], yes: bool, context: &Context) -> u8 {
    let Some(action) = parse(words) else {
        return print::fail(exit::USAGE, "`undo` takes a number, `list` or `forget`.");
    };
    let has = |option: &str| words.iter().any(|word| word == option);
    let mut request = Undo {
        context,
        store: Store::new(&context.site.home),
        record: Record::new(format!("undo {}", words.join(" ")).trim_end()),
        yes: yes || has("--yes") || has("-y"),
        is_dry: has("--dry-run"),
    };
    if !request.is_dry {
        // What cannot be dropped now is only kept longer.
        let _ = request.store.prune(&context.settings, false);
    }
    let done = match action {
        UndoAction::List => return request.list().unwrap_or_else(|why| print::fail(exit::FAILED, why)),
        UndoAction::Undo(id) => request.undo(id),
        UndoAction::Forget(id) => request.forget(id),
    };
    let code = done.unwrap_or_else(|why| {
        request.record.warnings.push(why.to_string());
        print::fail(if interrupt::pending() { exit::INTERRUPTED } else { exit::FAILED }, why)
    });
    let mut record = request.record;
    (record.command_family, record.risk_level) = (Some("undo"), Some(Risk::Write.as_str()));
    if record.confirmation_result == Some(Status::Confirmed) {
        record.execution_exit_code = Some(code.into());
        record.execution_status = Some(match code {
            exit::OK => Execution::Executed,
            exit::INTERRUPTED => Execution::Interrupted,
            _ => Execution::ExecutionFailed,
        });
    }
    audit::write(&record, context);
    code
}

/// Each action gives an exit code, or says why it failed.
struct Undo<'a> {
    context: &'a Context,
    store: Store,
    record: Record,
    yes: bool,
    is_dry: bool,
}

impl Undo<'_> {
    fn list(&self) -> Result<u8, UndoError> {
        let ids = self.ids()?;
        if ids.is_empty() {
            print::note("There is nothing to undo.");
        }
        self.table(&ids, Stream::Out);
        Ok(exit::OK)
    }

    fn undo(&mut self, id: Option<u64>) -> Result<u8, UndoError> {
        let site = &self.context.site;
        let id = id.map_or_else(|| self.last(), Ok)?;
        let entry = self.open(id)?;
        self.record.undo_id = Some(id);
        let reversal = match Reversal::new(&entry, site).and_then(|it| it.check(self.context).map(|()| it)) {
            Ok(reversal) => reversal,
            Err(why) => {
                if why.blocks(&entry) && !self.is_dry {
                    entry.mark_stuck();
                }
                let code = self.refuse(why);
                self.point_past(id)?;
                return Ok(code);
            }
        };
        self.record.validation_accepted = Some(true);
        self.record.rendered_command = Some(format!("undo {id}"));
        let mut sheet = Sheet::new(self.stream());
        preview(&mut sheet, id, &reversal, site);
        sheet.print();
        if let Some(code) = self.confirm("Undo") {
            return Ok(code);
        }
        let _claim = match reversal.claim(&entry, site) {
            Ok(claim) => claim,
            Err(why) => return Ok(self.refuse(why)),
        };
        let Restored { aside, shortfalls } =
            undo::restore(entry, reversal, &site.watch).map_err(|error| UndoError::PartWay { id, error })?;
        shortfalls.iter().for_each(print::warn);
        let undone = if shortfalls.is_empty() { "Undone." } else { "Undone, but for what is named above." };
        print::note(match aside {
            Some(folder) => format!("{undone} What may have been later work is in {}.", site.name(folder)),
            None => undone.into(),
        });
        Ok(exit::OK)
    }

    /// What a plain `undo` means. It names the newer changes that are stuck.
    fn last(&self) -> Result<u64, UndoError> {
        let last = self.store.last().map_err(|error| self.fault(error))?.ok_or(UndoError::Nothing)?;
        for id in self.ids()?.into_iter().filter(|id| *id > last && self.store.is_stuck(*id)) {
            print::warn(format_args!(
                "Change {id} could not be undone, and is passed over. `oterminus undo {id}` tries it again."
            ));
        }
        Ok(last)
    }

    /// Says how to reach the change before one that is refused.
    fn point_past(&self, refused: u64) -> Result<(), UndoError> {
        if let Some(id) = self.ids()?.into_iter().rfind(|id| *id < refused) {
            print::note(format_args!("`oterminus undo {id}` undoes the change before it."));
        }
        Ok(())
    }

    fn forget(&mut self, id: Option<u64>) -> Result<u8, UndoError> {
        let ids = match id {
            Some(id) => vec![self.open(id)?.id],
            None => self.ids()?,
        };
        if ids.is_empty() {
            print::note("The undo journal is empty.");
            return Ok(exit::OK);
        }
        self.record.undo_id = id;
        self.table(&ids, self.stream());
        let count = text::count(ids.len(), "change");
        let loss = format_args!("The copies are dropped, and {count} can no longer be undone.");
        Sheet::new(self.stream()).line(BAD, loss).print();
        if let Some(code) = self.confirm("Forget") {
            return Ok(code);
        }
        let meter = self.context.site.watch.meter(Work::Keeping, Some(ids.len()));
        for id in ids {
            meter.add(1).map_err(|_| UndoError::Interrupted)?;
            self.open(id)?.forget().map_err(|error| self.fault(error))?;
        }
        Ok(exit::OK)
    }

    /// The exit code, unless the work may go ahead.
    fn confirm(&mut self, verb: &str) -> Option<u8> {
        let answer = (!self.is_dry).then(|| prompt::confirm(Confirmation::Standard, verb, self.yes));
        let (status, code) = match answer {
            None => (Status::SkippedDryRun, Some(exit::OK)),
            Some(Answer::Yes) => (Status::Confirmed, None),
            Some(Answer::No) => (Status::Cancelled, Some(exit::DECLINED)),
            Some(Answer::Interrupted) => (Status::Interrupted, Some(exit::INTERRUPTED)),
        };
        if answer.is_some_and(|answer| answer != Answer::Yes) {
            print::note("Nothing changed.");
        }
        self.record.confirmation_result = Some(status);
        code
    }

    fn refuse(&mut self, why: Irreparable) -> u8 {
        Sheet::new(self.stream()).tagged(BAD, "Refused:", &why).print();
        self.record.confirmation_result.get_or_insert(Status::NotPromptedRejected);
        (self.record.validation_accepted, self.record.rejection_reasons) =
            (Some(false), vec![why.to_string()]);
        exit::REJECTED
    }

    /// Oldest first, so that what a plain `undo` means is next to the prompt.
    fn table(&self, ids: &[u64], stream: Stream) {
        let mut sheet = Sheet::new(stream);
        sheet.fit(ids.iter().map(u64::to_string));
        for &id in ids {
            let line = match self.store.header(id) {
                Ok(header) => {
                    let kept = (header.bytes > 0).then(|| format!(", {} kept", text::size(header.bytes)));
                    let half = if self.store.is_half_undone(id) { ", half undone" } else { "" };
                    let stuck = if self.store.is_stuck(id) { ", stuck" } else { "" };
                    let origin = origin(&header, &self.context.site);
                    format!("{}  ({origin}{}{half}{stuck})", header.title(), kept.unwrap_or_default())
                }
                Err(error) => format!("(cannot be used: {})", text::cause(&error)),
            };
            sheet.row(BOLD, &id.to_string(), line);
        }
        sheet.print();
    }

    fn ids(&self) -> Result<Vec<u64>, UndoError> {
        self.store.ids().map_err(|error| self.fault(error))
    }

    fn open(&self, id: u64) -> Result<Entry, UndoError> {
        self.store.open_patiently(id).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => UndoError::Unknown(id),
            _ => UndoError::Unusable(Irreparable::Unusable { id, error }),
        })
    }

    fn fault(&self, error: io::Error) -> UndoError {
        UndoError::Store { folder: self.context.site.name(self.store.path()), error }
    }

    fn stream(&self) -> Stream {
        if self.is_dry { Stream::Out } else { Stream::Err }
    }
}

pub fn preview(sheet: &mut Sheet, id: u64, reversal: &Reversal, site: &Site) {
    sheet.verbatim(BOLD, format_args!("Undo {id}: {}", reversal.header.title()));
    sheet.row(DIM, "Ran", origin(&reversal.header, site));
    let summary = reversal.summary(site);
    if let Some(repository) = &reversal.repository {
        forecast::rollback(sheet, &repository.rollback, &repository.published);
    } else if summary.is_empty() {
        sheet.row(PLAIN, "Note", "No file needs to change, so this only closes the entry.");
    }
    effects::list(sheet, summary, site, effects::FEW, |effect| match effect.kind {
        ChangeKind::Overwrite => (WARN, "Reverts"),
        ChangeKind::Remove => (BAD, "REMOVES"),
        ChangeKind::Move => (WARN, "Moves back"),
        ChangeKind::Create => (GOOD, "Restores"),
        ChangeKind::Mode => (WARN, "Old mode"),
        ChangeKind::Owner => (WARN, "Old owner"),
        ChangeKind::Touch => (PLAIN, "Old time"),
    });
    if reversal.is_resumed {
        sheet.row(WARN, "Note", "This finishes an undo that was cut off.");
    } else if reversal.was_killed {
        sheet.row(
            WARN,
            "Note",
            "That run was cut off. Whatever may be later work is set aside, not deleted.",
        );
    }
}

/// When and where it ran, and for which agent.
fn origin(header: &Header, site: &Site) -> String {
    let seconds = usize::try_from(header.age()).unwrap_or(0);
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let when = match units.into_iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) => format!("{} ago", text::count(seconds / length, unit)),
        None => "just now".into(),
    };
    let agent = header.agent.as_ref().map(|name| format!(", by {name}")).unwrap_or_default();
    match &header.folder.0 {
        folder if **folder == site.cwd => format!("{when}, here{agent}"),
        folder => format!("{when}, in {}{agent}", site.name(folder)),
    }
}
