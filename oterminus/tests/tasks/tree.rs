//! What a home holds, in a form that two homes can be compared by.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use crate::Result;

/// The trash, and the program's own records.
pub const PRIVATE: [&str; 2] = [".local", ".oterminus"];

/// The scene's texts are shorter than this, and its big files differ within it.
const COMPARED_BYTES: u64 = 16 << 10;

#[derive(Clone, PartialEq)]
pub struct Tree(BTreeMap<String, (u32, Content)>);

#[derive(Clone, PartialEq)]
enum Content {
    Folder,
    Repository(Vec<u8>),
    Link(PathBuf),
    Plain(Bytes),
    Gzip(Bytes),
    Zip(Members),
    Tar(Members),
    GzipTar(Members),
    Unreadable,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Bytes {
    length: u64,
    start: Vec<u8>,
}

/// Files by their base names, since a request does not say which folders an archive should record.
type Members = Vec<(String, Bytes)>;

impl Tree {
    pub fn read(root: &Path) -> Result<Self> {
        let walk = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| {
            let private = entry.depth() == 1 && PRIVATE.iter().any(|name| entry.file_name() == *name);
            !private && !entry.path().parent().is_some_and(|folder| folder.ends_with(".git"))
        });
        let mut entries = BTreeMap::new();
        // What cannot be reached is left out, and so shows as a difference.
        for entry in walk.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            let content = Content::read(entry.path(), &metadata, root).unwrap_or(Content::Unreadable);
            let path = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
            entries.insert(path, (metadata.permissions().mode() & 0o7777, content));
        }
        Ok(Self(entries))
    }

    /// The base name of each entry outside `.git`, and whether it is a folder.
    pub fn names(&self) -> impl Iterator<Item = (&str, bool)> {
        let is_folder = |content: &Content| matches!(content, Content::Folder | Content::Repository(_));
        self.0.iter().map(move |(path, (_, content))| (base_name(path), is_folder(content)))
    }

    /// The first few ways in which this is not the wanted tree.
    pub fn differences(&self, wanted: &Self) -> String {
        let paths: BTreeSet<_> = self.0.keys().chain(wanted.0.keys()).collect();
        let differences = paths.into_iter().filter_map(|path| match (self.0.get(path), wanted.0.get(path)) {
            (got, want) if got == want => None,
            (None, _) => Some(format!("{path} is missing")),
            (_, None) => Some(format!("{path} is extra")),
            (Some((got, _)), Some((want, _))) if got != want => {
                Some(format!("{path} is {got:o}, not {want:o}"))
            }
            _ => Some(format!("{path} holds something else")),
        });
        differences.take(4).collect::<Vec<_>>().join("; ")
    }
}

impl Content {
    fn read(path: &Path, metadata: &fs::Metadata, root: &Path) -> Result<Self> {
        if path.ends_with(".git") {
            return Ok(Self::Repository(repository_state(path)?));
        }
        if metadata.is_dir() {
            return Ok(Self::Folder);
        }
        if metadata.is_symlink() {
            // A relative link and an absolute one to the same file are equally right.
            let target = path.canonicalize().or_else(|_| fs::read_link(path))?;
            return Ok(Self::Link(target.strip_prefix(root).unwrap_or(&target).into()));
        }
        if !metadata.is_file() {
            return Ok(Self::Unreadable);
        }
        let bytes = Bytes::read(File::open(path)?, metadata.len())?;
        Ok(if bytes.start.starts_with(b"PK\x03\x04") {
            Self::Zip(zip_members(File::open(path)?)?)
        } else if bytes.start.starts_with(b"\x1f\x8b") {
            let unpacked = || File::open(path).map(GzDecoder::new);
            let inner = Bytes::read(unpacked()?, 0)?;
            if inner.is_tar() {
                Self::GzipTar(tar_members(unpacked()?)?)
            } else {
                Self::Gzip(Bytes { length: io::copy(&mut unpacked()?, &mut io::sink())?, ..inner })
            }
        } else if bytes.is_tar() {
            Self::Tar(tar_members(File::open(path)?)?)
        } else {
            Self::Plain(bytes)
        })
    }
}

impl Bytes {
    fn read(source: impl Read, length: u64) -> Result<Self> {
        let mut start = Vec::with_capacity(length.min(COMPARED_BYTES) as usize);
        source.take(COMPARED_BYTES).read_to_end(&mut start)?;
        Ok(Self { length, start })
    }

    fn is_tar(&self) -> bool {
        self.start.get(257..262) == Some(b"ustar")
    }
}

/// The current branch, what is staged, and each ref's history by contents and subjects. The files in
/// `.git` cannot be compared, since they hold the time of each change.
fn repository_state(git_folder: &Path) -> Result<Vec<u8>> {
    const QUESTIONS: &str = "git symbolic-ref -q HEAD; git ls-files --stage; git stash list --format=%T
        for ref in $(git for-each-ref --format='%(refname)' refs/heads refs/tags); do
            echo $ref; git log --format='%T %s' $ref
        done";
    Ok(Command::new("sh").args(["-c", QUESTIONS]).env("GIT_DIR", git_folder).output()?.stdout)
}

fn zip_members(file: File) -> Result<Members> {
    let (mut archive, mut members) = (zip::ZipArchive::new(file)?, Members::new());
    for index in 0..archive.len() {
        let member = archive.by_index(index)?;
        if !member.is_dir() {
            let (name, length) = (String::from_utf8_lossy(member.name_raw()).into_owned(), member.size());
            members.push((base_name(&name).into(), Bytes::read(member, length)?));
        }
    }
    members.sort();
    Ok(members)
}

fn tar_members(source: impl Read) -> Result<Members> {
    let mut members = Members::new();
    for member in tar::Archive::new(source).entries()? {
        let member = member?;
        if !member.header().entry_type().is_dir() {
            let (name, length) = (member.path()?.to_string_lossy().into_owned(), member.size());
            members.push((base_name(&name).into(), Bytes::read(member, length)?));
        }
    }
    members.sort();
    Ok(members)
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
