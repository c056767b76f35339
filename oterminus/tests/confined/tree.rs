//! All that undo promises about a folder, in a form that can be compared.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::ops::Range;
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
    /// With its ACLs.
    pub attributes: BTreeMap<OsString, String>,
    pub holes: Vec<Range<u64>>,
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
    let (attributes, holes) = (attributes(path), if it.is_file() { holes(path) } else { Vec::new() });
    tree.insert(name.into(), Entry { mode: it.mode(), owner, modified, contents, inode, attributes, holes });
    if it.is_dir() {
        let mut children: Vec<_> = path.read_dir().unwrap().map(|child| child.unwrap().file_name()).collect();
        children.sort();
        children.iter().for_each(|child| visit(&path.join(child), &name.join(child), tree, inodes));
    }
    if is_shut {
        fs::set_permissions(path, it.permissions()).unwrap();
    }
}

fn attributes(path: &Path) -> BTreeMap<OsString, String> {
    let value = |name: &OsString| xattr::get(path, name).unwrap().unwrap().escape_ascii().to_string();
    xattr::list(path).into_iter().flatten().map(|name| (name.clone(), value(&name))).collect()
}

fn holes(path: &Path) -> Vec<Range<u64>> {
    use rustix::fs::{SeekFrom, seek};
    let file = File::open(path).unwrap();
    let length = file.metadata().unwrap().len();
    let hole_from = |offset| {
        let start = seek(&file, SeekFrom::Hole(offset)).ok().filter(|start| *start < length)?;
        Some(start..seek(&file, SeekFrom::Data(start)).unwrap_or(length))
    };
    std::iter::successors(hole_from(0), |last| hole_from(last.end)).collect()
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
