//! Adds up what lies below a folder. It counts a file with several names once, and stays on one
//! file system.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::disk;
use crate::watch::{Meter, Watch, Work};

/// The unit of `st_blocks`.
const BLOCK: u64 = 512;

/// Gives the group that a file of some name counts towards.
pub type GroupOf = fn(&[u8]) -> Vec<u8>;

/// What is wanted besides the sums.
#[derive(Clone, Copy, Default)]
pub struct Gauge {
    /// A file counts with its length, and not with the blocks that it takes. A folder itself counts nothing.
    pub is_apparent: bool,
    /// So many of the biggest files are kept.
    pub files: usize,
    pub group: Option<GroupOf>,
}

#[derive(Default)]
pub struct Measure {
    pub bytes: u64,
    pub biggest: BinaryHeap<Reverse<(u64, PathBuf)>>,
    pub groups: HashMap<Vec<u8>, u64>,
    pub unreadable: usize,
    pub other_volumes: usize,
}

/// One of a folder's own entries, with all below it.
pub struct Share {
    pub path: PathBuf,
    pub is_folder: bool,
    pub bytes: u64,
}

struct Measuring {
    gauge: Gauge,
    device: u64,
    shared: Mutex<HashSet<u64>>,
    meter: Meter,
}

/// The whole, and its shares. `ignore` would look each file up by its whole path, which takes
/// half as long again as asking the open folder.
pub fn measure(folder: &Path, gauge: Gauge, watch: &Watch) -> io::Result<(Measure, Vec<Share>)> {
    let (device, meter) = (folder.metadata()?.dev(), watch.meter(Work::Looking, None));
    let measuring = Measuring { gauge, device, shared: Mutex::default(), meter };
    let entries: Vec<DirEntry> = fs::read_dir(folder)?.flatten().collect();
    let share = |(mut whole, mut shares): (Measure, Vec<Share>), entry: DirEntry| {
        let (before, is_folder) = (whole.bytes, entry.file_type().is_ok_and(|kind| kind.is_dir()));
        if let Some(folder) = measuring.add(&entry, &mut whole) {
            whole = whole.and(measuring.below(&folder), gauge);
        }
        shares.push(Share { path: entry.path(), is_folder, bytes: whole.bytes - before });
        (whole, shares)
    };
    let join = |(one, mut shares): (Measure, Vec<Share>), (other, more): (Measure, Vec<Share>)| {
        shares.extend(more);
        (one.and(other, gauge), shares)
    };
    let measured = disk::on_every_core(|| {
        entries.into_par_iter().fold(Default::default, share).reduce(Default::default, join)
    });
    watch.check().and(measured)
}

impl Measuring {
    fn below(&self, folder: &Path) -> Measure {
        let (mut own, mut folders, mut count) = (Measure::default(), Vec::new(), 0);
        match fs::read_dir(folder) {
            Ok(entries) => folders
                .extend(entries.flatten().inspect(|_| count += 1).filter_map(|it| self.add(&it, &mut own))),
            Err(_) => own.unreadable += 1,
        }
        if self.meter.add(count).is_err() {
            return own;
        }
        let join = |one: Measure, other| one.and(other, self.gauge);
        join(own, folders.par_iter().map(|folder| self.below(folder)).reduce(Measure::default, join))
    }

    /// Gives the path of a folder to go into.
    fn add(&self, entry: &DirEntry, to: &mut Measure) -> Option<PathBuf> {
        let metadata = entry.metadata().inspect_err(|_| to.unreadable += 1).ok()?;
        if metadata.is_dir() && metadata.dev() != self.device {
            to.other_volumes += 1;
            return None;
        }
        let bytes = self.weight(&metadata);
        to.bytes = to.bytes.saturating_add(bytes);
        if metadata.is_dir() {
            return Some(entry.path());
        }
        if let Some(group) = self.gauge.group {
            *to.groups.entry(group(entry.file_name().as_bytes())).or_default() += bytes;
        }
        if to.biggest.len() < self.gauge.files
            || to.biggest.peek().is_some_and(|Reverse((least, _))| bytes >= *least)
        {
            to.keep((bytes, entry.path()), self.gauge);
        }
        None
    }

    fn weight(&self, metadata: &Metadata) -> u64 {
        let is_first_name =
            || self.shared.lock().unwrap_or_else(PoisonError::into_inner).insert(metadata.ino());
        match metadata.is_dir() {
            false if metadata.nlink() > 1 && !is_first_name() => 0,
            _ if !self.gauge.is_apparent => metadata.blocks().saturating_mul(BLOCK),
            true => 0,
            false => metadata.len(),
        }
    }
}

impl Measure {
    fn keep(&mut self, file: (u64, PathBuf), gauge: Gauge) {
        self.biggest.push(Reverse(file));
        if self.biggest.len() > gauge.files {
            self.biggest.pop();
        }
    }

    fn and(mut self, other: Self, gauge: Gauge) -> Self {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.unreadable += other.unreadable;
        self.other_volumes += other.other_volumes;
        other.biggest.into_iter().for_each(|Reverse(file)| self.keep(file, gauge));
        other.groups.into_iter().for_each(|(group, bytes)| *self.groups.entry(group).or_default() += bytes);
        self
    }
}
