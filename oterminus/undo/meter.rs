//! Counts work for whoever shows progress: one for each entry, and one more for each piece copied.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::validate::disk::State;

/// How much is copied between two reports, and two looks for Ctrl-C.
pub const PIECE: u64 = 1 << 20;

pub struct Meter {
    report: fn(usize, usize),
    done: AtomicUsize,
    total: usize,
}

pub fn weight(copied: Option<&State>) -> usize {
    1 + copied.map_or(0, |state| state.size / PIECE) as usize
}

impl Meter {
    pub fn new(report: fn(usize, usize), weights: impl Iterator<Item = usize>) -> Self {
        Self { report, done: AtomicUsize::new(0), total: weights.fold(0, usize::saturating_add) }
    }

    pub fn add(&self, work: usize) {
        (self.report)(self.done.fetch_add(work, Relaxed), self.total);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        (self.report)(self.total, self.total);
    }
}
