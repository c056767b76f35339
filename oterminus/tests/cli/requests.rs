//! One request on the command line, as a script makes it.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::{BIN, DANGEROUS, World};
use crate::{Unreached, holds};

#[test]
fn each_outcome_has_its_exit_code_and_one_record() {
    let world = World::new().with(&[("OTERMINUS_TIMEOUT_SECONDS", "1")]);
    world.write("notes.txt", "a note\n");
    let cases: [(&[&str], &str, i32); 9] = [
        (&["ls", "-la"], "y\n", 0),
        (&["--dry-run", "ls -la"], "", 0),
        (&["--yes", "grep absent notes.txt"], "", 1),
        (&["clean this folder"], "", 2),
        (&["frobnicate the widgets"], "", 2),
        (&["ls; id"], "y\n", 3),
        (&["mkdir new"], "n\n", 4),
        (&["mkdir new"], "", 4),
        (&["--yes", "tail -f notes.txt"], "", 124),
    ];
    for (done, (args, input, code)) in cases.into_iter().enumerate() {
        let ran = world.answer(args, input);
        assert_eq!((ran.code, world.audit().len()), (code, done + 1), "{args:?}: {ran:?}");
    }
    assert!(!world.cwd.join("new").exists());
    let ran = world.with(&[("PATH", "/nowhere")]).run(&["--yes", "ls"]);
    assert_eq!(ran.code, 1, "{ran:?}");
}

#[test]
fn a_run_keeps_stdout_for_the_command_and_a_dry_run_prints_there() {
    let world = World::new();
    world.write("my file", "content\n");
    let ran = world.answer(&["cat", "my file"], "y\r\n");
    assert_eq!(ran.stdout, "content\n");
    holds(&ran.stderr, &["$ cat 'my file'", "safe", "[y/N]"]);
    let dry = world.run(&["--dry-run", "ls", "-la"]);
    holds(&dry.stdout, &["$ ls -la", "with hidden entries", "Risk"]);
    assert_eq!(dry.stderr, "");
    let server = Unreached::new();
    let explained = world.run(&["--explain", &format!("curl -I http://{}", server.address())]).stdout;
    holds(&explained, &["Network", "Leaves this machine", "Runs as"]);
    server.check();
}

#[test]
fn yes_answers_only_the_standard_confirmation() {
    let world = World::new().with(&DANGEROUS);
    let file = world.write("folder/file", "");
    assert_eq!(world.run(&["--yes", "mkdir new"]).code, 0);
    assert_eq!(world.run(&["--yes", "chmod -R 700 folder"]).code, 4);
    assert_eq!(world.answer(&["--yes", "rm folder/file"], "y\n").code, 4);
    assert!(file.exists());
}

#[test]
fn only_what_is_safe_local_and_without_warning_runs_unasked() {
    let world = World::new().with(&[("OTERMINUS_AUTO_EXECUTE_SAFE", "true")]);
    assert_eq!(world.run(&["ls"]).code, 0);
    let server = Unreached::new();
    for request in ["mkdir new", "cat missing.txt", &format!("curl -I http://{}", server.address())] {
        assert_eq!(world.run(&[request]).code, 4, "{request}");
    }
    server.check();
}

#[test]
fn json_has_the_same_fields_for_every_decision() {
    let world = World::new().with(&[("OTERMINUS_SANDBOX", "off")]);
    let effect =
        json!({"kind": "create", "path": world.cwd.join("new"), "files": 0, "folders": 1, "bytes": 0});
    let expected = json!({
        "decision": "accepted", "origin": "direct", "mode": "structured", "family": "mkdir", "risk": "write",
        "network": false, "stages": [["mkdir", "new"]], "warnings": [], "reasons": [], "suggestions": [],
        "steps": [{"stages": [["mkdir", "new"]]}], "effects": [effect], "sandbox": false, "undoable": true,
    });
    assert_eq!(world.plan("mkdir new"), expected);
    assert_eq!(world.plan("ls")["undoable"], false);
    for (request, decision) in
        [("rm -rf /", "rejected"), ("clean this folder", "ambiguous"), ("frob it", "unplanned")]
    {
        let plan = world.plan(request);
        assert_eq!(plan["decision"], decision);
        assert!(plan["reasons"][0].is_string(), "{plan}");
        assert!(plan.as_object().unwrap().keys().eq(expected.as_object().unwrap().keys()), "{plan}");
    }
    assert_eq!([world.run(&["--json", "ls"]).code, world.run(&["--dry-run", "--json"]).code], [2, 2]);
}

