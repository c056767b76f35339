include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "Show All", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {}
