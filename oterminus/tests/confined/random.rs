//! Random write commands on random trees. `OTERMINUS_TEST_SEEDS=FIRST..END` tries other seeds.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::scene::{Scene, Words, finish, users};
use crate::support::{Ran, installed};
use crate::tree::{self, Tree};

const NAMES: &[&[u8]] = &[b"a", b"b", b"c d", b"a b", b"caf\xc3\xa9", b"\xff\xfe", b".hidden", b"it's"];
const MODES: &[&str] = &["644", "444", "600", "755", "555", "700", "400", "000", "2775"];
const ENTRIES: usize = 14;
const COMMANDS: usize = 12;

fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("OTERMINUS_TEST_SEEDS").unwrap_or("0..20".into());
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

struct Dice {
    rng: Rng,
    tree: Tree,
}

impl Dice {
    fn word(&mut self, words: &[&str]) -> OsString {
        self.rng.choice(words).unwrap().into()
    }

    fn among(&mut self, wanted: impl Fn(&Path, u32) -> bool) -> OsString {
        let fitting = self.tree.iter().filter(|(name, it)| wanted(name, it.mode & 0o170_000));
        let names: Vec<&PathBuf> = fitting.map(|(name, _)| name).collect();
        self.rng.choice(names).map_or("./missing".into(), Into::into)
    }

    fn any(&mut self) -> OsString {
        self.among(|name, _| name != ".")
    }

    fn file(&mut self) -> OsString {
        self.among(|_, kind| kind == 0o100_000)
    }

    fn folder(&mut self) -> OsString {
        self.among(|_, kind| kind == 0o040_000)
    }

    fn ending(&mut self, ending: &str) -> OsString {
        self.among(|name, _| name.extension().is_some_and(|it| it == ending))
    }

    /// It may well be taken.
    fn fresh(&mut self, ending: &str) -> OsString {
        let name = OsStr::from_bytes(self.rng.choice(NAMES).unwrap());
        Path::new(&self.folder()).join(name).with_extension(ending).into()
    }

    fn target(&mut self) -> OsString {
        match self.rng.u8(..3) {
            0 => self.any(),
            1 => self.folder(),
            _ => self.fresh(""),
        }
    }

    /// Each capital word of the pattern is drawn at random.
    fn fill(&mut self, patterns: &[&str]) -> Vec<OsString> {
        let pattern = *self.rng.choice(patterns).unwrap();
        let word = |word| match word {
            "ANY" => self.any(),
            "ANY/" => [self.any(), "/".into()].into_iter().collect(),
            "FILE" => self.file(),
            "FOLDER" => self.folder(),
            "FOLDER/." => Path::new(&self.folder()).join(".").into(),
            "NEW" => self.fresh(""),
            "DEEP" => Path::new(&self.fresh("")).join("x/y").into(),
            "TARGET" => self.target(),
            "MODE" => self.word(MODES),
            "TEXT" => "x".repeat(self.rng.usize(..4)).into(),
            "LINK" => self.word(&["a", "b", "c d", "a/b", "nowhere"]),
            _ if let Some(ending) = word.strip_prefix("NEW.") => self.fresh(ending),
            _ if let Some(ending) = word.strip_prefix("ANY.") => self.ending(ending),
            word => word.into(),
        };
        pattern.split(' ').map(word).collect()
    }
}

const GROW: &[&str] = &[
    "mkdir NEW",
    "mkdir NEW",
    "write NEW TEXT",
    "write NEW TEXT",
    "write NEW TEXT",
    "ln FILE NEW",
    "ln -s LINK NEW",
    "chmod 444 FILE",
];
const FINISH: &[&str] =
    &["tar -czf first.tgz FOLDER ANY", "zip -ry first.zip FOLDER ANY", "gzip -k FILE", "chmod 555 ANY"];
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

fn plant(scene: &Scene, seed: u64) -> Dice {
    let mut dice = Dice { rng: Rng::with_seed(seed), tree: tree::read(&scene.cwd) };
    scene.stand_in("write", r#"printf %s "$1$2" > "$1""#);
    for patterns in [GROW; ENTRIES].into_iter().chain(FINISH.chunks(1)) {
        let words = dice.fill(patterns);
        // Some of these fail, which is as good a way to a random tree.
        scene.command(&words[0]).args(&words[1..]).output().unwrap();
        dice.tree = tree::read(&scene.cwd);
    }
    dice
}

fn each_world(test: impl Fn(&mut Scene, Dice, String)) {
    if !["tar", "zip", "unzip", "gzip"].into_iter().all(installed) {
        return;
    }
    for (seed, user) in seeds().flat_map(|seed| users().into_iter().map(move |user| (seed, user))) {
        let mut scene = Scene::of(user);
        let dice = plant(&scene, seed);
        test(&mut scene, dice, format!("seed {seed}, as {user:?}"));
    }
}

#[test]
fn undoing_every_command_gives_the_first_tree_back() {
    each_world(|scene, mut dice, mut story| {
        let mut earlier = Vec::new();
        for _ in 0..COMMANDS {
            let words = dice.fill(CHANGE);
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
    });
}

/// Each command runs confined, is undone, and runs again unconfined.
#[test]
fn the_sandbox_changes_no_outcome() {
    each_world(|scene, mut dice, mut story| {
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
            let failed = |ran: &Ran| ran.code != 0 && !ran.stderr.contains("changed as we read");
            assert_eq!(failed(&confined.0), failed(&free.0), "{story}\n{}", confined.0.stderr);
            dice.tree = tree::read(&scene.cwd);
        }
    });
}
