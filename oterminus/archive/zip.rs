//! The members of a zip archive.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use jiff::tz::TimeZone;
use zip::{DateTime, System, ZipArchive};

use super::member::{Body, Extractor, Fault, MAX_MEMBERS, MAX_NAME_BYTES, Member, Visit};

const UTF8_FLAG: u16 = 1 << 11;

pub fn read(file: File, extractor: Extractor, visit: Visit) -> io::Result<()> {
    if zip64_count(&file).is_some_and(|count| count > MAX_MEMBERS as u64) {
        return Err(Fault::TooMany.into());
    }
    let (mut archive, zone) = (ZipArchive::new(BufReader::new(file))?, TimeZone::system());
    for index in 0..archive.len() {
        if archive.by_index_raw(index)?.encrypted() {
            return Err(Fault::Encrypted.into());
        }
        let mut entry = archive.by_index(index)?;
        let is_unix = entry.system() == System::Unix;
        let (name, in_doubt) = match (extractor, str::from_utf8(entry.name_raw())) {
            (Extractor::Program, _) => {
                unzipped_name(entry.name_raw(), is_unix || entry.flags().as_u16() & UTF8_FLAG != 0)
            }
            // macOS writes UTF-8 and does not say so. The crate reads the rest as code page 437.
            (Extractor::Ours, Ok(name)) => (name.replace('\\', "/").into(), None),
            (Extractor::Ours, Err(_)) => (entry.name()?.replace('\\', "/").into(), None),
        };
        let body = if entry.is_symlink() {
            let mut target = Vec::new();
            entry.by_ref().take(MAX_NAME_BYTES).read_to_end(&mut target)?;
            Body::Link(OsStr::from_bytes(&target).into())
        } else if entry.is_dir() {
            Body::Folder
        } else {
            Body::File
        };
        let mode = entry.unix_mode().filter(|mode| is_unix && mode & 0o777 != 0);
        let member = Member {
            bytes: if body == Body::File { entry.size() } else { 0 },
            modified: entry.last_modified().and_then(|time| seconds(time, &zone)),
            in_doubt,
            ..Member::new(name, body, mode)
        };
        visit(member, &mut entry)?;
    }
    Ok(())
}

/// A zip archive has local times.
fn seconds(time: DateTime, zone: &TimeZone) -> Option<i64> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
    let local = jiff::civil::DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0);
    Some(zone.to_timestamp(local.ok()?).ok()?.as_second())
}

/// The name that `unzip` most likely writes, and its start up to the first part that is in doubt.
/// Builds of `unzip` differ in how they recode a name, and in what they make of `\` and `;1`.
fn unzipped_name(raw: &[u8], is_utf8: bool) -> (PathBuf, Option<PathBuf>) {
    let is_dropped = |byte: &u8| byte.is_ascii_control() || *byte == 0xff;
    let is_sure = |part: &&[u8]| {
        !part.iter().any(|byte| is_dropped(byte) || b"\\;".contains(byte))
            && (part.is_ascii() || is_utf8 && str::from_utf8(part).is_ok())
    };
    let kept = raw.iter().filter(|byte| !is_dropped(byte));
    let name: Vec<u8> = kept.map(|byte| if *byte == b'\\' { b'/' } else { *byte }).collect();
    let name = PathBuf::from(OsStr::from_bytes(&name));
    let mut parts = raw.split(|byte| *byte == b'/').filter(|part| !matches!(*part, b"" | b"."));
    let doubt = parts
        .position(|part| !is_sure(&part))
        .map(|at| name.iter().filter(|it| *it != ".").take(at + 1).collect());
    (name, doubt)
}

/// The count in a large zip's closing records. `ZipArchive` gives it only once all are in memory.
fn zip64_count(file: &File) -> Option<u64> {
    let mut end = [0; 98];
    file.read_exact_at(&mut end, file.metadata().ok()?.len().checked_sub(98)?).ok()?;
    end.starts_with(b"PK\x06\x06").then_some(u64::from_le_bytes(*end[32..].first_chunk()?))
}
