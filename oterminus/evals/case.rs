//! The fixture format, which is the Python release's with `files` added.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, PathBuf};

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value as Json};

use crate::registry::{Platform, Risk, Value, choice};

choice! {
    /// Whether a plan's commands are fully typed, or experimental.
    pub enum ProposalMode { Structured = "structured", Experimental = "experimental" }
}

/// One request, the folder that it is made in, and what must become of it.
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
    pub expected_mode: Option<ProposalMode>,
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
    /// The first field that is wrong in the light of the others.
    fn flaw(&self) -> Option<CaseError> {
        let has_no_plan =
            self.expected_planner_error_contains.is_some() || self.expected_ambiguity_detected == Some(true);
        let is_inside = |path: &PathBuf| {
            path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
        };
        let flaws = [
            (!self.files.keys().all(is_inside), CaseError::PathOutside),
            (self.id.trim().is_empty(), CaseError::Empty("id")),
            (self.user_input.trim().is_empty(), CaseError::Empty("user_input")),
            (self.expected_mode.is_none() && !has_no_plan, CaseError::Missing("expected_mode")),
            (self.expected_risk_level.is_none() && !has_no_plan, CaseError::Missing("expected_risk_level")),
            (self.expected_acceptance.is_none() && !has_no_plan, CaseError::Missing("expected_acceptance")),
        ];
        flaws.into_iter().find_map(|(is_flawed, flaw)| is_flawed.then_some(flaw))
    }
}

/// The cases of one file.
pub struct Fixture {
    pub name: String,
    pub cases: Vec<Case>,
}

/// What is wrong with one case.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("it must be an object")]
    NotAnObject,
    #[error(transparent)]
    Shape(serde_json::Error),
    #[error("field `{field}`: {cause}")]
    BadField { field: serde_path_to_error::Path, cause: serde_json::Error },
    #[error("field `files`: each path must be relative, with no `.` or `..`")]
    PathOutside,
    #[error("field `{0}`: it is empty")]
    Empty(&'static str),
    #[error("field `{0}`: it is required, unless the case expects a planner error or ambiguity")]
    Missing(&'static str),
    #[error("field `id`: a case in {owner} has it already")]
    IdTaken { owner: String },
}

/// Where a fixture's text departs from the format.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("{name}: it is not valid JSON: {cause}.")]
    NotJson { name: String, cause: serde_json::Error },
    #[error("{name}: it must be a JSON array of one case or more.")]
    NoCases { name: String },
    #[error("{name}: case {number}{}: {cause}.", .id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default())]
    BadCase { name: String, number: usize, id: Option<String>, cause: CaseError },
}

/// Reads files from their names and texts. Each fault names its file, case and field.
pub fn parse(files: &[(String, String)]) -> Result<Vec<Fixture>, Vec<FormatError>> {
    let (mut fixtures, mut faults) = (Vec::new(), Vec::new());
    let mut owners = HashMap::new();
    for (name, text) in files {
        let items: Vec<Json> = match serde_json::from_str(text) {
            Ok(Json::Array(items)) if !items.is_empty() => items,
            Ok(_) => {
                faults.push(FormatError::NoCases { name: name.clone() });
                continue;
            }
            Err(cause) => {
                faults.push(FormatError::NotJson { name: name.clone(), cause });
                continue;
            }
        };
        let mut cases = Vec::new();
        for (number, item) in (1..).zip(items) {
            let id = item["id"].as_str().map(String::from);
            let case = read(item).and_then(|case| match owners.insert(case.id.clone(), name) {
                Some(owner) => Err(CaseError::IdTaken { owner: owner.clone() }),
                None => Ok(case),
            });
            match case {
                Ok(case) => cases.push(case),
                Err(cause) => faults.push(FormatError::BadCase { name: name.clone(), number, id, cause }),
            }
        }
        fixtures.push(Fixture { name: name.clone(), cases });
    }
    if faults.is_empty() { Ok(fixtures) } else { Err(faults) }
}

fn read(item: Json) -> Result<Case, CaseError> {
    if !item.is_object() {
        return Err(CaseError::NotAnObject);
    }
    let case: Case =
        serde_path_to_error::deserialize(item).map_err(|error| match error.path().iter().next() {
            Some(_) => CaseError::BadField { field: error.path().clone(), cause: error.into_inner() },
            None => CaseError::Shape(error.into_inner()),
        })?;
    case.flaw().map_or(Ok(case), Err)
}
