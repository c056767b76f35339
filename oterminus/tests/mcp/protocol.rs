//! The list of tools, calls that overlap or are cut short, and messages that make no sense.

use std::fs::File;
use std::io::Write;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::client::{Client, REVISIONS, Revision, Said};
use crate::support::World;
use crate::{project, with_program};

/// Starts an `inspect` that lasts until the returned file is closed. The program is running by then.
fn start_waiting(client: &mut Client, world: &World) -> (u64, File) {
    world.shell("mkfifo pipe");
    let id = client.start("inspect", json!({"request": "cat pipe"}));
    (id, File::options().write(true).open(world.cwd.join("pipe")).unwrap())
}

#[track_caller]
fn assert_was_ended(world: &World, mut pipe: File) {
    assert!(pipe.write_all(b"x").is_err(), "the program still reads");
    let records = world.audit();
    let record = records.iter().find(|record| record["user_input"] == "cat pipe").unwrap();
    assert_eq!(record["execution_status"], "interrupted");
}

#[test]
fn the_tools_are_described_from_the_registry() {
    for revision in REVISIONS {
        let world = project().with(&[("OTERMINUS_DISABLED_COMMAND_PACKS", "archive")]);
        let mut client = Client::on(revision, &world, &[]);
        let listed = client.request("tools/list", json!({}));
        let tools = listed["result"]["tools"].as_array().unwrap();
        let hints: Value =
            tools.iter().map(|it| json!([it["name"], it["annotations"]["readOnlyHint"]])).collect();
        assert_eq!(
            hints,
            json!([["help", true], ["inspect", true], ["plan", true], ["apply", false], ["undo", false]])
        );
        let names =
            |at: usize, name: &str| tools[at]["description"].as_str().unwrap().contains(&format!(" {name},"));
        assert!(names(1, "git log") && names(2, "mkdir") && !names(1, "mkdir"));
        assert!(!["rm", "curl", "unzip"].iter().any(|name| names(1, name) || names(2, name)));

        assert!(!client.call("help", json!({})).holds("grep").text.contains("curl"));
        client.call("help", json!({"command": "grep"})).holds("--ignore-case").holds("Examples");
    }
}

#[test]
fn a_call_is_answered_while_another_runs() {
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &[]);
        let (id, mut pipe) = start_waiting(&mut client, &world);
        assert_eq!(client.inspect("head -n 1 notes.txt").text, "one colour\n");
        client.change("mkdir new").done();
        pipe.write_all(b"late\n").unwrap();
        drop(pipe);
        let response = client.response();
        assert_eq!((&response["id"], &*Said::of(&response["result"]).text), (&json!(id), "late\n"));
    }
}

