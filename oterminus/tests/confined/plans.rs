//! Random plans of built-ins and programs, on random trees. Each step is first run by itself, which
//! shows what the whole plan has to do.

use std::ffi::OsString;
use std::process::Command;
use std::thread;

use serde_json::Value;

use crate::dice::{Dice, adorn, is_in_trash, plant, seeds};
use crate::faults::{CALLS, Reach, can_kill, kill_at, undo_what_is_left};
use crate::promise::{Effect, breach};
use crate::scene::{Scene, Words, finish, users};
use crate::support::installed;
use crate::tree::{self, Entry, Tree};

/// Each takes a selection, or names.
const BUILTINS: &[&str] = &[
    "move --to TARGET",
    "move --to DEEP",
    "move --to FOLDER --if-taken CLASH",
    "copy --to NEW --if-taken number",
    "copy --to FOLDER --if-taken CLASH",
    "modes --files MODE --folders MODE",
    "modes --files go-r,u+x",
    "compress --if-taken skip",
    "compress --keep --if-taken CLASH",
    "decompress --if-taken CLASH",
    "pack --to NEW.tgz",
    "pack --to NEW.zip --if-taken CLASH",
    "trash",
    "rename --prefix x-",
    "organize --by extension --if-taken number",
    "extract --if-taken CLASH",
    "dedupe",
];
const SELECTIONS: &[&str] = &[
    "files FOLDER",
    "files . --hidden",
    "files FOLDER FOLDER --type any --hidden",
    "files FOLDER --type any --depth 1",
    "files . --type folder --limit 2",
    "files . --type link",
    "files . --name a*",
    "files . --ext gz",
    "files . --contains x",
    "files . --not-empty --sort largest --limit 3",
];
const NAMED: &[&str] = &["ANY", "FILE FILE", "ANY ANY", "FOLDER"];
/// What a program would meet only as it goes down a tree, such as a folder that it has just shut, is
/// not foreseen. So `chmod -R` shuts none here, and `tar` takes files.
const PROGRAMS: &[&str] = &[
    "mkdir -p DEEP",
    "touch NEW",
    "cp FILE TARGET",
    "cp -r ANY NEW",
    "mv ANY TARGET",
    "mv ANY ANY FOLDER",
    "chmod MODE ANY",
    "chmod -R go-r,u+w ANY",
    "ln FILE NEW",
    "ln -s ANY NEW",
    "rm -r ANY",
    "rmdir FOLDER",
    "gzip FILE FILE",
    "tar -czf NEW.tgz FILE FILE",
];
/// How many steps are drawn, at most, to find those that are accepted.
const DRAWS: usize = 25;
/// One seed in so many is killed at every call, and the others at a few.
const THOROUGH: u64 = 20;

/// A second file system in the project, which only this thread and its programs see. It takes root.
struct Volume(Option<std::path::PathBuf>);

impl Volume {
    fn mount(scene: &Scene) -> Self {
        #[cfg(target_os = "linux")]
        if crate::mounts::go_private() {
            let user = scene.user.unwrap_or(0);
            scene.shell(&format!("mkdir far; mount -t tmpfs -o uid={user},gid={user},mode=755 far far"));
            // A trash's own folders are no part of a change, and so would outlast its undo.
            scene.sh(&format!("mkdir -p far/.Trash-{user}/files far/.Trash-{user}/info"));
            return Self(Some(scene.cwd.join("far")));
        }
        let _ = scene;
        Self(None)
    }
}

impl Drop for Volume {
    fn drop(&mut self) {
        self.0.iter().for_each(|top| drop(Command::new("umount").arg(top).output()));
    }
}

/// One step, and what it did by itself.
struct Step {
    words: Vec<OsString>,
    effects: Vec<Effect>,
    before: Tree,
    after: Tree,
    has_entry: bool,
}

/// A plan that was accepted, and what its steps did one at a time.
struct Trial<'a> {
    scene: &'a Scene,
    dice: Dice,
    request: Vec<OsString>,
    effects: Vec<Effect>,
    first: Tree,
    last: Tree,
    story: String,
}

fn dry_run(scene: &Scene, request: &[OsString]) -> Value {
    let ran = finish(scene.spawn(&[&["--dry-run".into(), "--json".into(), "--".into()], request].concat()));
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}: {ran:?}", request.join_lossy()))
}

fn effects(plan: &Value) -> Vec<Effect> {
    serde_json::from_value(plan["effects"].clone()).unwrap()
}

