include!("../../support/pack.rs");

/// Mark files.
#[derive(Command)]
#[command(name = "mark", capability = Tools, risk = write, maturity = structured)]
#[example("mark")]
pub struct Mark {
    /// Passed on as typed.
    #[passthrough]
    other: Vec<Passthrough>,
}
