//! "over 10 MB", "between 1 and 5 GB", "the big ones".

use oterminus_macros::pattern;

use super::{Chunk, Parser, Rule};
use crate::meaning::Test;
use crate::plan::english::slots::amounts;
use crate::plan::english::words::Words;
use crate::text;

const SAYS: &str = "how large";

impl Parser<'_, '_> {
    pub(super) fn size(&mut self, at: usize) -> Option<Chunk> {
        let chunk =
            self.bounded(at).or_else(|| self.between(at)).or_else(|| self.above_or_below_average(at))?;
        self.scan.tolerate(pattern!("size|weigh|big|large|huge|small|tiny|each|say|both|use|space"));
        Some(chunk)
    }

    fn bounded(&self, at: usize) -> Option<Chunk> {
        let sentence = self.scan.sentence;
        let bounds: [Rule<u64>; 4] = [
            (pattern!("at_least {size}", "{size} or|and bigger|up|upwards|plus"), &|bytes| {
                Test::Smaller(bytes).negated()
            }),
            (pattern!("at_most {size}", "{size} or|and smaller|down"), &|bytes| {
                Test::Larger(bytes).negated()
            }),
            (pattern!("bigger than? {size}"), &Test::Larger),
            (pattern!("smaller than? {size}"), &Test::Smaller),
        ];
        let plus = amounts::size(sentence, at).filter(|(_, end)| sentence.lower(end - 1).ends_with('+'));
        let bounded = bounds.iter().find_map(|(patterns, test)| {
            let found = self.scan.at(at, patterns)?;
            Some((vec![test(found.number(0)?)], found.words, SAYS))
        });
        bounded
            .or(plus.map(|(bytes, end)| (vec![Test::Smaller(bytes).negated()], Words::span(at..end), SAYS)))
    }

    fn between(&self, at: usize) -> Option<Chunk> {
        let both = self.scan.at(at, pattern!("between|from {size} and|to {size}"));
        let found =
            both.clone().or_else(|| self.scan.at(at, pattern!("between|from {number} and|to {size}")))?;
        let (low, high) = (found.number(0)?, found.number(1)?);
        // In "between 1 and 5 MB" the first number has the second's unit.
        let second = found.values[1].words.start();
        let digits = self.scan.sentence.lower(second).trim_end_matches(char::is_alphabetic);
        let low = if both.is_some() {
            low
        } else {
            (low as f64 * high as f64 / digits.parse::<f64>().ok()?) as u64
        };
        Some((vec![Test::Smaller(low).negated(), Test::Larger(high).negated()], found.words, SAYS))
    }

    /// Among files that were just shown, the big ones are those above their mean size.
    fn above_or_below_average(&mut self, at: usize) -> Option<Chunk> {
        let sentence = self.scan.sentence;
        let found = self
            .scan
            .at(at, pattern!("big|large|huge|heavy|small|little|tiny|larger|bigger|smaller ones"))?;
        let shown = sentence.referents.files.as_ref().filter(|_| !sentence.is(found.words.end(), "than"))?;
        let paths = crate::packs::list(shown, sentence.site).ok()?;
        let sizes = paths.iter().filter_map(|path| sentence.site.cwd.join(path).symlink_metadata().ok());
        let sizes: Vec<u64> = sizes.filter(|it| it.is_file()).map(|it| it.len()).collect();
        let mean = sizes.iter().sum::<u64>().checked_div(sizes.len() as u64)?;
        let is_small = sentence.is(at, "small|little|tiny|smaller");
        let (word, side) = (sentence.lower(at), if is_small { "under" } else { "over" });
        self.scan
            .warnings
            .push(format!("“{word}” was taken to mean {side} their mean size, {}.", text::size(mean)));
        Some((vec![if is_small { Test::Smaller(mean) } else { Test::Larger(mean) }], Words::one(at), SAYS))
    }
}
