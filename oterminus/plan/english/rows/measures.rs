//! What is worked out: "the total amount", "how many customers".

use std::ops::Range;

use super::reader::Reader;
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::rows::{Function, Grouping, Kind, Measure, Summary};

/// What may stand between "total" and its column.
const BEFORE_A_COLUMN: &str = "the, of, all, up, our, my, their, its, values in, value of, value in, numbers in, column, is, was, are, were, \
    did, do, does, we, i, have, has, number of, in, for";

impl Reader<'_, '_> {
    pub fn summary(&mut self) -> &mut Summary {
        self.inquiry.summary.get_or_insert_default()
    }

    pub fn add_measure(&mut self, measure: Measure) {
        if !self.summary().measures.contains(&measure) {
            self.summary().measures.push(measure);
        }
    }

    /// "The average number of pages" and "the highest number of pages" count nothing.
    pub fn drop_idle_counts(&mut self) {
        for at in self.scan.free().iter() {
            let is_described =
                [MEAN, GREATEST, LEAST].iter().any(|list| self.ends_before(at, list).is_some());
            let is_amount = |end: &usize| self.column_at(*end).is_some_and(|tag| self.is_numeric(&tag));
            if let Some(end) = self.phrase(at, "number of").filter(|end| is_described && is_amount(end)) {
                self.claim(at..end);
            }
        }
    }

    /// "The average number of orders" and "the average monthly spend" average the results of groups.
    fn averages_groups(&self, end: usize) -> bool {
        let is_counted = |tag: Tag| {
            tag.columns().is_empty() && self.sentence().is_plural(tag.end - 1) && !self.groupings().is_empty()
        };
        let is_additive =
            self.free_columns().iter().flat_map(Tag::columns).all(|it| !self.heading_says(*it, INTENSIVE));
        let is_periodic = UNITS.iter().any(|(_, adverbs, _)| self.spelled(end, adverbs).is_some());
        let counts = self
            .spelled(end, COUNT)
            .is_some_and(|after| self.column_at(after).is_none_or(|tag| !self.is_numeric(&tag)));
        let has_no_amount = !self.free_columns().iter().any(|tag| self.is_numeric(tag));
        counts
            || is_periodic && is_additive
            || has_no_amount && self.tags.iter().any(|tag| tag.start == end && is_counted(tag.clone()))
    }

    /// Sums, averages and counts. The least and the greatest are the ranking's.
    pub fn read_measures(&mut self) {
        if self.find(MEAN).is_some_and(|found| self.averages_groups(found.end)) {
            self.unable("OTerminus does not average the results of groups. It can give the count or the total of each.");
        }
        let ordered = self
            .free_columns()
            .into_iter()
            .find(|tag| tag.columns().iter().all(|it| self.kind(*it) != Kind::Text));
        if let Some(tag) = ordered.filter(|_| self.take("range, span").is_some()) {
            let column = self.settle(&tag);
            [Function::Min, Function::Max]
                .into_iter()
                .for_each(|it| self.add_measure(Measure::Of(it, self.name(column))));
        }
        while let Some(found) = self.take(COUNT) {
            self.read_count(found);
        }
        for (list, function) in [(MEAN, Function::Mean), (SUM, Function::Sum)] {
            for at in 0..self.sentence().len() {
                self.phrase(at, list).and_then(|end| self.read_function(at..end, function));
            }
        }
    }

