//! Sorting files into folders, and taking them out again.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::*;
use crate::builtin::{Alteration, Clash, Edits, Found, Obstacle, Selection, Tally, stem_and_ending};
use crate::disk::Certainty;
use crate::text;

/// So many folders are named in the preview.
const NAMED: usize = 12;

choice! {
    pub enum Grouping { Kind = "kind", Extension = "extension" | "ext", Year = "year", Month = "month" }
}

/// Sort files into folders by their kind, extension, year or month.
#[derive(Command)]
#[command(name = "organize", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, defaults_here, custom)]
#[phrase(
    "sort|organize|organise|group|split|move|put|arrange|separate|divide|tidy|filed|file_the|file_my|\
     file_all|file_these|go|want, into|in|to one|separate|own|different? folder, \
     &by|per|according_to|based_on|for_each file|modified? extension|type|filetype|kind|category|year|month"
)]
#[phrase(
    "sort, !list|show, !{paths:file}, \
     &by|according_to|based_on file? extension|type|filetype|kind|category|year|month"
)]
#[phrase(
    "organize|organise|tidy|group|filed|file_the|file_my|reorganize|reorganise, !list|show, \
     &by|according_to|based_on file|modified? extension|type|filetype|kind|category|year|month"
)]
#[phrase(
    "sort|organize|organise|group|split|move|put|arrange, into|in year|yearly|per_year folder",
    by = "year"
)]
#[phrase(
    "sort|organize|organise|group|split|move|put|arrange, into|in month|monthly|per_month folder",
    by = "month"
)]
#[phrase("give|put|move each|every file? extension|type .. own folder", by = "extension")]
#[phrase("one folder per|for_each file? extension|type", by = "extension")]
#[phrase("one folder per|for_each year", by = "year")]
#[phrase("one folder per|for_each month", by = "month")]
#[phrase(
    "sort|organize|organise|group|split|move|put|arrange, into|in {date_format:literal} folder",
    by = "month"
)]
#[phrase("organize|organise|tidy|filed, by date")]
#[words(
    "make create going_by based_on by_the_modified by_modified modified_date modified_time by_their \
     modified date"
)]
#[example("sort the text files into folders by year", "files --depth 1 --ext txt | organize --by year")]
#[example("organize src --by kind --to sorted")]
#[refuses("organize src", "organize ~ --by kind")]
#[note(
    "A date is that of the last change. A file with no extension, or of no known kind, stays where it is."
)]
pub struct Organize {
    /// The files, or a folder whose own files are meant, unless a pipe gives them.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "Sort what?")]
    paths: Vec<ChosenPath>,
    /// What each folder is for.
    #[flag("--by", ask = "By kind, extension, year or month?")]
    #[cue("by|per|according_to|based_on|for_each file? extension|type|filetype", "extension")]
    #[cue("by|per|according_to|based_on|for_each file? kind|category", "kind")]
    #[cue("by|per|according_to|based_on|for_each modified? year_and_month|month", "month")]
    #[cue("by|per|according_to|based_on|for_each modified? year", "year")]
    by: Grouping,
    /// How a year's or a month's folder is named, if not as `%Y` or `%Y-%m`.
    #[flag("--date-format")]
    #[cue("folder? named? like|as|e.g {:literal}")]
    date_format: Option<DateStyle>,
    /// Where the folders go. Without this, where the selection starts.
    #[flag("--to")]
    to: Option<TargetPath>,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

impl Rules for Organize {
    /// To sort files may also be to list them in an order.
    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        let moves = said("into|folders|subfolders|directories|own|per|for_each|organize|organise|tidy");
        (said("sort") && !moves).then(|| "That would move them. If so, say “into folders”.".into())
    }
}

/// The folder for a kind of file. The first that fits is taken.
pub fn kind_folder(name: &[u8]) -> Option<&'static str> {
    use FileKind::*;
    let kinds = [
        (Screenshot, "Screenshots"),
        (Image, "Images"),
        (Video, "Videos"),
        (Audio, "Audio"),
        (Spreadsheet, "Spreadsheets"),
        (Document, "Documents"),
        (Ebook, "Ebooks"),
        (Font, "Fonts"),
        (Archive, "Archives"),
        (Installer, "Installers"),
        (Log, "Logs"),
        (Source, "Code"),
    ];
    kinds.into_iter().find(|(kind, _)| kind.fits(name)).map(|(_, folder)| folder)
}

/// In lower case, with no dot.
pub fn extension_of(name: &[u8]) -> Option<Vec<u8>> {
    stem_and_ending(name).1.get(1..).filter(|it| !it.is_empty()).map(<[u8]>::to_ascii_lowercase)
}

impl Organize {
    fn folder_for(&self, found: &Found, zone: &TimeZone) -> Option<Vec<u8>> {
        let name = found.spot.name().as_bytes();
        let dated = |usual: &str| {
            let date = |format: &DateStyle| format.of(found.state.modified.0, zone).into_bytes();
            self.date_format.as_ref().map_or_else(|| date(&DateStyle(usual.into())), date)
        };
        match self.by {
            Grouping::Kind => kind_folder(name).map(Vec::from),
            Grouping::Extension => extension_of(name),
            Grouping::Year => Some(dated("%Y")),
            Grouping::Month => Some(dated("%Y-%m")),
        }
    }
}

