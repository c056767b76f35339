//! Which files a question is about.

use std::path::Path;

use oterminus_macros::pattern;

use crate::meaning::{Entry, Files, Inquiry, Meaning, Reach, Test};
use crate::packs;
use crate::plan::english::scan::Scan;
use crate::plan::english::sentence::Place;
use crate::plan::english::slots::files;
use crate::plan::english::words::Words;
use crate::registry::Site;
use crate::rows::{self, Dialect, Format, Kind, Sample};

const TABLES: [&str; 4] = ["csv", "tsv", "tab", "psv"];
const JSON: [&str; 3] = ["json", "jsonl", "ndjson"];
/// Files that may be a table or a log, if they look like one.
const PLAIN: [&str; 5] = ["log", "txt", "dat", "out", "err"];

/// How the request pointed at its files.
pub enum Origin {
    Named,
    /// "The CSV files in exports".
    Kind,
    /// Those of the question before, which this one may build on.
    Earlier(Box<Inquiry>, Option<Link>),
}

/// How a follow-up builds on the question before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// "Only the paid ones", "sort them".
    Narrows,
    /// "What about the south?"
    Varies,
}

/// The tables or logs that a question reads, and how they were found.
pub struct Source {
    pub paths: Vec<String>,
    pub origin: Origin,
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split(['.', '_', '-']).skip(1).any(|part| endings.contains(&part))
}

/// `syslog` and `messages.1` have no extension to go by.
fn may_hold_rows(path: &str) -> bool {
    let ending = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    [&TABLES[..], &JSON, &PLAIN].iter().any(|endings| has_ending(path, endings))
        || !packs::is_extension(&ending)
        || path.contains("log")
}

pub fn find(scan: &mut Scan) -> Option<Source> {
    let (sentence, mut paths, mut words) = (scan.sentence, Vec::new(), Words::NONE);
    for at in (sentence.all() - scan.taken).iter() {
        let is_file = |place: &&_| !words.has(at) && matches!(place, Place { is_folder: false, .. });
        if let Some(place) = sentence.place(at).filter(is_file) {
            // Beside a file that is spelled out, "the orders" are its rows and not `orders.csv`.
            let is_spelled =
                sentence.tokens[at..place.end].iter().any(|token| place.path.ends_with(&token.text));
            paths.push((place.path.clone(), Words::span(at..place.end), is_spelled));
            words |= Words::span(at..place.end);
        }
    }
    let is_any_spelled = paths.iter().any(|(.., is_spelled)| *is_spelled);
    paths.retain(|(.., is_spelled)| *is_spelled || !is_any_spelled);
    if !is_any_spelled {
        paths.drain(..paths.len().saturating_sub(1));
    }
    let (words, mut paths): (Words, Vec<String>) =
        (paths.iter().map(|it| it.1).collect(), paths.into_iter().map(|it| it.0).collect());
    paths.dedup();
    if paths.is_empty() {
        return of_a_kind(scan).or_else(|| earlier(scan));
    }
    paths.iter().all(|path| may_hold_rows(path)).then_some(())?;
    scan.claim(words, "which file to read");
    Some(Source { paths, origin: Origin::Named })
}

fn of_a_kind(scan: &mut Scan) -> Option<Source> {
    let sentence = scan.sentence;
    let is_of_rows = |sorts: &[_]| {
        let is_one = |pattern: String| {
            [&TABLES[..], &JSON, &["log"]].iter().any(|endings| has_ending(&pattern, endings))
        };
        sorts.iter().flat_map(packs::name_patterns).any(is_one)
    };
    let (at, (sorts, end)) = scan
        .free()
        .iter()
        .find_map(|at| Some((at, files::sorts(sentence, at).filter(|(sorts, _)| is_of_rows(sorts))?)))?;
    (!scan.says(pattern!("which|what|count|list|find {kind}"))).then_some(())?;
    let mut own = scan.clone();
    own.taken |= Words::span(at..end);
    let places = own.take(pattern!("in|from {folder}")).map(|found| found.texts()).unwrap_or_default();
    let files = Files {
        places,
        entry: Some(Entry::File),
        reach: Some(Reach::OWN),
        tests: vec![Test::Is(sorts)],
        ..Files::default()
    };
    let paths = packs::list(&files, sentence.site).ok().filter(|paths| !paths.is_empty())?;
    scan.claim(own.taken - scan.taken, "which files to read");
    Some(Source { paths, origin: Origin::Kind })
}

