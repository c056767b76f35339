//! What the last request leaves for "those" and "the same" to mean. It holds names and tests, and
//! never what a file holds.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::meaning::{Files, Referents};
use crate::site::Site;

const VERSION: u32 = 1;
pub const LIFETIME: Duration = Duration::from_secs(30 * 60);
const FOLDER: &str = ".oterminus/conversations";
/// A session's name is cut to this, so that its file's name is one that the system takes.
const LONGEST_NAME: usize = 100;

/// What one request leaves for the next, with where and when. It lapses after `LIFETIME`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    version: u32,
    time: SystemTime,
    cwd: PathBuf,
    referents: Referents,
    /// The last change that the conversation made.
    undo_id: Option<u64>,
}

/// Where the `Memory` is kept between requests, if anywhere.
#[derive(Clone, Default)]
pub enum Conversation {
    /// Each request stands alone, as in a script.
    #[default]
    None,
    /// The REPL's, which ends with it.
    Held(Option<Box<Memory>>),
    /// One that one-shot requests share, in this file.
    Stored(PathBuf),
}

impl Conversation {
    pub fn named(name: &[u8], home: &Path) -> Self {
        let name: String = name.iter().take(LONGEST_NAME).map(|byte| format!("{byte:02x}")).collect();
        Self::Stored(home.join(FOLDER).join(name))
    }

    /// What cannot be read, or is of another version, has lapsed.
    fn memory(&self) -> Option<Memory> {
        let memory: Memory = match self {
            Self::None => return None,
            Self::Held(memory) => *memory.clone()?,
            Self::Stored(path) => serde_json::from_slice(&fs::read(path).ok()?).ok()?,
        };
        (memory.version == VERSION && !has_lapsed(memory.time)).then_some(memory)
    }

    /// From another folder, only the files that were shown still mean the same.
    pub fn recall(&self, site: &Site) -> Referents {
        let Some(Memory { cwd, referents, .. }) = self.memory() else { return Referents::default() };
        if cwd == site.cwd {
            return referents;
        }
        let shown = referents.files.filter(|files| !files.named.is_empty() && !files.is_narrowed());
        let moved = |path: &String| site.relative(&cwd.join(path)).to_str().map(String::from);
        let files = shown.and_then(|files| files.named.iter().map(moved).collect()).map(Files::named);
        Referents { files, ..Referents::default() }
    }

    pub fn last_change(&self) -> Option<u64> {
        self.memory()?.undo_id
    }

    /// A request that changed nothing leaves the last change as it was.
    pub fn remember(&mut self, referents: Referents, undo_id: Option<u64>, site: &Site) -> io::Result<()> {
        let undo_id = undo_id.or_else(|| self.last_change());
        self.keep(Memory {
            version: VERSION,
            time: SystemTime::now(),
            cwd: site.cwd.clone(),
            referents,
            undo_id,
        })
    }

    pub fn forget(&mut self, site: &Site) -> io::Result<()> {
        let (time, cwd) = (SystemTime::now(), site.cwd.clone());
        self.keep(Memory { version: VERSION, time, cwd, referents: Referents::default(), undo_id: None })
    }

    fn keep(&mut self, memory: Memory) -> io::Result<()> {
        match self {
            Self::None => {}
            Self::Held(held) => *held = Some(memory.into()),
            Self::Stored(path) => store(path, &memory)?,
        }
        Ok(())
    }
}

fn has_lapsed(time: SystemTime) -> bool {
    time.elapsed().is_ok_and(|age| age > LIFETIME)
}

fn store(path: &Path, memory: &Memory) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.metadata().and_then(|it| it.modified()).is_ok_and(has_lapsed) {
            // Another terminal may have removed it first.
            _ = fs::remove_file(entry.path());
        }
    }
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(memory)?)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::site::Platform;

    fn shown(name: &str) -> Referents {
        Referents { files: Some(Files::named(vec![name.into()])), ..Referents::default() }
    }

    #[test]
    fn a_stored_memory_is_private_to_its_name_and_lapses() {
        let home = tempfile::tempdir().unwrap();
        let site = Site::new(home.path().join("a"), home.path().into(), Platform::Linux);
        let mut conversation = Conversation::named(b"../one", home.path());
        conversation.remember(shown("x.txt"), Some(4), &site).unwrap();
        conversation.remember(shown("y.txt"), None, &site).unwrap();
        assert_eq!((conversation.recall(&site), conversation.last_change()), (shown("y.txt"), Some(4)));
        assert_eq!(Conversation::named(b"two", home.path()).recall(&site), Referents::default());

        let Conversation::Stored(path) = conversation.clone() else { panic!() };
        assert_eq!(path.parent().unwrap(), home.path().join(FOLDER));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let time = SystemTime::now() - LIFETIME - Duration::from_secs(1);
        store(&path, &Memory { time, ..conversation.memory().unwrap() }).unwrap();
        assert_eq!((conversation.recall(&site), conversation.last_change()), (Referents::default(), None));
    }

    #[test]
    fn shown_files_are_the_same_files_from_another_folder() {
        let site = |cwd: &str| Site::new(cwd.into(), "/h".into(), Platform::Linux);
        let mut conversation = Conversation::Held(None);
        conversation.remember(shown("x.txt"), None, &site("/h/a")).unwrap();
        assert_eq!(conversation.recall(&site("/h")), shown("a/x.txt"));
    }
}
