//! What fits a slot of each class.

use std::net::IpAddr;

use super::places::{join, looks_like_a_path, with_home};
use super::sentence::{Sentence, span};
use super::{amounts, kinds};
use crate::packs;
use crate::registry::{Class, Field, Host, HttpUrl, Identifier, Kind, Mode, Value};

/// A slot's values, and where their words end. Only a kind of file gives several.
pub type Filling = (Vec<String>, usize);

/// Words that shape a request, and so are a name or a search term only when it says so.
const STRUCTURAL: [&str; 22] = [
    "file",
    "folder",
    "line",
    "entry",
    "word",
    "count",
    "not",
    "without",
    "then",
    "only",
    "or",
    "anycase",
    "appear",
    "recursive",
    "everywhere",
    "here",
    "named",
    "contain",
    "first",
    "last",
    "each",
    "but",
];
const USUAL_VARIABLES: [&str; 10] =
    ["PATH", "HOME", "USER", "SHELL", "EDITOR", "LANG", "TERM", "PWD", "PAGER", "TZ"];
const USUAL_BRANCHES: [&str; 6] = ["main", "master", "develop", "dev", "trunk", "HEAD"];

/// The ways to fill a slot from the words that start at `at`, longest first.
pub fn read(sentence: &Sentence, class: Option<Class>, field: Option<&Field>, at: usize) -> Vec<Filling> {
    let Some(token) = sentence.tokens.get(at) else { return Vec::new() };
    let text = token.text.as_str();
    let one = |value: Option<(String, usize)>| Vec::from_iter(value.map(|(value, end)| (vec![value], end)));
    let word = |value: Option<String>| one(value.map(|value| (value, at + 1)));
    let as_typed = |fits: bool| word(fits.then(|| text.into()));
    let amount = |found: Option<(u64, usize)>| one(found.map(|(value, end)| (value.to_string(), end)));
    let Some(class) = class.or_else(|| class_of(field?.kind()?)) else {
        let choices = field.and_then(|field| field.value).map_or(&[][..], |value| value.choices);
        let is_meant =
            |choice: &&&str| **choice == text || choice.len() > 1 && choice.eq_ignore_ascii_case(text);
        return match field.and_then(Field::kind) {
            Some(Kind::Url) => word(url(text).or_else(|| Some(format!("https://{}", host(sentence, at)?)))),
            Some(Kind::Path(_)) => {
                [Class::Existing, Class::New].map(|it| read(sentence, Some(it), field, at)).concat()
            }
            _ => word(choices.iter().find(is_meant).map(|choice| choice.to_string())),
        };
    };
    let place = |wanted: Option<bool>| {
        let place = sentence.place(at).filter(|place| wanted.is_none_or(|folder| folder == place.is_folder));
        let several =
            field.filter(|field| field.many && wanted != Some(true) && sentence.place(at).is_none());
        let matches = several.and_then(|_| matching_files(sentence, at));
        Vec::from_iter(place.map(|place| (vec![place.path.clone()], place.end)).or(matches))
    };
    let path = || with_home(text, &sentence.site.home);
    match class {
        Class::Existing => place(None),
        Class::File => place(Some(false)),
        Class::Folder => place(Some(true)),
        Class::Path => [place(None), word(looks_like_a_path(text).then(path))].concat(),
        Class::New | Class::Sibling => new_names(sentence, at),
        Class::Ending(endings) => {
            let fits = |name: &String| {
                endings.iter().any(|ending| match *ending {
                    "./" => name.contains('/') && !name.contains('.'),
                    ".*" => looks_like_a_path(name) && name.contains('.'),
                    // A tarball is more than a `.gz`.
                    _ => {
                        name.len() > ending.len()
                            && !name.ends_with(&format!(".tar{ending}"))
                            && name.to_lowercase().ends_with(ending)
                            && !name.contains('*')
                    }
                })
            };
            let mut found = [place(None), word(Some(path()))].concat();
            found.retain(|(names, _)| names.iter().all(fits));
            found.truncate(1);
            found
        }
        Class::Word => as_typed(token.quoted || is_foreign(sentence, at) || text == "root"),
        Class::Quoted => as_typed(token.quoted),
        Class::Text => run(sentence, at),
        Class::Number => amount(amounts::number(sentence, at)),
        Class::Ordinal => amount(amounts::ordinal(sentence, at)),
        Class::Size => amount(amounts::size(sentence, at)),
        Class::Duration => amount(amounts::duration(sentence, at)),
        Class::Since => {
            one(amounts::duration(sentence, at).map(|(minutes, end)| match minutes % amounts::DAY {
                0 => (format!("{} days ago", minutes / amounts::DAY), end),
                _ => (format!("{minutes} minutes ago"), end),
            }))
        }
        Class::Host => word(host(sentence, at)),
        Class::Url => word(url(text)),
        Class::Mode => one(mode(text).map(|mode| (mode, at + 1)).or_else(|| {
            amounts::number(sentence, at).and_then(|(number, end)| Some((mode(&number.to_string())?, end)))
        })),
        Class::Port => word(text.trim_start_matches(':').parse::<u16>().ok().map(|port| format!(":{port}"))),
        Class::Variable => word(variable(sentence, at)),
        Class::Program => {
            let is_beside = |noun| sentence.is(at + 1, &[noun]) || at > 0 && sentence.is(at - 1, &[noun]);
            let is_command = packs::command(text).is_some() && !sentence.is_little(at);
            let is_mistyped = sentence.corrected >> at & 1 == 1 && text.len() > 6;
            let is_pointed_at = sentence.is(at, &["setting"])
                && (is_beside("process") || is_beside("named") || is_beside("running"));
            let is_command =
                is_command && (at > 0 || sentence.is(1, &["manual", "manpage", "man", "command", "is"]));
            let is_named = is_pointed_at
                || !is_mistyped && is_foreign(sentence, at)
                || token.quoted
                || is_command
                || text == "make" && is_beside("command");
            let is_plain =
                Identifier::parse(text.as_ref()).is_some() && text.starts_with(char::is_alphabetic);
            let is_other = looks_like_a_path(text) || host(sentence, at).is_some();
            word((is_named && is_plain && !is_other).then(|| token.lower.clone()))
        }
        Class::Installed => {
            let folders = std::env::var_os("PATH").unwrap_or_default();
            let mut programs = read(sentence, Some(Class::Program), field, at);
            programs.retain(|(names, _)| {
                std::env::split_paths(&folders).any(|folder| folder.join(&names[0]).is_file())
            });
            programs
        }
        Class::Revision if sentence.is(at, &["between"]) && sentence.is(at + 2, &["and"]) => {
            let ends = [at + 1, at + 3]
                .map(|at| read(sentence, Some(class), field, at).pop().map(|(names, _)| names.concat()));
            one(ends[0].as_ref().zip(ends[1].as_ref()).map(|(from, to)| (format!("{from}..{to}"), at + 4)))
        }
        Class::Revision if sentence.is(at, &["since"]) => {
            let from =
                read(sentence, Some(class), field, at + 1).pop().filter(|_| !sentence.is(at + 1, &["since"]));
            one(from.map(|(names, end)| (format!("{}..HEAD", names.concat()), end)))
        }
        Class::Revision => {
            let is_beside =
                |at: usize| ["branch", "tag"].contains(&sentence.tokens.get(at).map_or("", |it| &it.lower));
            let is_called_so = (token.quoted || is_foreign(sentence, at))
                && (is_beside(at + 1) || is_beside(at.wrapping_sub(1)));
            let is_hash = text.len() >= 7 && text.bytes().all(|b| b.is_ascii_hexdigit());
            let is_version =
                text.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            let is_usual = USUAL_BRANCHES.contains(&text.split(['~', '^']).next().unwrap_or(text));
            let is_nested = text.contains('/') && !text.contains('.');
            as_typed(
                (is_called_so || is_hash || is_version || is_usual || is_nested)
                    && !sentence.site.exists(text),
            )
        }
        Class::Kind => Vec::from_iter(kind(sentence, at)),
        Class::Glob => as_typed(text.contains(['*', '?']) && !text.contains("://")),
    }
}

