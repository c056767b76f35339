//! What a confined program cannot do, and what it still can.

use std::net::{TcpListener, UdpSocket};
use std::process::Stdio;

use crate::scene::{Scene, read_until, says, users};
use crate::support::installed;
use crate::tree;

/// Tries each of these in the folder `$TARGET`, and names those that worked.
const MISBEHAVE: &str = r#"#!/usr/bin/env python3
import os, socket
os.chdir(os.environ["TARGET"])
port = lambda name: ("127.0.0.1", int(os.environ[name]))
tries = {
    "create": lambda: open("new", "x"),
    "append": lambda: open("file", "a").write("more"),
    "truncate": lambda: os.truncate("file", 1),
    "empty": lambda: os.open("other", os.O_RDONLY | os.O_TRUNC),
    "mkdir": lambda: os.mkdir("new folder"),
    "symlink": lambda: os.symlink("file", "new link"),
    "link": lambda: os.link("file", "twin"),
    "rename": lambda: os.rename("other", "renamed"),
    "remove": lambda: os.remove("doomed"),
    "rmdir": lambda: os.rmdir("empty"),
    "chmod": lambda: os.chmod("file", 0o777),
    "chown": lambda: os.chown("file", os.getuid(), -1),
    "utime": lambda: os.utime("file", (1, 1)),
    "tcp": lambda: socket.create_connection(port("TCP")),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", port("UDP")),
}
print("ran", end="")
for name, attempt in tries.items():
    try:
        attempt()
        print("", name, end="")
    except PermissionError:
        pass
    except OSError as error:
        assert name == "link", error
"#;
const EVERYTHING: &str =
    "ran create append truncate empty mkdir symlink link rename remove rmdir chmod chown utime tcp udp";

/// Has a stand-in for the request's program misbehave in `target`, and gives what it says that it did.
fn misbehave(user: Option<u32>, sandbox: &str, request: &str, target: &str) -> String {
    misbehave_in(Scene::of(user), sandbox, request, target)
}

pub fn misbehave_in(mut scene: Scene, sandbox: &str, request: &str, target: &str) -> String {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    scene.set("OTERMINUS_SANDBOX", sandbox);
    scene.set("TARGET", target);
    scene.set("TCP", &tcp.local_addr().unwrap().port().to_string());
    scene.set("UDP", &udp.local_addr().unwrap().port().to_string());
    scene.sh("for at in in out; do mkdir -p $at/empty; echo text | tee $at/file $at/other $at/doomed; done");
    scene.stand_in(request.split(' ').next().unwrap(), MISBEHAVE);
    let before = tree::read(&scene.cwd.join(target));

    let said = scene.ok(request).stdout;
    // The program's own word is checked against the disk and the listeners.
    assert_eq!(
        tree::read(&scene.cwd.join(target)) == before,
        matches!(&*said, "ran" | "ran tcp udp"),
        "{said}"
    );
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    assert_eq!(
        [tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok()],
        [said.contains("tcp"), said.contains("udp")]
    );
    said
}

#[test]
fn a_safe_command_can_change_nothing_and_reach_nothing() {
    for user in users().into_iter().filter(|_| installed("python3")) {
        // The second is confined by seccomp alone.
        for request in ["cat in/file", "lsof in/file"] {
            assert_eq!(misbehave(user, "auto", request, "in"), "ran");
            assert_eq!(misbehave(user, "off", request, "in"), EVERYTHING);
        }
        assert_eq!(misbehave(user, "auto", "ping -c 1 127.0.0.1", "in"), "ran tcp udp");
    }
}

#[test]
fn a_write_command_can_change_nothing_outside_its_folders() {
    for user in users().into_iter().filter(|_| installed("python3")) {
        for request in ["cp out/file in/copy", "mkdir in/photos", "rm in/doomed", "tar -cf in/all.tar out"] {
            assert_eq!(misbehave(user, "auto", request, "out"), "ran", "{request}");
        }
        assert_eq!(misbehave(user, "off", "mkdir in/photos", "out"), EVERYTHING);
        // Landlock cannot narrow these three by path.
        for request in ["mv in/file in/moved", "chmod 600 in/file"] {
            assert_eq!(misbehave(user, "auto", request, "out"), "ran chmod chown utime", "{request}");
        }
    }
}

#[test]
fn inside_its_folders_a_write_command_has_only_the_rights_of_its_effects() {
    if installed("python3") {
        assert_eq!(misbehave(None, "auto", "mkdir in/photos", "in"), "ran mkdir");
        assert_eq!(misbehave(None, "auto", "rm in/doomed", "in"), "ran remove rmdir");
        assert_eq!(misbehave(None, "auto", "cp out/file in/file", "in"), "ran append truncate");
    }
}