/// Only a line can hold a pipe, and only finished words a name that is not UTF-8.
fn spell(words: &[OsString], as_line: bool) -> Option<Vec<OsString>> {
    if !as_line {
        return Some(words.to_vec());
    }
    let quoted = |word: &OsString| match word.to_str()? {
        "|" => Some("|".into()),
        word => shlex::try_quote(word).ok().map(String::from),
    };
    Some(vec![words.iter().map(quoted).collect::<Option<Vec<String>>>()?.join(" ").into()])
}

fn draw(dice: &mut Dice, as_line: bool) -> Vec<OsString> {
    match dice.rng.u8(..6) {
        0 | 1 => dice.fill(PROGRAMS),
        2..5 if as_line => [dice.fill(SELECTIONS), vec!["|".into()], dice.fill(BUILTINS)].concat(),
        _ => [dice.fill(BUILTINS), dice.fill(NAMED)].concat(),
    }
}

impl<'a> Trial<'a> {
    /// Leaves the tree as it was.
    fn rehearse(scene: &'a Scene, mut dice: Dice, mut story: String) -> Option<Self> {
        let (wanted, as_line) = (dice.rng.usize(1..=5), dice.rng.u8(..4) > 0);
        let (first, mut steps) = (dice.tree.clone(), Vec::new());
        for _ in 0..DRAWS {
            let words = draw(&mut dice, as_line);
            // Nothing could be started in a project that is shut.
            if words[0] == "modes" && words.contains(&".".into()) {
                continue;
            }
            let Some(request) = spell(&words, as_line) else { continue };
            let plan = dry_run(scene, &request);
            // A line whose inputs are all missing is accepted only as a dry run.
            if plan["decision"] != "accepted" || plan["warnings"].to_string().contains("exist") {
                continue;
            }
            story += &format!("\n{}", request.join_lossy());
            let ran = finish(scene.start(&request));
            assert_eq!(ran.code, 0, "{story}\n{}", ran.stderr);
            let before = std::mem::replace(&mut dice.tree, tree::read(&scene.cwd));
            let breach = breach(&effects(&plan), &scene.cwd, &before, &dice.tree);
            assert_eq!(breach, None, "{story}\n{}", ran.stderr);
            let has_entry = scene.audit().last().unwrap()["undo_id"].is_u64();
            steps.push(Step { words, effects: effects(&plan), before, after: dice.tree.clone(), has_entry });
            if steps.len() == wanted {
                break;
            }
        }
        for step in steps.iter().rev().filter(|step| step.has_entry) {
            let ran = scene.undo(&[]);
            assert_eq!(ran.code, 0, "{story}\n{}", ran.stderr);
            // A file that went to another file system and back is parted from its other names, and undo says so.
            if ran.stderr.contains("but for what is named") {
                let unlinked = |tree: &Tree| {
                    tree.iter()
                        .map(|(name, it)| (name.clone(), Entry { inode: name.clone(), ..it.clone() }))
                        .collect()
                };
                assert_eq!(
                    tree::differences(&unlinked(&step.before), &unlinked(&tree::read(&scene.cwd))),
                    "",
                    "{story}"
                );
                return None;
            }
            tree::assert_is(&scene.cwd, &step.before, &format!("{story}\n{}", ran.stderr));
        }
        // Together they may be refused only for what cannot be foreseen.
        while steps.iter().any(|step| step.has_entry) {
            let words: Vec<_> = steps.iter().map(|step| step.words.clone()).collect();
            let request = spell(&words.join(&OsString::from("--then")), as_line)?;
            let plan = dry_run(scene, &request);
            if plan["decision"] == "accepted" {
                let (last, story) =
                    (steps.last()?.after.clone(), format!("{story}\n({} steps)", steps.len()));
                let effects = steps.into_iter().flat_map(|step| step.effects).collect();
                return Some(Self { scene, dice, request, effects, first, last, story });
            }
            assert!(plan["reasons"].to_string().contains("An earlier step"), "{story}\n{}", plan["reasons"]);
            steps.pop();
        }
        None
    }

    fn check_undone(&self, story: &str) {
        tree::assert_is(&self.scene.cwd, &self.first, story);
        assert_eq!(self.scene.sh("find ~ -path ~/'.local/share/Trash/*/*'"), "", "{story}");
    }

