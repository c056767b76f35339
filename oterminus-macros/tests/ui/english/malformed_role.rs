include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[role(Show = 3)]
#[example("show")]
pub struct Show {}
