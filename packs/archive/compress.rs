//! Compressing each file of a selection, and the reverse.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Obstacle, Selection, Tally};
use crate::compression::{self, Compression};
use crate::disk::{self, Content, Recipe, Type};
use crate::watch::Meter;

/// Compress each of many files, replacing it with a `.gz` or the like.
#[derive(Command)]
#[command(name = "compress", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, custom)]
#[phrase("gzip|gz_up|compress|bzip2, !zip|tar|tarball|archive")]
#[words("gzip compress individually separately one_by_one")]
#[example("gzip the text files", "files --depth 1 --ext txt | compress")]
#[example("files --ext log | compress")]
#[example("compress notes.txt todo.txt --keep")]
#[refuses("compress src --keep", "files /var | compress")]
pub struct CompressFiles {
    /// What to compress, unless a pipe gives it.
    #[operand(piped, alias = "path", ask = "Compress what?")]
    paths: Vec<ChosenPath>,
    /// How to compress them.
    #[flag("--format", default = "gz")]
    #[cue("bzip2|bz2", "bz2")]
    #[cue("xz", "xz")]
    #[cue("zstd|zst", "zst")]
    format: Compression,
    /// Keep the originals.
    #[flag("--keep")]
    #[cue(
        "keep|leave|with original|uncompressed|compressed|source|gz file|ones|copies? \
         intact|around|in_place|too?"
    )]
    #[cue("without|not|dont delete|lose|replace original file?")]
    keep: bool,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

/// Decompress each of many `.gz`, `.bz2`, `.xz` or `.zst` files, replacing it with its content.
#[derive(Command)]
#[command(name = "decompress", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, custom)]
#[phrase("gunzip|ungzip|bunzip2|unxz|decompress, !zip|zips|tarballs|.zip")]
#[phrase("unzip|extract, &gz|.gz|gzipped|compressed|logs, !zip|zips|archives|tarballs|.zip")]
#[words("gunzip decompress")]
#[example("decompress the files ending in .log.gz", "files --depth 1 --ext log.gz | decompress")]
#[example("files --name '*.log.gz' | decompress --keep")]
#[refuses("decompress notes.txt --keep")]
pub struct DecompressFiles {
    /// What to decompress, unless a pipe gives it.
    #[operand(piped, alias = "path", ask = "Decompress what?")]
    paths: Vec<ChosenPath>,
    /// Keep the compressed files.
    #[flag("--keep")]
    #[cue(
        "keep|leave|with original|uncompressed|compressed|source|gz file|ones|copies? \
         intact|around|in_place|too?"
    )]
    #[cue("without|not|dont delete|lose|replace original file?")]
    keep: bool,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

choice! {
    impl Compression { Gzip = "gz" | "gzip", Bzip2 = "bz2" | "bzip2", Xz = "xz", Zstd = "zst" | "zstd" }
}

impl Rules for CompressFiles {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Some(Direction::Compress(self.format).new_name(input).unwrap_or(input.into()))
    }
}

impl Rules for DecompressFiles {
    fn successor(&self, input: &Path) -> Option<PathBuf> {
        Direction::Decompress.new_name(input)
    }
}

impl Alteration for CompressFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        Direction::Compress(self.format).convert(files, self.keep, self.if_taken, edits)
    }
}

impl Alteration for DecompressFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        Direction::Decompress.convert(files, self.keep, self.if_taken, edits)
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Compress(Compression),
    Decompress,
}

impl Direction {
    /// `None` for a file that is not to be converted.
    fn new_name(self, name: &Path) -> Option<PathBuf> {
        let plain =
            match name.extension().map(|it| it.to_ascii_lowercase()).as_ref().and_then(|it| it.to_str()) {
                Some("gz" | "bz2" | "xz" | "zst") => Some(name.with_extension("")),
                Some("tgz" | "tbz2" | "txz" | "tzst") => Some(name.with_extension("tar")),
                _ => None,
            };
        match self {
            Self::Compress(format) => plain.is_none().then(|| name.with_added_extension(format.as_str())),
            Self::Decompress => plain,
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
            let Some(name) =
                self.new_name(found.spot.name().as_ref()).filter(|_| found.state.kind == Type::File)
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
            Self::Compress(_) => ("Compress", "compressed already, or no plain file"),
            Self::Decompress => ("Decompress", "no `.gz`, `.bz2`, `.xz` or `.zst` file"),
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
        let mut source = BufReader::new(disk::open_file(source.ok_or(io::ErrorKind::NotFound)?)?);
        match self {
            Self::Compress(format) => {
                format.compress(file, |out| io::copy(&mut meter.reading(source), out).map(drop))
            }
            Self::Decompress if Compression::of(source.fill_buf()?).is_none() => {
                Err(io::Error::other("its source is not compressed"))
            }
            Self::Decompress => io::copy(&mut meter.reading(compression::plain(source)?), file).map(drop),
        }
    }
}
