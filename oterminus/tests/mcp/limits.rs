//! What an agent cannot reach.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::client::Client;
use crate::support::{DANGEROUS, World, skip};
use crate::{project, with_program};

const OUTSIDE: &str = "outside the allowed roots";

#[test]
fn no_path_leaves_the_roots() {
    let world = project();
    let private = world.write("../diary/monday.txt", "private\n");
    symlink("../diary", world.cwd.join("link")).unwrap();
    let mut client = Client::new(&world, &[]);
    let absolute = format!("cat {}", private.display());
    for request in
        [&absolute, "cat ../diary/monday.txt", "ls ~", "cat link/monday.txt", "grep -R a .", "files .."]
    {
        client.inspect(request).refused(OUTSIDE);
    }
    for request in ["cp notes.txt ..", "cp link/monday.txt .", "mkdir ~/new", "files | move --to ../diary"] {
        client.plan(request).refused(OUTSIDE);
    }
    let globbed = client.inspect("cat ../diary/*");
    globbed.refused(OUTSIDE);
    assert!(!globbed.text.contains("monday"));
    client.call("inspect", json!({"request": "ls ..", "allowed_roots": ["/"]})).refused("unknown field");
    client.inspect("config set allowed_roots /").refused("");
    client.inspect("cd ..").refused("would not last");
}

#[test]
fn the_planner_gives_away_no_heading_of_a_closed_table() {
    let world = project();
    let outside = world.base.join("pay.csv");
    for path in [&outside, &world.cwd.join(".aws/pay.csv")] {
        world.write(path, "hunter2,amount\nhunter3,1\nhunter4,2\n");
    }
    symlink(&outside, world.cwd.join("one.csv")).unwrap();
    symlink(".aws/pay.csv", world.cwd.join("two.csv")).unwrap();
    assert!(world.run(&["--dry-run", "average salary in one.csv"]).stdout.contains("amount"));
    let mut client = Client::new(&world, &[]);
    for name in ["one.csv", "two.csv"] {
        let said = client.inspect(&format!("average salary in {name}"));
        assert!(said.is_error && !said.text.contains("hunter") && !said.text.contains("amount"), "{said:?}");
    }
}

#[test]
fn the_roots_are_never_the_whole_home() {
    let mut world = project();
    let refusal = |world: &World, words: &[&str]| {
        let ran = world.run(&[&["mcp"], words].concat());
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{ran:?}");
        ran.stderr
    };
    for root in ["/", "~", "../.."] {
        assert!(refusal(&world, &["--root", root]).contains("whole home"));
    }
    assert!(refusal(&world, &["--root", "notes.txt"]).contains("cannot be a root"));
    world.cwd = world.home.clone();
    assert!(refusal(&world, &[]).contains("--root"));
    Client::new(&world, &["--root", "project"]).inspect("cat notes.txt").done().holds("two");
}

#[test]
fn the_persons_setting_gives_and_bounds_the_roots_and_a_dotenv_only_narrows() {
    let world = project();
    world.write("../other/a.txt", "other\n");
    let both = format!("{}:{}", world.cwd.display(), world.home.join("other").display());
    world.write(".env", format!("OTERMINUS_ALLOWED_ROOTS={both}\n"));
    Client::new(&world, &[]).inspect("cat ../other/a.txt").refused(OUTSIDE);

    let world = world.with(&[("OTERMINUS_ALLOWED_ROOTS", &both)]);
    Client::new(&world, &[]).inspect("cat ../other/a.txt").done();
    Client::new(&world, &["--root", "."]).inspect("cat ../other/a.txt").refused(OUTSIDE);
    world.write("../third/a.txt", "");
    assert!(world.run(&["mcp", "--root", "../third"]).stderr.contains("outside `allowed_roots`"));
}

#[test]
fn the_kernel_closes_the_rest_of_the_home() {
    let world = with_program(project(), "ls", "cat notes.txt ~/diary.txt; echo ~/*");
    if world.plan("ls")["sandbox"] != true {
        return skip("this kernel has no Landlock");
    }
    world.write("../diary.txt", "private\n");
    assert!(world.run(&["--yes", "ls"]).stdout.contains("private"));
    let said = Client::new(&world, &[]).inspect("ls");
    said.holds("diary.txt: Permission denied");
    assert_eq!(said.facts["stdout"], format!("one colour\ntwo\n{}/*\n", world.home.display()));
}

