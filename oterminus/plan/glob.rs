//! Glob expansion. `glob::glob` would skip names that are not UTF-8 and cannot stop at a limit,
//! so only its matcher is used.

use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::registry::Site;

pub const MAX_MATCHES: usize = 10_000;

/// Why a glob gives no list of names.
#[derive(Debug, thiserror::Error)]
pub enum GlobError {
    #[error("The globs match more than {MAX_MATCHES} names in all. Narrow them, or use `files`.")]
    TooManyInAll,
    #[error("`{0}` matches more than {MAX_MATCHES} names. Narrow it, or use `files`.")]
    TooMany(String),
    #[error("`**` is not expanded. Use `files` with `--name`, or `grep -r` with `--include`.")]
    Recursive,
    #[error("`{0}` is not a valid glob: {1}.")]
    Malformed(String, &'static str),
    #[error("Nothing matches `{0}`. Quote it to mean the text itself.")]
    NoMatch(String),
    #[error("`{0}` looks outside the allowed roots, or among secrets. Name a folder inside them.")]
    Closed(String),
}

/// Many globs, each within the limit, must not add up past it.
pub fn check_total(matches: usize) -> Result<(), GlobError> {
    if matches > MAX_MATCHES { Err(GlobError::TooManyInAll) } else { Ok(()) }
}

/// The matches in order. They are spelled from `start`, which is itself relative to the site.
pub fn expand(pattern: &str, start: &Path, site: &Site) -> Result<Vec<PathBuf>, GlobError> {
    let cwd = &site.cwd;
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = vec![if pattern.starts_with('/') { PathBuf::from("/") } else { start.into() }];
    for part in pattern.split('/').filter(|part| !part.is_empty()) {
        if !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| path.push(part));
            continue;
        }
        if part.contains("**") {
            return Err(GlobError::Recursive);
        }
        let matcher = Pattern::new(part).map_err(|error| GlobError::Malformed(pattern.into(), error.msg))?;
        let mut matches = Vec::new();
        for folder in paths {
            // The validator would refuse the matches, but its reason would give an agent their names.
            if !site.may_look(&folder) && site.is_folder(&folder) {
                return Err(GlobError::Closed(pattern.into()));
            }
            for entry in fs::read_dir(cwd.join(&folder)).into_iter().flatten().flatten() {
                if matcher.matches_with(&entry.file_name().to_string_lossy(), options) {
                    matches.push(folder.join(entry.file_name()));
                }
                if matches.len() > MAX_MATCHES || site.watch.is_cancelled() {
                    return Err(GlobError::TooMany(pattern.into()));
                }
            }
        }
        paths = matches;
    }
    if pattern.ends_with('/') {
        paths.iter_mut().for_each(|path| path.push(""));
    }
    paths.retain(|path| cwd.join(path).symlink_metadata().is_ok());
    paths.sort();
    if paths.is_empty() {
        return Err(GlobError::NoMatch(pattern.into()));
    }
    // A name must never be read as a flag or an operator.
    let odd = |path: &Path| path.to_string_lossy().starts_with(['-', '+', '(', ')', '!']);
    Ok(paths.into_iter().map(|path| if odd(&path) { Path::new(".").join(path) } else { path }).collect())
}
