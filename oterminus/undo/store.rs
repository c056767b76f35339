//! The journal on disk: a numbered folder for each run, within the limits of age and size.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::entry::{Entry, RUNNING, STUCK, UNDOING};
use super::files;
use super::format::Header;
use super::part::BEFORE;
use crate::settings::file::create_private_folder;
use crate::settings::{self, Settings};

/// Beside the folders. It keeps a number from being used twice.
const LAST_ID: &str = "last";

const PATIENCE: Duration = Duration::from_secs(1);
const SECONDS_A_DAY: i64 = 24 * 60 * 60;

/// The journal's folder, through which entries are made, opened and pruned.
pub struct Store(PathBuf);

impl Store {
    pub fn new(home: &Path) -> Self {
        Self(settings::folder(home).join("undo"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    fn folder(&self, id: u64) -> PathBuf {
        self.0.join(id.to_string())
    }

    fn numbers(&self) -> io::Result<Vec<u64>> {
        let Some(entries) = files::if_there(self.0.read_dir())? else { return Ok(Vec::new()) };
        let mut ids: Vec<u64> =
            entries.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok()).collect();
        ids.sort_unstable();
        Ok(ids)
    }

    /// The runs that started, oldest first.
    pub fn ids(&self) -> io::Result<Vec<u64>> {
        Ok(self.numbers()?.into_iter().filter(|id| self.folder(*id).join(BEFORE).exists()).collect())
    }

    /// What a plain `undo` means: the newest, unless an undo was cut off after that one ran. One
    /// that is stuck comes only when there is no other.
    pub fn last(&self) -> io::Result<Option<u64>> {
        let (stuck, free): (Vec<u64>, Vec<u64>) = self.ids()?.into_iter().partition(|id| self.is_stuck(*id));
        let Some(&newest) = free.last() else { return Ok(stuck.last().copied()) };
        let time = |id: u64, mark| self.folder(id).join(mark).metadata().and_then(|it| it.modified()).ok();
        let cut_off = free.iter().filter_map(|id| Some((time(*id, UNDOING)?, *id))).max();
        Ok(Some(cut_off.filter(|(cut, _)| Some(*cut) >= time(newest, RUNNING)).map_or(newest, |(_, id)| id)))
    }

    pub fn is_stuck(&self, id: u64) -> bool {
        self.folder(id).join(STUCK).exists()
    }

    pub fn header(&self, id: u64) -> io::Result<Header> {
        let mut line = Vec::new();
        BufReader::new(File::open(self.folder(id).join(BEFORE))?).read_until(b'\n', &mut line)?;
        Header::parse(&line)
    }

    pub fn is_half_undone(&self, id: u64) -> bool {
        self.folder(id).join(UNDOING).exists()
    }

    pub fn open(&self, id: u64) -> io::Result<Entry> {
        Entry::open(id, self.folder(id))
    }

    /// Like `open`, but gives the programs of a run that was just killed a moment to end.
    pub fn open_patiently(&self, id: u64) -> io::Result<Entry> {
        let start = Instant::now();
        loop {
            match self.open(id) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock && start.elapsed() < PATIENCE => {
                    std::thread::sleep(PATIENCE / 100);
                }
                opened => return opened,
            }
        }
    }

    pub(super) fn create(&self) -> io::Result<Entry> {
        create_private_folder(&self.0)?;
        // Held until the new folder is locked, so that `prune` cannot take it for abandoned.
        let store = File::open(&self.0)?;
        store.lock()?;
        let last = fs::read_to_string(self.0.join(LAST_ID)).ok().and_then(|text| text.parse().ok());
        let id = last.max(self.numbers()?.pop()).unwrap_or(0).saturating_add(1);
        files::create(&self.0.join(LAST_ID))?.write_all(id.to_string().as_bytes())?;
        DirBuilder::new().mode(0o700).create(self.folder(id))?;
        self.open(id)
    }

    /// Drops each entry that put something in the trash, which cannot be undone once that is emptied.
    pub fn forget_trashings(&self) -> io::Result<()> {
        let mut trashings = self.ids()?.into_iter().filter(|id| self.header(*id).is_ok_and(|it| it.trashes));
        trashings.try_for_each(|id| self.open(id)?.forget())
    }

    /// Drops what was abandoned before its command started, and then the oldest entries until the
    /// limits hold. One that is in use, or that we cannot read, stays.
    pub fn prune(&self, settings: &Settings, has_grown: bool) -> io::Result<()> {
        let Some(store) = files::if_there(File::open(&self.0))? else { return Ok(()) };
        store.lock()?;
        let ids = self.numbers()?;
        let size = |id: &u64| self.header(*id).map_or(0, |header| header.bytes);
        let mut total: u64 = ids.iter().filter(|_| has_grown).map(size).fold(0, u64::saturating_add);
        let limit = u64::from(settings.undo_max_megabytes) << 20;
        let max_age = i64::from(settings.undo_max_days) * SECONDS_A_DAY;
        let mut within_limits = false;
        for id in ids {
            if self.folder(id).join(BEFORE).exists() {
                let Some(Ok(header)) = (!within_limits).then(|| self.header(id)) else { continue };
                within_limits = total <= limit && header.age() <= max_age;
                if within_limits || self.is_half_undone(id) {
                    continue;
                }
                total = total.saturating_sub(header.bytes);
            }
            self.open(id).ok().map(Entry::forget).transpose()?;
        }
        Ok(())
    }
}
