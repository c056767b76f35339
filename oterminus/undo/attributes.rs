//! Extended attributes, which hold ACLs, capabilities and security labels too.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files;
use crate::disk::{Bytes, State};

/// By the number of their node.
pub type AttributeTable = BTreeMap<usize, Attributes>;

/// Those of one entry, in the order of their names.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes(Vec<Attribute>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Attribute {
    name: Bytes,
    /// `None` if the entry's mode keeps us from reading it.
    value: Option<Vec<u8>>,
}

impl Attributes {
    /// `None` if they cannot be listed, as on a file system that has none.
    pub fn of(path: &Path) -> Option<Self> {
        let mut names: Vec<_> = xattr::list(path).ok()?.collect();
        names.sort();
        let read = |name: &OsStr| Attribute {
            name: Bytes(Path::new(name).into()),
            value: xattr::get(path, name).ok().flatten(),
        };
        Some(Self(names.iter().map(|name| read(name)).collect()))
    }

    /// Gives `to` those of `from`, and no others.
    pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
        Self::of(from).zip(Self::of(to)).map_or(Ok(()), |(wanted, now)| wanted.bring_back(&now, to))
    }

    fn get(&self, name: &OsStr) -> Option<&Attribute> {
        self.0.iter().find(|it| it.name() == name)
    }

    /// Takes back the differences between these and `later`, and leaves any other attribute alone.
    /// It tries them all.
    pub fn bring_back(&self, later: &Self, path: &Path) -> io::Result<()> {
        let now = Self::of(path).unwrap_or_default();
        let is_stray = |name: &&OsStr| self.get(name).is_none() && now.get(name).is_some();
        let strays = later.0.iter().map(Attribute::name).filter(is_stray);
        let removals = strays.map(|name| while_writable(path, || xattr::remove(path, name)));
        let is_lost = |it: &&Attribute| [later, &now].iter().all(|other| other.get(it.name()) != Some(*it));
        let lost = self.0.iter().filter(is_lost).filter_map(|it| Some((it.name(), it.value.as_ref()?)));
        let settings = lost.map(|(name, value)| while_writable(path, || xattr::set(path, name, value)));
        removals.chain(settings).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Attribute {
    fn name(&self) -> &OsStr {
        self.name.0.as_os_str()
    }
}

/// Even its owner may set a user's attribute only on an entry that can be written.
fn while_writable(path: &Path, set: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let Err(error) = set() else { return Ok(()) };
    match State::of(path)?.filter(|now| files::shuts_us_out(now, 0o200)) {
        Some(now) if error.kind() == io::ErrorKind::PermissionDenied => {
            files::set_mode(path, now.mode | if now.is_folder() { 0o700 } else { 0o200 })?;
            set().and(files::set_mode(path, now.mode))
        }
        _ => Err(error),
    }
}
