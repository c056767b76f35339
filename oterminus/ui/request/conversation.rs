//! Keeps the conversation in step with what the person saw.

use std::io::IsTerminal;

use crate::context::Context;
use crate::conversation::Conversation;
use crate::meaning::{Answer, Files, Meaning, Referents};
use crate::packs;
use crate::plan::english;
use crate::registry::Site;
use crate::run::{Exit, Outcome};
use crate::text;
use crate::ui::cli::{Mode, Options};
use crate::ui::console::{exit, print};
use crate::ui::show::json;
use crate::ui::subcommands::undo;

const NOTHING_TO_UNDO: &str = "“That” reaches only the last change made here, once and for 30 minutes. \
    `oterminus undo list` shows all that can be undone.";

/// The one that `OTERMINUS_SESSION` names, or else the terminal's. A script has none.
pub fn of_this_terminal(site: &Site) -> Conversation {
    if let Some(name) = std::env::var_os("OTERMINUS_SESSION").filter(|name| !name.is_empty()) {
        return Conversation::named(name.as_encoded_bytes(), &site.home);
    }
    if !std::io::stderr().is_terminal() && !std::io::stdin().is_terminal() {
        return Conversation::None;
    }
    // A terminal's name is used again, but not with the same leader. One outside our PID namespace
    // is 0, which `rustix` cannot hold.
    // SAFETY: the call takes no pointer, and cannot fail for the calling process.
    let leader = unsafe { libc::getsid(0) };
    Conversation::named(format!("terminal {leader}").as_bytes(), &site.home)
}

pub fn after_a_run(referents: Referents, outcome: &Outcome, context: &mut Context) {
    let Context { site, conversation, .. } = context;
    let referents = match outcome.exit {
        _ if matches!(conversation, Conversation::None) => return,
        Exit::Declined => return,
        Exit::Code(0) => as_shown(referents, outcome, site),
        // A search that found nothing can still be tried elsewhere.
        _ => Referents { last: referents.last, ..Referents::default() },
    };
    warn_unless_kept(conversation.remember(referents, outcome.undo_id, site));
}

/// After a request that got no answer, "those" must not fall back on an older one.
pub fn after_a_refusal(request: &str, Context { site, conversation, .. }: &mut Context) {
    if !english::points_back(request) && conversation.recall(site) != Referents::default() {
        warn_unless_kept(conversation.remember(Referents::default(), None, site));
    }
}

/// Pins "those" to the files that were listed. After a count, it stays the selection that was counted.
fn as_shown(referents: Referents, outcome: &Outcome, site: &Site) -> Referents {
    let lists = matches!(referents.last, Some(Meaning::Files(_, Answer::Names | Answer::Details)));
    let shown = match &outcome.report.listed {
        Some(paths) if lists || referents.last.is_none() => {
            paths.iter().map(|path| site.relative(path).to_str().map(String::from)).collect()
        }
        _ if lists => referents.files.as_ref().and_then(|files| packs::list(files, site).ok()),
        _ => return referents,
    };
    let source = referents.files.and_then(|files| files.merged()).map(Box::new);
    let files = shown
        .filter(|paths: &Vec<String>| !paths.is_empty())
        .map(|named| Files { source, ..Files::named(named) });
    let thing = files.as_ref().filter(|files| files.named.len() == 1).map(|files| files.named[0].clone());
    let paths = referents
        .paths
        .into_iter()
        .chain(thing.clone().map(|path| (path.clone(), site.is_folder(path))))
        .collect();
    Referents { files, thing, paths, ..referents }
}

/// "Undo that" takes back this conversation's last change, and never another terminal's.
pub fn undo(mode: Mode, options: Options, context: &mut Context) -> u8 {
    let id = context.conversation.last_change();
    let code = if id.is_some() { exit::OK } else { exit::of(crate::plan::Decision::Unplanned) };
    match id {
        _ if options.json && mode != Mode::Run => json::print_undo(id.ok_or(NOTHING_TO_UNDO.into())),
        None => print::note(NOTHING_TO_UNDO),
        Some(id) if matches!(mode, Mode::Quote(_)) => print::out(format_args!("oterminus undo {id}")),
        Some(id) if mode != Mode::Run => {
            return undo::run(&[id.to_string(), "--dry-run".into()], false, context);
        }
        Some(id) => {
            let code = undo::run(&[id.to_string()], options.yes, context);
            if code == exit::OK {
                warn_unless_kept(context.conversation.forget(&context.site));
            }
            return code;
        }
    }
    code
}

fn warn_unless_kept(kept: std::io::Result<()>) {
    if let Err(error) = kept {
        print::warn(format_args!("A follow-up cannot build on this request: {}.", text::cause(&error)));
    }
}
