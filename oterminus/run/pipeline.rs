//! Starts the stages, waits for them, and ends them. Each has a session of its own, so it has no
//! terminal to prompt on and can be ended with all that it started.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use tempfile::TempDir;

use super::screen::Screen;
use super::stream::Stream;
use super::{Exit, Options, Outcome, environment, is_endless};
use crate::context::Context;
use crate::interrupt::Suspension;
use crate::registry::{Platform, Trait, quote};
use crate::validate::{Step, Validated, disk};
use crate::{interrupt, text};

/// How long a program has to tidy up before it is killed.
const GRACE: Duration = Duration::from_secs(1);
/// After this, a person is told why a program that still runs shows nothing.
const PATIENCE: Duration = Duration::from_secs(2);
/// The longest sleep, in case the signal that a child has ended is blocked.
const TICK: Duration = Duration::from_millis(250);

pub struct Pipeline {
    commands: Vec<Command>,
    stdout: Option<Stream>,
    stderr: Option<Stream>,
    _scratch: Option<TempDir>,
}

impl Pipeline {
    /// Does all that can fail before a program starts, and starts none.
    pub fn new(validated: &Validated, context: &Context, options: &Options) -> Result<Self, String> {
        let fault = |error: io::Error| format!("The output cannot be connected: {}.", text::cause(&error));
        let cap = if is_endless(validated) { usize::MAX } else { context.settings.max_output_chars as usize };
        let screen = || Screen::new(options.colour, cap);
        let on_terminal = io::stdout().is_terminal() && !validated.has(Trait::RawOutput);
        // A pipe loses only the layout. A project's tools get one, as on a terminal they redraw.
        let terminal = || (!validated.has(Trait::ProjectCode)).then(|| Stream::terminal(screen()).ok())?;
        let stdout =
            on_terminal.then(|| terminal().map_or_else(|| Stream::pipe(io::stdout(), Some(screen())), Ok));
        let (stdout, mut output) = stdout.transpose().map_err(fault)?.unzip();
        let error_screen = io::stderr().is_terminal().then(screen);
        let stderr =
            (error_screen.is_some() || options.keep_stderr).then(|| Stream::pipe(io::stderr(), error_screen));
        let (stderr, errors) = stderr.transpose().map_err(fault)?.unzip();

        // Most programs need no temporary folder, and one that does says so itself.
        let private = PermissionsExt::from_mode(0o700);
        let scratch = tempfile::Builder::new().prefix(".oterminus-").permissions(private).tempdir().ok();
        let colour = on_terminal && options.colour && context.site.platform == Platform::Linux;
        let mut commands = Vec::new();
        for (at, step) in validated.steps.iter().enumerate() {
            let mut command = command(step, colour && at + 1 == validated.steps.len())?;
            environment::prepare(&mut command, step.typed.form, scratch.as_ref().map(TempDir::path));
            if context.site.previous.is_some() {
                command.env("PWD", &context.site.cwd);
            }
            if let Some(errors) = &errors {
                command.stderr(OwnedFd::try_clone(errors).map_err(fault)?);
            }
            #[cfg(target_os = "linux")]
            if let crate::validate::Confinement::Enforced(grants) = &validated.confinement {
                super::sandbox::confine(
                    &mut command,
                    step.typed.form,
                    grants,
                    scratch.as_ref().map(TempDir::path),
                    output.as_ref(),
                )
                .map_err(|why| format!("The sandbox cannot be set up, so nothing ran: {why}."))?;
            }
            commands.push(command);
        }
        if let (Some(last), Some(output)) = (commands.last_mut(), output.take()) {
            last.stdout(output);
        }
        Ok(Self { commands, stdout, stderr, _scratch: scratch })
    }

