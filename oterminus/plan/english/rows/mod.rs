//! Questions about the rows of a table or a log.
//!
//! The file's own headings and values are a part of the vocabulary: `tagger` finds them in the request.
//! Each later pass takes the words that it has a use for, and adds to one [`Inquiry`]. A word that
//! none takes might have narrowed the answer, so it leaves the reading unplanned.

mod columns;
mod comparisons;
mod conditions;
mod groups;
mod keys;
mod leftovers;
mod measures;
mod periods;
mod ranking;
mod reader;
mod saving;
mod source;
mod states;
mod tagger;
mod tags;
mod values;
mod vocabulary;

use self::reader::Reader;
use self::source::{Origin, Source};
use self::tags::Thing;
use self::vocabulary::*;
use super::scan::{Doubt, Scan};
use crate::meaning::{Inquiry, Meaning};
use crate::rows::{Format, Kind, Order};

/// A reading, and whether the file's lines may still be read as plain text if it is not whole.
pub struct Found {
    pub meaning: Meaning,
    pub is_about_a_table: bool,
}

pub fn read(scan: &mut Scan) -> Option<Found> {
    let target = saving::target(scan);
    let source = source::find(scan)?;
    let sample = match source.sample(scan.sentence.site) {
        // One object is a document, and no table.
        Ok(Some(sample)) if sample.format == Format::Json && sample.rows < 2 => None,
        Ok(sample) => Some(sample?),
        Err(error) if source.is_json() => {
            return keys::read(scan, &source).or_else(|| unreadable(scan, &source, &error));
        }
        Err(error) => return unreadable(scan, &source, &error),
    };
    // A document may hold a list beside its settings.
    let mut for_a_key = scan.clone();
    let key = (source.is_json() && target.is_none()).then(|| keys::read(&mut for_a_key, &source)).flatten();
    let Some(sample) = sample.filter(|_| key.is_none() || for_a_key.needed.any()) else {
        *scan = for_a_key;
        return key;
    };
    let mut reader = Reader::new(scan, &sample, &source);
    reader.tags = tagger::find(&reader);
    reader.read_other_statistics();
    while target.is_some() && reader.take(ONE_HEADING).is_some() {}
    reader.take(NO_HEADING);
    if reader.is_about_text() {
        return None;
    }
    reader.read_description();
    let limit = reader.read_limit();
    reader.read_periods();
    reader.read_conditions();
    reader.read_groups();
    reader.read_ranking(limit);
    reader.read_columns(target.is_some());
    reader.read_saving(target);
    let inquiry = reader.finish()?;
    let is_about_a_table = !sample.format.is_log() && matches!(source.origin, Origin::Named);
    Some(Found { meaning: Meaning::Rows(Box::new(inquiry)), is_about_a_table })
}

/// A question about a table that cannot be read gets the reason, and no count of its lines.
fn unreadable(scan: &mut Scan, source: &Source, error: &crate::rows::Error) -> Option<Found> {
    let is_tabular = |at: usize| {
        [COUNT, SUM, MEAN, SORT, DISTINCT, COLUMN, "rows, many, highest, lowest"]
            .iter()
            .any(|list| is_listed(list, scan.sentence.lower(at)))
    };
    let is_asked =
        scan.free().iter().any(is_tabular) && !scan.sentence.meaning("word|character|byte|lines").any();
    let is_broken = !matches!(error, crate::rows::Error::Empty(_));
    (is_asked && is_broken && matches!(source.origin, Origin::Named)).then_some(())?;
    scan.doubt(Doubt::Unable(error.to_string()));
    scan.taken |= scan.free();
    Some(Found { meaning: Meaning::Rows(Box::new(source.inquiry())), is_about_a_table: true })
}

impl Reader<'_, '_> {
    fn read_other_statistics(&mut self) {
        if let Some(found) = self.find(OTHER_STATISTICS) {
            self.unable(format!(
                "OTerminus does not work out a {}. It can count, add up, average, and find the least and the \
                 greatest.",
                self.text(found)
            ));
        }
    }

    /// Whether the words are about lines and letters, which a search or `head` answers.
    fn is_about_text(&self) -> bool {
        let has_column = self.tags.iter().any(|tag| matches!(tag.thing, Thing::Column(_)));
        let is_plain_log = self.is_log() && self.column_of_kind(Kind::Time).is_none();
        let has_capitals =
            self.tags.iter().any(|tag| !self.text(tag.start..tag.end).contains(char::is_lowercase));
        let speaks_of_lines = self.find("line, lines").is_some() && !self.is_log();
        // "Errors that mention the cache" are errors first.
        let is_narrowing = |search: &std::ops::Range<usize>| {
            self.is_log()
                && !has_capitals
                && self.tags.iter().any(|tag| tag.end <= search.start && tag.thing != Thing::Rows)
        };
        let searches = self.find(TEXT_SEARCH).is_some_and(|search| !is_narrowing(&search));
        self.find(TEXT_WORK).is_some()
            || is_plain_log && has_capitals
            || !has_column && (speaks_of_lines || searches && !self.mentions_a_period())
    }

    /// Whether another grammar has the better claim to the words, since they ask nothing of rows.
    fn is_idle(&self) -> bool {
        let (inquiry, base) = (&self.inquiry, self.source.inquiry());
        let is_tagged = self.tags.iter().any(|tag| tag.thing != Thing::Rows);
        match &self.source.origin {
            Origin::Named if self.scan.doubt.is_some() || self.mentions("as a table, in a table") => false,
            Origin::Named if *inquiry == base => !is_tagged || !self.scan.needed.any(),
            // `head` and `tail` give the first and the last lines.
            Origin::Named => {
                let uncut = Inquiry {
                    order: Order { limit: None, ..inquiry.order.clone() },
                    last: None,
                    ..inquiry.clone()
                };
                let is_only_cut =
                    Inquiry { order: Order { is_descending: false, ..uncut.order }, ..uncut } == base;
                is_only_cut && !is_tagged && (self.sample.format.is_log() || self.tags.is_empty())
            }
            // "The logs with errors" are files.
            Origin::Kind => {
                let is_worked_out = inquiry.summary.is_some() || inquiry.conditions.len() > 1;
                inquiry.save.is_none() && !(is_tagged && is_worked_out)
            }
            Origin::Earlier(_, link) => *inquiry == base || link.is_none() && !is_tagged,
        }
    }

    fn finish(mut self) -> Option<Inquiry> {
        self.read_leftovers();
        (!self.is_idle()).then_some(())?;
        self.explain_unknown_words();
        let Self { scan, mut inquiry, source, tags, .. } = self;
        if let Origin::Earlier(earlier, Some(link)) = &source.origin {
            inquiry = link.join(earlier, inquiry);
            scan.refers_back = true;
        }
        // A remark that names a value may well be meant to narrow the answer.
        if let Some(tag) = tags.iter().find(|tag| scan.aside.has(tag.start) && tag.narrows(scan.sentence)) {
            scan.ask(format!(
                "Should “{}” narrow the answer? Ask in one sentence.",
                scan.sentence.text(tag.words())
            ));
        }
        Some(inquiry)
    }
}
