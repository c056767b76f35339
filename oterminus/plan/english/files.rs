//! Requests about the files in a folder: to list, find, rank, count or measure them.

use oterminus_macros::pattern;

use super::attributes::{self, Test};
use super::places::join;
use super::reading::Reading;
use super::selection::{Names, Selection, any_case};
use super::sentence::{Mask, positions};
use crate::plan::glob;
use crate::registry::Role;

/// How many "the biggest files" are.
const SEVERAL: u64 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Files,
    Folders,
    Links,
    Entries,
}

struct Order {
    by_size: bool,
    /// Biggest or newest first.
    descending: bool,
    limit: Option<u64>,
    words: Mask,
}

struct Query {
    selection: Selection,
    subject: Subject,
    subject_words: Mask,
    tests: Vec<Test>,
    order: Option<Order>,
    count: Mask,
    sizes: Mask,
    details: Mask,
    with_hidden: Mask,
}

pub fn read(mut reading: Reading) -> Option<Reading> {
    let query = Query::read(&mut reading)?;
    let Query { selection, subject, tests, order, count, sizes, .. } = &query;
    let is_narrowed = !tests.is_empty() || *subject == Subject::Links;
    let is_flat =
        !is_narrowed && selection.recursive == 0 && selection.depth.is_none_or(|(levels, _)| levels == 1);
    let by_size = order.as_ref().is_some_and(|order| order.by_size);
    let is_ranked = order.as_ref().is_some_and(|order| order.limit.is_some());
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
    fn read(reading: &mut Reading) -> Option<Self> {
        let mut selection = Selection::default();
        let case = any_case(reading);
        let no_hidden = reading
            .flag(pattern!("without|not including|show|count? hidden|dotfile file|entry|one?", "visible"));
        let no_folders = reading.flag(pattern!(
            "without|not folders|directories|dirs",
            "only|just|regular|plain|normal files, !name",
            "files only, !name"
        ));
        let no_files = reading.flag(pattern!("without|not files $", "without|not files, folder"));
        selection.limits(reading);
        let with_hidden = reading.flag(pattern!(
            "including .. start|begin with dot|period",
            "including|and|with|also|plus hidden file|entry|one?",
            "hidden file|entry|one? too|included|also|as_well|shown|visible",
            "hidden or not",
            "hidden .. included|too|as_well, with|including"
        ));
        let dotted = reading.flag(pattern!("start|begin with dot|period"));
        let both = reading.flag(pattern!("file and|or folder", "folder and|or file"));
        let mut tests = attributes::read(reading);
        let details = reading.flag(pattern!("detail|long|permission|owner, !how_long"));
        let mut order = order(reading);
        // "in the folder named docs" is a place, not a name to look for.
        if reading
            .peek(pattern!("in|of|from {folder}"))
            .is_some_and(|found| found.slots & reading.sentence.meaning("named") != 0)
        {
            selection.place(reading);
        }
        selection.parts_of_names(reading);
        selection.place(reading);
        selection.kinds(reading);
        if reading.says(pattern!(
            "find|exist|is_there|are_there|anywhere|somewhere|do_i_have|do_we_have|which_folder|what_folder|lost|misplaced"
        )) && selection.names.len() < 2
            && order.is_none()
        {
            selection.lone_name(reading);
        }
        selection.bare_place(reading);
        // "I saved resume.docx yesterday, where is it?" only tells when.
        if selection.names.iter().any(|names| !names.patterns.concat().contains('*'))
            && reading.says(pattern!("^ i|we saved|downloaded|made|created|wrote|put|had|edited"))
        {
            tests.clear();
        }

        let hidden = dotted | reading.flag(pattern!("hidden"));
        if hidden != 0 && with_hidden == 0 {
            tests.push(Test::new(Role::Named, ".*", hidden));
            selection.depth = selection
                .depth
                .or((selection.recursive == 0 && !reading.says(pattern!("find"))).then_some((1, 0)));
        }
        let named = |names: &Names| {
            let role = if names.in_any_case || case != 0 { Role::NamedAnyCase } else { Role::Named };
            Test { values: names.patterns.clone(), ..Test::new(role, "", names.words | case) }
        };
        tests.splice(..0, selection.names.iter().map(named));
        tests.extend(selection.skipped_names.iter().map(|names| named(names).negated(true)));
        for (folder, words) in &selection.skipped_folders {
            let inside = format!("*/{}/*", folder.trim_start_matches("./").trim_end_matches('/'));
            let inside = if selection.folders.iter().any(|start| start != "." && folder.starts_with(start)) {
                inside[2..].into()
            } else {
                inside
            };
            tests.push(Test::new(Role::PathMatches, inside, *words).negated(true));
        }
        if let Some(found) = reading.take(pattern!("broken|dangling|dead, link")) {
            tests.push(Test::new(Role::IsBrokenLink, "", found.words));
        }
        // Only a file has an ending, so "folder" says where to look.
        let is_kind = selection.names.iter().any(|names| {
            names.patterns.iter().all(|it| it.trim_start_matches('.').contains('.') && !it.ends_with('*'))
        });
        if is_kind && reading.says(pattern!("all|any|every|whichever|which|what|other|whatever of? folder")) {
            reading.take(pattern!(
                "or|and|including? in? all|any|every|whichever|which|what|other|whatever of? folder"
            ));
        }
        let nouns = [
            (Subject::Links, pattern!("link")),
            (Subject::Folders, pattern!("folder")),
            (Subject::Files, pattern!("file")),
        ];
        let noun = nouns.iter().find_map(|(subject, noun)| Some((*subject, reading.take(noun)?.words)));
        let is_about_files = !tests.is_empty()
            && tests.iter().any(|test| test.role != Role::Named && test.role != Role::NamedAnyCase);
        let (subject, subject_words) = match noun {
            _ if both != 0 => (Subject::Entries, both),
            _ if no_folders != 0 => (Subject::Files, no_folders),
            Some(noun) => noun,
            None if is_about_files || !selection.names.is_empty() && order.is_some() => (Subject::Files, 0),
            None => (Subject::Entries, reading.flag(pattern!("entry"))),
        };
        if no_hidden != 0
            && (!tests.is_empty()
                || selection.recursive != 0
                || subject == Subject::Folders
                || reading.says(pattern!("count|find")))
        {
            tests.push(Test::new(Role::PathMatches, "*/.*", no_hidden).negated(true));
        }
        if let Some(order) = order.as_mut().filter(|order| order.limit == Some(0)) {
            let kind_words = selection.names.iter().fold(subject_words, |words, names| words | names.words);
            let is_plural = kind_words == 0
                && !reading.says(pattern!("one|biggest|smallest|newest|oldest, !use"))
                || positions(kind_words).any(|at| {
                    reading.sentence.tokens[at].lower.ends_with('s')
                        && reading.sentence.tokens[at].lower.len() > 3
                });
            order.limit =
                Some(if is_plural && !reading.says(pattern!("which of|one")) { SEVERAL } else { 1 });
        }
        let count = reading.flag(pattern!("count", "how_much file|folder"));
        let count = count
            | if count == 0
                && reading.says(pattern!("how_much, !space, !size, !use"))
                && subject_words | selection.names.len() as Mask != 0
            {
                reading.flag(pattern!("how_much"))
            } else {
                0
            };
        let sizes = reading.flag(pattern!("size|space|human_readable"));
        let details = details
            | reading.flag(pattern!(
                "last? modified? date|time|timestamp",
                "when .. last? modified",
                "with date|time"
            ));
        reading.tolerate(pattern!(
            "entry|name|path|full|relative|find|contain|each|exist|appear|location|including",
            "per|each line"
        ));
        if subject != Subject::Folders {
            reading.tolerate(pattern!("file|regular|plain|normal|ordinary"));
        }
        if count != 0 {
            reading.tolerate(pattern!("total|count"));
        }
        if details | sizes != 0 {
            reading.tolerate(pattern!("detail|long|permission|owner|group|size|date|time|timestamp|format|form|human_readable|unit|modified|mode|view|etc|such|column|next_to|beside|against"));
        }
        let is_asked = subject_words | no_files | with_hidden | details != 0
            || !tests.is_empty()
            || order.is_some()
            || !selection.folders.is_empty()
                && reading.says(pattern!("asking|show|list|contains|hold|in|content|entry"))
            || reading.says(pattern!("^ list $"));
        // "the file" is one that the request fails to name.
        let is_unnamed = tests.is_empty() && order.is_none() && selection.folders.is_empty() && subject_words != 0
            && !reading.says(pattern!("files|folders|directories|dirs|subfolders|subdirectories|subdirs|entry|every|each|all|count|link|documents"));
        let is_about_nothing = subject_words == 0
            && selection.names.is_empty()
            && selection.folders.is_empty()
            && !tests.is_empty()
            && !reading.says(pattern!("modified|created|access|find|entry|hidden"));
        let is_only_a_name = subject_words == 0
            && selection.names.iter().any(|names| names.words & reading.sentence.meaning("named") != 0)
            && !reading.says(pattern!("find", "^ list|show"));
        let is_wished_for =
            reading.says(pattern!("need|want|like a|an, file|folder .. named, !find|is_there|exist|list"));
        let is_placeless = selection.folders.is_empty() && selection.names.is_empty();
        let is_pronoun = is_placeless && noun.is_none() && reading.says(pattern!("it|them|these|those"))
            || is_placeless
                && subject == Subject::Entries
                && tests.is_empty()
                && order.is_none()
                && !reading.says(pattern!("list|show|what|whats|count|here|give"));
        let is_definition = is_placeless && reading.says(pattern!("^ what|whats is? a|an"));
        reading.is_doubtful |=
            is_pronoun || is_definition || is_unnamed || is_about_nothing || is_only_a_name || is_wished_for;
        let mut query =
            Self { selection, subject, subject_words, tests, order, count, sizes, details, with_hidden };
        if no_folders != 0
            && query.tests.is_empty()
            && query.selection.recursive == 0
            && query.order.is_none()
            && !reading.says(pattern!("find|under|count"))
        {
            query.selection.depth = query.selection.depth.or(Some((1, no_folders)));
        }
        is_asked.then_some(query)
    }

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
        for folder in self
            .selection
            .folders
            .iter()
            .map(String::as_str)
            .chain(self.selection.folders.is_empty().then_some("."))
        {
            let pattern = join(&::glob::Pattern::escape(folder), pattern);
            for path in glob::expand(&pattern, "".as_ref(), &reading.sentence.site.cwd).ok()? {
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
        // Nobody means a repository's own files.
        let has_repository =
            folders.iter().all(|folder| folder == ".") && reading.sentence.site.exists(".git");
        let repository = (has_repository && names.is_empty() && depth.is_none_or(|(levels, _)| levels > 1))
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
        order.limit.map_or(Some(()), |limit| reading.stage(Role::First, limit, order.words))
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

/// "The three biggest", or "sorted by date, oldest first". A limit of 0 is one that is not given.
fn order(reading: &mut Reading) -> Option<Order> {
    let ends: [(bool, bool, &[_], &[_]); 4] = [
        (
            true,
            true,
            pattern!(
                "biggest|big|large|bigger first|to_smallest|to_small|to_smaller|on_top|at_the_top|down_to_smallest",
                "smallest last|at_the_bottom"
            ),
            pattern!("biggest", "most .. space|size|disk|byte", "use most"),
        ),
        (
            true,
            false,
            pattern!(
                "smallest|small|smaller first|to_biggest|to_bigger|to_big|to_large|on_top|at_the_top",
                "biggest last|at_the_bottom"
            ),
            pattern!("smallest", "least .. space|size|disk"),
        ),
        (
            false,
            true,
            pattern!(
                "newest|new|recent|newer modified? file|one? first|to_oldest|to_older|to_old|on_top|at_the_top",
                "oldest last|at_the_bottom"
            ),
            pattern!(
                "newest",
                "last {number}? modified|added|created|downloaded, !by_last, !when, !time, !date",
                "modified|added|downloaded last, !by_last",
                "last {number}? file .. modified|added|downloaded"
            ),
        ),
        (
            false,
            false,
            pattern!(
                "oldest|old|older modified? file|one? first|to_newest|to_newer|to_new|on_top|at_the_top",
                "newest last|at_the_bottom"
            ),
            pattern!("oldest", "longest, modified|untouched"),
        ),
    ];
    // "Big files" names no size, so the biggest are only offered.
    if !reading.says(pattern!("{size}", "first|to|how|biggest|smallest|sort"))
        && let Some(found) = reading.take(pattern!("big|large|huge|heavy|massive"))
    {
        reading.is_doubtful = true;
        return Some(Order { by_size: true, descending: true, limit: Some(SEVERAL), words: found.words });
    }
    let whole = ends.iter().find_map(|(by_size, descending, first, _)| {
        Some((*by_size, *descending, reading.take(first)?, None))
    });
    let found = whole.or_else(|| {
        ends.iter().find_map(|(by_size, descending, _, most)| {
            Some((*by_size, *descending, reading.take(most)?, Some(0)))
        })
    });
    let (by_size, descending, found, limit) = found.or_else(|| {
        let by_size = reading.take(pattern!(
            "by|according_to|on file|total|disk|increasing|decreasing? size|space|use",
            "sort of size",
            "size sort"
        ));
        let by_time = || {
            reading.clone().take(pattern!(
                "by|according_to|of|on when? last? modified|date|time|age|recency, sort|by",
                "chronological|chronologically"
            ))
        };
        let (by_size, found) = by_size.map(|found| (true, found)).or_else(|| Some((false, by_time()?)))?;
        reading.taken |= found.words;
        Some((
            by_size,
            reading
                .take(pattern!("ascending|reversed|reverse_order|in_reverse, !descending|decreasing|desc"))
                .is_none(),
            found,
            None,
        ))
    })?;
    // "the 5 newest, newest first"
    let repeats = ends
        .iter()
        .filter(|end| (end.0, end.1) == (by_size, descending))
        .find_map(|(.., most)| reading.take(most));
    let limit = if repeats.is_some() && limit.is_none() && reading.peek(pattern!("{number}")).is_some() {
        Some(0)
    } else {
        limit
    };
    let number = found.number(0).map(|number| (number, 0));
    let number = number.or_else(|| {
        reading
            .take(pattern!("first? {number}, !which_one, !the_one"))
            .and_then(|it| Some((it.number(0)?, it.words)))
    });
    reading.tolerate(pattern!("chronological|chronologically|sort|first|reverse|ascending|according_to|top"));
    reading.tolerate(if by_size {
        pattern!("size|space|use|disk|byte|big|contain")
    } else {
        pattern!("last|modified|date|time|age|added|created|downloaded|recent|download")
    });
    let words = found.words | number.map_or(0, |(_, words)| words);
    Some(Order { by_size, descending, limit: number.map(|(number, _)| number.max(1)).or(limit), words })
}
