include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = safe, maturity = structured)]
#[command(builtin, gives = text)]
#[example("tally")]
pub struct Tally;
