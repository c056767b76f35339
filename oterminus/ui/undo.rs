//! `undo`, `undo ID`, `undo list` and `undo forget [ID]`.

use super::{exit, print};
use crate::plan::Context;

enum Action {
    Undo(Option<u64>),
    List,
    Forget(Option<u64>),
}

fn parse(words: &[String]) -> Option<Action> {
    let is_option = |word: &&str| matches!(*word, "--yes" | "--dry-run");
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !is_option(word)).collect();
    Some(match words[..] {
        [] => Action::Undo(None),
        ["list"] => Action::List,
        ["forget"] => Action::Forget(None),
        ["forget", id] => Action::Forget(Some(id.parse().ok()?)),
        [id] => Action::Undo(Some(id.parse().ok()?)),
        _ => return None,
    })
}

/// Whether the words after `undo` are its own. If not, the line is a request.
pub fn takes(words: &[String]) -> bool {
    parse(words).is_some()
}

/// `words` are those after `undo`.
pub fn run(_words: &[String], _yes: bool, _context: &Context) -> u8 {
    print::fail(exit::FAILED, "There is nothing to undo.")
}
