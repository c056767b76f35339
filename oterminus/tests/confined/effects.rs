//! What the preview says will change, and that nothing runs if that no longer holds.

use std::io::Write;

use serde_json::Value;

use crate::scene::{Scene, finish, read_until, says};
use crate::support::installed;
use crate::tree;
use crate::undo::PROJECT;

#[test]
fn effects_have_counts_and_sizes() {
    let scene = Scene::new();
    scene.sh(&format!("{PROJECT}; tar -cf src.tar src/deep"));
    let cases = [
        ("ls src", ""),
        ("cp one two", "overwrite two 1 0 4"),
        ("cp -n one two", ""),
        ("cp -r src copy", "create copy 4 2 16"),
        ("rm -r src one", "remove src 4 2 16, remove one 1 0 4"),
        ("mv one two", "overwrite two 1 0 4, move two 1 0 4"),
        ("mkdir -p out/a/b", "create out/a 0 2 0"),
        ("chmod -R 700 src", "mode src 3 2 16"),
        ("touch one new", "create new 1 0 0, touch one 1 0 4"),
        ("gzip one", "remove one 1 0 4, create one.gz 1 0 0"),
        ("tar -xf src.tar -C out", "create out/src 1 2 6"),
        ("tar -xf src.tar -C .", "overwrite src/deep/inner 1 0 6"),
    ];
    let here = format!("{}/", scene.cwd.display());
    let describe = |effect: &Value| {
        let fields = ["kind", "path", "files", "folders", "bytes"].map(|field| effect[field].to_string());
        fields.join(" ").replace('"', "").replace(&here, "")
    };
    for (request, expected) in cases {
        let effects: Vec<_> =
            scene.plan(request)["effects"].as_array().unwrap().iter().map(describe).collect();
        assert_eq!(effects.join(", "), expected, "{request}");
    }
}

#[test]
fn if_the_effects_change_after_the_preview_nothing_runs() {
    let cases = [
        ("cp one new", "echo later > new", 1),
        ("cp one two", "echo later >> two", 1),
        ("mv one new", "mkdir new", 1),
        ("cp -r src copy", "touch src/later", 1),
        ("touch out/new", "rmdir out; ln -s src out", 1),
        ("cp one new", "echo a log grows >> one", 0),
        ("mv one new", "echo a log grows >> one", 0),
    ];
    for (request, meanwhile, code) in cases {
        let scene = Scene::new();
        scene.sh(PROJECT);
        let mut child = scene.spawn(&[request]);
        read_until(child.stderr.as_mut().unwrap(), "[y/N] ");
        scene.sh(meanwhile);
        let before = tree::read(&scene.cwd);
        child.stdin.as_mut().unwrap().write_all(b"y\n").unwrap();
        let ran = finish(child);
        assert_eq!(ran.code, code, "{request}: {ran:?}");
        if code == 0 {
            scene.undone();
        } else {
            says(&ran.stderr, "changed after the preview");
        }
        tree::assert_is(&scene.cwd, &before, request);
    }
}

#[test]
fn what_a_program_does_to_links_is_foreseen() {
    let scene = Scene::new();
    scene.sh(&format!(
        "{PROJECT}; ln -s ../one out/twin; ln -s ../two out/main; ln -s nowhere all.zip; touch link"
    ));
    says(&scene.plan("cp -r src/. link out")["reasons"].to_string(), "a link that is copied too");
    let first = tree::read(&scene.cwd);
    for request in ["ln one out", "cp -a src/. out", "zip all.zip one", "cp -a one two", "cp -a one src/twin"]
    {
        scene.ok(request);
        scene.undone();
        tree::assert_is(&scene.cwd, &first, request);
    }
}

#[test]
fn an_archive_is_extracted_only_if_every_member_is_accounted_for() {
    if !["python3", "zip", "unzip"].into_iter().all(installed) {
        return;
    }
    let scene = Scene::new();
    scene.sh(&format!(
        r#"{PROJECT}; mkdir linked; ln -s ../out linked/src; tar -czf src.tgz src; head -c 100 src.tgz > cut.tgz
        ln -s ../../.. src/up; tar -cf link.tar src/up; zip -qy link.zip src/up; mkfifo pipe; tar -cf pipe.tar pipe
        (cd out; tar -cPf ../climbs.tar ../one)
        python3 -c "
from zipfile import ZipFile
for name, member in dict(climbs='.\x01./one', versioned='one;1', control='o\x01ne', deep='new/Icon\r').items():
    with ZipFile(name + '.zip', 'w') as archive: archive.writestr(member, 'other')""#
    ));
    let refusals = [
        ("tar -xf cut.tgz -C out", "damaged or cut short"),
        ("tar -xf src.tgz -C linked", "written through the link"),
        ("tar -xf link.tar -C out", "outside the destination"),
        ("tar -xf climbs.tar -C out", "outside the destination"),
        ("tar -xf pipe.tar -C out", "a device or a pipe"),
        ("unzip link.zip -d out", "outside the destination"),
        ("unzip climbs.zip -d fresh", "outside the destination"),
        // `unzip` would write each of these over `one`.
        ("unzip versioned.zip -d .", "may change on the way"),
        ("unzip control.zip -d .", "may change on the way"),
    ];
    for (request, reason) in refusals {
        says(&scene.plan(request)["reasons"].to_string(), reason);
    }
    let first = tree::read(&scene.cwd);
    for request in ["unzip versioned.zip -d fresh", "unzip deep.zip -d ."] {
        scene.ok(request);
        scene.undone();
        tree::assert_is(&scene.cwd, &first, request);
    }
}

