//! Older and stranger kernels, which strace makes of this one by answering in its place.

use crate::sandbox::misbehave_in;
use crate::scene::{Scene, finish, says};
use crate::support::{BIN, installed};
use crate::tree;

/// A scene whose binary runs under another program.
fn under(wrapper: &str) -> Scene {
    let mut scene = Scene::new();
    scene.stand_in("wrapped", &format!("exec {wrapper} '{BIN}' \"$@\""));
    scene.bin = scene.base.join("bin/wrapped");
    scene
}

/// The first such call asks for the version.
fn with_landlock(version: u8) -> Scene {
    under(&format!("strace -o /dev/null -e inject=landlock_create_ruleset:retval={version}:when=1"))
}

fn doctor(scene: &Scene) -> String {
    let report = finish(scene.spawn(&["doctor"])).stdout;
    report.lines().find(|line| line.contains("sandbox:")).unwrap().into()
}

fn can_run() -> bool {
    ["strace", "python3"].into_iter().all(installed)
}

#[test]
fn every_version_of_landlock_holds_a_command_to_its_effects() {
    for version in (1..=5).filter(|_| can_run()) {
        for (request, target, done) in [
            ("cat in/file", "in", "ran"),
            ("lsof in/file", "in", "ran"),
            ("cp out/file in/copy", "out", "ran"),
            ("mkdir in/photos", "in", "ran mkdir"),
            ("mv in/file in/moved", "out", "ran chmod chown utime"),
        ] {
            let said = misbehave_in(with_landlock(version), "require", request, target);
            assert_eq!(said, done, "{request}, under Landlock {version}");
        }
    }
}

#[test]
fn on_the_first_versions_changes_work_and_only_what_cannot_be_confined_is_not() {
    let between_folders =
        ["mv one out", "ln one out", "trash one", "cp -a src out", "tar -xf src.tar -C out"];
    let others = ["cp one two", "cp -r src out", "mv one new", "gzip one", "rm -r src", "ln -s ../one out"];
    for version in (1..=2).filter(|_| can_run()) {
        let scene = with_landlock(version);
        scene.sh("mkdir -p src/deep out; echo 1 > one; echo 22 > two; echo 3 > src/a; ln src/a src/deep/b");
        scene.sh("tar -cf src.tar src");
        let first = tree::read(&scene.cwd);
        for request in between_folders.iter().chain(&others) {
            let is_free = version == 1 && between_folders.contains(request);
            says(
                &scene.ok(request).stderr,
                if is_free { "not enforced: before Linux 5.19" } else { "sandboxed" },
            );
            scene.undone();
            tree::assert_is(&scene.cwd, &first, request);
        }
        let finding = doctor(&scene);
        says(&finding, &format!("Landlock {version} and seccomp"));
        says(&finding, "can signal other processes");
        assert_eq!(finding.starts_with("WARN"), version == 1, "{finding}");
    }
}

#[test]
fn a_kernel_that_refuses_a_part_of_its_version_gives_the_rest() {
    if can_run() {
        // We ask for the version, so does the library, and then the first rules are made.
        let refusing = || under("strace -o /dev/null -e inject=landlock_create_ruleset:error=EINVAL:when=3");
        assert_eq!(misbehave_in(refusing(), "require", "cat in/file", "in"), "ran");
        says(&doctor(&refusing()), "can signal other processes");
    }
}

#[test]
fn a_kernel_that_refuses_every_rule_still_runs_a_command() {
    for fault in
        ["landlock_add_rule:error=EINVAL", "landlock_restrict_self:error=E2BIG", "seccomp:error=EINVAL"]
    {
        if can_run() {
            let mut scene = under(&format!("strace -f -o /dev/null -e inject={fault}"));
            scene.write("seen", "");
            let ran = scene.ok("ls");
            assert_eq!(ran.stdout, "seen\n");
            says(&ran.stderr, "not enforced: this kernel");
            says(&doctor(&scene), "WARN");
            scene.set("OTERMINUS_SANDBOX", "require");
            assert_eq!(scene.go("ls").code, 3);
        }
    }
}

#[test]
fn doctor_fails_a_sandbox_that_stops_nothing() {
    if can_run() {
        let scene = under("strace -f -o /dev/null -e inject=landlock_restrict_self:retval=0");
        says(&doctor(&scene), "FAIL sandbox: It was tried, and a confined thread can still make a file");
    }
}

#[test]
fn under_another_seccomp_listener_processes_can_still_be_inspected() {
    if !["ss", "lsof"].into_iter().all(installed) {
        return;
    }
    let on_a_thread_of_its_own = || {
        let code = (libc::BPF_RET | libc::BPF_K) as u16;
        let mut allow = libc::sock_filter { code, jt: 0, jf: 0, k: libc::SECCOMP_RET_ALLOW };
        let program = libc::sock_fprog { len: 1, filter: &mut allow };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        rustix::thread::set_no_new_privs(true).unwrap();
        // SAFETY: the program outlives the call. Its listener stays open until the tests end.
        assert!(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) } >= 0);

        let scene = Scene::new();
        let held = scene.write("held", "");
        let _open = std::fs::File::open(held).unwrap();
        says(&scene.ok("lsof -t held").stdout, &std::process::id().to_string());
        says(&scene.ok("ss -tln").stderr, "not enforced: it needs a seccomp listener");
        says(&scene.ok("ls").stderr, "sandboxed");
        says(&doctor(&scene), "lsof");
    };
    std::thread::spawn(on_a_thread_of_its_own).join().unwrap();
}
