include!("../../support/pack.rs");

/// Shuffle the lines of a file.
#[derive(Command)]
#[command(name = "shuf", capability = Tools, risk = safe, maturity = structurd)]
#[phrase("shuffle {file}")]
#[example("shuf -n 3 notes.txt")]
pub struct Shuf {
    /// Write the result here.
    #[flag("-o")]
    output: Option<WritePath>,
    /// The file.
    #[operand]
    path: ReadPath,
}
