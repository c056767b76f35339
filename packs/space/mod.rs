//! `space`: what takes the room in a folder, and why a disk is full.

use std::cmp::Reverse;
use std::fmt::Write;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use super::*;
use crate::builtin::{Audience, Call, Flow, Obstacle, Query, Trash};
use crate::text;

const BAR_WIDTH: u64 = 20;
/// How many rows each part of an overview has.
const IN_OVERVIEW: usize = 5;

choice! {
    pub enum Breakdown {
        Entry = "entry", Folder = "folder", File = "file", Kind = "kind", Extension = "extension" | "ext",
    }
}

/// Show what takes the space in a folder, the biggest first.
#[derive(Command)]
#[command(name = "space", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = text, custom)]
#[role(Measure, MeasureFolders = "--by folder", MeasureSmallest = "--smallest", MeasureFirst = "--limit {}")]
#[phrase(
    "size|space|disk, each|per|by_folder|folder, !free, !filesystem, !file, !biggest, !smallest, \
     !type|kind|extension",
    by = "folder"
)]
#[phrase("size|space|disk, breakdown|break_down, !free, !filesystem, !type|kind|extension")]
#[phrase("what is? use|eat|fill .. space|disk|room, !much, !free, !biggest")]
#[phrase("where .. space|room go|gone|went")]
#[phrase(
    "space|disk|room|size, by|per|each|which|what file? extension|type|filetype of_file?",
    by = "extension"
)]
#[phrase("space|disk|room|size, by|per|each|which|what file? kind|category of_file?", by = "kind")]
#[phrase("why .. disk|space|storage .. full|low|filling|running_out", overview)]
#[phrase("why .. out_of|no|low_on disk? space", overview)]
#[phrase("what is? fill up? disk", overview)]
#[words(
    "size space disk use total how_much human readable folder each much under most biggest break down \
     breakdown wise sort file take"
)]
#[example("what is using the space in src", "space src")]
#[example("why is my disk full", "space --overview")]
#[example("space --by extension --limit 5")]
#[note("A file with several names counts once, and another file system is left out. Hidden files count.")]
#[says(
    "[{overview?}Sum up|Show] what takes the space in [{place}|{overview?}your home|this folder]\
     [{by=entry}|, by {by}][{smallest?}, the smallest first][{limit=20}|, the first {limit}]"
)]
pub struct Space {
    /// The folder: the current one, or for an overview your home.
    #[operand(alias = "path")]
    #[cue("{:folder}")]
    place: Option<ReadPath>,
    /// What each row is: one of the folder's own entries or folders, a file at any depth, a kind or an
    /// extension.
    #[flag("--by", default = "entry")]
    by: Breakdown,
    /// Show so many rows.
    #[flag("--limit", default = "20")]
    #[cue("top|first {:number}")]
    limit: Number<1, 1_000_000>,
    /// Put the smallest first.
    #[flag("--smallest")]
    smallest: bool,
    /// Count the files' lengths, and not the blocks that they take.
    #[flag("--apparent")]
    apparent: bool,
    /// Show the disk, the biggest folders, files and kinds, and what the trash and the undo journal hold.
    #[flag("--overview")]
    overview: bool,
}

impl Rules for Space {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        match self.smallest && self.by == Breakdown::File {
            true => Err("`files --sort smallest` gives the smallest files.".into()),
            false => Ok(()),
        }
    }

    fn reads(&self, site: &Site) -> Vec<PathBuf> {
        vec![self.folder(site)]
    }
}

impl Space {
    fn folder(&self, site: &Site) -> PathBuf {
        let usual = if self.overview { &site.home } else { &site.cwd };
        self.place.as_ref().map_or(usual.clone(), |place| site.cwd.join(&place.0))
    }
}

/// A size, and what has it.
type Row = (u64, String);

fn by_kind(name: &[u8]) -> Vec<u8> {
    kind_folder(name).unwrap_or("Other").into()
}

fn by_extension(name: &[u8]) -> Vec<u8> {
    extension_of(name).map_or(b"(none)".into(), |extension| [b".", &extension[..]].concat())
}

/// A measured folder, on its way to the answer.
struct Chart<'a> {
    site: &'a Site,
    whole: Measure,
    shares: Vec<Share>,
    has_bars: bool,
}

