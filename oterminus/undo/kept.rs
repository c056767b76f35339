//! Whether what the journal has kept of a file can still stand for it.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::files;
use crate::disk::State;

/// What has become of a kept file.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    /// It is the file itself, by a hard link.
    Original,
    /// A whole copy.
    Copy,
    Damaged,
    Lost,
}

impl Kept {
    /// `sum` is the copy's checksum, if one was taken.
    pub fn examine(kept: &Path, before: &State, sum: Option<u32>) -> Self {
        let Ok(now) = kept.symlink_metadata() else { return Self::Lost };
        // A file that was being written to may have grown before it was kept.
        let is_cut = now.len() < before.size;
        let has_other_sum = || sum.is_some_and(|sum| files::checksum(kept).is_ok_and(|now| now != sum));
        match is_original(&now, before) {
            _ if !now.is_file() => Self::Damaged,
            // Through another of its names, anything may rightly have been done to it.
            true if is_cut && now.nlink() == 1 => Self::Damaged,
            true => Self::Original,
            false if is_cut || has_other_sum() => Self::Damaged,
            false => Self::Copy,
        }
    }
}

pub fn is_copy(kept: &Path, before: &State) -> io::Result<bool> {
    Ok(!is_original(&kept.symlink_metadata()?, before))
}

fn is_original(kept: &fs::Metadata, before: &State) -> bool {
    (kept.dev(), kept.ino()) == before.identity
}
