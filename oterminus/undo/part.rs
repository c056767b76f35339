//! One part of an entry: what was there before some changes, the copies, and what came of them.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufWriter};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::SystemTime;

use super::files;

/// A line for the header and one for the nodes. Until it is there, nothing of the part has started.
pub const BEFORE: &str = "before.jsonl";
const DRAFT: &str = "draft";
const SEAL: &str = "after.jsonl";
/// The extended attributes of the nodes that no hard link keeps. Version 1 has none.
const ATTRIBUTES: &str = "attributes.jsonl";

/// Which of a part's folders holds a node's copy. There are several, as the kernel lets only one
/// thread at a time add to a folder.
pub fn shelf(number: usize) -> usize {
    number / 256 % 4
}

type Lines<'a> = &'a mut BufWriter<File>;

/// The folder that holds those files.
pub struct Part(pub(super) PathBuf);

impl Part {
    /// A node's file as it was.
    pub fn kept(&self, number: usize) -> PathBuf {
        self.shelf(number).join(number.to_string())
    }

    fn shelf(&self, number: usize) -> PathBuf {
        self.0.join(format!("kept-{}", shelf(number)))
    }

    pub fn make_shelf(&self, number: usize) -> io::Result<File> {
        DirBuilder::new().mode(0o700).create(self.shelf(number))?;
        File::open(self.shelf(number))
    }

    /// A link to the file itself, while it is not known if the run replaces it or writes into it.
    pub fn original(&self, number: usize) -> PathBuf {
        self.kept(number).with_extension("link")
    }

    pub fn has_started(&self) -> bool {
        self.0.join(BEFORE).exists()
    }

    /// Writes the nodes while `keep` makes the copies. The part counts once both are on disk.
    pub fn write_before<T>(
        &self,
        lines: impl FnOnce(Lines) -> io::Result<()> + Send,
        keep: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let (kept, draft) = std::thread::scope(|scope| {
            let writer = std::thread::Builder::new().spawn_scoped(scope, move || self.write(DRAFT, lines))?;
            let kept = keep()?;
            io::Result::Ok((kept, writer.join().map_err(|_| io::Error::other("its writer stopped"))??))
        })?;
        fs::rename(draft, self.0.join(BEFORE))?;
        File::open(&self.0)?.sync_all()?;
        File::open(self.0.join(".."))?.sync_all()?;
        Ok(kept)
    }

    pub fn write_seal(&self, line: impl FnOnce(Lines) -> io::Result<()>) -> io::Result<()> {
        fs::rename(self.write(DRAFT, line)?, self.0.join(SEAL))
    }

    /// For the `keep` of `write_before`.
    pub fn write_attributes(&self, line: impl FnOnce(Lines) -> io::Result<()>) -> io::Result<()> {
        self.write(ATTRIBUTES, line).map(drop)
    }

    pub fn read_attributes(&self) -> io::Result<Option<Vec<u8>>> {
        files::if_there(fs::read(self.0.join(ATTRIBUTES)))
    }

    /// A moment just before the part's changes began, by the clock that files get their times from.
    pub fn started(&self) -> io::Result<SystemTime> {
        self.0.join(BEFORE).metadata()?.modified()
    }

    fn write(&self, name: &str, write: impl FnOnce(Lines) -> io::Result<()>) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        let mut file = BufWriter::with_capacity(64 << 10, files::create(&path)?);
        write(&mut file)?;
        file.into_inner()?.sync_all()?;
        Ok(path)
    }

    /// What `write_before` wrote, and the seal if there is one.
    pub fn read(&self) -> io::Result<(Vec<u8>, Option<Vec<u8>>)> {
        Ok((fs::read(self.0.join(BEFORE))?, files::if_there(fs::read(self.0.join(SEAL)))?))
    }

    pub fn forget(&self) -> io::Result<()> {
        files::if_there(fs::remove_file(self.0.join(BEFORE)))?;
        files::if_there(fs::remove_dir_all(&self.0)).map(drop)
    }
}
