//! What a request asks about files: which of them, in what order, and what to say of each.

use oterminus_macros::pattern;

use super::attributes::{self, Test};
use super::order::Order;
use super::selection::{Names, Selection, any_case};
use crate::plan::english::reading::Reading;
use crate::plan::english::words::Mask;
use crate::registry::Role;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Subject {
    Files,
    Folders,
    Links,
    #[default]
    Entries,
}

/// Each `Mask` holds the words that asked for it, and is empty if none did.
#[derive(Default)]
pub struct Query {
    pub selection: Selection,
    pub subject: Subject,
    pub subject_words: Mask,
    pub tests: Vec<Test>,
    pub order: Option<Order>,
    pub count: Mask,
    pub sizes: Mask,
    pub details: Mask,
    pub with_hidden: Mask,
}

impl Query {
    /// The steps go from the words that are least open to another use, to those that are most.
    pub fn read(reading: &mut Reading) -> Option<Self> {
        let mut query = Self::default();
        let case = any_case(reading);
        let no_hidden = reading
            .flag(pattern!("without|not including|show|count? hidden|dotfile file|entry|one?", "visible"));
        let no_folders = reading.flag(pattern!(
            "without|not folders|directories|dirs",
            "only|just|regular|plain|normal files, !name",
            "files only, !name"
        ));
        let no_files = reading.flag(pattern!("without|not files $", "without|not files, folder"));
        query.selection.limits(reading);
        query.with_hidden = reading.flag(pattern!(
            "including .. start|begin with dot|period",
            "including|and|with|also|plus hidden file|entry|one?",
            "hidden file|entry|one? too|included|also|as_well|shown|visible",
            "hidden or not",
            "hidden .. included|too|as_well, with|including"
        ));
        let dotted = reading.flag(pattern!("start|begin with dot|period"));
        let both = reading.flag(pattern!("file and|or folder", "folder and|or file"));
        query.tests = attributes::read(reading);
        query.details = reading.flag(pattern!("detail|long|permission|owner, !how_long"));
        query.order = Order::read(reading);
        query.read_selection(reading);
        query.add_name_tests(reading, case, dotted);
        query.read_subject(reading, both, no_folders);
        query.read_output(reading);

        let Self { selection, tests, order, subject, subject_words, .. } = &mut query;
        let is_flat = tests.is_empty() && selection.recursive == 0;
        if no_folders != 0
            && is_flat
            && order.is_none()
            && no_hidden == 0
            && !reading.says(pattern!("find|under|count"))
        {
            selection.depth = selection.depth.or(Some((1, no_folders)));
        }
        // A plain listing leaves hidden entries out as it is.
        if no_hidden != 0
            && (!is_flat || *subject == Subject::Folders || reading.says(pattern!("count|find")))
        {
            tests.push(Test::new(Role::PathMatches, "*/.*", no_hidden).negated(true));
        }
        if let Some(order) = order {
            order.settle_limit(reading, *subject_words | selection.name_words());
        }
        reading.is_doubtful |= query.is_doubtful(reading);
        (no_files != 0 || query.is_asked(reading)).then_some(query)
    }

    fn read_selection(&mut self, reading: &mut Reading) {
        let Self { selection, tests, order, .. } = self;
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
            "find|exist|is_there|are_there|anywhere|somewhere|do_i_have|do_we_have|which_folder|\
                what_folder|lost|misplaced"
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
    }

    fn add_name_tests(&mut self, reading: &mut Reading, case: Mask, dotted: Mask) {
        let Self { selection, tests, .. } = self;
        let hidden = dotted | reading.flag(pattern!("hidden"));
        if hidden != 0 && self.with_hidden == 0 {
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
    }

    fn read_subject(&mut self, reading: &mut Reading, both: Mask, no_folders: Mask) {
        let Self { selection, tests, order, .. } = self;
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
        let is_about_files =
            tests.iter().any(|test| test.role != Role::Named && test.role != Role::NamedAnyCase);
        (self.subject, self.subject_words) = match noun {
            _ if both != 0 => (Subject::Entries, both),
            _ if no_folders != 0 => (Subject::Files, no_folders),
            Some(noun) => noun,
            None if is_about_files || !selection.names.is_empty() && order.is_some() => (Subject::Files, 0),
            None => (Subject::Entries, reading.flag(pattern!("entry"))),
        };
    }

    fn read_output(&mut self, reading: &mut Reading) {
        self.count = reading.flag(pattern!("count", "how_much file|folder"));
        let has_noun = self.subject_words != 0 || !self.selection.names.is_empty();
        if self.count == 0 && has_noun && !reading.says(pattern!("space|size|use")) {
            self.count = reading.flag(pattern!("how_much"));
        }
        self.sizes = reading.flag(pattern!("size|space|human_readable"));
        self.details |= reading.flag(pattern!(
            "last? modified? date|time|timestamp",
            "when .. last? modified",
            "with date|time"
        ));
        reading.tolerate(pattern!(
            "entry|name|path|full|relative|find|contain|each|exist|appear|location|including",
            "per|each line"
        ));
        if self.subject != Subject::Folders {
            reading.tolerate(pattern!("file|regular|plain|normal|ordinary"));
        }
        if self.count != 0 {
            reading.tolerate(pattern!("total|count"));
        }
        if self.details | self.sizes != 0 {
            reading.tolerate(pattern!(
                "detail|long|permission|owner|group|size|date|time|timestamp|format|form|\
                human_readable|unit|modified|mode|view|etc|such|column|next_to|beside|against"
            ));
        }
    }

    fn is_asked(&self, reading: &Reading) -> bool {
        self.subject_words | self.with_hidden | self.details != 0
            || !self.tests.is_empty()
            || self.order.is_some()
            || !self.selection.folders.is_empty()
                && reading.says(pattern!("asking|show|list|contains|hold|in|content|entry"))
            || reading.says(pattern!("^ list $"))
    }

    /// Whether the words that fit are more likely about something else.
    fn is_doubtful(&self, reading: &Reading) -> bool {
        let has_noun = self.subject_words != 0;
        // "I need a file called a.txt", "what is the project called"
        let is_wished_for =
            reading.says(pattern!("need|want|like a|an, file|folder .. named, !find|is_there|exist|list"));
        let is_only_a_name = !has_noun
            && self.selection.name_words() & reading.sentence.meaning("named") != 0
            && !reading.says(pattern!("find", "^ list|show"));
        if is_wished_for
            || is_only_a_name
            || !self.selection.folders.is_empty()
            || !self.selection.names.is_empty()
        {
            return is_wished_for || is_only_a_name;
        }
        let is_bare = self.tests.is_empty() && self.order.is_none();
        let is_entries = self.subject == Subject::Entries;
        // "show the file"
        let is_unnamed = is_bare
            && has_noun
            && !reading.says(pattern!(
                "files|folders|directories|dirs|subfolders|subdirectories|subdirs|entry|every|each|\
                all|count|link|documents"
            ));
        // "today's date"
        let is_about_nothing = !has_noun
            && !self.tests.is_empty()
            && !reading.says(pattern!("modified|created|access|find|entry|hidden"));
        // "sort these by size", "is everything ok"
        let is_pronoun = (is_entries || !has_noun) && reading.says(pattern!("it|them|these|those"));
        let is_chat =
            is_entries && is_bare && !reading.says(pattern!("list|show|what|whats|count|here|give"));
        is_unnamed
            || is_about_nothing
            || is_pronoun
            || is_chat
            || reading.says(pattern!("^ what|whats is? a|an"))
    }
}
