//! The requests and subcommands that the pages show are tried in a small project.

use std::net::TcpListener;
use std::process::Output;
use std::{fs, thread};

use crate::support::{BIN, World};
use crate::{blocks, checkout, pages, recipes};

/// All that a page may take for granted.
const PROJECT: &str = r#"
    mkdir src docs backup build logs
    for file in README.md notes.txt todo.txt app.log run.sh Cargo.toml src/main.rs docs/guide.md \
        logs/app.log "my file" "my notes.txt" report.pdf old.txt new.txt; do
        echo "TODO: $file" > "$file"
    done
    printf 'item,region,amount\nnails,north,3\n' > sales.csv
    echo '2025-03-14 10:00:00 ERROR no disk' > web.log
    echo '::1 - - [14/Mar/2025:10:00:00 +0000] "GET / HTTP/1.1" 404 9' > access.log
    echo '{"database": {"port": 5432}}' > settings.json
    tar -czf backup.tar.gz docs
    git config --global user.name Test && git config --global user.email test@example.com
    git init -q && git add . && git commit -qm first && git tag v0.1 && git branch develop
    git commit -q --allow-empty -m second && echo stashed >> old.txt && git stash -q
    echo staged >> todo.txt && git add todo.txt && echo changed >> notes.txt
"#;

/// Tries what `find` picks from each page, in a project of that page's own. `fault` judges one.
fn try_each(find: fn(&str) -> Vec<&str>, fault: fn(&str, &World) -> Option<String>) {
    // Whatever a page says, the only model server is this one, which hangs up.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap().to_string();
    thread::spawn(move || server.incoming().for_each(drop));

    let (mut tried, mut faults) = (0, Vec::new());
    // The recipes have scenes of their own.
    for page in pages().into_iter().filter(|page| !page.ends_with(recipes::PAGE)) {
        let text = fs::read_to_string(&page).unwrap();
        let shown = find(&text);
        if shown.is_empty() {
            continue;
        }
        let world = World::new().with(&[("BIN", BIN), ("OLLAMA_HOST", &address), ("SERVER", &address)]);
        world.shell(PROJECT);
        world.write("cases/git.json", fs::read(checkout("evals/cases/git_inspection.json")).unwrap());
        tried += shown.len();
        for line in shown {
            faults.extend(fault(line, &world).map(|why| format!("{}: {line}\n{why}", page.display())));
        }
    }
    assert!(tried > 0, "no page shows one");
    assert!(faults.is_empty(), "{} of {tried} failed:\n\n{}", faults.len(), faults.join("\n"));
}

/// Whether a line starts with `oterminus`, after any variables.
fn is_ours(line: &&str) -> bool {
    line.split(' ').find(|word| !word.contains('=')) == Some("oterminus")
}

/// A real shell finishes the words, as it would for a reader. The line is cut at its first
/// operator, so that what it pipes into is never started.
fn in_a_shell(line: &str, option: &str, world: &World) -> Output {
    let mut operators = line.match_indices(['|', '>', '<', ';', '&']).map(|(at, _)| &line[..at]);
    // An operator inside quotes leaves the text before it unbalanced.
    let own = operators.find(|before| shlex::split(before).is_some()).unwrap_or(line);
    let script = format!("oterminus() {{ OLLAMA_HOST=$SERVER \"$BIN\" {option} \"$@\"; }}\n{own}");
    world.program("sh").args(["-c", &script]).output().unwrap()
}

fn unless(holds: bool, output: Output) -> Option<String> {
    let said = [output.stdout, output.stderr].concat();
    (!holds).then(|| format!("{}\n{}", output.status, String::from_utf8_lossy(&said)))
}

#[test]
fn each_request_in_a_console_block_is_accepted() {
    try_each(
        |page| {
            let lines = blocks(page, "console").into_iter().flat_map(str::lines);
            lines.filter_map(|line| line.trim_start().strip_prefix("$ ")).filter(is_ours).collect()
        },
        |line, world| {
            let only_previews = line.contains(" --dry-run") || line.contains(" --explain");
            let output = in_a_shell(line, if only_previews { "" } else { "--dry-run" }, world);
            unless(output.status.success(), output)
        },
    );
}

/// It may lack a model or an answer, but it is never bad usage, unplanned or refused.
#[test]
fn each_subcommand_in_a_bash_block_is_understood() {
    try_each(
        |page| blocks(page, "bash").into_iter().flat_map(str::lines).filter(is_ours).collect(),
        |line, world| {
            let output = in_a_shell(line, "", world);
            unless(matches!(output.status.code(), Some(0 | 1 | 4)), output)
        },
    );
}

#[test]
fn each_request_in_a_table_gives_the_command_beside_it() {
    try_each(
        |page| {
            let tables = page.split("\n\n").filter(|table| table.starts_with("| You type |"));
            tables.flat_map(|table| table.lines().skip(2)).collect()
        },
        |row, world| {
            let row = row.replace("\\|", "|");
            let quoted: Vec<_> = row.split('`').skip(1).step_by(2).collect();
            let ran = world.run(&["--dry-run", "--", quoted[0]]);
            let shown = ran.stdout.replace(world.home.to_str().unwrap(), "~");
            let agrees =
                ran.code == 0 && shown.lines().find_map(|line| line.strip_prefix("$ ")) == Some(quoted[1]);
            (!agrees).then_some(shown + &ran.stderr)
        },
    );
}
