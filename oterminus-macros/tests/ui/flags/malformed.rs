include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {
    /// Show all.
    #[flag("a", "--all=yes")]
    all: bool,
}
