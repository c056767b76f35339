//! Numbers as people write them: `1,200.50`, `1.200,50 €`, `($3)`, `1.2E+3`.

use std::cmp::Ordering;
use std::fmt;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Spelled;

/// So many digits fit an `i64`.
const SHORT: usize = 18;
/// A longer word after a number is no unit.
const MAX_UNIT_BYTES: usize = 5;
const SPACES: [&str; 4] = [" ", "\u{a0}", "\u{202f}", "\u{2009}"];
const APOSTROPHES: [&str; 2] = ["'", "’"];
const MINUSES: [&str; 3] = ["-", "−", "–"];
/// An average has so many more decimal places than its cells.
const EXTRA_PLACES: u32 = 4;

/// What stands between a whole number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

/// It is exact wherever 28 digits are enough.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Exact(Decimal),
    Rounded(f64),
}

impl Number {
    pub const ZERO: Self = Self::Exact(Decimal::ZERO);

    pub fn float(self) -> f64 {
        match self {
            Self::Exact(exact) => exact.to_f64().unwrap_or_default(),
            Self::Rounded(float) => float,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        if let (Self::Exact(one), Self::Exact(other)) = (self, other)
            && let Some(sum) = one.checked_add(other)
        {
            return Self::Exact(sum);
        }
        Self::Rounded(self.float() + other.float())
    }

    /// The average, if this is the sum of so many.
    pub fn shared_by(self, count: u64) -> Option<Self> {
        match self {
            Self::Exact(sum) => {
                let mean = sum.checked_div(count.into())?.round_dp(sum.scale() + EXTRA_PLACES);
                Some(Self::Exact(mean.normalize()))
            }
            Self::Rounded(sum) => Some(Self::Rounded(sum / count as f64)),
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Exact(exact) if exact.is_zero() => self,
            Self::Exact(exact) => Self::Exact(-exact),
            Self::Rounded(float) => Self::Rounded(-float),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Exact(one), Self::Exact(other)) => one.cmp(other),
            _ => self.float().total_cmp(&other.float()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(exact) => exact.fmt(f),
            Self::Rounded(float) => write!(f, "{float:e}"),
        }
    }
}

/// A number, with the currency or unit beside it. The first convention is the decimal point.
pub struct Amount<'a> {
    pub number: Spelled<Number>,
    pub unit: &'a [u8],
}

pub fn amount(cell: &[u8]) -> Option<Amount<'_>> {
    plain(cell).map(|number| Amount { number, unit: b"" }).or_else(|| dressed(cell))
}

/// The common case, in one pass: digits, with a point that cannot be taken for a grouping.
fn plain(cell: &[u8]) -> Option<Spelled<Number>> {
    let (sign, digits) = cell.strip_prefix(b"-").map_or((1, cell), |digits| (-1, digits));
    if digits.len() > SHORT || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let (mut mantissa, mut point) = (0, None);
    for (at, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => mantissa = mantissa * 10 + i64::from(byte - b'0'),
            b'.' if point.is_none() => point = Some(at),
            _ => return None,
        }
    }
    let places = point.map_or(0, |at| digits.len() - at - 1);
    let number = Number::Exact(Decimal::try_new(sign * mantissa, places as u32).ok()?);
    match places {
        0 => Some(Spelled::Plain(number)),
        3 => None,
        _ => Some(Spelled::OnlyFirst(number)),
    }
}

fn dressed(cell: &[u8]) -> Option<Amount<'_>> {
    let bracketed = cell.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")"));
    let text = bracketed.unwrap_or(cell);
    let first = text.iter().position(u8::is_ascii_digit)?;
    let start = first - usize::from(matches!(text[..first], [.., b'.' | b',']));
    let end = text.iter().rposition(u8::is_ascii_digit)? + 1;
    let ((before, leads), (after, trails)) = (unsigned(&text[..start]), unsigned(&text[end..]));
    let unit = match (before, after) {
        (unit, []) if unit.is_empty() || is_currency(unit, &text[..start]) => unit,
        ([], unit) if is_unit(unit) => unit,
        _ => return None,
    };
    let is_negative = bracketed.is_some() || leads || trails;
    let under = |mark| digits(&text[start..end], mark).map(|it| if is_negative { it.negated() } else { it });
    let (point, comma) = (under(Mark::Point), under(Mark::Comma));
    // The places that write these signs first all use the point.
    let uses_point = point.is_some() && [&b"$"[..], "£".as_bytes()].contains(&before);
    Some(Amount { number: Spelled::of(point, comma.filter(|_| !uses_point))?, unit })
}

