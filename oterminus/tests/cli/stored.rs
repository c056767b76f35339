//! What release 0.2.0 left on disk still works. `stored/README.md` says how the files were made.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pretty_assertions::assert_eq;
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};
use serde_json::{Value, json};

use crate::holds;
use crate::support::{Ran, World};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/oterminus/tests/cli/stored/0.2.0");

/// Each request, what `history` says became of it, and what `audit tail` says.
const IN_THE_REPL: [(&str, &str, &str); 10] = [
    ("mkdir -p build/out", "executed", "confirmed, exit 0, write"),
    ("cp new.txt notes.txt", "executed", "confirmed, exit 0, write"),
    ("mv report.txt build/report.txt", "executed", "confirmed, exit 0, write"),
    ("mv drafts final", "executed", "confirmed, exit 0, write"),
    ("chmod 755 run.sh", "executed", "confirmed, exit 0, write"),
    ("gzip server.log", "executed", "confirmed, exit 0, write"),
    ("rm -r old", "executed", "confirmed, exit 0, dangerous"),
    ("show the last 2 lines of new.txt", "dry run", "skipped_dry_run, safe"),
    ("ls; ls", "rejected", "not_prompted_rejected"),
    ("mkdir declined", "cancelled", "cancelled, write"),
];
/// It ran last, from the command line, and has no seal.
const KILLED: &str = "cp new.txt data.txt";

#[test]
fn the_config_loads() {
    let world = as_left();
    succeeds(&world, &["config", "validate"]);
    for pair in ["history_enabled=true", "timeout_seconds=45", "color_mode=never", "planner=builtin"] {
        let (key, _) = pair.split_once('=').unwrap();
        assert_eq!(succeeds(&world, &["config", "get", key]).stdout.trim(), pair);
    }
}

#[test]
fn the_audit_log_shows_every_record() {
    let world = as_left();
    let Ran { stdout, stderr, .. } = succeeds(&world, &["audit", "tail", "100"]);
    assert_eq!(stderr, "");
    let lines: Vec<&str> = stdout.lines().collect();
    let records: Vec<_> = lines.chunk_by(|_, next| next.starts_with(' ')).collect();
    let mut expected = IN_THE_REPL.map(|(request, _, result)| (request, result)).to_vec();
    expected.push((KILLED, "confirmed, exit 0, write"));
    assert_eq!(records.len(), expected.len(), "{stdout}");
    for (record, (request, result)) in records.into_iter().zip(expected) {
        holds(&record.join("\n"), &[request, result, world.cwd.to_str().unwrap()]);
    }
}

#[test]
fn the_history_shows_every_entry() {
    let listed = succeeds(&as_left(), &["history"]).stdout;
    assert_eq!(listed.lines().count(), IN_THE_REPL.len(), "{listed}");
    for (line, (request, outcome, _)) in listed.lines().zip(IN_THE_REPL) {
        holds(line, &[request, outcome]);
    }
}

#[test]
fn every_run_is_listed_and_undoing_them_gives_the_first_tree_back() {
    let world = as_left();
    let ran = IN_THE_REPL.iter().filter(|(_, outcome, _)| *outcome == "executed");
    let runs: Vec<&str> = ran.map(|(request, ..)| *request).chain([KILLED]).collect();
    let listed = succeeds(&world, &["undo", "list"]).stdout;
    assert_eq!(listed.lines().count(), runs.len(), "{listed}");
    for (id, (line, run)) in (1..).zip(listed.lines().zip(&runs)) {
        holds(line, &[&format!("{id}  {run}"), "here"]);
    }

    for run in runs.iter().rev() {
        let Ran { stderr, .. } = succeeds(&world, &["undo", "--yes"]);
        holds(&stderr, &[run, "Undone."]);
        assert!(!stderr.contains("warning:"), "{stderr}");
        // With no seal, what is there now may be later work, so it is set aside.
        assert_eq!(stderr.contains("set-aside"), *run == KILLED, "{stderr}");
    }
    assert_eq!(project(&world), saved("first", &world).0);
    holds(&succeeds(&world, &["undo", "list"]).stderr, &["nothing to undo"]);
}

#[track_caller]
fn succeeds(world: &World, args: &[&str]) -> Ran {
    let ran = world.run(args);
    assert_eq!(ran.code, 0, "{args:?}: {ran:?}");
    ran
}

/// Entries by their paths. A folder comes before what it holds.
type Tree = BTreeMap<PathBuf, Item>;

#[derive(Debug, PartialEq)]
struct Item {
    contents: Contents,
    owner: (u32, u32),
    modified: (i64, i64),
}

