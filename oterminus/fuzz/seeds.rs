//! Each target's first inputs, made from the declarations.

use std::fs;
use std::path::Path;

use serde_json::{Map, json};

use crate::packs::COMMANDS;
use crate::plan::{Origin, Request, direct};
use crate::registry::Form;
use crate::scene::{self, CONTEXT};

fn plant(target: &str, inputs: impl Iterator<Item = impl AsRef<[u8]>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, input) in inputs.enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).unwrap();
    }
}

fn forms() -> impl Iterator<Item = &'static Form> {
    COMMANDS.iter().flat_map(|spec| spec.forms)
}

fn lines() -> impl Iterator<Item = &'static str> {
    forms().flat_map(|form| form.examples.iter().map(|it| it.line).chain(form.refusals.iter().copied()))
}

pub fn split() {
    plant("split", lines());
}

pub fn flags() {
    let each_flag = forms().flat_map(|form| {
        let line = form.examples.first().map_or(form.spec.name, |example| example.line);
        form.fields.iter().flat_map(|field| field.spellings).map(move |flag| format!("{line} {flag}"))
    });
    let lines = lines().map(String::from).chain(each_flag);
    plant("flags", lines.filter_map(|line| Some(shlex::split(&line)?.join("\0"))));
}

pub fn english() {
    let requests = || forms().flat_map(|form| form.examples).filter_map(|example| example.request);
    // A lexicon's words are compared by hash, which the fuzzer cannot follow.
    let words = forms().flat_map(|form| form.words).map(|word| word.to_string());
    let lexicon = include_str!("../plan/english/lexicon.txt").lines().map(String::from);
    plant("english", requests().map(String::from).chain(words).chain(lexicon));
}

/// Each example in our layout, and as the Python release's command text.
pub fn reply() {
    let replies = lines().flat_map(|line| {
        let stages = direct::read(&Request::Line(line.into()), Origin::Direct, &CONTEXT.site).map(|it| it.steps.into_iter().flatten().collect::<Vec<_>>());
        let stages = stages.unwrap_or_default().into_iter().map(|stage| {
            let typed = stage.write();
            let options = typed.arguments.iter().map(|it| {
                let value = it.value.as_ref().map_or(json!(true), |value| json!(value.to_string_lossy()));
                (it.field.name.into(), if it.field.many { json!([value]) } else { value })
            });
            let operation = Some(typed.form.id).filter(|id| !id.is_empty());
            json!({"command": typed.form.spec.name, "operation": operation, "options": options.collect::<Map<_, _>>()})
        });
        let ours = stages.map(|stage| json!({"run": stage, "then": []}));
        ours.chain([json!({"mode": "experimental", "command": line})])
    });
    let shorthands = forms().flat_map(|form| {
        let names = form.shorthands.iter().map(|it| it.name).chain(["expression"]);
        names.map(|name| json!({"command_family": form.spec.name, "arguments": {name: "1"}}))
    });
    let operations = forms().flat_map(|form| {
        let names = form.operations.iter().map(|(name, _)| name);
        names.map(|name| json!({"command_family": form.spec.name, "arguments": {"operation": name}}))
    });
    plant("reply", replies.chain(shorthands).chain(operations).map(|reply| reply.to_string()));
}

/// Each of the scene's runs, sealed and as if it had been killed.
pub fn journal() {
    scene::make_runs();
    let project = CONTEXT.site.cwd.to_str().unwrap();
    let entries = (1..=scene::RUNS).flat_map(|id| {
        let [before, seal] =
            scene::journal_files(id).map(|file| fs::read_to_string(file).unwrap().replace(project, "@"));
        [format!("{}{before}\0{seal}", char::from(id)), format!("{}{before}", char::from(id))]
    });
    plant("journal", entries);
}

/// A file of each format, and a condition.
pub fn rows() {
    let files = [
        "Report\n\nname,amount,date\n\"a, b\", \"$1,200.50\",03/14/2025\nc,(2e3),1 Mar 25\nTotal,5,\n",
        "sep=;\nname;amount\r\na;1.200,5 €\r\nb;1.200\r\n",
        r#"{"data": [{"a": {"b": 1.50, "c": null}, "ts": 1700000000}, {"a": "\u00e9\""}]}"#,
        "{\"level\":30,\"time\":\"2025-03-14T10:00:00.5+01:00\"}\n{\"level\":50}\n",
        "[2025-03-14 10:00:00,123] app.ERROR: failed\n  at x\n<34>Mar  4 10:00:00 box cron[1]: error: no\n",
        "10.0.0.1 - - [14/Mar/2025:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"a \\\"b\"\n",
        "1 >= 2h ago or \"2\" != 'it''s' or ~ a",
    ];
    plant("rows", files.into_iter());
}