#[test]
fn an_archive_with_a_colon_in_its_name_is_spelled_as_a_local_file() {
    let scene = Scene::new();
    scene.sh(PROJECT);
    assert_eq!(scene.plan("tar -cf 12:30.tar one")["stages"][0][2], "./12:30.tar");
    assert_eq!(scene.plan("tar -cf out/12:30.tar one")["stages"][0][2], "out/12:30.tar");
}

#[test]
fn a_folder_that_takes_its_sources_mode_is_shown() {
    let scene = Scene::new();
    scene.sh("mkdir -p open/sub shut/sub; chmod 777 open; chmod 700 shut; chmod 750 shut/sub open/sub; touch open/file");
    let first = tree::read(&scene.cwd);
    for (request, is_set) in
        [("cp -a open/. shut", true), ("cp -rp open/. shut", true), ("cp -r open/. shut", false)]
    {
        let preview = scene.ok(request).stderr;
        assert_eq!(preview.contains("Sets mode   shut (700 to 777)"), is_set, "{preview}");
        assert_eq!(scene.sh("stat -c %a shut") == "777\n", is_set, "{request}");
        scene.undone();
        tree::assert_is(&scene.cwd, &first, request);
    }
}

#[test]
fn what_changes_under_another_name_is_named() {
    let scene = Scene::new();
    scene.sh(&format!("{PROJECT}; ln -s one link; ln two ../far; tar -cf src.tar src"));
    let twin = "src/main has other hard links, which change with it: src/twin.";
    let link = "link is a link to one, which is what changes.";
    for (request, warning) in [
        ("cp one src/main", twin),
        ("chmod 600 src/main", twin),
        ("tar -cf src/main one", twin),
        ("cp one two", "two has other hard links, which change with it: 1 name elsewhere."),
        ("cp src/main link", link),
        ("chmod 600 link", link),
        ("touch link", link),
        ("chmod 600 src/main src/twin", ""),
        ("mv one src/main", ""),
        ("mv link moved", ""),
        ("tar -xf src.tar -C .", ""),
    ] {
        let plan = scene.plan(request);
        let warnings: Vec<String> = serde_json::from_value(plan["warnings"].clone()).unwrap();
        assert_eq!((&plan["decision"], warnings.concat()), (&"accepted".into(), warning.into()), "{request}");
    }
}

#[test]
fn sources_may_merge_their_folders_but_never_share_a_name() {
    let scene = Scene::new();
    scene.sh("mkdir -p p/sub q/sub r/sub/same out; touch p/sub/same p/sub/own q/sub/same q/other r/top");
    for request in [
        "cp p/sub/same q/sub/same out",
        "mv p/sub q/sub out",
        "cp -r p/. q/. out",
        "cp -r p/. r/. out",
        "cp -r p/sub/. q/sub/same out",
        "cp -r p/. q/sub out",
    ] {
        scene.refuses(request, "out/s");
    }
    scene.sh("rm q/sub/same");
    let first = tree::read(&scene.cwd);
    let effects = scene.plan("cp -r p/. q/. out")["effects"].clone();
    let folders = effects.as_array().unwrap().iter().map(|effect| effect["folders"].as_u64().unwrap());
    assert_eq!(folders.sum::<u64>(), 1, "{effects}");
    scene.ok("cp -r p/. q/. out");
    scene.undone();
    tree::assert_is(&scene.cwd, &first, "");
}

#[test]
fn a_no_break_space_is_part_of_a_name_and_is_shown() {
    let scene = Scene::new();
    scene.write("Shot 1.05\u{202f}PM.png", "");
    scene.write("a\u{a0}b.png", "");
    scene.sh("mkdir pictures");
    for (request, shown) in [
        ("mv Shot\\ 1.05\u{202f}PM.png pictures", r"'pictures/Shot 1.05\u{202f}PM.png'"),
        ("move Shot\\ 1.05\u{202f}PM.png into pictures", r"'pictures/Shot 1.05\u{202f}PM.png'"),
        ("move a\u{a0}b.png into pictures", r"'pictures/a\u{a0}b.png'"),
    ] {
        says(&scene.ok(request).stderr, shown);
        scene.undone();
    }
}
