//! "older than a month", "changed today", "from before March 2024".

use oterminus_macros::pattern;

use super::{Chunk, Parser, Polarity, Rule};
use crate::meaning::{Moment, Test};
use crate::plan::english::slots::amounts::{self, DAY};
use crate::plan::english::slots::dates::{self, Period};
use crate::plan::english::words::Words;

const WEEK: u64 = 7 * DAY;

type Age = (Vec<Test>, Words);

impl Parser<'_, '_> {
    pub(super) fn age(&mut self, at: usize) -> Option<Chunk> {
        let sentence = self.scan.sentence;
        let (mut tests, words) = self.dated(at).or_else(|| self.aged(at)).or_else(|| self.compared(at))?;
        let clause =
            (Words::span(0..at) & self.scan.free()).iter().rev().take_while(|it| !sentence.tokens[*it].pause);
        if let Some(verb) = clause.into_iter().find(|it| sentence.is(*it, "access")) {
            tests = match tests[..] {
                [Test::Newer(Moment::MinutesAgo(minutes))] => vec![Test::Accessed(minutes)],
                [Test::Older(Moment::MinutesAgo(minutes))] => vec![Test::Accessed(minutes).negated()],
                _ => return None,
            };
            self.scan.taken |= Words::one(verb);
        }
        if self.scan.peek(pattern!("created|taken|made|shot|used")).is_some() {
            self.scan.warnings.push("A file's date here is when it was last changed.".into());
        }
        self.scan.tolerate(pattern!(
            "going? by|based_on modified date|time",
            "modified|dated|last|date|timestamp|age|old|ago|stale|recent|new|both|anyone|someone"
        ));
        Some((tests, words, "how old"))
    }

    fn aged(&mut self, at: usize) -> Option<Age> {
        let sentence = self.scan.sentence;
        let ago = |minutes| Moment::MinutesAgo(minutes);
        // "Not changed in over a year" and "here for over a year" say the same.
        if let Some(found) = self
            .scan
            .at(at, pattern!("in|for bigger|at_least than? {duration}", "in|for {duration} or bigger|longer"))
        {
            if matches!(self.polarity, Polarity::Not(_)) {
                self.spend_negation();
            }
            return Some((vec![Test::Older(ago(found.number(0)?))], found.words));
        }
        let ages: [Rule<Moment>; 2] = [
            (
                pattern!(
                    "older|earlier|longer|bigger|at_least than? {duration} old|ago?",
                    "{duration} old? or|and bigger|older|longer old|ago?",
                    "{duration} old",
                    "before {duration} ago"
                ),
                &Test::Older,
            ),
            (
                pattern!(
                    "newer|younger|smaller|at_most|more_recent than? {duration} old|ago?",
                    "in|during|from|over|for|of|since? last|past|previous|recent {duration}",
                    "in|during smaller? than? {duration}",
                    "since {duration} ago"
                ),
                &Test::Newer,
            ),
        ];
        let negated =
            self.scan.at(at, pattern!("for {duration}")).filter(|_| self.polarity != Polarity::Plain);
        let (found, test) = negated.map(|found| (found, ages[1].1)).or_else(|| {
            ages.iter().find_map(|(patterns, test)| Some((self.scan.at(at, patterns)?, *test)))
        })?;
        // "In two hours" is a time to come, unless something was or was not changed in them.
        let is_to_come = sentence.lower(at) == "in"
            && (found.words - found.slots).count() == 1
            && self.polarity == Polarity::Plain
            && !sentence.comes_after(at, "modified|dated|access");
        (!is_to_come).then_some((vec![test(ago(found.number(0)?))], found.words))
    }

    fn dated(&self, at: usize) -> Option<Age> {
        let sentence = self.scan.sentence;
        let period = |at| {
            dates::period(sentence, at)
                .filter(|(_, end)| (Words::span(at..*end) - self.scan.free()).count() == 0)
        };
        let since = |period: Period| Test::Newer(Moment::Date(period.text()));
        let until = |period: Period| Test::Older(Moment::Date(period.day_after()));
        if let Some(found) = self.scan.at(at, pattern!("from|in|during? this_week")) {
            return Some((vec![Test::Newer(Moment::MinutesAgo(WEEK))], found.words));
        }
        if let Some((first, joint)) = period(at + 1).filter(|_| sentence.is(at, "between|from"))
            && let Some((last, end)) = period(joint + 1).filter(|_| {
                sentence.is(joint, "to|through|until")
                    || sentence.is(at, "between") && sentence.is(joint, "and")
            })
        {
            return Some((vec![since(first), until(last)], Words::span(at..end)));
        }
        let bounds: [Rule<Period>; 5] = [
            (pattern!("before|prior_to|older_than|earlier_than|predate year?"), &|it| since(it).negated()),
            (pattern!("after|newer_than|later_than"), &|it| until(it).negated()),
            (pattern!("since"), &since),
            (pattern!("until|up_to"), &until),
            (pattern!("in|on|from|of|during|dated year?"), &|it| Test::During(it.text())),
        ];
        let introduced =
            bounds.iter().find_map(|(words, test)| Some((self.scan.at(at, words)?.words.end(), *test)));
        let is_relative = sentence.is(at, "today|yesterday|this|last");
        let (start, test) = introduced.or(is_relative.then_some((at, bounds[4].1)))?;
        let start = start + usize::from(sentence.lower(start) == "the" && period(start + 1).is_some());
        // "In 2021" is a folder, if there is one and nothing was changed "in 2021".
        let is_folder = sentence.place(start).is_some_and(|place| sentence.site.is_folder(&place.path));
        let (period, end) = period(start).filter(|_| {
            !is_folder || !sentence.is(at, "in|from|of") || sentence.comes_after(at, "modified|dated")
        })?;
        Some(match sentence.lower(end + 1) {
            "earlier" | "before" | "older" if sentence.is(end, "or|and") => {
                (vec![until(period)], Words::span(at..end + 2))
            }
            "later" | "after" | "newer" if sentence.is(end, "or|and") => {
                (vec![since(period)], Words::span(at..end + 2))
            }
            _ => (vec![test(period)], Words::span(at..end)),
        })
    }

    /// "newer than todo.txt", and "older than that" after a length of time.
    fn compared(&mut self, at: usize) -> Option<Age> {
        let sentence = self.scan.sentence;
        if let Some(found) = self.scan.at(at, pattern!("older than that")) {
            let (start, (minutes, end)) =
                (0..at).find_map(|at| Some((at, amounts::duration(sentence, at)?)))?;
            return Some((
                vec![Test::Older(Moment::MinutesAgo(minutes))],
                found.words | Words::span(start..end),
            ));
        }
        let found = self.scan.at(
            at,
            pattern!("newer|older|more_recent|more_recently than {file}", "after|since|before {file}"),
        )?;
        let test = Test::NewerThan(found.text());
        Some((vec![if sentence.is(at, "older|before") { test.negated() } else { test }], found.words))
    }
}
