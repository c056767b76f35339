//! Ordering, counting and cutting lines.

use super::*;

word! {
    pub struct Separator(Text, "one character", |text| text.chars().count() == 1)
}

word! {
    pub struct SortKey(Text, "a key such as `2` or `3,3n`", |text| {
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || ".,bfghnrMV".contains(c))
    })
}

/// Put lines in order.
#[derive(Command)]
#[command(name = "sort", capability = TextInspection, risk = safe, maturity = structured)]
#[role(
    Sort,
    SortNumbers = "-n",
    SortSizes = "-h",
    SortReversed = "-r",
    SortUnique = "-u",
    SortAnyCase = "-f"
)]
#[role(SortColumn = "-k {},{}", SortSeparator = "-t {}")]
#[example("sort notes.txt in reverse", "sort -r notes.txt")]
#[example("sort -n -t , -k 2 data.csv")]
#[refuses("sort -o out notes.txt", "sort --compress-program=sh notes.txt")]
#[says(
    "Sort the [{unique?}different ]lines[ of {paths}][{numeric?} as numbers|{sizes?} as sizes]\
     [{reverse?}, in reverse]"
)]
pub struct Sort {
    /// Largest or last first.
    #[flag("-r", "--reverse")]
    reverse: bool,
    /// Compare as numbers.
    #[flag("-n", "--numeric-sort")]
    numeric: bool,
    /// Compare as sizes, such as 2K and 1G.
    #[flag("-h", "--human-numeric-sort")]
    sizes: bool,
    /// Compare as version numbers.
    #[flag("-V", "--version-sort")]
    versions: bool,
    /// Ignore case.
    #[flag("-f", "--ignore-case")]
    ignore_case: bool,
    /// Print equal lines once.
    #[flag("-u", "--unique")]
    unique: bool,
    /// Columns are separated by this.
    #[flag("-t", "--field-separator")]
    separator: Option<Separator>,
    /// Order by this column.
    #[flag("-k", "--key")]
    keys: Vec<SortKey>,
    /// The files.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

/// Merge or count equal lines that are next to each other.
#[derive(Command)]
#[command(name = "uniq", capability = TextInspection, risk = safe, maturity = structured)]
#[role(Tally = "-c", Repeated = "-d", Unrepeated = "-u")]
#[phrase("adjacent|consecutive, duplicate|repeated, collapse|merge|remove|without|squeeze|drop, {path:file}")]
#[words("line")]
#[example("collapse adjacent duplicate lines in notes.txt", "uniq notes.txt")]
#[example("uniq -c notes.txt")]
#[refuses("uniq notes.txt out.txt")]
#[note("`uniq` takes one file, since it would overwrite a second.")]
#[says("[{count?}Count|{repeated_only?}Print only|Merge] the repeated lines[ of {path}]")]
pub struct Uniq {
    /// Say how often each line comes.
    #[flag("-c", "--count")]
    count: bool,
    /// Print only lines that repeat.
    #[flag("-d", "--repeated")]
    repeated_only: bool,
    /// Print only lines that do not repeat.
    #[flag("-u", "--unique")]
    unique_only: bool,
    /// Ignore case.
    #[flag("-i", "--ignore-case")]
    ignore_case: bool,
    /// The file.
    #[operand(piped)]
    path: Option<ReadPath>,
}

/// Count lines, words and bytes.
#[derive(Command)]
#[command(name = "wc", capability = TextInspection, risk = safe, maturity = structured)]
#[role(CountLines = "-l", CountWords = "-w", CountBytes = "-c", CountCharacters = "-m")]
#[example("count the lines in notes.txt", "wc -l notes.txt")]
#[refuses("wc --files0-from=names")]
#[says(
    "Count the [{lines?}{words?}lines and words|{lines?}lines|{words?}words|{bytes?}bytes|\
     {characters?}characters|lines, words and bytes][ in {paths}]"
)]
pub struct Wc {
    /// Count lines.
    #[flag("-l", "--lines")]
    lines: bool,
    /// Count words.
    #[flag("-w", "--words")]
    words: bool,
    /// Count bytes.
    #[flag("-c", "--bytes")]
    bytes: bool,
    /// Count characters.
    #[flag("-m", "--chars")]
    characters: bool,
    /// The files.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

word! {
    pub struct Ranges(Text, "positions such as `1`, `1,3` or `2-4`", |text| {
        text.split(',').all(|range| {
            let digits = range.replacen('-', "", 1);
            !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit())
        })
    })
}

/// Print some columns or characters of each line.
#[derive(Command)]
#[command(name = "cut", capability = TextInspection, risk = safe, maturity = structured, custom)]
#[role(Columns = "-f {}", ColumnSeparator = "-d {}", Characters = "-c {}")]
#[example("cut -d , -f 2 data.csv")]
#[refuses("cut data.csv")]
#[says(
    "Print [the columns {fields}|the characters {characters}] of each line[ of {paths}]\
     [, split at {delimiter}]"
)]
pub struct Cut {
    /// Columns are separated by this, not by tabs.
    #[flag("-d", "--delimiter")]
    delimiter: Option<Separator>,
    /// These columns.
    #[flag("-f", "--fields")]
    fields: Option<Ranges>,
    /// These characters.
    #[flag("-c", "--characters")]
    characters: Option<Ranges>,
    /// The files.
    #[operand(piped)]
    paths: Vec<ReadPath>,
}

impl Rules for Cut {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        if self.fields.is_some() == self.characters.is_some() {
            return Err("`cut` needs either `-f` for columns or `-c` for characters.".into());
        }
        Ok(())
    }
}