impl Chart<'_> {
    fn rows(&self, by: Breakdown) -> Vec<Row> {
        let shares = self.shares.iter().filter(|share| share.is_folder || by == Breakdown::Entry);
        let mut rows: Vec<Row> = match by {
            Breakdown::Entry | Breakdown::Folder => {
                shares.map(|it| (it.bytes, self.site.name(&it.path))).collect()
            }
            Breakdown::File => self
                .whole
                .biggest
                .iter()
                .map(|Reverse((bytes, path))| (*bytes, self.site.name(path)))
                .collect(),
            Breakdown::Kind | Breakdown::Extension => self
                .whole
                .groups
                .iter()
                .map(|(name, bytes)| (*bytes, String::from_utf8_lossy(name).into()))
                .collect(),
        };
        rows.sort_unstable_by(|one, other| (other.0, &one.1).cmp(&(one.0, &other.1)));
        rows
    }

    fn draw(&self, rows: &[Row], out: &mut String) {
        for (bytes, name) in rows {
            let filled = bytes.saturating_mul(BAR_WIDTH).div_ceil(self.whole.bytes.max(1)).min(BAR_WIDTH);
            let bar = "█".repeat(filled as usize) + &"·".repeat((BAR_WIDTH - filled) as usize);
            let (size, name) = (text::size(*bytes), text::visible(name));
            // Writing to a `String` cannot fail.
            let _ = if self.has_bars {
                writeln!(out, "{size:>10}  {bar}  {name}")
            } else {
                writeln!(out, "{size}\t{name}")
            };
        }
    }

    fn overview(&self, folder: &Path, private: &[PathBuf], out: &mut String) {
        let (site, gauge) = (self.site, Gauge::default());
        if let Ok(volume) = rustix::fs::statvfs(folder) {
            let [all, unused, free] = [volume.f_blocks, volume.f_bfree, volume.f_bavail]
                .map(|it| it.saturating_mul(volume.f_frsize));
            let [used, all, free] = [all.saturating_sub(unused), all, free].map(text::size);
            *out += &format!("The disk has {used} of {all} in use, and {free} free.\n");
        }
        *out += &format!("{} holds {}.\n", text::visible(&text::quote(folder)), text::size(self.whole.bytes));
        for (title, by) in [
            ("Biggest folders", Breakdown::Folder),
            ("Biggest files", Breakdown::File),
            ("Kinds", Breakdown::Kind),
        ] {
            *out += &format!("\n{title}\n");
            self.draw(&self.rows(by).into_iter().take(IN_OVERVIEW).collect::<Vec<_>>(), out);
        }
        let size = |folder: &Path| measure(folder, gauge, &site.watch).map_or(0, |(whole, _)| whole.bytes);
        let trash = Trash::all(site).iter().map(|trash| size(&trash.files())).sum();
        let own = private.iter().filter(|path| *path != Trash::home(site).path());
        *out += "\nKept in case you want it back\n";
        let kept = [
            (trash, "the trash; `trash --empty` frees what OTerminus put there".into()),
            (
                own.map(|folder| size(folder)).sum(),
                "our undo journal and logs; `undo_max_megabytes` limits the journal".into(),
            ),
        ];
        self.draw(&kept, out);
    }
}

impl Query for Space {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let site = call.site;
        let folder = site.disk.resolve(&self.folder(site));
        let group: Option<GroupOf> = match self.by {
            _ if self.overview => Some(by_kind),
            Breakdown::Kind => Some(by_kind),
            Breakdown::Extension => Some(by_extension),
            _ => None,
        };
        let limit = self.limit.0 as usize;
        let files = if self.overview {
            IN_OVERVIEW
        } else if self.by == Breakdown::File {
            limit
        } else {
            0
        };
        let gauge = Gauge { is_apparent: self.apparent, files, group };
        let (whole, shares) = measure(&folder, gauge, &site.watch).map_err(Obstacle::at(&folder, site))?;
        let (chart, mut out) =
            (Chart { site, whole, shares, has_bars: call.audience == Audience::Terminal }, String::new());
        if self.overview {
            chart.overview(&folder, call.private, &mut out);
        } else {
            let mut rows = chart.rows(self.by);
            if self.smallest {
                rows.reverse();
            }
            let rest = rows.split_off(limit.min(rows.len())).len();
            chart.draw(&rows, &mut out);
            let more = if rest > 0 { format!(", with {rest} more not shown") } else { String::new() };
            call.notes.push(format!("In all {}{more}.", text::size(chart.whole.bytes)));
        }
        let left_out =
            [(chart.whole.unreadable, "unreadable"), (chart.whole.other_volumes, "on another file system")];
        let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
        call.notes.extend(
            left_out.map(|(count, why)| format!("Left out, as {why}: {}.", text::count(count, "place"))),
        );
        Ok(Flow::Text(Box::new(Cursor::new(out))))
    }
}
