//! When a model is asked, what it is told, and what becomes of its plan.

use serde_json::{Value, json};

use crate::mock::*;
use crate::support::World;

fn text(line: &str) -> Answer {
    says(json!({"mode": "experimental", "command": line, "risk_level": "safe", "needs_confirmation": false}))
}

/// The commands that a chat's schema lets a reply start with.
pub fn offered(chat: &Call) -> Vec<String> {
    let stages = chat.body["format"]["properties"]["run"]["anyOf"].as_array().unwrap();
    stages
        .iter()
        .filter_map(|stage| Some(stage["properties"]["command"]["enum"][0].as_str()?.into()))
        .collect()
}

pub fn chat_for(request: &str, variables: &[(&str, &str)]) -> Call {
    let mock = Mock::new([says(json!({"run": null}))]);
    mock.world().with(&[("OTERMINUS_PLANNER", "ollama")]).with(variables).plan(request);
    mock.chats().pop().unwrap_or_else(|| panic!("the model was not asked: {request}"))
}

#[test]
fn a_plan_says_whose_it_is_and_always_asks() {
    let mock = Mock::new([says(run("cat", json!({"paths": ["a.txt"]})))]);
    let world = mock.world().with(&[("OTERMINUS_AUTO_EXECUTE_SAFE", "true")]);
    world.write("a.txt", "hello\n");
    let declined = world.answer(&[REQUEST], "n\n");
    assert_eq!((declined.code, declined.stdout.as_str()), (4, ""));
    assert!(declined.stderr.contains("A model made this plan"), "{declined:?}");
    assert_eq!(world.answer(&[REQUEST], "y\n").stdout, "hello\n");
    assert_eq!(world.audit()[1]["proposal_origin"], "llm_planner");
}

#[test]
fn a_typed_command_and_the_builtin_setting_contact_no_server() {
    let mock = Mock::new([text("pwd")]);
    assert_eq!(mock.world().plan("ls -l")["origin"], "direct");
    assert_eq!(mock.world().plan("ls -l; pwd")["decision"], "rejected");
    assert_eq!(mock.world().with(&[("OTERMINUS_PLANNER", "builtin")]).plan(REQUEST)["decision"], "unplanned");
    assert_eq!(mock.world().with(&[("OTERMINUS_MODEL", "")]).plan(REQUEST)["decision"], "unplanned");
    assert!(mock.calls().is_empty());
}

#[test]
fn the_builtin_planner_goes_first_unless_a_setting_says_otherwise() {
    let mock = Mock::new([text("whoami")]);
    for request in ["where am i", "find empty folders"] {
        assert_eq!(mock.world().plan(request)["origin"], "builtin");
    }
    assert!(mock.calls().is_empty());
    for setting in [("OTERMINUS_PLANNER", "ollama"), ("OTERMINUS_DETERMINISTIC_SHORTCUTS", "off")] {
        for request in ["where am i", "find empty folders"] {
            assert_eq!(mock.world().with(&[setting]).plan(request)["stages"], json!([["whoami"]]));
        }
    }
}

#[test]
fn a_change_that_names_no_target_is_withheld() {
    let mock = Mock::new([text("mkdir made")]);
    for planner in ["auto", "ollama"] {
        let plan = mock.world().with(&[("OTERMINUS_PLANNER", planner)]).plan("tidy up this folder");
        assert_eq!(plan["decision"], "ambiguous");
    }
    assert!(mock.calls().is_empty());
}

#[test]
fn every_prompt_starts_alike_so_that_a_server_can_reuse_it() {
    let (a, b) = (chat_for("does example.org answer a ping", &[]), chat_for("how full is the disk", &[]));
    let shared = a.message(0).bytes().zip(b.message(0).bytes()).take_while(|(a, b)| a == b).count();
    assert!(shared > a.message(0).len() / 2, "only {shared} bytes are shared");
}

#[test]
fn ollama_is_told_not_to_cut_the_prompt_or_to_improvise() {
    let chat = chat_for(REQUEST, &[]);
    assert_eq!((chat.path.as_str(), chat.message(1)), ("/api/chat", REQUEST));
    for key in ["stream", "think", "truncate", "shift"] {
        assert_eq!(chat.body[key], false, "{key}");
    }
    assert_eq!(
        chat.body["options"],
        json!({"temperature": 0, "repeat_penalty": 1, "num_ctx": 8192, "num_predict": 512})
    );
}

