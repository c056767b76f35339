//! `models` and `models test`.

use serde_json::json;

use crate::mock::*;

#[test]
fn models_lists_sizes_and_marks_the_selected_and_the_cloud() {
    let models = json!([{"name": "tiny:latest", "size": 3 << 20}, {"name": "big:cloud", "size": 9}]);
    let mock = Mock::listing(tags(models), []);
    for args in [&["models"][..], &["models", "list"]] {
        let ran = mock.world().run(args);
        let rows: Vec<_> = ran.stdout.lines().skip(1).map(str::trim).collect();
        assert_eq!((ran.code, rows), (0, vec!["tiny:latest  3.0 MiB, selected", "big:cloud    cloud"]));
    }
    let ran = mock.world().with(&[("OTERMINUS_MODEL", "gone")]).run(&["models"]);
    assert!(ran.stderr.contains("`gone`, is not among them"), "{ran:?}");
}

#[test]
fn models_reads_a_compatible_servers_list() {
    let mock = Mock::listing(http(200, json!({"data": [{"id": "small.gguf"}]})), []);
    let ran = mock.world().with(&[("OTERMINUS_PLANNER", "openai")]).run(&["models"]);
    assert!(ran.stdout.contains("small.gguf"), "{ran:?}");
    assert_eq!(mock.calls()[0].path, "/v1/models");
}

#[test]
fn an_empty_server_says_how_to_get_a_model() {
    let ran = Mock::listing(tags(json!([])), []).world().run(&["models"]);
    assert!(ran.code == 1 && ran.stderr.contains("ollama pull"), "{ran:?}");
}

#[test]
fn the_test_fails_a_model_that_errs_and_passes_one_that_follows_the_prompt() {
    let wrong = Mock::new([says(run("mkdir", json!({"paths": ["made"]})))]);
    let world = wrong.world().with(&[("OTERMINUS_MODEL", "other")]);
    let ran = world.run(&["models", "test", MODEL]);
    assert!(ran.code == 1 && ran.stdout.contains("0 of 3 passed"), "{ran:?}");
    assert!(!world.cwd.join("made").exists());

    // Each probe is an example in its own prompt, so the right reply is there to copy.
    let answer = |chat: &Call| {
        let (_, rest) =
            chat.message(0).split_once(&format!("Request: {}\nReply: ", chat.message(1))).unwrap();
        says(rest.lines().next().unwrap())
    };
    let right = Mock::new(wrong.chats().iter().map(answer).collect::<Vec<_>>());
    let ran = right.world().run(&["models", "test"]);
    assert!(ran.code == 0 && ran.stdout.contains("3 of 3 passed"), "{ran:?}");
}

#[test]
fn a_model_with_a_label_goes_by_its_id_and_doctor_passes_no_other() {
    let mock = Mock::listing(http(200, json!({"data": [{"id": MODEL, "name": "Label", "size": ""}]})), []);
    for (model, finding) in [(MODEL, "PASS model"), ("Label", "does not list `Label`")] {
        let world = mock.world().with(&[("OTERMINUS_PLANNER", "openai"), ("OTERMINUS_MODEL", model)]);
        assert!(world.run(&["models"]).stdout.contains(MODEL));
        let report = world.run(&["doctor"]).stdout;
        assert!(report.contains(finding), "{report}");
    }
}
