//! What waits between two calls, under a name that cannot be guessed and can be used once.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use uuid::Uuid;

/// Past this many, the oldest makes room.
pub const ROOM: usize = 16;
pub const MINUTES: u64 = 30;

struct Item<T> {
    handle: String,
    since: Instant,
    value: T,
}

/// Holds at most `ROOM` values, each for `MINUTES` or until it is taken.
pub struct Shelf<T>(Mutex<VecDeque<Item<T>>>);

impl<T> Shelf<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Gives the handle.
    pub fn put(&self, value: T) -> String {
        let (mut items, handle) = (self.fresh(), Uuid::new_v4().simple().to_string());
        if items.len() == ROOM {
            items.pop_front();
        }
        items.push_back(Item { handle: handle.clone(), since: Instant::now(), value });
        handle
    }

    pub fn take(&self, handle: &str) -> Option<T> {
        let mut items = self.fresh();
        let at = items.iter().position(|item| item.handle == handle)?;
        items.remove(at).map(|item| item.value)
    }

    fn fresh(&self) -> MutexGuard<'_, VecDeque<Item<T>>> {
        let mut items = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        items.retain(|item| item.since.elapsed() < Duration::from_mins(MINUTES));
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_taken_once_and_the_oldest_makes_room() {
        let shelf = Shelf::new();
        let handles: Vec<String> = (0..=ROOM).map(|number| shelf.put(number)).collect();
        assert_eq!([0, 1, 1, ROOM].map(|at| shelf.take(&handles[at])), [None, Some(1), None, Some(ROOM)]);
    }
}
