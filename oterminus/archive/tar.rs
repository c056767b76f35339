//! The members of a tar archive.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::{self, Cursor, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use tar::{Archive, Entry, EntryType, Header};

use super::member::{Body, Extractor, Hazard, Member, Visit};

pub const BLOCK: usize = 512;
/// What may come between two members, names and attributes included.
const MAX_HEADER_BYTES: usize = 1 << 20;
const LABEL: u8 = b'V';
/// A folder of an incremental archive, with a list of its names as data.
const LISTED_FOLDER: u8 = b'D';
/// The pax attributes that decide what is written where.
const DECISIVE: [&str; 4] = ["path", "linkpath", "size", "GNU.sparse.name"];

/// Whether this is the first block of one: a header, or the end of an empty archive.
pub fn starts_with(block: &[u8]) -> bool {
    block.len() == BLOCK && {
        let stated = Header::from_byte_slice(block);
        let mut summed = stated.clone();
        summed.set_cksum();
        block.iter().all(|byte| *byte == 0)
            || stated.cksum().is_ok_and(|sum| summed.cksum().ok() == Some(sum))
    }
}

/// Keeps what is read on the way to a member.
struct Headers<'a, R> {
    source: R,
    kept: &'a RefCell<Option<Vec<u8>>>,
}

impl<R: Read> Read for Headers<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if let Some(kept) = &mut *self.kept.borrow_mut() {
            kept.extend(&buffer[..length]);
            if kept.len() > MAX_HEADER_BYTES {
                return Err(io::Error::other("a header is too large"));
            }
        }
        Ok(length)
    }
}

pub fn read(mut source: impl Read, extractor: Extractor, visit: Visit) -> io::Result<()> {
    let mut first = vec![0; BLOCK];
    source.read_exact(&mut first)?;
    // A label's numbers are blank, which the crate takes for damage.
    if Header::from_byte_slice(&first).entry_type().as_byte() == LABEL {
        first.clear();
    }
    let kept = RefCell::new(Some(Vec::new()));
    let mut archive = Archive::new(Headers { source: Cursor::new(first).chain(source), kept: &kept });
    for entry in archive.entries()? {
        let (mut entry, headers) = (entry?, kept.take().unwrap_or_default());
        if let Some(member) = member(&mut entry, &headers, extractor)? {
            visit(member, &mut entry)?;
        }
        io::copy(&mut entry, &mut io::sink())?;
        kept.replace(Some(Vec::new()));
    }
    // The checksum of a compressed stream is at its very end.
    io::copy(&mut archive.into_inner().source, &mut io::sink()).map(drop)
}

fn member(entry: &mut Entry<impl Read>, headers: &[u8], extractor: Extractor) -> io::Result<Option<Member>> {
    let header = entry.header().clone();
    let (kind, mut name) = (header.entry_type(), entry.path()?.into_owned());
    let (mut decisive, mut is_sparse, mut is_misread) = (0, false, false);
    for attribute in entry.pax_extensions()?.into_iter().flatten() {
        // The crate cuts a value at a line break, and an extended attribute may hold any byte.
        let Ok((Ok(key), value)) = attribute.map(|it| (it.key(), it.value_bytes())) else {
            is_misread = true;
            continue;
        };
        decisive += usize::from(DECISIVE.contains(&key));
        is_sparse |= key.starts_with("GNU.sparse.");
        if key == "GNU.sparse.name" {
            name = OsStr::from_bytes(value).into();
        }
    }
    let count = |key: &&str| memchr::memmem::find_iter(headers, &format!(" {key}=")).count();
    let may_hide_a_name =
        is_misread && (DECISIVE.iter().map(count).sum::<usize>() != decisive || decisive > 1);
    let target = || Ok::<PathBuf, io::Error>(entry.link_name()?.unwrap_or_default().into_owned());
    let body = match kind {
        EntryType::XGlobalHeader if decisive > 0 || is_misread => return Err(Hazard::RenamesOthers.of(&name)),
        EntryType::XGlobalHeader => return Ok(None),
        _ if may_hide_a_name && extractor == Extractor::Program => return Err(Hazard::Malformed.of(&name)),
        _ if is_sparse && extractor == Extractor::Ours => return Err(Hazard::Sparse.of(&name)),
        // Readers disagree on whether such data is skipped, so it could hide a member.
        EntryType::Directory | EntryType::Symlink | EntryType::Link if entry.size() > 0 => {
            return Err(Hazard::Malformed.of(&name));
        }
        EntryType::Directory => Body::Folder,
        EntryType::Symlink => Body::Link(target()?),
        EntryType::Link => Body::HardLink(target()?),
        // The oldest format marks a folder by its name alone.
        EntryType::Regular if entry.size() == 0 && name.as_os_str().as_bytes().ends_with(b"/") => {
            Body::Folder
        }
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => Body::File,
        _ if kind.as_byte() == LISTED_FOLDER => Body::Folder,
        _ => Body::Special,
    };
    Ok(Some(Member {
        bytes: if body == Body::File { entry.size() } else { 0 },
        modified: header.mtime().ok().and_then(|time| time.try_into().ok()),
        ..Member::new(name, body, header.mode().ok())
    }))
}
