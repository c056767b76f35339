include!("../support/pack.rs");

/// Shuffle the lines of a file.
#[derive(Command)]
#[command(name = "shuf", capability = Tools, risk = safe, maturity = structured, platforms(linux))]
#[phrase("shuffle|scramble|randomize, {path:file}")]
#[words("line order")]
#[example("shuffle the lines of notes.txt", "shuf notes.txt")]
#[refuses("shuf -o notes.txt todo.txt")]
pub struct Shuf {
    /// Print at most this many lines.
    #[flag("-n", "--head-count")]
    #[cue("keep {} line")]
    count: Option<Count>,
    /// The file.
    #[operand(piped, ask = "Which file?")]
    path: Option<ReadPath>,
}
