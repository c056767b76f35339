//! The JSON Schema of a reply. Servers skip the keywords that they lack without a word, so this
//! keeps to the few that all of them know.

use serde_json::{Map, Value as Json, json};

use super::entry;
use super::menu::Menu;
use super::parameter::Parameter;
use crate::plan::{MAX_STAGES, MAX_STEPS};
use crate::registry::{Form, Kind, Platform};

/// Without a bound, a small model repeats an item until its tokens run out.
const MAX_ITEMS: usize = 16;

pub fn plan(menu: &Menu) -> Json {
    let offered = |form| Parameter::offered(form, menu.platform);
    let mut first: Vec<Json> =
        menu.forms.iter().map(|form| stage(form, offered(form), menu.platform)).collect();
    let filters = menu.filters().map(|form| {
        let parameters = offered(form).into_iter().filter(|parameter| !parameter.is_piped());
        stage(form, parameters.collect(), menu.platform)
    });
    let filters: Vec<Json> = filters.collect();
    let mut properties = Map::from_iter([("run".into(), json!({"anyOf": first}))]);
    if !filters.is_empty() {
        let then = json!({"type": "array", "items": {"anyOf": filters}, "maxItems": MAX_STAGES - 1});
        properties.insert("then".into(), then);
    }
    let step = object(properties.clone(), &["run"]);
    // A server holds the model to the order of the keys, and this one sorts last.
    properties
        .insert("thereafter".into(), json!({"type": "array", "items": step, "maxItems": MAX_STEPS - 1}));
    first.push(json!({"type": "null"}));
    properties.insert("run".into(), json!({"anyOf": first}));
    object(properties, &["run"])
}

fn stage(form: &Form, parameters: Vec<Parameter>, platform: Platform) -> Json {
    let required: Vec<_> = parameters.iter().filter(|it| it.is_required()).map(|it| it.name()).collect();
    // Ollama turns a schema into a grammar, cuts that at four times the schema's length, and then
    // crashes on it. An option's rules are longer than that unless it has a description.
    let described = |parameter: &Parameter| {
        let mut value = value(*parameter);
        value["description"] = entry::option(*parameter, form, platform).into();
        (parameter.name().into(), value)
    };
    let options = parameters.iter().map(described).collect();
    let mut properties = Map::from_iter([("command".into(), json!({"enum": [form.spec.name]}))]);
    let mut keys = vec!["command"];
    if !form.id.is_empty() {
        properties.insert("operation".into(), json!({"enum": [form.id]}));
        keys.push("operation");
    }
    if !parameters.is_empty() {
        properties.insert("options".into(), object(options, &required));
        keys.push("options");
    }
    object(properties, &keys)
}

fn value(parameter: Parameter) -> Json {
    let one = match parameter.kind() {
        None => return json!({"type": "boolean"}),
        Some(Kind::Number) => json!({"type": "integer"}),
        Some(Kind::Choice) => json!({"enum": parameter.choices()}),
        Some(_) => json!({"type": "string"}),
    };
    match parameter.is_list() {
        true => json!({"type": "array", "items": one, "minItems": 1, "maxItems": MAX_ITEMS}),
        false => one,
    }
}

pub fn object(properties: Map<String, Json>, required: &[&str]) -> Json {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
