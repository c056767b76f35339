//! A noun phrase as the arguments of `files`.

use super::*;
use crate::builtin::{Audience, Builtin, Call, Flow};
use crate::meaning::{Entry, Files as Chosen, Limit, Moment as When, Order, Reach, Sort as Named, Test};
use crate::registry::Args;

/// So many paths are spelled out even where a shorter line would choose the same.
const FEW: usize = 8;
const SIZE_UNITS: [(u64, &str); 4] = [(1 << 30, "G"), (1 << 20, "M"), (1 << 10, "K"), (1, "")];
const TIME_UNITS: [(u64, &str); 4] = [(365 * 24 * 60, "y"), (24 * 60, "d"), (60, "h"), (1, "min")];

/// The paths that a selection gives now.
pub fn list(files: &Chosen, site: &Site) -> Result<Vec<String>, Unable> {
    if let Some(closed) = files.places.iter().chain(&files.named).find(|path| !site.may_look(path)) {
        return Err(crate::builtin::Obstacle::Closed(site.name(closed)).into());
    }
    let mut command = selector(files, site)?.build()?;
    command.settle(site).map_err(crate::registry::Fault::Invalid)?;
    let mut call = Call { site, audience: Audience::Script, private: &[], notes: Vec::new() };
    let Flow::Files(found) = Builtin::answer_all(&Vec::from_iter(command.builtin()), &mut call)? else {
        return Ok(Vec::new());
    };
    found
        .entries
        .iter()
        .map(|found| site.relative(&found.spot.path()).to_str().map(String::from).ok_or(Unable::NotUtf8))
        .collect()
}

/// Many files that were shown go by the selection that showed them, while it still gives just those.
pub fn spelled_briefly(files: &Chosen, site: &Site) -> Result<Chosen, Unable> {
    let Some(source) = &files.source else { return Ok(files.clone()) };
    let as_set = |paths: &[String]| paths.iter().cloned().collect::<std::collections::BTreeSet<_>>();
    let is_same = || {
        files.named.len() > FEW && list(source, site).is_ok_and(|now| as_set(&now) == as_set(&files.named))
    };
    let merged = files
        .merged()
        .filter(|merged| (files.named.is_empty() || is_same()) && selector(merged, site).is_ok());
    match merged {
        Some(merged) => Ok(merged),
        None if !files.named.is_empty() => Ok(Chosen { source: None, ..files.clone() }),
        None => Ok(Chosen { named: some(list(source, site)?)?, source: None, ..files.clone() }),
    }
}

pub fn some(paths: Vec<String>) -> Result<Vec<String>, Unable> {
    if paths.is_empty() { Err(Unable::NoFiles) } else { Ok(paths) }
}

pub fn selector(files: &Chosen, site: &Site) -> Result<Args, Unable> {
    let files = spelled_briefly(files, site)?;
    if let Some(Limit::AllButFirst(spared)) = files.limit {
        let all = list(&Chosen { limit: None, ..files }, site)?;
        return selector(&Chosen::named(some(all.into_iter().skip(spared as usize).collect())?), site);
    }
    let mut selector =
        Selector { args: Args::selected(&<Files as HasSpec>::SPEC.forms[0]), said: Vec::new() };
    let paths = if files.named.is_empty() { &files.places } else { &files.named };
    let mut stages = Stages(vec![selector.args]);
    stages.feed(paths)?;
    selector.args = stages.0.remove(0);
    let is_about_contents =
        |test: &Test| matches!(test, Test::Larger(_) | Test::Smaller(_) | Test::Contains(_));
    let goes_by_size = files.tests.iter().any(is_about_contents)
        || matches!(files.order, Some(Order::Largest | Order::Smallest));
    let entry = match files.entry {
        Some(Entry::Folder) if goes_by_size => return Err(Unable::FolderContents),
        Some(Entry::Folder) => "folder",
        Some(Entry::Link) => "link",
        Some(Entry::Any) if !goes_by_size => "any",
        None if !files.named.is_empty() && !goes_by_size => "any",
        _ => "file",
    };
    selector.set("--type", entry)?;
    match files.reach {
        _ if !files.named.is_empty() => selector.set("--depth", 0)?,
        Some(Reach::Levels(levels)) => selector.set("--depth", levels)?,
        Some(Reach::Below) => selector.set("--min-depth", 2)?,
        Some(Reach::Deep) | None => {}
    }
    let switches = [("--hidden", files.with_hidden), ("--match-case", files.match_case)];
    switches.iter().filter(|(_, is_on)| *is_on).try_for_each(|(flag, _)| selector.args.apply(&[flag], ""))?;
    if files.tests.iter().any(|it| matches!(it, Test::Contains(_))) && files.tests.iter().any(names_no_text) {
        return Err(Unable::NotText);
    }
    without_what_is_implied(&files.tests).iter().try_for_each(|test| selector.test(test))?;
    if let Some(order) = files.order {
        let orders = [
            (Order::Largest, "largest"),
            (Order::Smallest, "smallest"),
            (Order::Newest, "newest"),
            (Order::Oldest, "oldest"),
        ];
        selector
            .set("--sort", orders.iter().find(|(own, _)| *own == order).map_or("name", |(_, name)| name))?;
    }
    if let Some(Limit::First(limit)) = files.limit {
        selector.set("--limit", limit)?;
    }
    Ok(selector.args)
}

