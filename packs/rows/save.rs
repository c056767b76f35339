use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Found, Obstacle, Selection};
use crate::disk::{Content, Recipe, Spot};
use crate::rows::{self, Container, Rows};
use crate::text;
use crate::watch::Meter;

#[derive(Debug, thiserror::Error)]
enum SaveError {
    #[error(
        "Rows are saved as `.csv`, `.tsv`, `.json`, `.jsonl`, `.txt` or `.log`. Give the name one of those \
         endings."
    )]
    Ending,
    #[error("{0} is where the rows come from. Save them under another name.")]
    OwnSource(String),
    #[error("There are no such rows, so there is nothing to save.")]
    NoRows,
}

/// Save rows as a new file.
#[derive(Command)]
#[command(name = "save", capability = TableInspection, risk = write, maturity = structured)]
#[command(builtin, takes = rows, gives = edits)]
#[example("rows data.csv --where 'size > 10' | save --to big.csv")]
#[refuses(
    "save --to new.csv",
    "rows data.csv | save --to new.xlsx",
    "rows data.csv | save --to data.csv --if-taken overwrite"
)]
#[note("A cell keeps its text. One that a spreadsheet would run as a formula gets a leading `'`.")]
pub struct SaveRows {
    /// The file, whose ending picks the format. Its folder is made if it is missing.
    #[flag("--to", ask = "What should the file be called?")]
    to: TargetPath,
    /// What to do if that name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

impl Alteration for SaveRows {
    fn edits(&self, _files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, rows) = (edits.site, edits.rows.take().ok_or(Obstacle::NoRows)?);
        let container = self.to.0.extension().and_then(|ending| Container::of(ending.to_str()?));
        let container = container.ok_or_else(|| Obstacle::own(SaveError::Ending))?;
        let folder = edits.folder(self.to.0.parent().unwrap_or(Path::new("")))?;
        let wanted = Spot::of(&folder.join(self.to.0.file_name().unwrap_or_default()));
        let Some(target) = edits.claim(wanted, self.if_taken)? else { return Ok(()) };
        let name = site.name(target.spot().path());
        if rows.inputs.iter().any(|input| input.path == target.spot().path()) {
            return Err(Obstacle::own(SaveError::OwnSource(name)));
        }
        // The rows are read again when the plan runs, by which time an earlier step has moved them.
        if let Some(moved) =
            rows.inputs.iter().find(|it| site.disk.origin(&it.path).as_ref() != Some(&it.path))
        {
            return Err(Obstacle::Unforeseeable(moved.name.clone()));
        }
        let sources = Selection::named(rows.inputs.iter().map(|input| input.path.clone()), site)?.entries;
        let trial = rows::save(&rows, container, &mut io::sink()).map_err(Obstacle::own)?;
        if trial.rows == 0 {
            return Err(Obstacle::own(SaveError::NoRows));
        }
        edits.headline(format!("Save {} as {name}", text::count(trial.rows, "row")));
        trial.notes.into_iter().for_each(|note| edits.note(note));
        edits.write(target, None, &Recipe::new(SavedRows { rows, container, sources }))
    }
}

struct SavedRows {
    rows: Rows,
    container: Container,
    sources: Vec<Found>,
}

impl Content for SavedRows {
    fn write(&self, _source: Option<&Path>, file: &mut File, _meter: &Meter) -> io::Result<()> {
        let mut out = BufWriter::new(file);
        rows::save(&self.rows, self.container, &mut out).map_err(io::Error::other)?;
        out.flush()
    }

    fn inputs(&self) -> &[Found] {
        &self.sources
    }
}
