//! The home and project that the targets plan in. `.ci/fuzz` makes their folder and removes it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::context::Context;
use crate::plan::{self, Request};
use crate::registry::{Platform, Site};
use crate::settings::{self, Settings, Source};
use crate::undo::{Ending, Journal, Store};
use crate::validate::validate;

const FILES: &str =
    "README.md,notes.txt,todo.txt,my notes.txt,app.log,sales.csv,src/main.rs,docs/guide.md,-n";

pub static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap().keep().canonicalize().unwrap();
    let cwd = home.join("project");
    for name in FILES.split(',') {
        let path = cwd.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    let mut settings = Settings::default();
    for (key, value) in [("policy_mode", "dangerous"), ("allow_dangerous", "true")] {
        settings.apply_text(settings::setting(key).unwrap(), value, Source::Environment).unwrap();
    }
    Context::new(Site::new(cwd, home, Platform::Linux), settings)
});

pub const RUNS: u8 = 5;

/// Journals some changes, each made by hand as its program would.
pub fn make_runs() {
    let at = |name: &str| CONTEXT.site.cwd.join(name);
    let runs: [(&str, &dyn Fn() -> io::Result<()>); RUNS as usize] = [
        ("cp README.md notes.txt", &|| fs::copy(at("README.md"), at("notes.txt")).map(drop)),
        ("mv src lib", &|| fs::rename(at("src"), at("lib"))),
        ("rm -r docs", &|| fs::remove_dir_all(at("docs"))),
        ("mkdir -p new/deep", &|| fs::create_dir_all(at("new/deep/stray"))),
        ("chmod 700 app.log", &|| fs::set_permissions(at("app.log"), Permissions::from_mode(0o700))),
    ];
    for (line, change) in runs {
        let proposal = plan::plan(&Request::Line(line.into()), &CONTEXT, None).ok().unwrap();
        let plan = validate(proposal, &CONTEXT).ok().unwrap();
        let mut journal = Journal::new(&plan, &CONTEXT);
        journal.begin(plan.steps[0].effects.changes.iter()).unwrap();
        change().unwrap();
        journal.seal(Ending::Tidy).unwrap();
        assert!(journal.close().is_some());
    }
}

pub fn journal_files(id: u8) -> [PathBuf; 2] {
    let entry = Store::new(&CONTEXT.site.home).path().join(id.to_string());
    ["before.jsonl", "after.jsonl"].map(|name| entry.join(name))
}
