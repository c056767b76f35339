//! The freedesktop.org trash: `files/NAME` is the entry, and `info/NAME.trashinfo` says where it was.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustix::fs::Access;

use crate::disk::{Disk, State};
use crate::site::Site;

const RECORD_ENDING: &str = "trashinfo";
/// Marks what we trashed, and for which home. Readers of a record ignore a key that they do not know.
const OUR_KEY: &str = "X-OTerminus-Home=";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
const STICKY: u32 = 0o1000;
/// A name must leave room for a number, and for the ending of its record.
const MAX_NAME: usize = 225;

/// One trash folder, by its resolved path.
#[derive(Clone, PartialEq)]
pub struct Trash(PathBuf);

impl Trash {
    pub fn home(site: &Site) -> Self {
        Self(Disk::REAL.resolve(&site.data_home.join("Trash")))
    }

    /// Where the entries of a folder go: the trash of their own volume if it can have one, since a
    /// rename gets them there, and else the home's.
    pub fn serving(folder: &Path, site: &Site) -> Self {
        let (home, mount) = (Self::home(site), site.disk.mount(folder));
        if mount == site.disk.mount(&home.0) {
            return home;
        }
        let top = folder.ancestors().take_while(|above| site.disk.mount(above) == mount).last();
        top.and_then(|top| Self::of_volume(top).find(Self::is_usable)).unwrap_or(home)
    }

    /// The one that an administrator has provided for, and then the user's own.
    fn of_volume(top: &Path) -> impl Iterator<Item = Self> + use<> {
        let (user, shared) = (rustix::process::geteuid().as_raw(), top.join(".Trash"));
        let is_provided =
            matches!(State::of(&shared), Ok(Some(it)) if it.is_folder() && it.mode & STICKY != 0);
        let shared = is_provided.then(|| shared.join(user.to_string()));
        shared.into_iter().chain([top.join(format!(".Trash-{user}"))]).map(Self)
    }

    fn is_usable(&self) -> bool {
        match State::of(&self.0) {
            Ok(Some(it)) => it.is_folder() && it.owner.0 == rustix::process::geteuid().as_raw(),
            Ok(None) => self.0.parent().is_some_and(|top| Disk::REAL.permits(top, Access::WRITE_OK)),
            Err(_) => false,
        }
    }

    /// Each of the user's that exists.
    pub fn all(site: &Site) -> Vec<Self> {
        let volumes = mount_points().into_iter().flat_map(|top| Self::of_volume(&top));
        let mut seen = Vec::new();
        let is_new = |trash: &Self| {
            let identity = State::of(&trash.0).ok().flatten().map(|it| it.identity);
            identity.filter(|it| !seen.contains(it)).is_some_and(|it| {
                seen.push(it);
                true
            })
        };
        [Self::home(site)].into_iter().chain(volumes.filter(Self::is_usable)).filter(is_new).collect()
    }

    /// Whether a folder has the name of a volume's trash.
    pub fn is_named(name: &OsStr) -> bool {
        name == ".Trash" || name.as_bytes().starts_with(b".Trash-")
    }

