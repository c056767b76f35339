//! The values that renaming, sorting and editing share, and how English gives them.

use jiff::fmt::strtime;
use jiff::tz::TimeZone;

use super::*;

/// Characters that people call by name.
const SIGNS: [(&str, &str); 13] = [
    ("double quote", "\""),
    ("single quote", "'"),
    ("space", " "),
    ("underscore", "_"),
    ("hyphen", "-"),
    ("dash", "-"),
    ("dot", "."),
    ("period", "."),
    ("comma", ","),
    ("semicolon", ";"),
    ("tab", "\t"),
    ("newline", "\n"),
    ("nothing", ""),
];

/// These describe many texts, and are none.
const CLASSES: [&str; 7] = ["numbers", "digits", "letters", "vowels", "accents", "symbols", "punctuation"];

const COUNTS: [(&str, u8); 7] =
    [("one", 1), ("single", 1), ("two", 2), ("double", 2), ("three", 3), ("four", 4), ("eight", 8)];

/// What joins a prefix or a suffix to a name.
pub const JOINERS: [char; 3] = ['-', '_', '.'];

/// How people write a date: as an example's digits or as a picture, and then for `strftime`.
const DATE_SHAPES: [(&str, &str); 6] = [
    (r"\d{4}-\d\d-\d\d|yyyy-mm-dd", "%F"),
    (r"\d{4}_\d\d_\d\d|yyyy_mm_dd", "%Y_%m_%d"),
    (r"\d{8}|yyyymmdd", "%Y%m%d"),
    (r"\d{4}-\d\d|yyyy-mm", "%Y-%m"),
    (r"\d{4}_\d\d|yyyy_mm", "%Y_%m"),
    (r"\d{4}|yyyy", "%Y"),
];

choice! {
    pub enum Edge { Start = "start", End = "end" }
}

word! {
    pub struct Wording(Text, "text", |text| !text.contains('\0'), |words| {
        (!CLASSES.contains(&words)).then(|| signs(words).unwrap_or(words.into()))
    })
}

/// "Commas", "4 spaces", "double spaces".
fn signs(words: &str) -> Option<String> {
    let (count, name) =
        words.split_once(' ').filter(|(_, name)| !name.starts_with("quote")).unwrap_or(("1", words));
    let spoken = COUNTS.iter().find(|(word, _)| *word == count).map(|(_, count)| *count);
    let is_named = |own: &str| name.strip_prefix(own).is_some_and(|rest| ["", "s", "es"].contains(&rest));
    let (_, sign) = SIGNS.iter().find(|(own, _)| is_named(own))?;
    Some(sign.repeat(spoken.or(count.parse().ok())?.into()))
}

word! {
    pub struct DateStyle(Text, "a format such as `%F_` or `%Y-%m`, with no `/`", |text| {
        text.contains('%') && written(text, 0, &TimeZone::UTC).is_some_and(|it| !it.contains(['/', '\0']))
    }, |example| {
        DATE_SHAPES.iter().find_map(|(shape, format)| {
            let found = regex::Regex::new(&format!("(?i-u)^(?:{shape})($|[-_])")).ok()?.captures(example)?;
            Some(format!("{format}{}", &found[1]))
        })
    })
}

impl DateStyle {
    /// `time` is in seconds since 1970.
    pub fn of(&self, time: i64, zone: &TimeZone) -> String {
        written(&self.0, time, zone).unwrap_or_default()
    }
}

fn written(format: &str, time: i64, zone: &TimeZone) -> Option<String> {
    let time = jiff::Timestamp::from_second(time).unwrap_or_default().to_zoned_datetime(zone.clone());
    strtime::format(format, &time).ok()
}
