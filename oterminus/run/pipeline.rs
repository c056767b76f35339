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

use super::environment;
use super::front::Outlets;
use super::outcome::{Exit, Report, RunError};
use super::screen::Screen;
use super::spool::{MAX_PAGED_CHARS, Spool};
use super::stream::Stream;
use super::tether::{self, Tether};
use crate::builtin::Audience;
use crate::context::Context;
use crate::disk::{self, Toolbox};
use crate::interrupt::{self, Suspension};
use crate::registry::{Mark, Platform, Trait, quote};
use crate::sandbox::Grants;
use crate::validate::{Stage, Step};
use crate::watch::Watch;

/// How long a program has to tidy up before it is killed.
const GRACE: Duration = Duration::from_secs(1);
/// After this, a person is told why a program that still runs shows nothing.
const PATIENCE: Duration = Duration::from_secs(2);
/// The longest sleep, in case the signal that a child has ended is blocked.
const TICK: Duration = Duration::from_millis(250);

/// The programs of a step, ready to start, and the streams that pass through us.
pub struct Pipeline {
    commands: Vec<Command>,
    /// What the step's built-ins write to, and the first program's end of that.
    inlet: Option<(OwnedFd, Audience)>,
    input: Option<OwnedFd>,
    stdout: Option<Stream>,
    stderr: Option<Stream>,
    watch: Watch,
    _tethers: Vec<Tether>,
    _scratch: Option<TempDir>,
}

impl Pipeline {
    /// Does all that can fail before a program starts, and starts none.
    pub fn new(
        step: &Step,
        grants: Option<&Grants>,
        context: &Context,
        outlets: Outlets,
    ) -> Result<Self, RunError> {
        let programs: Vec<&Stage> = step.stages.iter().filter(|stage| stage.builtin().is_none()).collect();
        let is_endless = step.stages.iter().any(|stage| stage.typed.has(Mark::Endless));
        let cap = if is_endless { usize::MAX } else { context.settings.max_output_chars as usize };
        let screenful =
            outlets.screenful.filter(|_| !is_endless && step.is_safe() && !step.has(Trait::Network));
        let screen = || Screen::new(outlets.colour, if screenful.is_some() { MAX_PAGED_CHARS } else { cap });
        let on_terminal = outlets.stdout.is_terminal() && !step.has(Trait::RawOutput);
        // A pipe loses only the layout. A project's tools get one, as on a terminal they redraw.
        let wants_terminal = !step.has(Trait::ProjectCode) && !programs.is_empty();
        let terminal = || wants_terminal.then(|| Stream::terminal(outlets.stdout, screen()).ok())?;
        let stdout =
            on_terminal.then(|| terminal().map_or_else(|| Stream::pipe(outlets.stdout, Some(screen())), Ok));
        let (mut stdout, output) = stdout.transpose().map_err(RunError::Output)?.unzip();
        if let Some(stdout) = &mut stdout {
            stdout.spool = screenful.map(Spool::new);
        }
        let output =
            output.map_or_else(|| outlets.stdout.try_clone_to_owned(), Ok).map_err(RunError::Output)?;
        let error_screen = outlets.stderr.is_terminal().then(|| Screen::new(outlets.colour, cap));
        let stderr = (!programs.is_empty() && (error_screen.is_some() || outlets.keep_stderr))
            .then(|| Stream::pipe(outlets.stderr, error_screen));
        let (stderr, errors) = stderr.transpose().map_err(RunError::Output)?.unzip();
        let errors = errors.as_ref().map_or(outlets.stderr, std::os::fd::AsFd::as_fd);

        // Most programs need no temporary folder, and one that does says so itself.
        let private = PermissionsExt::from_mode(0o700);
        let scratch = || tempfile::Builder::new().prefix(".oterminus-").permissions(private).tempdir().ok();
        let scratch = (!programs.is_empty()).then(scratch).flatten();
        let colour = on_terminal && outlets.colour && context.site.platform == Platform::Linux;
        let (mut commands, mut tethers) = (Vec::new(), Vec::new());
        for (at, stage) in programs.iter().enumerate() {
            let (form, scratch) = (stage.typed.form, scratch.as_ref().map(TempDir::path));
            let mut command = command(stage, colour && at + 1 == programs.len())?;
            // A project's tools and a repository's hooks may rightly leave something running.
            if !step.is_safe() && !step.has(Trait::ProjectCode) && step.repository().is_none() {
                tethers.push(Tether::tie(&mut command).map_err(RunError::Output)?);
            }
            environment::prepare(&mut command, form, scratch);
            command.envs(stage.variables());
            command
                .current_dir(&context.site.cwd)
                .stderr(errors.try_clone_to_owned().map_err(RunError::Output)?);
            if context.site.previous.is_some() {
                command.env("PWD", &context.site.cwd);
            }
            if let Some(grants) = grants {
                let terminal = stdout.is_some().then_some(&output);
                crate::sandbox::confine(
                    &mut command,
                    grants,
                    form.has(Trait::InspectsProcesses),
                    scratch,
                    terminal,
                )?;
            }
            commands.push(command);
        }
        let (inlet, input) = match commands.last_mut() {
            None => (Some((output, if on_terminal { Audience::Terminal } else { Audience::Script })), None),
            Some(last) => {
                last.stdout(output);
                let pipe = (programs.len() < step.stages.len())
                    .then(io::pipe)
                    .transpose()
                    .map_err(RunError::Output)?;
                pipe.map(|(reader, writer)| ((writer.into(), Audience::Script), reader.into())).unzip()
            }
        };
        Ok(Self {
            commands,
            inlet,
            input,
            stdout,
            stderr,
            watch: context.site.watch.clone(),
            _tethers: tethers,
            _scratch: scratch,
        })
    }