fn earlier(scan: &mut Scan) -> Option<Source> {
    let Some(Meaning::Rows(earlier)) = &scan.sentence.referents.last else { return None };
    let varies = pattern!(
        "^ opener? what|how about",
        "same thing? for|with|but?",
        "instead $",
        "^ and, !them|those|these|asking|count|sort"
    );
    let narrows = pattern!(
        "them|those|these|ones|they|only|just|that|it|result",
        "^ opener? opener? sort|group|without|save|export|by|per|top|show_top|show_the_top"
    );
    let link = match () {
        () if scan.flag(varies) => Some(Link::Varies),
        () => scan.says(narrows).then_some(Link::Narrows),
    };
    Some(Source { paths: earlier.paths.clone(), origin: Origin::Earlier(earlier.clone(), link) })
}

impl Source {
    pub fn is_json(&self) -> bool {
        self.paths.iter().all(|path| has_ending(path, &JSON))
    }

    /// The question that asks nothing of these files.
    pub fn inquiry(&self) -> Inquiry {
        let earlier =
            if let Origin::Earlier(earlier, _) = &self.origin { earlier } else { &Inquiry::default() };
        Inquiry {
            paths: self.paths.clone(),
            is_rotated: earlier.is_rotated,
            is_day_first: earlier.is_day_first,
            ..Inquiry::default()
        }
    }

    /// `None` if they are no table and no log.
    pub fn sample(&self, site: &Site) -> Result<Option<Sample>, rows::Error> {
        let Ok(inputs) =
            self.paths.iter().map(|path| packs::input(Path::new(path), site)).collect::<Result<Vec<_>, _>>()
        else {
            return Ok(None);
        };
        let is_declared = self.is_json() || self.paths.iter().all(|path| has_ending(path, &TABLES));
        let looks_like_rows = |sample: &Sample| {
            let columns = &sample.heading.columns;
            let is_table = sample.is_headed
                && columns.len() > 1
                && columns.iter().any(|column| column.kind == Kind::Number);
            is_table || !matches!(sample.format, Format::Delimited(_))
        };
        match Sample::of(&inputs, &Dialect::default()) {
            Ok(sample) => Ok(Some(sample).filter(|sample| is_declared || looks_like_rows(sample))),
            Err(error) => {
                if is_declared {
                    Err(error)
                } else {
                    Ok(None)
                }
            }
        }
    }
}

impl Link {
    /// What the new words leave unsaid is as it was.
    pub fn join(self, earlier: &Inquiry, new: Inquiry) -> Inquiry {
        let column = |condition: &rows::Condition| condition.0.first().map(|first| first.column.clone());
        let is_replaced = |old: &&rows::Condition| {
            self == Self::Varies && new.conditions.iter().any(|it| column(it) == column(old))
        };
        let conditions = earlier
            .conditions
            .iter()
            .filter(|old| !is_replaced(old))
            .chain(&new.conditions)
            .cloned()
            .collect();
        if new.summary.is_some() || new.is_description || !new.columns.is_empty() && earlier.summary.is_some()
        {
            return Inquiry { conditions, ..new };
        }
        let order = match (new.order.columns.is_empty(), new.order.limit) {
            (false, _) => new.order,
            (true, limit) => rows::Order { limit: limit.or(earlier.order.limit), ..earlier.order.clone() },
        };
        let columns = if new.columns.is_empty() { earlier.columns.clone() } else { new.columns };
        let (is_distinct, last) = (new.is_distinct || earlier.is_distinct, new.last.or(earlier.last));
        Inquiry {
            conditions,
            order,
            columns,
            is_distinct,
            last,
            save: new.save,
            is_rotated: new.is_rotated,
            is_day_first: new.is_day_first,
            ..earlier.clone()
        }
    }
}
