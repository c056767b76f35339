//! All that undo promises about a folder, in a form that can be compared.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::scene::is_root;

pub type Tree = BTreeMap<PathBuf, Entry>;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// With the entry's type.
    pub mode: u32,
    pub owner: (u32, u32),
    pub modified: (i64, i64),
    /// A file's bytes, or a link's target.
    pub contents: String,
    /// The first name of the same inode.
    pub inode: PathBuf,
}

pub fn read(top: &Path) -> Tree {
    let mut tree = Tree::new();
    visit(top, Path::new("."), &mut tree, &mut HashMap::new());
    tree
}

fn visit(path: &Path, name: &Path, tree: &mut Tree, inodes: &mut HashMap<(u64, u64), PathBuf>) {
    let it = path.symlink_metadata().unwrap();
    let is_shut = !is_root() && !it.is_symlink() && it.mode() & 0o500 != 0o500;
    if is_shut {
        fs::set_permissions(path, PermissionsExt::from_mode(it.mode() | 0o500)).unwrap();
    }
    let contents = match it.file_type() {
        kind if kind.is_file() => fs::read(path).unwrap().escape_ascii().to_string(),
        kind if kind.is_symlink() => format!("{:?}", path.read_link().unwrap()),
        _ => String::new(),
    };
    let inode = inodes.entry((it.dev(), it.ino())).or_insert(name.into()).clone();
    let (owner, modified) = ((it.uid(), it.gid()), (it.mtime(), it.mtime_nsec()));
    tree.insert(name.into(), Entry { mode: it.mode(), owner, modified, contents, inode });
    if it.is_dir() {
        let mut children: Vec<_> = path.read_dir().unwrap().map(|child| child.unwrap().file_name()).collect();
        children.sort();
        children.iter().for_each(|child| visit(&path.join(child), &name.join(child), tree, inodes));
    }
    if is_shut {
        fs::set_permissions(path, it.permissions()).unwrap();
    }
}

/// A line for each entry that differs.
pub fn differences(one: &Tree, other: &Tree) -> String {
    let names = one.keys().chain(other.keys().filter(|name| !one.contains_key(*name)));
    let names = names.filter(|name| one.get(*name) != other.get(*name)).take(10);
    names
        .map(|name| format!("{name:?}\n  was {:.60?}\n  is  {:.60?}\n", one.get(name), other.get(name)))
        .collect()
}

#[track_caller]
pub fn assert_is(top: &Path, wanted: &Tree, context: &str) {
    let differences = differences(wanted, &read(top));
    assert!(differences.is_empty(), "{context}\n{differences}");
}
