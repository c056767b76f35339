//! A request, cut into words and quoted runs.

use super::lexicon;
use super::words::MAX_WORDS;
use crate::packs;

/// A word, a piece of one or a quoted run, with the punctuation after it noted.
#[derive(Clone, Default)]
pub struct Token {
    /// As it was typed, without quotes or the sentence's punctuation.
    pub text: String,
    pub lower: String,
    pub quoted: bool,
    /// A comma, bracket or full stop follows.
    pub pause: bool,
    /// It is the last word of a sentence.
    pub stop: bool,
    /// The word as it was typed, if this is a piece of it, and how many of them are still to come.
    pub whole: Option<(String, usize)>,
}

const LONGEST_NAME: usize = 6;

const QUOTES: [(char, &[char]); 5] =
    [('"', &['"']), ('“', &['”', '"']), ('\'', &['\'']), ('‘', &['’', '\'']), ('`', &['`', '\''])];

const CONTRACTIONS: [(&str, &str); 7] = [
    ("n't", "not"),
    ("'s", "is"),
    ("'re", "are"),
    ("'m", "am"),
    ("'ve", "have"),
    ("'d", "would"),
    ("'ll", "will"),
];

/// `exists` says whether a word names a file, and so must stay whole.
pub fn split(request: &str, exists: impl Fn(&str) -> bool) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let request = request.trim();
    let mut rest = request;
    while !rest.is_empty() && tokens.len() <= MAX_WORDS {
        if let Some((text, after)) = bracketed_object(rest, tokens.last()) {
            tokens.push(Token { quoted: true, ..token(text) });
            rest = after;
        } else if let Some(after) =
            rest.strip_prefix('(').filter(|_| !exists(first_word(rest)) && !is_numbered(first_word(rest)))
        {
            pause(&mut tokens);
            rest = after;
        } else if let Some((text, after)) = quoted(rest) {
            rest = after.trim_start_matches([',', ';', ':', '?', '!', '.', ')']);
            tokens.push(Token { quoted: true, pause: rest.len() < after.len(), ..token(text) });
        } else if let Some(name) = spaced_name(rest, &exists) {
            rest = rest[name.len()..].trim_start_matches([',', ';', ':', '?', '!', '.']);
            tokens.push(Token { quoted: true, ..token(name) });
        } else if let Some((name, after)) = escaped(rest) {
            tokens.push(Token { quoted: true, ..token(&name) });
            rest = after;
        } else {
            let word = first_word(rest);
            let bare = without_punctuation(word);
            // The dash of "add 2026 - to the names" is no pause: a plan must not drop it.
            let is_text = bare == "-"
                && first_word(rest[word.len()..].trim_start()) == "to"
                && tokens.first().is_some_and(|it| it.lower == "add");
            if ["-", "--"].contains(&bare) && !is_text
                || bare != "→" && bare.chars().all(|c| !c.is_ascii() && !c.is_alphanumeric())
            {
                pause(&mut tokens);
            } else if bare.len() < word.len() && exists(word) {
                tokens.push(token(word));
            } else {
                let pieces = pieces(bare, tokens.last(), &exists);
                let whole = |at: usize| (pieces != [bare]).then(|| (bare.to_string(), pieces.len() - 1 - at));
                tokens.extend(
                    pieces.iter().enumerate().map(|(at, piece)| Token { whole: whole(at), ..token(piece) }),
                );
                if bare.len() < word.len() {
                    pause(&mut tokens);
                }
            }
            rest = &rest[word.len()..];
        }
        if let Some(last) = tokens.last_mut().filter(|last| last.pause) {
            last.stop = request[..request.len() - rest.len()].ends_with(['.', '?', '!']);
        }
        rest = rest.trim_start();
    }
    join_dictated(&mut tokens);
    tokens
}

/// "notes dot txt"
fn join_dictated(tokens: &mut Vec<Token>) {
    let is_ending = |word: &str| packs::is_extension(word) || ["com", "org", "net"].contains(&word);
    let is_stem = |word: &str| !lexicon::is(word, "filler|joint");
    while let Some(at) = tokens
        .windows(3)
        .position(|words| is_stem(&words[0].lower) && words[1].lower == "dot" && is_ending(&words[2].lower))
    {
        let name = format!("{}.{}", tokens[at].text, tokens[at + 2].lower);
        let joined = Token { pause: tokens[at + 2].pause, stop: tokens[at + 2].stop, ..token(&name) };
        tokens.splice(at..at + 3, [joined]);
    }
}

/// `(1)` or `(1).pdf`, as a copy's name has it.
fn is_numbered(word: &str) -> bool {
    word.split_once(')')
        .is_some_and(|(word, _)| word.len() > 1 && word[1..].bytes().all(|b| b.is_ascii_digit()))
}

