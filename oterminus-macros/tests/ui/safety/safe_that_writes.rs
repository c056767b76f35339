include!("../../support/pack.rs");

/// Shuffle the lines of a file.
#[derive(Command)]
#[command(name = "shuf", capability = Tools, risk = safe, maturity = structured)]
#[example("shuf notes.txt")]
pub struct Shuf {
    /// Write the result here.
    #[flag("-o")]
    output: Option<WritePath>,
    /// The file.
    #[operand]
    path: ReadPath,
}
