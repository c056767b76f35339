include!("../../support/pack.rs");

/// Ask a host.
#[derive(Command)]
#[command(name = "probe", capability = Tools, risk = safe, maturity = structured, network)]
#[example("probe")]
pub struct Probe {
    /// Send this too.
    #[flag("-H")]
    extra: Option<Text>,
    /// Log in with this.
    #[operand]
    token: Name,
}
