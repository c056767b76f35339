//! A repository's config, read by git's own grammar. A key that we missed could name a program
//! for git to start, so whatever git might read otherwise than we do is an error.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::Chars;

const MAX_FILES: usize = 64;
const MAX_BYTES: u64 = 1 << 20;
/// Each key repeats its heading, so a long one would multiply the file's size.
const MAX_HEADING_BYTES: usize = 1 << 10;
const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// Each whole key that we act on, such as `filter.lfs.clean`, with its value.
pub type GitConfig = Vec<(String, String)>;

/// What is wrong with one of git's files. Each reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum GitFileError {
    #[error("is not a regular file")]
    NotRegular,
    #[error("is too large")]
    TooLarge,
    #[error("holds NUL bytes")]
    HoldsNul,
    #[error("cannot be read")]
    Unreadable,
    #[error("is past the limit of {MAX_FILES} config files")]
    OneTooMany,
    #[error("is not a well-formed config")]
    Malformed,
    #[error("has an include that cannot be followed")]
    BadInclude,
}

/// A config file that we cannot be sure to read as git would.
#[derive(Debug, thiserror::Error)]
#[error("{file} {problem}, so git is not run.")]
pub struct GitConfigError {
    file: PathBuf,
    problem: GitFileError,
}

/// These files, with all that they include under any condition.
pub fn read_git_config(mut files: Vec<PathBuf>) -> Result<GitConfig, GitConfigError> {
    let (mut config, mut count) = (Vec::new(), 0);
    while let Some(file) = files.pop() {
        let fault = |problem| GitConfigError { file: file.clone(), problem };
        count += 1;
        if count > MAX_FILES {
            return Err(fault(GitFileError::OneTooMany));
        }
        let bytes = read_git_file(&file).map_err(fault)?;
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.replace("\r\n", "\n");
        let entries = parse(&text).ok_or_else(|| fault(GitFileError::Malformed))?;
        for (_, path) in entries.iter().filter(|(key, _)| is_include(key)) {
            files.push(included(path, &file).ok_or_else(|| fault(GitFileError::BadInclude))?);
        }
        config.extend(entries);
    }
    Ok(config)
}

/// A file's bytes. There are none if git could not read it either.
pub fn read_git_file(path: &Path) -> Result<Vec<u8>, GitFileError> {
    let mut bytes = Vec::new();
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return Err(GitFileError::NotRegular);
    }
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_BYTES => Err(GitFileError::TooLarge),
        Ok(_) if bytes.contains(&0) => Err(GitFileError::HoldsNul),
        Ok(_) => Ok(bytes),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied => Ok(Vec::new()),
            _ => Err(GitFileError::Unreadable),
        },
    }
}

fn is_needed(key: &str) -> bool {
    is_include(key)
        || key.starts_with("filter.")
        || key.starts_with("lfs.extension.")
        || key == "core.worktree"
}

fn is_include(key: &str) -> bool {
    key == "include.path" || key.starts_with("includeif.") && key.ends_with(".path")
}

/// `None` for what git expands and we do not, and for what its versions spell differently.
fn included(path: &str, from: &Path) -> Option<PathBuf> {
    match path.strip_prefix("~/") {
        _ if path.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER) => None,
        Some(rest) => Some(std::env::home_dir()?.join(rest.trim_start_matches('/'))),
        None if ["~", "%(", ":("].iter().any(|start| path.starts_with(start)) => None,
        None => Some(from.with_file_name("").join(path)),
    }
}

fn parse(text: &str) -> Option<GitConfig> {
    let (mut chars, mut section, mut config) = (text.chars().peekable(), String::new(), Vec::new());
    while let Some(&c) = chars.peek() {
        match c {
            ' ' | '\t' | '\r' | '\n' => _ = chars.next(),
            '#' | ';' => _ = chars.find(|c| *c == '\n'),
            '[' => section = heading(&mut chars).filter(|it| it.len() <= MAX_HEADING_BYTES)?,
            _ if c.is_ascii_alphabetic() => {
                let key = format!("{section}.{}", name(&mut chars));
                let value = match chars.find(|c| !BLANKS.contains(c)) {
                    Some('=') => value(&mut chars)?,
                    Some('\n') | None => String::new(),
                    Some(_) => return None,
                };
                config.extend(is_needed(&key).then_some((key, value)));
            }
            _ => return None,
        }
    }
    Some(config)
}

fn name(chars: &mut Peekable<Chars>) -> String {
    let next = || chars.next_if(|c| c.is_ascii_alphanumeric() || "-.".contains(*c));
    std::iter::from_fn(next).map(|c| c.to_ascii_lowercase()).collect()
}

/// `[section]` or `[section "subsection"]`.
fn heading(chars: &mut Peekable<Chars>) -> Option<String> {
    chars.next();
    let mut section = name(chars);
    if chars.next_if_eq(&']').is_some() {
        return Some(section);
    }
    chars.find(|c| !BLANKS.contains(c)).filter(|c| *c == '"')?;
    section.push('.');
    loop {
        match chars.next()? {
            '"' => return chars.next_if_eq(&']').map(|_| section),
            '\\' => section.push(chars.next()?),
            c => section.push(c),
        }
    }
}

fn value(chars: &mut Peekable<Chars>) -> Option<String> {
    // Blanks count only inside quotes, or when something follows them.
    let (mut value, mut blanks, mut quoted) = (String::new(), String::new(), false);
    while let Some(c) = chars.next_if(|c| *c != '\n' && (quoted || !"#;".contains(*c))) {
        if !quoted && BLANKS.contains(&c) {
            blanks.extend((!value.is_empty()).then_some(c));
            continue;
        }
        value.extend(blanks.drain(..));
        match c {
            '"' => quoted = !quoted,
            '\\' => value.extend(match chars.next() {
                Some('\n') | None => None,
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('b') => Some('\x08'),
                Some(c @ ('"' | '\\')) => Some(c),
                Some(_) => return None,
            }),
            c => value.push(c),
        }
    }
    (!quoted).then_some(value)
}
