//! The older copies of a log: `app.log.1`, `app.log.2.gz`, `app.log-20250314`, `app-2025-03-14.log`.

use std::cmp::Reverse;
use std::path::Path;

use crate::disk::Disk;

const COMPRESSED: [&str; 4] = [".gz", ".bz2", ".xz", ".zst"];
/// A longer number is a date.
const MAX_COUNTER_DIGITS: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Age {
    Dated(String),
    Numbered(Reverse<u16>),
}

/// The names of those that lie beside a log, the oldest first.
pub fn rotations(log: &Path, disk: &Disk) -> Vec<String> {
    let (Some(folder), Some(name)) = (log.parent(), log.file_name().and_then(|name| name.to_str())) else {
        return Vec::new();
    };
    let folder = disk.resolve(folder);
    let entries = disk.children(&folder).into_iter().flatten().flatten();
    let names = entries
        .filter(|(_, state)| !state.is_folder())
        .filter_map(|(path, _)| Some(path.file_name()?.to_str()?.to_string()));
    let mut copies: Vec<_> = names.filter_map(|other| Some((age(name, &other)?, other))).collect();
    copies.sort();
    // While it is compressed, a copy is there twice.
    copies.dedup_by(|one, other| one.0 == other.0);
    copies.into_iter().map(|(_, name)| name).collect()
}

fn age(log: &str, other: &str) -> Option<Age> {
    let other = COMPRESSED.iter().find_map(|ending| other.strip_suffix(ending)).unwrap_or(other);
    let within = || {
        let (stem, ending) = log.split_at(log.rfind('.')?);
        // `worker-2.log` is another program's log.
        other
            .strip_prefix(stem)?
            .strip_suffix(ending)
            .filter(|mark| mark.starts_with('.') || mark.len() > MAX_COUNTER_DIGITS + 1)
    };
    let mark = other.strip_prefix(log).or_else(within)?.strip_prefix(['.', '-', '_'])?;
    let is_date = mark.starts_with(|c: char| c.is_ascii_digit())
        && mark.chars().all(|c| c.is_ascii_digit() || "-_.T".contains(c));
    match mark.len() {
        ..=MAX_COUNTER_DIGITS => mark.parse().ok().map(|number| Age::Numbered(Reverse(number))),
        _ => is_date.then(|| Age::Dated(mark.into())),
    }
}
