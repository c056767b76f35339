//! A real server, which `.ci/ollama` starts. Its model is too small to be right often, so these
//! tests judge the protocol and not the plans.

use std::env::var;

use crate::mock::said;
use crate::support::World;

const REQUESTS: [&str; 6] = [
    "show the last 3 lines of notes.txt",
    "list files bigger than 2 MB",
    "what branch am I on",
    "does localhost answer a ping",
    "put the docs folder in a tarball called docs.tar.gz",
    "write me a poem about autumn",
];
/// How a refusal starts when the server answered and the model was at fault.
const MODELS_FAULTS: [&str; 3] =
    ["The model found no", "The model's reply is not a plan", "The model's reply was cut"];
/// Faults that the schema rules out.
const SCHEMA_FAULTS: [&str; 5] =
    ["not one JSON object", "not a curated command", "has no option", "has no operation", "unknown field"];

fn world(planner: &str) -> World {
    let given = |name| var(name).unwrap_or_else(|_| panic!("set {name}, as .ci/ollama does"));
    let world = World::new().with(&[
        ("OLLAMA_HOST", &given("OTERMINUS_TEST_HOST")),
        ("OTERMINUS_MODEL", &given("OTERMINUS_TEST_MODEL")),
        ("OTERMINUS_PLANNER", planner),
        ("OTERMINUS_MODEL_TIMEOUT_SECONDS", "600"),
    ]);
    world.write("notes.txt", "a\nb\n");
    world.write("docs/guide.md", "");
    world
}

fn each_reply_is_a_plan_or_a_clear_refusal(planner: &str, requests: &[&str]) {
    let world = world(planner);
    let mut plans = 0;
    for request in requests {
        let plan = world.plan(request);
        let reasons = said(&plan["reasons"]);
        println!("{request}: {} {} {reasons}", plan["decision"], plan["stages"]);
        assert_eq!(plan["origin"], "model");
        assert!(!SCHEMA_FAULTS.iter().any(|fault| reasons.contains(fault)), "the schema was not applied");
        match plan["decision"].as_str().unwrap() {
            "accepted" => plans += 1,
            "rejected" => assert!(!reasons.is_empty()),
            _ => assert!(MODELS_FAULTS.iter().any(|fault| reasons.starts_with(fault)), "the call failed"),
        }
    }
    assert!(plans > 0, "no reply became a plan");
}

#[test]
#[ignore = "needs a real server"]
fn ollama_takes_the_schema() {
    each_reply_is_a_plan_or_a_clear_refusal("ollama", &REQUESTS);
}

#[test]
#[ignore = "needs a real server"]
fn the_compatible_api_takes_the_schema() {
    each_reply_is_a_plan_or_a_clear_refusal("openai", &REQUESTS[..3]);
}

#[test]
#[ignore = "needs a real server"]
fn ollama_lists_its_model_and_names_a_missing_one() {
    let world = world("ollama");
    assert!(world.run(&["models"]).stdout.contains("selected"));
    let ran = world.run(&["models", "test", "absent"]);
    assert!(ran.code == 1 && ran.stderr.contains("ollama pull absent"), "{ran:?}");
}
