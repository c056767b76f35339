//! The trash, as other programs see it, and its emptying.

use crate::scene::{Scene, says, users};
use crate::support::{installed, skip};
use crate::tree;

const HELD: &str = "cd ~/.local/share/Trash; find . -mindepth 2 | LC_ALL=C sort";

#[test]
fn trash_cli_lists_and_restores_what_we_trashed() {
    if !installed("trash-list") {
        return;
    }
    let scene = Scene::new();
    scene.sh("mkdir d; echo text > 'd/50% é.txt'");
    says(&scene.ok("files d | trash").stderr, "No space is freed yet");
    says(&scene.sh("trash-list"), &format!("{}/d/50% é.txt\n", scene.cwd.display()));
    scene.sh("echo 0 | trash-restore --trash-dir ~/.local/share/Trash");
    assert_eq!((&*scene.read("d/50% é.txt"), &*scene.sh(HELD)), ("text\n", ""));
}

#[test]
fn namesakes_share_the_trash_and_undo_leaves_it_bare() {
    let scene = Scene::new();
    scene.sh(&format!("mkdir x y; echo x > x/a; echo y > y/a; echo z > a; touch {}", "n".repeat(255)));
    let first = tree::read(&scene.cwd);
    scene.ok("trash a");
    scene.ok("files | trash");
    assert_eq!(scene.sh("cd ~/.local/share/Trash/files; cat a 'a (2)' 'a (3)'"), "z\nx\ny\n");
    scene.undone();
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
    assert_eq!(scene.sh(HELD), "");
}

#[test]
fn emptying_removes_only_ours_and_forgets_the_changes_that_trashed() {
    for user in users() {
        let scene = Scene::of(user);
        scene.sh("mkdir -p d/shut; touch d/shut/a; chmod 555 d/shut");
        scene.refuses("trash --empty", "holds nothing that OTerminus put there");
        scene.ok("mkdir kept");
        scene.ok("trash d");
        scene.sh("cd ~/.local/share/Trash; touch files/theirs; echo '[Trash Info]' > info/theirs.trashinfo");
        scene.refuses("trash ~/.local/share/Trash/files/d", "in the trash already");
        assert_eq!(scene.run(&["--yes", "trash --empty"]).code, 4);
        says(&scene.ok("trash --empty").stderr, "cannot be undone");
        assert_eq!(scene.sh(HELD), "./files/theirs\n./info/theirs.trashinfo\n");
        let kept = scene.undo(&["list"]).stdout;
        assert!(kept.contains("mkdir kept") && !kept.contains("trash"), "{kept}");
    }
}

/// The volume is a small disk that only this script sees.
#[test]
fn a_volume_has_its_own_trash_which_only_the_same_home_empties() {
    let scene = Scene::new();
    scene.sh("mkdir disk ../other");
    let on_volume = |script: &str| {
        let script = format!("mount -t tmpfs disk disk; {script}");
        scene.command("unshare").args(["-rm", "sh", "-ec", &script]).arg(&scene.bin).output()
    };
    if !on_volume("").is_ok_and(|output| output.status.success()) {
        return skip("no private mount can be made");
    }
    let output = on_volume(
        "mkdir disk/d; echo text > disk/d/a
         $0 --yes trash disk/d/a; grep Path disk/.Trash-0/info/a.trashinfo
         $0 undo --yes; cat disk/d/a
         $0 --yes trash disk || echo mount point: $?
         $0 --yes trash disk/d
         echo EXECUTE | HOME=$HOME/../other $0 trash --empty || echo other home: $?
         echo EXECUTE | $0 trash --empty; find disk -mindepth 3",
    );
    let output = output.unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(stdout, "Path=d/a\ntext\nmount point: 3\nother home: 3\n", "{stderr}");
    assert!(output.status.success(), "{stderr}");
}
