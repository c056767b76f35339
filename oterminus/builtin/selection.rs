//! A set of files. It is fixed before the preview, and its names are never globbed again.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::obstacle::Obstacle;
use crate::disk::{self, Certainty, Found, Sighting, State, Visitor};
use crate::site::Site;
use crate::text;

/// Where a walk looked, for the guards against a change that is too broad.
#[derive(Default)]
pub struct Scope {
    pub starts: Vec<PathBuf>,
    /// No test picked out a sort of file, and none left anything out.
    pub takes_all: bool,
    /// Its order was asked for.
    pub is_ranked: bool,
    pub exception: Option<Exception>,
}

/// Whether a selection's tests are meant to keep an entry out of a change.
pub type Exception = Arc<dyn Fn(&Sighting) -> bool + Send + Sync>;

/// Entries in the order that they are listed.
#[derive(Default)]
pub struct Selection {
    pub entries: Vec<Found>,
    /// `None` if they were named.
    pub scope: Option<Scope>,
}

impl Selection {
    /// The entries with these absolute paths, each once. A link is itself the entry.
    pub fn named(paths: impl Iterator<Item = PathBuf>, site: &Site) -> Result<Self, Obstacle> {
        let (mut entries, mut seen, mut folders) = (Vec::new(), HashSet::new(), disk::Folders::default());
        for written in paths {
            let path = site.disk.resolve_entry(&written);
            let state = site.disk.state(&path).map_err(Obstacle::at(&written, site))?;
            let state = state.ok_or_else(|| Obstacle::Missing(site.name(&written)))?;
            let spot = folders.spot(&path);
            if seen.insert(spot.clone()) {
                entries.push(Found { spot, state });
            }
        }
        Ok(Self { entries, scope: None })
    }

    /// Leaves out what lies in a folder of the selection, and so goes wherever that goes.
    pub fn outermost(mut self) -> Self {
        let folders: HashSet<PathBuf> = self.folders().collect();
        if !folders.is_empty() {
            self.entries
                .retain(|found| !found.spot.folder().ancestors().any(|above| folders.contains(above)));
        }
        self
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.iter().filter(|found| found.state.is_folder()).map(|found| found.spot.path())
    }

    pub fn tally(&self) -> Tally {
        self.entries.iter().map(|found| &found.state).collect()
    }

    /// All that lies below the selection's folders.
    pub fn contents(&self, site: &Site) -> Result<Tally, Obstacle> {
        struct Counter(Mutex<Tally>);
        impl Visitor for Counter {
            fn visit(&self, entry: &Sighting) -> bool {
                let state = entry.state();
                self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(&state);
                true
            }
        }
        let folders: Vec<PathBuf> = self.folders().collect();
        let counter = disk::walk(&site.disk, &folders, Counter(Mutex::default()), &site.watch);
        Ok(counter.map_err(Obstacle::at(Path::new("."), site))?.0.into_inner().unwrap_or_default())
    }

    /// Something that was meant to be left out, and lies in one of the selection's folders.
    pub fn excepted_inside(&self, site: &Site) -> Option<PathBuf> {
        struct Finder(Exception, OnceLock<PathBuf>);
        impl Visitor for Finder {
            fn visit(&self, entry: &Sighting) -> bool {
                if self.0(entry) {
                    self.1.get_or_init(|| entry.path.into());
                }
                true
            }

            fn has_enough(&self) -> bool {
                self.1.get().is_some()
            }
        }
        let finder = Finder(self.scope.as_ref()?.exception.clone()?, OnceLock::new());
        disk::walk(&site.disk, &Vec::from_iter(self.folders()), finder, &site.watch).ok()?.1.into_inner()
    }

    /// Takes the entries, and frees their memory on the way.
    pub fn drain(self) -> impl Iterator<Item = Found> {
        disk::drain(self.entries)
    }
}

/// Counts of entries. It reads as "3 files and 1 folder, 1.2 GiB".
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub files: usize,
    pub folders: usize,
    pub bytes: u64,
    /// How many entries the folders hold.
    inside: usize,
    /// An earlier step is yet to write some of them.
    is_vague: bool,
}

impl Tally {
    pub fn entries(&self) -> usize {
        self.files + self.folders
    }

    /// The counts alone.
    pub fn counts(&self) -> String {
        match (self.files, self.folders) {
            (files, 0) => text::count(files, "file"),
            (0, folders) => text::count(folders, "folder"),
            (files, folders) => {
                format!("{} and {}", text::count(files, "file"), text::count(folders, "folder"))
            }
        }
    }

    /// These entries, with what their folders hold.
    pub fn holding(self, inside: Self) -> Self {
        let (bytes, is_vague) = (self.bytes.saturating_add(inside.bytes), self.is_vague || inside.is_vague);
        Self { bytes, is_vague, inside: inside.entries(), ..self }
    }

    /// With a comma after the size, for more words to follow.
    pub fn in_a_sentence(&self) -> String {
        format!("{self}{}", if self.weight().is_empty() { "" } else { "," })
    }

    fn weight(&self) -> String {
        if self.is_vague || self.bytes == 0 { String::new() } else { format!(", {}", text::size(self.bytes)) }
    }
}

impl<'a> Extend<&'a State> for Tally {
    fn extend<I: IntoIterator<Item = &'a State>>(&mut self, states: I) {
        for state in states {
            *(if state.is_folder() { &mut self.folders } else { &mut self.files }) += 1;
            self.bytes = self.bytes.saturating_add(state.size);
            self.is_vague |= state.certainty == Certainty::Guessed;
        }
    }
}

impl<'a> FromIterator<&'a State> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a State>>(states: I) -> Self {
        let mut tally = Self::default();
        tally.extend(states);
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inside = if self.inside == 0 { String::new() } else { format!(" (with {} inside)", self.inside) };
        write!(f, "{}{inside}{}", self.counts(), self.weight())
    }
}
