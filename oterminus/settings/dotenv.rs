//! The `.env` in the current folder. Only our own lines are read, so another program's syntax
//! cannot stop us, and none of ours can loosen anything.

use std::path::{Path, PathBuf};

use super::table::Dotenv;
use super::{Settings, Source, TABLE, file};
use crate::registry::Site;
use crate::text;

pub fn apply(settings: &mut Settings, site: &Site) -> Result<(), String> {
    let path = site.cwd.join(".env");
    // A Python environment is often a folder of this name.
    if !path.is_file() {
        return Ok(());
    }
    let content = match file::read_text(&path, file::MAX_BYTES) {
        Ok((content, _)) => content,
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            settings.warnings.push(format!("{} is not yours to read, so it is ignored.", path.display()));
            return Ok(());
        }
        Err(error) => return Err(format!("{}: {}.", path.display(), text::cause(&error))),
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
        let entry = TABLE.iter().find(|entry| entry.variable == Some(name));
        if entry.is_none() && !name.to_uppercase().starts_with("OTERMINUS_") {
            continue;
        }
        let place = format!("{} line {number}: {name}", path.display());
        let ignored = match entry.map(|entry| (entry, entry.dotenv)) {
            None if name != file::PATH_VARIABLE => "is not a setting",
            None | Some((_, Dotenv::Never)) => "cannot be set by a .env",
            Some(_) if line.split(" #").next().is_some_and(|it| it.contains(char::REPLACEMENT_CHARACTER)) => {
                return Err(format!("{place}: its value is not UTF-8 text. Save the file as UTF-8."));
            }
            Some((entry, rule)) => {
                let Some(Ok((_, value))) = dotenvy::from_read_iter(line.as_bytes()).next() else {
                    return Err(format!("{place}: write it as {name}=value, with quotes around any spaces."));
                };
                let mut new = settings.clone();
                new.apply_text(entry, &value, Source::Dotenv).map_err(|why| format!("{place}: {why}"))?;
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

pub fn narrows_roots(new: &Settings, old: &Settings) -> bool {
    let real = |roots: &[String]| -> Vec<Option<PathBuf>> {
        roots.iter().map(|root| Path::new(root).canonicalize().ok()).collect()
    };
    let (new, old) = (real(&new.allowed_roots.0), real(&old.allowed_roots.0));
    let inside = |root: &PathBuf| old.iter().flatten().any(|outer| root.starts_with(outer));
    old.is_empty() || !new.is_empty() && new.iter().all(|root| root.as_ref().is_some_and(inside))
}
