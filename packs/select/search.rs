//! How `files` is answered: a walk, with each entry put to the sieve.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::*;
use crate::agent::Agent;
use crate::builtin::{Audience, Call, Flow, Found, Obstacle, Query, Scope, Selection, Trash};
use crate::disk::{self, Folders, Gathered, MAX_ENTRIES, Sighting, TooMany, Type, Visitor};
use crate::text;

/// How far the look goes for matches that a depth leaves out.
const GLANCE: usize = 20_000;

#[derive(Debug, thiserror::Error)]
enum SearchError {
    #[error("More than {MAX_ENTRIES} entries match. Narrow the tests, or use `--count` or `--limit`.")]
    TooManyToList,
    #[error("{0} is inside `.git`, which no change to a selection enters.")]
    InsideGit(String),
}

/// What is kept of the matches.
enum Basket {
    /// Only their number and size.
    Nothing,
    All(Gathered<Found>),
    /// Enough to give the first so many.
    First(Vec<Found>, usize, Ranking),
}

enum Halt {
    TooMany,
    Unknown(PathBuf),
}

struct Search {
    sieve: Arc<Sieve>,
    depths: RangeInclusive<usize>,
    takes_hidden: bool,
    private: Vec<PathBuf>,
    agent: Option<Arc<Agent>>,
    /// These are tested by name, and so not again when the walk meets them.
    named: HashSet<PathBuf>,
    /// How many entries it may look at.
    budget: Option<usize>,
    basket: Mutex<(Basket, Folders)>,
    keeps: bool,
    halt: OnceLock<Halt>,
    seen: AtomicUsize,
    taken: AtomicUsize,
    bytes: AtomicU64,
    left: AtomicUsize,
    hidden: AtomicUsize,
    secrets: AtomicUsize,
    unreadable: AtomicUsize,
}

impl Search {
    fn test(&self, entry: &Sighting, is_hidden: bool) {
        match self.sieve.sift(entry, entry.path.file_name().unwrap_or_default()) {
            // One store is enough, and spares the cores a fight over this count.
            Sifted::Left if self.left.load(Relaxed) == 0 => self.left.store(1, Relaxed),
            Sifted::Left => {}
            Sifted::Unreadable => self.shut_out(),
            Sifted::Taken(_) | Sifted::Unknown if is_hidden => _ = self.hidden.fetch_add(1, Relaxed),
            Sifted::Unknown => _ = self.halt.set(Halt::Unknown(entry.path.into())),
            Sifted::Taken(state) => {
                self.taken.fetch_add(1, Relaxed);
                self.bytes.fetch_add(state.as_ref().map_or(0, |state| state.size), Relaxed);
                match self.keeps.then(|| state.or_else(|| entry.state())) {
                    Some(Some(state)) => self.keep(entry, state),
                    Some(None) => self.shut_out(),
                    None => {}
                }
            }
        }
    }

    fn keep(&self, entry: &Sighting, state: disk::State) {
        let (basket, folders) = &mut *self.basket.lock().unwrap_or_else(PoisonError::into_inner);
        let found = Found { spot: folders.spot(entry.path), state };
        match basket {
            Basket::Nothing => {}
            Basket::All(all) => all.push(found).unwrap_or_else(|TooMany| _ = self.halt.set(Halt::TooMany)),
            Basket::First(first, limit, order) => {
                first.push(found);
                if first.len() > 2 * *limit {
                    first.select_nth_unstable_by(*limit, |one, other| order.compare(one, other));
                    first.truncate(*limit);
                }
            }
        }
    }
}

impl Visitor for Search {
    fn visit(&self, entry: &Sighting) -> bool {
        let name = entry.path.file_name().unwrap_or_default();
        let is_dotted = name.as_encoded_bytes().starts_with(b".");
        if self.budget.is_some() {
            self.seen.fetch_add(1, Relaxed);
        }
        if is_dotted && (name == ".git" || Trash::is_named(name))
            || self.private.iter().any(|own| own.as_os_str() == entry.path.as_os_str())
            || entry.kind == Type::Folder && self.sieve.skips_folder(name)
        {
            return false;
        }
        // It is not put to the tests, whose answer would tell what it holds.
        if self.agent.as_ref().is_some_and(|agent| agent.is_denied_name(name)) {
            self.secrets.fetch_add(1, Relaxed);
            return false;
        }
        let is_hidden = is_dotted && !self.takes_hidden;
        if self.sieve.seeks(entry.kind)
            && self.depths.contains(&entry.depth)
            && !self.named.contains(entry.path)
        {
            self.test(entry, is_hidden && !self.sieve.names_hidden(name));
        }
        !is_hidden && entry.depth < *self.depths.end()
    }

