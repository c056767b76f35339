include!("../../support/pack.rs");

/// Show files.
#[derive(Command)]
#[command(name = "show", capability = Tools, risk = safe, maturity = structured)]
#[example("show")]
#[says("Show [{paht}|this folder]")]
pub struct Show {
    /// The file.
    #[operand]
    path: ReadPath,
}

/// Count files.
#[derive(Command)]
#[command(name = "tally", capability = Tools, risk = safe, maturity = structured)]
#[example("tally")]
#[says("Count [the files")]
pub struct Tally;