#[test]
fn a_subcommand_with_foreign_words_is_a_request() {
    let world = World::new();
    let requests = [
        "history of this repo",
        "undo my last commit",
        "config files in here",
        "version of git",
        "help me tidy",
    ];
    for request in requests {
        world.run(&request.split(' ').collect::<Vec<_>>());
    }
    for mistake in [
        "config shwo",
        "audit tail many",
        "config get",
        "completion tcsh",
        "doctor --fix",
        "--nope",
        "--yes -y ls",
        "--dry-run --explain ls",
    ] {
        let ran = world.run(&mistake.split(' ').collect::<Vec<_>>());
        assert!(ran.code == 2 && ran.stderr.starts_with("error:"), "{mistake}: {ran:?}");
    }
    assert_eq!(world.audited("user_input"), json!(requests));
}

#[test]
fn a_request_that_is_too_long_is_refused_by_its_limit() {
    let world = World::new();
    holds(&world.run(&[&"a ".repeat(5000)]).stderr, &["limit of 8.0 KiB"]);
    let ran = world.answer(&[], &("a".repeat(20_000) + "\nmkdir new\ny\n"));
    assert!(ran.code == 2 && ran.stderr.contains("limit") && !world.cwd.join("new").exists(), "{ran:?}");
}

#[test]
fn a_name_that_is_not_text_is_taken_only_as_a_word_of_its_own() {
    let world = World::new();
    let run = |words: &[&[u8]]| {
        world.program(BIN).args(words.iter().map(|word| OsStr::from_bytes(word))).output().unwrap()
    };
    holds(&String::from_utf8_lossy(&run(&[b"--yes", b"touch caf\xe9"]).stderr), &["not UTF-8"]);
    assert!(run(&[b"--yes", b"touch", b"caf\xe9"]).status.success());
    assert!(world.cwd.join(OsStr::from_bytes(b"caf\xe9")).exists());
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let world = World::new();
    for args in
        [&["commands"][..], &["completion", "zsh"], &["--dry-run", "ls"], &["--help"], &["config", "show"]]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let output = world.program(BIN).args(args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
        if let Ok(full) = File::options().write(true).open("/dev/full") {
            assert_eq!(world.program(BIN).args(args).stdout(full).output().unwrap().status.code(), Some(1));
        }
    }
}

#[test]
fn reference_finds_and_mends_a_stale_page() {
    let world = World::new();
    assert_eq!(world.run(&["reference", "--write"]).code, 1);
    let page = world.write("website/docs/reference/settings.md", "old");
    let stale = world.run(&["reference", "--check"]);
    assert!(stale.code == 1 && stale.stderr.contains("settings.md is stale") && world.read(&page) == "old");
    assert_eq!(world.run(&["reference", "--write"]).code, 0);
    assert_eq!(world.run(&["reference", "--check"]).code, 0);
    holds(&world.read(page), &["OTERMINUS_POLICY_MODE"]);
}

#[test]
fn the_manual_page_is_hidden_and_covers_the_subcommands() {
    let world = World::new();
    holds(&world.run(&["manpage"]).stdout, &[".TH oterminus", r"dry\-run", "oterminus config set"]);
    assert!(!world.run(&["--help"]).stdout.contains("manpage"));
}

#[test]
fn json_spells_out_what_a_terminal_would_obey() {
    let world = World::new();
    let name = "a\u{9b}2J\u{7f}\u{202e}";
    world.write(name, "");
    assert!(world.run(&["--dry-run", "--json", "cat a*"]).stdout.contains(r"a\u009b2J\u007f\u202e"));
    assert_eq!(world.plan("cat a*")["stages"], json!([["cat", name]]));
}

#[test]
fn a_doubled_slash_after_the_tilde_stays_at_home() {
    let world = World::new();
    let file = world.write(world.home.join("notes.txt"), "");
    assert_eq!(world.plan("ls ~//*")["stages"], json!([["ls", file]]));
}

#[test]
fn a_usual_folder_is_where_the_desktop_has_put_it() {
    let world = World::new();
    let folder = world.write("../home/Stažené/paper.pdf", "").parent().unwrap().canonicalize().unwrap();
    world.write("../home/.config/user-dirs.dirs", "XDG_DOWNLOAD_DIR=\"$HOME/Stažené\"\n");
    let plan = world.plan("list the pdfs in my downloads");
    assert!(plan["stages"].to_string().contains(folder.to_str().unwrap()), "{plan}");
}
