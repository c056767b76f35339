//! Hides tokens, passwords and URL credentials. A secret is known by its shape, or by the name or
//! flag before it; one that has neither is not found.

use std::ops::Range;

use serde_json::Value as Json;

use super::Fields;
use crate::packs;
use crate::registry::Place;

pub const REDACTED: &str = "[REDACTED]";

/// How the name of a secret ends, in lower case and without separators.
const NAMES: &[&str] = &[
    "token",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "signature",
];
/// The same, for names that count only as a whole part: `db_pass`, but not `compass`.
const SHORT_NAMES: &[&str] = &["pass", "pw", "auth", "sig"];
/// How the tokens of well-known services start.
const PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxs-",
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
    "hf_",
    "npm_",
    "pypi-",
];
const SHORTEST_TOKEN: usize = 16;
/// A shorter secret is replaced only where it stands alone, as it may be part of any word.
const DISTINCT: usize = 6;
/// Past this many, a secret is still hidden where it is found, but not looked for elsewhere.
const MOST_ECHOES: usize = 64;

/// Fields that hold a request or a command line, where a flag says what the next word is.
const LINES: &[&str] = &["user_input", "rendered_command", "clarification_answer", "clarified_request_text"];
/// Endings of the fields whose text is one of our own fixed words.
const FIXED: &[&str] =
    &["timestamp", "_family", "_level", "_mode", "_origin", "_outcome", "_result", "_status"];

pub fn redact(text: &str) -> String {
    let mut text = text.to_string();
    let secrets = secrets([text.as_str()]);
    hide(&mut text, &secrets);
    text
}

/// Redacts every field, and hides what the request gave away wherever else it is echoed.
pub fn fields(fields: &mut Fields) {
    let secrets = secrets(LINES.iter().filter_map(|key| fields.get(*key)?.as_str()));
    for (key, value) in fields {
        if !FIXED.iter().any(|ending| key.ends_with(ending)) {
            hide_all(value, &secrets);
        }
    }
}

fn hide_all(value: &mut Json, secrets: &[String]) {
    match value {
        Json::String(text) => hide(text, secrets),
        Json::Array(items) => items.iter_mut().for_each(|item| hide_all(item, secrets)),
        _ => {}
    }
}

fn secrets<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut secrets: Vec<String> = Vec::new();
    for line in lines {
        let spans = after_words(line).into_iter().chain(by_shape(line));
        secrets.extend(spans.take(MOST_ECHOES).map(|span| line[span].into()));
    }
    secrets.retain(|secret| !secret.is_empty() && secret != REDACTED);
    secrets.sort_unstable();
    secrets.dedup();
    secrets
}

fn hide(text: &mut String, secrets: &[String]) {
    let mut spans = by_shape(text);
    for secret in secrets {
        let found = text.match_indices(secret.as_str()).map(|(at, _)| at..at + secret.len());
        spans.extend(found.filter(|span| {
            secret.len() >= DISTINCT
                || !text[..span.start].ends_with(is_name) && !text[span.end..].starts_with(is_name)
        }));
    }
    spans.retain(|span| !span.is_empty());
    if spans.is_empty() {
        return;
    }
    spans.sort_by_key(|span| span.start);
    let (mut hidden, mut done) = (String::new(), 0);
    for (nth, span) in spans.into_iter().enumerate() {
        if nth == 0 || span.start > done {
            hidden.extend([&text[done..span.start], REDACTED]);
        }
        done = done.max(span.end);
    }
    *text = hidden + &text[done..];
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn is_quote(c: char) -> bool {
    "'\"“”`".contains(c)
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let last_part = name.rsplit(['_', '-']).next().unwrap_or_default();
    let joined = name.replace(['_', '-'], "");
    SHORT_NAMES.contains(&last_part) || NAMES.iter().any(|own| joined.ends_with(own))
}

/// Each longest run of such characters, with where it starts.
fn runs(text: &str, inside: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let parts = text.split(move |c| !inside(c)).filter(|part| !part.is_empty());
    parts.map(move |part| (part.as_ptr().addr() - text.as_ptr().addr(), part))
}

/// The value that starts at or after `from`: to its closing quote, or else to the end of its word.
fn value(text: &str, from: usize, stops: &str) -> Range<usize> {
    let rest = text[from..].trim_start_matches(' ');
    let start = text.len() - rest.len();
    if let Some(quote) = rest.chars().next().filter(|c| is_quote(*c)) {
        let start = start + quote.len_utf8();
        let closing = if quote == '“' { '”' } else { quote };
        if let Some(length) = text[start..].find(closing) {
            return start..start + length;
        }
        return start..text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length);
    }
    let word = rest.split(|c: char| c.is_whitespace() || stops.contains(c)).next().unwrap_or_default();
    start..start + word.trim_end_matches(is_quote).len()
}

