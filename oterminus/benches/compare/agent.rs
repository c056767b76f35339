//! A call to the server for agents, beside the same request as a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::Target::AtMost;
use crate::groups::{Bench, MANY};
use crate::timing::{finish, median};
use crate::{Result, Row};

pub fn inspect() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let mut server = bench.ours(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut requests, responses) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
    let mut responses = BufReader::new(responses).lines();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"name": "inspect", "arguments": {"request": "ls"}, "_meta": meta});
    let (mut alone, mut times) = (bench.ours(&["--yes", "ls"]), [Vec::new(), Vec::new()]);
    for round in 0..=MANY {
        let request = json!({"jsonrpc": "2.0", "id": round, "method": "tools/call", "params": params});
        let (request, start) = (format!("{request}\n"), Instant::now());
        requests.write_all(request.as_bytes())?;
        let response = responses.next().ok_or("the server ended")??;
        let called = start.elapsed();
        finish(&mut alone)?;
        let taken = [called, start.elapsed() - called];
        if serde_json::from_str::<Value>(&response)?["result"]["content"][0]["text"] != "notes.txt\n" {
            return Err(response.into());
        }
        // The first round only warms up.
        for (times, taken) in times.iter_mut().zip(taken).filter(|_| round > 0) {
            times.push(taken.as_secs_f64() * 1e3);
        }
    }
    drop(requests);
    server.wait()?;
    Ok(vec![Row::ratio("a warm `inspect` of `ls`, to `--yes ls`", times.map(median), AtMost(2.0))])
}
