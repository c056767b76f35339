//! A private file of JSON lines that many processes append to.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rev_lines::RawRevLines;

use super::Fields;
use crate::registry::Site;
use crate::settings::{self, file::create_private_folder};
use crate::text;

/// What could not be done to the audit log or the history.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("Cannot write to {path}: {}.", text::cause(.cause))]
    Append { path: PathBuf, cause: io::Error },
    #[error("Cannot read {path}: {}.", text::cause(.cause))]
    Read { path: PathBuf, cause: io::Error },
    #[error("Cannot clear {path}: {}.", text::cause(.cause))]
    Clear { path: PathBuf, cause: io::Error },
}

pub fn append(path: &Path, record: &Fields, site: &Site) -> Result<(), LogError> {
    let write = || -> io::Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        let mut file = open_or_create(path)?;
        file.lock()?;
        let metadata = file.metadata()?;
        let is_shared = metadata.permissions().mode() & 0o077 != 0;
        if metadata.is_file() && (is_shared || metadata.len() == 0) {
            make_private(&file, path, site);
        }
        // A writer that died in mid-line must not take this record with it.
        let mut last = *b"\n";
        if let Some(end) = metadata.len().checked_sub(1) {
            file.read_exact_at(&mut last, end)?;
        }
        if last != *b"\n" {
            line.insert(0, b'\n');
        }
        file.write_all(&line)
    };
    write().map_err(|cause| LogError::Append { path: path.into(), cause })
}

fn open_or_create(path: &Path) -> io::Result<File> {
    let open = || OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path);
    match (open(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder).and_then(|()| open())
        }
        (opened, _) => opened,
    }
}

/// The Python release left its log and folder open to all. If they are not ours to mend, the
/// record is still worth writing, and `doctor` reports the mode.
fn make_private(file: &File, path: &Path, site: &Site) {
    let _ = file.set_permissions(Permissions::from_mode(0o600));
    if let Some(folder) = path.parent().filter(|folder| *folder == settings::folder(&site.home)) {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    }
}

/// The end of a log, as far as it can be read.
#[derive(Default)]
pub struct LastRecords {
    /// Oldest first.
    pub records: Vec<Fields>,
    /// Lines among them that are not records.
    pub damaged: usize,
}

/// The last records, read from the end of the file. A missing file has none.
pub fn tail(path: &Path, count: usize) -> Result<LastRecords, LogError> {
    let mut tail = LastRecords::default();
    let mut read = || -> io::Result<()> {
        // Opening a named pipe would otherwise wait for a writer.
        let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        let mut lines = RawRevLines::new(file);
        while tail.records.len() < count {
            let Some(line) = lines.next().transpose()? else { break };
            match serde_json::from_str(&encoding_rs::UTF_8.decode_with_bom_removal(&line).0) {
                Ok(record) => tail.records.push(record),
                Err(_) => tail.damaged += usize::from(!line.trim_ascii().is_empty()),
            }
        }
        Ok(())
    };
    match read() {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(LogError::Read { path: path.into(), cause })
        }
        _ => {
            tail.records.reverse();
            Ok(tail)
        }
    }
}

/// Empties the file in place, so that a writer that has it open loses nothing.
pub fn clear(path: &Path) -> Result<(), LogError> {
    let empty = || -> io::Result<()> {
        let file = OpenOptions::new().read(true).write(true).open(path)?;
        file.lock()?;
        file.set_len(0)
    };
    empty().map_err(|cause| LogError::Clear { path: path.into(), cause })
}
