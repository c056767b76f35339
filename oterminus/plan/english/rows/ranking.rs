//! The order of rows or groups, and how many are wanted: "top 3 by amount", "the cheapest".

use std::ops::Range;

use super::reader::Reader;
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::rows::{Function, Grouping, Kind, Measure, Order};

/// How many "the top addresses" are.
const SOME: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
    Top,
    Bottom,
}

/// "The top 3", "the last", or the 5 of "the 5 cheapest".
#[derive(Clone, Copy, Default)]
pub struct Limit {
    end: Option<End>,
    /// Where the word for that end stands.
    at: usize,
    count: Option<usize>,
}

/// What a superlative ranks by.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    /// The column that is named beside it.
    Named,
    Column(usize),
    Frequency,
}

#[derive(Clone)]
struct Superlative {
    words: Range<usize>,
    scale: Scale,
    is_descending: bool,
}

impl Reader<'_, '_> {
    /// It comes before the conditions, which would take its number for a value.
    pub fn read_limit(&mut self) -> Limit {
        let ends = [("first", End::First), ("last", End::Last), ("top", End::Top), ("bottom", End::Bottom)];
        let mut limit = Limit::default();
        for at in 0..self.sentence().len() {
            let end = ends.iter().find_map(|(word, end)| self.phrase(at, word).map(|_| *end));
            let is_trailing = self.superlatives().any(|it| it.words.end <= at) && end == Some(End::First)
                || self.ends_before(at, "on, at, to").is_some();
            if end.is_some()
                && !self.starts_a_period(at)
                && self.spelled(at, "first name, last name").is_none()
                && (!is_trailing || self.number(at + 1).is_some())
                && limit.end.is_none()
            {
                (limit.end, limit.at) = (end, at);
                self.claim(at..at + 1);
            }
            let Some((count, after)) = self
                .number(at)
                .and_then(|(number, after)| Some((number.parse().ok().filter(|it| *it > 0)?, after)))
            else {
                continue;
            };
            let is_ranked = self
                .superlatives()
                .any(|it| it.words.start == after || it.words.end == at && self.tag_at(after).is_some());
            let is_a_status = self.is_log() && self.tag_at(at).is_some();
            let is_beside_an_end =
                limit.end.is_some() && !is_a_status && self.sentence().follows(at, "first|last|top|bottom")
                    || self.spelled(after, "first, last, top").is_some();
            let is_subject = self
                .ends_before(at, "which, what, show, show me, list, give me, find, get, are, only, just")
                .is_some()
                || at == 0
                || self.sentence().follows(at, "the");
            let counts = is_subject
                && self.tag_at(after).is_some_and(|tag| !self.is_numeric(&tag))
                && self.tag_at(at).is_none()
                && !self.starts_a_period(at);
            if limit.count.is_none() && (is_ranked || is_beside_an_end || counts) {
                limit.count = Some(count);
                self.claim(at..after);
            }
        }
        limit
    }

    fn superlatives(&self) -> impl Iterator<Item = Superlative> {
        let mut reached = 0;
        self.scan.free().iter().filter_map(move |at| {
            let found = self.superlative(at).filter(|_| at >= reached)?;
            reached = found.words.end;
            Some(found)
        })
    }

    fn superlative(&self, at: usize) -> Option<Superlative> {
        (!self.sentence().follows(at, "at")).then_some(())?;
        let qualities =
            QUALITIES.iter().flat_map(|it| [(it.most, it.headings, true), (it.least, it.headings, false)]);
        let qualities = qualities.filter(|(list, ..)| self.phrase(at, list).is_some());
        let qualities = qualities.filter_map(|(list, headings, is_descending)| {
            Some((list, Scale::Column(self.column_named(headings)?), is_descending))
        });
        let dates = self
            .columns_of_kind(Kind::Time)
            .next()
            .or_else(|| self.column_named("year"))
            .map_or(Scale::Named, Scale::Column);
        let general = [
            (LATEST, dates, true),
            (EARLIEST, dates, false),
            (COMMONEST, Scale::Frequency, true),
            (RAREST, Scale::Frequency, false),
            (GREATEST, Scale::Named, true),
            (LEAST, Scale::Named, false),
        ];
        let found = qualities.chain(general).filter_map(|(list, scale, is_descending)| {
            Some(Superlative { words: at..self.phrase(at, list)?, scale, is_descending })
        });
        found.min_by_key(|it| std::cmp::Reverse(it.words.end))
    }