    /// `prepare` gives the request that is killed.
    fn kill(&mut self, is_thorough: bool, prepare: impl Fn(&Self) -> Vec<OsString>) -> usize {
        let sample = [(); 4].map(|()| (self.dice.rng.choice(CALLS).unwrap(), self.dice.rng.usize(1..4)));
        let attempt = |call: &str, nth: usize| {
            let was_killed = kill_at(self.scene, &prepare(self), Reach::Everywhere, call, nth);
            let story = format!("{}\nkilled at {call} {nth}", self.story);
            undo_what_is_left(self.scene, &story);
            self.check_undone(&story);
            was_killed
        };
        match is_thorough {
            true => CALLS.iter().map(|call| (1..).take_while(|nth| attempt(call, *nth)).count()).sum(),
            false => sample.into_iter().filter(|(call, nth)| attempt(call, *nth)).count(),
        }
    }
}

/// `test` gives how many things it tried.
fn each_trial(users: &[Option<u32>], test: impl Fn(&mut Trial, u64) -> usize + Sync) {
    if !["tar", "zip", "gzip", "setfattr", "setfacl"].into_iter().all(installed) {
        return;
    }
    let attempt = |seed, user| {
        let scene = Scene::of(user);
        let volume = Volume::mount(&scene);
        let mut dice = plant(&scene, seed);
        adorn(&scene, &mut dice);
        if volume.0.is_some() {
            // Away from the home's file system, undo does not join a file to its other names again.
            scene.shell("find far ! -type d -links +1 -delete");
            dice.tree = tree::read(&scene.cwd);
        }
        let trial = Trial::rehearse(&scene, dice, format!("seed {seed}, as {user:?}"));
        trial.map_or(0, |mut trial| test(&mut trial, seed))
    };
    // Each has a thread for its mounts, and so one that fails hides no other.
    let cases = seeds().flat_map(|seed| users.iter().map(move |user| (seed, *user)));
    let results: Vec<_> =
        cases.map(|(seed, user)| thread::scope(|it| it.spawn(|| attempt(seed, user)).join())).collect();
    assert_eq!(results.iter().filter(|it| it.is_err()).count(), 0, "failures among {}", results.len());
    assert!(results.into_iter().flatten().sum::<usize>() > 0);
}

/// Times differ between two runs, and archives and the trash's records hold them.
fn timeless(tree: &Tree) -> Tree {
    let mut tree = tree.clone();
    for (name, entry) in &mut tree {
        entry.modified = (0, 0);
        if entry.contents.contains("\\x00") || is_in_trash(name) {
            entry.contents.clear();
        }
    }
    tree
}

#[test]
fn a_plan_does_what_its_preview_says_and_one_undo_takes_it_back() {
    each_trial(&users(), |trial, _| {
        let Trial { scene, request, story, .. } = &*trial;
        let [mut shown, mut wanted] = [effects(&dry_run(scene, request)), trial.effects.clone()];
        // The mode of a file that is yet to be written is not known, so it is set even if that proves needless.
        let created: Vec<_> =
            wanted.iter().filter(|it| it.kind == "create").map(|it| it.path.clone()).collect();
        shown.retain(|it| it.kind != "mode" || !created.contains(&it.path) || wanted.contains(it));
        shown.sort();
        wanted.sort();
        assert_eq!(shown, wanted, "{story}");
        trial.check_undone(story);

        let ran = finish(scene.start(request));
        assert_eq!(ran.code, 0, "{story}\n{}", ran.stderr);
        let differences = tree::differences(&timeless(&trial.last), &timeless(&tree::read(&scene.cwd)));
        assert!(differences.is_empty(), "{story}\n{differences}");

        let ran = scene.undo(&[]);
        assert_eq!(ran.code, 0, "{story}\n{}", ran.stderr);
        trial.check_undone(&format!("{story}\n{}", ran.stderr));
        assert_eq!(scene.undo(&["list"]).stdout, "", "{story}");
        1
    });
}

#[test]
fn a_plan_that_is_killed_can_be_undone() {
    if can_kill() {
        each_trial(&[users().pop().unwrap()], |trial, seed| {
            trial.kill(seed % THOROUGH == 0, |trial| trial.request.clone())
        });
    }
}

#[test]
fn an_undo_of_a_plan_that_is_killed_can_be_finished() {
    if can_kill() {
        each_trial(&[users().pop().unwrap()], |trial, seed| {
            trial.kill(seed % THOROUGH == 0, |trial| {
                assert_eq!(finish(trial.scene.start(&trial.request)).code, 0, "{}", trial.story);
                vec!["undo".into()]
            })
        });
    }
}
