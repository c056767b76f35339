//! Slots for one word of a set shape: a host, a mode, a program, a variable or a revision.

use std::net::IpAddr;

use super::amounts;
use super::places::looks_like_a_path;
use crate::packs;
use crate::plan::english::sentence::Sentence;
use crate::registry::{Host, HttpUrl, Identifier, Mode, Value};

const USUAL_VARIABLES: [&str; 10] =
    ["PATH", "HOME", "USER", "SHELL", "EDITOR", "LANG", "TERM", "PWD", "PAGER", "TZ"];
const USUAL_BRANCHES: [&str; 6] = ["main", "master", "develop", "dev", "trunk", "HEAD"];

/// A word that is neither in the vocabulary, nor a number, nor on disk.
pub fn is_foreign(sentence: &Sentence, at: usize) -> bool {
    !sentence.is_known(at)
        && amounts::number(sentence, at).is_none()
        && amounts::duration(sentence, at).is_none()
        && !sentence.site.exists(&sentence.tokens[at].text)
}

pub fn program(sentence: &Sentence, at: usize) -> Option<String> {
    let token = &sentence.tokens[at];
    let text = token.text.as_str();
    let is_beside = |words| sentence.is(at + 1, words) || sentence.follows(at, words);
    // The first word of "find the node executable" is a verb.
    let is_verb = at == 0 && !sentence.is(1, "manual|manpage|man|command|is");
    let is_mistyped = sentence.corrected.has(at) && text.len() > 6;
    let is_named = token.quoted
        || packs::command(text).is_some_and(|spec| !spec.is_builtin()) && !sentence.is_little(at) && !is_verb
        || is_foreign(sentence, at) && !is_mistyped
        || sentence.is(at, "setting") && is_beside("process|named|running|executable|binary|installed")
        || text == "make" && is_beside("command");
    let is_plain = Identifier::parse(text.as_ref()).is_some() && text.starts_with(char::is_alphabetic);
    (is_named && is_plain && !looks_like_a_path(text) && host(sentence, at).is_none())
        .then(|| token.lower.clone())
}

/// The program that "it" stands for in "firefox is frozen, kill it".
pub fn program_meant(sentence: &Sentence, at: usize) -> Option<String> {
    let is_pronoun = sentence.lower(at) == "it" && sentence.place(at).is_none();
    let subject = (0..at).find(|before| !sentence.is_little(*before)).filter(|_| is_pronoun)?;
    let is_only_name = !(subject + 3..at).any(|other| is_foreign(sentence, other));
    program(sentence, subject).filter(|_| sentence.is(subject + 1, "finite") && is_only_name)
}

pub fn is_installed(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| folder.join(program).is_file())
}

/// One revision, or the range of "between A and B" or "since A", and where its words end.
pub fn revisions(sentence: &Sentence, at: usize) -> Option<(String, usize)> {
    let one = |at| revision(sentence, at);
    if sentence.is(at, "between") && sentence.is(at + 2, "and") {
        Some((format!("{}..{}", one(at + 1)?, one(at + 3)?), at + 4))
    } else if sentence.is(at, "since") {
        let start =
            (at + 1..sentence.len()).find(|next| !sentence.is(*next, "the|tag|release|version|commit"))?;
        Some((format!("{}..HEAD", one(start)?), start + 1))
    } else {
        Some((one(at)?.into(), at + 1))
    }
}

fn revision<'a>(sentence: &'a Sentence, at: usize) -> Option<&'a str> {
    let token = sentence.tokens.get(at)?;
    let text = token.text.as_str();
    let is_noun =
        |at: usize| sentence.tokens.get(at).is_some_and(|it| ["branch", "tag"].contains(&&*it.lower));
    let is_called_so =
        (token.quoted || is_foreign(sentence, at)) && (is_noun(at + 1) || is_noun(at.wrapping_sub(1)));
    let is_hash = text.len() >= 7 && text.bytes().all(|b| b.is_ascii_hexdigit());
    let is_version =
        text.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_usual = USUAL_BRANCHES.contains(&text.split(['~', '^']).next().unwrap_or(text));
    let is_nested = text.contains('/') && !text.contains('.');
    let is_there = || is_foreign(sentence, at) && super::refs::is_ref(sentence.site, text);
    ((is_called_so || is_hash || is_version || is_usual || is_nested || is_there())
        && !sentence.site.exists(text))
    .then_some(text)
}

pub fn url(text: &str) -> Option<String> {
    HttpUrl::parse(text.as_ref()).map(|url| url.0)
}

pub fn host(sentence: &Sentence, at: usize) -> Option<String> {
    let text = sentence.tokens[at].text.as_str();
    let is_domain =
        text.rsplit_once('.').is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic))
            && !looks_like_a_path(text)
            && !sentence.site.exists(text);
    let is_host = is_domain || text == "localhost" || text.parse::<IpAddr>().is_ok();
    Host::parse(text.as_ref()).filter(|_| is_host).map(|host| host.0)
}

/// `644`, `u+x`, or `rw-r--r--`.
pub fn mode(text: &str) -> Option<String> {
    let letters = text.strip_prefix('-').filter(|rest| rest.len() == 9).unwrap_or(text).as_bytes();
    if letters.len() == 9 && letters.iter().zip(b"rwxrwxrwx").all(|(own, set)| own == set || *own == b'-') {
        let digit = |class: &[u8]| {
            class.iter().zip([4, 2, 1]).filter(|(own, _)| **own != b'-').map(|(_, it)| it).sum::<u8>()
        };
        return Some(letters.chunks(3).map(|class| digit(class).to_string()).collect());
    }
    Mode::parse(text.as_ref()).map(|mode| mode.0)
}

pub fn variable(sentence: &Sentence, at: usize) -> Option<String> {
    let text = sentence.tokens[at].text.as_str();
    let name = text.trim_start_matches('$').trim_matches(['{', '}']);
    let upper = name.to_uppercase();
    let is_spoken_of = sentence.meaning("variable|env|environment").any();
    let is_usual = USUAL_VARIABLES.contains(&upper.as_str());
    let is_shouted = name == upper
        && (is_usual
            || is_spoken_of
            || sentence.is(at + 1, "set")
            || name.contains('_') && sentence.meaning("my").any()
            || sentence.meaning("value").any());
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_name {
        true if text.starts_with('$') || is_shouted && name.len() > 1 => Some(name.into()),
        true if is_usual && is_spoken_of => Some(upper),
        _ => None,
    }
}
