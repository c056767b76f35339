//! Packing a selection into one archive.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Found, Obstacle, Selection, Tally};
use crate::compression::Compression;
use crate::disk::{self, Content, Recipe, Spot, State, Type};
use crate::watch::Meter;

#[derive(Debug, thiserror::Error)]
enum PackError {
    #[error(
        "The name of the archive says what kind it is. End it in .zip, .tar, .tar.gz, .tar.bz2, .tar.xz or \
         .tar.zst."
    )]
    Ending,
    #[error("A zip archive cannot hold the name {0}, which is not UTF-8. Make a .tar.gz instead.")]
    Name(String),
}

/// Pack files and folders into one archive.
#[derive(Command)]
#[command(name = "pack", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, keeps_sources, packs, custom)]
#[phrase(
    "create|pack|zip|tar|tar.gz|tgz|tarball|archive|compress|backup|put|gzip|collect|gather|need|want, \
     to|into|in|as|named? {to:.zip|.tar.gz|.tgz|.tar|.tar.bz2|.tar.xz|.tar.zst}, !extract|move"
)]
#[phrase(
    "create|pack|put|compress|need|want, a|an|one single|plain|gzipped|compressed? \
     zip|tar|tarball|tar.gz|archive file|archive? of|with|containing?, named|as? \
     {to:.zip|.tar.gz|.tgz|.tar|.tar.bz2|.tar.xz|.tar.zst}"
)]
#[phrase(
    "create|put|need|want|pack|compress|turn, a|an|one single? zip|.zip file|archive? named {to:new}",
    format = "zip"
)]
#[phrase("zip up?, as|named|into {to:new}", format = "zip")]
#[phrase("tar|tarball|tar.gz up?, as|named {to:new}", format = "tar.gz")]
#[phrase(
    "create|put|need|want|pack|compress|turn, a|an|one single? zip|.zip file|archive?",
    to = "archive.zip",
    if_taken = "number"
)]
#[phrase(
    "create|put|need|want|pack|compress|turn, a|an|one single? tarball|tar.gz|tgz file|archive?",
    to = "archive.tar.gz",
    if_taken = "number"
)]
#[phrase("create {to:.zip|.tar.gz|.tgz|.tar|.tar.bz2|.tar.xz|.tar.zst} from|out_of|with|containing")]
#[phrase(
    "create|put|need|want|pack|compress|turn|tar, a|an|one|as|to|into single? tar.bz2|.tar.bz2 \
     file|archive|tarball?",
    to = "archive.tar.bz2",
    if_taken = "number"
)]
#[phrase(
    "create|put|need|want|pack|compress|turn|tar, a|an|one|as|to|into single? tar.xz|.tar.xz \
     file|archive|tarball?",
    to = "archive.tar.xz",
    if_taken = "number"
)]
#[phrase(
    "create|put|need|want|pack|compress|turn|tar, a|an|one|as|to|into single? tar.zst|.tar.zst \
     file|archive|tarball?",
    to = "archive.tar.zst",
    if_taken = "number"
)]
#[phrase("^ opener? opener? zip up?, !file", to = "archive.zip", if_taken = "number")]
#[phrase(
    "^ opener? opener? zip the|all|them|those|these|every|everything|my",
    to = "archive.zip",
    if_taken = "number"
)]
#[phrase("^ opener? opener? tar|pack up?", to = "archive.tar.gz", if_taken = "number")]
#[words("create pack zip tar compress named name single together plain new archive tarball contain")]
#[example("zip the text files into texts.zip", "files --depth 1 --ext txt | pack --to texts.zip")]
#[example("files --ext txt | pack --to texts.zip")]
#[example("pack src notes.txt --to out/sources.tar.gz")]
#[refuses("pack src --to src.rar", "pack src --to old.zip", "files ~ | pack --to all.zip")]
#[note("Members are named from the nearest folder that holds them all. A link is stored as a link.")]
pub struct PackFiles {
    /// What to pack, unless a pipe gives it.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "Pack what?")]
    paths: Vec<ChosenPath>,
    /// The archive: a `.zip`, `.tar`, `.tar.gz`, `.tar.bz2`, `.tar.xz` or `.tar.zst`. Its folder is made
    /// if it is missing.
    #[flag("--to", ask = "What should the archive be called?")]
    to: TargetPath,
    /// The kind of archive, for a name that has none of those endings. The name is given it.
    #[flag("--format")]
    format: Option<Ending>,
    /// What to do if that name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

choice! {
    pub enum Ending {
        Zip = "zip", Tar = "tar", TarGz = "tar.gz", TarBz2 = "tar.bz2", TarXz = "tar.xz", TarZst = "tar.zst",
    }
}

impl Rules for PackFiles {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        if let Some(ending) = self.format.take().filter(|_| Layout::of(&self.to.0).is_none()) {
            self.to.0.add_extension(ending.as_str());
        }
        Ok(())
    }

    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        (said("each") && !said("together|single|one_zip|one_archive"))
            .then(|| "This would make one archive of them all, and not one of each.".into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Zip,
    Tar(Option<Compression>),
}

impl Layout {
    /// The one that a name's ending asks for.
    fn of(name: &Path) -> Option<Self> {
        let endings = [
            ("zip", Self::Zip),
            ("tar", Self::Tar(None)),
            ("tar.gz tgz", Self::Tar(Some(Compression::Gzip))),
            ("tar.bz2 tbz2", Self::Tar(Some(Compression::Bzip2))),
            ("tar.xz txz", Self::Tar(Some(Compression::Xz))),
            ("tar.zst tzst", Self::Tar(Some(Compression::Zstd))),
        ];
        let name = name.file_name()?.as_encoded_bytes();
        let fits = |endings: &str| endings.split(' ').any(|ending| has_extension(name, ending));
        endings.into_iter().find(|(endings, _)| fits(endings)).map(|(_, layout)| layout)
    }
}

impl Alteration for PackFiles {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, name) = (edits.site, self.to.0.file_name().unwrap_or_default());
        let layout = Layout::of(&self.to.0).ok_or_else(|| Obstacle::own(PackError::Ending))?;
        let wanted = Spot::of(&edits.folder(self.to.0.parent().unwrap_or(Path::new("")))?.join(name));
        let Some(target) = edits.claim(wanted.clone(), self.if_taken)? else { return Ok(()) };

