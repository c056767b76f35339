//! Targets that are too broad for a field, and prefixes that it does not take.

use std::collections::HashSet;
use std::path::Path;

use super::reason::Reason;
use crate::builtin::Selection;
use crate::disk::Type;
use crate::registry::{Field, Site, Use, Writer, quote};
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

const SYSTEM: &str = "a folder of the system's own";

pub fn check(typed: &Writer, site: &Site) -> Result<(), Reason> {
    for argument in &typed.arguments {
        let (field, Some(word)) = (argument.field, &argument.value) else { continue };
        let lower = || word.to_string_lossy().to_lowercase();
        if let Some(prefix) = field.forbidden_prefixes.iter().find(|prefix| lower().starts_with(**prefix)) {
            return Err(Reason::Prefix { title: typed.form.title(), prefix });
        }
        if field.dangerous_targets.is_empty() {
            continue;
        }
        let path = site.cwd.join(word);
        let real = match field.path_use() {
            Some(Use::Remove | Use::Move | Use::Choose) => site.disk.resolve_entry(&path),
            _ => site.disk.resolve(&path),
        };
        if let Some(what) = danger(&real, field, site) {
            return Err(Reason::TooBroad { path: quote(word), what, title: typed.form.title() });
        }
    }
    Ok(())
}

/// A resolved folder that the selection for this change would be made in.
pub fn check_start(start: &Path, typed: &Writer, site: &Site) -> Result<(), Reason> {
    if is_system(start, site) && start != site.disk.resolve(&site.home) {
        return Err(Reason::TooBroad { path: site.name(start), what: SYSTEM, title: typed.form.title() });
    }
    Ok(())
}

/// A selection is no way round a guard: each of its entries meets the rules of the field that
/// could have named it, and it may not range over the system or take the whole home.
pub fn check_selection(files: &Selection, typed: &Writer, site: &Site) -> Result<(), Reason> {
    let too_broad =
        |path: &Path, what| Reason::TooBroad { path: site.name(path), what, title: typed.form.title() };
    let home = site.disk.resolve(&site.home);
    files
        .scope
        .iter()
        .flat_map(|scope| &scope.starts)
        .try_for_each(|start| check_start(start, typed, site))?;
    let field = typed.form.fields.iter().find(|field| field.path_use() == Some(Use::Choose));
    // A walk finds only what is below its start, so a plain file among that is no such target.
    let suspects =
        files.entries.iter().filter(|found| files.scope.is_some() && found.state.kind != Type::File);
    for path in suspects.map(|found| found.spot.path()) {
        if let Some(what) = field.and_then(|field| danger(&path, field, site)) {
            return Err(too_broad(&path, what));
        }
    }
    let scope = files.scope.as_ref().filter(|scope| scope.takes_all);
    let sweeps_home = scope.is_some_and(|scope| scope.starts.iter().any(|start| home.starts_with(start)));
    if sweeps_home || holds_all_of(&home, files, site) { Err(Reason::WholeHome) } else { Ok(()) }
}

/// Whether it has all that a listing of the folder shows, with a folder among that.
fn holds_all_of(folder: &Path, files: &Selection, site: &Site) -> bool {
    let own = || files.entries.iter().filter(|found| found.spot.folder().as_os_str() == folder.as_os_str());
    own().any(|found| found.state.is_folder()) && {
        let names: HashSet<_> = own().map(|found| found.spot.name()).collect();
        let is_taken =
            |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".") || names.contains(name);
        let mut children = site.disk.children(folder).into_iter().flatten().flatten();
        children.all(|(path, _)| path.file_name().is_some_and(is_taken))
    }
}

fn is_system(real: &Path, site: &Site) -> bool {
    let is = |folder: &&str| {
        real == Path::new(folder)
            || real.components().count() <= 3 && real == site.disk.resolve(Path::new(folder))
    };
    real.parent().is_none() || SYSTEM_FOLDERS.iter().any(is)
}

/// Which of the field's dangerous targets a resolved path is.
fn danger(real: &Path, field: &Field, site: &Site) -> Option<&'static str> {
    field.dangerous_targets.iter().find_map(|target| match *target {
        "system" => is_system(real, site).then_some(SYSTEM),
        "~" => site.disk.resolve(&site.home).starts_with(real).then_some("your whole home folder"),
        "." => (real == site.cwd).then_some("the whole current folder"),
        ".." => (real != site.cwd && site.cwd.starts_with(real)).then_some("a folder above this one"),
        literal => {
            (real == site.disk.resolve(&settings::expand(literal, site))).then_some("a dangerous target")
        }
    })
}
