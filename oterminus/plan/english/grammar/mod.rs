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

pub fn read<'a>(blank: &Reading<'a>, readings: &mut Vec<Reading<'a>>) {
    readings.extend(files::read(blank.clone()));
    readings.extend([false, true].into_iter().filter_map(|searches| lines::read(blank.clone(), searches)));
}
