//! Slots that stand for files: by their kind, by a pattern, or by an ending.

use super::Filling;
use super::places::{looks_like_a_path, with_home};
use crate::meaning::{Files, Reach, Sort, Test};
use crate::packs;
use crate::plan::english::sentence::Sentence;

/// What may follow a kind, and adds nothing to it: "the PDF documents".
const NOUNS: &str = "file|script|code|source|archive|module|extension|ones|format|package|leftover|dump";
/// A longer word after a dot is a hidden file's name.
const LONGEST_EXTENSION: usize = 4;

pub fn has_ending(name: &str, ending: &str) -> bool {
    match ending {
        "./" => name.contains('/') && !name.contains('.'),
        ".*" => {
            looks_like_a_path(name) && name.contains('.')
                || name.starts_with('.') && name.len() > 1 + LONGEST_EXTENSION
        }
        // A tarball is more than a `.gz`.
        _ if name.ends_with(&format!(".tar{ending}")) || name.contains('*') => false,
        _ => name.len() > ending.len() && name.to_lowercase().ends_with(ending),
    }
}

/// "PDFs", "python files", ".rs", "draft*", and where its words end.
pub fn sorts(sentence: &Sentence, at: usize) -> Option<(Vec<Sort>, usize)> {
    let token = sentence.tokens.get(at)?;
    let is_noun = |at: usize| sentence.is(at, NOUNS) && !sentence.tokens[at - 1].pause;
    let end = (at + 1..).find(|at| !is_noun(*at)).unwrap_or(at + 1);
    // "the shell, go and c files"
    let is_listed = (token.pause || sentence.is(at + 1, "and|or"))
        && (at + 2..sentence.len()).take(4).any(|next| sentence.is(next, "file"));
    let is_before_kind = !token.pause && packs::sorts(sentence.lower(at + 1), false).is_some();
    let has_noun = end > at + 1 || is_listed || is_before_kind;
    let dotted = token.text.trim_start_matches('*').strip_prefix('.').filter(|ending| {
        let is_plain = !ending.is_empty() && ending.chars().all(|c| c.is_alphanumeric() || c == '.');
        let is_extension =
            packs::is_extension(ending) || ending.len() <= LONGEST_EXTENSION && *ending != "git";
        is_plain && (token.text.starts_with('*') || is_extension && !sentence.site.exists(&token.text))
    });
    if let Some(ending) = dotted {
        let ending = ending
            .strip_suffix('s')
            .filter(|stem| packs::is_extension(stem) && !packs::is_extension(ending))
            .unwrap_or(ending);
        return Some((vec![Sort::Extension(ending.into())], end));
    }
    if token.text.contains(['*', '?']) && !token.text.contains('/') {
        return Some((vec![Sort::Name(token.text.clone())], end));
    }
    if !has_noun && (sentence.is_noun(at + 1, true) || sentence.is_little(at)) || token.text.ends_with('/') {
        return None;
    }
    let two_words = packs::sorts(&[sentence.lower(at), sentence.lower(at + 1)].concat(), false);
    let slipped =
        || packs::sorts_despite_a_slip(&token.lower).filter(|_| !sentence.is_known(at) && !token.quoted);
    match two_words.filter(|_| sentence.lower(at + 1).len() > 1) {
        Some(sorts) => Some((sorts, at + 2)),
        None => Some((packs::sorts(&token.lower, has_noun).or_else(slipped)?, end)),
    }
}

/// The same, as patterns for names.
pub fn patterns(sentence: &Sentence, at: usize) -> Option<Filling> {
    sorts(sentence, at).map(|(sorts, end)| (sorts.iter().flat_map(packs::name_patterns).collect(), end))
}

/// The files that "the PDFs in Downloads" or `docs/*.txt` stand for, as a command's operands.
pub fn matching_files(sentence: &Sentence, at: usize) -> Option<Filling> {
    let (text, site) = (&sentence.tokens[at].text, sentence.site);
    if text.contains('*') {
        let paths = crate::plan::glob::expand(&with_home(text, &site.home), "".as_ref(), site).ok()?;
        let paths: Option<_> =
            paths.into_iter().map(|path| path.into_os_string().into_string().ok()).collect();
        return Some((paths?, at + 1));
    }
    let is_plural = |end: usize| sentence.is_plural(end - 1) || sentence.follows(at, "every|each");
    let (sorts, end) = sorts(sentence, at).filter(|(_, end)| is_plural(*end))?;
    let folder = sentence.container(end);
    let places = Vec::from_iter(folder.map(|folder| folder.path.clone()));
    let files = Files { places, tests: vec![Test::Is(sorts)], reach: Some(Reach::OWN), ..Files::default() };
    let paths = packs::list(&files, site).ok().filter(|paths| !paths.is_empty())?;
    Some((paths, folder.map_or(end, |folder| folder.end)))
}
