include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {}
