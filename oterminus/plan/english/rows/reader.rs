//! The state that the passes share, and their ways of looking at words.

use std::ops::Range;

use super::source::{Link, Origin, Source};
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::meaning::Inquiry;
use crate::plan::english::scan::{Doubt, Scan};
use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::amounts;
use crate::plan::english::words::Words;
use crate::rows::{self, Fit, Format, Grouping, Kind, Sample};

/// A shorter word is one slip from too many others.
pub const SHORTEST_MISTYPED: usize = 5;

/// Builds an `Inquiry`, pass by pass, from a request's words and a sample of the table.
pub struct Reader<'a, 's> {
    pub scan: &'s mut Scan<'a>,
    pub sample: &'s Sample,
    pub source: &'s Source,
    pub tags: Vec<Tag>,
    pub inquiry: Inquiry,
    /// The words of each of the inquiry's conditions.
    pub condition_words: Vec<Words>,
}

impl<'a, 's> Reader<'a, 's> {
    /// It has no tags yet.
    pub fn new(scan: &'s mut Scan<'a>, sample: &'s Sample, source: &'s Source) -> Self {
        let mut reader = Self {
            scan,
            sample,
            source,
            tags: Vec::new(),
            inquiry: source.inquiry(),
            condition_words: Vec::new(),
        };
        reader.read_options();
        reader
    }

    /// How the files are to be read.
    fn read_options(&mut self) {
        if self.is_log() && self.take(ROTATED).is_some() {
            self.inquiry.is_rotated = true;
            while self.take(ROTATED).or_else(|| self.take(ABOUT_ROTATION)).is_some() {}
        }
        for (order, is_day_first) in
            [("day first, day-first, dd/mm/yyyy", true), ("month first, month-first, mm/dd/yyyy", false)]
        {
            if self.take(order).is_some() {
                self.inquiry.is_day_first = Some(is_day_first);
                self.take("dates are, with dates, dates");
            }
        }
    }

    pub fn sentence(&self) -> &'a Sentence<'a> {
        self.scan.sentence
    }

    pub fn text(&self, words: Range<usize>) -> String {
        self.sentence().text(Words::span(words))
    }

    pub fn unable(&mut self, why: impl Into<String>) {
        self.scan.doubt(Doubt::Unable(why.into()));
    }

    pub fn claim(&mut self, words: Range<usize>) {
        self.scan.taken |= Words::span(words);
    }

    /// Whether the word is this one, or a slip from it. "Combine" is no slip from "combined".
    fn spells(&self, at: usize, wanted: &str) -> bool {
        let (sentence, word) = (self.sentence(), self.sentence().lower(at));
        let may_be_mistyped = wanted.len() >= SHORTEST_MISTYPED
            && word.bytes().next() == wanted.bytes().next()
            && !sentence.is_known(at)
            && wanted.strip_suffix('d') != Some(word);
        word == wanted && !word.is_empty()
            || may_be_mistyped && strsim::damerau_levenshtein(word, wanted) == 1
    }

    /// Where the longest of these phrases that starts here ends, whatever has taken its words.
    pub fn spelled(&self, at: usize, list: &'static str) -> Option<usize> {
        let end =
            |phrase: &str| phrase.split(' ').try_fold(at, |at, word| self.spells(at, word).then_some(at + 1));
        phrases(list).filter_map(end).max()
    }

    /// The same, on free words. A phrase of one word yields to a heading or a value.
    pub fn phrase(&self, at: usize, list: &'static str) -> Option<usize> {
        let end = self.spelled(at, list)?;
        let is_tagged =
            self.tags.iter().any(|tag| tag.thing != Thing::Rows && tag.start <= at && end <= tag.end);
        (!is_tagged && !(Words::span(at..end) - self.scan.free()).any()).then_some(end)
    }

    pub fn find(&self, list: &'static str) -> Option<Range<usize>> {
        self.scan.free().iter().find_map(|at| Some(at..self.phrase(at, list)?))
    }

    pub fn take(&mut self, list: &'static str) -> Option<Range<usize>> {
        self.find(list).inspect(|found| self.claim(found.clone()))
    }

    /// Whether the request has one of these, taken or not.
    pub fn mentions(&self, list: &'static str) -> bool {
        (self.sentence().all() - self.scan.aside).iter().any(|at| self.spelled(at, list).is_some())
    }

    /// The first of these that ends at this word, or before the articles that lead up to it.
    pub fn ends_before(&self, at: usize, list: &'static str) -> Option<Range<usize>> {
        let earliest = self.back_over(at, "the, a, an, all, our, my, its, their");
        (0..at.min(self.sentence().len())).find_map(|start| {
            Some(start..self.spelled(start, list).filter(|end| (earliest..=at).contains(end))?)
        })
    }

