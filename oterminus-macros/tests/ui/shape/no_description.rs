include!("../../support/pack.rs");

#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
pub struct Show {
    #[operand]
    path: ReadPath,
}
