include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = saef, maturity = structured)]
#[example("show")]
pub struct Show {}
