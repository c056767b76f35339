//! The temporary files that a program leaves when it is cut short.

use std::io;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use super::node::{Fate, Node, find};
use crate::disk::{Bytes, State};

/// The files beside the nodes that have such a name, and that were made while the program ran.
pub fn find_litter(
    patterns: &[String],
    nodes: &[Node],
    run: RangeInclusive<SystemTime>,
) -> io::Result<Vec<(Bytes, State)>> {
    let patterns: Vec<_> = patterns.iter().filter_map(|pattern| glob::Pattern::new(pattern).ok()).collect();
    let mut litter = Vec::new();
    for folder in nodes.iter().filter(|node| node.fate == Fate::Parent && !patterns.is_empty()) {
        for entry in folder.path().read_dir().into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let is_temporary = patterns.iter().any(|pattern| pattern.matches_path(name.as_ref()));
            if is_temporary && find(nodes, &path).is_none() {
                let metadata = entry.metadata()?;
                if metadata.is_file() && run.contains(&metadata.created().or_else(|_| metadata.modified())?) {
                    let state = State::new(&path, &metadata)?;
                    litter.push((Bytes(path.into()), state));
                }
            }
        }
    }
    Ok(litter)
}
