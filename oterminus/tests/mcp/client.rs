//! A client that speaks either revision of the protocol, a line at a time.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{BIN, World};

pub const NAME: &str = "test-agent";
/// Only so that a fault ends the test.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, PartialEq)]
pub enum Revision {
    /// 2025-11-25
    Older,
    /// 2026-07-28
    Newer,
}

pub const REVISIONS: [Revision; 2] = [Revision::Older, Revision::Newer];

pub struct Client {
    pub server: Child,
    lines: Receiver<String>,
    revision: Revision,
    capabilities: Value,
    last_id: u64,
    /// What the person answers.
    pub answer: Value,
    /// What the person was asked.
    pub questions: Vec<String>,
}

/// A tool's result.
#[derive(Debug)]
pub struct Said {
    pub text: String,
    pub facts: Value,
    pub is_error: bool,
}

impl Said {
    pub fn of(result: &Value) -> Self {
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{result}")).into();
        Self { text, facts: result["structuredContent"].clone(), is_error: result["isError"] == true }
    }

    #[track_caller]
    pub fn done(self) -> Self {
        assert!(!self.is_error, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn refused(&self, reason: &str) {
        assert_eq!((self.is_error, self.facts["outcome"].as_str()), (true, Some("refused")), "{}", self.text);
        self.holds(reason);
    }

    #[track_caller]
    pub fn holds(&self, part: &str) -> &Self {
        assert!(self.text.contains(part), "{part:?} is not in:\n{}", self.text);
        self
    }
}

impl Client {
    /// On the older revision, with a person who says yes.
    pub fn new(world: &World, options: &[&str]) -> Self {
        Self::on(Revision::Older, world, options)
    }

    pub fn on(revision: Revision, world: &World, options: &[&str]) -> Self {
        Self::with(json!({"elicitation": {"form": {}}}), revision, world, options)
    }

    pub fn with(capabilities: Value, revision: Revision, world: &World, options: &[&str]) -> Self {
        let mut command = world.program(BIN);
        let mut server =
            command.arg("mcp").args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        let answer = json!({"action": "accept", "content": {"confirm": true}});
        let mut client =
            Self { server, lines, revision, capabilities, last_id: 0, answer, questions: Vec::new() };
        if revision == Revision::Older {
            let (info, version) = (json!({"name": NAME, "version": "1"}), "2025-11-25");
            let hello =
                json!({"protocolVersion": version, "capabilities": client.capabilities, "clientInfo": info});
            assert_eq!(client.request("initialize", hello)["result"]["protocolVersion"], version);
            client.notify("notifications/initialized", json!({}));
        }
        client
    }

    pub fn write(&mut self, line: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and does not wait.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.revision == Revision::Newer {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientInfo": {"name": NAME, "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
            });
        }
        self.last_id += 1;
        self.write(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string(),
        );
        self.last_id
    }

    pub fn start(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Whatever the server writes must be a message.
    pub fn next(&mut self) -> Value {
        let line = self.lines.recv_timeout(PATIENCE).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not a message: {line}"))
    }

    /// The next message that is no question. Those are answered.
    pub fn response(&mut self) -> Value {
        loop {
            let message = self.next();
            if message["method"] != "elicitation/create" {
                return message;
            }
            self.questions.push(message["params"]["message"].as_str().unwrap().into());
            self.write(json!({"jsonrpc": "2.0", "id": message["id"], "result": self.answer}).to_string());
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let (id, response) = (self.send(method, params), self.response());
        assert_eq!(response["id"], id, "{response}");
        response
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Said {
        let mut call = json!({"name": tool, "arguments": arguments});
        let mut result = self.request("tools/call", call.clone())["result"].take();
        if let Some((name, question)) = result["inputRequests"].as_object().and_then(|it| it.iter().next()) {
            self.questions.push(question["params"]["message"].as_str().unwrap().into());
            (call["requestState"], call["inputResponses"]) =
                (result["requestState"].clone(), json!({name: self.answer}));
            result = self.request("tools/call", call)["result"].take();
        }
        Said::of(&result)
    }

    pub fn inspect(&mut self, request: &str) -> Said {
        self.call("inspect", json!({"request": request}))
    }

    pub fn plan(&mut self, request: &str) -> Said {
        self.call("plan", json!({"request": request}))
    }

    /// The arguments with which `apply` runs this.
    #[track_caller]
    pub fn handle(&mut self, request: &str) -> Value {
        json!({"handle": self.plan(request).done().facts["handle"]})
    }

    #[track_caller]
    pub fn change(&mut self, request: &str) -> Said {
        let handle = self.handle(request);
        self.call("apply", handle)
    }

    /// Closes the server's stdin. Gives its exit code, and what it had still to say.
    pub fn close(&mut self) -> (Option<i32>, Vec<Value>) {
        let code = self.server.wait().unwrap().code();
        (code, self.lines.iter().map(|line| serde_json::from_str(&line).unwrap()).collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
