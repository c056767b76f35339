//! The fixture format, which is the Python release's with `files` added.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, PathBuf};

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value as Json};

use crate::registry::{Platform, Risk, Value, choice};

choice! {
    pub enum Mode { Structured = "structured", Experimental = "experimental" }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    pub user_input: String,
    /// What the folder holds at the start: each file's path and text.
    #[serde(default)]
    pub files: BTreeMap<PathBuf, String>,
    /// What a model would reply.
    pub planner_proposal: Option<Map<String, Json>>,
    #[serde(default, deserialize_with = "word")]
    pub platform_id: Option<Platform>,
    #[serde(rename = "optional_notes")]
    _notes: Option<de::IgnoredAny>,
    #[serde(default, deserialize_with = "word")]
    pub expected_mode: Option<Mode>,
    pub expected_command_family: Option<String>,
    #[serde(default, deserialize_with = "word")]
    pub expected_risk_level: Option<Risk>,
    pub expected_acceptance: Option<bool>,
    pub expected_rendered_command: Option<String>,
    pub expected_argv: Option<Vec<String>>,
    pub expected_planner_error_contains: Option<String>,
    pub expected_ambiguity_detected: Option<bool>,
    pub expected_ambiguity_reason_contains: Option<String>,
    pub expected_ambiguity_safe_options: Option<Vec<String>>,
}

fn word<'de, T: Value, D: Deserializer<'de>>(json: D) -> Result<Option<T>, D::Error> {
    let parse = |word: String| {
        T::parse(word.as_ref()).ok_or_else(|| de::Error::custom(format!("\"{word}\" is not {}", T::EXPECTS)))
    };
    Option::deserialize(json)?.map(parse).transpose()
}

impl Case {
    /// A field that is wrong in the light of the others, and why.
    fn flaw(&self) -> Option<(&'static str, &'static str)> {
        let has_no_plan =
            self.expected_planner_error_contains.is_some() || self.expected_ambiguity_detected == Some(true);
        let needed = "it is required, unless the case expects a planner error or ambiguity";
        let is_inside = |path: &PathBuf| {
            path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
        };
        let flaws = [
            (!self.files.keys().all(is_inside), "files", "each path must be relative, with no `.` or `..`"),
            (self.id.trim().is_empty(), "id", "it is empty"),
            (self.user_input.trim().is_empty(), "user_input", "it is empty"),
            (self.expected_mode.is_none() && !has_no_plan, "expected_mode", needed),
            (self.expected_risk_level.is_none() && !has_no_plan, "expected_risk_level", needed),
            (self.expected_acceptance.is_none() && !has_no_plan, "expected_acceptance", needed),
        ];
        flaws.into_iter().find(|(is_flawed, ..)| *is_flawed).map(|(_, field, why)| (field, why))
    }
}

pub struct Fixture {
    pub name: String,
    pub cases: Vec<Case>,
}

/// Reads files from their names and texts. Each fault names its file, case and field.
pub fn parse(files: &[(String, String)]) -> Result<Vec<Fixture>, Vec<String>> {
    let (mut fixtures, mut faults) = (Vec::new(), Vec::new());
    let mut owners = HashMap::new();
    for (name, text) in files {
        let items: Vec<Json> = match serde_json::from_str(text) {
            Ok(Json::Array(items)) if !items.is_empty() => items,
            Ok(_) => {
                faults.push(format!("{name}: it must be a JSON array of one case or more."));
                continue;
            }
            Err(error) => {
                faults.push(format!("{name}: it is not valid JSON: {error}."));
                continue;
            }
        };
        let mut cases = Vec::new();
        for (number, item) in (1..).zip(items) {
            let id = item["id"].as_str().map(|id| format!(" ({id})")).unwrap_or_default();
            let case = read(item).and_then(|case| match owners.insert(case.id.clone(), name) {
                Some(owner) => Err(format!("field `id`: a case in {owner} has it already")),
                None => Ok(case),
            });
            match case {
                Ok(case) => cases.push(case),
                Err(fault) => faults.push(format!("{name}: case {number}{id}: {fault}.")),
            }
        }
        fixtures.push(Fixture { name: name.clone(), cases });
    }
    if faults.is_empty() { Ok(fixtures) } else { Err(faults) }
}

fn read(item: Json) -> Result<Case, String> {
    if !item.is_object() {
        return Err("it must be an object".into());
    }
    let case: Case =
        serde_path_to_error::deserialize(item).map_err(|error| match error.path().iter().next() {
            Some(_) => format!("field `{}`: {}", error.path(), error.inner()),
            None => error.inner().to_string(),
        })?;
    case.flaw().map_or(Ok(case), |(field, why)| Err(format!("field `{field}`: {why}")))
}
