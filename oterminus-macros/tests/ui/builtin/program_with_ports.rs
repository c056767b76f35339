include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = safe, maturity = structured)]
#[command(takes = files)]
#[example("tally")]
pub struct Tally;
