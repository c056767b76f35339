//! Times OTerminus beside what it is compared with, and prints the ratios as a table.
//!
//! `cargo bench --bench compare -- NAME…` runs only those groups. The manual's "Benchmarks" page
//! gives the method.

mod builds;
mod groups;
mod timing;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use groups::{Bench, GROUPS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

enum Target {
    AtMost(f64),
    AtLeast(f64),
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
            Target::AtMost(bound) => ("≤", bound, *value <= bound),
            Target::AtLeast(bound) => ("≥", bound, *value >= bound),
        };
        let verdict = if met { "" } else { ", **missed**" };
        format!("{work} | {sign} {bound}{unit} | {value:.2}{unit}{detail}{verdict}")
    }
}

fn run(names: &[String]) -> Result<()> {
    let known = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no group `{unknown}`; use {}", known.join(", ")).into());
    }
    let mut out = io::stdout();
    writeln!(out, "| Group | Work | Target | Measured |\n| --- | --- | --- | --- |")?;
    for (name, group) in GROUPS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            for row in group(&Bench::new()?).map_err(|error| format!("{name}: {error}"))? {
                writeln!(out, "| `{name}` | {} |", row.cells())?;
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` starts this too, without the flag.
    if flags.iter().any(|flag| flag == "--bench")
        && let Err(error) = run(&names)
    {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
