//! Questions go to stderr, and answers come from stdin, terminal or not.

use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::io::Errno;
use rustyline::config::Builder;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, CompletionType, Config, DefaultEditor};

use super::print::{self, Stream};
use crate::plan::MAX_LINE_BYTES;
use crate::validate::Confirmation;
use crate::{interrupt, text};

/// Set after a line that is too long, whose rest must not be taken for further answers.
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// How a confirmation ended. The end of input counts as no.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Interrupted,
}

/// Whether a person is there to converse with.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && Stream::Err.is_terminal()
}

/// Whether lines can be edited in place.
pub fn has_editor() -> bool {
    is_interactive() && !print::is_dumb()
}

pub fn editor_config() -> Builder {
    // With `PreferTerm` the editor draws on the terminal even when stdout goes elsewhere.
    Config::builder()
        .behavior(Behavior::PreferTerm)
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
}

/// One trimmed line. `None` at the end of input, or on Ctrl-C.
pub fn ask(question: &str) -> Option<String> {
    Stream::Err.write(&*text::visible(question));
    let line = read_line();
    if line.is_none() || !is_interactive() {
        Stream::Err.write("\n");
    }
    line.map(|line| encoding_rs::UTF_8.decode_with_bom_removal(&line).0.trim().into())
}

/// A byte at a time, so that what follows the answer is left for whoever reads next.
fn read_line() -> Option<Vec<u8>> {
    let stdin = io::stdin();
    let mut line = Vec::new();
    while !interrupt::pending() && !ABANDONED.load(Relaxed) {
        if interrupt::wait(&[stdin.as_fd()], Duration::from_secs(3600)) != [true] {
            continue;
        }
        let mut byte = [0];
        match rustix::io::read(&stdin, &mut byte) {
            Ok(1) if byte == *b"\n" => return Some(line),
            Ok(1) => line.extend(byte),
            Err(Errno::INTR | Errno::AGAIN) => {}
            _ => return Some(line).filter(|line| !line.is_empty()),
        }
        if line.len() > 2 * MAX_LINE_BYTES {
            ABANDONED.store(true, Relaxed);
            print::error(format_args!(
                "A line of input is longer than the limit of {}, so no more is read.",
                text::size(MAX_LINE_BYTES as u64)
            ));
        }
    }
    None
}

pub fn input_was_abandoned() -> bool {
    ABANDONED.load(Relaxed)
}

/// Offers a line to change. Without an editor, it asks for the whole line again.
pub fn edit(prompt: &str, line: &str) -> Option<String> {
    let editor = has_editor().then(|| DefaultEditor::with_config(editor_config().build()).ok()).flatten();
    let Some(mut editor) = editor else { return ask(prompt) };
    match editor.readline_with_initial(prompt, (&text::visible(line), "")) {
        Ok(line) => Some(line.trim().into()),
        Err(ReadlineError::Interrupted) => {
            interrupt::cancel();
            None
        }
        Err(_) => None,
    }
}

/// A question with a default. `None` at the end of input, or on Ctrl-C.
pub fn yes_or_no(question: &str, default: bool) -> Option<bool> {
    loop {
        let answer = ask(&format!("{question} {} ", if default { "[Y/n]" } else { "[y/N]" }))?;
        match answer.to_lowercase().as_str() {
            "" => return Some(default),
            typed if is_yes(typed) => return Some(true),
            "n" | "no" => return Some(false),
            _ => print::note("Answer y or n."),
        }
    }
}

/// `yes` answers the standard confirmation, and never a stronger one.
pub fn confirm(level: Confirmation, verb: &str, yes: bool) -> Answer {
    confirm_or(level, verb, yes, "").0
}

/// For what is harmless: Enter agrees. It gives back what was typed, as `confirm_or` does.
pub fn confirm_lightly(hint: &str) -> (Answer, String) {
    let typed = ask(&format!("Run it{hint}? [Y/n] "));
    (answer(typed.as_deref().is_some_and(|it| it.is_empty() || is_yes(it))), typed.unwrap_or_default())
}

fn is_yes(typed: &str) -> bool {
    typed.eq_ignore_ascii_case("y") || typed.eq_ignore_ascii_case("yes")
}

/// Whether a person backs out of a question with this.
pub fn is_no(typed: &str) -> bool {
    let typed = typed.to_lowercase();
    let word = [" it", " that", " this"].iter().find_map(|object| typed.strip_suffix(object));
    ["", "n", "no", "nope", "q", "quit", "cancel", "stop"].contains(&word.unwrap_or(&typed))
}

/// Whether this was meant for the next prompt, and is no attempt at an answer.
pub fn is_a_request(typed: &str) -> bool {
    let first = typed.split([' ', ',']).next().unwrap_or_default();
    // "Stop" and "stop it" back out, where "stop nginx" asks for something.
    let backs_out = is_no(typed) || is_no(first) && !first.eq_ignore_ascii_case("stop");
    let is_an_answer = is_yes(first) || backs_out || first.eq_ignore_ascii_case("execute");
    !is_an_answer && (typed.contains(' ') || crate::packs::command(typed).is_some())
}

fn answer(agreed: bool) -> Answer {
    match agreed {
        _ if interrupt::pending() => Answer::Interrupted,
        true => Answer::Yes,
        false => Answer::No,
    }
}

/// Also gives back what was typed, for a caller that offers another choice in `hint`.
pub fn confirm_or(level: Confirmation, verb: &str, yes: bool, hint: &str) -> (Answer, String) {
    let phrase = match level {
        Confirmation::Standard if yes => return (Answer::Yes, String::new()),
        Confirmation::Standard => None,
        Confirmation::Strong => Some("EXECUTE"),
        Confirmation::VeryStrong => Some("EXECUTE EXPERIMENTAL"),
    };
    if yes {
        print::note("`--yes` does not answer for this.");
    }
    let typed = ask(&match phrase {
        Some(phrase) => format!("Type {phrase} to {} it{hint}: ", verb.to_lowercase()),
        None => format!("{verb} it{hint}? [y/N] "),
    });
    let typed = typed.unwrap_or_default();
    let agreed = match phrase {
        Some(phrase) => typed == phrase,
        None => is_yes(&typed),
    };
    (answer(agreed), typed)
}
