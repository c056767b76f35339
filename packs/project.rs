use std::fs;
use std::path::{Path, PathBuf};

use super::*;

#[derive(Pack)]
#[pack(id = "project", disabled_in(beginner, safe))]
pub struct Project;

/// Run a project's own tests, linter, format check or docs build.
#[derive(Capability)]
#[capability(id = "project_health", label = "Project health", pack = Project)]
pub struct ProjectChecks;

choice! {
    pub enum Check {
        Test = "run_tests" | "test",
        Lint = "lint_check" | "lint",
        Format = "format_check",
        Docs = "build_docs",
    }
}

/// Run one standard check of the Cargo, npm, Poetry or uv project that you are in.
#[derive(Command)]
#[command(name = "project_health", capability = ProjectChecks, risk = write, maturity = structured)]
#[command(direct = false, project_code, custom)]
#[phrase("run|execute|rerun|kick_off .. test|pytest", operation = "run_tests")]
#[phrase("test pass|passing|green", operation = "run_tests")]
#[phrase("lint|linter|clippy|ruff_check|eslint", operation = "lint_check")]
#[phrase("check|verify, format|formatting|formatted", operation = "format_check")]
#[phrase("build|generate, docs|documentation, !folder, !in, !^ move, !^ copy", operation = "build_docs")]
#[words("run check project repo code suite unit whole error problem source")]
#[example("run the tests", "project_health run_tests")]
#[refuses("project_health run_tests", "cargo test", "poetry run pytest")]
#[note(
    "It runs the project's own code, which can do anything that you can. It cannot be typed as a command, \
     sandboxed or undone."
)]
pub struct ProjectHealth {
    /// Which check.
    #[operand]
    operation: Check,
}

/// The file that marks each kind of project, and its command for each `Check` in order.
const TOOLS: [(&str, [&str; 4]); 4] = [
    ("Cargo.toml", ["cargo test", "cargo clippy --all-targets", "cargo fmt --check", "cargo doc --no-deps"]),
    (
        "uv.lock",
        ["uv run pytest", "uv run ruff check .", "uv run ruff format --check .", "uv run mkdocs build"],
    ),
    (
        "poetry.lock",
        [
            "poetry run pytest",
            "poetry run ruff check .",
            "poetry run ruff format --check .",
            "poetry run mkdocs build",
        ],
    ),
    ("package.json", ["npm test", "npm run lint", "npm run format:check", "npm run docs"]),
];

/// The nearest folder that holds a project, and that project's commands.
fn project(cwd: &Path) -> Option<(&Path, [&'static str; 4])> {
    cwd.ancestors().find_map(|folder| {
        // A Python project that has no lock file yet names its tool in a table.
        let pyproject = Some(folder.join("pyproject.toml")).filter(|file| file.is_file());
        let pyproject = pyproject.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        let declared = |file: &str| {
            file.strip_suffix(".lock").is_some_and(|tool| pyproject.contains(&format!("[tool.{tool}")))
        };
        let (_, commands) = TOOLS.iter().find(|(file, _)| folder.join(file).is_file() || declared(file))?;
        Some((folder, *commands))
    })
}

impl Rules for ProjectHealth {
    fn adapt(&self, site: &Site, _argv: Vec<OsString>) -> Result<Vec<OsString>, String> {
        let line = match project(&site.cwd) {
            _ if self.operation == Check::Docs && site.exists("website/package.json") => {
                "npm --prefix website run build"
            }
            Some((_, commands)) => commands[self.operation as usize],
            None => return Err("No Cargo, npm, Poetry or uv project is in this folder or above it.".into()),
        };
        Ok(line.split(' ').map(OsString::from).collect())
    }

    fn reads(&self, site: &Site) -> Vec<PathBuf> {
        vec![project(&site.cwd).map_or(site.cwd.as_path(), |(folder, _)| folder).into()]
    }
}
