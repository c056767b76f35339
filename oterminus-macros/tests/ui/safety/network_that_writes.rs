include!("../../support/pack.rs");

/// Ask a host.
#[derive(Command)]
#[command(name = "probe", capability = Tools, risk = write, maturity = structured, network)]
#[example("probe")]
pub struct Probe {}
