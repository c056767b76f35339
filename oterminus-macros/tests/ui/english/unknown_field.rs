include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[phrase("show {paht}")]
#[phrase("show everything in {path}", all)]
#[example("show")]
pub struct Show {
    /// The file.
    #[operand]
    path: ReadPath,
}