    /// "The last order from Acme" is the latest, wherever it stands in the table.
    fn end_in_time(&self, limit: Limit) -> Option<Superlative> {
        let end = limit.end.filter(|end| matches!(end, End::First | End::Last))?;
        let dates = self.column_of_kind(Kind::Time).filter(|_| !self.is_log() && self.earlier().is_none())?;
        let is_an_event = !self.inquiry.conditions.is_empty()
            || self.mentions("when, who")
            || self.free_columns().iter().any(|tag| tag.columns() == [dates]);
        (is_an_event && !self.mentions(POSITIONS)).then(|| Superlative {
            words: limit.at..limit.at + 1,
            scale: Scale::Column(dates),
            is_descending: end == End::Last,
        })
    }

    /// "The errors in the last 100 lines" are not the last 100 errors.
    fn refuse_a_window(&mut self, limit: Limit) {
        let is_a_window = limit.end.is_some()
            && self.ends_before(limit.at, "in, among, within").is_some()
            && self.spelled(limit.at + 2, POSITIONS).is_some();
        if is_a_window && !self.inquiry.conditions.is_empty() {
            self.unable("OTerminus cannot filter only the first or last rows. It can give the last few that match, or those of a period.");
        }
    }

    pub fn read_ranking(&mut self, mut limit: Limit) {
        self.refuse_a_window(limit);
        let direction = [(DESCENDING, true), (ASCENDING, false)]
            .map(|(list, is_descending)| self.take(list).map(|_| is_descending));
        while self.take(ASCENDING).is_some() {}
        let direction = direction.into_iter().flatten().next();
        let is_verb = self.scan.free().iter().any(|at| self.sorts_at(at));
        let sorts = self.take(SORT).is_some() || is_verb || direction.is_some();
        sorts.then(|| self.take("order"));
        self.drop_idle_counts();
        let mut superlatives: Vec<_> = self.superlatives().collect();
        if let Some(end) = self.end_in_time(limit).filter(|_| superlatives.is_empty() && !sorts) {
            (superlatives, limit.end) = (vec![end], None);
        }
        superlatives.iter().for_each(|it| self.claim(it.words.clone()));
        let is_order =
            self.take("first, on top, at the top, at top").is_some() || sorts && limit.count.is_none();
        // "Which region has the highest total" names its groups with no "by".
        let is_ranked = !superlatives.is_empty() || matches!(limit.end, Some(End::Top | End::Bottom));
        let has_function = [COUNT, SUM, MEAN].iter().any(|list| {
            self.find(list).is_some_and(|found| self.phrase(found.start, "overall, altogether").is_none())
        });
        self.read_measures();
        if !is_order && limit.count.is_none() && self.read_extremes(&superlatives) {
            superlatives.clear();
        }
        let superlative = superlatives.pop();
        if !superlatives.is_empty() {
            self.unable("OTerminus ranks by one thing at a time. Ask for each in turn.");
        }
        if sorts
            && has_function
            && self.groupings().is_empty()
            && let Some(subject) = self.free_columns().first()
        {
            self.group_by(subject);
        } else if is_ranked && (self.groupings().is_empty() || !has_function) {
            self.group_the_subject(superlative.as_ref(), limit, has_function);
        }
        self.imply_measure();
        let is_descending = superlative
            .as_ref()
            .map(|it| it.is_descending)
            .or(direction)
            .unwrap_or(limit.end == Some(End::Top) || self.mentions("rank, ranked, ranking"));
        let summary = self.inquiry.summary.clone().or_else(|| self.earlier()?.summary.clone());
        let is_cut = superlative.is_some() && !is_order || matches!(limit.end, Some(End::Top | End::Bottom));
        let columns = match &summary {
            Some(summary) if summary.groupings.is_empty() => {
                if superlative.is_some() || limit.end.is_some() || limit.count.is_some() || sorts {
                    self.unable("OTerminus cannot add up or count only the first few rows. Ask for those, and save them.");
                }
                return;
            }
            Some(summary) => self.keys_of_groups(summary, is_cut || sorts || superlative.is_some()),
            None => self.keys_of_rows(superlative.as_ref(), sorts, limit),
        };
        if columns.len() > 1 && direction == Some(true) && !self.mentions("both") {
            self.unable("OTerminus sorts all columns the same way. Say “both descending”, or name one.");
        }
        let is_counted = summary.as_ref().is_some_and(|it| {
            it.measures == [Measure::Count] && matches!(it.groupings[..], [Grouping::Column(_)])
        });
        // "The coldest day" is a row.
        if summary.is_none() && is_cut && self.column_of_kind(Kind::Time).is_some() {
            self.take("day, days");
        }
        let is_plural = self.is_plural_subject(superlative.as_ref());
        let count =
            limit.count.or((is_cut || limit.end.is_some()).then_some(if is_plural { SOME } else { 1 }));
        self.inquiry.order = match (columns.is_empty(), limit.end) {
            (true, None) if is_counted && self.inquiry.summary.is_some() => Order {
                columns: vec![Measure::Count.name()],
                is_descending: true,
                limit: count,
                keeps_ties: false,
            },
            (_, Some(End::Last)) | (true, Some(End::Bottom)) if summary.is_none() => {
                self.inquiry.last = count;
                Order { columns, is_descending, ..Order::default() }
            }
            (_, Some(End::Last)) => {
                return self.unable(
                    "OTerminus cannot take the last few groups. Ask for the top or the bottom ones.",
                );
            }
            (true, _) => Order { limit: count, ..Order::default() },
            (false, _) => Order {
                columns,
                is_descending,
                limit: count,
                keeps_ties: count == Some(1) && limit.count.is_none(),
            },
        };
    }

