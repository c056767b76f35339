//! Compressing each file of a selection, and the reverse.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Obstacle, Selection, Tally};
use crate::disk::{self, Content, Recipe, Type};
use crate::watch::Meter;

/// Compress each of many files, replacing it with a `.gz`.
#[derive(Command)]
#[command(name = "compress", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, custom)]
#[phrase("gzip|gz_up|compress, !zip|tar|tarball|archive")]
#[words("gzip compress individually separately one_by_one")]
#[example("gzip the text files", "files --depth 1 --ext txt | compress")]
#[example("files --ext log | compress")]
#[example("compress notes.txt todo.txt --keep")]
#[refuses("compress src --keep", "files /var | compress")]
pub struct CompressFiles {
    /// What to compress, unless a pipe gives it.
    #[operand(piped, alias = "path", ask = "Compress what?")]
    paths: Vec<ChosenPath>,
    /// Keep the originals.
    #[flag("--keep")]
    #[cue(
        "keep|leave|with original|uncompressed|compressed|source|gz file|ones|copies? intact|around|in_place|too?"
    )]
    #[cue("without|not|dont delete|lose|replace original file?")]
    keep: bool,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

/// Decompress each of many `.gz` files, replacing it with its content.
#[derive(Command)]
#[command(name = "decompress", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, custom)]
#[phrase("gunzip|ungzip|decompress")]
#[phrase("unzip|extract, !zip|zips|archives|tarballs|.zip")]
#[words("gunzip decompress")]
#[example("decompress the files ending in .log.gz", "files --depth 1 --ext log.gz | decompress")]
#[example("files --name '*.log.gz' | decompress --keep")]
#[refuses("decompress notes.txt --keep")]
pub struct DecompressFiles {
    /// What to decompress, unless a pipe gives it.
    #[operand(piped, alias = "path", ask = "Decompress what?")]
    paths: Vec<ChosenPath>,
    /// Keep the `.gz` files.
    #[flag("--keep")]
    #[cue(
        "keep|leave|with original|uncompressed|compressed|source|gz file|ones|copies? intact|around|in_place|too?"
    )]
    #[cue("without|not|dont delete|lose|replace original file?")]
    keep: bool,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

impl Rules for CompressFiles {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Some(if input.extension().is_some_and(|it| it == "gz") {
            input.into()
        } else {
            input.with_added_extension("gz")
        })
    }
}

impl Rules for DecompressFiles {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Some(input.with_extension(""))
    }
}

impl Alteration for CompressFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        Direction::Compress.convert(files, self.keep, self.if_taken, edits)
    }
}

impl Alteration for DecompressFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        Direction::Decompress.convert(files, self.keep, self.if_taken, edits)
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Compress,
    Decompress,
}

impl Direction {
    /// `None` for a file that is not to be converted.
    fn new_name(self, name: &OsStr) -> Option<OsString> {
        let (name, is) = (Path::new(name), |extension| has_extension(name.as_encoded_bytes(), extension));
        match self {
            Self::Compress => (!is("gz") && !is("tgz")).then(|| name.with_added_extension("gz").into()),
            Self::Decompress if is("tgz") => Some(name.with_extension("tar").into()),
            Self::Decompress => is("gz").then(|| name.with_extension("").into()),
        }
    }

    fn convert(
        self,
        files: Selection,
        keep: bool,
        clash: Option<Clash>,
        edits: &mut Edits,
    ) -> Result<(), Obstacle> {
        let (recipe, mut converted, mut unfit) = (Recipe::new(self), Tally::default(), 0);
        edits.expect(files.entries.len() * if keep { 1 } else { 2 })?;
        for found in files.drain() {
            let Some(name) = self.new_name(found.spot.name()).filter(|_| found.state.kind == Type::File)
            else {
                unfit += 1;
                continue;
            };
            if let Some(target) = edits.claim(found.spot.renamed(name), clash)? {
                converted.extend([&found.state]);
                edits.write(target, Some(&found), &recipe)?;
                if !keep {
                    edits.remove(found)?;
                }
            }
        }
        let (verb, why) = match self {
            Self::Compress => ("Compress", "compressed already, or no plain file"),
            Self::Decompress => ("Decompress", "no `.gz` file"),
        };
        if unfit > 0 {
            edits.note(format!("Left out, as {why}: {unfit}."));
        }
        edits.headline(format!("{verb} {converted}, each by itself"));
        Ok(())
    }
}

impl Content for Direction {
    fn write(&self, source: Option<&Path>, file: &mut File, meter: &Meter) -> io::Result<()> {
        let source = disk::open_file(source.ok_or(io::ErrorKind::NotFound)?)?;
        match self {
            Self::Compress => {
                let mut packed = GzEncoder::new(file, Compression::default());
                io::copy(&mut meter.reading(source), &mut packed)?;
                packed.finish().map(drop)
            }
            Self::Decompress => {
                io::copy(&mut meter.reading(MultiGzDecoder::new(BufReader::new(source))), file).map(drop)
            }
        }
    }
}
