//! Finds a table's headings and values among the words of a request.

use std::collections::HashMap;
use std::net::IpAddr;

use super::reader::{Reader, SHORTEST_MISTYPED};
use super::tags::{LONGEST, Tag, Thing, Value};
use super::vocabulary::*;
use crate::plan::english::slots::amounts;
use crate::rows::{self, Fit, Format, Kind, Level, Operator};

/// A heading's first letters stand for it if they are so many: `temp`.
const SHORTEST_ABBREVIATION: usize = 4;

fn value(column: usize, operator: Operator, text: impl Into<String>) -> Thing {
    Thing::Value(vec![Value { column: Some(column), operator, text: text.into() }])
}

/// The longest run at each word is taken, from the left.
pub fn find(reader: &Reader) -> Vec<Tag> {
    let tagger = Tagger::new(reader);
    let (sentence, mut tags, mut at) = (reader.sentence(), Vec::<Tag>::new(), 0);
    while at < sentence.len() {
        let longest =
            (at..sentence.len()).take(LONGEST).take_while(|next| !reader.scan.taken.has(*next)).count();
        let found = tagger
            .numbered(at)
            .or_else(|| (at + 1..=at + longest).rev().find_map(|end| Some((tagger.thing(at, end)?, end))));
        let end = found.as_ref().map_or(at + 1, |(_, end)| *end);
        tags.extend(found.map(|(thing, end)| Tag { start: at, end, thing }));
        at = end;
    }
    tagger.join_compounds(&mut tags);
    tagger.drop_verbs(&mut tags);
    tags
}

struct Tagger<'r, 'a> {
    reader: &'r Reader<'a, 'r>,
    /// The values of the text columns, by their words.
    values: HashMap<String, Vec<Value>>,
}

impl<'r, 'a> Tagger<'r, 'a> {
    fn new(reader: &'r Reader<'a, 'r>) -> Self {
        let mut values = HashMap::<_, Vec<Value>>::new();
        let is_prose =
            |column: &usize| reader.is_log() && reader.heading_says(*column, "message, msg, agent, referrer");
        for column in reader.columns_of_kind(Kind::Text).filter(|column| !is_prose(column)) {
            for text in &reader.sample.values[column] {
                let known = values.entry(key(text)).or_default();
                if known.last().is_none_or(|last| last.column != Some(column)) {
                    known.push(Value { column: Some(column), operator: Operator::Is, text: text.clone() });
                }
            }
        }
        Self { reader, values }
    }

    fn thing(&self, at: usize, end: usize) -> Option<Thing> {
        let (reader, sentence) = (self.reader, self.reader.sentence());
        let text = reader.text(at..end);
        let (words, is_one) = (rows::words(&text), end == at + 1);
        let is_split = sentence.tokens[at..end - 1].iter().any(|token| token.pause);
        let has_sign = sentence.tokens[at..end]
            .iter()
            .any(|token| rows::words(&token.text).is_empty() && token.text != "&");
        let is_plain_word = is_one
            && !sentence.tokens[at].quoted
            && (sentence.is_little(at) || is_reserved(sentence.lower(at)));
        let is_number = is_one && reader.number(at).is_some();
        let is_no_name = is_split || has_sign || is_number || is_one && sentence.is_little(at);
        let heading = reader.sample.heading.fitting(&words).filter(|_| !is_no_name);
        let column = |least: Fit| {
            heading.clone().filter(|(fit, _)| *fit >= least).map(|(_, columns)| Thing::Column(columns))
        };
        let is_stressed = at > 0 && text != "I" && text.starts_with(char::is_uppercase);
        let is_all_little = (at..end).all(|at| sentence.is_little(at));
        // "The users in users.json" are its rows, even if some have the role `user`.
        let names_the_rows = is_one
            && sentence.is_plural(at)
            && reader.is_the_files_noun(at)
            && !self.values.contains_key(&key(&text));
        let known_value = || {
            self.known_value(&text)
                .filter(|_| !names_the_rows)
                .filter(|_| !has_sign && !is_number && (is_stressed || !is_plain_word && !is_all_little))
        };
        let is_trimmed = !sentence.is_little(at) && !sentence.is_little(end - 1);
        // "The most rain" is about `rain_mm`, even if some rows have the condition `rain`.
        let is_measured = |thing: &Thing| {
            matches!(thing, Thing::Column(columns) if columns.iter().all(|it| reader.kind(*it) == Kind::Number))
                && known_value().is_some()
                && !sentence.is_plural(end - 1)
                && reader.ends_before(at, "most, least, total, average, how much").is_some()
        };
        if reader.is_log() && text.eq_ignore_ascii_case("messages") {
            return Some(Thing::Rows);
        }
        column(Fit::Inflected)
            .filter(|_| {
                !is_plain_word
                    || heading.as_ref().is_some_and(|(fit, _)| *fit == Fit::Whole)
                    || sentence.is_plural(at)
            })
            .or_else(|| self.of_a_log(at, end))
            .or_else(|| column(Fit::Synonym).filter(is_measured))
            .or_else(known_value)
            .or_else(|| self.rows_noun(at).filter(|_| is_one))
            .or_else(|| column(Fit::Synonym).filter(|_| !is_plain_word && is_trimmed))
            .or_else(|| {
                self.reordered(&words).filter(|_| {
                    !is_one && !is_split && !has_sign && is_trimmed && !is_reserved(sentence.lower(at))
                })
            })
            .or_else(|| (is_one && !is_plain_word && !is_number).then(|| self.loosely(at)).flatten())
    }

