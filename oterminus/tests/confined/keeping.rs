//! What the journal keeps of a file, and what undo says when that is no longer whole.

use crate::scene::{Scene, says, users};
use crate::support::installed;
use crate::tree;

#[test]
fn a_damaged_copy_is_never_restored_and_blocks_no_other_change() {
    let cases = [
        ("cp short list", "truncate -s 10 $KEPT", "has a damaged copy"),
        ("cp short list", "echo more >> $KEPT", "has a damaged copy"),
        ("cp short list", "printf X | dd of=$KEPT conv=notrunc", "has a damaged copy"),
        ("cp short list", "rm $KEPT", "has lost its copy"),
        ("gzip list", "truncate -s 0 $KEPT", "has a damaged copy"),
        ("rm list", "truncate -s 10 $KEPT", "has a damaged copy"),
    ];
    for (request, damage, reason) in cases {
        let scene = Scene::new();
        scene.sh("echo short > short; seq 300 > list");
        scene.ok("mkdir earlier");
        scene.ok(request);
        scene.sh(&format!("KEPT=$(echo ~/.oterminus/undo/2/kept-0/*); {damage}"));
        let before = tree::read(&scene.cwd);
        let ran = scene.undo(&[]);
        assert_eq!(ran.code, 3, "{request}; {damage}: {ran:?}");
        says(&ran.stderr, &format!("list {reason}"));
        tree::assert_is(&scene.cwd, &before, damage);

        says(&scene.undone().stderr, "Undo 1: mkdir earlier");
        says(&scene.undo(&["list"]).stdout, "stuck");
    }
}

#[test]
fn a_file_that_was_written_to_while_it_was_away_is_named() {
    let scene = Scene::new();
    scene.sh("echo text > one; ln one twin");
    scene.ok("rm one");
    scene.write("twin", "");
    says(&scene.undone().stderr, "one is back, but was written to");
}

#[test]
fn holes_take_no_room_in_the_journal_and_come_back() {
    let scene = Scene::new();
    scene.sh("echo short > short; truncate -s 3M image; echo middle >> image; truncate -s 6M image");
    let first = tree::read(&scene.cwd);
    for request in ["cp short image", "gzip image"] {
        scene.ok(request);
        let kept = tree::read(&scene.journal()).into_values().flat_map(|entry| entry.holes);
        assert!(kept.eq(first[std::path::Path::new("./image")].holes.clone()), "{request}");
        scene.undone();
        tree::assert_is(&scene.cwd, &first, request);
    }
}

const LABELLED: &str =
    "mkdir open private; echo open > open/file; echo secret > private/file; echo other > other
    setfattr -n user.from -v open open open/file; setfattr -n user.mine -v private private private/file
    setfacl -m u:1:r open/file; setfacl -m u:1:rx,d:u:1:rx open; setfacl -m u:2:r other
    chmod 640 private/file; chmod 444 other; tar -cf open.tar -C open file";

#[test]
fn acls_and_extended_attributes_come_back_and_the_sources_go() {
    if !["setfattr", "setfacl"].into_iter().all(installed) {
        return;
    }
    for user in users() {
        let scene = Scene::of(user);
        scene.sh(LABELLED);
        let first = tree::read(&scene.cwd);
        for request in [
            "cp -p open/file private/file",
            "cp -a open/. private",
            "rm -r private open",
            "gzip private/file open/file other",
            "tar -xf open.tar -C private",
            "chmod 600 other",
        ] {
            scene.ok(request);
            assert!(scene.undone().stderr.ends_with("Undone.\n"), "{request}");
            tree::assert_is(&scene.cwd, &first, request);
        }
    }
}

#[test]
fn an_attribute_that_was_set_after_the_run_stays() {
    if ["setfattr", "setfacl"].into_iter().all(installed) {
        let scene = Scene::new();
        scene.sh(LABELLED);
        scene.ok("cp -a open/file private/file");
        scene.sh("setfattr -n user.later -v yes private/file");
        scene.undone();
        assert_eq!(
            scene.sh("getfattr -d private/file | grep user"),
            "user.later=\"yes\"\nuser.mine=\"private\"\n"
        );
    }
}

#[test]
fn a_move_that_ended_as_half_a_copy_is_cleared_unless_the_source_lacks_a_part() {
    for (loss, code) in [("", 0), ("rm src/deep/inner", 3)] {
        let mut scene = Scene::new();
        scene.set("OTERMINUS_SANDBOX", "off");
        scene.sh("mkdir -p src/deep; echo inner > src/deep/inner");
        scene.stand_in("mv", &format!("cp -a src moved\n{loss}\nexit 1"));
        scene.go("mv src moved");
        assert_eq!(scene.undo(&[]).code, code);
        assert_eq!(scene.sh("cat */deep/inner"), "inner\n");
    }
}
