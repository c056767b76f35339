//! Text for people to read: other people's made safe to show, and sizes, counts and errors.

use std::borrow::Cow;
use std::ffi::OsStr;

/// Whether a character can move the cursor or reorder the text around it.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text, with each such character spelled as an escape.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

pub fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    match ["B", "KiB", "MiB", "GiB", "TiB"][power as usize] {
        "B" => format!("{bytes} B"),
        unit => format!("{:.1} {unit}", bytes as f64 / 1024f64.powi(power as i32)),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// An I/O error without its number, as in "Permission denied".
pub fn cause(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

/// The start of a text, short enough to quote.
pub fn excerpt(text: &str, chars: usize) -> String {
    let text = text.trim();
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// One word as a POSIX shell, or our own splitter, would read it back.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let text = word.as_ref().to_string_lossy();
    let plain = |c: char| c.is_alphanumeric() || "%+,-./:=@_~".contains(c);
    if !text.is_empty() && !text.starts_with(['~', '=']) && text.chars().all(plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub fn quote_line<W: AsRef<OsStr>>(words: &[W]) -> String {
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
