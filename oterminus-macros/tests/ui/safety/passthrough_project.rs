include!("../../support/pack.rs");

/// Build the project.
#[derive(Command)]
#[command(name = "build", capability = Tools, risk = write, maturity = structured, project_code)]
#[example("build")]
pub struct Build {
    /// Passed on as typed.
    #[passthrough]
    other: Vec<Passthrough>,
}
