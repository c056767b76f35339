//! What makes a day at the terminal pleasant: light confirmations, sentences, the pager and explanations.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::holds;
use crate::support::World;
use crate::terminal::Terminal;

fn world() -> World {
    let world = World::new().configured("{}");
    world.write("notes.txt", "one\ntwo\n");
    world
}

#[test]
fn enter_accepts_only_a_safe_local_plan_and_only_from_a_person() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("cat notes.txt").sees("[Y/n]").enter("").sees("two").prompt();
    terminal.enter("cat notes.txt").sees("[Y/n]").keys("\x04").sees("Nothing ran").prompt();
    terminal.enter("mkdir new").sees("[y/N]").enter("").sees("Nothing ran").prompt();
    terminal.enter("ping 127.0.0.1").sees("[y/N]").enter("").sees("Nothing ran").prompt();
    for script in ["\n", "a\n"] {
        assert_eq!(world.answer(&["pwd"], script).code, 4);
    }
    assert!(!world.answer(&[], "cat notes.txt\n\n").stdout.contains("two"));
}

#[test]
fn always_is_saved_and_spares_no_change() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("mkdir new").sees("[y/N]").enter("a").sees("Nothing ran").prompt();
    terminal.enter("cat notes.txt").sees("a to always").enter("a").sees("two").prompt();
    holds(&terminal.enter("wc -l notes.txt").prompt(), &["2 notes.txt"]);
    terminal.enter("mkdir new").sees("[y/N]");
    assert_eq!(world.config()["auto_execute_safe"], true);
}

#[test]
fn a_request_in_place_of_an_answer_is_kept() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("mkdir one").sees("[y/N]").enter("mkdir two").sees("is kept").prompt();
    terminal.enter("").sees("$ mkdir two").sees("[y/N]").enter("no thanks").sees("Nothing ran.\r").prompt();
    terminal.leave();

    let mut terminal = Terminal::start(&world, &["mkdir", "one"]);
    assert_eq!(
        terminal.sees("[y/N]").enter("mkdir two").sees("$ mkdir two").sees("[y/N]").enter("y").end(),
        0
    );
    assert_eq!(
        Terminal::start(&world, &["pwd"])
            .sees("[Y/n]")
            .enter("what does wc -l do")
            .sees("Count lines.")
            .end(),
        0
    );
    assert!(world.cwd.join("two").exists() && !world.cwd.join("one").exists());
    assert_eq!(
        world.audited("confirmation_result"),
        json!(["cancelled", "cancelled", "cancelled", "confirmed", "cancelled"])
    );
}

#[test]
fn a_stop_with_a_name_is_a_request_and_an_undo_is_no_folder_s_name() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("mkdir one").sees("[y/N]").enter("stop it").sees("Nothing ran.\r").prompt();
    terminal.enter("mkdir one").sees("[y/N]").enter("y").prompt();
    terminal
        .enter("move notes.txt")
        .sees("clarify>")
        .enter("undo that")
        .sees("Undo")
        .sees("[y/N]")
        .enter("n")
        .prompt();
    terminal.enter("mkdir two").sees("[y/N]").enter("stop nginx").sees("is kept");
}

#[test]
fn help_describes_a_subcommand() {
    holds(&world().run(&["help", "undo"]).stdout, &["oterminus undo list"]);
}

#[test]
fn a_question_leads_with_a_sentence_and_hides_no_flag() {
    let world = world();
    let preview = |line: &str| world.run(&["--dry-run", line]).stdout;
    for (line, sentence) in [
        ("pwd", "Print the current folder"),
        ("ls -ltr", "List this folder in detail, oldest first"),
        (
            "files --ext pdf --ext md --sort largest --limit 3",
            "List the 3 largest files under this folder with the extension pdf or md",
        ),
        (
            "grep -vi one notes.txt | wc -l",
            "Print the lines in notes.txt that do not match one, in any case, then count the lines",
        ),
        ("cat -n b c d e f", "Print b, c, d and 2 more, with line numbers"),
    ] {
        assert_eq!(preview(line).lines().next(), Some(sentence));
        assert!(!preview(line).contains("\n  -"), "{line}");
    }
    holds(&preview("ls -lF"), &["\n  -F"]);
    holds(&preview("find . -type f -amin -5"), &["\n  -type", "\n  -amin"]);
}

#[test]
fn an_empty_answer_says_so_to_a_person() {
    let world = world();
    for (line, said, code) in
        [("grep six notes.txt", "None found.", 1), ("diff notes.txt notes.txt", "No differences.", 0)]
    {
        assert_eq!(Terminal::start(&world, &["--yes", line]).sees(said).end(), code);
        assert!(!world.run(&["--yes", line]).stderr.contains(said));
    }
}

#[test]
fn a_long_answer_goes_whole_and_harmless_to_the_pager_unless_there_is_a_cap() {
    let world = world().with(&[("PAGER", "dd of=paged status=none")]);
    let long = "a line of a long file, which is more than the usual cap holds\n".repeat(1000);
    world.write("long.txt", format!("{long}\x1b[2J\n"));
    assert_eq!(Terminal::start(&world, &["--yes", "cat notes.txt"]).end(), 0);
    assert!(!world.cwd.join("paged").exists());
    assert_eq!(Terminal::start(&world, &["--yes", "cat long.txt"]).end(), 0);
    assert_eq!(world.read("paged"), format!("{long}\\u{{1b}}[2J\n"));

    let world = world.with(&[("PAGER", "false")]);
    assert_eq!(Terminal::start(&world, &["--yes", "cat long.txt"]).sees("[2J").sees("exit code 1").end(), 0);
    let world = world.with(&[("PAGER", "no-such-pager")]);
    assert_eq!(Terminal::start(&world, &["--yes", "cat long.txt"]).sees("[2J").sees("failed").end(), 0);
    let world = world.with(&[("OTERMINUS_MAX_OUTPUT_CHARS", "20000")]);
    assert_eq!(Terminal::start(&world, &["--yes", "cat long.txt"]).sees("truncated").end(), 0);
}

#[test]
fn a_line_is_explained_with_no_files() {
    let world = world();
    let ran = world.run(&["what", "does", "tar", "-xzf", "do"]);
    assert_eq!(ran.code, 0, "{ran:?}");
    holds(&ran.stdout, &["Extract", "[write]", "-z", "gzip", "-f"]);
    holds(&world.run(&["What does `chmod -R 700 x | wc -l` do?"]).stdout, &["[dangerous]", "Count lines."]);
    holds(&world.run(&["what does tar -xJf do"]).stderr, &["`-J` is not a curated flag"]);
    assert!(!world.own("audit.jsonl").exists());
}

#[test]
fn doctor_misses_no_built_in() {
    let report = world().run(&["doctor"]).stdout;
    holds(&report, &["PASS rows pack", "PASS edit pack"]);
}

#[test]
fn a_pdf_is_not_searched_as_if_it_were_text() {
    let world = world();
    world.write("bill.pdf", "%PDF-1.7\n\0");
    assert_eq!(world.plan("search for invoice in bill.pdf")["decision"], "unplanned");
}

#[test]
fn a_profile_s_refusal_names_the_way_to_lift_it() {
    let world = World::new().configured(r#"{"command_profile": "beginner"}"#);
    holds(&world.run(&["ps"]).stderr, &["`oterminus config set command_profile safe`"]);
    let world = world.with(&[("OTERMINUS_COMMAND_PROFILE", "beginner")]);
    holds(&world.run(&["ps"]).stderr, &["OTERMINUS_COMMAND_PROFILE=safe"]);
}
