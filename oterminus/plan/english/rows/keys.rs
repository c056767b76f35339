//! One value of a JSON document: "the database port in settings.json".

use std::cmp::Reverse;
use std::path::Path;

use super::Found;
use super::source::{Origin, Source};
use super::vocabulary::{IDLE, is_listed};
use crate::meaning::Meaning;
use crate::packs;
use crate::plan::english::scan::Scan;
use crate::plan::english::words::Words;
use crate::rows::{self, Document};

/// A larger file is not read just to plan.
const MAX_BYTES: u64 = 4 << 20;
const ABOUT_KEYS: &str = "key, setting, settings, field, property, option, section, set, configured, use, used, uses, using, read, says, say, under, entry, number";

pub fn read(scan: &mut Scan, source: &Source) -> Option<Found> {
    let (sentence, [path], Origin::Named) = (scan.sentence, &source.paths[..], &source.origin) else {
        return None;
    };
    let input = packs::input(Path::new(path), sentence.site)
        .ok()
        .filter(|it| it.path.metadata().is_ok_and(|it| it.len() <= MAX_BYTES))?;
    let keys = Document::read(&input, None).ok()?.keys();
    let said = scan.free() - sentence.little;
    let fits = |key: &String| {
        let own = rows::words(key);
        let is_own = |word: &String| {
            own.iter().any(|it| rows::is_same_word(it, word) || *word == "database" && it == "db")
        };
        let words = said.filter(|at| {
            Some(rows::words(&sentence.tokens[at].text))
                .is_some_and(|it| !it.is_empty() && it.iter().all(is_own))
        });
        let spoken = rows::words(&sentence.text(words));
        let unsaid = |key: &str| {
            rows::words(key)
                .iter()
                .filter(|it| !spoken.iter().any(|word| rows::is_same_word(it, word)))
                .count()
        };
        let name = key.rsplit('.').next()?;
        (unsaid(name) < rows::words(name).len()).then(|| ((words.count(), Reverse(unsaid(key))), words))
    };
    let fitting: Vec<_> = keys.iter().filter_map(|key| Some((fits(key)?, key))).collect();
    let ((best, words), key) = *fitting.iter().max_by_key(|((score, _), _)| *score)?;
    let rivals: Vec<&str> =
        fitting.iter().filter(|((score, _), _)| *score == best).map(|(_, key)| key.as_str()).collect();
    if rivals.len() > 1 {
        scan.ask(format!("Which key is meant: {}?", crate::text::visible(&rivals.join(" or "))));
    }
    (!sentence.meaning("search|grep|line|count|contain").touches(scan.free() - words - sentence.little))
        .then_some(())?;
    scan.claim(words, "which value to give");
    let idle: Words =
        (said - words).filter(|at| [IDLE, ABOUT_KEYS].iter().any(|list| is_listed(list, sentence.lower(at))));
    scan.taken |= idle;
    scan.needed |= said - words - idle;
    Some(Found { meaning: Meaning::Value { path: path.clone(), key: key.clone() }, is_about_a_table: false })
}
