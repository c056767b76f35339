//! Finding and stopping processes that these tests start, and reading a journal that they make.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::scene::{Scene, finish, is_root, read_until, says, state, until};
use crate::support::{installed, skip};

/// A process with a name that no other on the machine has. It is killed when this is dropped.
struct Sleeper {
    name: String,
    child: Child,
}

impl Sleeper {
    fn new(scene: &Scene) -> Self {
        let name: String = "zq".chars().chain(std::iter::repeat_with(fastrand::lowercase).take(12)).collect();
        scene.sh(&format!("cp \"$(command -v sleep)\" ../bin/{name}"));
        Self::named(scene, &name)
    }

    fn named(scene: &Scene, name: &str) -> Self {
        Self { name: name.into(), child: scene.command(name).arg("600").spawn().unwrap() }
    }

    /// Gives the first line that the script prints too.
    fn python(scene: &Scene, script: &str) -> (Self, String) {
        let script = format!("import os, signal, socket, time\n{script}\ntime.sleep(600)");
        let mut child =
            scene.command("python3").args(["-uc", &script]).stdout(Stdio::piped()).spawn().unwrap();
        let line = read_until(child.stdout.as_mut().unwrap(), "\n");
        (Self { name: "python3".into(), child }, line.trim().into())
    }

    fn id(&self) -> String {
        self.child.id().to_string()
    }

    fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    fn ending(&mut self) -> Option<i32> {
        self.child.wait().unwrap().signal()
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        // It may have ended, as the test wanted.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn execute(scene: &Scene, request: &str) -> String {
    let ran = scene.answer(&["--", request], "EXECUTE\n");
    assert_eq!(ran.code, 0, "{request}: {ran:?}");
    ran.stderr
}

#[test]
fn a_name_stops_each_process_that_has_it_after_the_strong_confirmation() {
    let scene = Scene::new();
    let (mut first, mut other) = (Sleeper::new(&scene), Sleeper::new(&scene));
    let (mut second, request) = (Sleeper::named(&scene, &first.name), format!("stop {}", first.name));
    assert_ne!(scene.run(&["--yes", &request]).code, 0);
    assert_ne!(scene.answer(&[&request], "y\n").code, 0);
    assert!(first.is_running());

    let (shown, owner) = (execute(&scene, &request), scene.sh("id -un"));
    for sleeper in [&mut first, &mut second] {
        says(&shown, &format!("{}  {}  {} 600", sleeper.id(), owner.trim(), sleeper.name));
        assert_eq!(sleeper.ending(), Some(libc::SIGTERM));
    }
    says(&shown, "cannot be undone");
    assert!(other.is_running());
}

#[test]
fn only_what_was_shown_is_stopped() {
    let scene = Scene::new();
    let (mut shown, mut gone) = (Sleeper::new(&scene), Sleeper::new(&scene));
    let mut child = scene.spawn(&["kill", &shown.name, &gone.id()]);
    read_until(child.stderr.as_mut().unwrap(), "EXECUTE");
    let mut later = Sleeper::named(&scene, &shown.name);
    gone.child.kill().unwrap();
    gone.ending();
    child.stdin.as_mut().unwrap().write_all(b"EXECUTE\n").unwrap();
    says(&finish(child).stderr, "had ended already");
    assert_eq!((shown.ending(), later.is_running()), (Some(libc::SIGTERM), true));
}

#[test]
fn a_port_stops_what_listens_and_not_what_calls() {
    if !installed("python3") {
        return;
    }
    let scene = Scene::new();
    let (mut server, port) =
        Sleeper::python(&scene, "s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1])");
    let (mut client, _) =
        Sleeper::python(&scene, &format!("s = socket.create_connection(('127.0.0.1', {port})); print()"));
    let request = format!("kill whatever is listening on port {port}");
    // Another program could have the same number, on another address or for UDP.
    let shown = scene.run(&["--dry-run", &request]).stdout;
    says(&shown, "Stop 1 process\n");
    says(&shown, &format!(" {}  ", server.id()));
    execute(&scene, &request);
    assert_eq!((server.ending(), client.is_running()), (Some(libc::SIGTERM), true));
}

#[test]
fn kill_is_dangerous_and_term_can_be_refused() {
    if !installed("python3") {
        return;
    }
    let mut scene = Scene::new();
    let (mut stubborn, _) = Sleeper::python(&scene, "signal.signal(signal.SIGTERM, signal.SIG_IGN); print()");
    let id = stubborn.id();
    says(&execute(&scene, &format!("kill process {id}")), "still running");
    scene.refuses(&format!("force kill process {id}"), "never planned from English");
    scene.set("OTERMINUS_POLICY_MODE", "write");
    scene.refuses(&format!("kill -9 {id}"), "is dangerous");
    scene.set("OTERMINUS_POLICY_MODE", "dangerous");
    execute(&scene, &format!("kill -9 {id}"));
    assert_eq!(stubborn.ending(), Some(libc::SIGKILL));
}

#[test]
fn the_first_process_our_parents_and_those_of_others_are_refused() {
    let scene = Scene::new();
    let reasons = |scene: &Scene, line: &str| scene.plan(line)["reasons"].to_string();
    says(&reasons(&scene, "kill 1"), "first process");
    says(&reasons(&scene, &format!("kill {}", std::process::id())), "what it runs in");
    let mut own = scene.command("sh");
    let own = own.args(["-c", r#"exec "$0" --dry-run --json kill $$"#]).arg(&scene.bin).output().unwrap();
    says(&String::from_utf8_lossy(&own.stdout), "is OTerminus");
    if is_root() {
        let sleeper = Sleeper::new(&scene);
        says(&reasons(&Scene::of(Some(65534)), &format!("kill {}", sleeper.id())), "may not signal");
    }
}

#[test]
fn what_switches_processes_off_switches_stopping_and_services_off() {
    for setting in
        [("OTERMINUS_DISABLED_COMMAND_PACKS", "process"), ("OTERMINUS_COMMAND_PROFILE", "beginner")]
    {
        let mut scene = Scene::new();
        scene.set(setting.0, setting.1);
        let sleeper = Sleeper::new(&scene);
        for line in
            [&format!("kill {}", sleeper.id()), "systemctl --failed", "journalctl -b", "processes --zombies"]
        {
            says(&scene.plan(line)["reasons"].to_string(), "process pack");
        }
    }
}

#[test]
fn whether_a_program_runs_is_answered_with_yes_or_no() {
    let scene = Scene::new();
    let mut sleeper = Sleeper::new(&scene);
    let (name, question) = (sleeper.name.clone(), format!("is {} running", sleeper.name));
    says(&scene.ok(&question).stdout, &format!("Yes, {name} is running.\n{}  ", sleeper.id()));
    // Until it is waited for, it is a zombie.
    sleeper.child.kill().unwrap();
    until("it has ended", || state(&sleeper.id()).is_none());
    let ran = scene.go(&question);
    assert_eq!((ran.code, ran.stdout), (1, format!("No, {name} is not running.\n")));
    says(
        &scene.ok("list the zombie processes").stdout,
        &format!("[{name}]  child of {}", std::process::id()),
    );
}

#[test]
fn a_deleted_file_that_is_still_open_is_found() {
    if !installed("lsof") {
        return;
    }
    let scene = Scene::new();
    let path = scene.write("huge.log", "text");
    let _held = std::fs::File::open(&path).unwrap();
    std::fs::remove_file(&path).unwrap();
    says(&scene.go("which deleted files are still open").stdout, path.to_str().unwrap());
}

#[test]
fn the_journal_is_read_by_unit_priority_and_time() {
    const WRITER: &str = "/usr/lib/systemd/systemd-journal-remote";
    let writer = [WRITER, &WRITER["/usr".len()..]].into_iter().find(|path| Path::new(path).exists());
    let Some(writer) = writer.filter(|_| installed("journalctl")) else {
        return skip("systemd-journal-remote is not installed");
    };
    let (scene, now) = (Scene::new(), jiff::Timestamp::now().as_second());
    let entries = [
        (72, "shop", 3, "old failure"),
        (1, "shop", 6, "started"),
        (1, "shop", 3, "new failure"),
        (1, "mailer", 4, "slow"),
    ];
    let export = entries.iter().zip(1..).map(|((hours, unit, priority, message), number)| {
        let time = (now - hours * 3600) * 1_000_000 + number;
        format!(
            "__REALTIME_TIMESTAMP={time}\n__MONOTONIC_TIMESTAMP={number}\n_BOOT_ID={:032}\n\
             _SYSTEMD_UNIT={unit}.service\nPRIORITY={priority}\nMESSAGE={message}\n\n",
            1
        )
    });
    scene.write("export", export.collect::<String>());
    scene.sh(&format!("{writer} --output=made.journal export"));
    for (request, wanted) in [
        ("journalctl --file made.journal -u mailer", &["slow"][..]),
        ("journalctl --file made.journal -p warning -n 2", &["new failure", "slow"]),
        ("journalctl -D . --until '2 days ago'", &["old failure"]),
        ("logs of the shop service in made.journal", &["old failure", "started", "new failure"]),
        ("errors from the shop service in the last 2 days in made.journal", &["new failure"]),
    ] {
        let answer = scene.ok(request).stdout;
        let messages: Vec<&str> = answer.lines().filter_map(|line| Some(line.rsplit_once(": ")?.1)).collect();
        assert_eq!(messages, wanted, "{request}: {answer}");
    }
}
