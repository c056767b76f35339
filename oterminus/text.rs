//! Text for people to read: other people's made safe to show, and sizes, counts and errors.

use std::borrow::Cow;
use std::ffi::OsStr;

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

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

/// Like `visible`, but also for the characters that only take no room or pass for a space, by which
/// two names could look the same.
pub fn unmistakable(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return visible(text);
    }
    let mut shown = String::with_capacity(text.len());
    // Emoji and some scripts need a joiner or a variant after a character.
    let mut takes_modifier = false;
    for c in text.chars() {
        let is_modifier = matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}');
        let is_escaped = is_hidden(c) || is_blank(c) && !(is_modifier && takes_modifier);
        if is_escaped {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        takes_modifier = !is_escaped && !c.is_ascii() && !matches!(c, '\u{200c}' | '\u{200d}');
    }
    shown.into()
}

fn is_blank(c: char) -> bool {
    const EMPTY_BRAILLE: char = '\u{2800}';
    let is_ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c);
    is_ignorable || c == EMPTY_BRAILLE || c.is_whitespace() && c != ' '
}

/// Whether a shell ends a word at it. A no-break space, as in a Mac's screenshots, is part of a name.
pub fn separates_words(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n')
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_seen_is_spelled_out() {
        for c in ['\u{a0}', '\u{ad}', '\u{200b}', '\u{200d}', '\u{202f}', '\u{3164}', '\u{feff}', '\u{e0041}']
        {
            assert_eq!(unmistakable(&format!("a{c}b")), format!("a{}b", c.escape_unicode()));
        }
    }

    #[test]
    fn accents_emoji_and_joined_scripts_are_left_alone() {
        for text in ["cafe\u{301} 日本", "❤\u{fe0f}\u{200d}🔥", "می\u{200c}روم"] {
            assert_eq!(unmistakable(text), text);
        }
    }
}
