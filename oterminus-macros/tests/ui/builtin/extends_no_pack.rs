include!("../../support/pack.rs");

#[derive(Pack)]
#[pack(id = "more", extends = Tools)]
pub struct MorePack;