/// The `(Live)` of "remove (Live) from the names" is a text with its brackets, and no aside.
fn bracketed_object<'a>(text: &'a str, previous: Option<&Token>) -> Option<(&'a str, &'a str)> {
    let needs_a_text =
        ["remove", "strip", "replace", "add", "append", "with"].contains(&previous?.lower.as_str());
    let (object, after) =
        text.split_at(text.find(')').filter(|_| needs_a_text && text.starts_with('('))? + 1);
    (after.is_empty() || after.starts_with(' ')).then_some((object, after))
}

pub fn token(text: &str) -> Token {
    Token { text: text.into(), lower: text.to_lowercase(), ..Token::default() }
}

fn pause(tokens: &mut [Token]) {
    if let Some(last) = tokens.last_mut() {
        last.pause = true;
    }
}

fn first_word(text: &str) -> &str {
    text.split(char::is_whitespace).next().unwrap_or(text)
}

/// The text between a pair of quotes, and what follows it. An apostrophe closes nothing.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let (inner, closers) =
        QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))?;
    let mut ends = inner.match_indices(closers).map(|(at, quote)| (&inner[..at], &inner[at + quote.len()..]));
    ends.find(|(text, after)| !text.is_empty() && !after.starts_with(char::is_alphanumeric))
}

/// The name of a file that is there, if the text starts with one of several words: `copy of a (1).txt`.
fn spaced_name(text: &str, exists: impl Fn(&str) -> bool) -> Option<&str> {
    let (index, last) = text
        .split_inclusive(' ')
        .take(LONGEST_NAME)
        .enumerate()
        .find(|(_, word)| word.trim_end_matches([' ', '.']).contains('.'))?;
    let start: usize = text.split_inclusive(' ').take(index).map(str::len).sum();
    let name = &text[..start + without_punctuation(last.trim_end()).len()];
    (name.contains(char::is_whitespace) && exists(name)).then_some(name)
}

/// A name as completion writes it: `my\ file.txt`.
fn escaped(text: &str) -> Option<(String, &str)> {
    let is_end = |(at, c): &(usize, char)| crate::text::separates_words(*c) && !text[..*at].ends_with('\\');
    let (word, after) = text.split_at(text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at));
    let is_escaped = ["\\ ", "\\(", "\\'", "\\&"].iter().any(|escape| word.contains(escape));
    Some((shlex::split(word).filter(|_| is_escaped)?.concat(), after))
}

fn without_punctuation(word: &str) -> &str {
    let mut bare = word.trim_end_matches([',', ';', ':', '?', '!', '…']);
    if !bare.contains('(') {
        bare = bare.trim_end_matches('.').strip_suffix(')').unwrap_or(bare);
    }
    let is_folder = [".", ".."].contains(&bare.rsplit('/').next().unwrap_or(bare));
    if is_folder { bare } else { bare.trim_end_matches(['.', '?', '!']) }
}

/// Takes apart a contraction, a comparison such as `>10MB`, or a compound such as `non-empty`.
fn pieces<'a>(word: &'a str, previous: Option<&Token>, exists: impl Fn(&str) -> bool) -> Vec<&'a str> {
    if !word.contains(['\'', '’', '-', '<', '>', '/']) || exists(word) {
        return vec![word];
    }
    // "jpg/png", "files/folders"
    let is_noun =
        |word: &str| packs::is_extension(word.trim_matches(['.', 's'])) || lexicon::is(word, "file|folder");
    if let Some((one, other)) = word.split_once('/').filter(|(one, other)| is_noun(one) && is_noun(other)) {
        return vec![one, "and", other];
    }
    for (ending, meaning) in CONTRACTIONS {
        let spellings = [ending.to_string(), ending.replace('\'', "’")];
        if let Some(stem) = spellings.iter().find_map(|ending| word.strip_suffix(ending.as_str())) {
            // "today's files"
            if meaning == "is" && ["today", "yesterday", "week", "month", "year"].contains(&stem) {
                return vec![stem];
            }
            let stem = if meaning == "not" && ["ca", "wo"].contains(&stem) { "can" } else { stem };
            return [stem, meaning].into_iter().filter(|piece| !piece.is_empty()).collect();
        }
    }
    let amount = word.trim_start_matches(['<', '>', '=']);
    if amount.len() < word.len() && amount.starts_with(|c: char| c.is_ascii_digit()) {
        return vec![&word[..word.len() - amount.len()], amount];
    }
    let names_next = previous.is_some_and(|previous| {
        ["to", "into", "folder", "directory", "dir", "branch", "tag"].contains(&previous.lower.as_str())
            || lexicon::meanings(&previous.lower).contains(&"named")
    });
    let parts: Vec<&str> = word.split('-').collect();
    let is_word = |part: &&str| !lexicon::forms(&part.to_lowercase()).is_empty();
    let is_compound = parts.iter().all(is_word) && !names_next
        || lexicon::known(&word.to_lowercase().replace('-', "_")).is_some()
        || matches!(parts[..], [number, unit] if number.parse::<u32>().is_ok() && is_word(&unit))
        || ["non", "sha", "world", "group"].contains(&parts[0].to_lowercase().as_str());
    if is_compound && !parts.contains(&"") { parts } else { vec![word] }
}