/// Whether a file of this name is a document whose words a search of its bytes would miss.
pub fn hides_its_text(name: &str) -> bool {
    [".pdf", ".docx", ".xlsx"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

pub fn names_no_text(test: &Test) -> bool {
    let kinds =
        ["image", "video", "audio", "archive", "presentation", "ebook"].map(|kind| Named::Kind(kind.into()));
    let is_binary =
        |pattern: &String| hides_its_text(pattern) || kinds.iter().any(|kind| is_of_sort(pattern, kind));
    matches!(test, Test::Is(sorts) if sorts.iter().flat_map(name_patterns).all(|pattern| is_binary(&pattern)))
}

/// "JPG photos" are the JPGs, and of two bounds on one side only the later counts.
fn without_what_is_implied(tests: &[Test]) -> Vec<Test> {
    let takes_in = |wide: &[Named], narrow: &[Named]| {
        let is_within = |sort: &Named| match sort {
            Named::Extension(it) => wide.iter().any(|kind| is_of_sort(&format!("a.{it}"), kind)),
            _ => false,
        };
        wide != narrow && narrow.iter().all(is_within)
    };
    let mut kept: Vec<Test> = Vec::new();
    for test in tests {
        let is_implied = |other: &Test| match (test, other) {
            (Test::Is(wide), Test::Is(narrow)) => takes_in(wide, narrow),
            _ => false,
        };
        if !tests.iter().any(is_implied) && !kept.contains(test) {
            kept.push(test.clone());
        }
    }
    kept
}

/// The largest unit that the amount is a whole number of.
fn in_units(amount: u64, units: &[(u64, &str)]) -> String {
    let whole = units.iter().find(|(unit, _)| amount > 0 && amount.is_multiple_of(*unit)).or(units.last());
    whole.map_or(String::new(), |(unit, name)| format!("{}{name}", amount / unit))
}

struct Selector {
    args: Args,
    /// The matters that a test has settled. `files` would take a second test of one as an alternative.
    said: Vec<&'static str>,
}

impl Selector {
    fn set(&mut self, flag: &str, value: impl ToString) -> Result<(), Unable> {
        Ok(self.args.apply(&[flag, "{}"], &value.to_string())?)
    }

    fn settle(&mut self, matter: &'static str) -> Result<(), Unable> {
        if self.said.contains(&matter) {
            return Err(Unable::Twice(matter));
        }
        self.said.push(matter);
        Ok(())
    }

    fn test(&mut self, test: &Test) -> Result<(), Unable> {
        let (test, holds) = match test {
            Test::Not(test) => (&**test, false),
            test => (test, true),
        };
        let flag = |name: &str| format!("--{}{name}", if holds { "" } else { "not-" });
        let moment = |moment: &When| match moment {
            When::MinutesAgo(minutes) => in_units(*minutes, &TIME_UNITS),
            When::Date(date) => date.clone(),
        };
        let (name, values) = match test {
            Test::Is(sorts) => return self.sorts(sorts, holds),
            Test::Empty => return Ok(self.args.apply(&[&flag("empty")], "")?),
            Test::Contains(texts) => ("contains", texts.clone()),
            Test::Larger(bytes) => ("larger", vec![in_units(*bytes, &SIZE_UNITS)]),
            Test::Smaller(bytes) => ("smaller", vec![in_units(*bytes, &SIZE_UNITS)]),
            Test::Older(when) => ("older", vec![moment(when)]),
            Test::Newer(when) => ("newer", vec![moment(when)]),
            Test::During(period) => ("date", vec![period.clone()]),
            Test::Mode(mode) => ("mode", vec![mode.clone()]),
            Test::Owner(owner) => ("owner", vec![owner.clone()]),
            Test::Inside(_) if holds => return Err(Unable::NoCommand),
            Test::Inside(folder) => ("in", vec![glob::Pattern::escape(folder)]),
            Test::Accessed(_) => return Err(Unable::OnlyListed("when they were last opened")),
            Test::NewerThan(_) => return Err(Unable::OnlyListed("another file's date")),
            Test::Group(_) => return Err(Unable::OnlyListed("their group")),
            Test::Broken | Test::Not(_) => return Err(Unable::OnlyListed("where they link to")),
        };
        if holds {
            self.settle(name)?;
        }
        values.iter().try_for_each(|value| self.set(&flag(name), value))
    }

    /// A first list of kinds goes by `--kind` and `--ext`, and one more list by `--name`.
    fn sorts(&mut self, sorts: &[Named], holds: bool) -> Result<(), Unable> {
        let not = if holds { "" } else { "not-" };
        let by_name =
            holds && (self.said.contains(&"kind") || sorts.iter().any(|sort| matches!(sort, Named::Name(_))));
        if holds {
            self.settle(if by_name { "name" } else { "kind" })?;
        }
        sorts.iter().try_for_each(|sort| match sort {
            Named::Kind(kind) if !by_name => self.set(&format!("--{not}kind"), kind),
            Named::Extension(extension) if !by_name => self.set(&format!("--{not}ext"), extension),
            sort => {
                name_patterns(sort).iter().try_for_each(|pattern| self.set(&format!("--{not}name"), pattern))
            }
        })
    }
}