    /// Whether several are asked for: "the biggest orders", "which pages".
    fn is_plural_subject(&self, superlative: Option<&Superlative>) -> bool {
        // "The ones with the lowest price" all have the same.
        if superlative.is_some_and(|it| self.ends_before(it.words.start, "with").is_some())
            && self.inquiry.summary.is_none()
        {
            return false;
        }
        let is_object = |tag: &Tag| {
            let is_asked = self.ends_before(tag.start, "which, what, who").is_none()
                && self.mentions("which, who, has, had, have, with");
            superlative.is_some_and(|it| {
                it.scale == Scale::Named && (it.words.end..it.words.end + 3).contains(&tag.start) && is_asked
            })
        };
        let is_key = |tag: &Tag| {
            self.is_numeric(tag) && superlative.is_some_and(|it| it.words.end != tag.start)
                || self.ends_before(tag.start, "by").is_some()
        };
        let mut subjects =
            self.tags.iter().filter(|tag| !self.scan.aside.has(tag.start) && !is_object(tag) && !is_key(tag));
        let is_noun = |tag: &&Tag| {
            let is_attribute = self.tags.iter().any(|next| next.start == tag.end);
            !matches!(tag.thing, Thing::Value(_)) || self.is_log() && !is_attribute
        };
        let is_period = self.groupings().iter().any(|it| matches!(it, Grouping::Period(..)));
        match is_period {
            true => self.mentions("minutes, hours, days, weeks, months, years"),
            false => subjects.find(is_noun).is_some_and(|tag| {
                self.sentence().is_plural(tag.end - 1) && self.spelled(tag.end - 1, "status").is_none()
                    || self.spelled(tag.start, "people").is_some()
            }),
        }
    }

    /// The column that a superlative is said of.
    fn scale_of(&self, superlative: &Superlative) -> Option<Tag> {
        let is_ordered =
            |tag: &Tag| tag.columns().iter().any(|it| matches!(self.kind(*it), Kind::Number | Kind::Time));
        let start = self.spelled(superlative.words.end, "number of").unwrap_or(superlative.words.end);
        let after = self.skip(start, "the, and, value, of, in, for, recorded, single, individual");
        let mut later = self.free_columns().into_iter().filter(is_ordered);
        let is_shared = self.spelled(superlative.words.end, "and").is_some()
            || self.sentence().tokens[superlative.words.end - 1].pause;
        self.column_at(after).filter(is_ordered).or_else(|| later.find(|tag| is_shared && tag.start > after))
    }