/// A link has no mode here, since each system gives it its own.
#[derive(Debug, PartialEq)]
enum Contents {
    Folder { mode: u32 },
    File { mode: u32, bytes: Vec<u8> },
    Link { target: PathBuf },
}

/// One of the fixture's trees as it would be in this world, and the path that had each inode.
fn saved(name: &str, world: &World) -> (Tree, HashMap<u64, PathBuf>) {
    let (folder, ours) = (Path::new(FIXTURE).join(name), world.base.metadata().unwrap());
    let (mut tree, mut inodes) = (Tree::new(), HashMap::new());
    for line in fs::read_to_string(folder.with_extension("txt")).unwrap().lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let [kind, mode, time, inode, path, ref target @ ..] = words[..] else { panic!("{line}") };
        let mode = u32::from_str_radix(mode, 8).unwrap();
        let contents = match (kind, target) {
            ("d", []) => Contents::Folder { mode },
            ("f", []) => Contents::File { mode, bytes: fs::read(folder.join(path)).unwrap() },
            ("l", [target]) => Contents::Link { target: target.into() },
            _ => panic!("{line}"),
        };
        let (seconds, nanoseconds) = time.split_once('.').unwrap();
        let modified = (seconds.parse().unwrap(), nanoseconds.parse().unwrap());
        tree.insert(world.base.join(path), Item { contents, owner: (ours.uid(), ours.gid()), modified });
        inodes.insert(inode.parse().unwrap(), world.base.join(path));
    }
    (tree, inodes)
}

/// The project as it is on disk.
fn project(world: &World) -> Tree {
    let item = |entry: walkdir::DirEntry| {
        let it = entry.metadata().unwrap();
        let mode = it.mode() & 0o7777;
        let contents = match it.file_type() {
            kind if kind.is_dir() => Contents::Folder { mode },
            kind if kind.is_symlink() => Contents::Link { target: entry.path().read_link().unwrap() },
            _ => Contents::File { mode, bytes: fs::read(entry.path()).unwrap() },
        };
        let (owner, modified) = ((it.uid(), it.gid()), (it.mtime(), it.mtime_nsec()));
        (entry.into_path(), Item { contents, owner, modified })
    };
    walkdir::WalkDir::new(&world.cwd).into_iter().map(Result::unwrap).map(item).collect()
}

/// A home and a project as the release's runs left them.
fn as_left() -> World {
    let world = World::new();
    let (tree, inodes) = saved("last", &world);
    for (path, item) in &tree {
        match &item.contents {
            Contents::Folder { .. } => fs::create_dir_all(path),
            Contents::File { bytes, .. } => fs::write(path, bytes),
            Contents::Link { target } => symlink(target, path),
        }
        .unwrap();
    }
    // The journal names inodes, so it is adapted only once they all exist.
    for path in tree.keys().filter(|path| path.extension().is_some_and(|it| it == "jsonl")) {
        let mut text = world.read(path).replace("@ROOT@", world.base.to_str().unwrap());
        if path.starts_with(world.own("undo")) {
            let adapted = |line: &str| {
                let mut json = serde_json::from_str(line).unwrap();
                adapt(&mut json, &world, &inodes);
                format!("{json}\n")
            };
            text = text.lines().map(adapted).collect();
        }
        fs::write(path, text).unwrap();
    }
    for (path, Item { contents, modified, .. }) in &tree {
        if let Contents::Folder { mode } | Contents::File { mode, .. } = contents {
            fs::set_permissions(path, Permissions::from_mode(*mode)).unwrap();
        }
        let time = Timespec { tv_sec: modified.0, tv_nsec: modified.1 as _ };
        let times = Timestamps { last_access: time, last_modification: time };
        rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW).unwrap();
    }
    world
}

/// Gives a line of the journal this user, this disk's inodes, and a start too recent to be pruned.
fn adapt(json: &mut Value, world: &World, inodes: &HashMap<u64, PathBuf>) {
    let ours = world.base.metadata().unwrap();
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| adapt(item, world, inodes)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match key.as_str() {
                    "started" => *value = json!(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()),
                    "owner" => *value = json!([ours.uid(), ours.gid()]),
                    "identity" => {
                        let old = value[1].as_u64().unwrap();
                        let new = inodes.get(&old).map(|path| path.symlink_metadata().unwrap().ino());
                        // An inode that is gone gets a number that no file here has.
                        *value = json!([ours.dev(), new.unwrap_or(u64::MAX - old)]);
                    }
                    _ => adapt(value, world, inodes),
                }
            }
        }
        _ => {}
    }
}