        let files = files.outermost();
        edits.expect(files.entries.len() + files.contents(site)?.entries())?;
        let base = common_folder(&files.entries);
        let mut members = Vec::new();
        for found in files.drain() {
            // An archive that is replaced does not go into the new one.
            members.extend(edits.expand(found)?.into_iter().filter(|it| it.spot != *target.spot()));
        }
        for Found { spot, state } in &members {
            let path = spot.path();
            if state.kind == Type::Special {
                return Err(Obstacle::Special(site.name(path)));
            } else if state.kind == Type::File && !site.disk.permits(&path, rustix::fs::Access::READ_OK) {
                return Err(Obstacle::Unreadable(site.name(path)));
            } else if layout == Layout::Zip && path.strip_prefix(&base).is_ok_and(|it| it.to_str().is_none())
            {
                return Err(Obstacle::own(PackError::Name(site.name(path))));
            }
        }
        let tally: Tally = members.iter().map(|found| &found.state).collect();
        edits.headline(format!("Pack {} into {}", tally.in_a_sentence(), site.name(target.spot().path())));
        let recipe = Recipe::new(Packed { layout, base, members });
        edits.write(target, None, &recipe)
    }
}

fn common_folder(entries: &[Found]) -> PathBuf {
    let mut folders = entries.iter().map(|found| found.spot.folder());
    let first = folders.next().unwrap_or(Path::new("/"));
    folders
        .fold(first, |common, folder| common.ancestors().find(|it| folder.starts_with(it)).unwrap_or(common))
        .into()
}

struct Packed {
    layout: Layout,
    base: PathBuf,
    members: Vec<Found>,
}

impl Content for Packed {
    fn write(&self, _source: Option<&Path>, file: &mut File, meter: &Meter) -> io::Result<()> {
        let mut file = BufWriter::new(file);
        match self.layout {
            Layout::Zip => self.zip(&mut file, meter).map(drop)?,
            Layout::Tar(None) => self.tar(&mut file, meter).map(drop)?,
            Layout::Tar(Some(compression)) => {
                compression.compress(&mut file, |out| self.tar(out, meter).map(drop))?
            }
        }
        file.flush()
    }

    fn inputs(&self) -> &[Found] {
        &self.members
    }
}

impl Packed {
    /// Calls `add` with each member's path, its name in the archive, and its state as it is now.
    fn each(
        &self,
        meter: &Meter,
        mut add: impl FnMut(&Path, &Path, State) -> io::Result<()>,
    ) -> io::Result<()> {
        for path in self.members.iter().map(|found| found.spot.path()) {
            meter.add(1)?;
            let name = path.strip_prefix(&self.base).unwrap_or(&path);
            let added = path.symlink_metadata().and_then(|it| add(&path, name, State::new(&path, &it)?));
            added.map_err(|error| {
                io::Error::other(format!("{}: {}", name.display(), crate::text::cause(&error)))
            })?;
        }
        Ok(())
    }

    fn tar<W: Write>(&self, out: W, meter: &Meter) -> io::Result<W> {
        let mut archive = tar::Builder::new(out);
        archive.follow_symlinks(false);
        self.each(meter, |path, name, state| {
            if state.kind != Type::File {
                return archive.append_path_with_name(path, name);
            }
            let (file, mut header) = (disk::open_file(path)?, tar::Header::new_gnu());
            header.set_metadata(&file.metadata()?);
            // The header has promised a length, whatever becomes of a file that is being written.
            let length = header.size()?;
            let bytes = io::Read::take(io::Read::chain(meter.reading(file), io::repeat(0)), length);
            archive.append_data(&mut header, name, bytes)
        })?;
        archive.into_inner()
    }

    fn zip<W: Write + io::Seek>(&self, out: W, meter: &Meter) -> io::Result<W> {
        let (mut archive, zone) = (ZipWriter::new(out), jiff::tz::TimeZone::system());
        self.each(meter, |path, name, state| {
            let local = zone.to_datetime(jiff::Timestamp::from_second(state.modified.0).unwrap_or_default());
            let [month, day, hour, minute, second] =
                [local.month(), local.day(), local.hour(), local.minute(), local.second()]
                    .map(i8::unsigned_abs);
            let time = zip::DateTime::from_date_and_time(
                local.year().unsigned_abs(),
                month,
                day,
                hour,
                minute,
                second,
            );
            let options = SimpleFileOptions::default()
                .unix_permissions(state.mode)
                .last_modified_time(time.unwrap_or_default())
                .large_file(state.size > u64::from(u32::MAX / 2));
            let name = name.to_string_lossy();
            match (state.kind, &state.target) {
                (Type::Folder, _) => Ok(archive.add_directory(name, options)?),
                (_, Some(target)) => Ok(archive.add_symlink(name, target.0.to_string_lossy(), options)?),
                _ => {
                    archive.start_file(name, options)?;
                    io::copy(&mut meter.reading(disk::open_file(path)?), &mut archive).map(drop)
                }
            }
        })?;
        Ok(archive.finish()?)
    }
}
