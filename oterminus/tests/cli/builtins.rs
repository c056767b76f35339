//! Built-in commands where a person meets them: help, completion, a model's schema, a listing and the prompt.

use serde_json::json;

use crate::holds;
use crate::mock::{self, Mock};
use crate::support::World;
use crate::terminal::Terminal;

fn eight_files() -> World {
    let world = World::new();
    (1..=8).for_each(|number| drop(world.write(format!("{number}.txt"), "text\n")));
    world
}

#[test]
fn they_are_in_the_list_of_commands_and_have_help() {
    let world = World::new();
    holds(&world.run(&["commands"]).stdout, &["  files ", "  move ", "  modes ", "  pack ", "  trash "]);
    holds(&world.run(&["help", "move"]).stdout, &["--if-taken", "| move --to"]);
}

#[test]
fn they_are_completed_after_a_pipe_and_in_a_later_step() {
    let world = eight_files().configured("{}");
    let mut terminal = Terminal::repl(&world);
    terminal
        .enter("dry-run mkdir d --then files --not-ex\tpdf | decomp\t--kee\t")
        .sees("Step 2: Nothing would");
    terminal.prompt();
    terminal.leave();
    holds(world.audit()[0]["user_input"].as_str().unwrap(), &["--not-ext pdf | decompress --keep"]);
}

#[test]
fn a_model_is_offered_them_and_may_pipe_one_into_another() {
    let stage = |name: &str, options| json!({"command": name, "options": options});
    let reply = json!({"run": stage("files", json!({"ext": ["txt"]})), "then": [stage("move", json!({"to": "out"}))]});
    let server = Mock::new([mock::says(reply)]);
    let world = server.world().with(&[("OTERMINUS_PLANNER", "ollama")]);
    world.write("a.txt", "");
    let plan = world.plan("choose the text files and move them into a folder");
    assert_eq!(
        plan["stages"],
        json!([["files", ".", "--type", "file", "--ext", "txt"], ["move", "--to", "out"]]),
        "{plan}"
    );
    let schema = &server.chats()[0].body["format"]["properties"];
    holds(&schema["run"].to_string(), &[r#"["files"]"#, "not_ext"]);
    holds(&schema["then"].to_string(), &[r#"["move"]"#, "if_taken"]);
}

#[test]
fn a_terminal_gets_sizes_and_dates() {
    let world = eight_files();
    world.shell("touch -d 2020-03-15T12:00 1.txt");
    let mut terminal = Terminal::start(&world, &["--yes", "files --ext txt"]);
    assert_eq!(terminal.sees("5 B  2020-03-15 12:00  1.txt").sees("8 files, 40 B.").end(), 0);
}

#[test]
fn the_preview_leads_with_one_line_and_lists_all_when_asked() {
    let (world, line) = (eight_files(), "files | move --to out");
    let few = world.run(&["--dry-run", line]).stdout;
    assert!(few.starts_with("Move 8 files, 40 B, to out\n") && !few.contains("8.txt"), "{few}");
    holds(&world.run(&["--dry-run", "--all", line]).stdout, &["8.txt to out/8.txt"]);

    let mut terminal = Terminal::start(&world, &[line]);
    terminal.sees("and 4 more").sees("l to list all").sees("[y/N]").enter("l");
    terminal.sees("8.txt to out/8.txt").sees("[y/N]");
    assert!(!world.cwd.join("out").exists());
    assert_eq!((terminal.enter("y").end(), &*world.read("out/8.txt")), (0, "text\n"));
}