    /// "The lowest temperature" is a value, unless the words ask whose it is.
    fn read_extremes(&mut self, superlatives: &[Superlative]) -> bool {
        let scales: Option<Vec<Tag>> = superlatives
            .iter()
            .map(|it| self.scale_of(it).filter(|_| it.scale != Scale::Frequency))
            .collect();
        let Some(scales) = scales.filter(|scales| !scales.is_empty()) else { return false };
        let is_scale = |tag: &Tag| scales.iter().any(|scale| scale.start == tag.start);
        let has_subject = self.free_columns().iter().any(|tag| !is_scale(tag))
            || self.ends_before(superlatives[0].words.start, "with, has, had, have, having, got").is_some()
            || self.mentions("which, who, when, where was, where is")
            || scales.iter().any(|tag| {
                self.sentence().is_plural(tag.end - 1)
                    && self.groupings().is_empty()
                    && !self.name(tag.columns()[0]).ends_with('s')
            });
        if has_subject {
            return false;
        }
        for (superlative, scale) in superlatives.iter().zip(&scales) {
            let column = self.settle_among(scale, |kind| kind != Kind::Text);
            self.add_measure(Measure::Of(
                if superlative.is_descending { Function::Max } else { Function::Min },
                self.name(column),
            ));
        }
        true
    }

    /// "The commonest city" and "which customer spent the most" rank groups, and not rows.
    fn group_the_subject(&mut self, superlative: Option<&Superlative>, limit: Limit, has_function: bool) {
        if superlative.is_none() && !matches!(limit.end, Some(End::Top | End::Bottom)) {
            return;
        }
        if !self.groupings().is_empty() {
            let is_of_rows = superlative.is_some_and(|it| {
                it.scale != Scale::Frequency && self.spelled(it.words.end, "first").is_none()
            });
            let has_subject = self.free_columns().iter().any(|tag| !self.is_numeric(tag));
            if is_of_rows || has_subject {
                self.unable("OTerminus cannot pick a row from each group. It can give each group's least and greatest: “the highest price per category”.");
            }
            return;
        }
        let scale = superlative.map_or(Scale::Named, |it| it.scale);
        let is_most = superlative.is_none_or(|it| {
            self.spelled(it.words.start, "most, least, fewest, best, biggest").is_some()
                || self.spelled(it.words.end, TOTALS).is_some()
        });
        let numbers = self
            .free_columns()
            .into_iter()
            .find(|tag| self.is_numeric(tag) && !tag.columns().iter().all(|it| self.repeats(*it)));
        let is_label = |tag: &Tag| {
            tag.columns().iter().all(|it| self.repeats(*it))
                || (scale == Scale::Frequency || has_function)
                    && (!self.is_numeric(tag) || numbers.is_some() && !has_function)
        };
        let subject = self.free_columns().into_iter().find(is_label);
        let next = superlative.map(|it| self.skip(it.words.end, "number of"));
        let is_counted = self.tags.iter().any(|tag| Some(tag.start) == next && tag.columns().is_empty())
            && is_most
            && !(self.is_log() && self.mentions("biggest"))
            && self.spelled(next.unwrap_or_default(), "sales").is_none();
        let is_additive = numbers
            .as_ref()
            .is_some_and(|tag| tag.columns().iter().all(|it| !self.heading_says(*it, INTENSIVE)));
        let is_of_groups = match scale {
            Scale::Frequency => true,
            Scale::Column(_) => false,
            Scale::Named => {
                has_function
                    || is_most
                        && (is_additive || numbers.is_none())
                        && subject
                            .as_ref()
                            .is_none_or(|tag| !self.is_the_files_noun(tag.end - 1) || is_counted)
            }
        };
        if !is_of_groups {
            return;
        }
        let is_unexplained =
            numbers.is_none() && !has_function && scale == Scale::Named && !is_counted && !self.is_log();
        match subject {
            Some(subject) => self.group_by(&subject),
            None if (0..self.sentence().len()).any(|at| self.group_by_period(at).is_some()) => {}
            None if self.is_log()
                && (scale == Scale::Frequency
                    || is_counted
                    || superlative.is_none() && numbers.is_none()) =>
            {
                let column = if self.mentions("who") { self.column_named("address") } else { self.gist() };
                column.into_iter().for_each(|column| self.add_grouping(Grouping::Column(self.name(column))));
            }
            None if is_counted
                && self.mentions("who")
                && let Some(column) = self.column_named(PEOPLE) =>
            {
                self.add_grouping(Grouping::Column(self.name(column)))
            }
            None if scale == Scale::Frequency || is_counted && self.mentions("who, which") => {
                return self.ask_for_a_column("to be counted");
            }
            None => return,
        }
        // "The top 3 customers" are those who bring the most money, if the table has any.
        let money = self.column_named(MONEY).filter(|it| {
            is_unexplained && self.kind(*it) == Kind::Number && !self.heading_says(*it, INTENSIVE)
        });
        if let Some(money) = money.filter(|_| {
            self.mentions("top, bottom, best, biggest, sales, earned, spent, paid, sold, gave, raised")
        }) {
            self.scan.warnings.push(format!(
                "No column was named, so they are ranked by their total {}.",
                crate::text::quote(self.name(money))
            ));
            self.add_measure(Measure::Of(Function::Sum, self.name(money)));
        } else if is_unexplained
            && superlative.is_some()
            && self.columns_of_kind(Kind::Number).next().is_some()
            && !self.mentions("appears, appear, occurs, occur, comes up, shows up")
        {
            self.ask_for_a_column("it to be ranked by");
        }
    }

