//! Plans of several steps: one preview, one answer, one record and one undo.

use std::io::Write;

use serde_json::json;

use crate::scene::{Scene, finish, read_until, says};
use crate::tree;

#[test]
fn a_later_step_sees_what_the_earlier_ones_leave() {
    let scene = Scene::new();
    scene.sh("echo text > a.txt");
    let first = tree::read(&scene.cwd);
    let line = "mkdir d --then mv a.txt d --then files d --contains text | copy --to e --then cat e/a.txt";
    let plan = scene.plan(line);
    assert_eq!(
        (&plan["stages"], &plan["steps"][1]),
        (&json!([]), &json!({"stages": [["mv", "a.txt", "d"]]}))
    );
    assert_eq!(scene.ok(line).stdout, "text\n");
    assert_eq!((scene.audit().len(), &*scene.names()), (2, "d d/a.txt e e/a.txt"));
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
}

#[test]
fn what_cannot_be_known_or_done_at_its_turn_is_refused() {
    let scene = Scene::new();
    scene.sh("echo text > a.txt");
    scene.refuses("mv a.txt b --then trash a.txt", "Step 2: a.txt does not exist");
    scene.refuses("gzip a.txt --then files --larger 1 | trash", "Run that step first");
    scene.refuses("mkdir d --then mv *.txt d", "before the earlier steps have run");
    scene.refuses("mkdir d --then cd d", "cannot be one of several steps");
    scene.refuses("mkdir d --then", "needs a command on each side");
    assert_eq!(scene.names(), "a.txt");
}

#[test]
fn a_mode_shows_through_a_files_other_names() {
    let scene = Scene::new();
    scene.sh("touch a; chmod 644 a; ln a twin");
    scene.ok("chmod 600 a --then modes twin --files u+x --then copy twin --to d");
    assert_eq!(scene.sh("stat -c %a a d/twin"), "700\n700\n");
}

#[test]
fn then_is_a_plain_word_as_a_value_and_after_two_dashes() {
    let scene = Scene::new();
    scene.write("a", "--then\n");
    assert_eq!(scene.ok("files --contains --then").stdout, "a\n");
    assert_eq!(scene.ok("grep -e --then a").stdout, "--then\n");
    scene.ok("touch -- --then");
    assert_eq!(scene.names(), "--then a");
}

#[test]
fn a_shown_plan_reads_back_as_itself() {
    let scene = Scene::new();
    scene.sh("echo x > ./-a");
    for line in
        ["grep -- -x ./-a | wc -l --then mkdir d", "grep -e -x ./-a --then mkdir d", "touch ./-b --then ls"]
    {
        let steps = scene.plan(line)["steps"].clone();
        let record = scene.audit().pop().unwrap();
        assert_eq!(steps.as_array().unwrap().len(), 2, "{line}");
        assert_eq!(scene.plan(record["rendered_command"].as_str().unwrap())["steps"], steps, "{line}");
    }
}

#[test]
fn a_failed_step_stops_the_plan_and_undo_takes_back_what_was_done() {
    let scene = Scene::new();
    scene.sh("touch a");
    scene.stand_in("cp", "exit 7");
    let first = tree::read(&scene.cwd);
    let ran = scene.go("move a --to d --then cp d/a b --then mkdir never");
    assert_eq!((ran.code, &*scene.names()), (7, "d d/a"));
    says(&ran.stderr, "stopped at step 2 of 3; step 1 was done");
    assert_eq!(scene.audit()[0]["steps_done"], 1);
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
}

#[test]
fn later_work_on_an_earlier_steps_file_stops_the_whole_undo() {
    let scene = Scene::new();
    scene.sh("echo old > a");
    scene.ok("copy a --to d --then mv d e --then mkdir last");
    scene.write("e/a", "later work");
    let left = tree::read(&scene.cwd);
    let ran = scene.undo(&[]);
    assert_eq!(ran.code, 3);
    says(&ran.stderr, "e/a has changed");
    tree::assert_is(&scene.cwd, &left, "");
}

#[test]
fn the_selection_is_fixed_at_the_preview() {
    let scene = Scene::new();
    scene.sh("touch a b");
    let confirm_after = |script: &str| {
        let mut child = scene.spawn(&["files --depth 1 | move --to d"]);
        read_until(child.stderr.as_mut().unwrap(), "[y/N] ");
        scene.sh(script);
        writeln!(child.stdin.take().unwrap(), "y").unwrap();
        finish(child)
    };
    says(&confirm_after("touch new; mv new b").stderr, "b changed after the preview");
    assert_eq!((confirm_after("touch c").code, &*scene.names()), (0, "c d d/a d/b"));
}

#[test]
fn yes_does_not_answer_for_a_step_that_needs_more() {
    let scene = Scene::new();
    scene.sh("touch a");
    assert_eq!(scene.run(&["--yes", "mkdir d --then rm a"]).code, 4);
    assert_eq!(scene.names(), "a");
}