    pub fn run(mut self, timeout: Option<Duration>) -> Outcome {
        let mut children = Vec::new();
        let stopped = match self.start(&mut children) {
            Err(why) => Some(Exit::NotStarted(why)),
            Ok(()) => self.watch(&children, timeout, true),
        };
        if let Some(exit) = &stopped {
            signal(&children, if *exit == Exit::Interrupted { Signal::INT } else { Signal::TERM });
            self.watch(&children, Some(GRACE), false);
            signal(&children, Signal::KILL);
        }
        // As with `pipefail`, the last failure counts. Losing one's reader is not a failure.
        let statuses = children.iter_mut().filter_map(|child| child.wait().ok());
        let codes =
            statuses.filter_map(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
        let code =
            codes.fold(0, |last, code| if code == 0 || code == 128 + libc::SIGPIPE { last } else { code });

        let mut outcome = Outcome::from(stopped.unwrap_or(Exit::Code(code)));
        outcome.stdout = self.stdout.map(|stream| stream.finish().0);
        if let Some((counts, tail)) = self.stderr.map(Stream::finish) {
            (outcome.stderr, outcome.stderr_tail) = (Some(counts), tail);
        }
        for (name, counts) in [("Output", outcome.stdout), ("Error output", outcome.stderr)] {
            outcome.notices.extend(counts.filter(|counts| counts.truncated).map(|counts| {
                format!(
                    "{name} was truncated at {} of {} characters. A pipe or a file gets all of it, \
                     or raise max_output_chars.",
                    counts.visible_chars, counts.original_chars
                )
            }));
        }
        outcome
    }

    fn start(&mut self, children: &mut Vec<Child>) -> Result<(), String> {
        let length = self.commands.len();
        // Each command is dropped once it has started, which closes our copies of its streams.
        for mut command in self.commands.drain(..) {
            let input = children.last_mut().and_then(|child| child.stdout.take());
            command.stdin(input.map_or_else(Stdio::null, Stdio::from));
            if children.len() + 1 < length {
                command.stdout(Stdio::piped());
            }
            children.push(command.spawn().map_err(|error| {
                format!("{} could not start: {}.", quote(command.get_program()), text::cause(&error))
            })?);
        }
        Ok(())
    }

    /// Passes output on until every stage has ended, or returns why it stopped before that.
    fn watch(&mut self, children: &[Child], timeout: Option<Duration>, interruptible: bool) -> Option<Exit> {
        let (mut started, suspension) = (Instant::now(), Suspension::catch());
        loop {
            if suspension.is_asked() {
                let stopped = Instant::now();
                signal(children, Signal::STOP);
                suspension.obey();
                signal(children, Signal::CONT);
                started += stopped.elapsed();
            }
            let ended = children.iter().all(has_ended);
            let left = timeout.map_or(TICK, |timeout| timeout.saturating_sub(started.elapsed()));
            let streams = self.stdout.iter_mut().chain(&mut self.stderr);
            let open: Vec<&mut Stream> = streams.filter(|stream| stream.source().is_some()).collect();
            let sources: Vec<_> = open.iter().filter_map(|stream| stream.source()).collect();
            let ready = interrupt::wait(&sources, if ended { Duration::ZERO } else { left.min(TICK) });
            // Something left in the background may hold a stream open, so its end is not awaited.
            if ended && !ready.contains(&true) {
                return None;
            }
            open.into_iter().zip(ready).filter(|(_, ready)| *ready).for_each(|(stream, _)| stream.pump());
            if !ended && started.elapsed() > PATIENCE {
                self.stdout.iter_mut().for_each(Stream::explain_silence);
            }
            if interruptible && interrupt::pending() {
                return Some(Exit::Interrupted);
            }
            if left.is_zero() {
                return Some(Exit::TimedOut);
            }
        }
    }
}

fn command(step: &Step, colour: bool) -> Result<Command, String> {
    let spec = step.typed.form.spec;
    let mut argv = step.argv.clone();
    if colour {
        let at = spec.program.len().min(argv.len());
        argv.splice(at..at, spec.colour.iter().map(OsString::from));
    }
    let (name, arguments) = argv.split_first().ok_or("The plan has no program.")?;
    let program = disk::find_program(name)
        .ok_or_else(|| format!("`{}` is not installed, or is not on PATH.", quote(name)))?;
    let mut command = Command::new(program);
    command.arg0(name).args(arguments);
    let detach = || {
        process::setsid()?;
        // If we are killed, nothing may go on changing files that the journal no longer watches.
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    };
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(detach) };
    Ok(command)
}

/// The child is not reaped, so its number cannot pass to another group before we signal it.
fn has_ended(child: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

fn signal(children: &[Child], signal: Signal) {
    for child in children {
        // A group that has ended needs no signal.
        let _ = process::kill_process_group(Pid::from_child(child), signal);
    }
}
