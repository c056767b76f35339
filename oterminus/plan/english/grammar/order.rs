//! The order that files are wanted in: "the three biggest", or "by date, oldest first".

use oterminus_macros::pattern;

use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::words::{Mask, positions};
use crate::registry::Pattern;

/// How many "the biggest files" are.
const SEVERAL: u64 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    All,
    /// Only those at the top. Their noun says whether that is one or several.
    Top,
    First(u64),
}

pub struct Order {
    pub by_size: bool,
    /// Biggest or newest first.
    pub descending: bool,
    pub limit: Limit,
    pub words: Mask,
}

/// One end of a scale: the words for a list that starts there, and for what is there.
struct End {
    by_size: bool,
    descending: bool,
    first: &'static [Pattern],
    most: &'static [Pattern],
}

const ENDS: [End; 4] = [
    End {
        by_size: true,
        descending: true,
        first: pattern!(
            "biggest|big|large|bigger first|to_smallest|to_small|to_smaller|on_top|at_the_top|\
                down_to_smallest",
            "smallest last|at_the_bottom"
        ),
        most: pattern!("biggest", "most .. space|size|disk|byte", "use most"),
    },
    End {
        by_size: true,
        descending: false,
        first: pattern!(
            "smallest|small|smaller first|to_biggest|to_bigger|to_big|to_large|on_top|at_the_top",
            "biggest last|at_the_bottom"
        ),
        most: pattern!("smallest", "least .. space|size|disk"),
    },
    End {
        by_size: false,
        descending: true,
        first: pattern!(
            "newest|new|recent|newer modified? file|one? first|to_oldest|to_older|to_old|on_top|at_the_top",
            "oldest last|at_the_bottom"
        ),
        most: pattern!(
            "newest",
            "last {number}? modified|added|created|downloaded, !by_last, !when, !time, !date",
            "modified|added|downloaded last, !by_last",
            "last {number}? file .. modified|added|downloaded"
        ),
    },
    End {
        by_size: false,
        descending: false,
        first: pattern!(
            "oldest|old|older modified? file|one? first|to_newest|to_newer|to_new|on_top|at_the_top",
            "newest last|at_the_bottom"
        ),
        most: pattern!("oldest", "longest, modified|untouched"),
    },
];

impl Order {
    pub fn read(reading: &mut Reading) -> Option<Self> {
        // "Big files" names no size, so the biggest are only offered.
        if let Some(found) = reading.peek(pattern!("big|large|huge|heavy|massive"))
            && !reading.says(pattern!("{size}", "first|to|how|biggest|smallest|sort"))
        {
            reading.taken |= found.words;
            reading.is_doubtful = true;
            return Some(Self {
                by_size: true,
                descending: true,
                limit: Limit::First(SEVERAL),
                words: found.words,
            });
        }
        let at = |end: &End, found: Match, limit| {
            let limit = found.number(0).map_or(limit, |number| Limit::First(number.max(1)));
            Self { by_size: end.by_size, descending: end.descending, limit, words: found.words }
        };
        let mut order = ENDS
            .iter()
            .find_map(|end| Some(at(end, reading.take(end.first)?, Limit::All)))
            .or_else(|| ENDS.iter().find_map(|end| Some(at(end, reading.take(end.most)?, Limit::Top))))
            .or_else(|| Self::by_key(reading))?;
        // "the 5 newest, newest first"
        let end =
            ENDS.iter().find(|end| (end.by_size, end.descending) == (order.by_size, order.descending))?;
        reading.take(end.most);
        if !matches!(order.limit, Limit::First(_))
            && let Some(found) = reading.take(pattern!("first? {number}, !which_one, !the_one"))
        {
            order.limit = Limit::First(found.number(0)?.max(1));
            order.words |= found.words;
        }
        reading.tolerate(pattern!(
            "chronological|chronologically|sort|first|reverse|ascending|according_to|top"
        ));
        reading.tolerate(if order.by_size {
            pattern!("size|space|use|disk|byte|big|contain")
        } else {
            pattern!("last|modified|date|time|age|added|created|downloaded|recent|download")
        });
        Some(order)
    }

    /// "by size", "in chronological order".
    fn by_key(reading: &mut Reading) -> Option<Self> {
        let size = pattern!(
            "by|according_to|on file|total|disk|increasing|decreasing? size|space|use",
            "sort of size",
            "size sort"
        );
        let time = pattern!(
            "by|according_to|of|on when? last? modified|date|time|age|recency, sort|by",
            "chronological|chronologically"
        );
        let (by_size, found) = [(true, size), (false, time)]
            .into_iter()
            .find_map(|(by_size, key)| Some((by_size, reading.take(key)?)))?;
        let ascending = reading
            .flag(pattern!("ascending|reversed|reverse_order|in_reverse, !descending|decreasing|desc"));
        Some(Self { by_size, descending: ascending == 0, limit: Limit::All, words: found.words })
    }

    /// Decides how many are meant, from the words for what is ranked.
    pub fn settle_limit(&mut self, reading: &Reading, nouns: Mask) {
        if self.limit == Limit::Top {
            let is_plural = |at: usize| {
                reading.sentence.tokens[at].lower.strip_suffix('s').is_some_and(|stem| stem.len() > 2)
            };
            let is_open = nouns == 0 && !reading.says(pattern!("one|biggest|smallest|newest|oldest, !use"));
            let are_several =
                (is_open || positions(nouns).any(is_plural)) && !reading.says(pattern!("which of|one"));
            self.limit = Limit::First(if are_several { SEVERAL } else { 1 });
        }
    }
}
