//! Edits the bytes of one text file, a line at a time. It needs no disk.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::*;
use crate::text;

/// What is done to each file.
#[derive(Default)]
pub struct Editor {
    pub replace: Option<Needle>,
    /// What a line must hold for anything in it to be replaced.
    pub replaces_on: Option<Needle>,
    pub delete: Option<Needle>,
    pub deletes_blank: bool,
    pub trims: bool,
    pub ending: Option<LineEnding>,
    pub append: Option<String>,
    /// Its own text is more than ASCII, so it can be found or written only in a known encoding.
    pub needs_unicode: bool,
}

/// Why a file's bytes are not edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    Binary,
    UnknownEncoding,
}

/// A file's text without its byte order mark. Bytes that are not UTF-8 are in it as they are.
pub struct Decoded<'a> {
    mark: &'a [u8],
    encoding: &'static Encoding,
    pub text: Cow<'a, [u8]>,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Unfit> {
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, body) = bytes.split_at(length);
        let text: Cow<[u8]> = match encoding == UTF_8 {
            true => body.into(),
            false => {
                let text = encoding.decode_without_bom_handling_and_without_replacement(body);
                text.ok_or(Unfit::Binary)?.into_owned().into_bytes().into()
            }
        };
        // A PDF may have no NUL, and any edit breaks its offsets.
        let is_binary = memchr::memchr(0, &text).is_some() || text.starts_with(b"%PDF-");
        if is_binary { Err(Unfit::Binary) } else { Ok(Self { mark, encoding, text }) }
    }

    fn encode(&self, text: Vec<u8>) -> Vec<u8> {
        let unit = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        match self.encoding == UTF_8 {
            true if self.mark.is_empty() => text,
            true => [self.mark, &text].concat(),
            false => self
                .mark
                .iter()
                .copied()
                .chain(String::from_utf8_lossy(&text).encode_utf16().flat_map(unit))
                .collect(),
        }
    }
}

/// Each line and its ending. A lone CR ends one only in a text that has no LF.
fn lines(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let end = if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' };
    text.split_inclusive(move |byte| *byte == end).map(move |line| {
        let body = line.strip_suffix(b"\r\n").or(line.strip_suffix(&[end])).unwrap_or(line);
        line.split_at(body.len())
    })
}

fn trimmed(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1)]
}

impl Editor {
    pub fn does_anything(&self) -> bool {
        self.replace.is_some() || self.delete.is_some() || self.needs_no_match()
    }

    fn needs_no_match(&self) -> bool {
        self.deletes_blank || self.trims || self.ending.is_some() || self.append.is_some()
    }

    /// A count that `edit` gave, in words.
    pub fn summary(&self, count: usize) -> String {
        match (&self.replace, count) {
            (None, _) => text::count(count, "line"),
            (Some(_), 1) => "1 match".into(),
            (Some(_), _) => format!("{count} matches"),
        }
    }

    /// The new bytes and the number of matches or lines, or `None` if nothing changes.
    pub fn edit(&self, bytes: &[u8]) -> Result<Option<(Vec<u8>, usize)>, Unfit> {
        let decoded = Decoded::new(bytes)?;
        let old = &*decoded.text;
        if self.needs_unicode && str::from_utf8(old).is_err() {
            return Err(Unfit::UnknownEncoding);
        }
        if !self.needs_no_match()
            && !self.replace.iter().chain(&self.delete).any(|needle| needle.may_be_in(old))
        {
            return Ok(None);
        }
        let (new, count) = self.edit_lines(old);
        Ok((new != old).then(|| (decoded.encode(new), count)))
    }

    fn edit_lines(&self, old: &[u8]) -> (Vec<u8>, usize) {
        let wanted = self.ending.map(|ending| if ending == LineEnding::Unix { &b"\n"[..] } else { b"\r\n" });
        let (mut new, mut count, mut usual, mut is_open) =
            (Vec::with_capacity(old.len()), 0, &b"\n"[..], false);
        for (line, ending) in lines(old) {
            usual = if ending.is_empty() { usual } else { ending };
            if self.deletes_blank && trimmed(line).is_empty()
                || self.delete.as_ref().is_some_and(|it| it.is_in(line))
            {
                count += 1;
                continue;
            }
            let replace =
                self.replace.as_ref().filter(|_| self.replaces_on.as_ref().is_none_or(|it| it.is_in(line)));
            let (replaced, matches) = replace.map_or((line.into(), 0), |needle| needle.replace(line));
            let body = if self.trims { trimmed(&replaced) } else { &replaced };
            let new_ending = wanted.filter(|_| !ending.is_empty()).unwrap_or(ending);
            count += matches.max(usize::from(body != line || new_ending != ending));
            new.extend(body);
            new.extend(new_ending);
            is_open = ending.is_empty();
        }
        if let Some(line) = &self.append {
            let ending = wanted.unwrap_or(usual);
            new.extend(if is_open { ending } else { b"" });
            new.extend(line.as_bytes().iter().chain(ending));
            count += 1;
        }
        (new, count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replacing(text: &str, with: &str) -> Editor {
        let needle = Needle::new(text, with, Matching { is_regex: true, ..Matching::default() });
        Editor { replace: needle.ok(), needs_unicode: !text.is_ascii(), ..Editor::default() }
    }

    fn edited(editor: &Editor, bytes: &[u8]) -> Vec<u8> {
        editor.edit(bytes).unwrap().unwrap().0
    }

    #[test]
    fn a_text_stays_as_it_was_saved() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
        };
        type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
        let savings: [Saving; 8] = [
            &|text| text.into(),
            &|text| text.trim_end().into(),
            &|text| text.replace('\n', "\r\n").into(),
            &|text| text.replace('\n', "\r").into(),
            &|text| format!("\u{feff}{text}").into(),
            &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            &|text| utf16(text, u16::to_be_bytes),
            &|text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        ];
        for save in savings {
            let new = edited(&replacing("^old|old$", "new"), &save("old café\nbolder\nthe old\n"));
            assert_eq!(new, save("new café\nbolder\nthe new\n"));
            let deleting = Editor { delete: replacing("^#", "").replace, ..Editor::default() };
            assert_eq!(edited(&deleting, &save("# é\na\n# b\nc\n")), save("a\nc\n"));
        }
    }

    #[test]
    fn an_accent_is_neither_sought_nor_written_in_an_unknown_encoding() {
        assert_eq!(replacing("café", "x").edit(b"caf\xe9"), Err(Unfit::UnknownEncoding));
        assert_eq!(replacing("a", "x").edit(b"a\0"), Err(Unfit::Binary));
        assert_eq!(replacing("a", "a").edit(b"a"), Ok(None));
    }

    #[test]
    fn a_new_line_gets_the_ending_of_the_others() {
        let appending = Editor { append: Some("z".into()), ..Editor::default() };
        let texts = [&b""[..], b"a", b"a\r\n", b"a\r\nb"].map(|text| edited(&appending, text));
        assert_eq!(texts, [&b"z\n"[..], b"a\nz\n", b"a\r\nz\r\n", b"a\r\nb\r\nz\r\n"]);
    }

    #[test]
    fn trimming_keeps_the_ending_and_converting_adds_none() {
        assert_eq!(edited(&Editor { trims: true, ..Editor::default() }, b"a \t\r\n \nb "), b"a\r\n\nb");
        let windows = Editor { ending: Some(LineEnding::Windows), ..Editor::default() };
        assert_eq!(windows.edit(b"a\nb\r\nc"), Ok(Some((b"a\r\nb\r\nc".into(), 1))));
    }
}
