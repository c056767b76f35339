//! A selection is no way round a guard, and a change that cannot succeed is refused.

use crate::scene::{Scene, says, users};
use crate::tree;

const CHANGES: [&str; 6] =
    ["move --to out", "copy --to out", "modes --files 600", "compress", "pack --to out.tar", "trash"];

/// These name real folders, so they are only previewed.
#[test]
fn no_selection_starts_at_the_system() {
    let scene = Scene::new();
    scene.sh("ln -s /usr/sbin there");
    for (place, change) in
        ["/", "/usr", "/etc/../opt/..", "there"].iter().flat_map(|it| CHANGES.map(|c| (it, c)))
    {
        let plan = scene.plan(&format!("files {place} --type any --depth 1 | {change}"));
        says(&plan["reasons"].to_string(), "too broad");
    }
    says(&scene.plan("files /usr/sbin --name no-such-name | trash")["reasons"].to_string(), "too broad");
}

#[test]
fn no_selection_takes_the_whole_home_or_the_current_folder() {
    let scene = Scene::new();
    scene.sh("mkdir ~/Documents; echo x | tee ~/a.txt ~/Documents/b.pdf");
    for selection in ["files ~", "files ~ --name '*'", "files ~ --type any --depth 1", "files ~ --newer 1y"] {
        CHANGES
            .iter()
            .for_each(|change| scene.refuses(&format!("{selection} | {change}"), "everything in your home"));
    }
    scene.refuses("trash ~/a.txt ~/Documents", "everything in your home");
    scene.refuses("files .. --type folder --name home | trash", "your whole home folder");
    scene.refuses("files .. --type folder --name project | move --to ~/x", "the whole current folder");
    scene.ok("files ~ --ext pdf | move --to out");
}

#[test]
fn our_own_files_and_git_are_in_no_selection() {
    let scene = Scene::new();
    scene.sh("mkdir .git; touch .git/a.jsonl ~/b.jsonl");
    scene.ok("touch first");
    assert_eq!(scene.ok("files ~ . --hidden --ext jsonl --count").stdout, "1\n");
    scene.refuses("files ~/.oterminus | trash", "OTerminus's own");
    scene.refuses("move first --to ~/.oterminus", "OTerminus's own");
    scene.refuses("files .git | trash", "inside `.git`");
    scene.refuses("files --ext pdf | trash", "No file matches");
}

#[test]
fn roots_and_the_policy_hold_for_a_selection_and_its_destination() {
    let mut scene = Scene::new();
    scene.sh("touch a ~/b.txt; ln -s ~ away");
    scene.set("OTERMINUS_ALLOWED_ROOTS", ".");
    for line in
        ["files away --ext txt | trash", "files | copy --to away", "files | pack --to ../x.zip", "files ~"]
    {
        scene.refuses(line, "outside the allowed roots");
    }
    scene.ok("trash a");
    scene.undone();
    scene.set("OTERMINUS_POLICY_MODE", "safe");
    scene.refuses("files | trash", "policy_mode is `safe`");
}

#[test]
fn a_pack_is_off_with_the_pack_that_it_extends() {
    for (disabled, moves) in [("filesystem", false), ("trash", true)] {
        let mut scene = Scene::new();
        scene.sh("touch a");
        scene.set("OTERMINUS_DISABLED_COMMAND_PACKS", disabled);
        scene.refuses("trash a", &format!("the {disabled} pack"));
        assert_eq!(scene.plan("move a --to b")["decision"] == "accepted", moves);
    }
}

#[test]
fn a_stage_takes_only_what_it_can_use() {
    let scene = Scene::new();
    scene.sh("touch a");
    scene.refuses("ls | trash", "`trash` takes files");
    scene.refuses("files --count | trash", "`trash` takes files");
    scene.refuses("files | trash a", "both a pipe and names");
    scene.refuses("files | trash | wc -l", "nothing can follow it");
    scene.refuses("files | files", "takes nothing from a pipe");
    scene.refuses("files | rm a", "cannot be in a pipeline");
}

#[test]
fn a_change_that_cannot_succeed_is_refused() {
    let scene = Scene::of(users().pop().unwrap());
    scene.sh("mkdir shut d; touch a b lists.zip shut/c secret old.tgz; ln b twin; ln -s nowhere dead; chmod 555 shut; chmod 000 secret");
    let first = tree::read(&scene.cwd);
    scene.refuses("mv a b lists.zip", "lists.zip is not a folder");
    scene.refuses("move a gone --to d", "gone does not exist");
    scene.refuses("move d --to d/e", "into itself");
    scene.refuses("move a --to shut", "You may not write to shut");
    scene.refuses("files shut | trash", "You may not write to shut");
    scene.refuses("copy secret --to d", "secret cannot be read");
    scene.refuses("gzip secret", "secret cannot be read");
    scene.refuses("gzip a a", "More than one source");
    scene.refuses("gzip old.tgz", "compressed already");
    scene.refuses("gzip twin", "has a second name");
    scene.refuses("rm -r d d", "would have gone already");
    scene.refuses("cp a dead", "a link that leads nowhere");
    scene.refuses("mkdir -p dead/x", "dead is not a folder");
    // A script may check a line away from its files.
    says(&scene.plan("mv gone d")["warnings"].to_string(), "gone does not exist");
    scene.refuses("mv gone d", "gone does not exist");
    tree::assert_is(&scene.cwd, &first, "");
}
