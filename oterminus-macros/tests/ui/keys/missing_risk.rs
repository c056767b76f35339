include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, maturity = structured)]
#[example("show")]
pub struct Show {}
