//! An archive's members. It is read to its end, and refused if any member could land outside the
//! folder that it is extracted into.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use tar::EntryType;

use crate::disk::{Type, descends};
use crate::registry::{Format, quote};
use crate::text::{cause, size};
use crate::watch::Watch;

pub const MAX_MEMBERS: usize = 200_000;
/// Longer than any name that a file system takes.
const MAX_NAME_BYTES: u64 = 8 << 10;
/// A deep name implies each folder above it, so a few bytes of archive can stand for megabytes.
const MAX_ALL_NAMES_BYTES: u64 = 32 << 20;
/// What a tar reader may take in on its way to the next member, names and attributes included.
const MAX_HEADER_BYTES: u64 = 1 << 20;
const ZIP_UTF8_FLAG: u16 = 1 << 11;

pub struct Member {
    pub kind: Type,
    pub bytes: u64,
    /// The program may spell its name otherwise, and so hit a file that we did not expect.
    pub may_be_renamed: bool,
}

#[derive(Default)]
struct Members {
    found: BTreeMap<PathBuf, Member>,
    count: usize,
    name_bytes: u64,
    watch: Watch,
}

/// In order, each folder before what it holds, whether or not the archive lists it.
pub fn members(path: &Path, format: Format, watch: &Watch) -> io::Result<BTreeMap<PathBuf, Member>> {
    if !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut members = Members { watch: watch.clone(), ..Members::default() };
    let file = BufReader::new(File::open(path)?);
    let read = match format {
        Format::Tar => members.read_tar(file),
        Format::Zip => members.read_zip(file),
    };
    match read {
        Ok(()) => Ok(members.found),
        Err(error) if error.get_ref().is_some_and(|inner| inner.is::<Unsafe>()) => Err(error),
        Err(error) => {
            let cause: String = cause(&error).chars().take(100).collect();
            let kinds = if format == Format::Tar {
                "plain and gzip tar archives"
            } else {
                "unencrypted zip archives"
            };
            Err(io::Error::other(format!(
                "it cannot be read to its end ({cause}). Only whole, {kinds} are extracted"
            )))
        }
    }
}

#[derive(Debug)]
struct Unsafe(String);

impl std::error::Error for Unsafe {}

impl std::fmt::Display for Unsafe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, so it is not extracted. Listing it is safe", self.0)
    }
}

fn refuse<T>(name: &Path, problem: &str) -> io::Result<T> {
    Err(io::Error::other(Unsafe(format!("its member {} {problem}", quote(name)))))
}

/// Stops at Ctrl-C, or when `left` runs out.
struct Metered<'a, R>(R, &'a std::cell::Cell<u64>, Watch);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.2.check()?;
        let length = self.0.read(buffer)?;
        let left = self
            .1
            .get()
            .checked_sub(length as u64)
            .ok_or_else(|| io::Error::other("a header is too large"))?;
        self.1.set(left);
        Ok(length)
    }
}