fn class_of(kind: Kind) -> Option<Class> {
    match kind {
        Kind::Path(usage) if usage.is_input() => Some(Class::Existing),
        Kind::Number => Some(Class::Number),
        Kind::Host => Some(Class::Host),
        Kind::Mode => Some(Class::Mode),
        Kind::Revision => Some(Class::Revision),
        Kind::Text => Some(Class::Text),
        Kind::Path(_) | Kind::Url | Kind::Choice => None,
    }
}

/// A word that is neither in the vocabulary, nor a number, nor on disk.
fn is_foreign(sentence: &Sentence, at: usize) -> bool {
    !sentence.is_known(at)
        && amounts::number(sentence, at).is_none()
        && amounts::duration(sentence, at).is_none()
        && !sentence.site.exists(&sentence.tokens[at].text)
}

/// Quoted text, or words up to the next that shapes the request.
fn run(sentence: &Sentence, at: usize) -> Vec<Filling> {
    let token = &sentence.tokens[at];
    let is_announced =
        at > 0 && ["word", "string", "term", "named", "called"].contains(&&*sentence.tokens[at - 1].lower);
    let is_shouted = token.text.len() > 1 && token.text == token.text.to_uppercase();
    let shapes = |at: usize| {
        sentence.corrected >> at & 1 == 0 && (sentence.is_little(at) || sentence.is(at, &STRUCTURAL))
    };
    if token.quoted || shapes(at) && (is_shouted || is_announced && !sentence.is_little(at)) {
        return vec![(vec![token.text.clone()], at + 1)];
    }
    if shapes(at)
        || sentence.is(
            at,
            &[
                "vague",
                "setting",
                "what",
                "where",
                "which",
                "how",
                "who",
                "anything",
                "something",
                "everything",
            ],
        ) && !is_announced
            && !is_shouted
            && sentence.is_known(at)
    {
        return Vec::new();
    }
    let stops = |next: usize| {
        let is_link = sentence.is(next, &["of"]) && sentence.is(next - 1, &["out"]);
        sentence.tokens[next - 1].pause
            || token.text.starts_with(|c: char| c.is_ascii_digit()) && sentence.is_known(next)
            || sentence.is(next, &["setting"])
            || sentence.tokens[next].quoted
            || !is_link
                && (shapes(next)
                    || sentence.is(
                        next,
                        &[
                            "asking",
                            "sort",
                            "including",
                            "comment",
                            "statement",
                            "message",
                            "time",
                            "case",
                            "character",
                            "sign",
                            "symbol",
                        ],
                    ))
            || looks_like_a_path(&sentence.tokens[next].text) && sentence.place(next).is_some()
    };
    let end = (at + 1..sentence.len()).take(5).take_while(|next| !stops(*next)).last().unwrap_or(at) + 1;
    (at + 1..=end).rev().map(|end| (vec![sentence.words(span(at..end))], end)).collect()
}

