//! A model's server on loopback that answers from a script and keeps what it was sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::support::World;

pub const MODEL: &str = "tiny";
/// English that the built-in planner has no answer for.
pub const REQUEST: &str = "compose a limerick and then recite it";

#[derive(Clone)]
pub enum Answer {
    Bytes(Vec<u8>),
    /// Keeps the connection open, and says nothing.
    Silence,
}

pub fn http(status: u16, body: impl ToString) -> Answer {
    let body = body.to_string();
    let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}", body.len());
    Answer::Bytes(format!("{head}\r\n\r\n{body}").into())
}

/// A finished reply, in Ollama's envelope.
pub fn says(content: impl ToString) -> Answer {
    http(200, json!({"message": {"content": content.to_string()}, "done": true, "done_reason": "stop"}))
}

/// A reply in the OpenAI-compatible envelope.
pub fn completes(content: impl ToString, reason: &str) -> Answer {
    http(200, json!({"choices": [{"message": {"content": content.to_string()}, "finish_reason": reason}]}))
}

pub fn run(command: &str, options: Value) -> Value {
    json!({"run": {"command": command, "options": options}})
}

pub fn tags(models: Value) -> Answer {
    http(200, json!({"models": models}))
}

#[derive(Clone, Debug)]
pub struct Call {
    pub path: String,
    /// `null` for a `GET`.
    pub body: Value,
}

impl Call {
    pub fn message(&self, at: usize) -> &str {
        self.body["messages"][at]["content"].as_str().unwrap()
    }
}

pub struct Mock {
    pub port: u16,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Mock {
    /// An Ollama that has `MODEL`.
    pub fn new(chats: impl Into<Vec<Answer>>) -> Self {
        Self::listing(tags(json!([{"name": "tiny:latest", "size": 3 << 20}])), chats)
    }

    /// Each `GET` has `list` for its answer, and each `POST` the next of `chats`, or else the last.
    pub fn listing(list: Answer, chats: impl Into<Vec<Answer>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), calls: Arc::default() };
        let (calls, mut chats) = (Arc::clone(&mock.calls), chats.into());
        thread::spawn(move || {
            let mut held = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let Some(call) = receive(&stream) else { continue };
                let answer = match chats.len() {
                    _ if call.body.is_null() => list.clone(),
                    0 => http(500, "no chat was expected"),
                    1 => chats[0].clone(),
                    _ => chats.remove(0),
                };
                calls.lock().unwrap().push(call);
                match answer {
                    // The client hangs up on a reply that is too long.
                    Answer::Bytes(bytes) => drop(stream.write_all(&bytes)),
                    Answer::Silence => held.push(stream),
                }
            }
        });
        mock
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// A place where `MODEL` on this server is selected.
    pub fn world(&self) -> World {
        World::new().with(&[("OLLAMA_HOST", &self.address()), ("OTERMINUS_MODEL", MODEL)])
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    pub fn chats(&self) -> Vec<Call> {
        self.calls().into_iter().filter(|call| !call.body.is_null()).collect()
    }
}

fn receive(stream: &TcpStream) -> Option<Call> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    Some(Call { path: head.first()?.split(' ').nth(1)?.into(), body })
}

/// A list of sentences in a `--json` report, as one text.
pub fn said(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Asserts that a confirmed request ends with this exit code and message, and that nothing ran.
#[track_caller]
pub fn assert_stops(world: &World, code: i32, message: &str) {
    let ran = world.run(&["--yes", REQUEST]);
    assert_eq!((ran.code, ran.stdout.as_str()), (code, ""), "{ran:?}");
    assert!(ran.stderr.contains(message), "no “{message}” in {ran:?}");
    assert!(world.audit().pop().unwrap()["execution_exit_code"].is_null());
    assert_eq!(world.cwd.read_dir().unwrap().count(), 0);
}
