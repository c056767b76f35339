//! The config file, the variables, and `doctor`.

use serde_json::json;

use crate::support::World;
use crate::{holds, mode};

/// The text as editors on several systems save it.
pub fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let narrow = [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
    let [marked, dos, mac] = narrow.map(String::into_bytes);
    [marked, dos, mac, wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

#[test]
fn set_and_reset_keep_the_other_fields_and_a_link() {
    let world = World::new();
    let real = world.write("dotfiles/config.json", r#"{"policy_mode": "safe", "color_mode": "never"}"#);
    world.shell("mkdir ~/.oterminus; ln -s \"$PWD/dotfiles/config.json\" ~/.oterminus");
    assert_eq!(world.run(&["config", "set", "timeout_seconds", "5"]).stdout, "timeout_seconds=5\n");
    assert_eq!(world.run(&["config", "get", "color_mode"]).stdout, "color_mode=never\n");
    world.run(&["config", "reset", "color_mode"]);
    assert_eq!(world.config(), json!({"policy_mode": "safe", "schema_version": 1, "timeout_seconds": 5}));
    world.run(&["config", "reset", "--all-safe"]);
    assert_eq!(world.config(), json!({"policy_mode": "safe", "schema_version": 1}));
    assert!(world.own("config.json").is_symlink() && mode(real) == 0o600);
}

#[test]
fn changes_made_at_once_all_last() {
    let world = &World::new();
    let keys = ["audit_enabled", "audit_redact", "auto_execute_safe", "explain_failures", "history_enabled"];
    std::thread::scope(|scope| {
        for key in keys {
            scope.spawn(move || world.run(&["config", "set", key, "on"]));
        }
    });
    assert!(keys.iter().all(|key| world.config()[key] == true), "{}", world.config());
}

#[test]
fn set_refuses_a_guarded_key_and_a_bad_value_and_tells_of_an_override() {
    let world = World::new().with(&[("OTERMINUS_COLOR", "never")]);
    for (key, value, hint) in [
        ("policy_mode", "dangerous", "config edit"),
        ("colour", "never", "color_mode"),
        ("timeout_seconds", "-1", "above 0"),
    ] {
        let ran = world.run(&["config", "set", key, value]);
        assert!(ran.code == 2 && ran.stderr.contains(hint) && !world.own("config.json").exists(), "{ran:?}");
    }
    holds(&world.run(&["config", "set", "color_mode", "auto"]).stderr, &["OTERMINUS_COLOR", "overrides"]);
}

#[test]
fn show_names_each_source_in_order_of_precedence() {
    let world =
        World::new().configured(r#"{"timeout_seconds": 30, "max_output_chars": 30, "history_limit": 30}"#);
    world.write(".env", "OTERMINUS_MAX_OUTPUT_CHARS=20\nOTERMINUS_HISTORY_LIMIT=20");
    let shown = world.with(&[("OTERMINUS_HISTORY_LIMIT", "10")]).run(&["config", "show"]).stdout;
    holds(
        &shown.split_whitespace().collect::<Vec<_>>().join(" "),
        &[
            "policy_mode write (default)",
            "timeout_seconds 30 (config file)",
            "max_output_chars 20 (.env)",
            "history_limit 10 (environment)",
        ],
    );
}

#[test]
fn a_bad_setting_stops_a_request_and_names_its_cause() {
    let large = format!("{{{}}}", " ".repeat(1 << 20));
    let cases = [
        (r#"{"policy_mode": "loose"}"#, "`policy_mode` is \"loose\", but must be one of `safe`"),
        (r#"{"audit_enabled": "no"}"#, "`true` or `false`"),
        (r#"{"timeout_seconds": "5"}"#, "without quotes"),
        (r#"{"timeout_seconds": 1.5}"#, "a whole number"),
        ("\n", "is empty"),
        (r#"{"alowed_roots": []}"#, "nearest is `allowed_roots`"),
        (r#"{"policy_mode": "safe", "policy_mode": "write"}"#, "twice"),
        (r#"{"schema_version": 2}"#, "later release"),
        ("{\n\"model\": null,\n}", "line 3"),
        (&large, "limit of 1.0 MiB"),
    ];
    for (text, cause) in cases {
        let world = World::new().configured(text);
        for args in [&["--yes", "mkdir new"][..], &["config", "validate"], &["config", "set", "model", "m"]] {
            let ran = world.run(args);
            assert_eq!(ran.code, 2, "{ran:?}");
            holds(&ran.stderr, &["config.json", cause]);
        }
        assert!(!world.cwd.join("new").exists() && world.read(world.own("config.json")) == text);
    }
    let ran = World::new().with(&[("OTERMINUS_AUDIT_REDACT", "ture")]).run(&["--dry-run", "ls"]);
    assert!(ran.code == 2 && ran.stderr.contains("OTERMINUS_AUDIT_REDACT"), "{ran:?}");
}

#[test]
fn a_named_pipe_is_not_waited_for() {
    let world = World::new().with(&[("OTERMINUS_CONFIG_PATH", "pipe")]);
    world.shell("mkfifo pipe");
    holds(&world.run(&["--dry-run", "ls"]).stderr, &["pipe: it is not a regular file"]);
}

#[test]
fn a_broken_config_can_be_found_diagnosed_and_mended() {
    let world = World::new().configured("{");
    holds(&world.run(&["config", "path"]).stdout, &[world.own("config.json").to_str().unwrap()]);
    let doctor = world.run(&["doctor"]);
    assert_eq!(doctor.code, 2);
    holds(&doctor.stdout, &["FAIL config", "config edit", "filesystem pack"]);
    assert_eq!(world.run(&["config", "edit"]).code, 1);
    let world = world.with(&[("EDITOR", "true")]);
    assert_eq!(world.run(&["config", "edit"]).code, 2);
    world.write("good one", "{}");
    assert_eq!(world.with(&[("VISUAL", "cp 'good one'")]).run(&["config", "edit"]).code, 0);
}

#[test]
fn init_and_validate_have_their_exit_codes() {
    let world = World::new();
    let steps = [
        ("validate", 1),
        ("init", 1),
        ("init --defaults", 0),
        ("validate", 0),
        ("init --defaults", 1),
        ("init --defaults --force", 0),
    ];
    for (words, code) in steps {
        let args: Vec<&str> = ["config"].into_iter().chain(words.split(' ')).collect();
        assert_eq!(world.run(&args).code, code, "{words}");
    }
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let world = World::new();
    for bytes in as_saved("{\n  \"model\": \"modèle\"\n}\n") {
        world.write(world.own("config.json"), bytes);
        assert_eq!(world.run(&["config", "get", "model"]).stdout, "model=modèle\n");
    }
}

#[test]
fn doctor_names_a_missing_program_of_an_enabled_pack_and_changes_nothing() {
    let world = World::new().with(&[("PATH", "/nowhere"), ("OTERMINUS_DISABLED_COMMAND_PACKS", "network")]);
    let ran = world.run(&["doctor"]);
    holds(&ran.stdout, &["WARN git pack: Not on PATH: git.", "PASS model"]);
    assert!(ran.code == 0 && !ran.stdout.contains("curl") && !world.own("").exists(), "{ran:?}");
}
