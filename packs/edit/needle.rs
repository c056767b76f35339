//! What is looked for in a name or a line, and what is put in its place.

use std::borrow::Cow;

use regex::bytes::{Regex, RegexBuilder};

use super::*;

#[derive(Debug, thiserror::Error)]
pub enum NeedleError {
    #[error("The text to look for is empty.")]
    Empty,
    #[error("Text is matched a line at a time, so it cannot hold a line break.")]
    LineBreak,
    #[error("That is no regular expression: {0}.")]
    Syntax(String),
    #[error(
        "The expression has no group `{0}`. Write `${{1}}x` for a group and then text, and `$$` for a \
         dollar sign."
    )]
    NoGroup(String),
}

/// How a text is to be read.
#[derive(Clone, Copy, Default)]
pub struct Matching {
    pub is_regex: bool,
    pub whole_words: bool,
    pub any_case: bool,
    pub edge: Option<Edge>,
}

#[derive(Clone)]
pub struct Needle {
    regex: Regex,
    with: Vec<u8>,
    is_regex: bool,
}

impl Needle {
    pub fn new(text: &str, with: &str, how: Matching) -> Result<Self, NeedleError> {
        if text.is_empty() {
            return Err(NeedleError::Empty);
        } else if text.contains(['\n', '\r']) {
            return Err(NeedleError::LineBreak);
        }
        let build = |pattern: &str| {
            let built =
                RegexBuilder::new(pattern).multi_line(true).crlf(true).case_insensitive(how.any_case).build();
            let complaint = |error: regex::Error| {
                error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
            };
            built.map_err(|error| NeedleError::Syntax(complaint(error)))
        };
        // By itself first, since `a)(b` is whole once it is wrapped.
        let core = if how.is_regex { build(text).map(|_| text.into())? } else { regex::escape(text) };
        let (before, after) = if how.whole_words { (r"\b{start-half}", r"\b{end-half}") } else { ("", "") };
        let anchor = |edge, sign| if how.edge == Some(edge) { sign } else { "" };
        let regex = build(&format!(
            "{}{before}(?:{core}){after}{}",
            anchor(Edge::Start, "^"),
            anchor(Edge::End, "$")
        ))?;
        match missing_group(&regex, with).filter(|_| how.is_regex) {
            Some(name) => Err(NeedleError::NoGroup(name.into())),
            None => Ok(Self { regex, with: with.into(), is_regex: how.is_regex }),
        }
    }

    /// A quick test of many lines at once. It may say yes wrongly, and never no.
    pub fn may_be_in(&self, lines: &[u8]) -> bool {
        self.regex.is_match(lines)
    }

    pub fn is_in(&self, line: &[u8]) -> bool {
        self.regex.find_iter(line).any(|found| self.counts(line, found.range()))
    }

    /// The line with each match replaced, and how many there were.
    pub fn replace<'a>(&self, line: &'a [u8]) -> (Cow<'a, [u8]>, usize) {
        let mut count = 0;
        let replaced = self.regex.replace_all(line, |groups: &regex::bytes::Captures| {
            let (found, mut new) = (groups.get_match(), Vec::new());
            if !self.counts(line, found.range()) {
                return found.as_bytes().to_vec();
            }
            count += 1;
            if self.is_regex {
                groups.expand(&self.with, &mut new)
            } else {
                new.extend(&self.with)
            }
            new
        });
        (replaced, count)
    }

    /// A literal number is not found inside a longer one: `80` is not in `8080`.
    fn counts(&self, line: &[u8], found: std::ops::Range<usize>) -> bool {
        let splits_a_number = |at: usize| {
            at > 0 && line.get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_digit))
        };
        self.is_regex || !splits_a_number(found.start) && !splits_a_number(found.end)
    }
}

/// The crate puts nothing for a group that is not there, and reads `$1x` as the group `1x`.
fn missing_group<'a>(regex: &Regex, with: &'a str) -> Option<&'a str> {
    let names =
        with.split("$$").flat_map(|part| part.split('$').skip(1)).map(|rest| match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').map_or("", |(name, _)| name),
            None => rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default(),
        });
    names.filter(|name| !name.is_empty()).find(|name| match name.parse::<usize>() {
        Ok(number) => number >= regex.captures_len(),
        Err(_) => !regex.capture_names().any(|own| own == Some(name)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(line: &[u8], text: &str, with: &str, how: Matching) -> Vec<u8> {
        Needle::new(text, with, how).unwrap().replace(line).0.into()
    }

    #[test]
    fn a_literal_is_taken_as_it_is_but_not_inside_a_longer_number() {
        assert_eq!(replaced(b"a.b axb", "a.b", "$1", Matching::default()), b"$1 axb");
        assert_eq!(replaced(b":80 :8080 v80", "80", "81", Matching::default()), b":81 :8080 v81");
    }

    #[test]
    fn a_whole_word_is_not_the_start_of_one_in_any_encoding() {
        let words = Matching { whole_words: true, ..Matching::default() };
        assert_eq!(
            replaced(b"caf caf\xe9 caf\xc3\xa9 caf_", "caf", "x", words),
            b"x caf\xe9 caf\xc3\xa9 caf_"
        );
        assert_eq!(replaced(b"(-v) a-v", "-v", "x", words), b"(x) a-v");
    }

    #[test]
    fn a_group_that_is_not_there_is_refused() {
        let regex = Matching { is_regex: true, ..Matching::default() };
        assert_eq!(replaced(b"ab", "(a)(?<n>b)", "$n${1}x$$", regex), b"bax$");
        for with in ["$1x", "$2", "${name}"] {
            assert!(matches!(Needle::new("(a)", with, regex), Err(NeedleError::NoGroup(_))), "{with}");
        }
        assert!(matches!(Needle::new("a)(b", "", regex), Err(NeedleError::Syntax(_))));
    }
}