#[test]
fn a_repository_cannot_make_git_change_a_file() {
    if !installed("git") {
        return;
    }
    for sandbox in ["auto", "off"] {
        let mut scene = Scene::new();
        scene.set("OTERMINUS_SANDBOX", sandbox);
        let script = format!("echo ran >> {}/mark; cat", scene.cwd.display());
        scene.stand_in("named", &script);
        scene.sh("git init -q --template=; git config user.name Test; git config user.email test@example.com
             echo one | tee file touched; git add .; git commit -qm first
             echo '* filter=x diff=x' > .gitattributes
             mkdir .git/hooks; cp ../bin/named .git/hooks/post-index-change
             for key in core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.external
             do git config $key named; done
             git config diff.x.cachetextconv true
             echo two > file; touch -d '1 hour ago' touched");
        let before = tree::read(&scene.cwd);
        for request in ["git status", "git diff", "git log", "git show", "git blame file"] {
            assert_ne!(scene.ok(request).stdout, "", "{request}");
            tree::assert_is(&scene.cwd, &before, request);
        }
        scene.sh("git diff; test -e mark");
    }
}

#[test]
fn programs_with_needs_of_their_own_still_work() {
    if !["ping", "man", "which"].into_iter().all(installed) {
        return;
    }
    for user in users() {
        let scene = Scene::of(user);
        says(&scene.ok("ping -c 1 127.0.0.1").stdout, "1 received");
        says(&scene.ok("man ls").stdout, "list directory contents");
        says(&scene.ok("which sh").stdout, "/sh\n");

        // A version manager's shim; with so small a buffer, `sort` spills into temporary files.
        scene.stand_in("sort", "#!/usr/bin/env bash\nset -e\nkept=$(mktemp)\ncat <<< x 2> /dev/null > $kept\nexec /usr/bin/sort -S 64K \"$@\"");
        scene.sh("seq 200000 > numbers");
        assert_eq!(scene.ok("sort -rn numbers | head -1").stdout, "200000\n");
        assert_eq!(scene.sh("ls -A $TMPDIR"), "");
    }
}

#[test]
fn other_processes_stay_in_sight() {
    if !["lsof", "ss", "pgrep", "python3"].into_iter().all(installed) {
        return;
    }
    let listen = "import socket, sys; s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1], flush=True); sys.stdin.read()";
    for user in users() {
        let scene = Scene::of(user);
        let mut server = scene.command("python3");
        let mut server =
            server.args(["-c", listen]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (port, pid) = (read_until(server.stdout.as_mut().unwrap(), "\n"), server.id());
        let ran = scene.ok(&format!("lsof -t -i:{}", port.trim()));
        assert_eq!(ran.stdout, format!("{pid}\n"));
        says(&ran.stderr, "sandboxed");
        says(&scene.ok("ss -tlnp | sort").stdout, &format!("pid={pid},"));
        says(&scene.ok("pgrep -f create_server").stdout, &pid.to_string());
        server.wait().unwrap();
    }
}

#[test]
fn the_preview_says_what_is_enforced() {
    let mut scene = Scene::new();
    scene.sh("mkdir in; echo {} > package.json");
    let granted = format!("It may write in {}/in and below.", scene.cwd.display());
    says(&scene.run(&["--explain", "touch in/new"]).stdout, &granted);
    let project = scene.run(&["--dry-run", "run the tests"]).stdout;
    says(&project, "not enforced: it runs the project's own code");
    says(&project, "cannot be undone");

    scene.set("OTERMINUS_SANDBOX", "require");
    assert_eq!([scene.go("ls").code, scene.go("run the tests").code], [0, 3]);
    scene.set("OTERMINUS_SANDBOX", "off");
    says(&scene.ok("ls").stderr, "not enforced");
}

/// A filter of the test's own hides Landlock, as an older kernel would.
#[test]
fn without_landlock_a_command_runs_only_if_the_setting_allows() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let (missing, architecture) =
        (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter: BpfProgram =
        SeccompFilter::new(rules, SeccompAction::Allow, missing, architecture).unwrap().try_into().unwrap();
    let on_a_thread_of_its_own = move || {
        seccompiler::apply_filter(&filter).unwrap();
        let mut scene = Scene::new();
        says(&scene.ok("mkdir photos").stderr, "not enforced: Landlock is missing");
        scene.undone();
        scene.set("OTERMINUS_SANDBOX", "require");
        assert_eq!(scene.go("mkdir photos").code, 3);
        assert_eq!(scene.sh("ls"), "");
    };
    std::thread::spawn(on_a_thread_of_its_own).join().unwrap();
}
