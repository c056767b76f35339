include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = safe, maturity = structured)]
#[command(builtin, takes = files, gives = txet)]
#[example("tally")]
pub struct Tally;
