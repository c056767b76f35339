include!("../../support/pack.rs");

/// Ask a host.
#[derive(Command)]
#[command(name = "probe", capability = Tools, risk = safe, maturity = experimental_only, network)]
#[example("probe")]
pub struct Probe {}
