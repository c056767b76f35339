include!("../../support/pack.rs");

/// Wipe files.
#[derive(Command)]
#[command(name = "wipe", capability = Tools, risk = dangerous, maturity = structured)]
#[example("wipe")]
pub struct Wipe {
    /// Passed on as typed.
    #[passthrough]
    other: Vec<Passthrough>,
}
