//! Listing and extracting an archive of any format that we read.

use std::collections::HashMap;
use std::io::Cursor;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::archive::{self, Body, Container as Format, Extractor, Fault, Index};
use crate::builtin::{
    Alteration, Audience, Call, Clash, Edits, Flow, Found, Obstacle, Query, Selection, stem_and_ending,
};
use crate::disk::{self, Recipe, Spot, Type};
use crate::text;

#[derive(Debug, thiserror::Error)]
#[error("{0} is a link, and nothing is extracted through one.")]
struct ThroughLink(String);

/// List what a tar, zip or 7z archive holds, whatever its name says.
#[derive(Command)]
#[command(name = "members", capability = ArchiveInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = text)]
#[form(rows = "")]
#[phrase(
    "list|content|inside|in|peek|inspect|contain|hold|show|has|have|count, \
     {archive:.7z|.tar.bz2|.tbz2|.tar.xz|.txz|.tar.zst|.tzst|.jar|.whl}"
)]
#[words(
    "file member entry content inside archive tarball packed stored name compressed contain \
     without_extracting without_unpacking"
)]
#[example("what is inside old.tar.zst", "members old.tar.zst")]
#[says("List what {archive} holds")]
pub struct Members {
    /// The archive.
    #[operand(alias = "path", ask = "Which archive?")]
    archive: ReadPath,
}

impl Query for Members {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let (site, mut out) = (call.site, Vec::new());
        let path = site.cwd.join(&self.archive.0);
        let listed = archive::each_member(&path, Extractor::Ours, &mut |member, _| {
            let name = member.name.as_os_str().as_bytes();
            let name = [name, if member.body == Body::Folder && !name.ends_with(b"/") { b"/" } else { b"" }]
                .concat();
            let size = if member.body == Body::File { text::size(member.bytes) } else { String::new() };
            match call.audience {
                Audience::Terminal => out.extend(
                    format!("{size:>10}  {}", text::visible(&String::from_utf8_lossy(&name))).bytes(),
                ),
                _ => out.extend(name),
            }
            out.push(b'\n');
            site.watch.check()
        });
        listed.map_err(Obstacle::at(&path, site))?;
        Ok(Flow::Text(Box::new(Cursor::new(out))))
    }
}

/// Extract tar, zip and 7z archives, whatever their names say.
#[derive(Command)]
#[command(name = "extract", capability = ArchiveInspection, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, keeps_sources, custom)]
#[phrase("extract|unzip|untar .. to|into|onto|in|under {to}")]
#[phrase("extract|unzip|untar .. here|in_place|right_here", to = ".")]
#[phrase("extract|unzip|untar, !gz|.gz|gzipped|logs|line|column")]
#[phrase("decompress {paths:.zip|.7z|.tar.gz|.tgz|.tar.bz2|.tar.xz|.tar.zst}")]
#[phrase("decompress {paths:.zip|.7z|.tar.gz|.tgz|.tar.bz2|.tar.xz|.tar.zst} to|into|in {to}")]
#[phrase("need|want|get|take {:kind}? out_of {paths:.gz|.bz2|.xz|.zst}")]
#[words("content out compressed overwrite_everything everything_in everything_from")]
#[example("unpack old.tar.zst", "extract old.tar.zst")]
#[example("files --ext zip | extract --to out --each")]
#[refuses("extract notes.txt", "extract old.zip --to /")]
#[note(
    "With no `--to`, an archive goes beside itself into a folder of its name, unless all that it holds is \
     in one folder."
)]
#[note(
    "Every member is checked first, and no owner or set-ID bit is restored. An archive that needs more than \
     the free space is refused."
)]
pub struct Extract {
    /// The archives, unless a pipe gives them.
    #[operand(piped, alias = "path", ask = "Extract what?")]
    paths: Vec<ChosenPath>,
    /// The folder to extract into. It is made if it is missing.
    #[flag("--to", dangerous_targets = "system")]
    to: Option<TargetPath>,
    /// Give each archive a folder of its own name.
    #[flag("--each")]
    #[cue("each? into|in|to own|separate|individual folder named? after? it|them|archive|zip|each?")]
    #[cue("each? into|in|to folder with|of|named own|same|after name|it|them?")]
    each: bool,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    #[cue("without|not|no|never|dont overwrite|clobber|replace anything|existing? file|ones?", "skip")]
    #[cue("overwrite|replace anything|existing|any? file|ones?", "overwrite")]
    if_taken: Option<Clash>,
}

impl Rules for Extract {
    /// The folder that is made for an archive holds nothing to overwrite, so another place may be meant.
    fn doubt(&self, _said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        (self.if_taken == Some(Clash::Overwrite) && self.to.is_none())
            .then(|| "This overwrites, and names no destination. Say which folder to extract into.".into())
    }
}

