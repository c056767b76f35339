//! A model's plans with built-ins and steps, and the requests that never reach it.

use serde_json::{Value, json};

use crate::mock::*;
use crate::planning::{chat_for, offered};

fn stage(command: &str, options: Value) -> Value {
    json!({"command": command, "options": options})
}

#[test]
fn files_is_offered_in_place_of_find() {
    for request in [REQUEST, "please find the files by their name, using find"] {
        let names = offered(&chat_for(request, &[]));
        assert!(names.contains(&"files".into()) && !names.contains(&"find".into()), "{request}: {names:?}");
    }
}

#[test]
fn to_delete_is_to_trash_what_was_selected() {
    let chat = chat_for("delete the glittery files into the trash", &[]);
    let properties = &chat.body["format"]["properties"];
    assert!(properties["then"].to_string().contains(r#"["trash"]"#));
    assert_eq!(properties["thereafter"]["items"]["properties"]["then"], properties["then"]);
    assert_eq!(properties["thereafter"]["maxItems"], 4);
    assert!(!offered(&chat).contains(&"rm".into()));
    let prompt = chat.message(0);
    for part in
        ["## files [selects]", "## trash, operation put [takes files]", r#""then":[{"command":"trash""#]
    {
        assert!(prompt.contains(part), "no {part} in {prompt}");
    }
    assert!(!prompt.contains("operation empty"));
}

#[test]
fn further_steps_run_in_turn() {
    let mut reply = run("touch", json!({"paths": ["new.txt"]}));
    reply["thereafter"] = json!([{"run": stage("files", json!({"ext": ["txt"]})), "then": [stage("move", json!({"to": "out"}))]}]);
    let world = Mock::new([says(reply)]).world();
    world.write("old.txt", "old");
    let ran = world.run(&["--yes", REQUEST]);
    assert_eq!(ran.code, 0, "{ran:?}");
    assert_eq!([world.read("out/old.txt"), world.read("out/new.txt")], ["old", ""]);
}

#[test]
fn later_steps_are_bounded_and_checked() {
    let world = |later: Vec<Value>| {
        let mut reply = run("pwd", json!({}));
        reply["thereafter"] = later.into();
        Mock::new([says(reply)]).world()
    };
    let pwd = run("pwd", json!({}));
    assert_eq!(world(vec![pwd.clone(); 4]).plan(REQUEST)["steps"].as_array().unwrap().len(), 5);
    assert_stops(&world(vec![pwd; 5]), 2, "at most 5 steps");
    assert_stops(&world(vec![json!({"run": null})]), 2, "thereafter[0].run");
    assert_stops(&world(vec![run("cat", json!({"paths": ["*.txt"]}))]), 2, "before the earlier steps");
}

#[test]
fn it_is_asked_only_about_words_that_were_not_understood() {
    for planner in ["auto", "ollama"] {
        let mock = Mock::new([says(run("pwd", json!({})))]);
        let world = mock.world().with(&[("OTERMINUS_PLANNER", planner)]);
        world.shell("mkdir docs; touch notes.txt a.txt b.txt cat.jpg");
        for request in [
            "don't move notes.txt to docs",
            "move a.txt or b.txt to docs",
            "move notes.txt to docs if it is finished",
            "move notes.txt to docs, but I want to keep the original",
            "please move notes.txt",
            "convert cat.jpg to png",
        ] {
            assert_ne!(world.plan(request)["decision"], "accepted", "{planner}: {request}");
            assert!(mock.calls().is_empty(), "{planner}: {request}");
        }
        assert_eq!(world.plan("list the glittery files in docs")["origin"], "model");
        assert_eq!(mock.chats().len(), 1);
    }
}