fn new_names(sentence: &Sentence, at: usize) -> Vec<Filling> {
    let token = &sentence.tokens[at];
    let is_announced = (at.saturating_sub(2)..at).any(|before| sentence.is(before, &["named"]))
        && sentence.is(at - 1, &["named", "it"]);
    let describes = sentence.is(at, &STRUCTURAL)
        || sentence.is(
            at,
            &[
                "create",
                "empty",
                "hidden",
                "link",
                "copy",
                "backup_of",
                "parent",
                "delete",
                "move",
                "rename",
                "vague",
                "asking",
                "name",
                "something",
                "another",
            ],
        );
    // "…called dist and cd into it"
    let is_next_step = at > 0
        && sentence.is(at - 1, &["and"])
        && at + 1 < sentence.len()
        && sentence.is_known(at)
        && !sentence.is(at + 1, &["in", "folder", "file", "here", "please"]);
    // "the printer" is not a name.
    let is_a_thing = at > 0
        && sentence.is(at - 1, &["the", "my"])
        && !token.text.contains(['.', '/'])
        && !sentence.is(at + 1, &["folder", "file"]);
    let is_next_step = is_next_step || sentence.is(at + 1, &["it", "them"]) && !token.pause;
    let is_word = is_next_step
        || is_a_thing
        || sentence.is_little(at) && !(token.pause && token.text.len() == 1)
        || describes && sentence.is_known(at) && !is_announced && token.text != token.text.to_uppercase();
    let is_new = is_announced || !sentence.site.exists(&token.text);
    let is_amount = token.text.starts_with(char::is_alphabetic) && amounts::number(sentence, at).is_some();
    if !token.quoted && (is_word || is_amount || token.text.contains(['*', '?']) || !is_new) {
        return Vec::new();
    }
    let mut names = vec![(vec![with_home(&token.text, &sentence.site.home)], at + 1)];
    // "called Tax Returns", "to shopping list.txt"
    for next in (at + 1..sentence.len()).take(3) {
        let (before, word) = (&sentence.tokens[next - 1], &sentence.tokens[next]);
        let ended = before.pause || before.quoted || before.text.contains(['.', '/']);
        if ended
            || word.quoted
            || sentence.is_little(next)
            || sentence.is(next, &STRUCTURAL) && !word.text.contains('.')
        {
            break;
        }
        // "called latest pointing to"
        if !word.text.contains('.')
            && sentence.is_known(next)
            && (word.lower.ends_with("ing") || sentence.is(next + 1, &["to", "at"]))
        {
            break;
        }
        let is_title = |text: &str| !text.starts_with(char::is_lowercase);
        if is_announced
            || word.text.contains('.') && !sentence.is_known(at)
            || is_title(&token.text) && is_title(&word.text)
        {
            names.insert(0, (vec![sentence.words(span(at..next + 1))], next + 1));
        }
    }
    names
}

