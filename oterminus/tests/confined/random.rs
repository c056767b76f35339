//! Random write commands on random trees.

use crate::dice::{Dice, adorn, plant, seeds};
#[cfg(target_os = "linux")]
use crate::mounts::{Mounted, privately};
use crate::scene::{Scene, Words, finish, users};
use crate::support::{Ran, installed};
use crate::tree;

const COMMANDS: usize = 12;
const CHANGE: &[&str] = &[
    "cp FILE TARGET",
    "cp FILE FILE",
    "cp -a FILE FILE",
    "cp -p ANY TARGET",
    "cp -n ANY ANY FOLDER",
    "cp -r ANY TARGET",
    "cp -a ANY ANY FOLDER",
    "cp -a FOLDER/. FOLDER",
    "cp -r FOLDER/. TARGET",
    "mv ANY TARGET",
    "mv ANY/ TARGET",
    "mv FILE FILE",
    "mv ANY ANY FOLDER",
    "mv -n ANY TARGET",
    "mkdir NEW",
    "mkdir -p DEEP NEW",
    "touch NEW ANY",
    "chmod MODE ANY ANY",
    "chmod -R MODE ANY",
    "chown 1:1 ANY",
    "chown -R 2 ANY",
    "ln FILE TARGET",
    "ln -s ANY TARGET",
    "rm ANY ANY",
    "rm -r ANY",
    "rm -rf ANY/ ANY",
    "rmdir ANY ANY",
    "gzip FILE FILE",
    "gzip -k FILE",
    "gunzip ANY.gz",
    "tar -czf NEW.tgz ANY ANY",
    "tar -czf ANY.tgz ANY",
    "tar -xf ANY.tgz -C FOLDER",
    "tar -xf ANY.tgz -C .",
    "zip -ry NEW.zip ANY",
    "zip -ry ANY.zip ANY",
    "unzip ANY.zip -d TARGET",
    "unzip ANY.zip -d .",
];

/// `prepare` comes before the tree is planted, and what it gives lives until the test has ended.
fn each_world<T>(prepare: impl Fn(&Scene) -> T, test: impl Fn(&mut Scene, Dice, String)) {
    if !["tar", "zip", "unzip", "gzip", "setfattr", "setfacl"].into_iter().all(installed) {
        return;
    }
    for (seed, user) in seeds().flat_map(|seed| users().into_iter().map(move |user| (seed, user))) {
        let mut scene = Scene::of(user);
        let _prepared = prepare(&scene);
        let mut dice = plant(&scene, seed);
        adorn(&scene, &mut dice);
        test(&mut scene, dice, format!("seed {seed}, as {user:?}"));
    }
}

fn change_and_undo(scene: &Scene, mut dice: Dice, changes: &[&str], mut story: String) {
    dice.tree = tree::read(&scene.cwd);
    let mut earlier = Vec::new();
    // Many are refused, so it goes on until one is not.
    for drawn in 0..COMMANDS * 4 {
        if drawn >= COMMANDS && !earlier.is_empty() {
            break;
        }
        let words = dice.fill(changes);
        let ran = finish(scene.start(&words));
        story += &format!("\n{} => {}", words.join_lossy(), ran.code);
        let before = std::mem::replace(&mut dice.tree, tree::read(&scene.cwd));
        if scene.audit().last().unwrap()["undo_id"].is_u64() {
            earlier.push(before);
        } else {
            tree::assert_is(&scene.cwd, &before, &format!("{story}\n{}has no entry", ran.stderr));
        }
    }
    assert!(!earlier.is_empty(), "{story}\nchanged nothing");
    while let Some(wanted) = earlier.pop() {
        let ran = scene.undo(&[]);
        assert_eq!(ran.code, 0, "{story}\n{}", ran.stderr);
        tree::assert_is(&scene.cwd, &wanted, &format!("{story}\n{}", ran.stderr));
    }
    assert_eq!(scene.undo(&["list"]).stdout, "");
}

#[test]
fn undoing_every_command_gives_the_first_tree_back() {
    each_world(|_| (), |scene, dice, story| change_and_undo(scene, dice, CHANGE, story));
}

/// Away from the journal's mount, undo does not join a file to its other names again.
#[cfg(target_os = "linux")]
fn without_hard_links(scene: &Scene) -> Vec<&'static str> {
    scene.shell("find . ! -type d -links +1 -delete; rm -f first.tgz");
    let moves = ["mv FOLDER TARGET", "mv ANY FOLDER"].repeat(3);
    CHANGE.iter().copied().filter(|change| !change.starts_with("ln FILE")).chain(moves).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn so_it_does_across_a_bind_mount() {
    privately(|| {
        each_world(Mounted::bind, |scene, dice, story| {
            change_and_undo(scene, dice, &without_hard_links(scene), story)
        })
    });
}

#[cfg(target_os = "linux")]
#[test]
fn so_it_does_on_an_overlay() {
    let on_overlay = |scene: &mut Scene, mut dice: Dice, story| {
        let changes = without_hard_links(scene);
        let _mounted = Mounted::overlay(scene);
        dice.tree = tree::read(&scene.cwd);
        adorn(scene, &mut dice);
        change_and_undo(scene, dice, &changes, story);
    };
    privately(|| each_world(|_| (), on_overlay));
}

/// Each command runs confined, is undone, and runs again unconfined.
#[test]
fn the_sandbox_changes_no_outcome() {
    let compare = |scene: &mut Scene, mut dice: Dice, mut story: String| {
        for _ in 0..COMMANDS / 2 {
            let words = dice.fill(CHANGE);
            let [confined, free] = ["auto", "off"].map(|sandbox| {
                scene.set("OTERMINUS_SANDBOX", sandbox);
                let ran = finish(scene.start(&words));
                let mut tree = tree::read(&scene.cwd);
                for entry in tree.values_mut() {
                    // Archives hold times too.
                    entry.modified = (0, 0);
                    entry.contents.truncate(if entry.contents.contains("\\x00") { 2 } else { usize::MAX });
                }
                if sandbox == "auto" && scene.audit().last().unwrap()["undo_id"].is_u64() {
                    scene.undo(&[]);
                }
                (ran, tree)
            });
            story += &format!("\n{}", words.join_lossy());
            let differences = tree::differences(&free.1, &confined.1);
            assert!(differences.is_empty(), "{story}\n{}{differences}", confined.0.stderr);
            // By chance, `tar` may or may not notice its own archive appear in a source.
            let met_itself =
                |ran: &Ran| ["changed as we read", "shrank"].iter().any(|it| ran.stderr.contains(it));
            let failed = |ran: &Ran| ran.code != 0 && !met_itself(ran);
            assert_eq!(failed(&confined.0), failed(&free.0), "{story}\n{}", confined.0.stderr);
            dice.tree = tree::read(&scene.cwd);
        }
    };
    each_world(|_| (), compare);
}