    /// Where the run of these words that ends at `at` starts.
    pub fn back_over(&self, at: usize, list: &'static str) -> usize {
        (0..at.min(self.sentence().len()))
            .rev()
            .take_while(|before| is_listed(list, self.sentence().lower(*before)))
            .last()
            .unwrap_or(at)
    }

    /// The first word from here on that is none of these.
    pub fn skip(&self, at: usize, list: &'static str) -> usize {
        self.phrase(at, list).map_or(at, |end| self.skip(end, list))
    }

    pub fn is_free(&self, at: usize) -> bool {
        self.scan.free().has(at)
    }

    /// A free word that the grammar has no use for.
    pub fn is_open(&self, at: usize) -> bool {
        let is_grammar = self.sentence().is_little(at)
            || is_reserved(self.sentence().lower(at))
            || self.phrase(at, IDLE).is_some();
        self.is_free(at) && !is_grammar && !self.tags.iter().any(|tag| tag.words().has(at))
    }

    pub fn is_linking(&self, at: usize) -> bool {
        let is_constrained = !self.inquiry.conditions.is_empty() || self.inquiry.summary.is_some();
        // "Failed logins"
        let is_adjective = self.is_log()
            && self.sentence().is_plural(at + 1)
            && !self.tags.iter().any(|tag| tag.start == at + 1);
        is_constrained
            && !is_adjective
            && is_listed(LINKING, self.sentence().lower(at))
            && !self.resembles_a_value(at)
    }

    /// Whether some value starts as this word does, as "refunded" does for "refunds".
    pub fn resembles_a_value(&self, at: usize) -> bool {
        let stem: String =
            self.sentence().lower(at).trim_end_matches('s').chars().take(SHORTEST_MISTYPED).collect();
        let texts = self.columns_of_kind(Kind::Text).filter(|column| self.repeats(*column) && !self.is_log());
        stem.len() > 3
            && texts
                .flat_map(|column| &self.sample.values[column])
                .any(|value| rows::words(value).iter().any(|word| word.starts_with(&stem)))
    }

    /// A free number, in plain digits, and where its words end.
    pub fn number(&self, at: usize) -> Option<(String, usize)> {
        let sentence = self.sentence();
        let word = Some(sentence.lower(at)).filter(|_| self.is_free(at))?;
        let bare = word.trim_start_matches(['$', '€', '£']).trim_end_matches(['$', '€', '£', '%', '+']);
        let (digits, scale) = bare.strip_suffix('k').map_or((bare, 1_u32), |digits| (digits, 1000));
        let is_grouped = digits.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        let written = digits
            .replace(',', "")
            .parse::<rust_decimal::Decimal>()
            .ok()
            .filter(|_| is_grouped && !digits.contains('_'));
        let (number, end) = match written {
            Some(_) if scale == 1 && !digits.contains(',') => return Some(self.scaled(digits, at + 1)),
            Some(number) => (number.checked_mul(scale.into())?.normalize(), at + 1),
            None if is_listed("one, single, couple", word) => return None,
            None => amounts::number(sentence, at).map(|(number, end)| (number.into(), end))?,
        };
        Some(self.scaled(&number.to_string(), end))
    }

    /// "2 million".
    fn scaled(&self, digits: &str, end: usize) -> (String, usize) {
        let scales = [("thousand", 1_000), ("million", 1_000_000), ("billion", 1_000_000_000)];
        let scale = scales.into_iter().find(|(name, _)| self.sentence().lower(end) == *name);
        let product = scale
            .and_then(|(_, scale)| digits.parse::<rust_decimal::Decimal>().ok()?.checked_mul(scale.into()));
        product.map_or_else(|| (digits.into(), end), |product| (product.normalize().to_string(), end + 1))
    }

    pub fn tag_at(&self, at: usize) -> Option<Tag> {
        self.tags.iter().find(|tag| tag.start == at && self.is_free(at)).cloned()
    }

    pub fn column_at(&self, at: usize) -> Option<Tag> {
        self.tag_at(at).filter(|tag| !tag.columns().is_empty())
    }

    pub fn column_until(&self, end: usize) -> Option<Tag> {
        self.free_columns().into_iter().find(|tag| tag.end == end)
    }

    pub fn free_columns(&self) -> Vec<Tag> {
        self.tags.iter().filter(|tag| self.is_free(tag.start) && !tag.columns().is_empty()).cloned().collect()
    }

    /// Takes a tag's words, and gives its column. If several fit, it asks.
    pub fn settle(&mut self, tag: &Tag) -> usize {
        self.settle_among(tag, |_| true)
    }

