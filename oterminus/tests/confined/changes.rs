//! What each built-in change does, and what becomes of a name that is taken.

use rustix::process::Signal;

use crate::scene::{Scene, finish, says, signal, until, users};
use crate::support::installed;
use crate::tree;

/// Runs a line, gives what `script` then prints, and checks that undo is exact.
fn after(scene: &Scene, line: &str, script: &str) -> String {
    let first = tree::read(&scene.cwd);
    scene.ok(line);
    let printed = scene.sh(script);
    scene.undone();
    tree::assert_is(&scene.cwd, &first, line);
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_taken_name_is_refused_skipped_numbered_or_overwritten() {
    let scene = Scene::new();
    scene.sh("mkdir in out; echo new > in/a.txt; echo other > in/b.txt; echo old > out/a.txt");
    for verb in ["move", "copy"] {
        let line = format!("files in | {verb} --to out");
        scene.refuses(&line, "out/a.txt exists already");
        let held = |clash| after(&scene, &format!("{line} --if-taken {clash}"), "cd out; grep . *");
        assert_eq!(held("skip"), "a.txt:old b.txt:other");
        assert_eq!(held("number"), "a (2).txt:new a.txt:old b.txt:other");
        assert_eq!(held("overwrite"), "a.txt:new b.txt:other");
    }
}

#[test]
fn namesakes_never_overwrite_each_other_or_a_folder() {
    let scene = Scene::new();
    scene.sh("mkdir -p x y out/a; touch x/a y/a");
    scene.refuses("move x/a y/a --to new", "is wanted for more than one file");
    scene.refuses("move x/a y/a --to new --if-taken overwrite", "More than one source");
    scene.refuses("move x/a --to out --if-taken overwrite", "out/a is a folder");
    scene.refuses("move x/a --to out --if-taken skip", "Nothing would change");
    assert_eq!(after(&scene, "move x/a y/a --to new --if-taken number", "ls new"), "a a (2)");
}

#[test]
fn a_file_that_is_converted_is_not_also_overwritten() {
    let scene = Scene::new();
    scene.sh("echo one | gzip > a.gz; echo two | gzip | gzip > a.gz.gz");
    scene.refuses("decompress a.gz a.gz.gz --if-taken overwrite", "a.gz is both");
    scene.refuses("decompress a.gz.gz a.gz --if-taken overwrite --keep", "a.gz is both");
}

#[test]
fn a_copy_keeps_modes_times_and_links() {
    for user in users() {
        let scene = Scene::of(user);
        scene.sh("mkdir d; echo x > d/f; ln -s f d/l; chmod 440 d/f; touch -d 2001-01-01 d/f d; chmod 555 d");
        let printed =
            after(&scene, "copy d --to new/place", "cd new/place; stat -c '%a %.4y' d d/f; readlink d/l");
        assert_eq!(printed, "555 2001 440 2001 f");
    }
}

#[test]
fn files_and_folders_get_their_own_modes() {
    let scene = Scene::new();
    scene.sh("umask 022; mkdir d; touch d/f");
    let line = "files --type any | modes --files go= --folders 750";
    says(&scene.run(&["--dry-run", line]).stdout, "d/f (644 to 600)");
    assert_eq!(after(&scene, line, "stat -c %a d d/f"), "750 600");
    scene.sh("chmod 4755 d/f");
    scene.refuses("modes d/f --files 2755", "would run with its owner's rights");
}

#[test]
fn the_usual_programs_read_what_is_compressed_and_packed() {
    if !["gzip", "tar", "unzip"].into_iter().all(installed) {
        return;
    }
    let scene = Scene::new();
    scene.sh("mkdir -p d/e; echo one > d/a.log; echo two > d/e/b.log");
    assert_eq!(
        after(&scene, "files | compress", "ls d; gzip -dc d/a.log.gz d/e/b.log.gz"),
        "a.log.gz e one two"
    );
    assert_eq!(after(&scene, "files | compress --then files | decompress", "cat d/a.log"), "one");
    assert_eq!(
        after(&scene, "files | pack --to x.tgz", "tar -tf x.tgz; tar -xOf x.tgz"),
        "a.log e/b.log one two"
    );
    assert_eq!(after(&scene, "pack d --to x.zip", "unzip -p x.zip d/e/b.log"), "two");
}

#[test]
fn a_change_that_fails_midway_leaves_no_half_file_and_is_undone() {
    let scene = Scene::new();
    scene.sh("echo one | gzip > a.gz; echo plain > b.gz");
    let first = tree::read(&scene.cwd);
    let ran = scene.go("files | decompress");
    assert_eq!((ran.code, &*scene.names()), (1, "a b.gz"));
    says(&ran.stderr, "`oterminus undo` takes back");
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
}

#[test]
fn ctrl_c_leaves_what_undo_reverses() {
    let scene = Scene::new();
    // It takes no space, and minutes to compress.
    scene.sh("echo small > a; truncate -s 100G b");
    let child = scene.start(&["compress a b --keep"]);
    until("the second file is begun", || scene.cwd.join("b.gz").exists());
    signal(&child, Signal::INT);
    assert_eq!((finish(child).code, &*scene.sh("ls")), (130, "a\na.gz\nb\n"));
    scene.undone();
    assert_eq!(scene.sh("ls"), "a\nb\n");
}

#[test]
fn a_change_of_several_batches_is_one_undo() {
    let scene = Scene::new();
    scene.sh("mkdir in; cd in; seq 33000 | xargs touch");
    let first = tree::read(&scene.cwd);
    scene.ok("files in | move --to out");
    assert!(scene.journal().join("1/part-1").exists());
    assert_eq!(scene.sh("ls in; ls out | wc -l").trim(), "33000");
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
}
