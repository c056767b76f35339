//! A person at a terminal.

use serde_json::json;

use crate::support::{DANGEROUS, World};
use crate::terminal::Terminal;
use crate::{holds, mode};

const CTRL_C: &str = "\x03";
const UP: &str = "\x1b[A";

fn world() -> World {
    World::new().configured("{}")
}

#[test]
fn the_wizard_saves_its_answers_and_they_hold_at_once() {
    let world = World::new();
    let mut terminal = Terminal::start(&world, &[]);
    terminal.sees("Set it up now").enter("").sees("without asking").enter("perhaps");
    terminal.sees("Answer y or n").enter("y").sees("history").enter("n");
    terminal.sees("Which profile?").enter("Power").sees("local model").enter("n").prompt();
    holds(&terminal.enter("pwd").prompt(), &[world.cwd.to_str().unwrap()]);
    terminal.leave();
    let saved = world.config();
    let keys = ["auto_execute_safe", "history_enabled", "command_profile", "onboarding_completed"];
    assert_eq!(json!(keys.map(|key| &saved[key])), json!([true, false, "power", true]));
    assert_eq!((mode(world.own("")), mode(world.own("config.json"))), (0o700, 0o600));
}

#[test]
fn a_declined_wizard_saves_the_defaults_and_an_interrupted_one_nothing() {
    let world = World::new();
    let mut terminal = Terminal::start(&world, &["config", "init"]);
    assert_eq!(terminal.sees("without asking").enter("y").sees("history").keys(CTRL_C).end(), 130);
    assert!(!world.own("config.json").exists());

    let mut terminal = Terminal::start(&world, &[]);
    terminal.sees("Set it up now").enter("n").prompt();
    terminal.leave();
    assert_eq!(world.config()["command_profile"], "safe");
    Terminal::repl(&world).leave();
}

#[test]
fn tab_completes_built_ins_capabilities_commands_flags_and_paths() {
    let world = world().with(&[("OTERMINUS_COMMAND_PROFILE", "safe")]);
    world.write("my (old) notes*.txt", "found it\n");
    world.write("myth\x1b[2J", "");
    let mut terminal = Terminal::repl(&world);
    holds(&terminal.enter("capab\t").prompt(), &["git_inspection"]);
    holds(&terminal.enter("help text_i\t").prompt(), &["Text inspection"]);
    holds(&terminal.enter("dry-r\tgit stat\t--sh\t").prompt(), &["$ git status --short"]);
    holds(&terminal.enter("dry-run ls | sor\t--rev\t").prompt(), &["$ ls | sort -r"]);
    holds(
        &terminal.enter("dry-run show the last 2 lines of my\t").prompt(),
        &["$ tail -n 2 'my (old) notes*.txt'"],
    );
    terminal.enter("cat my\t").sees("[Y/n]").enter("y").sees("found it").prompt();
    terminal.keys("mkdir -\t").sees("--parents").sees("parent").keys(CTRL_C).prompt();
    let listed = terminal.keys("cu\t\x15p\t").until("pwd");
    assert!(listed.contains("pgrep") && !listed.contains("curl") && !listed.contains("ping"), "{listed}");
}

#[test]
fn an_edited_command_is_validated_afresh() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("mkdir one").sees("e to edit").enter("e").editing("edit> ");
    terminal.enter("; id").sees("Refused").prompt();
    terminal.enter("mkdir one").sees("e to edit").enter("e").editing("edit> ");
    terminal.enter("\x17two").sees("$ mkdir two").sees("[y/N]").enter("y").prompt();
    terminal.leave();
    assert!(world.cwd.join("two").is_dir() && !world.cwd.join("one").exists());
    let results = json!(["edited", "not_prompted_rejected", "edited", "confirmed"]);
    assert_eq!(world.audited("confirmation_result"), results);
}

#[test]
fn a_missing_slot_gets_one_question() {
    let world = world();
    world.shell("echo hello > a.txt; mkdir out");
    let mut terminal = Terminal::repl(&world);
    holds(&terminal.enter("copy a.txt").editing("clarify> "), &["Copy to where?"]);
    terminal.enter("n").prompt();
    terminal.enter("copy a.txt").editing("clarify> ");
    terminal.enter("out").sees("$ cp a.txt out").sees("[y/N]").enter("y").prompt();
    terminal.leave();
    assert_eq!(world.read("out/a.txt"), "hello\n");
    assert_eq!(
        world.audited("confirmation_result"),
        json!(["clarification_cancelled", "clarified", "confirmed"])
    );
}

#[test]
fn an_extraction_with_no_destination_offers_this_folder() {
    let world = world();
    world.shell("echo hello > a.txt; tar -cf a.tar a.txt");
    let mut terminal = Terminal::repl(&world);
    terminal.enter("tar -xf a.tar").editing("clarify> ");
    terminal.enter("1").sees("$ tar -xf a.tar -C .").sees("[y/N]").enter("n").prompt();
    terminal.leave();
}

#[test]
fn a_suggestion_is_picked_by_number_and_still_confirmed() {
    let world = world().with(&[("OTERMINUS_AUTO_EXECUTE_SAFE", "true")]);
    let mut terminal = Terminal::repl(&world);
    terminal.enter("clean this folder").editing("clarify> ");
    terminal.enter("9").sees("no suggestion 9").prompt();
    terminal.enter("clean this folder").editing("clarify> ");
    terminal.enter("2").sees("[Y/n]").enter("y").prompt();
    terminal.leave();
    let records = world.audit();
    assert_eq!(records[2]["rendered_command"], records[1]["ambiguity_safe_options"][1]);
    assert_eq!(records[2]["execution_status"], "executed");
}

