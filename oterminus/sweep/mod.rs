//! Tests that sweep the whole registry, so that a new command is covered by being declared.

mod examples;
mod round_trip;
mod sentences;

use std::fs;

use tempfile::TempDir;

use crate::assess::{Verdict, assess};
use crate::builtin::Trash;
use crate::context::Context;
use crate::git::GitError;
use crate::packs;
use crate::plan::Request;
use crate::registry::{Form, Platform, Risk, Site};
use crate::settings::{Sandbox, Settings};
use crate::validate::{self, Refusal};

/// A home and a project that hold what the examples name. Nothing is ever run in them.
struct Scene {
    _folder: TempDir,
    context: Context,
}

impl Scene {
    fn new(platform: Platform) -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let cwd = home.join("project");
        for folder in ["src", "docs", "out"] {
            fs::create_dir_all(cwd.join(folder)).unwrap();
        }
        let files = "notes.txt todo.txt app.log run.sh src/main.rs src/help.txt old.log.gz Cargo.toml";
        files.split(' ').for_each(|file| fs::write(cwd.join(file), "text\n").unwrap());
        fs::write(cwd.join("package.json"), "{}\n").unwrap();
        fs::write(cwd.join("data.csv"), "name,size\nb,20\n").unwrap();
        std::os::unix::fs::symlink("notes.txt", cwd.join("latest")).unwrap();
        let create = |name| fs::File::create(cwd.join(name)).unwrap();
        let mut tar =
            tar::Builder::new(flate2::write::GzEncoder::new(create("old.tar.gz"), Default::default()));
        tar.append_path_with_name(cwd.join("todo.txt"), "a.txt").unwrap();
        tar.into_inner().unwrap().finish().unwrap();
        fs::copy(cwd.join("old.tar.gz"), cwd.join("old.tar.zst")).unwrap();
        let mut zip = zip::ZipWriter::new(create("old.zip"));
        zip.start_file("a.txt", zip::write::SimpleFileOptions::default()).unwrap();
        zip.finish().unwrap();

        let site = Site::new(cwd, home, platform);
        let (trash, now) = (Trash::home(&site), jiff::ZonedDateTime::now());
        let entry = trash.files().join("rubbish");
        trash.prepare().unwrap();
        fs::write(&entry, "text\n").unwrap();
        let record = Trash::record(&entry, &site.cwd.join("rubbish"), &site.home, &now);
        fs::write(Trash::record_of(&entry), record).unwrap();

        // The loosest policy, so that a refusal is the declaration's own.
        let mut settings = Settings::default();
        (settings.policy_mode, settings.allow_dangerous, settings.sandbox) =
            (Risk::Dangerous, true, Sandbox::Off);
        Self { _folder: folder, context: Context::new(site, settings) }
    }

    /// The command that a request is accepted as, or why it is not.
    fn line(&self, request: &str) -> Result<String, String> {
        match assess(&Request::Line(request.into()), &self.context, None) {
            Verdict::Accepted(plan) => Ok(plan.line()),
            Verdict::Refused(_, refusal) if lacks_only_its_subject(&refusal) => {
                Ok(validate::line(&refusal.steps))
            }
            verdict => Err(verdict.reasons().join(" ")),
        }
    }
}

/// The scene has no repository, and runs no process. The real binary is tested with both.
fn lacks_only_its_subject(refusal: &Refusal) -> bool {
    matches!(&refusal.reasons[..], [only] if *only == GitError::NoRepository.to_string() || only.starts_with("No process "))
}

fn forms() -> impl Iterator<Item = &'static Form> {
    packs::COMMANDS.iter().flat_map(|spec| spec.forms)
}
