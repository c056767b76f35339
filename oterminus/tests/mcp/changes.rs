//! Planning, confirming, applying and undoing.

use serde_json::{Value, json};

use crate::client::{Client, NAME, REVISIONS, Revision, Said};
use crate::project;
use crate::support::installed;

const REPLACE: &str = "replace notes.txt --text colour --with color";

#[test]
fn a_change_is_previewed_confirmed_applied_and_undone() {
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &[]);
        let planned = client.plan(REPLACE).done();
        planned.holds("- one colour").holds("+ one color");
        assert_eq!(planned.facts["effects"][0]["path"], json!(world.cwd.join("notes.txt")));
        assert_eq!(world.read("notes.txt"), "one colour\ntwo\n");

        let applied = client.call("apply", json!({"handle": planned.facts["handle"]})).done();
        assert!(client.questions[0].ends_with(planned.facts["preview"].as_str().unwrap()));
        assert_eq!(world.read("notes.txt"), "one color\ntwo\n");

        client.call("undo", json!({"id": applied.facts["undo_id"]})).done();
        assert!(client.questions[1].contains("Reverts"));
        assert_eq!(world.read("notes.txt"), "one colour\ntwo\n");
        client.call("undo", json!({})).refused("no change");

        let records = world.audit();
        assert!(records.iter().all(|record| record["client"] == NAME));
        let field = |it: &Value, name: &str| it[name].as_str().unwrap().to_string();
        let mut calls: Vec<_> =
            records.iter().map(|it| field(it, "tool") + " " + &field(it, "confirmation_result")).collect();
        calls.retain(|call| revision == Revision::Older || !call.ends_with("asked"));
        assert_eq!(
            calls,
            ["plan skipped_dry_run", "apply confirmed", "undo confirmed", "undo not_prompted_rejected"]
        );
    }
}

#[test]
fn english_and_steps_are_planned() {
    let world = project();
    let mut client = Client::new(&world, &[]);
    client.inspect("show the last line of notes.txt").done().holds("two\n").holds("Read as: tail");
    client.change("make a folder called photos").done();
    let planned = client.call("plan", json!({"steps": ["mkdir docs", "mv notes.txt docs"]})).done();
    client.call("apply", json!({"handle": planned.facts["handle"]})).done();
    assert!(world.cwd.join("docs/notes.txt").exists());
    client.call("undo", json!({})).done();
    assert!(world.cwd.join("photos").exists() && !world.cwd.join("docs").exists());
    client.call("plan", json!({"steps": ["touch 'a", "touch b'"]})).refused("ran into each other");
    client.plan("undo that").refused("`undo` tool");
}

#[test]
fn nothing_but_a_yes_makes_a_change() {
    let answers = [
        json!({"action": "decline"}),
        json!({"action": "cancel"}),
        json!({"action": "accept", "content": {"confirm": false}}),
        json!({"action": "accept", "content": {"confirm": "no"}}),
        json!({"nonsense": true}),
    ];
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &["--yes"]);
        for answer in &answers {
            client.answer = answer.clone();
            let handle = client.handle("trash notes.txt");
            let said = client.call("apply", handle.clone());
            assert_eq!((said.is_error, &said.facts["outcome"]), (true, &json!("declined")), "{answer}");
            client.call("apply", handle).refused("No plan has that handle");
            assert!(world.cwd.join("notes.txt").exists());
        }
        assert!(world.audit().iter().any(|record| record["confirmation_result"] == "cancelled"));
    }
}

#[test]
fn a_client_that_cannot_ask_needs_yes() {
    for revision in REVISIONS {
        let world = project();
        for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
            Client::with(capabilities, revision, &world, &[]).change("mkdir new").refused("`--yes`");
        }
        assert!(!world.cwd.join("new").exists());
        Client::with(json!({}), revision, &world, &["--yes"]).change("mkdir new").done();
        assert!(world.cwd.join("new").exists());
    }
}

#[test]
fn a_handle_works_once() {
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &[]);
        let handle = client.handle("cp notes.txt copy.txt");
        client.call("apply", handle.clone()).done();
        client.call("undo", json!({})).done();
        client.call("apply", handle).refused("No plan has that handle");
        client.call("apply", json!({"handle": "1"})).refused("No plan has that handle");
        assert!(!world.cwd.join("copy.txt").exists());
    }
}

