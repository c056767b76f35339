//! Times OTerminus beside what it is compared with, and prints the ratios as a table.
//!
//! `cargo bench -- NAME…` runs only those groups, and `--write` puts their rows in
//! the manual's "Benchmarks" page, which gives the method.

mod agent;
mod builds;
mod groups;
mod rows;
mod timing;
mod workflows;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use groups::GROUPS;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// It is only reported.
    None,
}

struct Row {
    work: String,
    value: f64,
    unit: &'static str,
    target: Target,
    /// The figures that the value comes from.
    detail: String,
}

impl Row {
    fn new(work: impl Into<String>, value: f64, unit: &'static str, target: Target) -> Self {
        Self { work: work.into(), value, unit, target, detail: String::new() }
    }

    /// One time in milliseconds, as a multiple of another.
    fn ratio(work: impl Into<String>, times: [f64; 2], target: Target) -> Self {
        Self::new(work, times[0] / times[1], "×", target).between(times)
    }

    fn between(self, [first, second]: [f64; 2]) -> Self {
        Self { detail: format!(" ({first:.2} and {second:.2} ms)"), ..self }
    }

    fn cells(&self) -> String {
        let Self { work, value, unit, detail, .. } = self;
        let (sign, bound, met) = match self.target {
            Target::None => return format!("{work} | | {value:.2}{unit}{detail}"),
            Target::AtMost(bound) => ("≤", bound, *value <= bound),
            Target::AtLeast(bound) => ("≥", bound, *value >= bound),
        };
        let verdict = if met { "" } else { ", **missed**" };
        format!("{work} | {sign} {bound}{unit} | {value:.2}{unit}{detail}{verdict}")
    }
}

/// Puts a group's rows in place of those that the page has.
fn publish(start: &str, rows: &str) -> Result<()> {
    let path = Path::new(builds::CHECKOUT).join("website/docs/benchmarks.md");
    let page = fs::read_to_string(&path)?;
    let (before, rest) = page.split_at(page.find(start).ok_or("the page has no row for it")?);
    let after: String = rest.split_inclusive('\n').skip_while(|line| line.starts_with(start)).collect();
    Ok(fs::write(&path, [before, rows, &after].concat())?)
}

fn run(names: &[String], write: bool) -> Result<()> {
    let known = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no group `{unknown}`; use {}", known.join(", ")).into());
    }
    let mut out = io::stdout();
    writeln!(out, "| Group | Work | Target | Measured |\n| --- | --- | --- | --- |")?;
    for (name, group) in GROUPS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            let start = format!("| `{name}` | ");
            let rows = group().map_err(|error| format!("{name}: {error}"))?;
            let rows: String = rows.iter().map(|row| format!("{start}{} |\n", row.cells())).collect();
            write!(out, "{rows}")?;
            if write {
                publish(&start, &rows).map_err(|error| format!("{name}: {error}"))?;
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
    // `cargo test --all-targets` starts this too, without the flag.
    if has("--bench")
        && let Err(error) = run(&names, has("--write"))
    {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
