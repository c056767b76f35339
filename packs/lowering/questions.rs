//! A question about files. `files` answers most. `ls` lists one folder, `du` knows a folder's size,
//! and `find` has a few tests of its own.

use super::*;
use crate::meaning::{Answer, Entry, Files as Chosen, Limit, Moment as When, Op, Order, Reach, Test, Unit};
use crate::registry::Args;

pub fn question(files: &Chosen, answer: Answer, site: &Site) -> Result<Vec<Args>, Unable> {
    let is_own = files.named.is_empty() && files.source.is_none();
    let is_flat = is_own && files.tests.is_empty() && files.reach_of(answer) == Reach::OWN;
    let is_listing = is_flat && files.limit.is_none() && matches!(answer, Answer::Names | Answer::Details);
    let is_by_size = matches!(files.order, Some(Order::Largest | Order::Smallest));
    // "The files in docs" is how people ask for its entries. "Only the files" says how deep.
    let entry = files.entry.filter(|entry| *entry != Entry::File || !is_listing || files.reach.is_some());
    let files = &Chosen { reach: is_own.then(|| files.reach_of(answer)), entry, ..files.clone() };
    let is_by_size = is_by_size && !(is_listing && entry.is_none() && answer == Answer::Names);
    let mut stages = Stages::default();
    match files.entry {
        Some(Entry::Folder)
            if is_own && (is_by_size || answer == Answer::Details) && files.tests.is_empty() =>
        {
            stages.measure(files)?
        }
        Some(Entry::Any) | None
            if is_by_size
                && is_own
                && files.tests.is_empty()
                && (files.limit.is_some() || answer == Answer::Details)
                && files.reach == Some(Reach::OWN) =>
        {
            stages.measure(files)?
        }
        Some(Entry::Any) | None if is_listing => stages.listing(files, answer, &files.places)?,
        _ if answer == Answer::Details => {
            let paths = some(list(files, site)?)?;
            stages.listing(&Chosen { with_hidden: false, ..files.clone() }, answer, &paths)?;
            stages.0[0].apply(&["-d"], "")?;
        }
        _ => match selector(files, site) {
            Err(Unable::OnlyListed(_)) if is_own && files.order.is_none() && answer != Answer::TotalSize => {
                stages.find(files, answer)?
            }
            args => {
                let mut args = args?;
                let summaries = [(Answer::Count, "--count"), (Answer::TotalSize, "--total")];
                summaries
                    .iter()
                    .filter(|(own, _)| *own == answer)
                    .try_for_each(|(_, flag)| args.apply(&[flag], ""))?;
                stages.0.push(args);
                if files.order == Some(Order::LastName) && answer == Answer::Names {
                    stages.op(&Op::Reversed)?;
                }
            }
        },
    }
    Ok(stages.0)
}

impl Stages {
    fn listing(&mut self, files: &Chosen, answer: Answer, paths: &[String]) -> Result<(), Unable> {
        let is = |orders: [Order; 2]| files.order.is_some_and(|order| orders.contains(&order));
        let (by_size, by_time) = (is([Order::Largest, Order::Smallest]), is([Order::Newest, Order::Oldest]));
        self.start(Role::List, "")?;
        self.switch([
            (Role::ListLong, answer == Answer::Details || by_size || by_time),
            (Role::ListHidden, files.with_hidden),
            (Role::ListBySize, by_size),
            (Role::ListByTime, by_time),
            (
                Role::ListReversed,
                is([Order::Smallest, Order::Oldest]) || files.order == Some(Order::LastName),
            ),
        ])?;
        self.feed(if paths == ["."] { &[] } else { paths })
    }

    /// A folder's size is that of all that it holds, so each entry is measured.
    fn measure(&mut self, files: &Chosen) -> Result<(), Unable> {
        if files.places.len() > 1 {
            return Err(Unable::Twice("place"));
        }
        self.start(Role::Measure, "")?;
        self.feed(&files.places)?;
        self.switch([
            (Role::MeasureFolders, files.entry == Some(Entry::Folder)),
            (Role::MeasureSmallest, files.order == Some(Order::Smallest)),
        ])?;
        match files.limit {
            Some(Limit::First(limit)) => self.add(Role::MeasureFirst, limit),
            _ => Ok(()),
        }
    }

    fn find(&mut self, files: &Chosen, answer: Answer) -> Result<(), Unable> {
        self.start(Role::Select, "")?;
        self.feed(&files.places)?;
        if let Some(Reach::Levels(levels)) = files.reach {
            self.add(Role::MaxDepth, levels)?;
        }
        let is = |entry| files.entry == Some(entry);
        self.switch([
            (Role::IsFile, is(Entry::File)),
            (Role::IsFolder, is(Entry::Folder)),
            (Role::IsLink, is(Entry::Link)),
        ])?;
        files.tests.iter().try_for_each(|test| self.find_test(test))?;
        if answer == Answer::Count { self.op(&Op::Total(vec![Unit::Lines])) } else { Ok(()) }
    }

    fn find_test(&mut self, test: &Test) -> Result<(), Unable> {
        match test {
            Test::Not(test) => self.add(Role::Not, "").and_then(|()| self.find_test(test)),
            Test::Is(sorts) => {
                for (index, pattern) in sorts.iter().flat_map(name_patterns).enumerate() {
                    self.add(if index == 0 { Role::Open } else { Role::Or }, "")?;
                    self.add(Role::NamedAnyCase, pattern)?;
                }
                self.add(Role::Close, "")
            }
            Test::Larger(bytes) => self.add(Role::SizeInBytes, format!("+{bytes}c")),
            Test::Smaller(bytes) => self.add(Role::SizeInBytes, format!("-{bytes}c")),
            Test::Older(When::MinutesAgo(minutes)) => self.add(Role::ModifiedMinutes, format!("+{minutes}")),
            Test::Newer(When::MinutesAgo(minutes)) => self.add(Role::ModifiedMinutes, format!("-{minutes}")),
            Test::Accessed(minutes) => self.add(Role::AccessedMinutes, format!("-{minutes}")),
            Test::NewerThan(path) => self.add(Role::NewerThan, path),
            Test::Owner(owner) if owner != "me" => self.add(Role::OwnedBy, owner),
            Test::Group(group) => self.add(Role::InGroup, group),
            Test::Empty => self.add(Role::IsEmpty, ""),
            Test::Broken => self.add(Role::IsBrokenLink, ""),
            Test::Inside(folder) => self.add(Role::PathMatches, format!("*/{folder}/*")),
            _ => Err(Unable::Twice("state")),
        }
    }
}
