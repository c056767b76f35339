use super::*;

/// Show how two files or folders differ.
#[derive(Command)]
#[command(name = "diff", capability = TextInspection, risk = safe, maturity = structured, follows_links)]
#[phrase("difference|compare|same|identical|equal|match, {old:existing} .. {new:existing}")]
#[phrase("changed between|from {old:existing} .. {new:existing}")]
#[phrase("{old:existing} and|versus {new:existing}, difference|compare|changed")]
#[words(
    "between against versus line two file content compare same each other what changed difference or not \
     how exact"
)]
#[example("compare notes.txt and todo.txt", "diff notes.txt todo.txt")]
#[example("diff -u notes.txt todo.txt")]
#[refuses("diff --to-file=/etc/passwd notes.txt")]
#[says(
    "[{brief?}Say whether|Show how] {old} and {new} differ[{recursive?}, with all that they hold]\
     [{ignore_space?}, but for spaces][{unified?}]",
    empty = "No differences."
)]
pub struct Diff {
    /// Use the unified layout, with context.
    #[flag("-u", "--unified")]
    #[cue("unified|patch format|style?")]
    unified: bool,
    /// Compare folders with all that they hold.
    #[flag("-r", "--recursive", recursive)]
    #[cue("recursive")]
    recursive: bool,
    /// Say only whether they differ.
    #[flag("-q", "--brief")]
    brief: bool,
    /// Ignore spaces.
    #[flag("-w", "--ignore-all-space")]
    #[cue("ignore whitespace|space")]
    ignore_space: bool,
    /// Show them side by side.
    #[flag("-y", "--side-by-side")]
    #[cue("side_by_side")]
    side_by_side: bool,
    /// The first file.
    #[operand(ask = "Compare which file?")]
    old: ReadPath,
    /// The second file.
    #[operand(ask = "Compare it with what?")]
    new: ReadPath,
}

/// Print the SHA-256 checksum of files.
#[derive(Command)]
#[command(name = "sha256sum", capability = TextInspection, risk = safe, maturity = structured)]
#[command(darwin = "shasum -a 256")]
#[phrase("sha256|sha_256|sha256sum|sha|checksum, {paths:file}, !md5, !md5sum")]
#[words("checksum sum compute calculate generate create value")]
#[example("checksum of notes.txt", "sha256sum notes.txt")]
#[refuses("sha256sum -c sums")]
#[says("Print the SHA-256 checksum[ of {paths}]")]
pub struct Sha256sum {
    /// The files.
    #[operand(piped)]
    paths: Vec<ReadPath>,
}

/// Print the MD5 checksum of files.
#[derive(Command)]
#[command(name = "md5sum", capability = TextInspection, risk = safe, maturity = structured)]
#[command(darwin = "md5 -r")]
#[phrase("md5|md5sum, {paths:file}")]
#[words("checksum sum compute calculate generate create value")]
#[example("md5 of notes.txt", "md5sum notes.txt")]
#[says("Print the MD5 checksum[ of {paths}]")]
pub struct Md5sum {
    /// The files.
    #[operand(piped)]
    paths: Vec<ReadPath>,
}
