//! Sets of a request's words, by position.

use std::ops::Range;

/// One bit for each word. A reading is mostly such sets: what it took, and why.
pub type Mask = u128;

pub fn span(range: Range<usize>) -> Mask {
    if range.is_empty() { 0 } else { Mask::MAX >> (Mask::BITS as usize - range.len()) << range.start }
}

pub fn set_of(positions: impl Iterator<Item = usize>) -> Mask {
    positions.fold(0, |mask, at| mask | 1 << at)
}

pub fn positions(mask: Mask) -> impl Iterator<Item = usize> {
    (mask.start()..mask.end()).filter(move |at| mask.has(*at))
}

pub trait Positions {
    fn has(self, at: usize) -> bool;
    /// The first position, and the one after the last.
    fn start(self) -> usize;
    fn end(self) -> usize;
}

impl Positions for Mask {
    fn has(self, at: usize) -> bool {
        at < Self::BITS as usize && self >> at & 1 == 1
    }

    fn start(self) -> usize {
        self.trailing_zeros() as usize
    }

    fn end(self) -> usize {
        (Self::BITS - self.leading_zeros()) as usize
    }
}
