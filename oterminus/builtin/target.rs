//! Finds each new entry a name that nothing else has.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use super::obstacle::Obstacle;
use crate::disk::{Spot, State};
use crate::site::Site;
use crate::text;

/// The longest name that common file systems take, in bytes.
const MAX_NAME: usize = 255;
/// How many taken names a refusal lists.
const NAMED: usize = 5;

/// What to do about a name that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clash {
    Skip,
    Number,
    Overwrite,
}

/// Where a new entry may go. Only `Edits::claim` makes one.
pub struct Target {
    pub(super) spot: Spot,
    /// What gives way to it.
    pub(super) displaced: Option<State>,
}

impl Target {
    pub fn spot(&self) -> &Spot {
        &self.spot
    }
}

/// The names that one step's edits have claimed, and a tally of the clashes.
#[derive(Default)]
pub(super) struct Targets {
    claimed: HashSet<Spot>,
    /// Names that are taken now, by entries that will have left them.
    pub vacated: HashSet<Spot>,
    /// The last number that each name was given, so that many namesakes take linear time.
    numbers: HashMap<Spot, usize>,
    /// The first few names that are taken with no word on what to do, and how many there are.
    refused: (Vec<String>, usize),
    pub skipped: usize,
    pub numbered: usize,
}

impl Targets {
    pub fn reserve(&mut self, count: usize) {
        self.claimed.reserve(count);
    }

    /// `None` if the entry is left out. `is_bare` says that the folder is new, and so holds nothing.
    pub fn claim(
        &mut self,
        wanted: Spot,
        clash: Option<Clash>,
        is_bare: bool,
        site: &Site,
    ) -> Result<Option<Target>, Obstacle> {
        let there = self.occupant(&wanted, is_bare, site)?;
        let is_claimed = !self.claimed.insert(wanted.clone());
        if there.is_none() && !is_claimed {
            return Ok(Some(Target { spot: wanted, displaced: None }));
        }
        match clash {
            None => {
                let (names, count) = &mut self.refused;
                let why = if there.is_some() { "exists already" } else { "is wanted for more than one file" };
                names.extend((names.len() < NAMED).then(|| format!("{} {why}", site.name(wanted.path()))));
                *count += 1;
                Ok(None)
            }
            Some(Clash::Skip) => {
                self.skipped += 1;
                Ok(None)
            }
            Some(Clash::Overwrite) if is_claimed => Err(Obstacle::SameTarget(site.name(wanted.path()))),
            Some(Clash::Overwrite) if there.as_ref().is_some_and(State::is_folder) => {
                Err(Obstacle::IsAFolder(site.name(wanted.path())))
            }
            Some(Clash::Overwrite) => Ok(Some(Target { spot: wanted, displaced: there })),
            Some(Clash::Number) => {
                self.numbered += 1;
                Ok(Some(Target { spot: self.any_free(wanted, is_bare, site)?, displaced: None }))
            }
        }
    }

    /// Claims the name with the first number that makes it free.
    pub fn any_free(&mut self, name: Spot, is_bare: bool, site: &Site) -> Result<Spot, Obstacle> {
        let mut number = self.numbers.get(&name).copied().unwrap_or(1);
        loop {
            number += 1;
            let spot = name.renamed(numbered(name.name(), number));
            if self.occupant(&spot, is_bare, site)?.is_none() && self.claimed.insert(spot.clone()) {
                self.numbers.insert(name, number);
                return Ok(spot);
            }
        }
    }

    fn occupant(&self, spot: &Spot, is_bare: bool, site: &Site) -> Result<Option<State>, Obstacle> {
        match spot.path() {
            path if spot.name().len() > MAX_NAME => Err(Obstacle::LongName(site.name(path))),
            _ if is_bare || self.vacated.contains(spot) => Ok(None),
            path => site.disk.state(&path).map_err(Obstacle::at(&path, site)),
        }
    }

    pub fn check(&self) -> Result<(), Obstacle> {
        match &self.refused {
            (_, 0) => Ok(()),
            (names, count) if *count == names.len() => Err(Obstacle::Taken(names.join("; "))),
            (names, count) => {
                let more = text::count(count - names.len(), "more name");
                Err(Obstacle::Taken(format!("{}; and so with {more}", names.join("; "))))
            }
        }
    }
}

/// `report (2).pdf`, and `backup (2).tar.gz`.
fn numbered(name: &OsStr, number: usize) -> OsString {
    let (stem, ending) = stem_and_ending(name.as_bytes());
    OsStr::from_bytes(&[stem, format!(" ({number})").as_bytes(), ending].concat()).into()
}

/// `report` and `.pdf`, or `backup` and `.tar.gz`. `.profile` has no ending, and nor has `Dr. No`.
pub fn stem_and_ending(name: &[u8]) -> (&[u8], &[u8]) {
    let dot =
        name.iter().rposition(|byte| *byte == b'.').filter(|at| *at > 0 && !name[*at..].contains(&b' '));
    let Some(dot) = dot else { return (name, b"") };
    name.split_at(name[..dot].strip_suffix(b".tar").filter(|it| !it.is_empty()).map_or(dot, <[u8]>::len))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_goes_before_the_whole_ending() {
        let names =
            ["a.pdf", "a.b.tar.gz", ".profile", "README"].map(|name| super::numbered(name.as_ref(), 2));
        assert_eq!(names, ["a (2).pdf", "a.b (2).tar.gz", ".profile (2)", "README (2)"]);
    }
}
