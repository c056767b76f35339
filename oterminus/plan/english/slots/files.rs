//! Slots that stand for files: by their kind, by a pattern, or by an ending.

use super::places::{join, looks_like_a_path, with_home};
use super::{Filling, kinds};
use crate::plan::english::sentence::Sentence;

pub fn has_ending(name: &str, ending: &str) -> bool {
    match ending {
        "./" => name.contains('/') && !name.contains('.'),
        ".*" => looks_like_a_path(name) && name.contains('.'),
        // A tarball is more than a `.gz`.
        _ if name.ends_with(&format!(".tar{ending}")) || name.contains('*') => false,
        _ => name.len() > ending.len() && name.to_lowercase().ends_with(ending),
    }
}

/// "PDFs", "python files", ".rs", "*.rs".
pub fn kind(sentence: &Sentence, at: usize) -> Option<Filling> {
    let token = &sentence.tokens[at];
    let nouns = "file|script|code|source|archive|image|module|extension|one|format";
    let is_noun = |at: usize| sentence.is(at, nouns) && !sentence.tokens[at - 1].pause;
    let is_listed = sentence.is(at + 1, "and|or") && is_noun(at + 3);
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
    if end == at + 1 && (sentence.is(at + 1, "folder") || sentence.is_little(at)) {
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
pub fn matching_files(sentence: &Sentence, at: usize) -> Option<Filling> {
    let text = &sentence.tokens[at].text;
    let is_plural =
        |end: usize| sentence.tokens[end - 1].lower.ends_with('s') || sentence.follows(at, "every|each");
    let glob = text.contains('*').then(|| (vec![with_home(text, &sentence.site.home)], at + 1));
    let kinds = || {
        let (patterns, end) = kind(sentence, at).filter(|(_, end)| is_plural(*end))?;
        Some((
            if text.contains('.') { patterns } else { patterns.iter().map(|it| in_any_case(it)).collect() },
            end,
        ))
    };
    let is_all = sentence.is(at, "files|everything|content")
        && sentence.container(at + 1).is_some()
        && sentence.meaning("copy|move") != 0;
    let (patterns, mut end) = glob.or_else(kinds).or(is_all.then(|| (vec!["*".into()], at + 1)))?;
    let mut folder = ".";
    if let Some(container) = sentence.container(end) {
        (folder, end) = (&container.path, container.end);
    }
    let expand = |pattern: &String| {
        crate::plan::glob::expand(&join(&glob::Pattern::escape(folder), pattern), "".as_ref(), sentence.site)
    };
    let paths = patterns.iter().filter_map(|pattern| expand(pattern).ok()).flatten();
    let paths = paths.filter(|path| !sentence.is(at, "files") || !sentence.site.cwd.join(path).is_dir());
    let paths: Option<Vec<String>> = paths.map(|path| path.into_os_string().into_string().ok()).collect();
    paths.filter(|paths| !paths.is_empty()).map(|paths| (paths, end))
}

/// `*.jpg` as `*.[jJ][pP][gG]`.
fn in_any_case(pattern: &str) -> String {
    pattern
        .chars()
        .map(|c| if c.is_ascii_lowercase() { format!("[{c}{}]", c.to_ascii_uppercase()) } else { c.into() })
        .collect()
}
