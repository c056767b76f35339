include!("../../support/pack.rs");

/// One.
#[derive(Capability)]
#[capability(id = "more", label = "More", pack = ToolsPack)]
pub struct More;

/// Another.
#[derive(Capability)]
#[capability(id = "more", label = "Yet more", pack = ToolsPack)]
pub struct YetMore;
