//! The general grammar: requests that are composed from roles, and name no command.

mod attributes;
mod columns;
mod files;
mod lines;
mod order;
mod query;
mod search;
mod selection;
mod table;
mod terms;
mod unmarked;

use super::reading::Reading;

/// Readings about files, and about their lines.
pub fn read<'a>(blank: &Reading<'a>) -> impl Iterator<Item = Reading<'a>> {
    files::read(blank.clone()).into_iter().chain(lines::read(blank.clone(), false))
}

/// The reading that takes some words for text to look for.
pub fn read_as_search(blank: Reading) -> Option<Reading> {
    lines::read(blank, true)
}
