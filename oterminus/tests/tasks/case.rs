//! A case, and the files that hold them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rexpect::reader::Regex;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Result;
use crate::answer::Answer;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    #[serde(skip)]
    pub file: String,
    #[serde(default, rename = "in")]
    pub folder: PathBuf,
    pub setup: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub say: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub change: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub answer: Vec<Answer>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub plan: Vec<Shape>,
    #[serde(default)]
    pub decline: bool,
}

impl Case {
    pub fn kind(&self) -> &str {
        self.id.rsplit_once('-').map_or(&self.id, |(kind, _)| kind)
    }

    fn parse(line: &str) -> Result<Self> {
        let case: Self = serde_json::from_str(line)?;
        let expects =
            [!case.change.is_empty() || !case.answer.is_empty(), !case.plan.is_empty(), case.decline];
        if case.say.is_empty() || expects.into_iter().filter(|&given| given).count() != 1 {
            return Err("a case needs `say`, and one of `change` or `answer`, `plan`, and `decline`".into());
        }
        Ok(case)
    }
}

/// What a plan must look like, where its output depends on the machine.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    #[serde(deserialize_with = "one_or_more")]
    programs: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    then: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    words: Vec<String>,
    #[serde(default)]
    has: Patterns,
    #[serde(default)]
    lacks: Patterns,
}

impl Shape {
    pub fn check(&self) -> Result<()> {
        self.has.check().and(self.lacks.check())
    }

    pub fn fits(&self, stages: &[Vec<String>]) -> bool {
        let Some((first, rest)) = stages.split_first() else { return false };
        let starts =
            |stage: &[String], known: &[String]| stage.first().is_some_and(|name| known.contains(name));
        let line = stages.iter().map(|stage| stage.join(" ")).collect::<Vec<_>>().join(" | ");
        starts(first, &self.programs)
            && rest.iter().all(|stage| starts(stage, &self.then))
            && self.words.iter().all(|word| stages.iter().any(|stage| stage.contains(word)))
            && self.has.first_absent(&line).is_none()
            && self.lacks.first_present(&line).is_none()
    }
}

/// Regular expressions in which `^` and `$` match at each line.
#[derive(Default)]
pub struct Patterns(Vec<String>);

impl Patterns {
    pub fn first_absent(&self, text: &str) -> Option<&String> {
        self.0.iter().find(|pattern| !Self::finds(pattern, text))
    }

    pub fn first_present(&self, text: &str) -> Option<&String> {
        self.0.iter().find(|pattern| Self::finds(pattern, text))
    }

    pub fn check(&self) -> Result<()> {
        Ok(self.0.iter().try_for_each(|pattern| Regex::new(pattern).map(drop))?)
    }

    // Compiled on use, or the quick share would pay for every case's patterns.
    fn finds(pattern: &str, text: &str) -> bool {
        Regex::new(&format!("(?m){pattern}")).unwrap_or_else(|error| panic!("{error}")).is_match(text)
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        one_or_more(input).map(Self)
    }
}

fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> std::result::Result<Vec<T>, D::Error> {
    let value = Value::deserialize(input)?;
    let list = if value.is_array() { value } else { Value::Array(vec![value]) };
    serde_json::from_value(list).map_err(Error::custom)
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("evals/tasks")
}

/// The cases in these files, or with none given, in all of the project's.
pub fn load(files: &[PathBuf]) -> Result<Vec<Case>> {
    let mut files = files.to_vec();
    if files.is_empty() {
        files = fs::read_dir(folder())?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
        files.sort();
    }
    let (mut cases, mut ids) = (Vec::new(), HashSet::new());
    for path in files {
        let file = path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap_or(&path).display().to_string();
        let text = fs::read_to_string(&path).map_err(|error| format!("{file}: {error}"))?;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let case = Case::parse(line).map_err(|error| format!("{file}:{number}: {error}"))?;
            if !ids.insert(case.id.clone()) {
                return Err(format!("{file}:{number}: the id {} is taken", case.id).into());
            }
            cases.push(Case { file: file.clone(), ..case });
        }
    }
    Ok(cases)
}

pub fn quick_share(mut cases: Vec<Case>) -> Result<Vec<Case>> {
    let list = fs::read_to_string(folder().join("quick.txt"))?;
    let ids: Vec<_> =
        list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect();
    if let Some(id) = ids.iter().find(|id| cases.iter().all(|case| case.id != **id)) {
        return Err(format!("quick.txt lists {id}, which is no case").into());
    }
    cases.retain(|case| ids.contains(&&*case.id));
    Ok(cases)
}
