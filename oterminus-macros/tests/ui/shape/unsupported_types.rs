include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {
    /// The title.
    #[flag("-t")]
    title: Option<String>,
    /// This many lines.
    #[flag("-n")]
    lines: u32,
    /// Show all.
    #[flag("-a")]
    all: Option<bool>,
    /// The file.
    #[operand]
    path: std::path::PathBuf,
}
