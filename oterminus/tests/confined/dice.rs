//! Random trees, and random words that fit them. `OTERMINUS_TEST_SEEDS=FIRST..END` tries other seeds.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::scene::Scene;
use crate::tree::{self, Tree};

const NAMES: &[&[u8]] =
    &[b"a", b"b", b"c d", b"a b", b"caf\xc3\xa9", b"\xff\xfe", b".hidden", b"it's", b"-*", b"two\nlines"];
const MODES: &[&str] = &["644", "444", "600", "755", "555", "700", "400", "000", "2775"];
const ENTRIES: usize = 14;

pub fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("OTERMINUS_TEST_SEEDS").unwrap_or("0..20".into());
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

pub fn is_in_trash(path: &Path) -> bool {
    path.iter().any(|part| part == "Trash" || part.as_bytes().starts_with(b".Trash-"))
}

pub struct Dice {
    pub rng: Rng,
    pub tree: Tree,
}

impl Dice {
    fn word(&mut self, words: &[&str]) -> OsString {
        self.rng.choice(words).unwrap().into()
    }

    fn among(&mut self, wanted: impl Fn(&Path, u32) -> bool) -> OsString {
        let fitting = self.tree.iter().filter(|(name, it)| wanted(name, it.mode & 0o170_000));
        let names: Vec<&PathBuf> = fitting.map(|(name, _)| name).filter(|name| !is_in_trash(name)).collect();
        self.rng.choice(names).map_or("./missing".into(), Into::into)
    }

    fn any(&mut self) -> OsString {
        self.among(|name, _| name != ".")
    }

    fn file(&mut self) -> OsString {
        self.among(|_, kind| kind == 0o100_000)
    }

    /// A file that is no archive.
    fn plain(&mut self) -> OsString {
        self.among(|name, kind| kind == 0o100_000 && name.extension().is_none())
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
    pub fn fill(&mut self, patterns: &[&str]) -> Vec<OsString> {
        let pattern = *self.rng.choice(patterns).unwrap();
        let word = |word| match word {
            "ANY" => self.any(),
            "ANY/" => [self.any(), "/".into()].into_iter().collect(),
            "FILE" => self.file(),
            "PLAIN" => self.plain(),
            "ON_PLAIN" => ["of=".into(), self.plain()].into_iter().collect::<OsString>(),
            "FOLDER" => self.folder(),
            "FOLDER/." => Path::new(&self.folder()).join(".").into(),
            "NEW" => self.fresh(""),
            "DEEP" => Path::new(&self.fresh("")).join("x/y").into(),
            "TARGET" => self.target(),
            "MODE" => self.word(MODES),
            "CLASH" => self.word(&["skip", "number", "overwrite"]),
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

const ADORN: &[&str] = &[
    "truncate -s +40K PLAIN",
    "dd if=/dev/urandom bs=1 count=2 seek=20K conv=notrunc ON_PLAIN",
    "setfattr -n user.tag -v TEXT FILE",
    "setfattr -n user.other -v other ANY",
    "setfattr -n user.tag -v folder FOLDER",
    "setfacl -m u:1:rw FILE",
    "setfacl -m g:2:r ANY",
    "setfacl -m d:u:3:rx FOLDER",
];

pub fn plant(scene: &Scene, seed: u64) -> Dice {
    let mut dice = Dice { rng: Rng::with_seed(seed), tree: tree::read(&scene.cwd) };
    scene.stand_in("write", r#"printf %s "$1$2" > "$1""#);
    grow(scene, &mut dice, [GROW; ENTRIES].into_iter().chain(FINISH.chunks(1)));
    dice
}

/// Gives some entries holes, extended attributes and ACLs.
pub fn adorn(scene: &Scene, dice: &mut Dice) {
    grow(scene, dice, ADORN.chunks(1));
}

fn grow(scene: &Scene, dice: &mut Dice, steps: impl Iterator<Item = &'static [&'static str]>) {
    for patterns in steps {
        let words = dice.fill(patterns);
        // Some of these fail, which is as good a way to a random tree.
        scene.command(&words[0]).args(&words[1..]).output().unwrap();
        dice.tree = tree::read(&scene.cwd);
    }
}
