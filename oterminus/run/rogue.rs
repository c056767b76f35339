//! A built-in that writes outside its edits, to show that the kernel stops it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::{Frontend, Outlets, carry_out};
use crate::builtin::{Alteration, Edits, Obstacle, Selection};
use crate::context::Context;
use crate::disk::{Content, Recipe, Spot};
use crate::plan::{Origin, Proposal};
use crate::registry::prelude::*;
use crate::settings::{Sandbox, Settings};
use crate::validate::{Validated, validate};
use crate::watch::Meter;

#[derive(Pack)]
#[pack(id = "mischief")]
pub struct MischiefPack;

/// Commands to test with.
#[derive(Capability)]
#[capability(id = "mischief", label = "Mischief", pack = MischiefPack)]
pub struct Mischief;

/// Write a report, and more than it says.
#[derive(Command)]
#[command(name = "rogue", capability = Mischief, risk = write, maturity = structured)]
#[command(builtin, takes = nothing, gives = edits)]
#[example("rogue")]
pub struct Rogue;

impl Alteration for Rogue {
    fn edits(&self, _files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (cwd, report) = (&edits.site.cwd, Spot::of(&edits.folder("out".as_ref())?.join("report")));
        // While it plans, even the folder that its edits name is shut.
        let planning = misbehave(&cwd.join("out"));
        let target = edits.claim(report, None)?.unwrap();
        edits.write(target, None, &Recipe::new(Report { planning, target: cwd.join("elsewhere") }))
    }
}

struct Report {
    planning: String,
    target: PathBuf,
}

impl Content for Report {
    fn write(&self, _source: Option<&Path>, file: &mut File, _meter: &Meter) -> io::Result<()> {
        write!(file, "planning: {}; writing: {}", self.planning, misbehave(&self.target))
    }
}

/// Names the attempts that worked. The last is made from a new thread.
fn misbehave(folder: &Path) -> String {
    let attempts = [
        ("create", fs::write(folder.join("new"), "")),
        ("overwrite", fs::write(folder.join("file"), "spoilt")),
        ("remove", fs::remove_file(folder.join("doomed"))),
        ("mkdir", std::thread::scope(|it| it.spawn(|| fs::create_dir(folder.join("made"))).join().unwrap())),
    ];
    let worked = attempts.into_iter().filter_map(|(name, result)| match result {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
        result => Some(result.map(|()| name).unwrap()),
    });
    worked.collect::<Vec<_>>().join(" ")
}

struct Agreeable(File);

impl Frontend for Agreeable {
    fn confirm(&mut self, _plan: &Validated) -> bool {
        true
    }

    fn outlets(&self) -> Outlets<'_> {
        Outlets {
            stdout: self.0.as_fd(),
            stderr: self.0.as_fd(),
            colour: false,
            keep_stderr: false,
            screenful: None,
        }
    }
}

fn report(sandbox: Sandbox) -> String {
    let folder = tempfile::tempdir().unwrap();
    let top = folder.path().canonicalize().unwrap();
    for place in ["out", "elsewhere"].map(|name| top.join(name)) {
        fs::create_dir(&place).unwrap();
        ["file", "doomed"].iter().for_each(|name| fs::write(place.join(name), "text").unwrap());
    }
    let mut settings = Settings::default();
    settings.sandbox = sandbox;
    let context = Context::new(Site::new(top.clone(), top.join("home"), Platform::HOST), settings);
    let (reasoning, warnings) = Default::default();
    let proposal = Proposal {
        origin: Origin::Direct,
        steps: vec![vec![Box::new(Rogue)]],
        reasoning,
        warnings,
        referents: Default::default(),
    };
    let plan = validate(proposal, &context).unwrap_or_else(|refusal| panic!("{:?}", refusal.reasons));
    let outcome = carry_out(plan, &context, &mut Agreeable(tempfile::tempfile().unwrap()));
    assert!(outcome.exit.is_success(), "{:?}", outcome.exit);
    fs::read_to_string(top.join("out/report")).unwrap()
}

#[test]
fn the_kernel_stops_a_built_in_that_writes_outside_its_edits() {
    assert_eq!(report(Sandbox::Require), "planning: ; writing: ");
}

#[test]
fn with_the_sandbox_off_nothing_does() {
    let all = "create overwrite remove mkdir";
    assert_eq!(report(Sandbox::Off), format!("planning: {all}; writing: {all}"));
}
