include!("../../support/pack.rs");

/// Build the project.
#[derive(Command)]
#[command(name = "build", capability = Tools, risk = safe, maturity = structured, project_code)]
#[example("build")]
pub struct Build {}
