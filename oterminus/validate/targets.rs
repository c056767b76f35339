//! Targets that are too broad for a field, and prefixes that it does not take.

use std::path::Path;

use super::disk::{resolve, resolve_entry};
use crate::registry::{Site, Use, Writer, quote};
use crate::settings;

/// What `system` means among a field's dangerous targets, besides `/`.
const SYSTEM_FOLDERS: &[&str] = &[
    "/bin",
    "/boot",
    "/dev",
    "/etc",
    "/home",
    "/lib",
    "/lib64",
    "/opt",
    "/proc",
    "/root",
    "/run",
    "/sbin",
    "/srv",
    "/sys",
    "/usr",
    "/usr/bin",
    "/usr/lib",
    "/usr/local",
    "/usr/sbin",
    "/usr/share",
    "/var",
    "/var/lib",
    "/Applications",
    "/Library",
    "/System",
    "/Users",
    "/Volumes",
    "/private",
];

pub fn check(typed: &Writer, site: &Site) -> Result<(), String> {
    let title = typed.form.title();
    for argument in &typed.arguments {
        let (field, Some(word)) = (argument.field, &argument.value) else { continue };
        let lower = || word.to_string_lossy().to_lowercase();
        if let Some(prefix) = field.forbidden_prefixes.iter().find(|prefix| lower().starts_with(**prefix)) {
            return Err(format!("`{title}` takes nothing that starts with `{prefix}`. Name a local path."));
        }
        if field.dangerous_targets.is_empty() {
            continue;
        }
        let path = site.cwd.join(word);
        let real = if matches!(field.path_use(), Some(Use::Remove | Use::Move)) {
            resolve_entry(&path)
        } else {
            resolve(&path)
        };
        let describe = |target: &&str| match *target {
            "system" => {
                let is = |folder: &&str| {
                    real == Path::new(folder)
                        || real.components().count() <= 3 && real == resolve(Path::new(folder))
                };
                (real.parent().is_none() || SYSTEM_FOLDERS.iter().any(is))
                    .then_some("a folder of the system's own")
            }
            "~" => resolve(&site.home).starts_with(&real).then_some("your whole home folder"),
            "." => (real == site.cwd).then_some("the whole current folder"),
            ".." => (real != site.cwd && site.cwd.starts_with(&real)).then_some("a folder above this one"),
            literal => (real == resolve(&settings::expand(literal, site))).then_some("a dangerous target"),
        };
        if let Some(what) = field.dangerous_targets.iter().find_map(describe) {
            return Err(format!(
                "{} is {what}, which is too broad for `{title}`. Name something inside it.",
                quote(word)
            ));
        }
    }
    Ok(())
}
