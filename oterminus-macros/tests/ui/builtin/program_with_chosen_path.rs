include!("../../support/pack.rs");

/// Count things.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = write, maturity = structured)]
#[example("tally")]
pub struct Tally {
    /// The files.
    #[operand]
    paths: Vec<ChosenPath>,
}