#[test]
fn of_two_changes_to_one_file_at_once_only_one_is_made() {
    let world = project();
    let mut client = Client::new(&world, &[]);
    let [one, other] =
        ["red", "green"].map(|word| client.handle(&format!("replace notes.txt --text colour --with {word}")));
    for handle in [&one, &other, &one] {
        client.start("apply", handle.clone());
    }
    let mut outcomes = [(); 3].map(|()| Said::of(&client.response()["result"]).facts["outcome"].to_string());
    outcomes.sort();
    assert_eq!(outcomes, [r#""done""#, r#""failed""#, r#""refused""#]);
    client.call("undo", json!({})).done();
    assert_eq!(world.read("notes.txt"), "one colour\ntwo\n");
}

#[test]
fn a_huge_output_is_cut_and_its_writer_ended() {
    let world = with_program(project(), "ls", "yes endless");
    world.write("big.csv", format!("n\n{}", "1234567é\n".repeat(1 << 20)));
    let mut client = Client::new(&world, &[]);
    for request in ["cat big.csv", "rows big.csv", "ls"] {
        let said = client.inspect(request).done();
        said.holds("was cut").holds("To narrow it");
        let shown = said.facts["stdout"].as_str().unwrap();
        assert!((19_000..=20_000).contains(&shown.chars().count()) && shown.ends_with('\n'), "{request}");
        assert_eq!(said.facts["truncated"], true);
    }
    client.inspect("cat big.csv | tail -n +201 | head -n 200").done();
}

#[test]
fn a_change_with_a_huge_output_runs_to_its_end() {
    let world = with_program(project(), "mkdir", "seq 500000 && exec /bin/mkdir \"$@\"");
    let said = Client::new(&world, &[]).change("mkdir new").done();
    said.holds("500000\n").holds("cut to its last");
    assert!(world.cwd.join("new").is_dir());
}

#[test]
fn a_huge_preview_is_counted() {
    let world = project();
    (0..600).for_each(|number| _ = world.write(format!("{number}.log"), ""));
    let said = Client::new(&world, &[]).plan("files --ext log | trash").done();
    said.holds("and 596 more").holds("Risk");
    assert_eq!(said.facts["effects_left_out"], 500);
}

#[test]
fn a_child_has_neither_end_of_the_protocol() {
    let world = with_program(project(), "ls", r#"cat; echo '{"jsonrpc":"2.0","id":2,"result":{}}'"#);
    let mut client = Client::new(&world, &[]);
    assert_eq!(client.inspect("ls").text, "{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{}}\n");
    assert_eq!(client.close(), (Some(0), Vec::new()));
}

#[test]
fn a_malformed_message_does_not_end_the_server() {
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &[]);
        for line in [&b"not json"[..], b"{\"jsonrpc\":", b"\xff\xfe", b""] {
            client.write(line);
        }
        client.write(r#"{"some": "object"}"#);
        assert_eq!(client.next()["error"]["code"], -32600);
        assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
        assert_eq!(client.request("tools/call", json!({"name": "shell"}))["error"]["code"], -32602);
        client.call("inspect", json!({})).refused("missing field `request`");
        client.call("undo", json!({"id": "last"})).refused("arguments are wrong");
        client.call("plan", json!({})).refused("either");
        client.inspect(&"a".repeat(1 << 20)).refused("longer than");
        client.inspect("ls \u{1b}[2J").refused("control character");
        client.inspect("ls").done();
        assert_eq!(world.audit().len(), 7);
    }
}

#[test]
fn cancelling_ends_the_run_and_gets_no_answer() {
    for revision in REVISIONS {
        let world = project();
        let mut client = Client::on(revision, &world, &[]);
        let (id, pipe) = start_waiting(&mut client, &world);
        client.notify("notifications/cancelled", json!({"requestId": id}));
        // This returns once the pipe has lost its reader.
        let mut fds = [rustix::event::PollFd::new(&pipe, rustix::event::PollFlags::empty())];
        if cfg!(target_os = "linux") {
            rustix::event::poll(&mut fds, None).unwrap();
        }
        client.inspect("ls").done();
        assert_eq!(client.close(), (Some(0), Vec::new()));
        assert_was_ended(&world, pipe);
    }
}

#[test]
fn a_cancelled_apply_withdraws_its_question() {
    let world = project();
    let mut client = Client::on(Revision::Older, &world, &[]);
    let handle = client.handle("mkdir new");
    let (id, question) = (client.start("apply", handle), client.next());
    client.notify("notifications/cancelled", json!({"requestId": id}));
    assert_eq!(client.next()["params"]["requestId"], question["id"]);
    client.write(json!({"jsonrpc": "2.0", "id": question["id"], "result": client.answer}).to_string());
    assert_eq!(client.close(), (Some(0), Vec::new()));
    assert!(!world.cwd.join("new").exists());
}

#[test]
fn a_closed_stdin_ends_the_server_and_its_work() {
    let world = project();
    let ran = world.run(&["mcp"]);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));

    let mut client = Client::new(&world, &[]);
    let handle = client.handle("mkdir new");
    client.start("apply", handle);
    assert_eq!(client.next()["method"], "elicitation/create");
    let (_, pipe) = start_waiting(&mut client, &world);
    assert_eq!(client.close().0, Some(0));
    assert_was_ended(&world, pipe);
    assert!(!world.cwd.join("new").exists());
}

#[test]
fn a_signal_ends_the_server_and_its_work() {
    let world = project();
    let mut client = Client::new(&world, &[]);
    let (_, pipe) = start_waiting(&mut client, &world);
    let _open = client.server.stdin.take();
    kill_process(Pid::from_child(&client.server), Signal::TERM).unwrap();
    assert_eq!(client.close().0, Some(0));
    assert_was_ended(&world, pipe);
}