/// "PDFs", "python files", ".rs", "*.rs".
fn kind(sentence: &Sentence, at: usize) -> Option<Filling> {
    let token = &sentence.tokens[at];
    let nouns =
        ["file", "script", "code", "source", "archive", "image", "module", "extension", "one", "format"];
    let is_noun = |at: usize| sentence.is(at, &nouns) && !sentence.tokens[at - 1].pause;
    let is_listed = sentence.is(at + 1, &["and", "or"]) && is_noun(at + 3);
    let end = (at + 1..).find(|at| !is_noun(*at)).unwrap_or(at + 1);
    let dotted = token.text.trim_start_matches('*').strip_prefix('.').filter(|ending| {
        let is_plain = !ending.is_empty() && ending.chars().all(|c| c.is_alphanumeric() || c == '.');
        let is_ending =
            kinds::is_ending(ending) || ending.len() <= 4 && ending != &"git" || token.text.starts_with('*');
        is_plain && is_ending && !sentence.site.exists(&token.text)
    });
    if let Some(ending) = dotted {
        return Some((vec![format!("*.{ending}")], end));
    }
    if end == at + 1 && (sentence.is(at + 1, &["folder"]) || sentence.is_little(at)) {
        return None;
    }
    // A mistyped "pyhton" is not in the vocabulary, so it is compared with the commonest kinds.
    let near = ["python", "markdown", "javascript"].into_iter().find(|name| {
        !sentence.is_known(at)
            && token.lower.len() > 4
            && strsim::damerau_levenshtein(name, &token.lower) == 1
    });
    Some((kinds::patterns(near.unwrap_or(&token.lower), end > at + 1 || is_listed)?, end))
}

/// The files that "the PDFs in Downloads" or `*.txt` stand for, as a command's operands.
fn matching_files(sentence: &Sentence, at: usize) -> Option<Filling> {
    let text = &sentence.tokens[at].text;
    let is_plural = |end: usize| {
        sentence.tokens[end - 1].lower.ends_with('s') || at > 0 && sentence.is(at - 1, &["every", "each"])
    };
    let glob = text.contains('*').then(|| (vec![with_home(text, &sentence.site.home)], at + 1));
    let (patterns, mut end) = glob.or_else(|| kind(sentence, at).filter(|(_, end)| is_plural(*end)))?;
    let mut folder = ".";
    if let Some(container) = sentence.container(end) {
        (folder, end) = (&container.path, container.end);
    }
    let expand = |pattern: &String| {
        crate::plan::glob::expand(
            &join(&glob::Pattern::escape(folder), pattern),
            "".as_ref(),
            &sentence.site.cwd,
        )
    };
    let paths = patterns.iter().filter_map(|pattern| expand(pattern).ok()).flatten();
    let paths: Option<Vec<String>> = paths.map(|path| path.into_os_string().into_string().ok()).collect();
    paths.filter(|paths| !paths.is_empty()).map(|paths| (paths, end))
}

fn url(text: &str) -> Option<String> {
    HttpUrl::parse(text.as_ref()).map(|url| url.0)
}

fn host(sentence: &Sentence, at: usize) -> Option<String> {
    let text = sentence.tokens[at].text.as_str();
    let is_domain =
        text.rsplit_once('.').is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic))
            && !looks_like_a_path(text)
            && !sentence.site.exists(text);
    let is_host = is_domain || text == "localhost" || text.parse::<IpAddr>().is_ok();
    Host::parse(text.as_ref()).filter(|_| is_host).map(|host| host.0)
}

/// `644`, `u+x`, or `rw-r--r--`.
fn mode(text: &str) -> Option<String> {
    let letters = text.strip_prefix('-').filter(|rest| rest.len() == 9).unwrap_or(text).as_bytes();
    if letters.len() == 9 && letters.iter().zip(b"rwxrwxrwx").all(|(own, set)| own == set || *own == b'-') {
        return Some(format!(
            "{:03o}",
            letters.iter().fold(0, |bits, own| bits << 1 | u32::from(*own != b'-'))
        ));
    }
    Mode::parse(text.as_ref()).map(|mode| mode.0)
}

fn variable(sentence: &Sentence, at: usize) -> Option<String> {
    let text = sentence.tokens[at].text.as_str();
    let name = text.trim_start_matches('$').trim_matches(['{', '}']);
    let upper = name.to_uppercase();
    let is_spoken_of = sentence.any_meaning(&["variable", "env", "environment"]) != 0;
    let is_usual = USUAL_VARIABLES.contains(&upper.as_str());
    let is_shouted = name == upper
        && (is_usual
            || is_spoken_of
            || sentence.is(at + 1, &["set"])
            || name.contains('_') && sentence.meaning("my") != 0
            || sentence.meaning("value") != 0);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_name {
        true if text.starts_with('$') || is_shouted && name.len() > 1 => Some(name.into()),
        true if is_usual && is_spoken_of => Some(upper),
        _ => None,
    }
}
