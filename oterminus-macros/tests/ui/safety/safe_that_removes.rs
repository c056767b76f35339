include!("../../support/pack.rs");

/// Tidy files away.
#[derive(Command)]
#[command(name = "tidy", capability = Tools, risk = safe, maturity = structured)]
#[example("tidy")]
pub struct Tidy {
    /// The files.
    #[operand]
    paths: Vec<RemovePath>,
}