#[test]
fn each_confirmation_takes_only_its_own_answer() {
    let world = world().with(&DANGEROUS);
    let file = world.write("folder/file", "");
    let mut terminal = Terminal::repl(&world);
    let mut answer = |request: &str, question: &str, answer: &str| {
        terminal.enter(request).sees(question).enter(answer).prompt();
    };
    answer("mkdir new", "[y/N]", "");
    assert!(!world.cwd.join("new").exists());
    answer("mkdir new", "[y/N]", "YES");
    assert!(world.cwd.join("new").exists());
    for weak in ["y", "execute"] {
        answer("chmod -R 700 folder", "Type EXECUTE to", weak);
        assert_ne!(mode(&file), 0o700);
    }
    answer("chmod -R 700 folder", "Type EXECUTE to", "EXECUTE");
    assert_eq!(mode(&file), 0o700);
    answer("rm folder/file", "Type EXECUTE EXPERIMENTAL to", "EXECUTE");
    assert!(file.exists());
    answer("rm folder/file", "Type EXECUTE EXPERIMENTAL to", "EXECUTE EXPERIMENTAL");
    assert!(!file.exists());
    answer("undo", "[y/N]", "y");
    assert!(file.exists());
}

#[test]
fn cd_moves_the_session_and_its_completion() {
    let world = world();
    world.write("inner/only-here.txt", "");
    let mut terminal = Terminal::repl(&world);
    terminal.enter("cd in\t").prompt();
    terminal.enter("cp only\t copy").sees("[y/N]").enter("y").prompt();
    holds(&terminal.enter("cd nowhere").prompt(), &["nowhere"]);
    terminal.enter("cd -").prompt();
    terminal.enter("touch back").sees("[y/N]").enter("y").prompt();
    assert!(world.cwd.join("inner/copy").exists() && world.cwd.join("back").exists());
}

#[test]
fn rerun_validates_and_asks_again() {
    let world = world().with(&[("OTERMINUS_AUTO_EXECUTE_SAFE", "true")]);
    let mut terminal = Terminal::repl(&world);
    terminal.enter("ps").prompt();
    terminal.enter("rerun 1").sees("[Y/n]").enter("y").sees("PID").prompt();
    terminal.enter("config set command_profile beginner").prompt();
    holds(&terminal.enter("rerun 1").prompt(), &["Refused", "beginner"]);
    terminal.leave();
    assert_eq!(world.audited("rerun_source_history_id"), json!([null, 1, 1]));
}

#[test]
fn ctrl_c_cancels_a_line_a_question_or_a_command_and_never_the_repl() {
    let world = world();
    world.write("app.log", "first line\n");
    let mut terminal = Terminal::repl(&world);
    terminal.keys("mkdir never").sees("never").keys(CTRL_C).prompt();
    terminal.enter("mkdir never").sees("[y/N]").keys(CTRL_C).sees("Nothing ran").prompt();
    terminal.enter("tail -f app.log").sees("[Y/n]").enter("y").sees("first line").keys(CTRL_C).prompt();
    terminal.enter("touch after").sees("[y/N]").enter("y").prompt();
    assert_eq!(terminal.keys("\x04").end(), 0);
    assert_eq!(world.audited("confirmation_result"), json!(["interrupted", "confirmed", "confirmed"]));
    assert_eq!(world.audited("execution_exit_code"), json!([null, 130, 0]));
}

#[test]
fn ctrl_c_at_a_single_request_exits_130_with_a_record() {
    let world = world();
    assert_eq!(Terminal::start(&world, &["mkdir", "never"]).sees("[y/N]").keys(CTRL_C).end(), 130);
    assert_eq!(world.audited("confirmation_result"), json!(["interrupted"]));
}

#[test]
fn up_and_ctrl_r_reach_earlier_runs() {
    let world = World::new().configured(r#"{"history_enabled": true}"#);
    world.answer(&[], "dry-run uname -a\ndry-run whoami\ndry-run grep token=abc123 x\n");
    let mut terminal = Terminal::repl(&world);
    terminal.enter(UP).sees("$ whoami").sees("[Y/n]").enter("n").prompt();
    terminal.enter("\x12nam").sees("$ uname -a");
}

#[test]
fn a_pasted_line_never_answers_a_confirmation() {
    let world = world();
    let mut terminal = Terminal::repl(&world);
    terminal.enter("\x1b[200~mkdir one\ny\n\x1b[201~").sees("[y/N]").enter("n").sees("Nothing ran").prompt();
    assert!(!world.cwd.join("one").exists());
}

#[test]
fn a_narrow_terminal_wraps_the_preview_and_no_color_holds() {
    let world = world().with(&[("OTERMINUS_COLOR", "always")]);
    let mut terminal = Terminal::repl(&world);
    terminal.resize(30);
    let preview = terminal.enter("ls -la").sees("List this").until("Run it");
    assert!(preview.lines().all(|line| line.trim_end().len() <= 30 && !line.contains('\x1b')), "{preview}");
    holds(&preview, &["hidden", "safe"]);
    holds(&world.run(&["--dry-run", "ls"]).stdout, &["\x1b["]);
}
