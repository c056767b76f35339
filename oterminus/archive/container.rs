//! Tells an archive's format by its content.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use super::member::{Body, Extractor, Fault, Member, Visit};
use super::{sevenz, tar, zip};
use crate::compression::{self, Compression};
use crate::text;

/// How the formats start that people have and we do not read.
const FOREIGN: [(&[u8], &str); 5] = [
    (b"Rar!\x1a\x07", "RAR"),
    (b"LZIP", "lzip"),
    (b"\x04\x22\x4d\x18", "LZ4"),
    (b"\x1f\x9d", "compress (.Z)"),
    (b"MSCF", "cabinet"),
];

/// How the members are laid out, under any compression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Tar,
    Zip,
    SevenZ,
    /// One compressed file, whose name is its own without the ending.
    Single,
}

impl Container {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut file = open(path)?;
        let head = first_block(&mut file)?;
        file.rewind()?;
        if tar::starts_with(&head) {
            Ok(Self::Tar)
        } else if Compression::of(&head).is_some() {
            let inner = compression::plain(file).and_then(|mut it| first_block(&mut it)).map_err(damage)?;
            Ok(if tar::starts_with(&inner) { Self::Tar } else { Self::Single })
        } else if head.starts_with(sevenz::SIGNATURE) {
            Ok(Self::SevenZ)
        } else if let Some((_, name)) = FOREIGN.iter().find(|(start, _)| head.starts_with(start)) {
            Err(Fault::Foreign(name).into())
        } else if head.starts_with(b"PK") || ::zip::ZipArchive::new(BufReader::new(file)).is_ok() {
            // One that extracts itself starts with a program.
            Ok(Self::Zip)
        } else {
            Err(Fault::NoArchive.into())
        }
    }
}

/// Reads an archive to its end.
pub fn each_member(path: &Path, extractor: Extractor, visit: Visit) -> io::Result<()> {
    let (container, file) = (Container::of(path)?, open(path)?);
    let read = match container {
        Container::Tar => tar::read(compression::plain(file)?, extractor, visit),
        Container::Zip => zip::read(file, extractor, visit),
        Container::SevenZ => sevenz::read(file, visit),
        Container::Single => {
            let name = path.file_stem().unwrap_or_default();
            visit(Member::new(name.into(), Body::File, None), &mut compression::plain(file)?)
        }
    };
    read.map_err(damage)
}

fn open(path: &Path) -> io::Result<File> {
    if path.is_file() { File::open(path) } else { Err(io::Error::other("it is not a file")) }
}

fn first_block(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut block = Vec::new();
    source.take(tar::BLOCK as u64).read_to_end(&mut block).map(|_| block)
}

/// A decoder's complaint may quote the bytes that it could not read, so only its start is kept.
fn damage(error: io::Error) -> io::Error {
    let is_named = error.raw_os_error().is_some() || error.get_ref().is_some_and(|it| it.is::<Fault>());
    if is_named {
        return error;
    }
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || " '-".contains(*c);
    let complaint: String = text::cause(&error).chars().take_while(is_plain).collect();
    Fault::Damaged(text::excerpt(&complaint, 60)).into()
}
