//! Many renames at once, where one entry's new name may be another's old one.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::edits::Edits;
use super::obstacle::Obstacle;
use super::target::{Clash, Target};
use crate::disk::{Change, ChangeKind, Found, Manner, Spot};

const PASSING_NAME: &str = ".oterminus-renaming";

impl Edits<'_> {
    /// Gives each entry its new name in its own folder, and says how many get one. Chains and swaps
    /// go by way of passing names. With `Clash::Skip`, a name that is taken now counts as taken.
    pub fn rename_all(
        &mut self,
        mut renames: Vec<(Found, Spot)>,
        clash: Option<Clash>,
    ) -> Result<usize, Obstacle> {
        self.expect(renames.len())?;
        if clash != Some(Clash::Skip) {
            self.targets.vacated.extend(renames.iter().map(|(found, _)| found.spot.clone()));
        }
        // What a folder holds is renamed while the folder still has its old name.
        let has_folders = renames.iter().any(|(found, _)| found.state.is_folder());
        let level = |found: &Found| if has_folders { found.spot.folder().components().count() } else { 0 };
        renames.sort_by_cached_key(|(found, _)| Reverse(level(found)));
        let (mut renames, mut count) = (renames.into_iter().peekable(), 0);
        while let Some(deepest) = renames.peek().map(|(found, _)| level(found)) {
            let (mut claimed, mut wanted) = (Vec::new(), HashSet::new());
            while let Some((found, spot)) = renames.next_if(|(found, _)| level(found) == deepest) {
                if self.is_another_spelling(&spot, &found) {
                    self.targets.vacated.insert(spot.clone());
                    wanted.insert(found.spot.clone());
                }
                if let Some(target) = self.claim(spot, clash)? {
                    wanted.insert(target.spot.clone());
                    claimed.push((found, target));
                }
            }
            count += claimed.len();
            self.rename_together(claimed, &wanted)?;
        }
        Ok(count)
    }

    /// Whether a file system that ignores case takes this name for the entry's own.
    fn is_another_spelling(&self, spot: &Spot, found: &Found) -> bool {
        let folded = |spot: &Spot| spot.name().to_string_lossy().to_lowercase();
        let disk = &self.site.disk;
        folded(spot) == folded(&found.spot)
            && matches!(disk.state(&spot.path()), Ok(Some(it)) if it == found.state)
            && disk.is_real()
            && !disk.has_other_names(&found.spot.path())
    }

    fn rename_together(
        &mut self,
        mut renames: Vec<(Found, Target)>,
        wanted: &HashSet<Spot>,
    ) -> Result<(), Obstacle> {
        self.wait();
        for (found, _) in renames.iter_mut().filter(|(found, _)| wanted.contains(&found.spot)) {
            let passing = self.targets.any_free(found.spot.renamed(PASSING_NAME), false, self.site)?;
            let change = Change::to(ChangeKind::Move, Manner::Aside, passing.clone(), found.state.clone());
            self.push(Change {
                source: Some(std::mem::replace(&mut found.spot, passing)),
                ..change.implied()
            })?;
        }
        self.wait();
        renames.into_iter().try_for_each(|(found, target)| self.rename(found, target))
    }
}
