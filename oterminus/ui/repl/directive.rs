//! The directives that only the REPL has. It shares the rest with the command line, in `cli`.

use crate::ui::cli::{self, Mode};
use crate::ui::console::print::{BOLD, DIM, PLAIN, Sheet, Stream};

pub const DRY_RUN: &str = "dry-run";
pub const EXPLAIN: &str = "explain";

/// A line in the REPL's own words, which says what to do with a request, the history or a failure.
#[derive(Clone, Copy)]
pub enum Directive<'a> {
    Request(Mode, &'a str),
    ExplainEntry(usize),
    Rerun(usize),
    LastFailure,
    ExplainFailure,
    Recover,
    Help,
    Exit,
    /// It lacks its argument. This is how it is used.
    Incomplete(&'static str),
}

/// Each one's words, with its argument in capitals.
const TABLE: &[(&str, &str)] = &[
    ("dry-run REQUEST", "Preview a request, and run nothing"),
    ("explain REQUEST", "The same, with the reasoning"),
    ("explain ID", "Show what the history holds of an entry"),
    ("rerun ID", "Validate an entry afresh, and ask again"),
    ("last failure", "Show the last command that failed"),
    ("explain last failure", "Ask the model why it failed"),
    ("suggest fix for last failure", "Preview the model's suggestion, and run nothing"),
    ("recover last failure", "The same"),
    ("exit", "Leave, as Ctrl-D does"),
    ("quit", "The same"),
];

/// `None` for any other line, such as "rerun the tests".
pub fn parse(line: &str) -> Option<Directive<'_>> {
    let lower = line.to_lowercase();
    let rest = line.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim());
    let id = rest.trim_start_matches('#').parse();
    Some(match (&lower.split_whitespace().collect::<Vec<_>>()[..], id) {
        (["exit" | "quit"], _) => Directive::Exit,
        (["help" | "?"], _) => Directive::Help,
        (["last", "failure"], _) => Directive::LastFailure,
        ([EXPLAIN, "last", "failure"], _) => Directive::ExplainFailure,
        (["suggest", "fix", "for", "last", "failure"] | ["recover", "last", "failure"], _) => {
            Directive::Recover
        }
        (["rerun", _], Ok(id)) => Directive::Rerun(id),
        ([EXPLAIN, _], Ok(id)) => Directive::ExplainEntry(id),
        ([word @ ("rerun" | EXPLAIN | DRY_RUN)], _) => {
            Directive::Incomplete(TABLE.iter().find(|(usage, _)| usage.starts_with(word))?.0)
        }
        ([EXPLAIN | "--explain", ..], _) => Directive::Request(Mode::Explain, rest),
        ([DRY_RUN | "--dry-run", ..], _) => Directive::Request(Mode::DryRun, rest),
        _ => return None,
    })
}

/// For completion: each word that may follow these, with what its directive does.
pub fn next_words(words: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.iter().filter_map(move |(usage, about)| {
        let mut own = usage.split(' ');
        let follows = words.split_whitespace().all(|word| own.next() == Some(word));
        Some((own.next().filter(|next| follows && next.starts_with(char::is_lowercase))?, *about))
    })
}

pub fn help() {
    let mut sheet = Sheet::new(Stream::Out);
    sheet.line(
        PLAIN,
        "Type a command, or say what you want in English. You see what would run before it does.",
    );
    sheet.blank().fit(TABLE.iter().map(|(usage, _)| usage));
    for command in cli::command().get_subcommands().filter(|it| cli::serves_the_repl(it.get_name())) {
        let arguments = command.get_positionals().filter(|it| !it.is_hide_set());
        let arguments = arguments.filter_map(|it| Some(format!(" [{}]", it.get_value_names()?.first()?)));
        let more = if command.has_subcommands() { " ..." } else { "" };
        let usage = format!("{}{}{more}", command.get_name(), arguments.collect::<String>());
        sheet.row(BOLD, &usage, command.get_about().map(ToString::to_string).unwrap_or_default());
    }
    for (usage, about) in TABLE {
        sheet.row(BOLD, usage, about);
    }
    sheet.blank().line(DIM, "Tab completes, Up and Ctrl-R recall, and Ctrl-C cancels a line or a command.");
    sheet.line(DIM, "A command that contacts another host is marked [network].").print();
}
