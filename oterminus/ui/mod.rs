//! Printing and prompting.

mod audit;
mod exit;
mod json;
mod preview;
mod print;
mod prompt;
mod spinner;
mod undo;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::plan::{Context, Request};
use crate::registry::{Platform, Site};
use crate::settings::Settings;

pub fn main() -> ExitCode {
    ExitCode::from(start().unwrap_or_else(|why| print::fail(exit::USAGE, why)))
}

fn start() -> Result<u8, String> {
    let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let end = words.iter().position(|word| word == "--").ok_or("Put `--` before the request.")?;
    let options: Vec<OsString> = words.drain(..=end).collect();
    let cwd = std::env::current_dir().map_err(|error| error.to_string())?;
    let home = std::env::home_dir().ok_or("Set HOME.")?;
    let site = Site { cwd, home, previous: None, platform: Platform::HOST };
    let context = Context { settings: Settings::load(&site)?.anchor(&site), site };
    let request = match &words[..] {
        [line] => Request::Line(line.to_string_lossy().into()),
        _ => Request::Words(words),
    };
    let verdict = crate::assess::assess(&request, &context, None);
    let has = |option: &str| options.iter().any(|word| word == option);
    if has("--json") {
        json::print(&verdict);
    } else {
        preview::show(&verdict, &context.site, print::Stream::Out, has("--explain"));
    }
    Ok(exit::of(verdict.decision()))
}
