include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = text, network)]
#[example("tally")]
pub struct Tally;
