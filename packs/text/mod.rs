use super::*;

#[derive(Pack)]
#[pack(id = "text")]
pub struct TextPack;

/// Read, search, order and compare the text in files.
#[derive(Capability)]
#[capability(id = "text_inspection", label = "Text inspection", pack = TextPack)]
pub struct TextInspection;
