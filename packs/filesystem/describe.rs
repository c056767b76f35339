//! Facts about one path.

use super::*;

/// Tell what kind of content a file has.
#[derive(Command)]
#[command(name = "file", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(unset = "MAGIC")]
#[phrase("type|kind|format|filetype|sort_of|encoding|identify|mimetype, {paths:file}")]
#[phrase("is {paths:file} really|actually|truly? a|an real|valid|genuine? {:kind}")]
#[phrase("{paths:file} is really|actually|truly? a|an real|valid|genuine? {:kind}")]
#[phrase("{paths:file} .. binary|ascii|plain_text")]
#[words(
    "file type determine detect real true actual content data text or binary based description human readable"
)]
#[example("what type of file is notes.txt", "file notes.txt")]
#[refuses("file -C", "file -m magic notes.txt")]
#[says("Tell what kind of content is in {paths}")]
pub struct File {
    /// Leave out the file's name.
    #[flag("-b", "--brief")]
    brief: bool,
    /// Print a MIME type.
    #[flag("-i", "--mime", darwin = "-I")]
    #[cue("mime|mimetype")]
    mime: bool,
    /// The files.
    #[operand(required, ask = "Which file?")]
    paths: Vec<ReadPath>,
}

word! {
    /// Only the fields that GNU and macOS both have.
    pub struct StatFormat(Text, "a format made of %n %s %a %A %U %G %y %Y %F %i and %h", |text| {
        text.split('%').skip(1).all(|rest| STAT_FIELDS.iter().any(|(gnu, _)| rest.starts_with(&gnu[1..])))
    })
}

const STAT_FIELDS: [(&str, &str); 11] = [
    ("%n", "%N"),
    ("%s", "%z"),
    ("%a", "%Lp"),
    ("%A", "%Sp"),
    ("%U", "%Su"),
    ("%G", "%Sg"),
    ("%y", "%Sm"),
    ("%Y", "%m"),
    ("%F", "%HT"),
    ("%i", "%i"),
    ("%h", "%l"),
];

/// Show a file's size, mode, owner and times.
#[derive(Command)]
#[command(name = "stat", capability = FilesystemInspection, risk = safe, maturity = structured, custom)]
#[phrase(
    "metadata|stat|statistics|property|attribute|inode|timestamp, {paths:existing}, !update, !refresh, \
     !filesystem, !free, !use, !out_of, !running"
)]
#[phrase("detail|status, {paths:file}, !repo")]
#[phrase("detail about|on {paths:existing}")]
#[phrase(
    "when|date|time|how_old|how_long_ago|age, modified|created|access|old|age, {paths:existing}, !commit, \
     !update_the, !set, !now"
)]
#[phrase("size, byte, {paths:file}", format = "%s")]
#[phrase("octal|numeric, permission|mode, {paths:existing}", format = "%a")]
#[words(
    "file full detail last time date size permission owner modified number exact precise access ago \
     filesystem system level everything know including such like"
)]
#[example("when was notes.txt last modified", "stat notes.txt")]
#[example("exact size of notes.txt in bytes", "stat -c %s notes.txt")]
#[refuses("stat -c %Z notes.txt")]
#[says("Show [{format?}some details|the size, mode, owner and times] of {paths}")]
pub struct Stat {
    /// Describe what a link points to.
    #[flag("-L", "--dereference")]
    dereference: bool,
    /// Use the long layout.
    #[flag("-x", platforms(darwin))]
    verbose: bool,
    /// Print only these fields, in GNU's notation on every system.
    #[flag("-c", "--format", darwin = "-f")]
    format: Option<StatFormat>,
    /// The files.
    #[operand(required, alias = "path", ask = "Which file?")]
    paths: Vec<ReadPath>,
}

impl Rules for Stat {
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        if let (Platform::Darwin, Some(StatFormat(format))) = (site.platform, &mut self.format) {
            let mut parts = format.split('%');
            let start = parts.next().unwrap_or_default().to_string();
            *format = parts.fold(start, |text, part| {
                let field =
                    STAT_FIELDS.iter().find_map(|(gnu, bsd)| Some((bsd, part.strip_prefix(&gnu[1..])?)));
                field.map_or(text.clone(), |(bsd, rest)| format!("{text}{bsd}{rest}"))
            });
        }
        Ok(())
    }
}

/// Print a path in full, with links resolved.
#[derive(Command)]
#[command(name = "realpath", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase(
    "absolute|full|real|canonical|complete|resolved|whole|exact path|pathname|location|filepath, {paths:path}"
)]
#[phrase("realpath|resolve|path_of|path_to|path_for, {paths:existing}, !find")]
#[words("link resolve path absolute canonical following disk target behind folder name")]
#[example("absolute path of notes.txt", "realpath notes.txt")]
#[says("Print the full path of {paths}")]
pub struct Realpath {
    /// The paths.
    #[operand(required)]
    paths: Vec<ReadPath>,
}

/// Print where a symbolic link points.
#[derive(Command)]
#[command(name = "readlink", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase("point|target|lead|refer|destination|readlink, {paths:existing}, !create")]
#[phrase("where|what|which .. {paths:file} .. link|go|resolve, !create")]
#[phrase("{paths:existing} link to what|where")]
#[phrase("what|where, link {paths:existing}, !create")]
#[words("link file where point go real original shortcut read")]
#[example("where does latest point", "readlink latest")]
#[says("Print where {paths} points[{canonicalize?} in the end]")]
pub struct Readlink {
    /// Follow every link, and print the full path.
    #[flag("-f", "--canonicalize")]
    canonicalize: bool,
    /// The links.
    #[operand(required)]
    paths: Vec<ReadPath>,
}

/// Print a path's last part.
#[derive(Command)]
#[command(name = "basename", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase("basename|base_name, {path:path}")]
#[phrase("filename|file_name|name|last part|component|portion|only, {path:path}")]
#[phrase("only|just|extract filename|file_name|name, {path:path}")]
#[phrase("strip|without|drop folder|path, {path:path}")]
#[words("path name file filename part component leaving leading without folder strip extract")]
#[example("basename of src/main.rs", "basename src/main.rs")]
pub struct Basename {
    /// The path, which need not exist.
    #[operand]
    path: Name,
    /// An ending to remove.
    #[operand]
    suffix: Option<Name>,
}

/// Print a path without its last part.
#[derive(Command)]
#[command(name = "dirname", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase("dirname, {path:path}")]
#[phrase("folder part|component|portion|name, {path:file}")]
#[phrase("parent|containing folder of {path:path}")]
#[words("path extract")]
#[example("directory part of src/main.rs", "dirname src/main.rs")]
pub struct Dirname {
    /// The path, which need not exist.
    #[operand]
    path: Name,
}