    fn known_value(&self, text: &str) -> Option<Thing> {
        let written = key(text);
        let singulars = [
            written.strip_suffix('s').map(String::from),
            written.strip_suffix("es").map(String::from),
            written.strip_suffix("ies").map(|stem| format!("{stem}y")),
        ];
        let spellings = [Some(written.clone())]
            .into_iter()
            .chain(singulars)
            .chain([Some(format!("{written}s"))])
            .flatten();
        spellings
            .filter(|it| it.len() > 2 || *it == written)
            .find_map(|spelling| self.values.get(&spelling))
            .cloned()
            .map(Thing::Value)
    }

    /// Levels, statuses and addresses, which mean the same whether or not the sample has them.
    fn of_a_log(&self, at: usize, end: usize) -> Option<Thing> {
        let (reader, text) = (self.reader, self.reader.text(at..end));
        let lower = Some(text.to_lowercase()).filter(|_| !reader.sentence().tokens[at].quoted)?;
        let singular = lower.strip_suffix('s').unwrap_or(&lower);
        let is_access = reader.sample.format == Format::AccessLog;
        if let Some(status) = reader
            .column_named("status")
            .filter(|it| reader.kind(*it) == Kind::Number && (is_access || reader.is_log()))
        {
            // Nobody asks for the top 404 of anything.
            let is_a_limit = reader.ends_before(at, "top, first, last").is_some() && lower.ends_with('0');
            let is_amount = is_a_limit
                || reader
                    .ends_before(
                        at,
                        "than, over, above, under, below, least, most, between, and, size, >, <, >=, <=",
                    )
                    .is_some()
                    && lower == singular
                || reader
                    .spelled(end, "bytes, or more, or higher, or above, and above, and up, minutes, days")
                    .is_some();
            match singular.as_bytes() {
                [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
                    if !is_amount || reader.sentence().follows(at, "and") && !reader.mentions("between") =>
                {
                    return Some(value(status, Operator::Is, singular));
                }
                [b'1'..=b'5', b'x', b'x'] => return Some(value(status, Operator::Is, singular)),
                b"server error" => return Some(value(status, Operator::Is, "5xx")),
                b"client error" => return Some(value(status, Operator::Is, "4xx")),
                b"redirect" => return Some(value(status, Operator::Is, "3xx")),
                b"successful" => return Some(value(status, Operator::Is, "2xx")),
                b"not found" => return Some(value(status, Operator::Is, "404")),
                b"error" | b"failed" | b"failing" if is_access => {
                    return Some(value(status, Operator::AtLeast, "400"));
                }
                _ => {}
            }
        }
        if is_access {
            let is_method =
                is_listed("GET, POST, PUT, DELETE, PATCH, HEAD, OPTIONS", text.trim_end_matches('s'));
            let kinds = [
                (text.parse::<IpAddr>().is_ok(), "address"),
                (text.starts_with('/') && end == at + 1, "path"),
                (is_method, "method"),
            ];
            let column = reader.column_named(kinds.into_iter().find(|(fits, _)| *fits)?.1)?;
            let paths = &reader.sample.values[column];
            let is_folder = !paths.contains(&text)
                && paths.iter().any(|it| it.starts_with(&format!("{}/", text.trim_end_matches('/'))));
            return Some(value(
                column,
                if is_folder { Operator::Starts } else { Operator::Is },
                if is_method { text.trim_end_matches('s') } else { &text },
            ));
        }
        let level = Level::of(singular.as_bytes())
            .filter(|_| singular.len() > 3 && !is_listed("trace, information, verbose, alert", &lower))?;
        let column = reader
            .column_of_kind(Kind::Level)
            .filter(|it| 2 * reader.sample.filled[*it] > reader.sample.rows);
        match column {
            Some(column) => Some(value(column, Operator::Is, level.name())),
            None => reader.is_log().then(|| {
                Thing::Value(vec![Value {
                    column: None,
                    operator: Operator::Contains,
                    text: singular.trim_end_matches("ing").into(),
                }])
            }),
        }
    }

    /// "Orders" are the rows of a table with an `order_id` for each.
    fn rows_noun(&self, at: usize) -> Option<Thing> {
        let (reader, word) = (self.reader, self.reader.sentence().lower(at));
        let parts = reader
            .sample
            .heading
            .fitting(&[word.into()])
            .filter(|(fit, _)| *fit == Fit::Part)
            .map(|(_, columns)| columns)
            .unwrap_or_default();
        let is_key = |column: &usize| {
            reader.heading_says(*column, "id, no, number")
                && !reader.repeats(*column)
                && !is_listed("id, ids, no, number", word)
        };
        let is_noun = phrases(ROW_NOUNS).any(|noun| rows::is_same_word(noun, word));
        let is_measured =
            parts.iter().any(|it| reader.kind(*it) == Kind::Number && !reader.heading_says(*it, LABELS));
        (parts.iter().any(is_key)
            || reader.is_the_files_noun(at) && !is_measured
            || is_noun && parts.is_empty())
        .then_some(Thing::Rows)
    }

    /// "The date of hire", "ip address".
    fn reordered(&self, words: &[String]) -> Option<Thing> {
        let words: Vec<&String> = words.iter().filter(|word| *word != "of").collect();
        let columns = &self.reader.sample.heading.columns;
        let has_all = |at: &usize| {
            words
                .iter()
                .all(|word| columns[*at].fit(&[(*word).clone()]).is_some_and(|fit| fit > Fit::Letters))
        };
        Some((0..columns.len()).filter(has_all).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
            .map(Thing::Column)
    }

    /// One word that is mistyped, shortened, derived from a heading's, or a part of some values.
    fn loosely(&self, at: usize) -> Option<Thing> {
        let (reader, sentence) = (self.reader, self.reader.sentence());
        let word =
            Some(sentence.lower(at)).filter(|word| word.len() > 2 && reader.spelled(at, IDLE).is_none())?;
        let is_slip = |other: &str| {
            !sentence.is_known(at)
                && other.len() >= SHORTEST_MISTYPED
                && strsim::damerau_levenshtein(word, other) == 1
        };
        let is_akin = |other: &String| {
            let (short, long) =
                if other.len() < word.len() { (other.as_str(), word) } else { (word, other.as_str()) };
            let is_shortened = short.len() >= SHORTEST_ABBREVIATION
                && long.starts_with(short.trim_end_matches('s'))
                && !sentence.is_known(at)
                && long.len() > short.len() + 3;
            is_slip(other)
                || is_shortened
                || word.strip_suffix("ed").is_some_and(|stem| {
                    stem.len() > 2 && [stem, &word[..stem.len() + 1]].contains(&other.as_str())
                })
        };
        let columns = &reader.sample.heading.columns;
        let akin: Vec<usize> =
            (0..columns.len()).filter(|at| rows::words(&columns[*at].name).iter().any(is_akin)).collect();
        let qualities = QUALITIES
            .iter()
            .filter(|it| is_listed(it.names, word))
            .find_map(|it| reader.column_named(it.headings));
        // "Refunds" are refunded, and "engineers" are in engineering.
        let stem = word.strip_suffix('s').filter(|stem| stem.len() >= SHORTEST_MISTYPED);
        let is_inflection =
            |value: &str| matches!(stem.and_then(|stem| value.strip_prefix(stem)), Some("d" | "ed" | "ing"));
        let near = || {
            super::reader::only(self.values.iter().filter(|(text, _)| {
                is_inflection(text) || is_slip(text) && word.chars().all(char::is_alphabetic)
            }))
        };
        match qualities.filter(|column| reader.kind(*column) == Kind::Number) {
            Some(column) => Some(Thing::Column(vec![column])),
            None if !akin.is_empty() => Some(Thing::Column(akin)),
            None => {
                self.part_of_values(at).or_else(|| near().map(|(_, values)| Thing::Value(values.clone())))
            }
        }
    }

    fn part_of_values(&self, at: usize) -> Option<Thing> {
        let (sentence, mut found) = (self.reader.sentence(), Vec::<Value>::new());
        let (word, text) = (sentence.lower(at), &sentence.tokens[at].text);
        let is_grammar = sentence.is_known(at) && (at == 0 || word == text) || is_listed(LINKING, word);
        let holders = self
            .values
            .iter()
            .filter(|(value, _)| !is_grammar && value.split(' ').any(|part| rows::is_same_word(part, word)));
        for value in holders.flat_map(|(_, values)| values) {
            let text =
                if value.text.to_lowercase().contains(word) { text } else { text.trim_end_matches('s') };
            found.extend(found.iter().all(|it| it.column != value.column).then(|| Value {
                operator: Operator::Contains,
                text: text.into(),
                ..value.clone()
            }));
        }
        found.sort_by_key(|value| value.column);
        (!found.is_empty() && !self.reader.is_log()).then_some(Thing::Value(found))
    }

    /// "The third column", "columns 2 and 4".
    fn numbered(&self, at: usize) -> Option<(Thing, usize)> {
        let (reader, sentence) = (self.reader, self.reader.sentence());
        let width = Some(reader.sample.heading.columns.len()).filter(|_| !reader.is_log())?;
        let is_noun = |at| reader.spelled(at, COLUMN).is_some();
        let is_listing = |at: usize| {
            sentence.lower(at) == "and"
                || amounts::number(sentence, at).or(amounts::ordinal(sentence, at)).is_some()
        };
        let leads_up = (at + 1..sentence.len()).find(|next| !is_listing(*next)).is_some_and(is_noun)
            && amounts::number(sentence, at + 1).is_none();
        let goes_on = (0..at).rev().find(|before| !is_listing(*before)).is_some_and(|before| {
            is_noun(before)
                && reader
                    .sample
                    .heading
                    .fitting(&rows::words(sentence.lower(before.wrapping_sub(1))))
                    .is_none()
        });
        let ordinal = amounts::ordinal(sentence, at)
            .or((sentence.lower(at) == "last").then_some((width as u64, at + 1)));
        let (number, end) =
            ordinal.filter(|_| leads_up).or(amounts::number(sentence, at).filter(|_| goes_on))?;
        (1..=width as u64).contains(&number).then(|| (Thing::Column(vec![number as usize - 1]), end))
    }

    /// In "the customer name" and "the order amount", one of two nouns only says whose the other is.
    fn join_compounds(&self, tags: &mut Vec<Tag>) {
        let reader = self.reader;
        tags.dedup_by(|next, first| {
            let is_joined = first.end == next.start
                && !reader.sentence().tokens[next.start - 1].pause
                && !reader.sentence().is_plural(first.end - 1);
            let shared: Vec<usize> =
                first.columns().iter().copied().filter(|it| next.columns().contains(it)).collect();
            let thing = match (&first.thing, &next.thing) {
                (Thing::Column(_), Thing::Column(_)) if !shared.is_empty() => Thing::Column(shared),
                (Thing::Value(sort), Thing::Value(errors)) if is_a_sort_of(sort, errors) => {
                    first.thing.clone()
                }
                (Thing::Rows, Thing::Column(_))
                    if reader.sentence().lower(first.start) != "who"
                        && !reader.sentence().lower(next.start).ends_with(['d', 's']) =>
                {
                    next.thing.clone()
                }
                _ => return false,
            };
            if is_joined {
                (first.end, first.thing) = (next.end, thing);
            }
            is_joined
        });
    }

    /// A heading such as "total" or "count" is the verb of "total amount" and "count the rows".
    fn drop_verbs(&self, tags: &mut Vec<Tag>) {
        let (reader, all) = (self.reader, tags.clone());
        tags.retain(|tag| {
            let word = reader.sentence().lower(tag.start);
            let is_verb = tag.end == tag.start + 1
                && [COUNT, SUM, MEAN, SORT, GREATEST, LEAST, BREAKDOWN]
                    .iter()
                    .any(|list| is_listed(list, word));
            let next = reader.skip(tag.end, "the, of, all, up");
            let has_object =
                all.iter().any(|other| other.start == next) && !reader.sentence().tokens[tag.end - 1].pause;
            !(is_verb
                && (has_object
                    || reader.spelled(next, "number").is_some()
                    || tag.start == 0 && word != "total"))
        });
    }
}

/// A value as it is compared with a request's words.
fn key(text: &str) -> String {
    let lower = text.to_lowercase();
    let parts = lower.split([' ', ',', '_', '-']).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

/// "404 errors", "fatal errors".
fn is_a_sort_of(sort: &[Value], errors: &[Value]) -> bool {
    let ([sort], [errors]) = (sort, errors) else { return false };
    sort.column == errors.column
        && (errors.operator == Operator::AtLeast || errors.text == Level::Error.name())
}
