//! The key binding and the completions, in real shells.

use std::path::Path;

use serde_json::json;

use crate::support::{BIN, World, installed};
use crate::terminal::Terminal;

const CTRL_G: &str = "\x07";
/// Each shell would do something with one part of it.
const AWKWARD: &str = r#"it's "$HOME" `id` !! \ {a,b} ~.md"#;

fn drive(shell: &str, options: &[&str], setup: &str) {
    if !installed(shell) {
        return;
    }
    let folder = Path::new(BIN).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let world = World::new().with(&[("PATH", &path)]);
    world.write(AWKWARD, "awkward content\n");
    world.write("docs/guide.txt", "");
    world.write("answer", "y\n");
    world.shell("tar -cf docs.tar docs/guide.txt && mv docs/guide.txt guide.txt");
    let mut command = world.program(shell);
    command.args(options);
    let mut terminal = Terminal::spawn(command);
    // A sum shows that the line has run, and is not merely echoed.
    let mut count = 100;
    let mut run = |terminal: &mut Terminal, keys: &str| {
        count += 1;
        terminal.enter(&format!("{keys}; expr {count} + 9000")).sees(&(count + 9000).to_string());
    };
    run(&mut terminal, setup);

    terminal.keys("make a folder called photos").keys(CTRL_G).sees("Creates");
    assert!(!world.cwd.join("photos").exists());
    run(&mut terminal, " <answer");
    assert!(world.cwd.join("photos").is_dir());
    assert_eq!(world.audited("confirmation_result"), json!(["skipped_dry_run", "confirmed"]));

    run(&mut terminal, &format!("cat *.md{CTRL_G} >copy"));
    assert_eq!(world.read("copy"), "awkward content\n");
    assert_eq!(world.audit()[2]["argv"].as_array().unwrap().last().unwrap(), AWKWARD);

    // The second press takes the suggestion, the third goes back, and the fourth takes it again.
    terminal.keys("tar -xf docs.tar").keys(CTRL_G).sees("Press the key again");
    terminal
        .keys(CTRL_G)
        .sees("Creates")
        .keys(CTRL_G)
        .sees("Press the key again")
        .keys(CTRL_G)
        .sees("Creates");
    run(&mut terminal, " <answer");
    assert!(world.cwd.join("docs/guide.txt").exists());

    terminal.keys("printf frob").keys(CTRL_G).sees("No plan");
    run(&mut terminal, " >line");
    assert_eq!(world.read("line"), "frob");

    run(&mut terminal, "oterminus conf\tge\ttimeo\t>setting");
    assert_eq!(world.read("setting"), "timeout_seconds=60\n");
    run(&mut terminal, "oterminus --dry\tcat docs/gu\t>preview");
    assert!(world.read("preview").contains("$ cat docs/guide.txt\n"));
    terminal.leave();
}

#[test]
fn bash() {
    drive("bash", &["--norc"], r#"eval "$(oterminus init bash)"; source <(oterminus completion bash)"#);
}

#[test]
fn zsh() {
    let setup =
        r#"autoload compinit; compinit -u; eval "$(oterminus init zsh)"; source <(oterminus completion zsh)"#;
    drive("zsh", &["-f"], setup);
}

#[test]
fn fish() {
    drive("fish", &["--no-config"], "oterminus init fish | source; oterminus completion fish | source");
}

#[test]
fn the_key_is_bound_in_each_mode_of_vi() {
    for (shell, option, list) in [
        ("bash", "--norc", "bind -m vi-insert -X; bind -m vi-command -X"),
        ("zsh", "-f", "bindkey -M viins; bindkey -M vicmd"),
    ] {
        if installed(shell) {
            let script = format!(r#"eval "$('{BIN}' init {shell})"; {list}; exit"#);
            let world = World::new();
            let mut command = world.program(shell);
            command.args([option, "-ic", &format!("exec >bindings; {script}")]);
            Terminal::spawn(command).end();
            assert_eq!(world.read("bindings").matches("__oterminus_plan").count(), 2, "{shell}");
        }
    }
}
