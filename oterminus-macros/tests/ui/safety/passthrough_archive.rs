include!("../../support/pack.rs");

/// List an archive.
#[derive(Command)]
#[command(name = "peek", capability = Tools, risk = safe, maturity = structured)]
#[example("peek")]
pub struct Peek {
    /// Passed on as typed.
    #[passthrough]
    other: Vec<Passthrough>,
    /// The archive.
    #[operand]
    archive: TarPath,
}
