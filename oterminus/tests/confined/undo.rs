//! `undo`, `undo ID`, `undo list` and `undo forget`.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::scene::{Scene, finish, read_until, says, users};
use crate::tree;

pub const PROJECT: &str = "mkdir -p src/deep out; echo main > src/main; echo inner > src/deep/inner; echo one > one
    echo two > two; ln -s main src/link; ln src/main src/twin; chmod 555 src/deep; touch -d 2001-01-01 one src";

fn project() -> Scene {
    let scene = Scene::new();
    scene.sh(PROJECT);
    scene
}

#[test]
fn it_previews_asks_and_is_audited() {
    let scene = project();
    scene.ok("cp one two");
    let dry = scene.run(&["--dry-run", "undo"]);
    says(&dry.stdout, "Undo 1: cp one two");
    says(&dry.stdout, "Reverts     two");
    assert_eq!((dry.code, scene.answer(&["undo"], "n\n").code, &*scene.read("two")), (0, 4, "one\n"));
    assert_eq!((scene.run(&["undo", "--yes"]).code, &*scene.read("two")), (0, "two\n"));

    let records = scene.audit();
    let results: Vec<_> =
        records.iter().map(|record| record["confirmation_result"].as_str().unwrap()).collect();
    assert_eq!(results, ["confirmed", "skipped_dry_run", "cancelled", "confirmed"]);
    assert!(records.iter().all(|record| record["undo_id"] == 1));
    let again = scene.undo(&[]);
    assert_eq!((again.code, &*again.stderr), (1, "error: There is nothing to undo.\n"));
}

#[test]
fn later_work_is_never_destroyed() {
    let cases = [
        ("cp one new", "echo more >> new", "new has changed"),
        ("cp one new", "touch -r new ../time; echo eno > new; touch -r ../time new", "new has changed"),
        ("cp one two", "chmod 600 two", "two has changed"),
        ("cp one two", "rm two", "two has gone"),
        ("cp -r src copy", "echo more > copy/later", "copy/later is new"),
        ("mkdir -p a/b", "touch a/b/later", "a/b/later is new"),
        ("mv one moved", "echo later > one", "one is new"),
        ("rm one two", "echo later > two", "two has changed"),
        ("chmod 600 one", "chmod 640 one", "one has changed"),
        ("gzip one", "echo later > one.gz", "one.gz has changed"),
        ("rm src/main", "mv src real; ln -s real src", "src has changed"),
    ];
    for (request, later, reason) in cases {
        let scene = project();
        scene.ok(request);
        scene.sh(later);
        let before = tree::read(&scene.cwd);
        let ran = scene.undo(&[]);
        assert_eq!(ran.code, 3, "{request}: {ran:?}");
        says(&ran.stderr, reason);
        tree::assert_is(&scene.cwd, &before, request);
    }
}

#[test]
fn work_done_during_the_question_counts_too() {
    let scene = project();
    scene.ok("cp one new");
    let mut child = scene.spawn(&["undo"]);
    read_until(child.stderr.as_mut().unwrap(), "[y/N] ");
    scene.write("new", "later");
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"y\n").unwrap();
    assert_eq!((finish(child).code, &*scene.read("new")), (3, "later"));
}

#[test]
fn an_earlier_change_can_be_undone_by_its_number() {
    let scene = project();
    for request in ["cp one new", "mkdir photos", "mv new newer"] {
        scene.ok(request);
    }
    let list = scene.undo(&["list"]).stdout;
    assert_eq!(list.lines().nth(1), Some("  2  mkdir photos  (just now, here)"), "{list}");
    assert_eq!(["1", "2", "2", "3", "1"].map(|id| scene.undo(&[id]).code), [3, 0, 1, 0, 0]);
    assert_eq!(scene.sh("ls"), "one\nout\nsrc\ntwo\n");
    scene.ok("mkdir photos");
    assert!(scene.undo(&["list"]).stdout.starts_with("  4  "));
}

#[test]
fn it_meets_the_policy() {
    let mut scene = project();
    scene.ok("mkdir photos");
    scene.set("OTERMINUS_POLICY_MODE", "safe");
    says(&scene.undo(&[]).stderr, "policy_mode is `safe`");
    scene.set("OTERMINUS_POLICY_MODE", "write");
    scene.set("OTERMINUS_ALLOWED_ROOTS", &format!("{}/src", scene.cwd.display()));
    says(&scene.undo(&[]).stderr, "outside the allowed roots");
    assert!(scene.cwd.join("photos").exists());
}

