include!("../../support/pack.rs");

/// Read a store.
#[derive(Command)]
#[command(name = "store", capability = Tools, risk = safe, maturity = structured)]
pub enum Store {}
