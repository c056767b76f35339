//! Models that think or chat before they answer.

use serde_json::{Value, json};

use crate::mock::*;

const COMPATIBLE: [(&str, &str); 1] = [("OTERMINUS_PLANNER", "openai")];

fn pwd() -> Value {
    run("pwd", json!({}))
}

fn draft() -> Value {
    run("mkdir", json!({"paths": ["made"]}))
}

fn completion(message: Value, reason: &str) -> Answer {
    http(200, json!({"choices": [{"message": message, "finish_reason": reason}]}))
}

#[test]
fn the_plan_is_found_beside_thoughts_and_prose_at_the_first_try() {
    let (plan, draft) = (pwd(), draft());
    for message in [
        json!({"content": format!("<think>Is it {draft}? No.</think>\n\n{plan}")}),
        json!({"content": format!("Is it {draft}? No.\n</think>\n{plan}")}),
        json!({"content": format!("For {{this}}, run:\n```json\n{plan:#}\n```\nIt prints the folder.")}),
        json!({"content": plan.to_string(), "reasoning_content": draft.to_string()}),
        json!({"content": "", "reasoning_content": plan.to_string()}),
        json!({"content": null, "reasoning": format!("Not {draft}, nor {{\"run\": …}}. So:\n{plan}\n")}),
        json!({"content": "\n", "thinking": plan.to_string()}),
    ] {
        let ollama = http(200, json!({"message": message, "done": true, "done_reason": "stop"}));
        for (planner, answer) in [("openai", completion(message.clone(), "stop")), ("ollama", ollama)] {
            let mock = Mock::new([answer]);
            let plan = mock.world().with(&[("OTERMINUS_PLANNER", planner)]).plan(REQUEST);
            assert_eq!((&plan["stages"], mock.chats().len()), (&json!([["pwd"]]), 1), "{message}");
        }
    }
}

#[test]
fn a_draft_among_thoughts_is_no_plan() {
    let musing = json!({"content": "", "reasoning_content": format!("{} would be wrong.", draft())});
    assert_stops(
        &Mock::new([completion(musing, "stop")]).world().with(&COMPATIBLE),
        2,
        "not one JSON object",
    );
    let cut = json!({"content": null, "reasoning_content": draft().to_string()});
    assert_stops(&Mock::new([completion(cut, "length")]).world().with(&COMPATIBLE), 2, "cut off");
}

#[test]
fn a_compatible_server_is_told_not_to_think_unless_it_objects() {
    let mock = Mock::new([http(400, json!({"error": "unknown field"})), completes(pwd(), "stop")]);
    assert_eq!(mock.world().with(&COMPATIBLE).plan(REQUEST)["stages"], json!([["pwd"]]));
    let hints = |chat: &Call| json!([chat.body["reasoning_effort"], chat.body["chat_template_kwargs"]]);
    let sent: Vec<Value> = mock.chats().iter().map(hints).collect();
    assert_eq!(sent, [json!(["none", {"enable_thinking": false}]), json!([null, null])]);
}
