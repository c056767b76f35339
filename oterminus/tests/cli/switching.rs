//! Files in the formats of the Python release: no version in a record, nulls, and fields of its own.

use serde_json::{Value, json};

use crate::support::World;
use crate::{holds, mode};

/// Each request, its command, its status and its exit code.
const REQUESTS: [(&str, Option<&str>, &str, Option<i32>); 4] = [
    ("how big is it", Some("du -h -s ."), "executed", Some(0)),
    ("sort things out", None, "blocked_ambiguous", None),
    ("wc -l gone.csv", Some("wc -l gone.csv"), "executed", Some(1)),
    ("cp -p [REDACTED] b", Some("cp -p [REDACTED] b"), "cancelled", None),
];

fn config() -> Value {
    json!({
        "schema_version": 1, "onboarding_completed": true, "model": "small:1b", "command_profile": "developer",
        "disabled_command_packs": ["archive"], "policy_mode": "write", "allowed_roots": [],
        "auto_execute_safe": false, "explain_failures": false, "deterministic_shortcuts": "minimal",
        "timeout_seconds": 45, "max_output_chars": 9000, "failure_explanation_max_chars": 1000,
        "color_mode": "never", "audit_enabled": true, "audit_redact": true, "audit_log_path": null,
        "history_enabled": true, "history_limit": 50, "history_path": null, "history_redact": true,
    })
}

fn world() -> World {
    let world = World::new().configured(&config().to_string());
    let (mut audit, mut history) = (String::new(), String::new());
    for (minute, (request, command, status, code)) in REQUESTS.into_iter().enumerate() {
        let timestamp = format!("2026-03-04T09:0{minute}:00.000001+00:00");
        let record = json!({
            "timestamp": timestamp, "user_input": request, "rendered_command": command, "routed_category": null,
            "confirmation_result": if code.is_some() { "confirmed" } else { status }, "execution_exit_code": code,
            "rejection_reasons": [], "ambiguity_reason": null, "timings_ms": {"total_duration_ms": 7},
        });
        // Each of its sessions counted from 1.
        let mut entry = json!({
            "id": minute % 2 + 1, "timestamp": timestamp, "user_input": request, "rendered_command": command,
            "execution_status": status, "exit_code": code,
        });
        entry.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        audit += &format!("{record}\n");
        history += &format!("{entry}\n");
    }
    world.write(world.own("audit.jsonl"), audit);
    world.write(world.own("history.jsonl"), history);
    world.shell("chmod 755 ~/.oterminus; chmod 644 ~/.oterminus/*.jsonl");
    world
}

#[test]
fn all_that_the_files_hold_is_shown() {
    let world = world();
    let shown = world.run(&["config", "show"]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for (key, value) in config().as_object().unwrap() {
        holds(
            &shown,
            &[&format!("{key} {} (config file)", value.as_str().map_or(value.to_string(), String::from))],
        );
    }
    let (audit, history) =
        (world.run(&["audit", "tail", "20"]).stdout, world.answer(&[], "history\n").stdout);
    assert_eq!(history.lines().count(), REQUESTS.len());
    for ((id, line), (request, command, ..)) in (1..).zip(history.lines()).zip(REQUESTS) {
        holds(line, &[&format!(" {id} "), request, command.unwrap_or_default()]);
        holds(&audit, &[request, command.unwrap_or_default()]);
    }
    holds(&audit, &["2026-03-04T09:02", "exit 1", "blocked_ambiguous"]);
    assert_eq!(world.run(&["history"]).stdout, history);
}

#[test]
fn new_records_follow_the_old_and_the_files_become_private() {
    let world = world();
    let logs = ["audit.jsonl", "history.jsonl"].map(|name| (world.own(name), world.read(world.own(name))));
    world.answer(&[], "rerun 3\ny\n");
    for (path, old) in logs {
        let new: Value = serde_json::from_str(world.read(&path).strip_prefix(&old).unwrap()).unwrap();
        assert_eq!(
            (&new["user_input"], &new["rerun_source_history_id"]),
            (&json!("wc -l gone.csv"), &json!(3))
        );
        assert_eq!(mode(path), 0o600);
    }
    assert_eq!(mode(world.own("")), 0o700);
    world.run(&["config", "set", "timeout_seconds", "45"]);
    assert_eq!(world.config(), config());
}
