include!("../../support/pack.rs");

/// Run as another user.
#[derive(Command)]
#[command(name = "doas", capability = Tools, risk = dangerous, maturity = blocked, direct = true)]
pub struct Doas {}
