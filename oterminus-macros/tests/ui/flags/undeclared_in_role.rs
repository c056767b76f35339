include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[role(ShowNumbered = "-n")]
#[example("show")]
pub struct Show {}
