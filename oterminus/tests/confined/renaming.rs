//! Renaming many files, sorting them into folders, and flattening.

use std::os::unix::ffi::OsStrExt;

use fastrand::Rng;

use crate::dice::seeds;
use crate::scene::{Scene, says};
use crate::tree::{self, Tree};

const NAMES: &[&[u8]] = &[
    b"1.a",
    b"2.a",
    b"3.a",
    b"10.a",
    b"a-b",
    b"b-a",
    b"A-B",
    b"a b.A",
    b"a-b.a",
    b"x.tar.gz",
    b"\xff-a",
    b"\xc3\x89-a",
    b".a",
    b"a",
];
const SELECTIONS: &[&str] =
    &["files", "files --hidden", "files --type any", "files --sort largest --limit 4"];
const RULES: &[&str] = &[
    "--number 2",
    "--number 0 --by-date",
    "--case lower",
    "--case upper --part stem",
    "--ext a",
    "--text a",
    "--text ' ' --with -",
    "--regex --text '^(.)-(.)' --with '${2}-${1}'",
    "--regex --text '\\d' --with 3",
    "--prefix a-",
];
const CLASHES: &[&str] = &["", "", "--if-taken number", "--if-taken skip"];

fn contents(tree: &Tree) -> Vec<(u32, &str)> {
    let mut all: Vec<_> = tree.values().map(|it| (it.mode, it.contents.as_str())).collect();
    all.sort();
    all
}

#[test]
fn any_rename_is_refused_or_keeps_every_content_and_is_undone() {
    let (mut done, mut refused) = (0, 0);
    for seed in seeds() {
        let (scene, mut rng) = (Scene::new(), Rng::with_seed(seed));
        scene.sh("mkdir -p C-d/d-C");
        for number in 0..16 {
            let folder = scene.cwd.join(rng.choice([".", ".", "C-d", "C-d/d-C"]).unwrap());
            std::fs::write(
                folder.join(std::ffi::OsStr::from_bytes(rng.choice(NAMES).unwrap())),
                "x".repeat(number),
            )
            .unwrap();
        }
        for _ in 0..6 {
            let [selection, rule, clash] = [SELECTIONS, RULES, CLASHES].map(|all| *rng.choice(all).unwrap());
            let line = format!("{selection} | rename {rule} {clash}");
            let (before, ran) = (tree::read(&scene.cwd), scene.go(&line));
            let after = tree::read(&scene.cwd);
            assert!([0, 3].contains(&ran.code), "seed {seed}, {line}: {ran:?}");
            assert_eq!(contents(&before), contents(&after), "seed {seed}, {line}");
            if ran.stderr.contains("can be undone") {
                done += 1;
                scene.undone();
            }
            refused += usize::from(ran.code == 3);
            tree::assert_is(&scene.cwd, &before, &format!("seed {seed}, {line}"));
        }
    }
    assert!(done > 0 && refused > 0, "{done} done, {refused} refused");
}

#[test]
fn a_chain_and_a_swap_are_shown_and_made() {
    let scene = Scene::new();
    scene.sh("for n in 1 2 10 a-b b-a; do printf $n > $n; done");
    says(&scene.ok("files --name '[0-9]*' | rename --number 2").stderr, "2 to 3");
    says(&scene.ok("files | rename --regex --text '(.)-(.)' --with '${2}-$1'").stderr, "a-b to b-a");
    assert_eq!(scene.sh("grep . *"), "2:1\n3:2\n4:10\na-b:b-a\nb-a:a-b\n");
}

#[test]
fn a_bad_name_refuses_the_whole_change_and_is_named() {
    let scene = Scene::new();
    scene.sh("touch a.jpeg a.jpg b.jpeg b.JPEG draft draft.txt");
    scene.refuses("rename a.jpeg --ext jpg", "a.jpg exists already");
    scene.refuses("rename b.jpeg b.JPEG --ext jpg", "b.jpg is wanted for more than one");
    scene.refuses("files | rename --text draft", "draft would have no name; draft.txt would be hidden");
    scene.refuses(&format!("rename draft --prefix {}", "x".repeat(255)), "too long");
    says(&scene.ok("files | rename --text absent").stderr, "No name would change");
    assert_eq!(scene.names(), "a.jpeg a.jpg b.JPEG b.jpeg draft draft.txt");
}

#[test]
fn files_are_sorted_into_folders_and_flattened_again() {
    let scene = Scene::new();
    scene.sh("mkdir d; cd d; touch -d 2024-03-15 a.PDF b.tar.gz; touch -d 2023-06-15 c.pdf README .hidden");
    let (first, names) = (tree::read(&scene.cwd), scene.names());
    for (by, wanted) in [
        ("extension", "./.hidden ./README ./pdf/a.PDF ./pdf/c.pdf ./tar.gz/b.tar.gz"),
        ("kind", "./.hidden ./Archives/b.tar.gz ./Documents/a.PDF ./Documents/c.pdf ./README"),
        ("month", "./.hidden ./2023-06/README ./2023-06/c.pdf ./2024-03/a.PDF ./2024-03/b.tar.gz"),
    ] {
        scene.ok(&format!("organize d --by {by}"));
        assert_eq!(scene.sh("cd d; find . -type f | LC_ALL=C sort | xargs").trim(), wanted);
        scene.ok("flatten d");
        assert_eq!(scene.names(), names);
        scene.undone();
        scene.undone();
        tree::assert_is(&scene.cwd, &first, by);
    }
}

#[test]
fn a_folder_named_like_a_little_word_is_the_one_that_is_flattened() {
    let scene = Scene::new();
    scene.sh("mkdir -p A/in other; touch A/in/file other/file");
    scene.ok("flatten A");
    assert_eq!(scene.names(), "A A/file other other/file");
}
