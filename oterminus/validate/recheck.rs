//! Whether the disk is still as the preview showed it.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::builtin::Obstacle;
use crate::disk::{self, Change, ChangeKind, Manner, Spot, State};
use crate::registry::Site;

/// This bounds the memory that the second look takes.
const LOOKS_AT_ONCE: usize = 1 << 14;

/// The first path that is no longer as it was shown. The selection itself is not made again.
pub fn recheck_edits(
    changes: &mut [Change],
    site: &Site,
    follows_a_step: bool,
) -> Result<Option<PathBuf>, Obstacle> {
    let (mut plain, mut made) = (HashSet::new(), HashSet::new());
    for change in changes.iter() {
        for folder in change.source.iter().chain([&change.spot]).map(Spot::folder) {
            if plain.insert(folder.as_os_str())
                && !made.contains(folder)
                && site.disk.resolve(folder) != folder
            {
                return Ok(Some(folder.into()));
            }
        }
        // A folder that is made may take the place of a link.
        if change.is_folder() && matches!(change.kind, ChangeKind::Create | ChangeKind::Overwrite) {
            made.insert(change.spot.path());
        }
    }
    // What is yet to be made needs no look: the applier touches nothing that is in its way.
    let aside: HashSet<Spot> =
        changes.iter().filter(|it| it.manner == Manner::Aside).map(|it| it.spot.clone()).collect();
    for batch in changes.chunks_mut(LOOKS_AT_ONCE) {
        let seen: Vec<&mut Change> =
            batch.iter_mut().filter(|it| it.before.is_some() && !aside.contains(it.subject())).collect();
        let states =
            site.watch.check().and_then(|()| disk::for_each_of(&seen, |it| State::of(&it.subject().path())));
        for (change, now) in seen.into_iter().zip(states.map_err(Obstacle::at(&site.cwd, site))?) {
            let path = || change.subject().path();
            let now = now.map_err(|error| Obstacle::at(&path(), site)(error))?;
            if !change.expects(now.as_ref(), follows_a_step) {
                return Ok(Some(path()));
            }
            change.before = now;
        }
    }
    Ok(None)
}

/// Holds a second survey against the first, without keeping it.
pub struct Rollcall<'a> {
    shown: &'a mut [Change],
    is_ticked: Vec<bool>,
    next: usize,
    /// Positions in the order of their spots. It is needed only if the surveys differ in order.
    index: Vec<usize>,
    follows_a_step: bool,
    stranger: Option<PathBuf>,
}

impl<'a> Rollcall<'a> {
    pub fn new(shown: &'a mut [Change], follows_a_step: bool) -> Self {
        Self {
            is_ticked: vec![false; shown.len()],
            shown,
            next: 0,
            index: Vec::new(),
            follows_a_step,
            stranger: None,
        }
    }

    pub fn tick(&mut self, now: Change) {
        let shown = &*self.shown;
        let fits = |at: &usize| {
            let shape = |it: &Change| (it.kind, it.is_folder() && it.kind != ChangeKind::Overwrite);
            shown.get(*at).is_some_and(|old| {
                !self.is_ticked[*at]
                    && (shape(old), &old.spot, old.from()) == (shape(&now), &now.spot, now.from())
                    && old.expects(now.before.as_ref(), self.follows_a_step)
            })
        };
        let found = Some(self.next).filter(fits).or_else(|| {
            if self.index.is_empty() {
                self.index.extend(0..shown.len());
                self.index.sort_by_key(|at| &shown[*at].spot);
            }
            let first = self.index.partition_point(|at| shown[*at].spot < now.spot);
            self.index[first..].iter().copied().take_while(|at| shown[*at].spot == now.spot).find(fits)
        });
        match found {
            Some(at) => {
                let old = &mut self.shown[at];
                (old.before, old.manner, self.is_ticked[at], self.next) =
                    (now.before, now.manner, true, at + 1);
            }
            None => _ = self.stranger.get_or_insert(now.spot.path()),
        }
    }

    /// A path that only one of the surveys has.
    pub fn stray(self) -> Option<PathBuf> {
        let absent = self.is_ticked.iter().position(|is_ticked| !is_ticked);
        self.stranger.or(absent.map(|at| self.shown[at].spot.path()))
    }
}
