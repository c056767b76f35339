//! Duplicates, and what takes the space.

use std::io::Write;

use crate::scene::{Scene, finish, read_until, says};
use crate::tree;

/// `late` differs from the copies only in its last byte.
const COPIES: &str =
    "mkdir keep; head -c 9000 /dev/zero > old; cp old new; cp old keep/mid; (head -c 8999 old; echo) > late
    ln late second; ln -s old link; touch empty void; touch -d 2020-01-01 old; touch -d 2021-01-01 keep/mid";

#[test]
fn only_equal_contents_are_duplicates() {
    let scene = Scene::new();
    scene.sh(COPIES);
    let ran = scene.ok("duplicates .");
    assert_eq!(ran.stdout, "new\nold\nkeep/mid\n");
    says(&ran.stderr, "The extra copies take 17.6 KiB");
}

#[test]
fn one_copy_stays_and_the_rest_come_back() {
    let scene = Scene::new();
    scene.sh(COPIES);
    let first = tree::read(&scene.cwd);
    for (flags, kept) in [("--keep oldest", "old"), ("--keep newest", "new"), ("--keep-in keep", "keep/mid")]
    {
        scene.ok(&format!("dedupe . {flags}"));
        let left: Vec<_> =
            ["old", "new", "keep/mid"].into_iter().filter(|it| scene.cwd.join(it).exists()).collect();
        assert_eq!(left, [kept]);
        scene.undone();
        tree::assert_is(&scene.cwd, &first, flags);
    }
}

#[test]
fn a_copy_stays_if_it_is_no_longer_one_after_the_preview() {
    for meanwhile in [
        "rm old",
        "cp -p old was; printf x | dd of=old conv=notrunc; touch -r was old",
        "rm old; ln -s new old",
    ] {
        let scene = Scene::new();
        scene.sh("echo same > old; cp old new; touch -d 2020-01-01 old");
        let mut child = scene.spawn(&["dedupe old new --keep oldest"]);
        let mut stderr = child.stderr.take().unwrap();
        read_until(&mut stderr, "[y/N]");
        child.stderr = Some(stderr);
        scene.sh(meanwhile);
        writeln!(child.stdin.take().unwrap(), "y").unwrap();
        says(&finish(child).stderr, "has changed or gone");
        assert_eq!(scene.read("new"), "same\n");
    }
}

#[test]
fn space_counts_a_file_once_and_no_hole() {
    let scene = Scene::new();
    scene.sh("mkdir -p a/deep b; head -c 8192 /dev/urandom > a/deep/x.mp4; ln a/deep/x.mp4 a/y.mp4
        head -c 2048 /dev/urandom > b/.z.PDF; head -c 100 /dev/urandom > c");
    assert_eq!(scene.ok("space . --apparent").stdout, "8.0 KiB\ta\n2.0 KiB\tb\n100 B\tc\n");
    assert_eq!(scene.ok("space --by folder --smallest --limit 1 --apparent").stdout, "2.0 KiB\tb\n");
    assert_eq!(scene.ok("space --by ext --limit 2 --apparent").stdout, "8.0 KiB\t.mp4\n2.0 KiB\t.pdf\n");
    assert_eq!(scene.ok("space b --by file --limit 1 --apparent").stdout, "2.0 KiB\tb/.z.PDF\n");
    scene.sh("truncate -s 1G b/hole");
    let kibibytes = scene.sh("du -sk a | cut -f1");
    assert_eq!(scene.ok("space . --limit 1").stdout, format!("{}.0 KiB\ta\n", kibibytes.trim()));
    scene.ok("trash a");
    let overview = scene.ok("why is my disk full").stdout;
    let row = |what: &str| {
        overview.lines().find(|line| line.contains(what)).unwrap_or_else(|| panic!("{overview}"))
    };
    assert!(!row("the trash").starts_with("0 B") && !row("undo journal").starts_with("0 B"), "{overview}");
}
