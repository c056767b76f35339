//! The stages for a request about files: to list, find, rank, count or measure them.

use oterminus_macros::pattern;

use super::attributes::Test;
use super::order::Limit;
use super::query::{Query, Subject};
use super::selection::Selection;
use crate::plan::english::reading::Reading;
use crate::plan::english::slots::places::join;
use crate::plan::glob;
use crate::registry::Role;

pub fn read(mut reading: Reading) -> Option<Reading> {
    let query = Query::read(&mut reading)?;
    let Query { selection, subject, tests, order, count, sizes, .. } = &query;
    let is_narrowed = !tests.is_empty() || *subject == Subject::Links;
    let is_flat =
        !is_narrowed && selection.recursive == 0 && selection.depth.is_none_or(|(levels, _)| levels == 1);
    let by_size = order.as_ref().is_some_and(|order| order.by_size);
    let is_ranked = order.as_ref().is_some_and(|order| order.limit != Limit::All);
    let wants_total =
        *sizes != 0 && !selection.names.is_empty() && reading.says(pattern!("total|how_much|use"));
    if wants_total && order.is_none() && tests.len() == selection.names.len() {
        reading.stage(Role::Measure, "", *sizes)?;
        reading.add(Role::MeasureTotal, "", 0)?;
        reading.feed(&selection.files(&reading)?, selection.folder_words | selection.names[0].words)?;
        reading.stage(Role::Last, 1, 0)?;
        reading.tolerate(pattern!("total|how_much|use|disk"));
    } else if by_size
        && !is_narrowed
        && (*subject == Subject::Folders
            || *subject == Subject::Entries && (is_ranked || reading.says(pattern!("use"))))
    {
        query.measure(&mut reading)?;
    } else if is_flat && !is_ranked && query.is_listing(&reading) {
        query.list(&mut reading)?;
    } else {
        query.select(&mut reading)?;
    }
    if *count != 0 {
        reading.stage(Role::CountLines, "", *count)?;
    }
    Some(reading)
}

impl Query {
    /// Whether a plain listing of the folder answers it.
    fn is_listing(&self, reading: &Reading) -> bool {
        match self.subject {
            Subject::Files => {
                self.count == 0
                    && self.selection.depth.is_none()
                    && !reading.says(pattern!("find|under|beneath|below"))
            }
            Subject::Entries => !reading.says(pattern!("find|under|beneath|below")),
            Subject::Folders | Subject::Links => false,
        }
    }

    fn list(&self, reading: &mut Reading) -> Option<()> {
        reading.stage(Role::List, "", self.subject_words)?;
        if self.count == 0 && (self.details | self.sizes != 0 || self.order.is_some()) {
            reading.add(Role::ListLong, "", self.details | self.sizes)?;
        }
        reading.add_if(Role::ListHidden, self.with_hidden)?;
        if let Some(order) = &self.order {
            reading.add(if order.by_size { Role::ListBySize } else { Role::ListByTime }, "", order.words)?;
            reading.add_if(Role::ListReversed, if order.descending { 0 } else { order.words })?;
        } else {
            let reversed = reading.flag(pattern!("reverse"));
            reading.add_if(Role::ListReversed, reversed)?;
            reading.tolerate(pattern!("sort|alphabetical|ascending, alphabetical|name|reverse|sorted"));
        }
        let folders = if self.selection.folders == ["."] { &[] } else { &self.selection.folders[..] };
        reading.feed(folders, self.selection.folder_words)
    }

    /// A folder's size is that of all that it holds, so each entry is measured.
    fn measure(&self, reading: &mut Reading) -> Option<()> {
        let pattern = if self.subject == Subject::Folders { "*/" } else { "*" };
        let mut entries = Vec::new();
        for folder in self.selection.starts() {
            let pattern = join(&::glob::Pattern::escape(folder), pattern);
            for path in glob::expand(&pattern, "".as_ref(), reading.sentence.site).ok()? {
                entries.push(path.into_os_string().into_string().ok()?);
            }
        }
        reading.stage(Role::Measure, "", self.subject_words)?;
        reading.feed(&entries, self.selection.folder_words)?;
        self.rank(reading, Role::SortSizes)
    }

    fn select(&self, reading: &mut Reading) -> Option<()> {
        let Selection { folders, folder_words, depth, recursive, names, .. } = &self.selection;
        reading.stage(Role::Select, "", 0)?;
        reading.feed(folders, *folder_words)?;
        let is_plain = self.tests.iter().all(|test| test.role == Role::PathMatches) && *recursive == 0;
        let is_near = is_plain
            && self.subject != Subject::Files
            && self.subject != Subject::Links
            && !reading.says(pattern!("find|under|beneath|below|total"));
        let depth = depth.or(is_near.then_some((1, 0)));
        if matches!(self.subject, Subject::Folders | Subject::Entries) && names.is_empty() {
            reading.add(Role::MinDepth, 1, 0)?;
        }
        if let Some((levels, words)) = depth {
            reading.add(Role::MaxDepth, levels, words)?;
        }
        match self.subject {
            Subject::Files => reading.add(Role::IsFile, "", self.subject_words)?,
            Subject::Folders => reading.add(Role::IsFolder, "", self.subject_words)?,
            Subject::Links => reading.add(Role::IsLink, "", self.subject_words)?,
            Subject::Entries => {}
        }
        let repository = (self.selection.meets_repository(reading)
            && depth.is_none_or(|(levels, _)| levels > 1))
        .then(|| Test::new(Role::PathMatches, "./.git/*", 0).negated(true));
        self.tests.iter().chain(&repository).try_for_each(|test| add_test(reading, test))?;
        match &self.order {
            Some(order) => {
                reading.add(
                    if order.by_size { Role::PrintSize } else { Role::PrintTime },
                    "",
                    order.words,
                )?;
                self.rank(reading, if order.by_size { Role::SortNumbers } else { Role::Sort })
            }
            None if self.count != 0 => Some(()),
            None => {
                let sizes = if self.details == 0 { self.sizes } else { 0 };
                reading.add_if(Role::PrintSize, sizes)?;
                reading.add_if(Role::PrintDetails, self.details)?;
                let sorted = reading.flag(pattern!("sort .. alphabetical|name", "alphabetical", "sort"));
                reading.tolerate(pattern!("sort"));
                if sorted == 0 { Some(()) } else { reading.stage(Role::Sort, "", sorted) }
            }
        }
    }

    fn rank(&self, reading: &mut Reading, comparison: Role) -> Option<()> {
        let order = self.order.as_ref()?;
        reading.stage(comparison, "", 0)?;
        reading.add_if(Role::SortReversed, if order.descending { order.words } else { 0 })?;
        if let Limit::First(limit) = order.limit {
            reading.stage(Role::First, limit, order.words)
        } else {
            Some(())
        }
    }
}

fn add_test(reading: &mut Reading, test: &Test) -> Option<()> {
    let is_group = test.values.len() > 1;
    reading.add_if(Role::Not, if test.is_negated { test.words.max(1) } else { 0 })?;
    for (index, value) in test.values.iter().enumerate() {
        if is_group {
            reading.add(if index == 0 { Role::Open } else { Role::Or }, "", 0)?;
        }
        reading.add(test.role, value, test.words)?;
    }
    if is_group { reading.add(Role::Close, "", 0) } else { Some(()) }
}