impl Alteration for Organize {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, zone) = (edits.site, TimeZone::system());
        let files = edits.asking(|call| opened(files, Some(1), call))?;
        let starts = files.scope.as_ref().map(|scope| scope.starts.clone()).unwrap_or_default();
        let (mut moved, mut unsorted, mut groups) = (Tally::default(), 0, BTreeMap::new());
        edits.expect(files.entries.len())?;
        for found in files.drain().filter(|found| !found.state.is_folder()) {
            if matches!(self.by, Grouping::Year | Grouping::Month)
                && found.state.certainty == Certainty::Guessed
            {
                return Err(Obstacle::Unforeseeable(site.name(found.spot.path())));
            }
            let Some(name) = self.folder_for(&found, &zone) else {
                unsorted += 1;
                continue;
            };
            let start = starts.iter().filter(|start| found.spot.folder().starts_with(start)).max();
            let base =
                self.to.as_ref().map(|to| &to.0).or(start).map_or(found.spot.folder(), PathBuf::as_path);
            let (folder, count): &mut (Option<Arc<PathBuf>>, usize) =
                groups.entry(base.join(OsStr::from_bytes(&name))).or_default();
            let folder = match folder {
                Some(known) => known,
                None => folder.insert(edits.folder(&base.join(OsStr::from_bytes(&name)))?),
            };
            if found.spot.folder() != **folder
                && let Some(target) = edits.claim(found.spot.moved_to(folder), self.if_taken)?
            {
                moved.extend([&found.state]);
                *count += 1;
                edits.rename(found, target)?;
            }
        }
        groups.retain(|_, (_, count)| *count > 0);
        edits.headline(format!(
            "Sort {} into {} by {}",
            moved.in_a_sentence(),
            text::count(groups.len(), "folder"),
            self.by.as_str()
        ));
        if (2..=NAMED).contains(&groups.len()) {
            let name = |path: &Path| text::quote(path.file_name().unwrap_or_default());
            let counts: Vec<String> =
                groups.iter().map(|(path, (_, count))| format!("{} {count}", name(path))).collect();
            edits.note(format!("Files in each: {}.", counts.join(", ")));
        }
        if unsorted > 0 {
            edits.note(format!("Left where they are, with no {}: {unsorted}.", self.by.as_str()));
        }
        Ok(())
    }
}

/// Move all the files below a folder up into it, and remove the folders that this empties.
#[derive(Command)]
#[command(name = "flatten", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = nothing, gives = edits)]
#[phrase("flatten|unnest, {paths:folder}")]
#[phrase("^ opener? flatten everything|folder? $", paths = ".")]
#[phrase(
    "move|bring|pull|get|take file|everything out_of|from subfolder of|in {paths:folder} up? to|into \
     top_level|top|root|it"
)]
#[words("folder structure file everything top_level one single level")]
#[example("flatten the docs folder", "flatten docs")]
#[example("flatten docs --if-taken number")]
#[refuses("flatten ~", "flatten notes.txt")]
#[note("Hidden files and folders stay where they are.")]
pub struct Flatten {
    /// The folders.
    #[operand(required, alias = "path", dangerous_targets = "system ~ ..", ask = "Flatten which folder?")]
    paths: Vec<ChosenPath>,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    if_taken: Option<Clash>,
}

impl Alteration for Flatten {
    fn edits(&self, folders: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, mut moved, mut emptied, mut names) =
            (edits.site, Tally::default(), Vec::new(), Vec::new());
        for top in folders.outermost().drain() {
            let folder = Arc::new(top.spot.path());
            if !top.state.is_folder() {
                return Err(Obstacle::NotAFolder(site.name(&*folder)));
            }
            names.push(site.name(&*folder));
            let below = edits.asking(|call| select(&[&folder], &["--type", "any"], call))?;
            let (folders, files): (Vec<Found>, Vec<Found>) =
                below.drain().partition(|it| it.state.is_folder());
            let mut gone = HashSet::new();
            for found in files.into_iter().filter(|found| found.spot.folder() != *folder) {
                if let Some(target) = edits.claim(found.spot.moved_to(&folder), self.if_taken)? {
                    moved.extend([&found.state]);
                    gone.insert(found.spot.path());
                    edits.rename(found, target)?;
                }
            }
            // In this order a folder comes after those below it.
            for found in folders.into_iter().rev() {
                let path = found.spot.path();
                let is_gone =
                    |child: std::io::Result<(PathBuf, _)>| child.is_ok_and(|(path, _)| gone.contains(&path));
                if site.disk.children(&path).is_ok_and(|mut children| children.all(is_gone)) {
                    gone.insert(path);
                    emptied.push(found);
                }
            }
        }
        if moved.entries() == 0 && emptied.is_empty() {
            edits.answer(format!("Nothing lies in folders below {}", names.join(" and ")));
            return Ok(());
        }
        edits.headline(format!("Move {} up into {}", moved.in_a_sentence(), names.join(" and ")));
        edits.wait();
        emptied.into_iter().try_for_each(|found| edits.remove(found))
    }
}
