include!("../../support/pack.rs");

/// Read a store.
#[derive(Command)]
#[command(name = "store", capability = Tools, risk = safe, maturity = structured)]
#[example("store")]
pub struct Store(ReadPath);
