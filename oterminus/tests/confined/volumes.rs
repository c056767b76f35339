//! Moves that cannot be a rename: across a bind mount, and out of an overlay's lower layer.

use crate::mounts::{Mounted, privately};
use crate::scene::{Scene, says, users};
use crate::support::installed;
use crate::tree;

const FILES: &str = "mkdir -p src/deep; echo inner > src/deep/inner; echo new > note";

#[test]
fn a_file_that_replaces_its_double_across_a_bind_mount_is_undone() {
    privately(|| {
        let scene = Scene::new();
        let _mounted = Mounted::bind(&scene);
        // With one size and one time, and perhaps the same inode again, only the contents differ.
        scene.sh(&format!("{FILES}; echo old > vol/note; touch -r note vol/note"));
        let first = tree::read(&scene.cwd);
        scene.ok("mv note src vol");
        assert_eq!(scene.sh("cat vol/note vol/src/deep/inner; ls"), "new\ninner\nvol\n");
        scene.undone();
        tree::assert_is(&scene.cwd, &first, "");
    });
}

#[test]
fn a_folder_of_a_lower_layer_can_be_moved_and_moved_back() {
    privately(|| {
        for (user, request) in users().into_iter().flat_map(|user| {
            ["mv src out/src", "move --to out src", "touch src/new --then mv src out"].map(|it| (user, it))
        }) {
            let scene = Scene::of(user);
            scene.sh(&format!("{FILES}; mkdir out"));
            let _mounted = Mounted::overlay(&scene);
            let first = tree::read(&scene.cwd);
            scene.ok(request);
            assert_eq!(scene.sh("cat out/src/deep/inner; ls"), "inner\nnote\nout\n");
            scene.undone();
            tree::assert_is(&scene.cwd, &first, request);
        }
    });
}

#[test]
fn a_built_in_move_to_another_mount_takes_attributes_and_holes_along() {
    if !["setfattr", "setfacl"].into_iter().all(installed) {
        return;
    }
    privately(|| {
        let scene = Scene::of(users().pop().unwrap());
        let _mounted = Mounted::bind(&scene);
        scene.sh(&format!(
            "{FILES}; truncate -s 1M src/image; setfattr -n user.tag -v x src src/image; chmod 400 src/image
             setfacl -m u:1:r src/image src/deep; setfacl -m d:u:2:rwx vol"
        ));
        let first = tree::read(&scene.cwd.join("src"));
        scene.ok("move --to vol src");
        tree::assert_is(&scene.cwd.join("vol/src"), &first, "");
    });
}

#[test]
fn a_hard_link_that_does_not_come_back_is_named() {
    privately(|| {
        let scene = Scene::new();
        let _mounted = Mounted::bind(&scene);
        scene.sh("echo text > vol/one; ln vol/one vol/twin");
        scene.ok("rm vol/one vol/twin");
        assert!(scene.undone().stderr.ends_with("Undone.\n"));
        scene.ok("rm vol/one");
        let said = scene.undone().stderr;
        says(&said, "vol/one is back, but as a copy");
        says(&said, "Undone, but for");
    });
}

#[test]
fn a_sparse_file_comes_back_to_a_disk_that_could_not_hold_it_filled_in() {
    privately(|| {
        let scene = Scene::new();
        scene.shell("mkdir small; mount -t tmpfs -o size=256k small small");
        let _mounted = Mounted(vec![scene.cwd.join("small")]);
        scene.sh(
            "cd small; echo start > image; truncate -s 1M image; echo end >> image; truncate -s 2M image",
        );
        let first = tree::read(&scene.cwd);
        for request in ["rm small/image", "copy --to small/again small/image"] {
            scene.ok(request);
            scene.undone();
            tree::assert_is(&scene.cwd, &first, request);
        }
    });
}

#[test]
fn an_undo_that_fails_twice_is_passed_over_until_it_is_asked_for() {
    privately(|| {
        let scene = Scene::new();
        scene.shell("mkdir small; mount -t tmpfs -o size=256k small small; seq 20000 > small/list");
        let _mounted = Mounted(vec![scene.cwd.join("small")]);
        scene.ok("mkdir earlier");
        scene.ok("rm small/list");
        scene.sh("cat /dev/zero > small/filler || true");
        says(&scene.undo(&[]).stderr, "No space left");

        scene.ok("mkdir later");
        says(&scene.undone().stderr, "mkdir later");
        says(&scene.undo(&[]).stderr, "No space left");
        says(&scene.undone().stderr, "Change 2 could not be undone, and is passed over");
        assert_eq!(scene.sh("ls; rm small/filler"), "small\n");
        assert_eq!(scene.undo(&["2"]).code, 0);
        scene.sh("seq 20000 | cmp - small/list");
    });
}