#[test]
fn a_stale_handle_changes_nothing() {
    let world = project();
    let mut client = Client::new(&world, &[]);
    let handles = [REPLACE, "cp notes.txt copy.txt"].map(|request| client.handle(request));
    world.write("notes.txt", "a new colour, and more\n");
    world.write("copy.txt", "mine\n");
    for handle in handles {
        assert!(client.call("apply", handle).holds("changed after the preview").is_error);
    }
    assert_eq!([world.read("notes.txt"), world.read("copy.txt")], ["a new colour, and more\n", "mine\n"]);
}

#[test]
fn a_yes_counts_only_for_the_question_that_was_asked() {
    let world = project();
    let mut client = Client::on(Revision::Newer, &world, &[]);
    let mut apply = |request: &str, state: Option<&Value>| {
        let (handle, yes) = (client.handle(request), json!({"confirm": client.answer}));
        let mut call = json!({"name": "apply", "arguments": handle, "inputResponses": yes});
        state.into_iter().for_each(|state| call["requestState"] = state.clone());
        client.request("tools/call", call)["result"].take()
    };
    let asked = apply("mkdir one", None);
    assert_eq!(asked["resultType"], "input_required");
    for state in [&asked["requestState"], &json!("made up")] {
        Said::of(&apply("mkdir two", Some(state))).refused("That confirmation");
    }
    assert!(!world.cwd.join("one").exists() && !world.cwd.join("two").exists());
}

#[test]
fn the_terminal_undoes_the_agent_but_not_the_reverse() {
    let world = project();
    assert_eq!(world.run(&["--yes", "mkdir mine"]).code, 0);
    let mut client = Client::new(&world, &[]);
    client.call("undo", json!({"id": 1})).refused("not one that this server made");
    client.call("undo", json!({})).refused("no change");

    client.change("trash notes.txt").done();
    let listed = world.run(&["undo", "list"]).stdout;
    assert_eq!(listed.lines().map(|line| line.contains(NAME)).collect::<Vec<_>>(), [false, true], "{listed}");
    assert!(world.run(&["audit", "tail"]).stdout.contains(&format!("by {NAME}, with apply")));
    assert_eq!(world.run(&["undo", "--yes"]).code, 0);
    assert!(world.cwd.join("notes.txt").exists() && world.cwd.join("mine").exists());
    client.call("undo", json!({"id": 2})).refused("has been undone");
}

#[test]
fn an_undo_spares_later_work() {
    let world = project();
    let mut client = Client::new(&world, &[]);
    client.change(REPLACE).done();
    world.write("notes.txt", "later work\n");
    client.call("undo", json!({})).refused("nothing was undone");
    assert_eq!(world.read("notes.txt"), "later work\n");
}

#[test]
fn git_reads_its_config_in_the_closed_home_and_a_hook_needs_leave() {
    if !installed("git") {
        return;
    }
    let world = project();
    world.write("../.gitconfig", "[include]\npath = me/who\n[core]\nexcludesFile = ~/me/ignored\n");
    world.write("../me/who", "[user]\nname = Ada\nemail = ada@example.com\n");
    world.write("../me/ignored", "*.log\n");
    world.shell("git init -q; echo A=1 > .env; git add .; git commit -qm first; touch a.log new.txt");
    let mut client = Client::new(&world, &[]);
    assert_eq!(client.inspect("git status --short").text, "?? new.txt\n");
    client.inspect("git show HEAD:.env").refused("secrets");
    client.change("git add new.txt --then git commit -m second").done();
    client.inspect("git log -n 1").holds("Ada").holds("second");
    client.call("undo", json!({})).done();

    world.shell(
        "printf '#!/bin/sh\\ntouch hooked\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
    );
    world.shell("git add new.txt");
    client.plan("git commit -m third").refused("--allow-project-code");
    assert!(!world.cwd.join("hooked").exists());
    Client::new(&world, &["--allow-project-code"]).change("git commit -m third").done();
    assert!(world.cwd.join("hooked").exists());
}
