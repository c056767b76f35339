//! Which processes serve a port, as Linux tells it.

use std::fs;
use std::path::PathBuf;

use super::table::{Process, Table};

/// Each of the kernel's lists of sockets, with the state of one that waits for others to call.
const LISTS: [(&str, &str); 4] = [("tcp", "0A"), ("tcp6", "0A"), ("udp", "07"), ("udp6", "07")];

/// `None` if nothing listens on the port. Another user's processes do not show their sockets.
pub fn listeners(port: u16, table: &Table) -> Option<Vec<&Process>> {
    let mut sockets: Vec<PathBuf> = Vec::new();
    for (list, waiting) in LISTS {
        let text = fs::read_to_string(format!("/proc/net/{list}")).unwrap_or_default();
        let inodes = text.lines().filter_map(|line| inode(line, port, waiting));
        sockets.extend(inodes.map(|inode| format!("socket:[{inode}]").into()));
    }
    let holds_one = |process: &&Process| {
        let files = fs::read_dir(format!("/proc/{}/fd", process.id)).into_iter().flatten().flatten();
        files.filter_map(|file| fs::read_link(file.path()).ok()).any(|target| sockets.contains(&target))
    };
    (!sockets.is_empty()).then(|| table.0.iter().filter(holds_one).collect())
}

fn inode<'a>(line: &'a str, port: u16, wanted: &str) -> Option<&'a str> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let [_, local, _, state, _, _, _, _, _, inode, ..] = fields[..] else { return None };
    (u16::from_str_radix(local.rsplit_once(':')?.1, 16) == Ok(port) && state == wanted).then_some(inode)
}