    fn read_count(&mut self, words: Range<usize>) {
        let distinct = self.phrase(self.skip(words.end, "the, of"), DISTINCT);
        let next = self.skip(
            distinct.unwrap_or(words.end),
            "the, of, all, total, log, kinds of, types of, values of, values in",
        );
        let is_distinct = distinct.is_some()
            || self.text(words.end..next).contains("s of")
            || self.find(DISTINCT).is_some();
        let is_tallied = self
            .spelled(words.start, "how often, how many times, counts, frequency, frequencies, tally")
            .is_some();
        let first = || {
            self.free_columns()
                .into_iter()
                .find(|tag| is_distinct || is_tallied || self.is_after_values(words.end, tag))
        };
        let Some(tag) = self.column_at(next).or_else(first) else {
            return match self.gist().filter(|_| is_distinct && self.is_log()) {
                Some(gist) => self.count_distinct(gist),
                None => self.count_rows(next),
            };
        };
        let column = self.settle(&tag);
        // "Count the levels" of a log wants a figure for each.
        let is_tallied = is_tallied
            || self.is_log()
                && self.spelled(words.start, "count").is_some()
                && self.heading_says(column, "level, status, method");
        let is_rows = !self.repeats(column) && self.sample.is_whole
            || self.is_the_files_noun(tag.end - 1)
            || self.heading_says(column, "message, msg");
        if is_distinct {
            self.count_distinct(column);
        } else if is_tallied {
            self.add_grouping(Grouping::Column(self.name(column)));
            self.add_measure(Measure::Count);
        } else if self.kind(column) == Kind::Number && !self.heading_says(column, LABELS) {
            self.add_measure(Measure::Of(Function::Sum, self.name(column)));
        } else if is_rows
            && self.kind(column) != Kind::Number
            && self.sample.filled[column] == self.sample.rows
        {
            self.add_measure(Measure::Count);
        } else {
            self.scan.warnings.push(format!(
                "Each {} is counted once. Ask for the rows to count those.",
                crate::text::quote(self.name(column))
            ));
            self.count_distinct(column);
        }
    }

    /// "How many lamps were sold" adds up the quantities of the rows that say "lamp".
    fn count_rows(&mut self, noun: usize) {
        let is_goods = |tag: &Tag| match &tag.thing {
            Thing::Value(values) => values
                .iter()
                .filter_map(|it| it.column)
                .any(|it| self.heading_says(it, "product, item, name, article, part")),
            _ => false,
        };
        let is_counted = self.tags.iter().any(|tag| {
            tag.start == noun
                && is_goods(tag)
                && self.tags.iter().all(|next| next.start != tag.end || next.thing != Thing::Rows)
        });
        match self.column_named("quantity, stock").filter(|it| is_counted && self.kind(*it) == Kind::Number) {
            Some(column) => {
                self.scan.warnings.push(format!(
                    "Each row counts for its {}. Ask for the rows to count those.",
                    crate::text::quote(self.name(column))
                ));
                self.add_measure(Measure::Of(Function::Sum, self.name(column)));
            }
            None => self.add_measure(Measure::Count),
        }
    }

    /// "How many paid customers".
    fn is_after_values(&self, at: usize, tag: &Tag) -> bool {
        at < tag.start && (at..tag.start).all(|at| self.condition_words.iter().any(|words| words.has(at)))
    }

    fn count_distinct(&mut self, column: usize) {
        while self.take(DISTINCT).or_else(|| self.take("kinds of, types of")).is_some() {}
        // "Unique visitors by IP" says what tells them apart. Each such group would count one.
        let own = Grouping::Column(self.name(column));
        self.summary().groupings.retain(|grouping| *grouping != own);
        self.add_measure(Measure::Of(Function::Distinct, self.name(column)));
    }

    pub fn is_numeric(&self, tag: &Tag) -> bool {
        tag.columns().iter().any(|it| self.kind(*it) == Kind::Number)
    }

