include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[phrase("show {path:flie}")]
#[example("show")]
pub struct Show {
    /// The file.
    #[operand]
    path: ReadPath,
}
