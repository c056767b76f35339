//! The programs that are measured: ours, an empty one, the Python release, and a larger registry.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::Result;
use crate::timing::finish;

pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
/// Kept between runs, so that dependencies are built and the peer is fetched once.
const CACHE: &str = env!("CARGO_TARGET_TMPDIR");
const PEER: &str = "oterminus==0.1.5";

/// Cargo in `folder`. Only the checkout itself builds into the checkout's own target folder.
pub fn cargo(folder: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).args([subcommand, "--quiet"]);
    if let Some(name) = folder.file_name().filter(|_| folder != CHECKOUT) {
        command.env("CARGO_TARGET_DIR", Path::new(CACHE).join(name));
    }
    command
}

pub fn static_binary(folder: &Path) -> Result<PathBuf> {
    let mut command = cargo(folder, "static");
    let output = command.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let built = messages.flatten().find_map(|message| Some(PathBuf::from(message["executable"].as_str()?)));
    built.ok_or_else(|| format!("`cargo static` failed in {}", folder.display()).into())
}

/// `fn main() {}`, built with the checkout's own alias and profiles.
pub fn empty(scratch: &Path) -> Result<PathBuf> {
    let folder = scratch.join("empty");
    copy(&[".cargo"], &folder)?;
    let manifest = fs::read_to_string(Path::new(CHECKOUT).join("Cargo.toml"))?;
    let profiles = &manifest[manifest.find("[profile.").ok_or("Cargo.toml has no profile")?..];
    let package = "[workspace]\n[package]\nname = 'empty'\nedition = '2024'";
    fs::write(folder.join("Cargo.toml"), format!("{package}\n{profiles}"))?;
    fs::create_dir(folder.join("src"))?;
    fs::write(folder.join("src/main.rs"), "fn main() {}")?;
    static_binary(&folder)
}

/// The Python release on Python 3.13, installed with uv, or else with micromamba.
pub fn peer() -> Result<PathBuf> {
    let prefix = Path::new(CACHE).join("peer");
    let (python, program) = (prefix.join("bin/python"), prefix.join("bin/oterminus"));
    if program.exists() {
        return Ok(program);
    }
    let run = |line: &str, last: &Path| {
        let mut words = line.split(' ');
        finish(Command::new(words.next().unwrap_or(line)).args(words).arg(last).stdout(Stdio::null()))
    };
    if !python.exists() {
        run("uv venv --quiet --seed --python 3.13", &prefix)
            .or_else(|_| run("micromamba create -qy -c conda-forge python=3.13 pip -p", &prefix))
            .map_err(|error| format!("the peer needs uv or micromamba: {error}"))?;
    }
    finish(Command::new(python).args(["-m", "pip", "install", "--quiet", PEER]))?;
    Ok(program)
}

fn copy(names: &[&str], to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    finish(Command::new("cp").current_dir(CHECKOUT).arg("-R").args(names).arg(to))
}

/// A copy of the source in which every program is declared `times` times. A built-in is not, since
/// its code may span files and its examples name other built-ins. Nor is a program whose rules lie apart.
pub fn source(scratch: &Path, times: usize) -> Result<PathBuf> {
    let folder = scratch.join(format!("registry-{times}"));
    copy(&[".cargo", "Cargo.toml", "Cargo.lock", "build.rs", "evals", "packs"], &folder)?;
    copy(&["oterminus", "oterminus-macros"], &folder)?;
    let files = WalkDir::new(Path::new(CHECKOUT).join("packs")).into_iter().flatten();
    for (at, file) in files.filter(|entry| entry.file_type().is_file()).enumerate() {
        let text = fs::read_to_string(file.path())?;
        let spans_files =
            text.contains("builtin,") || text.contains("custom") && !text.contains("impl Rules");
        for number in (1..times).filter(|_| text.contains("derive(Command)") && !spans_files) {
            fs::write(folder.join(format!("packs/twin_{number}_{at}.rs")), twin(&text, number))?;
        }
    }
    Ok(folder)
}

/// A pack file's commands under other names. Packs, capabilities and roles stay with the original,
/// and helpers become private so that their names do not clash.
fn twin(text: &str, number: usize) -> String {
    let items = text.split("\n\n");
    let items = items.filter(|item| !item.contains("derive(Pack)") && !item.contains("derive(Capability)"));
    let items = items.map(|item| match item.contains("derive(Command)") {
        true => item.replace("command(name = \"", &format!("command(name = \"twin{number}_")),
        false => item.replace("pub ", ""),
    });
    let mut text = items.collect::<Vec<_>>().join("\n\n");
    while let Some(start) = text.find("#[role(")
        && let Some(length) = text[start..].find(")]\n")
    {
        text.replace_range(start..start + length + 2, "");
    }
    format!("#![allow(warnings)]\n{text}")
}
