include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show it all", "show -al")]
pub struct Show {
    /// Show all.
    #[flag("-a")]
    all: bool,
}
