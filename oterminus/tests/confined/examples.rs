//! Every local example of the packs, with the real program, in the sandbox.

use serde_json::Value;

use crate::scene::{Scene, finish, read_until, says, signal, users};
use crate::support::{installed, skip};
use crate::tree;

/// The files that the examples name.
const PROJECT: &str = r#"
    mkdir -p src docs/old out
    printf 'pear\napple\napple\ntext colour\n' > notes.txt
    printf 'pear\nDONE\n' > todo.txt
    printf 'name,size\nb,20\na,3\n' > data.csv
    printf 'DEBUG start\nERROR disk\n' > app.log
    printf '// TODO: a cat\nfn main() {}\n' > src/main.rs
    cp src/main.rs src/copy.rs; cp src/main.rs docs/sample.rs
    echo '# Guide' | tee docs/old/first.md > docs/guide.md
    echo 'echo hello' > run.sh
    echo '{"scripts": {"test": "echo tested"}}' > package.json
    ln -s notes.txt latest
    gzip < app.log > old.log.gz
    tar -czf old.tar.gz docs
    zip -qr old.zip docs
    tar --zstd -cf old.tar.zst notes.txt todo.txt
    touch 'a draft'
    printf '[user]\nname = Test\nemail = test@example.com\n' > ~/.gitconfig
    # Or the bare `git diff` would rewrite the index.
    git config --global diff.autoRefreshIndex false
    git init -qb main --template=
    git add src && git commit -qm first && git tag v1
    git add . && git commit -qm second && git branch develop
    git remote add origin ../elsewhere
    echo stashed >> notes.txt && git stash -q
    echo staged >> data.csv && git add data.csv
    echo changed >> todo.txt
"#;

/// It needs something in the trash, and cannot be undone.
const EMPTYING: &str = "trash --empty";

fn registry() -> Vec<Value> {
    serde_json::from_str(include_str!("../../../website/docs/reference/registry.json")).unwrap()
}

/// The request for each example that contacts no other host.
fn local_examples(scene: &Scene) -> Vec<String> {
    let registry = registry();
    let here = if cfg!(target_os = "macos") { "darwin" } else { "linux" };
    let local = registry.iter().filter(|command| {
        // What an example stops is not this test's to stop.
        command["name"] != "kill"
            && command["network"] == false
            && command["platforms"].as_str().is_some_and(|it| it == "all" || it.contains(here))
    });
    let examples = local.flat_map(|command| command["examples"].as_array().unwrap());
    let can_be_typed = |line: &&str| *line == EMPTYING || scene.plan(line)["decision"] == "accepted";
    let request = |example: &Value| {
        let line = example["command"].as_str();
        line.filter(|line| example["request"].is_null() || can_be_typed(line))
            .or(example["request"].as_str())
            .unwrap()
            .into()
    };
    examples.map(request).collect()
}

#[test]
fn every_local_example_does_in_the_sandbox_what_its_program_does_bare() {
    if !["git", "gzip", "tar", "zip", "zstd"].into_iter().all(installed) {
        return;
    }
    for user in users() {
        let scene = Scene::of(user);
        scene.sh(PROJECT);
        let examples = local_examples(&scene);
        assert!(examples.len() > 70);
        // Undo puts the project back after each example.
        let mut first = tree::read(&scene.cwd);
        for request in &examples {
            run(&scene, request);
            if scene.audit().last().unwrap()["command_family"] == "undo" && request.starts_with("git ") {
                // Git keeps the objects and the reflogs of a change that is undone.
                first.retain(|path, _| !path.starts_with("./.git"));
                first.extend(
                    tree::read(&scene.cwd).into_iter().filter(|(path, _)| path.starts_with("./.git")),
                );
            }
            tree::assert_is(&scene.cwd, &first, request);
        }
    }
}

/// Puts first on `PATH` each program that a multi-call binary has.
fn supply(scene: &Scene, toolbox: &str) {
    let list = match toolbox {
        "busybox" => "busybox --list",
        _ => "coreutils --help | sed '1,/defined functions/d' | tr , ' '",
    };
    scene.sh(&format!(
        r#"set -f; box=$(command -v {toolbox}); for name in $({list}); do [ $name = sh ] || /bin/ln -s $box ../bin/$name; done"#
    ));
}

