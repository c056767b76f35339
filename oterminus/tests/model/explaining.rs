//! Failure explanations, and the model's part of `doctor`.

use serde_json::json;

use crate::mock::*;

const ON: (&str, &str) = ("OTERMINUS_EXPLAIN_FAILURES", "true");

fn explanation(action: &str) -> Answer {
    says(
        json!({"likely_cause": "It is absent.\x1b[2J", "stderr_summary": "No file.", "suggested_next_action": action}),
    )
}

#[test]
fn a_failure_is_sent_only_on_request() {
    let mock = Mock::new([explanation("ls")]);
    assert_eq!(mock.world().run(&["--yes", "cat", "-n", "gone.txt"]).code, 1);
    assert!(mock.calls().is_empty());

    let world = mock.world().with(&[ON]);
    let ran = world.run(&["--yes", "cat", "-n", "gone.txt"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains("It is absent.") && !ran.stderr.contains('\x1b'), "{ran:?}");
    assert_eq!(world.audit()[0]["failure_suggested_next_action"], "ls");
}

#[test]
fn what_is_sent_is_redacted_and_capped_and_holds_no_output() {
    let mock = Mock::new([explanation("")]);
    let world = mock.world().with(&[
        ON,
        ("OTERMINUS_AUDIT_REDACT", "false"),
        ("OTERMINUS_FAILURE_EXPLANATION_MAX_CHARS", "60"),
    ]);
    world.write("diary.txt", "quince marmalade");
    world.run(&["--yes", "cat", "-n", "diary.txt", &"gone".repeat(30), "password=hunter2"]);
    let chat = mock.chats().remove(0);
    let sent: serde_json::Value = serde_json::from_str(chat.message(1)).unwrap();
    let stderr = sent["stderr"].as_str().unwrap();
    assert!(stderr.contains("[REDACTED]") && stderr.chars().count() == 60, "{sent}");
    assert!(!chat.message(1).contains("hunter2") && !chat.message(1).contains("quince"), "{sent}");
}

#[test]
fn a_model_that_cannot_explain_leaves_the_exit_code_alone() {
    let world = Mock::new([says("No idea.")]).world().with(&[ON]);
    let ran = world.run(&["--yes", "grep", "-n", "x", "gone.txt"]);
    assert!(ran.code == 2 && ran.stderr.contains("The failure is not explained"), "{ran:?}");
    assert_eq!(world.audit()[0]["failure_explanation_generated"], false);
}

#[test]
fn a_suggested_fix_is_validated_and_never_run() {
    for (action, shown) in
        [("touch gone.txt", "A model made this plan"), ("pwd; touch gone.txt", "is refused")]
    {
        let mock = Mock::new([explanation(action)]);
        let world = mock.world();
        let input = "cat -n gone.txt\ny\nexplain last failure\nsuggest fix for last failure\ny\n";
        let ran = world.answer(&[], input);
        assert!(ran.stdout.contains(shown), "{ran:?}");
        assert!(!world.cwd.join("gone.txt").exists());
        assert_eq!(mock.chats().iter().filter(|chat| chat.message(1).contains("exit_code")).count(), 1);
    }
}

#[test]
fn doctor_warns_of_a_missing_model_and_does_not_fail() {
    let mock = Mock::new([]);
    for (name, tag, remark) in [(MODEL, "PASS", "models test"), ("gone", "WARN", "ollama pull gone")] {
        let ran = mock.world().with(&[("OTERMINUS_MODEL", name)]).run(&["doctor"]);
        let line = ran.stdout.lines().find(|line| line.contains(remark));
        assert!(ran.code == 0 && line.is_some_and(|line| line.contains(tag)), "{ran:?}");
    }
}
