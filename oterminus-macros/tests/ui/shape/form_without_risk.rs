include!("../../support/pack.rs");

/// Read a store.
#[derive(Command)]
#[command(name = "store", capability = Tools, maturity = structured)]
pub enum Store {
    /// List its entries.
    #[form(subcommand = "list")]
    #[example("store list")]
    List {},
}
