//! `files`, the one selector. It serves listing, counting, ranking and every change, so what was
//! listed is what is acted on.

use super::*;

choice! {
    pub enum Sought {
        File = "file" | "f", Folder = "folder" | "d" | "directory", Link = "link" | "l", Any = "any",
    }
}

choice! {
    pub enum Ranking {
        Name = "name", Largest = "largest" | "size", Smallest = "smallest", Newest = "newest" | "time",
        Oldest = "oldest",
    }
}

word! {
    pub struct Extension(Text, "an extension such as `pdf` or `tar.gz`", |text| {
        !text.trim_start_matches('.').is_empty() && !text.contains(['/', '*', '?', ',', '\0'])
    })
}

word! {
    pub struct NamePattern(Text, "a name, or a pattern such as `*draft*`", |text| {
        !text.is_empty() && !text.contains(['/', '\0']) && glob::Pattern::new(text).is_ok()
    })
}

word! {
    pub struct Snippet(Text, "some text on one line", |text| !text.is_empty() && !text.contains(['\n', '\0']))
}

/// Choose files, to list, count or total them, or to pipe them into a change.
#[derive(Command)]
#[command(name = "files", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = files, custom)]
#[example("files docs --kind document --older 30d")]
#[example("the 5 biggest files", "files --sort largest --limit 5")]
#[example("files src --ext rs --contains TODO --count")]
#[refuses("files --type folder --larger 1M", "files --count --total", "files --older soon")]
#[note(
    "Tests of different sorts must all hold. Of a test that is repeated, and of `--kind` with `--ext`, any \
     one is enough."
)]
#[note("No link is followed. It never looks into `.git`, the trash or OTerminus's own files.")]
#[says(
    "[{count?}Count|{total?}Add up the sizes of|List] the[ {limit} {sort}|{limit?} first {limit}]\
     [{empty?} empty][ {kind:or}][{entry_type=folder} folders|{entry_type=link} links|\
     {entry_type=any} entries| files] [{depth=1}in|under] {places}[ with the extension {ext:or}]\
     [ named {name:or}][, larger than {larger}][, smaller than {smaller}][, older than {older}]\
     [, newer than {newer}][, from {date:or}][, with the mode {mode:or}][, owned by {owner:or}]\
     [, holding {contains:or}][, not holding {not_contains:or}][, not {not_kind:or}]\
     [, without the extension {not_ext:or}][, not named {not_name:or}][, outside {not_in}]\
     [{hidden?}, hidden ones too][{limit?}|{sort=name}, by name|, {sort} first]"
)]
pub struct Files {
    /// Where to look. A file that is named is tested itself.
    #[operand(default = ".", alias = "path")]
    pub places: Vec<ReadPath>,
    /// Take files, folders, links or any of them.
    #[flag("--type", default = "file")]
    pub entry_type: Sought,
    /// Go down at most this many levels: 1 is a folder's own entries, and 0 the places themselves.
    #[flag("--depth")]
    pub depth: Option<Number<0, 1000>>,
    /// Take nothing above this level. 0 takes the places too.
    #[flag("--min-depth")]
    pub min_depth: Option<Number<0, 1000>>,
    /// Do not look into folders with such a name.
    #[flag("--not-in")]
    pub not_in: Vec<NamePattern>,
    /// Take hidden entries too, and look into hidden folders.
    #[flag("--hidden")]
    pub hidden: bool,
    /// It is of this kind.
    #[flag("--kind")]
    pub kind: Vec<FileKind>,
    /// It is not of this kind.
    #[flag("--not-kind")]
    pub not_kind: Vec<FileKind>,
    /// It has this extension, in any case.
    #[flag("--ext")]
    pub ext: Vec<Extension>,
    /// It does not have this extension.
    #[flag("--not-ext")]
    pub not_ext: Vec<Extension>,
    /// Its whole name matches this pattern, in any case.
    #[flag("--name")]
    pub name: Vec<NamePattern>,
    /// Its name does not match this pattern.
    #[flag("--not-name")]
    pub not_name: Vec<NamePattern>,
    /// It is larger than this.
    #[flag("--larger")]
    pub larger: Option<ByteSize>,
    /// It is smaller than this.
    #[flag("--smaller")]
    pub smaller: Option<ByteSize>,
    /// It was last changed before this long ago, or before this date.
    #[flag("--older")]
    pub older: Option<Moment>,
    /// It was last changed within this time, or on or after this date.
    #[flag("--newer")]
    pub newer: Option<Moment>,
    /// It was last changed in this year or month, or on this day.
    #[flag("--date")]
    pub date: Vec<Period>,
    /// It was not last changed then.
    #[flag("--not-date")]
    pub not_date: Vec<Period>,
    /// It has this octal mode, or has rights such as `o+w`.
    #[flag("--mode")]
    pub mode: Vec<Mode>,
    /// It does not have this mode, or these rights.
    #[flag("--not-mode")]
    pub not_mode: Vec<Mode>,
    /// This user owns it: a name, a number or `me`.
    #[flag("--owner")]
    pub owner: Vec<Identifier>,
    /// This user does not own it.
    #[flag("--not-owner")]
    pub not_owner: Vec<Identifier>,
    /// It is empty.
    #[flag("--empty")]
    pub empty: bool,
    /// It is not empty.
    #[flag("--not-empty")]
    pub not_empty: bool,
    /// It is a text file that holds this text, in any case.
    #[flag("--contains")]
    pub contains: Vec<Snippet>,
    /// It is a text file that does not hold this text.
    #[flag("--not-contains")]
    pub not_contains: Vec<Snippet>,
    /// Names and text must match in case too.
    #[flag("--match-case")]
    pub match_case: bool,
    /// Put these first.
    #[flag("--sort")]
    pub sort: Option<Ranking>,
    /// Take only the first so many.
    #[flag("--limit")]
    pub limit: Option<Number<1, 1_000_000>>,
    /// Give their number.
    #[flag("--count", summarizes)]
    pub count: bool,
    /// Give the sum of their sizes.
    #[flag("--total", summarizes)]
    pub total: bool,
}

impl Files {
    pub fn goes_by_size(&self) -> bool {
        self.larger.is_some()
            || self.smaller.is_some()
            || self.total
            || matches!(self.sort, Some(Ranking::Largest | Ranking::Smallest))
    }
}

impl Rules for Files {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        if self.count && self.total {
            return Err("`files` gives either `--count` or `--total`. Keep one.".into());
        }
        if self.entry_type == Sought::Folder && self.goes_by_size() {
            return Err("`files` knows the size of files, not of folders. `du` measures a folder.".into());
        }
        Ok(())
    }
}