/// `name=value`, `name: value`, `Bearer value`, a known token, and what a URL has before its `@`.
fn by_shape(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, name) in runs(text, is_name) {
        if spans.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let end = at + name.len();
        let in_query = text[..at].ends_with(['?', '&']);
        // JSON puts the name in quotes.
        let after = text[end..].strip_prefix(['"', '\'']).unwrap_or(&text[end..]);
        // `/etc/passwd: No such file` names a file, and `token= FILE` has no value.
        let assigned = match after.strip_prefix(':') {
            Some(rest) => Some(rest).filter(|_| !text[..at].ends_with('/')),
            None if after.starts_with("= ") => None,
            None => after.trim_start_matches(' ').strip_prefix('='),
        };
        if let Some(rest) = after.strip_prefix("://") {
            let authority = rest.split(|c: char| c.is_whitespace() || c == '/').next().unwrap_or_default();
            let start = text.len() - rest.len();
            spans.extend(authority.rfind('@').map(|length| start..start + length));
        } else if let Some(rest) = assigned.filter(|_| names_a_secret(name) || in_query && name == "key") {
            // A quote that closes the pattern `'token='` opens no value.
            if rest.strip_prefix(is_quote).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')) {
                continue;
            }
            let span = value(text, text.len() - rest.len(), if in_query { "&#" } else { "" });
            let is_scheme =
                ["bearer", "basic", "token"].iter().any(|it| it.eq_ignore_ascii_case(&text[span.clone()]));
            spans.push(if is_scheme { value(text, span.end, "") } else { span });
        } else if name.eq_ignore_ascii_case("bearer") && text[end..].starts_with(' ') {
            spans.push(value(text, end, ""));
        } else if is_token(name) {
            // A JSON web token has dots in it.
            let dotted =
                text[at..].find(|c| !is_name(c) && c != '.').map_or(text.len(), |length| at + length);
            spans.push(at..if name.starts_with("eyJ") { dotted } else { end });
        }
    }
    spans
}

fn is_token(word: &str) -> bool {
    let random = |rest: &str| {
        rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) || !rest.contains(['_', '-'])
    };
    word.len() >= SHORTEST_TOKEN
        && PREFIXES.iter().any(|prefix| word.strip_prefix(prefix).is_some_and(random))
}

/// What follows `--password`, `-u user:`, "password is", or a `-p` that we do not know to be harmless.
fn after_words(line: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let (mut command, mut previous) = ("", "|");
    for (at, word) in runs(line, |c| !c.is_whitespace()) {
        if matches!(previous, "|" | "||" | "&&") || previous.ends_with(';') {
            command = word;
        }
        let next = || value(line, at + word.len(), "");
        let span = match word {
            "-p" | "-P" => (!declares(command, word)).then(next),
            "-u" | "--user" => Some(next()).filter(|span| line[span.clone()].contains(':')),
            "is" => names_a_secret(previous).then(next),
            _ if word.starts_with("--") => (word.chars().all(is_name) && names_a_secret(word)).then(next),
            _ if word.starts_with("-p") && word.len() > DISTINCT => {
                packs::command(command).is_none().then(|| at + 2..at + word.len())
            }
            _ if matches!(previous, "with" | "using" | "my") && word.chars().all(is_name) => {
                names_a_secret(word).then(next).filter(|span| !matches!(&line[span.clone()], "is" | "in"))
            }
            _ => None,
        };
        spans.extend(span);
        previous = word;
    }
    spans
}

fn declares(command: &str, flag: &str) -> bool {
    let forms = packs::command(command).map_or(&[][..], |spec| spec.forms);
    let mut fields = forms.iter().flat_map(|form| form.fields);
    fields.any(|field| field.spellings.contains(&flag) || field.place == Place::Passthrough)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_hidden() {
        let cases = [
            ("grep token=abc123 notes", "grep token=# notes"),
            ("DB_PASSWORD='two words' run", "DB_PASSWORD='#' run"),
            (r#"{"apiKey": "k1"}"#, r##"{"apiKey": "#"}"##),
            ("curl -I https://ann:p@ss@example.com/a@b", "curl -I https://#@example.com/a@b"),
            ("https://example.com/?key=k1&page=2", "https://example.com/?key=#&page=2"),
            ("curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer #' x"),
            ("curl -u ann:hunter2 x", "curl -u # x"),
            ("deploy --api-key k1 --fast", "deploy --api-key # --fast"),
            ("mysql -p hunter2", "mysql -p #"),
            ("mysql -phunter2", "mysql -p#"),
            ("mkdir -p a | login -P hunter2", "mkdir -p a | login -P #"),
            ("my password is hunter2 so use hunter2", "my password is # so use #"),
            ("log in with password é1", "log in with password #"),
            ("cat ghp_0123456789abcdefABCD.txt", "cat #.txt"),
            ("eyJhbGciOiJIUzI1NiJ9.e30.c2ln", "#"),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(text), expected.replace('#', REDACTED));
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let lines = [
            "mkdir -p build",
            "ls | cp -p a b",
            "ls -p src",
            "grep -rn password src",
            "grep 'token=' src 'b c'",
            "cat: /etc/passwd: Permission denied",
            "find . -print",
            "sort --key=2 compass=north",
            "cat sk-learn-notes-for-class",
            "curl -I https://example.com/a@b",
        ];
        for line in lines {
            assert_eq!(redact(line), line);
        }
    }
}
