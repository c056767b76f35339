//! The config file: reading it as any editor saves it, and replacing it atomically.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;

use super::paths::{expand, folder};
use crate::registry::Site;
use crate::text;

pub const VERSION: u64 = 1;
pub const MAX_BYTES: u64 = 1 << 20;
pub const PATH_VARIABLE: &str = "OTERMINUS_CONFIG_PATH";

/// The config file's keys and values, before any of them is checked.
pub type ConfigFields = BTreeMap<String, Json>;

/// Why the config file cannot be read as a JSON object, or replaced.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{path}: {}.", text::cause(.cause))]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: it is empty. Write `{{}}` in it, or delete it.")]
    Empty(PathBuf),
    #[error("{0}: it is not UTF-8 text. Save it as UTF-8.")]
    NotText(PathBuf),
    #[error("{path}: it must be one JSON object, with no comments: {cause}.")]
    NotAnObject { path: PathBuf, cause: serde_json::Error },
    #[error("Cannot write {path}: {}.", text::cause(.cause))]
    Unwritable { path: PathBuf, cause: io::Error },
}

pub fn path(site: &Site) -> PathBuf {
    match env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()) {
        Some(path) => expand(&path.to_string_lossy(), site),
        None => folder(&site.home).join("config.json"),
    }
}

/// A file's text, and whether any of its bytes were not text.
pub fn read_text(path: &Path, limit: u64) -> io::Result<(String, bool)> {
    // Opening a named pipe would wait for a writer, past any Ctrl-C.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is over the limit of {}", text::size(limit))));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into(), malformed))
}

/// `None` if there is no file.
pub fn read(path: &Path) -> Result<Option<ConfigFields>, FileError> {
    let text = match read_text(path, MAX_BYTES) {
        Ok((text, _)) if text.trim().is_empty() => {
            return Err(FileError::Empty(path.into()));
        }
        Ok((text, false)) => text,
        Ok((_, true)) => return Err(FileError::NotText(path.into())),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(cause) => return Err(FileError::Unreadable { path: path.into(), cause }),
    };
    let mut json = serde_json::Deserializer::from_str(&text);
    let fields = json.deserialize_map(UniqueKeys).and_then(|fields| json.end().map(|()| fields));
    fields.map(Some).map_err(|cause| FileError::NotAnObject { path: path.into(), cause })
}

/// Of two values for a key, either could be the one that was meant.
struct UniqueKeys;

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = ConfigFields;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of settings")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ConfigFields, A::Error> {
        let mut fields = ConfigFields::new();
        while let Some((key, value)) = map.next_entry::<String, Json>()? {
            if fields.insert(key.clone(), value).is_some() {
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
        }
        Ok(fields)
    }
}

/// Held from a read to its write, so that two changes at once both last. The lock is on the folder,
/// as the file is replaced. Where there can be none, the write is still atomic.
pub fn lock(path: &Path) -> Option<File> {
    let folder = path.parent()?;
    create_private_folder(folder)
        .and_then(|()| File::open(folder))
        .ok()
        .filter(|folder| folder.lock().is_ok())
}

pub fn write(path: &Path, mut fields: ConfigFields) -> Result<(), FileError> {
    fields.entry("schema_version".into()).or_insert(VERSION.into());
    let replace = || -> io::Result<()> {
        // A config that is a link into someone's dotfiles stays a link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(&path);
        create_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", serde_json::to_string_pretty(&fields)?)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    replace().map_err(|cause| FileError::Unwritable { path: path.into(), cause })
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
