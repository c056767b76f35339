//! Regression cases, run through the real planners and validator. Nothing is started or contacted.

mod case;
mod compare;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value as Json;

use self::case::FormatError;
pub use self::case::{Case, Fixture};
use crate::assess::assess;
use crate::context::Context;
use crate::plan::model::{self, Model};
use crate::plan::{Plan, Request};
use crate::registry::{Platform, Site};
use crate::settings::{Planner, Sandbox, Settings, file};
use crate::text;

const PACKAGED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Why a file or a folder gives no fixtures.
#[derive(Debug, thiserror::Error)]
pub enum FixtureError {
    #[error("{path}: {}.", text::cause(.cause))]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: it holds no .json file.")]
    EmptyFolder(PathBuf),
    #[error("{0}: it is not UTF-8 text. Save it as UTF-8.")]
    NotText(PathBuf),
    #[error(transparent)]
    Format(FormatError),
}

/// The fixtures, or every fault in them.
pub type Loaded = Result<Vec<Fixture>, Vec<FixtureError>>;

pub fn packaged() -> Loaded {
    parse(&PACKAGED.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect::<Vec<_>>())
}

pub fn in_folder(folder: &Path) -> Loaded {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|cause| vec![FixtureError::Unreadable { path: folder.into(), cause }])?;
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case("json")) && !is_hidden(path)
    });
    paths.sort();
    if paths.is_empty() { Err(vec![FixtureError::EmptyFolder(folder.into())]) } else { in_files(&paths) }
}

pub fn in_files(paths: &[PathBuf]) -> Loaded {
    let read = |path: &PathBuf| match file::read_text(path, MAX_FILE_BYTES) {
        Ok((text, false)) => Ok((path.display().to_string(), text)),
        Ok((_, true)) => Err(vec![FixtureError::NotText(path.clone())]),
        Err(cause) => Err(vec![FixtureError::Unreadable { path: path.clone(), cause }]),
    };
    parse(&paths.iter().map(read).collect::<Result<Vec<_>, _>>()?)
}

fn parse(files: &[(String, String)]) -> Loaded {
    case::parse(files).map_err(|faults| faults.into_iter().map(FixtureError::Format).collect())
}

/// A model that always gives the same reply.
struct Canned(String);

impl Model for Canned {
    fn plan(&self, _request: &str, context: &Context) -> Plan {
        Ok(model::read(self.0.as_bytes(), &context.site)?)
    }
}

/// How the outcome differs from what the case expects. It runs in a new folder of its own.
pub fn run(case: &Case) -> io::Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let base = folder.path().canonicalize()?;
    let (home, cwd) = (base.join("home"), base.join("work"));
    fs::create_dir(&home)?;
    fs::create_dir(&cwd)?;
    for (name, text) in &case.files {
        let path = cwd.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&cwd))?;
        fs::write(path, text)?;
    }
    // The default is fixed, so that a case means the same on every machine.
    let site = Site::new(cwd, home, case.platform_id.unwrap_or(Platform::Linux));
    let model = case.planner_proposal.clone().map(|reply| Canned(Json::Object(reply).to_string()));
    let mut settings = Settings::default();
    settings.sandbox = Sandbox::Off;
    settings.planner = if model.is_some() { Planner::Ollama } else { Planner::Builtin };

    let context = Context::new(site, settings);
    let request = Request::Line(case.user_input.clone());
    let verdict = assess(&request, &context, model.as_ref().map(|model| model as &dyn Model));
    Ok(compare::differences(case, &verdict, &context.site.home.to_string_lossy()))
}

#[cfg(test)]
mod tests {
    use crate::packs;
    use crate::registry::{Risk, Trait};

    #[test]
    fn every_capability_has_an_accepted_case_and_a_refused_one() {
        let cases: Vec<_> = super::packaged().unwrap().into_iter().flat_map(|file| file.cases).collect();
        let covers = |capability: &str, accepted: bool| {
            let cases = cases.iter().filter(|case| case.expected_acceptance == Some(accepted));
            let names = cases.filter_map(|case| {
                case.expected_command_family.as_deref().or(case.user_input.split(' ').next())
            });
            names.filter_map(packs::command).any(|spec| spec.capability.id == capability)
        };
        for spec in packs::COMMANDS.iter() {
            let id = spec.capability.id;
            assert!(covers(id, false), "evals/cases has no refused case for {id}");
            // The evals' policy accepts nothing dangerous, and their scene has nothing to stop.
            let can_be_accepted =
                spec.forms.iter().any(|form| form.risk != Risk::Dangerous && !form.has(Trait::Irreversible));
            assert!(!can_be_accepted || covers(id, true), "evals/cases has no accepted case for {id}");
        }
    }
}