#[test]
fn so_it_does_with_busybox_and_uutils_or_doctor_names_what_is_missing() {
    if !["git", "gzip", "tar", "zip", "busybox", "coreutils"].into_iter().all(installed) {
        return;
    }
    for toolbox in ["busybox", "coreutils"] {
        let scene = Scene::of(users().pop().unwrap());
        scene.sh(PROJECT);
        supply(&scene, toolbox);
        let report = finish(scene.spawn(&["doctor"])).stdout;
        let finding = report.lines().find(|line| line.contains(&format!(" {toolbox}: It supplies"))).unwrap();
        let first = tree::read(&scene.cwd);
        let overwrites =
            ["cp notes.txt todo.txt", "cp run.sh latest", "tar -cf old.tar.gz src"].map(String::from);
        for request in local_examples(&scene).iter().chain(&overwrites) {
            let plan = scene.plan(request);
            let argv: Vec<String> = serde_json::from_value(plan["stages"][0].clone()).unwrap_or_default();
            let Some(program) = argv.first().filter(|it| scene.base.join("bin").join(it).is_symlink()) else {
                continue;
            };
            if plan["risk"] != "safe" || argv.starts_with(&["tail".into(), "-f".into()]) {
                run(&scene, request);
            } else {
                let ran = scene.go(request);
                let complains = ran.code != 0 && !ran.stderr.ends_with("[y/N] \n");
                assert!(
                    !complains || finding.contains(&format!("`{program} -")),
                    "{request}: {ran:?}\n{finding}"
                );
            }
            tree::assert_is(&scene.cwd, &first, request);
        }
    }
}

fn run(scene: &Scene, request: &str) {
    if request == EMPTYING {
        scene.sh("touch ~/rubbish");
        scene.ok("trash ~/rubbish");
        scene.ok(request);
        return assert_eq!(scene.sh("ls ~/.local/share/Trash/files"), "");
    }
    let plan = scene.plan(request);
    assert_eq!(plan["decision"], "accepted", "{request}: {plan}");
    let argv: Vec<String> = serde_json::from_value(plan["stages"][0].clone()).unwrap();
    let is_builtin =
        registry().iter().any(|command| command["name"] == argv[0] && command["builtin"] == true);
    match plan["family"].as_str().unwrap() {
        // It starts no program.
        "cd" => return drop(scene.ok(request)),
        "processes" => return assert!(scene.go(request).code <= 1, "{request}"),
        // For an ordinary user it needs its set-ID bit.
        "crontab" => {}
        // With no program to compare it with, it need only succeed.
        _ if is_builtin && plan["risk"] == "safe" => return drop(scene.ok(request)),
        _ if !is_builtin
            && !scene
                .command("sh")
                .args(["-c", "command -v $0", &argv[0]])
                .output()
                .unwrap()
                .status
                .success() =>
        {
            return skip(&format!("{} is not installed", argv[0]));
        }
        "project_health" => return says(&scene.ok(request).stdout, "tested"),
        _ => assert_eq!(plan["sandbox"], cfg!(target_os = "linux"), "{request}"),
    }
    if argv[..].starts_with(&["tail".into(), "-f".into()]) {
        let mut child = scene.start(&[request]);
        read_until(child.stdout.as_mut().unwrap(), "ERROR disk\n");
        signal(&child, rustix::process::Signal::INT);
        return assert_eq!(finish(child).code, 130);
    }
    let ran = scene.go(request);
    if plan["risk"] != "safe" {
        // Only root may give a file away.
        let may_fail = plan["family"] == "chown" && ran.stderr.contains("Operation not permitted");
        let is_journalled = scene.audit().last().unwrap()["undo_id"].is_u64();
        assert!(
            ran.code == 0 && (is_journalled || plan["family"] == "chown") || may_fail,
            "{request}: {ran:?}"
        );
        if is_journalled {
            scene.undone();
        }
        return;
    }
    let mut bare = scene.command(&argv[0]);
    let bare = bare.args(&argv[1..]).env("GIT_OPTIONAL_LOCKS", "0").output().unwrap();
    let errors = ran.stderr.rsplit("[y/N] \n").next().unwrap();
    assert_eq!(errors, String::from_utf8_lossy(&bare.stderr), "{request}");
    // What these print depends on the moment, and on the other tests.
    if [
        "date",
        "df",
        "free",
        "ip",
        "journalctl",
        "lscpu",
        "lsof",
        "pgrep",
        "ps",
        "ss",
        "systemctl",
        "uptime",
        "who",
    ]
    .contains(&argv[0].as_str())
    {
        assert!(ran.code == 0 && !ran.stdout.is_empty() || bare.stdout.is_empty(), "{request}: {ran:?}");
    } else {
        assert_eq!(
            (Some(ran.code), ran.stdout),
            (bare.status.code(), String::from_utf8_lossy(&bare.stdout).into()),
            "{request}"
        );
    }
}
