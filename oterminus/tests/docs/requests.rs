//! Every `$ oterminus …` line of a `console` block is accepted, as a dry run in a small project.

use std::fs;

use crate::support::{BIN, World};
use crate::{blocks, pages};

/// All that a page may take for granted.
const PROJECT: &str = r#"
    mkdir src docs backup build logs
    for file in README.md notes.txt todo.txt app.log run.sh Cargo.toml src/main.rs docs/guide.md \
        logs/app.log "my file" "my notes.txt" report.pdf old.txt new.txt; do
        echo "TODO: $file" > "$file"
    done
    printf 'item,region,amount\nnails,north,3\n' > sales.csv
    tar -czf backup.tar.gz docs
    git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first
"#;

/// The line up to a shell's first operator, so that what it pipes into is never started.
fn own_part(line: &str) -> &str {
    let mut operators = line.match_indices(['|', '>', '<', ';', '&']).map(|(at, _)| &line[..at]);
    // An operator inside quotes leaves the text before it unbalanced.
    operators.find(|before| shlex::split(before).is_some()).unwrap_or(line)
}

fn fault(line: &str, world: &World) -> Option<String> {
    // A real shell finishes the words, as it would for a reader.
    let function = r#"oterminus() {
        case " $* " in
            *" --dry-run "* | *" --explain "*) "$BIN" "$@" ;;
            *) "$BIN" --dry-run "$@" ;;
        esac
    }"#;
    let script = format!("{function}\n{}", own_part(line));
    let output = world.program("sh").env("BIN", BIN).args(["-c", &script]).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    (!output.status.success()).then(|| format!("{}\n{}", output.status, String::from_utf8_lossy(&said)))
}

/// A line that starts with `oterminus`, after any variables.
fn request(line: &str) -> Option<&str> {
    let line = line.trim_start().strip_prefix("$ ")?;
    (line.split(' ').find(|word| !word.contains('=')) == Some("oterminus")).then_some(line)
}

#[test]
fn every_request_that_is_shown_is_accepted() {
    let world = World::new();
    world.shell(PROJECT);
    let (mut tried, mut faults) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for line in blocks(&text, "console").into_iter().flat_map(str::lines).filter_map(request) {
            tried += 1;
            faults.extend(fault(line, &world).map(|why| format!("{}: $ {line}\n{why}", page.display())));
        }
    }
    assert!(tried > 0, "no page shows a request");
    assert!(faults.is_empty(), "{} of {tried} failed:\n\n{}", faults.len(), faults.join("\n"));
}
