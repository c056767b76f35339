//! The files of the person's own that git reads, wherever the repository is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::probe::{self, Probe};
use crate::site::Site;

/// The keys whose value is such a file.
const NAMING: [&[u8]; 5] = [
    b"core.excludesfile",
    b"core.attributesfile",
    b"commit.template",
    b"mailmap.file",
    b"blame.ignorerevsfile",
];

/// The config with all that it includes or names. What a repository's config names is left out.
pub fn personal_files(site: &Site) -> Vec<PathBuf> {
    let mut files = vec![site.home.join(".gitconfig")];
    files.extend(["config", "ignore", "attributes"].map(|name| site.config_home.join("git").join(name)));
    files.extend(std::env::var_os("GIT_CONFIG_GLOBAL").map(PathBuf::from));
    // If git cannot list its config, it will say why when it runs.
    let listed = Probe::plain(&site.cwd).bytes(&["config", "--list", "--show-scope", "--show-origin", "-z"]);
    let listed = listed.unwrap_or_default();
    let fields: Vec<&[u8]> = probe::fields(&listed).collect();
    for [scope, origin, entry] in fields.as_chunks().0 {
        if let (b"global" | b"system", Some(origin)) = (*scope, origin.strip_prefix(b"file:")) {
            let origin = probe::path(origin);
            files.extend(named(entry, &origin, site));
            files.push(origin);
        }
    }
    files.retain(|file| file.is_file());
    files
}

/// An entry is a key and a value, with a line break between them.
fn named(entry: &[u8], origin: &Path, site: &Site) -> Option<PathBuf> {
    let (key, value) = entry.split_at(memchr::memchr(b'\n', entry)?);
    let is_include = key.starts_with(b"include") && key.ends_with(b".path");
    let value = probe::path(&value[1..]);
    (is_include || NAMING.contains(&key)).then(|| match value.strip_prefix(OsStr::new("~")) {
        Ok(rest) => site.home.join(rest),
        Err(_) => origin.with_file_name("").join(value),
    })
}
