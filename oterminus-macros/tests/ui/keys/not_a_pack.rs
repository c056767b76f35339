include!("../../support/pack.rs");

/// More commands.
#[derive(Capability)]
#[capability(id = "more", label = "More", pack = Tools)]
pub struct More;
