include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits)]
#[example("tally")]
pub struct Tally;
