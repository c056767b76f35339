//! Keeps long lists of entries within bounds of memory.

/// The most entries that one step may change.
pub const MAX_ENTRIES: usize = 1_000_000;
/// A longer list is counted before it is kept, so that one past the limit never fills the memory.
const KEPT_UNCOUNTED: usize = 1 << 17;

/// A list has passed `MAX_ENTRIES`.
#[derive(Debug, thiserror::Error)]
#[error("More than {MAX_ENTRIES} entries would change. Take a part at a time.")]
pub struct TooMany;

/// A list that `gather` has filled.
pub struct Gathered<T> {
    items: Vec<T>,
    count: usize,
    room: usize,
}

impl<T> Gathered<T> {
    pub fn push(&mut self, item: T) -> Result<(), TooMany> {
        self.count += 1;
        if self.count <= self.room {
            self.items.push(item);
        }
        if self.count > MAX_ENTRIES { Err(TooMany) } else { Ok(()) }
    }
}

/// What `fill` adds to the list that it is given. For a long list it is called a second time.
pub fn gather<T, E>(mut fill: impl FnMut(Gathered<T>) -> Result<Gathered<T>, E>) -> Result<Vec<T>, E> {
    let Gathered { items, count, .. } = fill(Gathered { items: Vec::new(), count: 0, room: KEPT_UNCOUNTED })?;
    if items.len() == count {
        return Ok(items);
    }
    drop(items);
    Ok(fill(Gathered { items: Vec::with_capacity(count), count: 0, room: MAX_ENTRIES })?.items)
}

/// The items in order, with their memory given back on the way, for turning one list into another.
pub fn drain<T>(mut items: Vec<T>) -> impl Iterator<Item = T> {
    const SPARE: usize = 1 << 15;
    items.reverse();
    std::iter::from_fn(move || {
        if items.capacity() - items.len() >= SPARE {
            items.shrink_to_fit();
        }
        items.pop()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(count: usize) -> Result<Vec<usize>, TooMany> {
        gather(|mut list| (0..count).try_for_each(|number| list.push(number)).map(|()| list))
    }

    #[test]
    fn a_list_is_whole_up_to_the_limit_and_refused_past_it() {
        for count in [0, KEPT_UNCOUNTED, KEPT_UNCOUNTED + 1, MAX_ENTRIES] {
            assert!(drain(numbers(count).unwrap()).eq(0..count), "{count}");
        }
        assert!(numbers(MAX_ENTRIES + 1).is_err());
    }
}
