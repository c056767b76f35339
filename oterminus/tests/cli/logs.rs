//! The audit log.

use std::collections::BTreeSet;

use crate::support::World;
use crate::{Unreached, holds, mode};

#[test]
fn thirty_two_writers_at_once_leave_every_record_whole() {
    let world = &World::new();
    std::thread::scope(|scope| {
        for writer in 0..32 {
            // Longer than a pipe's atomic write, and than a page.
            let request = move |number| {
                format!("dry-run cat -n {writer}-{number} {}\n", format!("{} ", "name".repeat(50)).repeat(10))
            };
            scope.spawn(move || {
                let script =
                    world.write(format!("script-{writer}"), (0..50).map(request).collect::<String>());
                let input = std::fs::File::open(script).unwrap();
                assert!(world.program(crate::support::BIN).stdin(input).output().unwrap().status.success());
            });
        }
    });
    let records = world.audit();
    let distinct: BTreeSet<&str> =
        records.iter().map(|record| record["user_input"].as_str().unwrap()).collect();
    assert_eq!((records.len(), distinct.len()), (1600, 1600));
}

#[test]
fn a_record_is_private_and_has_its_version_risk_and_folder() {
    let world = World::new();
    world.run(&["--yes", "mkdir -p build"]);
    assert_eq!((mode(world.own("")), mode(world.own("audit.jsonl"))), (0o700, 0o600));
    let record = &world.audit()[0];
    assert_eq!((&record["schema_version"], &record["risk_level"]), (&1.into(), &"write".into()));
    assert_eq!(record["cwd"], world.cwd.to_str().unwrap());
    assert_eq!(record["rendered_command"], "mkdir -p build");
}

#[test]
fn no_field_and_no_trace_holds_a_secret() {
    let world = World::new();
    let server = Unreached::new();
    let requests = [
        "grep token=s3cret-1 notes",
        &format!("curl -I https://ann:s3cret-2@{}", server.address()),
        "deploy --password s3cret-3",
        "cat password=s3cret-4",
    ];
    for request in requests {
        let traced = world.run(&["--verbose", "--dry-run", request]).stderr;
        assert!(traced.contains("[trace]") && !traced.contains("s3cret"), "{traced}");
    }
    let log = world.read(world.own("audit.jsonl"));
    assert!(!log.contains("s3cret") && log.lines().all(|line| line.contains("[REDACTED]")), "{log}");
}

#[test]
fn a_torn_line_harms_no_other_record() {
    let world = World::new();
    world.run(&["--dry-run", "whoami"]);
    let log = world.own("audit.jsonl");
    world.write(&log, world.read(&log) + r#"{"user_input": "ha"#);
    world.run(&["--dry-run", "pwd"]);
    let ran = world.run(&["audit", "tail"]);
    holds(&ran.stdout, &["whoami", "pwd"]);
    holds(&ran.stderr, &["1 damaged line"]);
}

#[test]
fn tail_reads_only_the_end() {
    let world = World::new();
    // A terabyte of hole, which no test could read to its end.
    let log = world.write(world.own("audit.jsonl"), "");
    std::fs::File::options().write(true).open(log).unwrap().set_len(1 << 40).unwrap();
    world.run(&["--dry-run", "whoami"]);
    holds(&world.run(&["audit", "tail", "1"]).stdout, &["whoami"]);
}

#[test]
fn a_failed_write_is_reported_and_doctor_fails() {
    let world = World::new().with(&[("OTERMINUS_AUDIT_LOG_PATH", "file/audit.jsonl")]);
    world.write("file", "");
    holds(&world.run(&["--dry-run", "ls"]).stderr, &["not in the audit log", "file/audit.jsonl"]);
    let ran = world.run(&["doctor"]);
    assert_eq!(ran.code, 2);
    holds(&ran.stdout, &["FAIL audit log", "is not a folder", "audit_log_path"]);
}

#[test]
fn clear_needs_its_phrase() {
    let world = World::new();
    world.run(&["--dry-run", "ls"]);
    assert_eq!((world.answer(&["--yes", "audit", "clear"], "y\n").code, world.audit().len()), (4, 1));
    assert_eq!((world.answer(&["audit", "clear"], "CLEAR AUDIT\n").code, world.audit().len()), (0, 0));
}

#[test]
fn what_a_log_holds_cannot_drive_the_terminal() {
    let world = World::new();
    world.run(&["ls \x1b[2J"]);
    std::fs::copy(world.own("audit.jsonl"), world.own("history.jsonl")).unwrap();
    let shown = world.answer(&[], "audit tail\nhistory\nexplain 1\n").stdout;
    assert!(!shown.contains('\x1b') && shown.matches(r"ls \u{1b}[2J").count() == 3, "{shown}");
}