    fn keys_of_groups(&mut self, summary: &crate::rows::Summary, is_ordered: bool) -> Vec<String> {
        if !is_ordered {
            return Vec::new();
        }
        for tag in self.free_columns() {
            let names: Vec<String> = tag.columns().iter().map(|column| self.name(*column)).collect();
            let measure = summary
                .measures
                .iter()
                .find(|it| matches!(it, Measure::Of(_, name) if names.contains(name)))
                .map(Measure::name);
            let group = names
                .iter()
                .find(|name| summary.groupings.contains(&Grouping::Column((*name).clone())))
                .cloned();
            if let Some(key) = measure.or(group) {
                self.claim(tag.start..tag.end);
                return vec![key];
            }
        }
        match summary.groupings.first().filter(|_| self.mentions("alphabetical, alphabetically, a to z")) {
            Some(Grouping::Column(name)) => vec![name.clone()],
            _ => summary.measures.first().map(Measure::name).into_iter().collect(),
        }
    }

    fn keys_of_rows(&mut self, superlative: Option<&Superlative>, sorts: bool, limit: Limit) -> Vec<String> {
        let is_ranked = superlative.is_some() || matches!(limit.end, Some(End::Top | End::Bottom));
        if !is_ranked && !sorts {
            return Vec::new();
        }
        let by = self.free_columns().into_iter().find(|tag| {
            self.ends_before(tag.start, "by, on, order of, according to, by column, on column").is_some()
        });
        let beside = superlative.and_then(|it| self.scale_of(it));
        let implied =
            superlative.and_then(|it| if let Scale::Column(column) = it.scale { Some(column) } else { None });
        let others = self.free_columns();
        let is_key = |tag: &&Tag| match implied {
            Some(column) => others.len() == 1 && tag.columns().contains(&column),
            None if is_ranked => self.is_numeric(tag),
            None => others.len() == 1,
        };
        let other = others.iter().find(is_key).cloned();
        let is_shown_too = by.is_none()
            && (!is_ranked || others.len() > 1 && self.mentions("and"))
            && !self.mentions("who, which");
        let Some(mut tag) = by.or(beside).or(other) else {
            let is_first_rows = superlative.is_none()
                && !sorts
                && (self.earlier().is_some() || self.mentions("rows, row, records, entries"));
            let column = if is_first_rows {
                return Vec::new();
            } else {
                implied.or_else(|| if is_ranked { self.obvious_numbers() } else { None })
            };
            let is_alphabetical = self.mentions("alphabetical, alphabetically, a to z");
            let column = column.or(self.columns_of_kind(Kind::Text).next().filter(|_| is_alphabetical));
            if column.is_none() && (is_ranked || !self.is_log()) {
                self.ask_for_a_column("it to be sorted by");
            }
            return column.map(|column| self.name(column)).into_iter().collect();
        };
        let mut keys = Vec::new();
        loop {
            let column = self.settle_among(&tag, |kind| !is_ranked || kind != Kind::Text);
            keys.push(self.name(column));
            if is_shown_too {
                self.scan.taken = self.scan.taken - tag.words();
            }
            let is_listed = self.spelled(tag.end, "and, then").is_some();
            match self
                .column_at(self.skip(tag.end, "and, then, by"))
                .filter(|_| is_listed && sorts && !is_shown_too)
            {
                Some(next) => tag = next,
                None => return keys,
            }
        }
    }
}
