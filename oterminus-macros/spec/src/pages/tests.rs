use std::path::Path;

use serde_json::{Value, json};

use crate::Registry;

const PACK: &str = r#"
    #[derive(Pack)]
    #[pack(id = "tools")]
    pub struct ToolPack;

    /// Looks at things.
    #[derive(Capability)]
    #[capability(id = "peeking", label = "Peek", pack = ToolPack)]
    pub struct Peeking;

    /// Find <b>one</b> *thing* in `a|b`.
    #[derive(Command)]
    #[command(name = "peek", capability = Peeking, risk = write, maturity = structured)]
    #[phrase("glance|look_over, !stare")]
    #[example("peek at https://example.com", "peek '`x`'")]
    #[note("Only [peek] does this.")]
    pub struct Peek {
        /// Go deep.
        #[flag("-R", dangerous)]
        deep: bool,
    }

    /// Check things.
    #[derive(Command)]
    #[command(name = "probe", capability = Peeking, risk = safe, maturity = structured, direct = false)]
    #[example("check it all", "probe all")]
    pub struct Probe {}
"#;

fn pages() -> [String; 3] {
    let mut registry = Registry::default();
    registry.add_pack_file("pack", Path::new("pack.rs"), PACK);
    assert!(registry.is_clean());
    registry.pages("filler: find the\nfind: search look_for").map(|(_, text)| text)
}

#[test]
fn a_declarations_text_stays_text() {
    let [_, families, _] = pages();
    assert!(families.contains(r"Find \<b\>one\</b\> \*thing\* in `a|b`."), "{families}");
    assert!(families.contains("- `peek at https://example.com` or `` peek '`x`' ``\n"), "{families}");
}

#[test]
fn a_note_names_its_command_and_links_past_a_heading_of_the_same_name() {
    let [map, ..] = pages();
    assert!(map.contains(r"| [`peek`](command-families.md#peek-1) | Only \[peek\] does this. |"), "{map}");
}

#[test]
fn a_line_that_cannot_be_typed_is_not_shown() {
    let [_, families, _] = pages();
    assert!(families.contains("- `check it all`\n") && !families.contains("probe all"), "{families}");
}

#[test]
fn the_data_has_a_flags_risk_and_the_words_that_find_a_command() {
    let peek = &serde_json::from_str::<Value>(&pages()[2]).unwrap()[0];
    assert_eq!(peek["risks"], json!(["write", "dangerous"]));
    assert_eq!(peek["dangerous_with"], json!(["-R"]));
    assert_eq!(peek["synonyms"], json!(["find", "search"]));
    assert_eq!(peek["words"], json!(["-R", "glance", "look over"]));
}
