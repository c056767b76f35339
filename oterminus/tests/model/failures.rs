//! Whatever goes wrong with a model, the cause is named and nothing runs.

use std::net::TcpStream;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::mock::*;
use crate::support::BIN;

fn mkdir() -> Value {
    run("mkdir", json!({"paths": ["made"]}))
}

#[test]
fn no_server() {
    let mock = Mock::new([]);
    // This end of a connection holds a port on which nothing listens.
    let end = TcpStream::connect(("127.0.0.1", mock.port)).unwrap();
    let address = end.local_addr().unwrap().to_string();
    let world = mock.world().with(&[("OLLAMA_HOST", &address)]);
    assert_stops(&world, 2, &format!("No model server answers at http://{address}"));
    assert_eq!(world.run(&["models"]).code, 1);
}

#[test]
fn no_model_is_set() {
    let mock = Mock::new([says(mkdir())]);
    let world = mock.world().with(&[("OTERMINUS_MODEL", ""), ("OTERMINUS_PLANNER", "ollama")]);
    assert_stops(&world, 2, "No model is set");
    assert!(mock.calls().is_empty());
}

#[test]
fn no_such_model() {
    for models in [json!([]), Value::Null, json!([{"name": "tiny:70b"}])] {
        let mock = Mock::listing(tags(models), [says(mkdir())]);
        assert_stops(&mock.world(), 2, "`ollama pull tiny`");
        assert!(mock.chats().is_empty());
    }
}

#[test]
fn a_servers_error_is_quoted() {
    for answer in [
        http(404, json!({"error": "out of memory"})),
        http(200, json!({"error": "out of memory"})),
        http(500, json!({"error": {"message": "out of memory"}})),
    ] {
        assert_stops(&Mock::new([answer]).world(), 2, "reports an error: out of memory");
    }
}

#[test]
fn another_kind_of_server() {
    let page = "<html>It works</html>";
    assert_stops(&Mock::listing(http(200, page), []).world(), 2, "did not answer as a model server does");
    assert_stops(&Mock::listing(http(404, page), []).world(), 2, "HTTP status 404");
    assert_stops(
        &Mock::listing(Answer::Bytes(b"+OK ready\r\n\r\n".into()), []).world(),
        2,
        "Check OLLAMA_HOST",
    );
    assert_stops(&Mock::new([http(200, "{}")]).world(), 2, "holds no message");
}

#[test]
fn a_timeout() {
    let world = Mock::new([Answer::Silence]).world().with(&[("OTERMINUS_MODEL_TIMEOUT_SECONDS", "1")]);
    assert_stops(&world, 2, "gave no answer in 1 second");
}

#[test]
fn a_reply_that_is_cut_off_is_not_used_even_if_it_reads_well() {
    let message = json!({"content": mkdir().to_string()});
    for answer in [
        http(200, json!({"message": message, "done": true, "done_reason": "length"})),
        http(200, json!({"message": message, "done": false})),
        Answer::Bytes(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n{\"message\":".into()),
        Answer::Bytes(Vec::new()),
    ] {
        assert_stops(&Mock::new([answer]).world(), 2, "cut off");
    }
    let world = Mock::new([completes(mkdir(), "length")]).world().with(&[("OTERMINUS_PLANNER", "openai")]);
    assert_stops(&world, 2, "cut off");
}

#[test]
fn an_oversized_reply() {
    let padded = format!("{}{}", mkdir(), " ".repeat(1 << 20));
    assert_stops(&Mock::new([says(padded)]).world(), 2, "over the limit of 1.0 MiB");
}

#[test]
fn an_oversized_request_is_refused_and_not_cut() {
    let mock = Mock::new([says(mkdir())]);
    let plan = mock.world().plan(&format!("{REQUEST}{}", " limerick".repeat(300)));
    assert!(said(&plan["reasons"]).contains("at most 2.0 KiB"), "{plan}");
    assert!(mock.chats().is_empty());
}

#[test]
fn an_invalid_reply_gets_one_repair_and_no_more() {
    for (reply, fault) in [
        ("Sure! You could run mkdir made.".into(), "not one JSON object"),
        (String::new(), "not one JSON object"),
        (format!("Either {0} or {0}", mkdir()), "not one JSON object"),
        (format!("<think>Perhaps {}", mkdir()), "not one JSON object"),
        (format!("<think>Perhaps {}</think>No.", mkdir()), "not one JSON object"),
        (format!(r#"{{"run": ?, "thereafter": [{}]}}"#, mkdir()), "not one JSON object"),
        ("[".repeat(5000), "not one JSON object"),
        (json!({"run": "mkdir made"}).to_string(), "an object with `command`"),
        (run("frobnicate", json!({})).to_string(), "frobnicate is not a curated command"),
        (run("mkdir", json!({"paths": ["made"], "mode": "777"})).to_string(), "no option `mode`"),
        (run("mkdir", json!({"paths": ["made"], "parents": "yes"})).to_string(), "must be true or false"),
        (run("mkdir", json!({"paths": ["-p"]})).to_string(), "starts with `-`"),
    ] {
        let mock = Mock::new([says(reply)]);
        assert_stops(&mock.world(), 2, fault);
        let chats = mock.chats();
        assert_eq!(chats.len(), 2, "{fault}");
        assert!(chats[1].message(3).contains(fault), "{fault}");
    }
}

#[test]
fn a_model_that_finds_no_command_is_not_pressed() {
    let mock = Mock::new([says(json!({"run": null})), says(mkdir())]);
    assert_stops(&mock.world(), 2, "found no curated command");
    assert_eq!(mock.chats().len(), 1);
}

#[test]
fn what_a_server_writes_cannot_steer_the_terminal() {
    let escape = "\x1b]0;title\x07";
    for answer in [says(escape), http(500, json!({"error": escape})), says(run(escape, json!({})))] {
        let ran = Mock::new([answer]).world().run(&[REQUEST]);
        assert!(ran.stderr.contains("title") && !ran.stderr.contains(['\x1b', '\x07']), "{ran:?}");
    }
}

#[test]
fn ctrl_c_ends_the_wait() {
    let mock = Mock::new([Answer::Silence]);
    let world = mock.world();
    let mut child = world.program(BIN).arg(REQUEST).stderr(Stdio::null()).spawn().unwrap();
    while mock.chats().is_empty() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it asked");
        sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(world.audit()[0]["confirmation_result"], "interrupted");
}