    /// The same, where only some kinds of column make sense.
    pub fn settle_among(&mut self, tag: &Tag, fits: impl Fn(Kind) -> bool) -> usize {
        let mut columns: Vec<usize> =
            tag.columns().iter().copied().filter(|column| fits(self.kind(*column))).collect();
        if columns.is_empty() {
            columns = tag.columns().into();
        }
        self.ask_among(&format!("“{}”", self.text(tag.start..tag.end)), &columns);
        let column = columns.first().copied().unwrap_or_default();
        self.scan.claim(tag.words(), &format!("the column {}", crate::text::visible(&self.name(column))));
        column
    }

    pub fn ask_among(&mut self, what: &str, columns: &[usize]) {
        if columns.len() > 1 {
            let names: Vec<_> = columns.iter().map(|column| self.name(*column)).collect();
            self.scan.ask(format!(
                "Which column is meant by {what}: {}?",
                crate::text::visible(&names.join(" or "))
            ));
        }
    }

    pub fn ask_for_a_column(&mut self, purpose: &str) {
        self.scan
            .ask(format!("Which column is {purpose}? The headings are: {}.", self.sample.heading.names()));
    }

    pub fn name(&self, column: usize) -> String {
        self.sample.heading.columns.get(column).map(|column| column.name.clone()).unwrap_or_default()
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.sample.heading.columns.get(column).map_or(Kind::Empty, |column| column.kind)
    }

    pub fn columns_of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> + use<'s> {
        let columns = &self.sample.heading.columns;
        (0..columns.len()).filter(move |at| columns[*at].kind == kind)
    }

    /// The only one.
    pub fn column_of_kind(&self, kind: Kind) -> Option<usize> {
        only(self.columns_of_kind(kind))
    }

    /// The only one that the first of these names to fit any fits.
    pub fn column_named(&self, names: &'static str) -> Option<usize> {
        let fitting =
            |name| self.sample.heading.fitting(&rows::words(name)).filter(|(fit, _)| *fit > Fit::Letters);
        only(phrases(names).find_map(fitting)?.1)
    }

    pub fn heading_says(&self, column: usize, list: &'static str) -> bool {
        rows::words(&self.name(column)).iter().any(|word| is_listed(list, word))
    }

    /// Whether it is text whose values come up again and again.
    pub fn repeats(&self, column: usize) -> bool {
        let is_label = matches!(self.kind(column), Kind::Text | Kind::Level)
            || self.kind(column) == Kind::Number && self.heading_says(column, LABELS);
        is_label && (self.sample.values[column].len() < self.sample.filled[column] || self.is_log())
    }

    /// The columns of numbers that are no labels.
    pub fn amounts(&self) -> impl Iterator<Item = usize> {
        self.columns_of_kind(Kind::Number).filter(|column| !self.heading_says(*column, LABELS))
    }

    /// The numbers that a question is about when it names none: the only ones, or the money.
    pub fn obvious_numbers(&mut self) -> Option<usize> {
        let money = || self.amounts().filter(|column| self.heading_says(*column, MONEY));
        let column = only(self.amounts())
            .or(only(money()))
            .or(only(money().filter(|it| !self.heading_says(*it, INTENSIVE))))?;
        if self.amounts().count() > 1 {
            self.scan.warnings.push(format!(
                "No column was named, so {} was taken.",
                crate::text::quote(self.name(column))
            ));
        }
        Some(column)
    }

    /// What tells a log's entries apart.
    pub fn gist(&self) -> Option<usize> {
        self.column_named(if self.sample.format == Format::AccessLog { "path" } else { "message" })
    }

    /// One in JSON counts too.
    pub fn is_log(&self) -> bool {
        self.sample.format.is_log()
            || self.sample.format == Format::Json && self.column_of_kind(Kind::Level).is_some()
    }

    /// Whether the word is in the file's name, as "orders" is in `orders_2024.csv`.
    pub fn is_the_files_noun(&self, at: usize) -> bool {
        let stems = self.source.paths.iter().filter_map(|path| std::path::Path::new(path).file_prefix());
        stems
            .flat_map(|stem| rows::words(&stem.to_string_lossy()))
            .any(|word| rows::is_same_word(&word, self.sentence().lower(at)))
    }

    pub fn groupings(&self) -> &[Grouping] {
        self.inquiry.summary.as_ref().map_or(&[], |summary| &summary.groupings)
    }

    /// The question that this one goes on from.
    pub fn earlier(&self) -> Option<&'s Inquiry> {
        if let Origin::Earlier(earlier, Some(Link::Narrows | Link::Varies)) = &self.source.origin {
            Some(earlier)
        } else {
            None
        }
    }
}

pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
