//! The `.env` in the current folder. Only our own lines are read, so another program's syntax
//! cannot stop us, and none of ours can loosen anything.

use std::path::PathBuf;
use std::{fmt, io};

use super::file;
use super::table::{Dotenv, InvalidValue, Settings, Source, TABLE};
use crate::registry::Site;
use crate::text;

/// Why a `.env` stops us. To pass over such a line could lose a limit that it was meant to set.
#[derive(Debug, thiserror::Error)]
pub enum DotenvError {
    #[error("{path}: {}.", text::cause(.cause))]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: its value is not UTF-8 text. Save the file as UTF-8.")]
    NotText(DotenvLine),
    #[error("{line}: write it as {}=value, with quotes around any spaces.", .line.variable)]
    Malformed { line: DotenvLine },
    #[error("{line}: {cause}")]
    Invalid { line: DotenvLine, cause: InvalidValue },
}

/// Where a `.env` sets one of our variables, for a message to point at.
#[derive(Debug)]
pub struct DotenvLine {
    path: PathBuf,
    number: usize,
    variable: String,
}

impl fmt::Display for DotenvLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} line {}: {}", self.path.display(), self.number, self.variable)
    }
}

pub fn apply(settings: &mut Settings, site: &Site) -> Result<(), DotenvError> {
    let path = site.cwd.join(".env");
    // A Python environment is often a folder of this name.
    if !path.is_file() {
        return Ok(());
    }
    let content = match file::read_text(&path, file::MAX_BYTES) {
        Ok((content, _)) => content,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            settings.warnings.push(format!("{} is not yours to read, so it is ignored.", path.display()));
            return Ok(());
        }
        Err(cause) => return Err(DotenvError::Unreadable { path, cause }),
    };
    if content.contains('\0') {
        settings.warnings.push(format!(
            "{} holds NUL bytes, so some lines may be missed. Save it as UTF-8.",
            path.display()
        ));
    }
    *settings = settings.clone().anchor(site);
    for (number, line) in (1..).zip(content.lines().flat_map(|line| line.split('\r'))) {
        let line = line.trim().trim_start_matches("export").trim_start();
        let name = line.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let setting = TABLE.iter().find(|setting| setting.variable == Some(name));
        if setting.is_none() && !name.to_uppercase().starts_with("OTERMINUS_") {
            continue;
        }
        let place = DotenvLine { path: path.clone(), number, variable: name.into() };
        let ignored = match setting.map(|setting| (setting, setting.dotenv)) {
            None if name != file::PATH_VARIABLE => "is not a setting",
            None | Some((_, Dotenv::Never)) => "cannot be set by a .env",
            Some(_) if line.split(" #").next().is_some_and(|it| it.contains(char::REPLACEMENT_CHARACTER)) => {
                return Err(DotenvError::NotText(place));
            }
            Some((setting, rule)) => {
                let Some(Ok((_, value))) = dotenvy::from_read_iter(line.as_bytes()).next() else {
                    return Err(DotenvError::Malformed { line: place });
                };
                let mut new = settings.clone();
                if let Err(cause) = new.apply_text(setting, &value, Source::Dotenv) {
                    return Err(DotenvError::Invalid { line: place, cause });
                }
                let new = new.anchor(site);
                if !matches!(rule, Dotenv::Tighten(holds) if !holds(&new, settings)) {
                    *settings = new;
                    continue;
                }
                "would loosen your settings"
            }
        };
        settings.warnings.push(format!("{place} {ignored}, so it is ignored."));
    }
    Ok(())
}
