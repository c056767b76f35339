include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[role(Show)]
#[example("show")]
pub struct Show {}

/// Show files.
#[derive(Command)]
#[command(name = "print", capability = Tools, risk = safe, maturity = structured)]
#[role(Show)]
#[example("print")]
pub struct Print {}
