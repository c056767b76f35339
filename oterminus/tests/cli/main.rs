//! The command line, the REPL, the settings and the logs, through the real binary.

#[allow(dead_code, reason = "the tests of models use the rest")]
#[path = "../model/mock.rs"]
mod mock;
#[path = "../support/mod.rs"]
mod support;
mod terminal;

mod builtins;
mod config;
mod conversation;
mod dialogue;
mod dotenv;
mod everyday;
mod logs;
mod repl;
mod requests;
mod rows;
mod shells;
mod stored;
mod switching;

/// Fails with the whole text if a part is not in it.
#[track_caller]
fn holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

impl support::World {
    fn own(&self, name: &str) -> std::path::PathBuf {
        self.home.join(".oterminus").join(name)
    }

    fn configured(self, json: &str) -> Self {
        self.write(self.own("config.json"), json);
        self
    }

    fn config(&self) -> serde_json::Value {
        serde_json::from_str(&self.read(self.own("config.json"))).unwrap()
    }

    /// One field of every audit record.
    fn audited(&self, field: &str) -> serde_json::Value {
        self.audit().iter().map(|record| record[field].clone()).collect()
    }
}

/// A port of the test's own, for a request that names a server and must not reach it.
struct Unreached(std::net::TcpListener);

impl Unreached {
    fn new() -> Self {
        Self(std::net::TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    #[track_caller]
    fn check(self) {
        self.0.set_nonblocking(true).unwrap();
        assert!(self.0.accept().is_err(), "the server was contacted");
    }
}

fn mode(path: impl AsRef<std::path::Path>) -> u32 {
    std::os::unix::fs::MetadataExt::mode(&path.as_ref().metadata().unwrap()) & 0o777
}
