//! Wall-clock time and peak memory of whole processes.

use std::io::{self, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// Runs a command to its end, reading what it writes to a pipe. A failure is never a figure.
pub fn finish(command: &mut Command) -> Result<()> {
    let mut child = command.spawn().map_err(|error| format!("{:?}: {error}", command.get_program()))?;
    if let Some(pipe) = child.stdout.take() {
        io::copy(&mut BufReader::with_capacity(1 << 17, pipe), &mut io::sink())?;
    }
    let status = child.wait()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?}: {status}").into()) }
}

/// Each command's median, in milliseconds.
pub fn race<const N: usize>(rounds: usize, commands: [Command; N]) -> Result<[f64; N]> {
    race_after(rounds, commands, |_, _| Ok(()))
}

/// The commands take turns, so that drift in the machine's speed meets them alike. `prepare` gets
/// the index and the command before each run, and is not timed. The first round only warms up.
pub fn race_after<const N: usize>(
    rounds: usize,
    mut commands: [Command; N],
    mut prepare: impl FnMut(usize, &mut Command) -> Result<()>,
) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for at in (0..N).map(|turn| (turn + round) % N) {
            prepare(at, &mut commands[at])?;
            let start = Instant::now();
            finish(&mut commands[at])?;
            if round > 0 {
                times[at].push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    Ok(times.map(median))
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The largest resident size of the command or any child, in MiB. GNU time starts it, because a
/// child of ours would inherit our own peak.
pub fn peak(command: &Command) -> Result<f64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    timed.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().ok_or("the command has no folder")?);
    finish(timed.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
    Ok(std::fs::read_to_string(report.path())?.trim().parse::<f64>()? / 1024.0)
}
