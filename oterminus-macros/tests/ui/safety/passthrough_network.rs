include!("../../support/pack.rs");

/// Ask a host.
#[derive(Command)]
#[command(name = "probe", capability = Tools, risk = safe, maturity = structured, network)]
#[example("probe")]
pub struct Probe {
    /// Passed on as typed.
    #[passthrough]
    other: Vec<Passthrough>,
}
