//! Showing a file, or part of one.

use super::*;

/// Print files.
#[derive(Command)]
#[command(name = "cat", capability = TextInspection, risk = safe, maturity = structured)]
#[role(Show, ShowNumbered = "-n")]
#[example("show notes.txt", "cat notes.txt")]
#[refuses("cat")]
#[says("Print [{paths}|it][{number?}, with line numbers]", empty = "It is empty.")]
pub struct Cat {
    /// Number the lines.
    #[flag("-n", "--number")]
    number: bool,
    /// Show control characters.
    #[flag("-v", "--show-nonprinting")]
    nonprinting: bool,
    /// The files.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

/// Print files from the last line to the first.
#[derive(Command)]
#[command(name = "tac", capability = TextInspection, risk = safe, maturity = structured, darwin = "tail -r")]
#[role(ShowReversed)]
#[example("print notes.txt backwards", "tac notes.txt")]
#[says("Print [{paths}|the lines] from the last line to the first")]
pub struct Tac {
    /// The files.
    #[operand(piped)]
    paths: Vec<ReadPath>,
}

choice! {
    pub enum Numbering { All = "a", NonEmpty = "t" }
}

/// Print a file with its lines numbered.
#[derive(Command)]
#[command(name = "nl", capability = TextInspection, risk = safe, maturity = structured)]
#[phrase("number, non|not empty|blank line, {path:file}, !count, !of")]
#[example("number the non-empty lines in notes.txt", "nl notes.txt")]
#[says("Number the lines[ of {path}][{numbering=a}]")]
pub struct Nl {
    /// Number all lines (a), or those with text (t).
    #[flag("-b", "--body-numbering")]
    numbering: Option<Numbering>,
    /// The file.
    #[operand(piped)]
    path: Option<ReadPath>,
}

word! {
    pub struct Amount(Number, "a count such as `20`, or a starting point such as `+2`", |text| {
        text.strip_prefix(['+', '-']).unwrap_or(text).parse::<u32>().is_ok()
    })
}

/// Print the start of files.
#[derive(Command)]
#[command(name = "head", capability = TextInspection, risk = safe, maturity = structured)]
#[role(First = "-n {}", FirstBytes = "-c {}")]
#[example("first 5 lines of notes.txt", "head -n 5 notes.txt")]
#[example("head -5 notes.txt")]
#[refuses("head -n many notes.txt")]
#[says(
    "Print the first [{lines=1}line|{lines} lines|{bytes} bytes|10 lines][ of {paths}]",
    empty = "It is empty."
)]
pub struct Head {
    /// This many lines.
    #[flag("-n", "--lines", numeric)]
    lines: Option<Amount>,
    /// This many bytes.
    #[flag("-c", "--bytes")]
    bytes: Option<Count>,
    /// The files.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

/// Print the end of files.
#[derive(Command)]
#[command(name = "tail", capability = TextInspection, risk = safe, maturity = structured)]
#[role(Last = "-n {}", LastBytes = "-c {}", From = "-n +{}")]
#[phrase("follow|watch|monitor|stream|live|real_time|realtime, {paths:file}", follow)]
#[words("new line grow update tail keep live real_time change come written")]
#[example("show the last 20 lines of notes.txt", "tail -n 20 notes.txt")]
#[example("follow app.log", "tail -f app.log")]
#[says(
    "Print the last [{lines=1}line|{lines} lines|{bytes} bytes|10 lines][ of {paths}]\
     [{follow?}, and go on as it grows|{follow_name?}, and go on as it grows]",
    empty = "It is empty."
)]
pub struct Tail {
    /// Keep printing as the file grows, until Ctrl-C.
    #[flag("-f", "--follow", endless)]
    follow: bool,
    /// Like `-f`, and reopen a file that is rotated.
    #[flag("-F", endless)]
    follow_name: bool,
    /// This many lines; `+N` starts at line N.
    #[flag("-n", "--lines", numeric)]
    lines: Option<Amount>,
    /// This many bytes.
    #[flag("-c", "--bytes")]
    bytes: Option<Count>,
    /// The files.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}