    fn read_function(&mut self, words: Range<usize>, function: Function) -> Option<()> {
        let next = self.skip(words.end, BEFORE_A_COLUMN);
        let is_only_emphasis = self
            .spelled(words.start, "total, combined, altogether, overall")
            .is_some_and(|end| end == words.end)
            && self.inquiry.summary.as_ref().is_some_and(|it| !it.measures.is_empty())
            && self.column_at(next).is_none_or(|tag| !self.is_numeric(&tag))
            && self.spelled(words.end, "and").is_none()
            && !self.sentence().follows(words.start, "their|its|the|and");
        (!is_only_emphasis).then_some(())?;
        let nearest = self
            .free_columns()
            .into_iter()
            .filter(|tag| self.is_numeric(tag))
            .min_by_key(|tag| (tag.start < words.start, tag.start.abs_diff(words.start)));
        let is_counted = self.tags.iter().any(|tag| {
            tag.start == next
                && tag.thing != Thing::Column(tag.columns().into())
                && self.spelled(next, "sales, expenses, payments, purchases, data").is_none()
        });
        let is_total = self.spelled(words.start, "total, totals") == Some(next);
        self.claim(words.clone());
        let Some(mut tag) = self
            .column_at(next)
            .filter(|tag| self.is_numeric(tag) || self.spelled(tag.end, COLUMN).is_some())
            .or(nearest)
        else {
            // "The total and the average amount" names its column once.
            let shared = self
                .inquiry
                .summary
                .iter()
                .flat_map(|it| &it.measures)
                .find_map(|it| if let Measure::Of(_, name) = it { Some(name.clone()) } else { None });
            match shared {
                Some(name) => self.add_measure(Measure::Of(function, name)),
                None if is_total && is_counted && (self.is_log() || self.tag_at(next).is_some()) => {
                    self.add_measure(Measure::Count)
                }
                None => match self.obvious_numbers().filter(|_| {
                    (!self.is_open(next) || self.spelled(next, LINKING).is_some())
                        && !(function == Function::Mean && self.is_log())
                }) {
                    Some(column) if function == Function::Sum && self.is_a_unit_price(column) => self.unable(
                        "OTerminus does not multiply a price by a quantity. It can add up one column: name it.",
                    ),
                    Some(column) => self.add_measure(Measure::Of(function, self.name(column))),
                    None => self.ask_for_a_column(if function == Function::Sum {
                        "to be added up"
                    } else {
                        "to be averaged"
                    }),
                },
            }
            return Some(());
        };
        loop {
            let column = self.settle_among(&tag, |kind| kind == Kind::Number);
            self.add_measure(Measure::Of(function, self.name(column)));
            // "the total amount spent" names it twice.
            for again in
                self.free_columns().iter().filter(|it| it.start == tag.end && it.columns() == [column])
            {
                self.claim(again.start..again.end);
            }
            let is_listed = self.sentence().is(tag.end, "and") || self.sentence().tokens[tag.end - 1].pause;
            tag = self
                .column_at(self.skip(tag.end, "and, the"))
                .filter(|tag| is_listed && self.is_numeric(tag))?;
        }
    }

    fn is_a_unit_price(&self, column: usize) -> bool {
        self.heading_says(column, "price") && self.column_named("quantity, qty, stock").is_some()
    }

    /// What groups are for, where no verb says it: "revenue by region" is a sum, and "orders by region" a
    /// count.
    /// "Now by product" works out what the question before did.
    pub fn imply_measure(&mut self) {
        if self.inquiry.summary.as_ref().is_none_or(|summary| !summary.measures.is_empty()) {
            return;
        }
        let is_money = self
            .tags
            .iter()
            .any(|tag| tag.thing == Thing::Rows && self.spelled(tag.start, "sales, expenses").is_some());
        let named = self
            .free_columns()
            .into_iter()
            .find(|tag| self.is_numeric(tag))
            .map(|tag| self.settle_among(&tag, |kind| kind == Kind::Number));
        match named.or_else(|| if is_money { self.obvious_numbers() } else { None }) {
            Some(column) if self.heading_says(column, INTENSIVE) => {
                self.scan.ask(format!(
                    "The total {0} or the average {0}?",
                    crate::text::visible(&self.name(column))
                ));
            }
            Some(column) => self.add_measure(Measure::Of(Function::Sum, self.name(column))),
            None => {
                let names_rows = self.tags.iter().any(|tag| tag.thing == Thing::Rows);
                let earlier = self.earlier().and_then(|it| it.summary.as_ref()).filter(|_| !names_rows);
                self.summary().measures = earlier.map_or(vec![Measure::Count], |it| it.measures.clone());
            }
        }
    }
}
