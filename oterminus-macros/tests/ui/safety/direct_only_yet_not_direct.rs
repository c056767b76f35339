include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = direct_only, direct = false)]
#[example("show")]
pub struct Show {}
