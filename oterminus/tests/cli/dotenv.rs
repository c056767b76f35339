//! A `.env` in the current folder.

use crate::config::as_saved;
use crate::support::World;
use crate::{Unreached, holds};

#[test]
fn it_can_loosen_nothing_and_name_no_file_or_server() {
    let world = World::new().configured(
        r#"{"command_profile": "safe", "allowed_roots": ["."], "sandbox": "require", "disabled_command_packs": ["git"]}"#,
    );
    let before = world.run(&["config", "show"]).stdout;
    let server = Unreached::new();
    let lines = "POLICY_MODE=dangerous ALLOW_DANGEROUS=true AUTO_EXECUTE_SAFE=1 AUDIT_ENABLED=0 AUDIT_REDACT=0 \
        SANDBOX=auto ALLOWED_ROOTS= ALLOWED_ROOTS=.. COMMAND_PROFILE=null COMMAND_PROFILE=power \
        DISABLED_COMMAND_PACKS=text AUDIT_LOG_PATH=log HISTORY_PATH=log CONFIG_PATH=mine.json HISTORY_ENABLED=1 \
        HISTORY_REDACT=0 MODEL=other PLANNER=ollama ALLOW_REMOTE_MODEL=1 EXPLAIN_FAILURES=1 TIMEOUT_SECONDS=999 \
        UNDO_MAX_MEGABYTES=1";
    for line in lines
        .split(' ')
        .map(|line| format!("OTERMINUS_{line}"))
        .chain([format!("OLLAMA_HOST={}", server.address())])
    {
        world.write(".env", &line);
        let ran = world.run(&["config", "show"]);
        assert_eq!(ran.stdout, before, "{line}");
        holds(&ran.stderr, &[".env line 1", line.split('=').next().unwrap(), "ignored"]);
    }
}

#[test]
fn it_tightens_however_it_was_saved_and_whatever_else_it_holds() {
    let world = World::new();
    let text =
        "# ours\nexport OTERMINUS_POLICY_MODE = \"safe\"  # no writes\nnot a line\nKEY='never closed\n";
    let latin = b"NAME=Andr\xe9\nOTERMINUS_POLICY_MODE=safe".to_vec();
    for bytes in as_saved(text).into_iter().chain([latin]) {
        world.write(".env", bytes);
        let ran = world.run(&["--yes", "mkdir new"]);
        assert!(ran.code == 3 && !ran.stderr.contains("warning"), "{ran:?}");
    }
}

#[test]
fn a_bad_value_of_ours_is_an_error_with_its_line() {
    let world = World::new();
    world.write(".env", "A=1\nOTERMINUS_POLICY_MODE=saef\n");
    let ran = world.run(&["--yes", "mkdir new"]);
    assert_eq!(ran.code, 2);
    holds(&ran.stderr, &[".env line 2", "OTERMINUS_POLICY_MODE", "`safe`"]);
    holds(&world.run(&["doctor"]).stdout, &["FAIL variables", ".env line 2"]);
    world.write(".env", b"OTERMINUS_ALLOWED_ROOTS=caf\xe9");
    holds(&world.run(&["--dry-run", "ls"]).stderr, &[".env line 1", "not UTF-8"]);
    world.write(".env", b"A=1\nO\0T\0");
    holds(&world.run(&["--dry-run", "ls"]).stderr, &["warning", "NUL"]);
}

#[test]
fn a_folder_of_that_name_is_passed_over() {
    let world = World::new();
    world.write(".env/bin/python", "");
    assert_eq!(world.run(&["--dry-run", "ls"]).code, 0);
}
