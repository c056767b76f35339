//! The capability map: a table of all capabilities, a legend, and each one's commands and notes.

use super::markdown::{code, heading_row, prose, row};
use super::{Anchors, Chapter, Entry, GENERATED, listed, risks, status, yes};

const INTRODUCTION: &str = "A capability is a kind of work that a group of commands does. \
    The [legend](#legend) explains the table, and [Find a command](commands.mdx) searches them all.";

pub fn page(chapters: &[Chapter]) -> String {
    let mut page = format!("# Capability map\n\n{GENERATED}\n\n{INTRODUCTION}\n\n");
    page += &heading_row(&["Capability", "Pack", "Risks", "Maturity", "Platforms", "Network"]);
    let mut anchors = Anchors::default();
    anchors.next("Legend");
    page.extend(chapters.iter().map(|chapter| summary(chapter, &anchors.next(&chapter.capability.label))));
    page += concat!("\n", include_str!("legend.md"));
    page.extend(chapters.iter().map(section));
    page
}

fn summary(chapter: &Chapter, anchor: &str) -> String {
    let entries = || chapter.entries.iter();
    let forms: Vec<_> = entries().flat_map(|entry| entry.forms.iter().copied()).collect();
    row(&[
        format!("[{}](#{anchor})", prose(&chapter.capability.label)),
        code(&chapter.pack),
        risks(&forms).join(", "),
        listed(entries().map(|entry| status(entry.command)), "—"),
        listed(entries().map(|entry| entry.platforms.clone()), "all"),
        yes(entries().any(|entry| entry.command.network())),
    ])
}

fn section(Chapter { capability, entries, .. }: &Chapter) -> String {
    let mut text = format!("\n## {}\n\n{} ", prose(&capability.label), prose(&capability.description));
    text += &format!("Its id is {}.\n", code(&capability.id.value()));
    for (label, is_built_in) in [("Commands", false), ("Built in", true)] {
        let these = entries.iter().filter(|entry| entry.command.builtin.is_some() == is_built_in);
        let links: Vec<String> = these.map(link).collect();
        if !links.is_empty() {
            text += &format!("\n{label}: {}\n", links.join(", "));
        }
    }
    let noted = entries.iter().filter(|entry| !entry.command.notes.is_empty());
    let notes: String =
        noted.map(|entry| row(&[link(entry), prose(&entry.command.notes.join(" "))])).collect();
    if !notes.is_empty() {
        text += &format!("\n{}{notes}", heading_row(&["Command", "Notes"]));
    }
    text
}

fn link(entry: &Entry) -> String {
    format!("[{}](command-families.md#{})", code(&entry.command.name.value()), entry.anchor)
}