    /// Where the step's built-ins write, and for whom. `None` if it has none.
    pub fn take_inlet(&mut self) -> Option<(OwnedFd, Audience)> {
        self.inlet.take()
    }

    pub fn run(mut self, timeout: Option<Duration>, report: &mut Report) -> Exit {
        let mut children = Vec::new();
        let stopped = match self.start(&mut children) {
            Err(why) => Some(Exit::Failed(why)),
            Ok(()) => self.watch(&children, timeout, true),
        };
        if let Some(exit) = stopped.as_ref().filter(|_| !children.is_empty()) {
            signal(&children, if matches!(exit, Exit::Interrupted) { Signal::INT } else { Signal::TERM });
            self.watch(&children, Some(GRACE), false);
            signal(&children, Signal::KILL);
        }
        // As with `pipefail`, the last failure counts. Losing one's reader is not a failure.
        let statuses = children.iter_mut().filter_map(|child| child.wait().ok());
        let codes =
            statuses.filter_map(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
        let code =
            codes.fold(0, |last, code| if code == 0 || code == 128 + libc::SIGPIPE { last } else { code });

        let streams =
            [("Output", self.stdout, &mut report.stdout), ("Error output", self.stderr, &mut report.stderr)];
        let tails = streams.map(|(name, stream, total)| {
            let (counts, tail, paged) = stream?.finish();
            report.paged = report.paged.take().or(paged);
            counts.add_to(total);
            report.warnings.extend(counts.truncated.then(|| {
                format!(
                    "{name} was truncated at {} of {} characters. A pipe or a file gets all of it, \
                     or raise max_output_chars.",
                    counts.visible_chars, counts.original_chars
                )
            }));
            Some(tail)
        });
        let [_, errors] = tails;
        report.stderr_tail = errors.unwrap_or_default();
        stopped.unwrap_or(Exit::Code(code))
    }

    fn start(&mut self, children: &mut Vec<Child>) -> Result<(), RunError> {
        let length = self.commands.len();
        // Each command is dropped once it has started, which closes our copies of its streams.
        for mut command in self.commands.drain(..) {
            let piped = children.last_mut().and_then(|child| child.stdout.take()).map(OwnedFd::from);
            command.stdin(piped.or(self.input.take()).map_or_else(Stdio::null, Stdio::from));
            if children.len() + 1 < length {
                command.stdout(Stdio::piped());
            }
            let child = command.spawn();
            children.push(
                child
                    .map_err(|error| RunError::NotStarted { program: quote(command.get_program()), error })?,
            );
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
            // With no program, the end is that of the stream which the built-ins write to.
            let is_fed = children.is_empty() && self.stdout.as_ref().is_some_and(|it| it.source().is_some());
            let ended = children.iter().all(has_ended) && !is_fed;
            if ended && children.is_empty() {
                return None;
            }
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
            if interruptible && self.watch.is_cancelled() {
                return Some(Exit::Interrupted);
            }
            if left.is_zero() {
                return Some(Exit::TimedOut);
            }
        }
    }
}

fn command(stage: &Stage, colour: bool) -> Result<Command, RunError> {
    let spec = stage.typed.form.spec;
    let mut argv = stage.argv.clone();
    // Few of BusyBox's programs know of colour, and the rest would refuse the option.
    if colour && argv.first().and_then(Toolbox::behind) != Some(Toolbox::BusyBox) {
        let at = spec.program.len().min(argv.len());
        argv.splice(at..at, spec.colour.iter().map(OsString::from));
    }
    let (name, arguments) = argv.split_first().ok_or(crate::validate::Reason::Empty)?;
    let program = disk::find_program(name).ok_or_else(|| RunError::NotInstalled(quote(name)))?;
    let mut command = Command::new(program);
    command.arg0(name).args(arguments);
    tether::detach(&mut command);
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