/// What stands beside a number, without spaces and a sign, and whether that was a minus.
fn unsigned(affix: &[u8]) -> (&[u8], bool) {
    let affix = trimmed(affix);
    let without = |sign: &str| affix.strip_prefix(sign.as_bytes()).or(affix.strip_suffix(sign.as_bytes()));
    match MINUSES.into_iter().find_map(without) {
        Some(rest) => (trimmed(rest), true),
        None => (trimmed(without("+").unwrap_or(affix)), false),
    }
}

fn trimmed(mut text: &[u8]) -> &[u8] {
    let without = |text: &[u8], space: &str| match () {
        () if text.starts_with(space.as_bytes()) => Some(space.len()..text.len()),
        () => text.ends_with(space.as_bytes()).then(|| 0..text.len() - space.len()),
    };
    while let Some(rest) = SPACES.into_iter().find_map(|space| without(text, space)) {
        text = &text[rest];
    }
    text
}

/// `$`, `R$` or `€`, or a code such as `USD` that stands apart in the `written` prefix.
fn is_currency(sign: &[u8], written: &[u8]) -> bool {
    let is_code = sign.len() == 3 && sign.iter().all(u8::is_ascii_uppercase) && written.contains(&b' ');
    let is_sign = match str::from_utf8(sign) {
        Ok(sign) => sign.ends_with(|c| matches!(c, '$' | '¢'..='¥' | '₠'..='₿')),
        Err(_) => sign.len() == 1,
    };
    is_code || is_sign && sign.len() <= MAX_UNIT_BYTES
}

fn is_unit(word: &[u8]) -> bool {
    let fits = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii() || b"%$/".contains(byte);
    // `7A` is a class or a seat.
    let is_label = matches!(word, [letter] if letter.is_ascii_uppercase() && !b"KMG".contains(letter));
    word.len() <= MAX_UNIT_BYTES && word.iter().all(fits) && !is_label
}

/// Digits that may be grouped, then a fraction and an exponent.
fn digits(text: &[u8], mark: Mark) -> Option<Number> {
    let (mark, grouping) = if mark == Mark::Point { ('.', ",") } else { (',', ".") };
    let text = str::from_utf8(text).ok()?;
    let (mantissa, exponent) =
        text.split_once(['e', 'E']).map_or((text, None), |(it, power)| (it, Some(power)));
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut written = String::with_capacity(text.len() + 1);
    match [grouping].into_iter().chain(SPACES).chain(APOSTROPHES).find(|sign| whole.contains(sign)) {
        Some(sign) if exponent.is_none() && is_grouped(whole, sign) => written.extend(whole.split(sign)),
        _ => written.push_str(whole),
    }
    if !is_digits(&written) || !is_digits(fraction) {
        return None;
    }
    written.extend([
        if whole.is_empty() { "0" } else { "" },
        if fraction.is_empty() { "" } else { "." },
        fraction,
    ]);
    let exact = match exponent {
        Some(exponent) => {
            written.extend(["e", exponent]);
            exponent.parse::<i8>().ok().and_then(|_| Decimal::from_scientific(&written).ok())
        }
        None => Decimal::from_str_exact(&written).ok(),
    };
    exact
        .map(Number::Exact)
        .or_else(|| written.parse().ok().filter(|it: &f64| it.is_finite()).map(Number::Rounded))
}

/// In threes, or as in India: `12,34,567`.
fn is_grouped(whole: &str, sign: &str) -> bool {
    let mut lengths = whole.split(sign).map(str::len);
    let (first, last) = (lengths.next(), lengths.by_ref().last());
    let middle = || whole.split(sign).skip(1).map(str::len);
    let is_even =
        middle().all(|length| length == 3) || sign == "," && middle().all(|length| matches!(length, 2 | 3));
    matches!(first, Some(1..=3)) && last == Some(3) && is_even && !whole.starts_with('0')
}
