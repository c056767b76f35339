include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = write, maturity = structured)]
#[command(builtin, takes = nothing, gives = edits, project_code)]
#[example("tally")]
pub struct Tally;