    fn shut_out(&self) {
        self.unreadable.fetch_add(1, Relaxed);
    }

    fn has_enough(&self) -> bool {
        self.halt.get().is_some() || self.budget.is_some_and(|budget| self.seen.load(Relaxed) > budget)
    }
}

impl Ranking {
    fn compare(self, one: &Found, other: &Found) -> Ordering {
        let (left, right) = (&one.state, &other.state);
        let first = match self {
            Self::Name => Ordering::Equal,
            Self::Largest => right.size.cmp(&left.size),
            Self::Smallest => left.size.cmp(&right.size),
            Self::Newest => right.modified.cmp(&left.modified),
            Self::Oldest => left.modified.cmp(&right.modified),
        };
        first.then_with(|| one.spot.cmp(&other.spot))
    }
}

/// One answer in the making.
struct Inquiry<'a> {
    files: &'a Files,
    call: &'a Call<'a>,
    sieve: Arc<Sieve>,
    /// The places that are walked, and those that are tested themselves.
    starts: Vec<PathBuf>,
    named: Vec<Found>,
}

impl<'a> Inquiry<'a> {
    fn new(files: &'a Files, call: &'a Call) -> Result<Self, Obstacle> {
        let site = call.site;
        let (mut starts, mut named, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for written in files.places.iter().map(|place| site.cwd.join(&place.0)) {
            let is_walked =
                files.depth.as_ref().is_none_or(|depth| depth.0 > 0) && site.disk.is_folder(&written);
            let path =
                if is_walked { site.disk.resolve(&written) } else { site.disk.resolve_entry(&written) };
            if call.audience == Audience::Change && path.iter().any(|part| part == ".git") {
                return Err(Obstacle::own(SearchError::InsideGit(site.name(path))));
            }
            if seen.insert(path.clone()) {
                (if is_walked { &mut starts } else { &mut named }).push(path);
            }
        }
        if files.min_depth.as_ref().is_some_and(|depth| depth.0 == 0) {
            named.extend(starts.iter().cloned());
        }
        let named = Selection::named(named.into_iter(), site)?.entries;
        Ok(Self { files, call, sieve: Arc::new(Sieve::new(files, site)?), starts, named })
    }

    fn search(
        &self,
        basket: Basket,
        depths: RangeInclusive<usize>,
        budget: Option<usize>,
    ) -> Result<Search, Obstacle> {
        let site = self.call.site;
        let search = Search {
            sieve: Arc::clone(&self.sieve),
            depths,
            takes_hidden: self.files.hidden,
            private: self.call.private.into(),
            agent: site.agent.clone(),
            named: self.named.iter().map(|found| found.spot.path()).collect(),
            budget,
            keeps: !matches!(basket, Basket::Nothing),
            basket: Mutex::new((basket, Folders::default())),
            halt: OnceLock::new(),
            seen: 0.into(),
            taken: 0.into(),
            bytes: 0.into(),
            left: 0.into(),
            hidden: 0.into(),
            secrets: 0.into(),
            unreadable: 0.into(),
        };
        for found in self.named.iter().filter(|found| budget.is_none() && self.sieve.seeks(found.state.kind))
        {
            search.test(&Sighting::of(&found.spot.path(), &found.state, 0), false);
        }
        let search = disk::walk(&site.disk, &self.starts, search, &site.watch)
            .map_err(Obstacle::at(&site.cwd, site))?;
        match search.halt.get() {
            Some(Halt::Unknown(path)) if budget.is_none() => Err(Obstacle::Unforeseeable(site.name(path))),
            Some(Halt::TooMany) if self.call.audience == Audience::Change => Err(TooMany.into()),
            Some(Halt::TooMany) => Err(Obstacle::own(SearchError::TooManyToList)),
            _ => Ok(search),
        }
    }

    fn depths(&self) -> RangeInclusive<usize> {
        let (least, most) = (self.files.min_depth.as_ref(), self.files.depth.as_ref());
        least.map_or(1, |it| it.0 as usize)..=most.map_or(usize::MAX, |it| it.0 as usize)
    }

    /// The search, and the matches if they are needed.
    fn matches(&self) -> Result<(Search, Vec<Found>), Obstacle> {
        let order = self.files.sort.unwrap_or(Ranking::Name);
        let empty = |search: &mut Search| {
            std::mem::replace(
                &mut search.basket.get_mut().unwrap_or_else(PoisonError::into_inner).0,
                Basket::Nothing,
            )
        };
        let (mut last, mut entries) = (None, Vec::new());
        if let Some(limit) = self.files.limit.as_ref().map(|limit| limit.0 as usize) {
            let search =
                last.insert(self.search(Basket::First(Vec::new(), limit, order), self.depths(), None)?);
            if let Basket::First(first, ..) = empty(search) {
                entries = first;
            }
        } else if !self.files.count && !self.files.total {
            entries = disk::gather(|all| {
                match empty(last.insert(self.search(Basket::All(all), self.depths(), None)?)) {
                    Basket::All(all) => Ok(all),
                    _ => Err(Obstacle::NoChange(Vec::new())),
                }
            })?;
        }
        entries.sort_unstable_by(|one, other| order.compare(one, other));
        entries.truncate(self.files.limit.as_ref().map_or(usize::MAX, |limit| limit.0 as usize));
        Ok((last.map_or_else(|| self.search(Basket::Nothing, self.depths(), None), Ok)?, entries))
    }

    /// What a person might have thought was included.
    fn omissions(&self, search: &Search) -> Result<Vec<String>, Obstacle> {
        let matches = |count: usize| format!("{count} {}", if count == 1 { "match" } else { "matches" });
        let (hidden, unreadable) = (search.hidden.load(Relaxed), search.unreadable.load(Relaxed));
        let mut notes = Vec::new();
        notes.extend(
            (hidden > 0)
                .then(|| format!("Left out, as hidden: {}. `files --hidden` takes such.", matches(hidden))),
        );
        notes.extend(
            (unreadable > 0).then(|| format!("{} could not be read.", text::count(unreadable, "place"))),
        );
        if let secrets @ 1.. = search.secrets.load(Relaxed) {
            notes.push(format!("Passed over, as likely to hold secrets: {}.", text::count(secrets, "name")));
        }
        if let Some(depth) = self.files.depth.as_ref().filter(|_| self.call.audience == Audience::Change) {
            let below = self.search(Basket::Nothing, depth.0 as usize + 1..=usize::MAX, Some(GLANCE))?;
            let (deeper, least) =
                (below.taken.load(Relaxed), if below.has_enough() { "at least " } else { "" });
            notes.extend(
                (deeper > 0).then(|| format!("Left out, in deeper folders: {least}{}.", matches(deeper))),
            );
        }
        Ok(notes)
    }
}

impl Query for Files {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let inquiry = Inquiry::new(self, call)?;
        let (search, entries) = inquiry.matches()?;
        let notes = inquiry.omissions(&search)?;
        let is_whole = search.left.load(Relaxed) == 0 && search.taken.load(Relaxed) == entries.len();
        let scope = Scope {
            takes_all: is_whole && !inquiry.sieve.is_particular(),
            is_ranked: self.sort.is_some(),
            exception: inquiry.sieve.exception(),
            starts: inquiry.starts,
        };
        call.notes.extend(notes);
        let (count, bytes) = match search.keeps {
            true => (entries.len(), entries.iter().map(|found| found.state.size).sum()),
            false => (search.taken.load(Relaxed), search.bytes.load(Relaxed)),
        };
        Ok(match () {
            () if self.count => Flow::line(count),
            () if self.total => {
                call.notes.insert(0, format!("That is the sum of {}.", text::count(count, "file")));
                Flow::line(text::size(bytes))
            }
            () => Flow::Files(Selection { entries, scope: Some(scope) }),
        })
    }
}
