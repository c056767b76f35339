//! Each part of the planner by itself. A table's row is some words, `=>`, and what the part makes of them.

mod declines;
mod meanings;
mod plans;
mod wording;

use std::fs;

use tempfile::TempDir;

use super::sentence::Sentence;
use super::tokens::{self, Token};
use crate::context::Context;
use crate::meaning::Referents;
use crate::plan::Proposal;
use crate::registry::{Platform, Site};
use crate::settings::Settings;

const FILES: [(&str, &str); 12] = [
    ("a.txt", "a\n"),
    ("b.txt", "b\n"),
    ("notes.txt", "the consumer is slow\n"),
    ("Cargo.toml", "[package]\n"),
    ("access.log", "10.0.0.1 - - GET /\n10.0.0.2 - - GET /a\n"),
    ("stock.csv", "part,amount\nnail,30\nbolt,4\n"),
    ("thesis.pdf", ""),
    ("cat.jpeg", ""),
    ("dog.jpeg", ""),
    ("www/index.html", ""),
    ("docs/guide.md", ""),
    ("backup/old.md", ""),
];

struct Scene {
    _folder: TempDir,
    context: Context,
}

impl Scene {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let cwd = home.join("project");
        for (name, content) in FILES {
            fs::create_dir_all(cwd.join(name).parent().unwrap()).unwrap();
            fs::write(cwd.join(name), content).unwrap();
        }
        Self {
            _folder: folder,
            context: Context::new(Site::new(cwd, home, Platform::Linux), Settings::default()),
        }
    }

    fn tokens(&self, request: &str) -> Vec<Token> {
        tokens::split(request, |word| self.context.site.exists(word))
    }
}

#[track_caller]
fn check(table: &str, read: impl Fn(&Scene, &str) -> String) {
    let scene = Scene::new();
    let wrong = table.lines().map(str::trim).filter(|row| !row.is_empty()).filter_map(|row| {
        let (request, expected) = row.split_once(" => ").unwrap();
        let found = read(&scene, request);
        (found != expected).then(|| format!("\n- {row}\n+ {request} => {found}"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[track_caller]
fn check_sentences(table: &str, read: impl Fn(&Sentence) -> String) {
    check(table, |scene, request| {
        read(&Sentence::new(&scene.tokens(request), &scene.context.site, &Referents::default()))
    });
}

fn line(proposal: &Proposal) -> String {
    let steps = proposal.steps.iter().map(|stages| {
        let stages = stages.iter().map(|stage| {
            let typed = stage.write();
            let words = typed.words(Platform::Linux).into_iter().map(|word| word.into_string().unwrap());
            joined([typed.form.title()].into_iter().chain(words), " ")
        });
        joined(stages, " | ")
    });
    joined(steps, " --then ")
}

/// `no` if there are none.
fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().reduce(|all, next| all + separator + &next).unwrap_or("no".into())
}
