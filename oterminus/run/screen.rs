//! Makes a program's output harmless to a terminal, and caps it.

use encoding_rs::{Decoder, UTF_8};

use super::outcome::Counts;
use crate::text;

const ESCAPE: char = '\x1b';
const BACKSPACE: char = '\x08';
const RESET: &str = "\x1b[0m";
/// Longer than any sequence that sets a style.
const MAX_SEQUENCE: usize = 64;

/// A filter for one stream. Styles may pass, and other control sequences are spelled out.
pub struct Screen {
    decoder: Decoder,
    colour: bool,
    cap: usize,
    pub counts: Counts,
    /// A carriage return or the start of an escape sequence, which what follows will decide.
    held: String,
    /// Whether the last thing shown was a character that a backspace may strike over.
    strikable: bool,
    styled: bool,
    line_is_open: bool,
}

impl Screen {
    pub fn new(colour: bool, cap: usize) -> Self {
        Self {
            decoder: UTF_8.new_decoder_without_bom_handling(),
            colour,
            cap,
            counts: Counts::default(),
            held: String::new(),
            strikable: false,
            styled: false,
            line_is_open: false,
        }
    }

    /// What to show for the next bytes. No bytes mean the end of the stream.
    pub fn filter(&mut self, bytes: &[u8]) -> String {
        let is_last = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut decoded = String::with_capacity(room);
        // With that much room it takes all the bytes.
        let _ = self.decoder.decode_to_string(bytes, &mut decoded, is_last);
        self.counts.original_chars += decoded.chars().count();
        let mut out = String::new();
        for c in decoded.chars() {
            if self.counts.truncated {
                break;
            }
            self.take(c, &mut out);
        }
        if is_last {
            self.release(&mut out);
        }
        if is_last || self.counts.truncated {
            if std::mem::take(&mut self.styled) {
                out.push_str(RESET);
            }
            if self.counts.truncated && std::mem::take(&mut self.line_is_open) {
                out.push('\n');
            }
        }
        out
    }

    fn take(&mut self, c: char, out: &mut String) {
        let in_sequence = self.held.starts_with("\x1b[");
        match (self.held.as_str(), c) {
            ("", ESCAPE | '\r') | ("\x1b", '[') => self.held.push(c),
            ("", BACKSPACE) if self.strikable => {
                // Manuals write bold and underline by striking over the last character.
                self.strikable = false;
                self.counts.visible_chars -= 1;
                if out.pop().is_none() {
                    out.push(BACKSPACE);
                }
            }
            ("", _) => self.show(c, out),
            ("\r", '\n') => {
                self.held.clear();
                self.show(c, out);
            }
            // `grep` erases to the end of the line after each change of colour.
            ("\x1b[" | "\x1b[0", 'K') => self.held.clear(),
            (held, '0'..='9' | ';' | ':') if in_sequence && held.len() < MAX_SEQUENCE => self.held.push(c),
            (held, 'm') if in_sequence && !conceals(&held[2..]) => {
                if self.colour {
                    out.extend([held, "m"]);
                    self.styled = !matches!(&held[2..], "" | "0" | "00");
                    self.strikable = false;
                }
                self.held.clear();
            }
            _ => {
                self.release(out);
                self.take(c, out);
            }
        }
    }

    fn release(&mut self, out: &mut String) {
        std::mem::take(&mut self.held).chars().for_each(|c| self.show(c, out));
    }

    fn show(&mut self, c: char, out: &mut String) {
        if self.counts.visible_chars >= self.cap {
            self.counts.truncated = true;
            return;
        }
        self.counts.visible_chars += 1;
        self.line_is_open = c != '\n';
        self.strikable = !text::is_hidden(c);
        if self.strikable || matches!(c, '\n' | '\t') {
            out.push(c);
        } else {
            out.push_str(&text::visible(c.encode_utf8(&mut [0; 4])));
        }
    }
}

/// Whether a style's parameters hold 8, which hides text, other than as part of a colour.
fn conceals(parameters: &str) -> bool {
    let mut parameters = parameters.split(';').map(|parameter| parameter.trim_start_matches('0'));
    while let Some(parameter) = parameters.next() {
        let skipped = match parameter {
            "38" | "48" | "58" => match parameters.next() {
                Some("5") => 1,
                Some("2") => 3,
                _ => return true,
            },
            _ if parameter.split(':').next() == Some("8") => return true,
            _ => 0,
        };
        parameters.by_ref().take(skipped).for_each(drop);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(bytes: &[u8], colour: bool, chunk: usize) -> String {
        let mut screen = Screen::new(colour, usize::MAX);
        bytes.chunks(chunk).chain([&[][..]]).map(|chunk| screen.filter(chunk)).collect()
    }

    #[test]
    fn only_styles_pass_however_the_bytes_arrive() {
        let cases: &[(&[u8], &str)] = &[
            (b"\x1b[01;31m\x1b[Kred\x1b[m\x1b[K", "\x1b[01;31mred\x1b[m"),
            (b"\x1b[38;5;8mgrey", "\x1b[38;5;8mgrey\x1b[0m"),
            (b"\x1b[1;08mhidden", r"\u{1b}[1;08mhidden"),
            (b"\x1b]0;title and the rest", r"\u{1b}]0;title and the rest"),
            (b"\x1b[2J\x1b\x1b[", r"\u{1b}[2J\u{1b}\u{1b}["),
            (b"one\r\ntwo\rthree\t", "one\ntwo\\rthree\t"),
            (b"caf\xc3\xa9 \xff \xc2\x9b \xe2\x80", "caf\u{e9} \u{fffd} \\u{9b} \u{fffd}"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(shown(bytes, true, 100), *expected);
            assert_eq!(shown(bytes, true, 1), *expected);
        }
        assert_eq!(shown(b"\x1b[31mred\x1b[0m", false, 100), "red");
    }

    #[test]
    fn a_backspace_strikes_over_one_character() {
        assert_eq!(shown(b"N\x08N_\x08a", true, 100), "Na");
        assert_eq!(shown(b"abc\x08\x08\x08", true, 100), r"ab\u{8}\u{8}");
    }

    #[test]
    fn the_cap_counts_characters_and_ends_the_style() {
        let mut screen = Screen::new(true, 3);
        assert_eq!(screen.filter("\x1b[1mééééé".as_bytes()), "\x1b[1mééé\x1b[0m\n");
        assert_eq!(screen.filter(b"more"), "");
        assert_eq!(screen.counts, Counts { original_chars: 13, visible_chars: 3, truncated: true });
    }
}
