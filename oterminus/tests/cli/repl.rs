//! The REPL's directives, with its input from a pipe.

use serde_json::json;

use crate::support::World;
use crate::{Unreached, holds};

#[test]
fn built_ins_ignore_case_and_are_no_requests() {
    let world = World::new();
    let ran = world.answer(
        &[],
        "HELP\nVersion\nCapabilities\nhelp LS\nexamples git_inspection\nAudit Status\nQUIT\nls\ny\n",
    );
    holds(
        &ran.stdout,
        &["rerun ID", "oterminus 0.", "text_inspection", "--human-readable", "git log", "audit: enabled"],
    );
    assert_eq!(ran.code, 0);
    assert!(!world.own("").exists());
}

#[test]
fn discovery_marks_the_network_and_hides_what_cannot_run() {
    let listed = |world: &World, name: &str| {
        let commands = world.answer(&[], "commands\n").stdout;
        commands.lines().find(|line| line.starts_with(&format!("  {name} "))).map(String::from)
    };
    let world = World::new();
    holds(&listed(&world, "curl").unwrap(), &["[network]"]);
    assert!(!listed(&world, "ls").unwrap().contains('['));
    assert_eq!(listed(&world, "sudo"), None);
    assert_eq!(listed(&world, "open").is_some(), cfg!(target_os = "macos"));
    let world = world.with(&[("OTERMINUS_COMMAND_PROFILE", "safe")]);
    let ran = world.answer(&[], "commands\ncapabilities\nexamples\nhelp curl\n");
    assert!(!ran.stdout.contains("curl") && !ran.stdout.contains("network_"), "{ran:?}");
    holds(&ran.stderr, &["network pack"]);
}

#[test]
fn previews_run_nothing_and_nor_does_a_repl_in_dry_run_mode() {
    let world = World::new();
    holds(
        &world.answer(&[], "dry-run mkdir a\nexplain mkdir b\n").stdout,
        &["$ mkdir a", "typed as a command"],
    );
    holds(
        &world.answer(&["--dry-run", "--yes"], "mkdir c\nrerun 1\nhistory\n").stdout,
        &["2  dry run  mkdir c"],
    );
    assert_eq!(world.cwd.read_dir().unwrap().count(), 0);
}

#[test]
fn the_last_failure_is_kept_and_needs_no_model() {
    let server = Unreached::new();
    let ran = World::new()
        .with(&[("OLLAMA_HOST", &server.address())])
        .answer(&["--yes"], "last failure\ncat gone\nls\nlast failure\nrecover last failure\nexplain 1\n");
    holds(&ran.stdout, &["$ cat gone", "No such file", "`rerun 1`", "exit 1"]);
    holds(&ran.stderr, &["No command has failed", "No model is set"]);
    server.check();
}

#[test]
fn history_has_parts_and_a_redacted_entry_is_not_rerun() {
    let world = World::new().configured(r#"{"history_enabled": true}"#);
    world.answer(&["--yes"], "mkdir -p build\ntouch token=abc123\n");
    world.shell("rm -r build token=abc123");
    holds(&world.answer(&["--yes"], "rerun 1\nrerun 2\nrerun 9\n").stderr, &["part hidden", "no entry 9"]);
    let made: Vec<_> = world.cwd.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(made, ["build"]);
    assert!(!world.read(world.own("history.jsonl")).contains("abc123"));
    assert_eq!(world.audit()[3]["confirmation_result"], json!("not_prompted_rejected"));
    let count = |part: &str| world.answer(&[], &format!("ls; id\nhistory {part}\n")).stdout.lines().count();
    assert_eq!([count("persisted"), count("session"), count("2"), count("")], [4, 1, 2, 8]);
}

#[test]
fn nothing_is_saved_while_history_is_off() {
    let world = World::new();
    holds(&world.answer(&["--yes"], "whoami\nhistory\n").stdout, &["1  executed  whoami"]);
    assert!(!world.own("history.jsonl").exists());
}

#[test]
fn cd_moves_neither_a_relative_root_nor_the_settings() {
    let world = World::new().with(&[("OTERMINUS_ALLOWED_ROOTS", ".")]);
    world.write("inner/.env", "OTERMINUS_POLICY_MODE=safe");
    let ran = world
        .answer(&["--yes"], "cd inner\nconfig set color_mode never\ntouch ../inside\ntouch ../../outside\n");
    assert!(world.cwd.join("inside").exists() && !world.base.join("outside").exists(), "{ran:?}");
}
