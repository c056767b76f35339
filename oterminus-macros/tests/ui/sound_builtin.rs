include!("../support/pack.rs");

use crate::builtin::{Alteration, Clash, Edits, Obstacle, Selection};

/// Give files names in lower case.
#[derive(Command)]
#[command(name = "lower", capability = Tools, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits)]
#[example("files docs | lower --if-taken skip")]
pub struct Lower {
    /// What to rename, unless a pipe gives it.
    #[operand(piped, dangerous_targets = "system ~ . ..")]
    paths: Vec<ChosenPath>,
    /// What to do where a name is taken.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

impl Alteration for Lower {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let mut files = files.outermost();
        files.entries.retain(|found| found.spot.name() != found.spot.name().to_ascii_lowercase());
        edits.headline(format!("Rename {}", files.tally().counts()));
        for found in files.drain() {
            let wanted = found.spot.renamed(found.spot.name().to_ascii_lowercase());
            if let Some(target) = edits.claim(wanted, self.if_taken)? {
                edits.rename(found, target)?;
            }
        }
        Ok(())
    }
}