impl Alteration for Extract {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, is_walk) = (edits.site, files.scope.is_some());
        let (mut done, mut strangers, mut files_made, mut bytes) = (Vec::new(), 0, 0, 0);
        for found in files.drain() {
            let path = found.spot.path();
            // A document or an installer may be a zip archive inside, and is extracted only by name.
            let is_another_kind = [FileKind::Document, FileKind::Ebook, FileKind::Installer]
                .iter()
                .any(|kind| kind.fits(found.spot.name().as_bytes()));
            if is_walk && (found.state.kind != Type::File || is_another_kind) {
                strangers += 1;
                continue;
            }
            let origin = site
                .disk
                .origin(&site.disk.resolve(&path))
                .ok_or_else(|| Obstacle::Unforeseeable(site.name(&path)))?;
            let format = match Format::of(&origin) {
                Err(error)
                    if is_walk
                        && matches!(
                            error.get_ref().and_then(|it| it.downcast_ref()),
                            Some(Fault::NoArchive)
                        ) =>
                {
                    strangers += 1;
                    continue;
                }
                format => format.map_err(Obstacle::at(&path, site))?,
            };
            let base = self.to.as_ref().map_or(found.spot.folder().into(), |to| site.cwd.join(&to.0));
            let room = site.disk.room(&site.disk.resolve(&base)).saturating_sub(bytes);
            let index = Index::read(&origin, Extractor::Ours, room, &site.watch)
                .map_err(Obstacle::at(&path, site))?;
            let is_tidy = self.to.is_some() || format == Format::Single || index.top_folder().is_some();
            let folder =
                edits.folder(&if self.each || !is_tidy { base.join(folder_name(&found)) } else { base })?;
            let shown = index
                .top_folder()
                .filter(|_| self.to.is_none())
                .map_or(folder.to_path_buf(), |top| folder.join(top));
            done.push(format!("{} into {}", site.name(&path), site.name(shown)));
            bytes += index.bytes;
            files_made += self.unpack(index, &folder, &Feed::new(path), edits)?;
        }
        if strangers > 0 {
            edits.note(format!("Left out, as no archive: {}.", text::count(strangers, "file")));
        }
        let what = if let [only] = &done[..] { only.clone() } else { text::count(done.len(), "archive") };
        edits.headline(format!("Extract {what}: {}, {}", text::count(files_made, "file"), text::size(bytes)));
        Ok(())
    }
}

/// `photos` for `photos.tar.gz`.
fn folder_name(archive: &Found) -> OsString {
    match stem_and_ending(archive.spot.name().as_bytes()) {
        (_, b"") => Path::new(archive.spot.name()).with_added_extension("extracted").into(),
        (stem, _) => std::ffi::OsStr::from_bytes(stem).into(),
    }
}

impl Extract {
    /// Says how many files it makes.
    fn unpack(
        &self,
        index: Index,
        top: &Arc<PathBuf>,
        feed: &Arc<Feed>,
        edits: &mut Edits,
    ) -> Result<usize, Obstacle> {
        let site = edits.site;
        let (folders, mut files): (Vec<_>, Vec<_>) =
            index.members.into_values().partition(|(_, it)| it.body == Body::Folder);
        let mut places: HashMap<&Path, Arc<PathBuf>> = HashMap::from([(Path::new(""), Arc::clone(top))]);
        for (_, folder) in folders.iter().filter(|(_, it)| it.name.parent().is_some()) {
            let path = top.join(&folder.name);
            if site.disk.is_link(&path) {
                return Err(Obstacle::own(ThroughLink(site.name(path))));
            }
            places.insert(&folder.name, edits.folder(&path)?);
        }
        // An archive is read from start to end, and a second name waits for its file.
        files.sort_unstable_by_key(|(at, it)| (matches!(it.body, Body::HardLink(_)), *at));
        let mut made: HashMap<&Path, Spot> = HashMap::new();
        for (at, member) in &files {
            let folder = member.name.parent().and_then(|parent| places.get(parent)).unwrap_or(top);
            let wanted = Spot::new(folder, member.name.file_name().unwrap_or_default());
            let first_name = if let Body::HardLink(name) = &member.body {
                Some(made.get(name.as_path()).cloned())
            } else {
                None
            };
            // A second name goes with a file that is skipped.
            let target = if first_name == Some(None) { None } else { edits.claim(wanted, self.if_taken)? };
            let Some(target) = target else { continue };
            made.insert(&member.name, target.spot().clone());
            match first_name.flatten() {
                Some(file) => edits.link(target, file)?,
                None => {
                    let mode = member.mode_here().unwrap_or(disk::default_mode(Type::File));
                    edits.create(
                        target,
                        member.kind(),
                        member.bytes,
                        mode,
                        Recipe::new(feed.part(*at, member)),
                    )?;
                }
            }
        }
        for (at, folder) in folders.iter().rev() {
            if let Some((mode, path)) = folder.mode_here().zip(places.get(folder.name.as_path())) {
                edits.finish_folder(path, mode, Recipe::new(feed.part(*at, folder)))?;
            }
        }
        Ok(made.len())
    }
}
