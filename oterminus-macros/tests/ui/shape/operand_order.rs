include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {
    /// The files.
    #[operand]
    paths: Vec<ReadPath>,
    /// The index.
    #[operand]
    index: Option<ReadPath>,
}