#[test]
fn the_schema_leaves_ollama_room_for_its_grammar() {
    // Ollama 0.24 allows four bytes for each of the schema's, and uses about 280 for an option.
    let schema = chat_for("show the last commits of the log", &[]).body["format"].to_string();
    let options =
        ["boolean", "integer", "string"].map(|kind| schema.matches(&format!(":\"{kind}\"")).count());
    assert!(schema.len() * 4 > options.iter().sum::<usize>() * 350, "{} bytes for {options:?}", schema.len());
}

#[test]
fn a_compatible_server_gets_the_schema_where_it_looks_for_it() {
    for ending in ["", "/v1", "/v1/"] {
        let mock = Mock::listing(http(404, "{}"), [completes(run("pwd", json!({})), "stop")]);
        let host = mock.address() + ending;
        let plan =
            mock.world().with(&[("OTERMINUS_PLANNER", "openai"), ("OLLAMA_HOST", &host)]).plan(REQUEST);
        assert_eq!(plan["stages"], json!([["pwd"]]));
        let chat = mock.chats().remove(0);
        assert_eq!(chat.path, "/v1/chat/completions");
        assert_eq!(chat.body["response_format"]["json_schema"]["schema"]["required"], json!(["run"]));
    }
}

#[test]
fn only_a_few_fitting_commands_are_offered() {
    for (request, command) in [
        ("does example.org answer a ping", "ping"),
        ("show me the recent commits", "git"),
        ("what does backup.zip have inside", "unzip"),
        ("how full is the disk", "df"),
        ("duplicate a.txt as b.txt", "cp"),
    ] {
        let chat = chat_for(request, &[]);
        let names = offered(&chat);
        assert!(names.contains(&command.into()) && names.len() <= 13, "{request}: {names:?}");
        assert!(names.iter().all(|name| chat.message(0).contains(&format!("## {name}"))));
    }
}

#[test]
fn what_may_not_run_is_not_offered() {
    let request = "could we ping example.org, or rm, chown, sudo, cd or open in Finder";
    let open = chat_for(request, &[]);
    assert!(offered(&open).contains(&"ping".into()));
    assert!(open.message(0).contains("[network] contact another host"));

    let closed = chat_for(request, &[("OTERMINUS_DISABLED_COMMAND_PACKS", "network")]);
    assert!(closed.message(0).contains("None of these commands contacts another host"));
    for name in ["ping", "rm", "chown", "sudo", "cd"] {
        assert!(!offered(&closed).contains(&name.into()), "{name}");
    }
    assert_eq!(offered(&open).contains(&"open".into()), cfg!(target_os = "macos"));
}

#[test]
fn a_repaired_or_fenced_reply_is_a_plan() {
    let good = run("ls", json!({"long": true}));
    for replies in [vec![says("Try ls."), says(&good)], vec![says(format!("```json\n{good}\n```\n"))]] {
        let mock = Mock::new(replies.clone());
        assert_eq!(mock.world().plan(REQUEST)["stages"], json!([["ls", "-l"]]));
        assert_eq!(mock.chats().len(), replies.len());
    }
}

#[test]
fn a_pipeline_runs() {
    let mut reply = run("sort", json!({"paths": ["n.txt"], "reverse": true}));
    reply["then"] = json!([{"command": "head", "options": {"lines": 1}}]);
    let world = Mock::new([says(reply)]).world();
    world.write("n.txt", "a\nc\nb\n");
    assert_eq!(world.run(&["--yes", REQUEST]).stdout, "c\n");
}

#[test]
fn its_claims_about_risk_count_for_nothing() {
    assert_eq!(Mock::new([text("mkdir made")]).world().plan(REQUEST)["risk"], "write");
    let in_safe_mode = Mock::new([text("mkdir made")]).world().with(&[("OTERMINUS_POLICY_MODE", "safe")]);
    assert_stops(&in_safe_mode, 3, "safe");
    assert_stops(&Mock::new([text("rm -r made")]).world(), 3, "dangerous");
}

#[test]
fn its_command_text_has_no_shell_and_no_passthrough() {
    assert_eq!(World::new().plan("ls --group-directories-first")["decision"], "accepted");
    for line in ["ls --group-directories-first", "mkdir a; mkdir b", "ls > out", "touch $(whoami)"] {
        assert_stops(&Mock::new([text(line)]).world(), 3, "The model's command is refused");
    }
}

#[test]
fn a_value_is_never_read_as_syntax() {
    let plan = |reply: Value| Mock::new([says(reply)]).world().plan(REQUEST)["stages"].clone();
    assert_eq!(plan(run("touch", json!({"paths": ["a; b $(c)"]}))), json!([["touch", "a; b $(c)"]]));
    let grep = plan(run("grep", json!({"pattern": "--include=x", "paths": ["a"]})));
    assert!(matches!(grep[0][1].as_str(), Some("--" | "-e")), "{grep}");
}
