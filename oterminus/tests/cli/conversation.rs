//! Follow-ups: what "those", "the same" and "that" mean, and who shares them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::holds;
use crate::support::World;
use crate::terminal::Terminal;

const SECRET: &str = "marmalade";

fn alone() -> World {
    let world = World::new().configured("{}");
    world.write("small.pdf", SECRET);
    world.write("notes.txt", SECRET);
    world.write("Documents/far.txt", SECRET);
    std::fs::File::create(world.cwd.join("huge.pdf")).unwrap().set_len(200 << 20).unwrap();
    world
}

fn in_a_session() -> World {
    alone().with(&[("OTERMINUS_SESSION", "one")])
}

#[track_caller]
fn ask(world: &World, request: &str) -> String {
    let ran = world.run(&["--yes", request]);
    assert_eq!(ran.code, 0, "{request}: {ran:?}");
    ran.stdout
}

fn memories(world: &World) -> BTreeMap<PathBuf, String> {
    let entries = world.own("conversations").read_dir().into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), world.read(path))).collect()
}

#[test]
fn a_listing_is_narrowed_and_counted() {
    let world = in_a_session();
    ask(&world, "find the pdfs");
    let big = ask(&world, "only the big ones");
    assert!(big.contains("huge.pdf") && !big.contains("small.pdf"), "{big}");
    assert_eq!(ask(&world, "count them").split_whitespace().next(), Some("1"));
}

#[test]
fn those_are_zipped_and_that_is_undone() {
    let world = in_a_session();
    ask(&world, "find the txt files");
    ask(&world, "zip those");
    let path = world.cwd.join("archive.zip");
    let archive = zip::ZipArchive::new(std::fs::File::open(&path).unwrap()).unwrap();
    assert_eq!(archive.len(), 2);
    assert!(["notes.txt", "Documents/far.txt"].iter().all(|name| archive.index_for_name(name).is_some()));
    ask(&world, "undo that");
    assert!(!path.exists());
    holds(&world.run(&["--yes", "undo that"]).stderr, &["only the last change made here"]);
}

#[test]
fn the_same_is_done_in_another_folder() {
    let world = in_a_session();
    world.write("Documents/far.pdf", "");
    ask(&world, "find the pdfs");
    let found = ask(&world, "do the same in Documents");
    assert!(found.contains("far.pdf") && found.lines().count() == 1, "{found}");
}

#[test]
fn those_are_exactly_what_was_shown() {
    let world = in_a_session();
    ask(&world, "find the pdfs");
    world.write("late.pdf", "");
    ask(&world, "move those to Documents");
    for name in ["late.pdf", "Documents/small.pdf", "Documents/huge.pdf"] {
        assert!(world.cwd.join(name).exists(), "{name}");
    }
}

#[test]
fn a_dry_run_reads_the_memory_and_leaves_it() {
    let world = in_a_session();
    ask(&world, "find the pdfs");
    let before = memories(&world);
    holds(&world.plan("delete them")["effects"].to_string(), &["small.pdf", "huge.pdf"]);
    for request in ["find the txt files", "frobnicate the wibble", "undo that"] {
        world.run(&["--dry-run", request]);
        assert_eq!(memories(&world), before, "{request}");
    }
}

#[test]
fn another_session_sees_nothing() {
    let world = in_a_session();
    ask(&world, "find the pdfs");
    ask(&world, "move those to Documents");
    let world = world.with(&[("OTERMINUS_SESSION", "two")]);
    assert_eq!(world.plan("delete them")["decision"], "ambiguous");
    holds(&world.run(&["--yes", "undo that"]).stderr, &["only the last change made here"]);
    assert!(world.cwd.join("Documents/small.pdf").exists());
}

#[test]
fn a_script_has_no_memory() {
    let world = alone();
    ask(&world, "find the pdfs");
    assert_eq!(world.plan("delete them")["decision"], "ambiguous");
    assert!(memories(&world).is_empty());
}

#[test]
fn the_memory_holds_names_and_no_contents() {
    let world = in_a_session();
    for request in ["show notes.txt", "find the txt files", "first line of notes.txt"] {
        ask(&world, request);
        let memory: String = memories(&world).into_values().collect();
        assert!(memory.contains("notes.txt") && !memory.contains(SECRET), "{request}: {memory}");
    }
}

#[test]
fn the_repl_remembers_until_it_ends() {
    let world = alone();
    let mut terminal = Terminal::repl(&world);
    let mut confirm = |request: &str| terminal.enter(request).sees("? [").enter("y").prompt();
    holds(&confirm("find the pdfs"), &["small.pdf", "huge.pdf"]);
    let big = confirm("only the big ones");
    assert!(big.contains("huge.pdf") && !big.contains("small.pdf"), "{big}");
    confirm("move those to Documents");
    assert!(world.cwd.join("Documents/huge.pdf").exists() && world.cwd.join("small.pdf").exists());
    confirm("undo that");
    assert!(world.cwd.join("huge.pdf").exists());
    terminal.leave();
    assert!(memories(&world).is_empty());
}
