//! `oterminus evals`.

use serde_json::{Value, json};

use crate::mock::Mock;
use crate::support::{Ran, World};

fn case(changes: Value) -> Value {
    let mut case = json!({
        "id": "one", "user_input": "wc -l ~/a", "expected_acceptance": true, "expected_mode": "structured",
        "expected_risk_level": "safe", "expected_command_family": "wc",
        "expected_rendered_command": "wc -l {home}/a", "expected_argv": ["wc", "-l", "{home}/a"],
    });
    case.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    case
}

fn replay(content: impl AsRef<[u8]>) -> Ran {
    let world = World::new();
    world.write("mine.json", content);
    world.run(&["evals", "--validate-file", "mine.json", "--run"])
}

#[test]
fn the_packaged_cases_pass_with_no_program_setting_or_model() {
    let mock = Mock::new([]);
    let world = mock.world().with(&[("PATH", ""), ("OTERMINUS_POLICY_MODE", "safe")]);
    world.write(world.home.join(".oterminus/config.json"), "not JSON");
    let ran = world.run(&["evals"]);
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.split(' ').next().unwrap().parse::<u32>().unwrap() >= 200, "{ran:?}");
    assert!(mock.calls().is_empty());
}

#[test]
fn each_expectation_can_fail() {
    assert_eq!(replay(json!([case(json!({}))]).to_string()).stdout, "1 of 1 case passed.\n");
    let wrong = json!({
        "expected_acceptance": false, "expected_mode": "experimental", "expected_risk_level": "write",
        "expected_command_family": "ls", "expected_rendered_command": "wc", "expected_argv": ["wc"],
        "expected_planner_error_contains": "no", "expected_ambiguity_detected": true,
        "expected_ambiguity_reason_contains": "no", "expected_ambiguity_safe_options": ["ls"],
    });
    for (field, value) in wrong.as_object().unwrap() {
        let ran = replay(json!([case(json!({field: value}))]).to_string());
        assert!(
            ran.code == 1 && ran.stdout.contains("mine.json: one") && ran.stdout.contains(field),
            "{ran:?}"
        );
    }
}

#[test]
fn a_bad_fixture_is_named_by_file_case_and_field() {
    let flaws = json!({
        "id": "one", "user_input": " ", "expected_mode": null, "expected_risk_level": "mild", "expected_argv": "wc",
        "expected_acceptance": "yes", "platform_id": "plan9", "expected_colour": "red", "files": {"../out": ""},
    });
    for (field, value) in flaws.as_object().unwrap() {
        let mut second = case(json!({"id": "two"}));
        second[field] = value.clone();
        let ran = replay(json!([case(json!({})), second]).to_string());
        assert_eq!(ran.code, 2, "{ran:?}");
        assert!(
            ran.stderr.contains("mine.json: case 2 (") && ran.stderr.contains(&format!("`{field}`")),
            "{ran:?}"
        );
    }
    for (text, fault) in [("[]", "one case or more"), ("[1]", "must be an object"), ("[{,}]", "line 1")] {
        assert!(replay(text).stderr.contains(fault), "{text}");
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let text = format!("\u{feff}{:#}", json!([case(json!({}))])).replace('\n', "\r\n");
    assert_eq!(replay(&text).code, 0);
    assert_eq!(replay(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).code, 0);
    assert!(replay(b"[{\"id\": \"caf\xe9\"}]").stderr.contains("not UTF-8"));
}

#[test]
fn a_folder_is_read_whole_and_an_empty_one_fails() {
    let world = World::new();
    world.write("cases/README.md", "");
    assert_eq!(world.run(&["evals", "--fixtures-dir", "cases"]).code, 1);
    for id in ["a", "b"] {
        world.write(format!("cases/{id}.json"), json!([case(json!({"id": id}))]).to_string());
    }
    assert_eq!(world.run(&["evals", "--fixtures-dir", "cases"]).stdout, "2 of 2 cases passed.\n");
    assert_eq!(
        world.run(&["evals", "--validate-file", "cases/a.json"]).stdout,
        "cases/a.json is valid, with 1 case.\n"
    );
}
