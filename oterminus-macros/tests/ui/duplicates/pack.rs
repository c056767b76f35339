include!("../../support/pack.rs");

#[derive(Pack)]
#[pack(id = "more")]
pub struct More;

#[derive(Pack)]
#[pack(id = "more")]
pub struct YetMore;