#[test]
fn secrets_are_left_out_unless_allowed() {
    let world = project();
    for name in [".env", "app/tls/Server.KEY", "app/.aws/config"] {
        world.write(name, "colour=hunter2\n");
    }
    world.write(".env.example", "colour=\n");
    world.write("empty/.keep", "");
    symlink(".env", world.cwd.join("alias")).unwrap();
    let mut client = Client::new(&world, &[]);
    for request in
        ["cat .env", "cat alias", "rows .env", "head app/tls/*", "diff -r app empty", "grep -R a ."]
    {
        client.inspect(request).refused("secrets");
    }
    client.inspect("printenv HOME").refused("--allow-secrets");
    for request in [
        "cp .env a",
        "ln .env a",
        "mv app/tls/Server.KEY a",
        "tar -cf a.tar app",
        "pack app --to a.zip",
        "cp -r app b",
    ] {
        client.plan(request).refused("secrets");
    }
    let searches = ["grep -r colour .", "grep -r --include=* -e colour", "files --hidden --contains colour"];
    let mut said: Vec<_> = searches.map(|request| client.inspect(request)).into();
    said.push(client.plan("files --hidden | replace --text colour --with color"));
    for said in said {
        said.holds("notes.txt").holds("secrets");
        assert!(
            !said.is_error && !["hunter2", "Server", "config"].iter().any(|it| said.text.contains(it)),
            "{said:?}"
        );
    }
    let guess = client.plan("replace app --text hunter2 --with x");
    assert!(guess.holds("No match").facts["handle"].is_null());
    client.inspect("cat .env.example").done();

    let mut client = Client::new(&world, &["--allow-secrets"]);
    client.inspect("cat .env").holds("hunter2");
    client.inspect("grep -r colour app").holds("hunter2");
}

#[test]
fn what_starts_programs_cannot_be_changed() {
    let world = project();
    world.write(".mcp.json", "{}\n");
    world.write(".git/hooks/.keep", "");
    world.write("staged/.cursor/mcp.json", "{}\n");
    let mut client = Client::new(&world, &[]);
    for request in ["cp notes.txt .mcp.json", "ln .mcp.json a", "mv notes.txt .git/hooks", "cp -r staged/. ."]
    {
        client.plan(request).refused("no agent may change it");
    }
    client.inspect("cat .mcp.json").done();
}

#[test]
fn inspect_runs_only_what_is_safe_and_local() {
    let world = with_program(project(), "dig", "echo asked");
    let mut client = Client::new(&world, &["--yes", "--allow-network"]);
    for request in
        ["touch a", "ls --then mkdir a", "files | trash", "make a folder called photos", "dig example.com"]
    {
        client.inspect(request).refused("Use `plan`");
    }
    client.inspect("ls; touch a").refused("");
    client.inspect("tail -f notes.txt").refused("never ends");
    assert_eq!(client.inspect("ls").text, "notes.txt\n");
    assert!(!client.inspect("grep absent notes.txt").holds("exit code was 1").is_error);
    assert!(client.inspect("grep absent notes.txt --then ls").is_error);
    assert!(client.inspect("cat absent").is_error);
}

#[test]
fn no_setting_opens_what_is_dangerous_or_irreversible() {
    let world = project().with(&DANGEROUS).with(&[("OTERMINUS_UNDO_MAX_MEGABYTES", "1")]);
    world.write("big", vec![b'x'; 2 << 20]);
    let mut client =
        Client::new(&world, &["--yes", "--allow-network", "--allow-project-code", "--allow-secrets"]);
    let own = format!("kill {}", client.server.id());
    for request in ["rm notes.txt", "chmod -R 700 big", "trash --empty", &own] {
        client.plan(request).refused("never runs for an agent");
    }
    client.plan("cp notes.txt big").refused("could not be undone");
    client.call("help", json!({"command": "rm"})).refused("No command");
}

#[test]
fn the_network_and_a_projects_code_need_the_persons_leave() {
    let world = with_program(with_program(project(), "dig", "echo asked"), "cargo", "echo tested");
    world.write("Cargo.toml", "[package]\nname = \"x\"\n");
    for (request, option, output) in
        [("dig example.com", "--allow-network", "asked"), ("run the tests", "--allow-project-code", "tested")]
    {
        Client::new(&world, &[]).plan(request).refused(option);
        let mut client = Client::new(&world, &[option]);
        client.change(request).done().holds(output);
        assert_eq!(client.questions.len(), 1);
    }
}
