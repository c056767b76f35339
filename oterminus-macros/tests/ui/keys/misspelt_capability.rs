include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Toosl, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {}
