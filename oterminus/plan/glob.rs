//! Glob expansion. `glob::glob` would skip names that are not UTF-8 and cannot stop at a limit,
//! so only its matcher is used.

use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::interrupt;

pub const MAX_MATCHES: usize = 10_000;

/// Many globs, each within the limit, must not add up past it.
pub fn check_total(matches: usize) -> Result<(), String> {
    if matches > MAX_MATCHES {
        return Err(format!(
            "The globs match more than {MAX_MATCHES} names in all. Narrow them, or use `find`."
        ));
    }
    Ok(())
}

/// The matches in order. They are spelled from `start`, which is itself relative to `cwd`.
pub fn expand(pattern: &str, start: &Path, cwd: &Path) -> Result<Vec<PathBuf>, String> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = vec![if pattern.starts_with('/') { PathBuf::from("/") } else { start.into() }];
    for part in pattern.split('/').filter(|part| !part.is_empty()) {
        if !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| path.push(part));
            continue;
        }
        if part.contains("**") {
            return Err(
                "`**` is not expanded. Use `find` with `-name`, or `grep -r` with `--include`.".into()
            );
        }
        let matcher =
            Pattern::new(part).map_err(|error| format!("`{pattern}` is not a valid glob: {}.", error.msg))?;
        let mut matches = Vec::new();
        for folder in paths {
            for entry in fs::read_dir(cwd.join(&folder)).into_iter().flatten().flatten() {
                if matcher.matches_with(&entry.file_name().to_string_lossy(), options) {
                    matches.push(folder.join(entry.file_name()));
                }
                if matches.len() > MAX_MATCHES || interrupt::pending() {
                    return Err(format!(
                        "`{pattern}` matches more than {MAX_MATCHES} names. Narrow it, or use `find`."
                    ));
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
        return Err(format!("Nothing matches `{pattern}`. Quote it to mean the text itself."));
    }
    // A name must never be read as a flag or an operator.
    let odd = |path: &Path| path.to_string_lossy().starts_with(['-', '+', '(', ')', '!']);
    Ok(paths.into_iter().map(|path| if odd(&path) { Path::new(".").join(path) } else { path }).collect())
}