    /// Whether a resolved path is inside a trash.
    pub fn holds(path: &Path, home: &Self) -> bool {
        path.starts_with(&home.0) || path.iter().any(Self::is_named)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn files(&self) -> PathBuf {
        self.0.join("files")
    }

    /// Makes its folders. They are no part of any change, since other programs come to share them.
    pub fn prepare(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        builder.recursive(true).mode(0o700);
        ["files", "info"].into_iter().try_for_each(|part| builder.create(self.0.join(part)))
    }

    /// The name that an entry asks for in the trash.
    pub(super) fn name_for(name: &OsStr) -> Option<OsString> {
        (name.len() > MAX_NAME).then(|| {
            let text = name.to_string_lossy();
            text[..text.floor_char_boundary(MAX_NAME)].into()
        })
    }

    /// The record of an entry in some trash's `files`.
    pub fn record_of(entry: &Path) -> PathBuf {
        let mut name = entry.file_name().unwrap_or_default().to_owned();
        name.extend([".", RECORD_ENDING].map(OsStr::new));
        entry.parent().unwrap_or(entry).with_file_name("info").join(name)
    }

    /// The text of that record. A volume's trash names a path from the volume's top, wherever that
    /// is mounted.
    pub fn record(entry: &Path, original: &Path, home: &Path, now: &jiff::ZonedDateTime) -> String {
        let top =
            entry.ancestors().skip(2).take(2).find(|above| above.file_name().is_some_and(Self::is_named));
        let path =
            top.and_then(Path::parent).and_then(|top| original.strip_prefix(top).ok()).unwrap_or(original);
        let (path, date) = (percent_encode(path.as_os_str().as_bytes(), ESCAPED), now.strftime("%FT%T"));
        format!("[Trash Info]\nPath={path}\nDeletionDate={date}\n{}\n", mark(home))
    }

    /// The entries that we put here, whether or not each is still there beside its record. Several
    /// homes may share a volume's trash, and each one's journal counts on its own entries.
    pub fn ours(&self, site: &Site) -> Vec<PathBuf> {
        let mark = if *self == Self::home(site) { None } else { Some(mark(&site.home)) };
        let is_mark = |line: &str| mark.as_ref().map_or(line.starts_with(OUR_KEY), |mark| line == mark);
        let records = fs::read_dir(self.0.join("info")).into_iter().flatten().flatten();
        let records = records.filter(|it| it.file_type().is_ok_and(|it| it.is_file())).map(|it| it.path());
        let is_ours = |record: &PathBuf| {
            record.extension().is_some_and(|ending| ending == RECORD_ENDING)
                && fs::read_to_string(record).is_ok_and(|text| text.lines().any(is_mark))
        };
        let names = records.filter(is_ours).filter_map(|record| record.file_stem().map(OsStr::to_owned));
        let mut entries: Vec<PathBuf> =
            names.filter(|it| it != "." && it != "..").map(|it| self.files().join(it)).collect();
        entries.sort();
        entries
    }
}

fn mark(home: &Path) -> String {
    format!("{OUR_KEY}{}", percent_encode(home.as_os_str().as_bytes(), ESCAPED))
}

fn mount_points() -> Vec<PathBuf> {
    let table = fs::read("/proc/self/mounts").unwrap_or_default();
    let point = |line: &[u8]| match line.split(|byte| *byte == b' ').collect::<Vec<_>>()[..] {
        // A look would mount it.
        [_, _, b"autofs", ..] => None,
        [_, point, ..] => Some(OsString::from_vec(unescape(point)).into()),
        _ => None,
    };
    table.split(|byte| *byte == b'\n').filter_map(point).collect()
}

/// The table writes a space as `\040`.
fn unescape(field: &[u8]) -> Vec<u8> {
    let mut parts = field.split(|byte| *byte == b'\\');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        bytes.extend(str::from_utf8(digits).ok().and_then(|digits| u8::from_str_radix(digits, 8).ok()));
        bytes.extend(rest);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_escapes_its_path_and_names_it_from_the_volume() {
        let now: jiff::ZonedDateTime = "2025-03-04T05:06:07+00:00[UTC]".parse().unwrap();
        let path = |entry: &str, original: &[u8]| {
            let record = Trash::record(
                Path::new(entry),
                Path::new(OsStr::from_bytes(original)),
                Path::new("/h"),
                &now,
            );
            assert!(record.contains("\nDeletionDate=2025-03-04T05:06:07\n"));
            record.lines().nth(1).unwrap().to_string()
        };
        assert_eq!(path("/h/.local/share/Trash/files/x", b"/h/a b\n\xff%"), "Path=/h/a%20b%0A%FF%25");
        assert_eq!(path("/v/.Trash-7/files/x", b"/v/d/x"), "Path=d/x");
        assert_eq!(path("/v/.Trash/7/files/x", b"/v/d/x"), "Path=d/x");
        assert_eq!(unescape(br"/media/My\040Disk"), b"/media/My Disk");
    }
}
