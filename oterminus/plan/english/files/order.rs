//! "the three biggest", "oldest first", "by size", "all but the newest".

use oterminus_macros::pattern;

use super::{Parser, Polarity, Role};
use crate::meaning::{Limit, Order};
use crate::plan::english::matcher::Match;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::words::Words;

const SAYS: &str = "in what order";

impl Parser<'_, '_> {
    pub(super) fn order(&mut self, at: usize) -> Option<()> {
        self.whole_order(at).or_else(|| self.superlative(at)).or_else(|| self.by(at))
    }

    /// "smallest first", "from big to small".
    fn whole_order(&mut self, at: usize) -> Option<()> {
        let found = self.scan.at(
            at,
            pattern!(
                "biggest|smallest|newest|oldest modified? file|ones|entry? first|on_top|at_the_top",
                "from? biggest|smallest|newest|oldest|big|small|bigger|smaller|new|old down|up? to \
                 biggest|smallest|newest|oldest|big|small|bigger|smaller|new|old"
            ),
        )?;
        self.files.order = Some(order_of(self.scan.sentence, found.words)?);
        self.scan.claim(found.words, SAYS);
        self.scan.tolerate(pattern!("sort|chronological|ascending|descending"));
        Some(())
    }

    fn superlative(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let found = self.scan.at(
            at,
            pattern!(
                "first? {number}? biggest|smallest|newest|oldest modified|dated? {number}?",
                "{number}? last {number}? modified|dated",
                "modified|dated last $",
                "use|take most|least"
            ),
        )?;
        // "Last changed in May" and "the last 3 days" are about a time.
        let is_time = sentence.is(
            found.words.end(),
            "in|on|before|after|since|between|bigger|smaller|at_least|today|yesterday|this|last",
        );
        if is_time && found.words.touches(sentence.meaning("last")) && self.head.any() || self.is_superlative
        {
            return None;
        }
        self.files.order = Some(order_of(sentence, found.words).unwrap_or(Order::Newest));
        self.is_superlative = true;
        let is_one_more = sentence.comes_after(at, "and|or|plus") || at > 0 && sentence.tokens[at - 1].pause;
        if let Polarity::Except(except, last) = self.polarity
            && (last.is_none() || is_one_more)
        {
            if found.number(0).is_none() && sentence.is_plural(found.words.end()) {
                return None;
            }
            self.files.limit = Some(Limit::AllButFirst(found.number(0).unwrap_or(1)));
            self.scan.tolerate(pattern!("one|file"));
            self.spend_negation();
            // "Except the newest 2 and keep.txt" goes on with the exceptions.
            let end = found.words.end() + usize::from(sentence.is(found.words.end(), "one|file"));
            if sentence.is(end, "and") && !sentence.is(end + 1, "changing|then") {
                self.polarity = Polarity::Except(except, Some(end));
            }
        } else {
            self.files.limit = found.number(0).map(Limit::First);
        }
        self.scan.claim(found.words, SAYS);
        self.scan.tolerate(pattern!("modified|dated|use|space|disk|size|among|sort"));
        Some(())
    }

    fn by(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let found = self.scan.at(
            at,
            pattern!(
                "by|according_to|in_order_of|in_descending_order_of file? size",
                "by|according_to|in_order_of last? modified? date|time|age|modified modified?",
                "by|according_to name|filename",
                "alphabetical|chronological|chronologically"
            ),
        );
        let found = found.filter(|_| self.role == Role::Question && !sentence.follows(at, "going"))?;
        let says = |meanings: &str| found.words.touches(sentence.meaning(meanings));
        let (usual, other, is_descending) = match () {
            _ if says("size") => (Order::Largest, Order::Smallest, true),
            _ if says("chronological|chronologically") => (Order::Oldest, Order::Newest, false),
            _ if says("name|filename|alphabetical") => (Order::Name, Order::LastName, false),
            _ => (Order::Newest, Order::Oldest, true),
        };
        let turn = self.scan.take(pattern!("ascending", "reverse"));
        let is_turned = |turn: Match| match sentence.text(turn.words).to_lowercase().as_str() {
            word if word.starts_with("revers") => true,
            _ => turn.words.touches(sentence.meaning("ascending")) == is_descending,
        };
        self.files.order.get_or_insert(if turn.is_some_and(is_turned) { other } else { usual });
        // "top 5 by size"
        if let Some(top) = self.scan.take(pattern!("first {number}")) {
            self.files.limit = top.number(0).map(Limit::First);
        }
        self.scan.claim(found.words, SAYS);
        self.scan.tolerate(pattern!("sort"));
        Some(())
    }
}

/// By the first of these words that names one.
fn order_of(sentence: &Sentence, words: Words) -> Option<Order> {
    let orders = [
        ("newest|new", Order::Newest),
        ("oldest|old", Order::Oldest),
        ("biggest|big|bigger|most", Order::Largest),
        ("smallest|small|smaller|least", Order::Smallest),
    ];
    words
        .iter()
        .find_map(|at| orders.iter().find(|(names, _)| sentence.is(at, names)).map(|(_, order)| *order))
}
