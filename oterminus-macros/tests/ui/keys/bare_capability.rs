include!("../../support/pack.rs");

/// More commands.
#[derive(Capability)]
#[capability(id = "more")]
pub struct More;
