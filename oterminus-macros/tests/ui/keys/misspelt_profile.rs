include!("../../support/pack.rs");

#[derive(Pack)]
#[pack(id = "extra", disabled_in(beginer))]
pub struct Extra;
