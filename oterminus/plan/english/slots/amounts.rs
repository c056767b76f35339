//! Numbers, sizes and lengths of time. Each reader gives the value and where its words end.

use crate::plan::english::sentence::Sentence;

pub const DAY: u64 = 24 * 60;

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen twenty";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";

const SIZES: [(&str, u64); 5] = [
    ("b byte", 1),
    ("k kb kib kilobyte kibibyte kbyte kilo", 1 << 10),
    ("m mb mib megabyte mebibyte mbyte meg mega", 1 << 20),
    ("g gb gib gigabyte gibibyte gbyte gig giga", 1 << 30),
    ("t tb tib terabyte", 1 << 40),
];

const MINUTES: [(&str, u64); 7] = [
    ("min minute", 1),
    ("h hr hour", 60),
    ("d day", DAY),
    ("w wk week", 7 * DAY),
    ("fortnight", 14 * DAY),
    ("mo month", 30 * DAY),
    ("y yr year", 365 * DAY),
];

fn word<'a>(sentence: &'a Sentence, at: usize) -> &'a str {
    sentence.tokens.get(at).map_or("", |token| &token.lower)
}

fn index(list: &str, word: &str) -> Option<u64> {
    (0..).zip(list.split_ascii_whitespace()).find_map(|(index, own)| (own == word).then_some(index))
}

pub fn number(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    *sentence.numbers.get(at)?.get_or_init(|| read_number(sentence, at))
}

fn read_number(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    let first = word(sentence, at);
    if first.starts_with(|c: char| c.is_ascii_digit()) {
        let is_grouped = first.split(',').skip(1).all(|group| group.len() == 3);
        return Some((first.replace(',', "").parse::<u32>().ok().filter(|_| is_grouped)?.into(), at + 1));
    }
    let (tens, units) = first.split_once('-').unwrap_or((first, "zero"));
    let value = match first {
        "single" => 1,
        "couple" => 2,
        "dozen" => 12,
        "hundred" => 100,
        _ => index(NUMBERS, first).or_else(|| Some(20 + 10 * index(TENS, tens)? + index(NUMBERS, units)?))?,
    };
    Some(if word(sentence, at + 1) == "hundred" { (value * 100, at + 2) } else { (value, at + 1) })
}

pub fn ordinal(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    let word = word(sentence, at);
    let digits =
        ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse::<u32>().ok());
    Some((digits.map(u64::from).or(index(ORDINALS, word).map(|index| index + 1))?, at + 1))
}

/// In bytes.
pub fn size(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    measure(sentence, at, &SIZES)
}

/// In minutes. A bare unit is one of it, as in "the last week".
pub fn duration(sentence: &Sentence, at: usize) -> Option<(u64, usize)> {
    let bare = word(sentence, at);
    let is_bare = bare.len() > 2 && !bare.ends_with('s') && bare != "min";
    measure(sentence, at, &MINUTES).or_else(|| Some((unit(bare, &MINUTES).filter(|_| is_bare)?, at + 1)))
}

fn unit(word: &str, units: &[(&str, u64)]) -> Option<u64> {
    let is_name = |name: &str| name == word || name.len() > 1 && Some(name) == word.strip_suffix('s');
    units.iter().find(|(names, _)| names.split_ascii_whitespace().any(is_name)).map(|(_, value)| *value)
}

fn measure(sentence: &Sentence, at: usize, units: &[(&str, u64)]) -> Option<(u64, usize)> {
    let (first, next) = (word(sentence, at), word(sentence, at + 1));
    let first = first.strip_suffix('+').unwrap_or(first);
    let (digits, suffix) =
        first.split_at(first.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(first.len()));
    let (amount, end) = match (first, digits.parse::<f64>()) {
        (_, Ok(amount)) if suffix.starts_with(char::is_alphabetic) => {
            return Some(((amount * unit(suffix, units)? as f64) as u64, at + 1));
        }
        (_, Ok(amount)) if suffix.is_empty() => (amount, at + 1),
        ("a" | "an", _) => (1.0, at + 1),
        ("half", _) => (0.5, at + 1 + usize::from(["a", "an"].contains(&next))),
        ("couple", _) => (2.0, at + 1 + usize::from(next == "of")),
        _ => number(sentence, at).map(|(amount, end)| (amount as f64, end))?,
    };
    Some(((amount * unit(word(sentence, end), units)? as f64) as u64, end + 1))
}