impl Members {
    fn read_tar(&mut self, mut file: BufReader<File>) -> io::Result<()> {
        let is_gzip = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        let stream: Box<dyn Read> =
            if is_gzip { Box::new(flate2::bufread::MultiGzDecoder::new(file)) } else { Box::new(file) };
        let left = std::cell::Cell::new(MAX_HEADER_BYTES);
        let mut archive = tar::Archive::new(Metered(stream, &left, self.watch.clone()));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (kind, mut name) = (entry.header().entry_type(), entry.path()?.into_owned());
            for extension in entry.pax_extensions()?.into_iter().flatten() {
                let extension = extension?;
                match extension.key_bytes() {
                    b"path" | b"linkpath" | b"size" if kind == EntryType::XGlobalHeader => {
                        return refuse(&name, "renames the others");
                    }
                    b"GNU.sparse.name" => name = OsStr::from_bytes(extension.value_bytes()).into(),
                    _ => {}
                }
            }
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            left.set(entry.size().saturating_add(MAX_HEADER_BYTES));
            match kind {
                EntryType::XGlobalHeader => {}
                // Readers disagree on whether such data is skipped, so it could hide a member.
                EntryType::Directory | EntryType::Symlink | EntryType::Link if entry.size() > 0 => {
                    return refuse(&name, "is malformed");
                }
                EntryType::Directory => self.add(&name, Type::Folder, 0)?,
                EntryType::Symlink => self.add_link(&name, &target)?,
                EntryType::Link
                    if self.found.get(&normal(&target)).is_some_and(|it| it.kind == Type::File)
                        && descends(&target) =>
                {
                    self.add(&name, Type::File, 0)?;
                }
                EntryType::Link => {
                    return refuse(&name, "is a hard link to something else than a file in it");
                }
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    self.add(&name, Type::File, entry.size())?
                }
                _ => return refuse(&name, "is a device or a pipe"),
            }
        }
        // The checksum of a gzip stream is at its very end.
        left.set(u64::MAX);
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn read_zip(&mut self, file: BufReader<File>) -> io::Result<()> {
        if zip64_count(file.get_ref()).is_some_and(|count| count > MAX_MEMBERS as u64) {
            return Err(too_many());
        }
        let mut archive = zip::ZipArchive::new(file)?;
        let left = std::cell::Cell::new(u64::MAX);
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            let is_utf8 = entry.system() == zip::System::Unix || entry.flags().as_u16() & ZIP_UTF8_FLAG != 0;
            let (name, doubt) = unzipped_name(entry.name_raw(), is_utf8);
            let name = name.as_path();
            if entry.is_symlink() && doubt.is_some() {
                return refuse(name, "is a link with a name that `unzip` may change");
            } else if entry.is_symlink() {
                let mut target = Vec::new();
                entry.by_ref().take(MAX_NAME_BYTES).read_to_end(&mut target)?;
                self.add_link(name, Path::new(OsStr::from_bytes(&target)))?;
            } else {
                let bytes = io::copy(&mut Metered(&mut entry, &left, self.watch.clone()), &mut io::sink())?;
                self.add(name, if entry.is_dir() { Type::Folder } else { Type::File }, bytes)?;
            }
            if let Some(member) = doubt.and_then(|part| self.found.get_mut(&part)) {
                member.may_be_renamed = true;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, name: &Path, target: &Path) -> io::Result<()> {
        // After a step down, `..` could climb out through another link.
        let up = target
            .components()
            .filter(|part| *part != Component::CurDir)
            .take_while(|part| *part == Component::ParentDir)
            .count();
        let rest: PathBuf = target.components().filter(|part| *part != Component::CurDir).skip(up).collect();
        if !descends(&rest) || up >= normal(name).components().count() {
            return refuse(name, &format!("is a link to {}, outside the destination", quote(target)));
        }
        self.add(name, Type::Link, 0)
    }

    fn add(&mut self, name: &Path, kind: Type, bytes: u64) -> io::Result<()> {
        self.count += 1;
        if self.count.max(self.found.len()) > MAX_MEMBERS {
            return Err(too_many());
        }
        if name.as_os_str().len() as u64 > MAX_NAME_BYTES {
            return Err(past(format!("a member's name is longer than {}", size(MAX_NAME_BYTES))));
        }
        if !descends(name) {
            return refuse(name, "would land outside the destination");
        }
        let path = normal(name);
        for (depth, part) in path.ancestors().enumerate() {
            let (kind, bytes) = if depth == 0 { (kind, bytes) } else { (Type::Folder, 0) };
            match self.found.get_mut(part) {
                Some(old) if old.kind != kind => {
                    return refuse(name, "would be written through a link, or over another member");
                }
                Some(old) => {
                    old.bytes = bytes;
                    break;
                }
                None => {
                    self.name_bytes += part.as_os_str().len() as u64;
                    self.found.insert(part.into(), Member { kind, bytes, may_be_renamed: false });
                }
            }
        }
        if self.name_bytes > MAX_ALL_NAMES_BYTES {
            return Err(past(format!("its names add up to more than {}", size(MAX_ALL_NAMES_BYTES))));
        }
        Ok(())
    }
}

fn past(limit: String) -> io::Error {
    io::Error::other(Unsafe(limit))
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
    let doubt = parts.position(|part| !is_sure(&part)).map(|at| normal(&name).iter().take(at + 1).collect());
    (name, doubt)
}

fn too_many() -> io::Error {
    past(format!("it has more than {MAX_MEMBERS} members"))
}

/// The count in a large zip's closing records. `ZipArchive` gives it only once all are in memory.
fn zip64_count(file: &File) -> Option<u64> {
    let mut end = [0; 98];
    file.read_exact_at(&mut end, file.metadata().ok()?.len().checked_sub(98)?).ok()?;
    end.starts_with(b"PK\x06\x06").then_some(u64::from_le_bytes(*end[32..].first_chunk()?))
}

fn normal(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
