//! The members of a 7z archive.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::time::SystemTime;

use rustix::fs::FileType;
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error, Password};

use super::member::{Body, Fault, MAX_NAME_BYTES, Member, Visit};

pub const SIGNATURE: &[u8] = b"7z\xbc\xaf\x27\x1c";
/// Says that the upper half of the attributes is a Unix mode.
const HAS_UNIX_MODE: u32 = 0x8000;

pub fn read(file: File, visit: Visit) -> io::Result<()> {
    let mut archive = ArchiveReader::new(BufReader::new(file), Password::empty()).map_err(unreadable)?;
    let mut failure = None;
    let read = archive.for_each_entries(|entry, bytes| {
        let visited = member(entry, bytes).and_then(|member| visit(member, bytes));
        // The members of a block are one stream.
        failure = visited.and_then(|()| io::copy(bytes, &mut io::sink())).err();
        if failure.is_none() { Ok(true) } else { Err(io::Error::other("stopped").into()) }
    });
    failure.map_or(read.map_err(unreadable), Err)
}

fn member(entry: &ArchiveEntry, bytes: &mut dyn Read) -> io::Result<Member> {
    let mode = (entry.windows_attributes & HAS_UNIX_MODE != 0).then_some(entry.windows_attributes >> 16);
    let body = match mode.map(|mode| FileType::from_raw_mode(mode as _)) {
        _ if entry.is_directory => Body::Folder,
        Some(FileType::Symlink) => {
            let mut target = Vec::new();
            bytes.take(MAX_NAME_BYTES).read_to_end(&mut target)?;
            Body::Link(OsStr::from_bytes(&target).into())
        }
        _ => Body::File,
    };
    let modified = entry.has_last_modified_date.then(|| SystemTime::from(entry.last_modified_date));
    Ok(Member {
        bytes: if body == Body::File { entry.size } else { 0 },
        modified: modified.and_then(|time| Some(jiff::Timestamp::try_from(time).ok()?.as_second())),
        ..Member::new(entry.name.replace('\\', "/").into(), body, mode)
    })
}

fn unreadable(error: Error) -> io::Error {
    match error {
        Error::PasswordRequired => Fault::Encrypted.into(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => Fault::Encrypted.into(),
        error => io::Error::other(error),
    }
}
