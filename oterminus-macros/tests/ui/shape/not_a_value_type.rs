include!("../../support/pack.rs");

pub struct Colour;

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {
    /// The colour.
    #[flag("-c")]
    colour: Option<Colour>,
}
