//! Changing the text in files.

use fastrand::Rng;

use crate::dice::seeds;
use crate::scene::{Scene, says, users};
use crate::tree;

/// No two of these make `old` where they meet.
const PIECES: &[&[u8]] =
    &[b"old", b"old", b"Old", b" ", b"\n", b"\r\n", b"\r", b"\t", b"\xe9", b"\xc3\xa9", b"$1", b"x"];

#[test]
fn a_replace_changes_only_the_matched_bytes_and_is_undone() {
    for seed in seeds() {
        let (scene, mut rng) = (Scene::new(), Rng::with_seed(seed));
        let new = rng.choice(["", "n", "$1\\1", "older and longer"]).unwrap();
        let texts: Vec<Vec<&[u8]>> =
            (0..6).map(|_| (0..rng.usize(..30)).map(|_| *rng.choice(PIECES).unwrap()).collect()).collect();
        texts.iter().zip(0..).for_each(|(text, name)| {
            std::fs::write(scene.cwd.join(name.to_string()), text.concat()).unwrap()
        });
        scene.sh("ln 0 second; ln -s 1 link; chmod 600 1; chmod 4755 2; touch -d 2020-01-01 [0-9]");
        let before = tree::read(&scene.cwd);
        scene.ok(&format!("replace . --text old --with '{new}'"));
        let mut wanted = before.clone();
        let after = tree::read(&scene.cwd);
        for (name, entry) in &mut wanted {
            let text = entry.inode.file_name().and_then(|it| texts.get(it.to_str()?.parse::<usize>().ok()?));
            if let Some(text) = text.filter(|text| text.contains(&&b"old"[..])) {
                let pieces = text.iter().map(|piece| if *piece == b"old" { new.as_bytes() } else { piece });
                entry.contents = pieces.collect::<Vec<_>>().concat().escape_ascii().to_string();
                entry.modified = after[name].modified;
            }
        }
        tree::assert_is(&scene.cwd, &wanted, &format!("seed {seed}"));
        scene.undone();
        tree::assert_is(&scene.cwd, &before, &format!("seed {seed}, undone"));
    }
}

#[test]
fn the_preview_is_a_diff_and_says_what_a_walk_left_out() {
    let scene = Scene::new();
    scene.sh(r"git init -q; echo built > .gitignore; mkdir built; printf 'one\nold \033[2J\n' | tee a built/b > .c; printf 'old\0' > d");
    let shown = scene.ok("replace . --text old --with new").stderr;
    for line in [
        "Replace 1 match in 1 file",
        r"2 - old \u{1b}[2J",
        "2 + new",
        "as hidden: 2",
        "as ignored by git: 1",
        "as binary: 1",
    ] {
        says(&shown, line);
    }
    assert_eq!(scene.sh("grep -rla old --exclude-dir .git | LC_ALL=C sort"), ".c\nbuilt/b\nd\n");
    scene.ok("replace built/b .c --text old --with new");
    assert_eq!(scene.sh("grep -rla old --exclude-dir .git"), "d\n");
    scene.refuses("replace d --text old", "as it is binary");
}

#[test]
fn no_match_is_an_answer_that_asks_nothing() {
    let scene = Scene::new();
    scene.sh("echo text > a");
    let ran = scene.run(&["replace a --text absent --with x"]);
    assert_eq!((ran.code, ran.stderr.trim()), (0, "No match in 1 file, so nothing changes."));
    assert!(!scene.journal().exists());
}

#[test]
fn a_link_that_is_named_stays_one_and_a_file_that_may_not_be_written_is_refused() {
    for user in users() {
        let scene = Scene::of(user);
        scene.sh("echo a > file; ln -s file link; echo a > locked; chmod 444 locked");
        scene.ok("edit link --append b");
        assert_eq!(scene.sh("readlink link; cat file"), "file\na\nb\n");
        scene.ok("edit link --empty");
        scene.undone();
        assert_eq!(scene.read("file"), "a\nb\n");
        if scene.sh("id -u") != "0\n" {
            scene.refuses("edit locked --append b", "may not write to locked");
        }
    }
}

#[test]
fn a_utf16_file_is_found_by_its_text_and_stays_utf16() {
    let scene = Scene::new();
    let saved = |text: &str| {
        format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    std::fs::write(scene.cwd.join("a.txt"), saved("un café")).unwrap();
    scene.ok("files --contains café | replace --text café --with thé");
    assert_eq!(std::fs::read(scene.cwd.join("a.txt")).unwrap(), saved("un thé"));
}