#[test]
fn the_journal_is_private_and_forget_drops_its_copies() {
    let scene = project();
    says(&scene.ok("rm one").stderr, "a copy is kept");
    scene.ok("rm two");
    assert_eq!(scene.journal().metadata().unwrap().mode() & 0o777, 0o700);
    let copies = || scene.sh("grep -rhx 'one\\|two' ~/.oterminus/undo | sort");
    assert_eq!((scene.answer(&["undo", "forget"], "n\n").code, &*copies()), (4, "one\ntwo\n"));
    assert_eq!((scene.undo(&["forget", "1"]).code, &*copies()), (0, "two\n"));
    assert_eq!((scene.undo(&["forget"]).code, &*copies()), (0, ""));
    assert_eq!(scene.undo(&[]).code, 1);
}

#[test]
fn the_journal_keeps_to_its_size() {
    let mut scene = Scene::new();
    scene.set("OTERMINUS_UNDO_MAX_MEGABYTES", "1");
    for (name, kilobytes) in [("a", 600), ("b", 600), ("large", 2048)] {
        scene.write(name, vec![0; kilobytes << 10]);
        let preview = scene.ok(&format!("rm {name}")).stderr;
        assert_eq!(preview.contains("cannot be undone: 2.0 MiB would have to be kept"), name == "large");
    }
    assert_eq!(scene.undo(&["list"]).stdout, "  2  rm b  (just now, here, 600.0 KiB kept)\n");
}

/// Sets a field of an entry's header.
fn rewrite(scene: &Scene, id: u64, field: &str, value: i64) {
    let path = scene.journal().join(format!("{id}/before.jsonl"));
    let text = fs::read_to_string(&path).unwrap();
    let (header, nodes) = text.split_once('\n').unwrap();
    let mut header: serde_json::Value = serde_json::from_str(header).unwrap();
    header[field] = value.into();
    fs::write(path, format!("{header}\n{nodes}")).unwrap();
}

#[test]
fn the_journal_keeps_to_its_age() {
    let scene = project();
    for (id, request, days) in [(1, "rm one", 15), (2, "rm two", 13)] {
        scene.ok(request);
        rewrite(&scene, id, "started", jiff::Timestamp::now().as_second() - days * 86_400);
    }
    assert_eq!(scene.undo(&["list"]).stdout, "  2  rm two  (13 days ago, here, 4 B kept)\n");
    assert!(!scene.journal().join("1").exists());
}

#[test]
fn an_entry_that_cannot_be_read_is_refused_and_can_be_forgotten() {
    let scene = project();
    scene.ok("rm one");
    rewrite(&scene, 1, "version", 3);
    says(&scene.undo(&[]).stderr, "from a later release");
    scene.ok("rm two");
    fs::write(scene.journal().join("2/after.jsonl"), "{").unwrap();
    says(&scene.undo(&[]).stderr, "it is damaged");
    assert_eq!((scene.undo(&["forget"]).code, &*scene.undo(&["list"]).stdout), (0, ""));
}

#[test]
fn moves_and_removals_across_file_systems_come_back() {
    for user in users() {
        let scene = Scene::of(user);
        let Some(far) = scene.far_folder() else { return };
        let away = far.path().display();
        scene.sh(&format!("{PROJECT}; chmod 755 src/deep; echo far > {away}/two"));
        let first = [tree::read(&scene.cwd), tree::read(far.path())];
        let requests = [
            "mv one out".into(),
            format!("mv src two {away}"),
            format!("mv {away}/src/deep out"),
            format!("rm -r {away}/src"),
        ];
        for request in &requests {
            scene.ok(request);
        }
        assert_eq!(scene.sh(&format!("cat out/one out/deep/inner {away}/*")), "one\ninner\ntwo\n");
        requests.iter().for_each(|_| drop(scene.undone()));
        tree::assert_is(&scene.cwd, &first[0], "here");
        tree::assert_is(far.path(), &first[1], "there");
    }
}
