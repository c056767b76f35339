//! Sets of a request's words, by position.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

pub const MAX_WORDS: usize = 120;

/// One bit for each word, which is why a request has at most `MAX_WORDS`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Words(u128);

impl Words {
    pub const NONE: Self = Self(0);

    pub fn one(at: usize) -> Self {
        Self(1u128.checked_shl(at as u32).unwrap_or(0))
    }

    pub fn span(range: Range<usize>) -> Self {
        Self(Self::one(range.end).0.wrapping_sub(1)) - Self(Self::one(range.start).0.wrapping_sub(1))
    }

    pub fn has(self, at: usize) -> bool {
        self.touches(Self::one(at))
    }

    pub fn touches(self, other: Self) -> bool {
        (self & other).any()
    }

    pub fn any(self) -> bool {
        self != Self::NONE
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn start(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// The position after the last.
    pub fn end(self) -> usize {
        (u128::BITS - self.0.leading_zeros()) as usize
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (self.start()..self.end()).filter(move |at| self.has(*at))
    }

    pub fn filter(self, keep: impl Fn(usize) -> bool) -> Self {
        self.iter().filter(|at| keep(*at)).map(Self::one).collect()
    }
}

impl BitOr for Words {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Words {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Words {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Words {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Words> for Words {
    fn from_iter<T: IntoIterator<Item = Self>>(sets: T) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
