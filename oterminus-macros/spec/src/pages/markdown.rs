//! Writes a declaration's text into Markdown so that it stays text.

/// As it is written: nothing in a code span becomes a link or a tag.
pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A doc comment or a note, whose only markup is its code spans.
pub fn prose(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let mut written = String::new();
    for (at, part) in parts.iter().enumerate() {
        let (is_opened, is_last) = (at % 2 == 1, at + 1 == parts.len());
        match (is_opened, is_last) {
            (true, false) => written += &code(part),
            (true, true) => written += &escaped(&format!("`{part}")),
            (false, _) => written += &escaped(part),
        }
    }
    written
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>&~#".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn heading_row(headings: &[&str]) -> String {
    format!("| {} |\n|{}\n", headings.join(" | "), " --- |".repeat(headings.len()))
}

pub fn row(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}
