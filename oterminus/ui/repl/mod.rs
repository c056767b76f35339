//! The loop behind the `oterminus> ` prompt.

mod complete;
mod directive;

use std::ffi::OsString;
use std::ops::ControlFlow;

use rustyline::Editor;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;

use self::complete::Completion;
use self::directive::Directive;
use crate::assess;
use crate::conversation::Conversation;
use crate::plan::{Decision, Decline, Origin, Request};
use crate::record::{History, HistoryEntry, Record};
use crate::registry::Site;
use crate::settings::SettingsError;
use crate::ui::cli::{self, Action, Mode, Options};
use crate::ui::console::print::{self, DIM, Sheet, Stream};
use crate::ui::console::{exit, prompt};
use crate::ui::dispatch::{DispatchError, act};
use crate::ui::request::session::Session;
use crate::ui::startup::load;
use crate::ui::subcommands::{audit, history, wizard};
use crate::{interrupt, text};

const PROMPT: &str = "oterminus> ";
const RECALLED_LINES: usize = 10_000;

/// Why a line was not obeyed. The REPL says so, and goes on.
#[derive(Debug, thiserror::Error)]
enum ReplError {
    #[error("Type it as `{usage}`.")]
    Incomplete { usage: &'static str },
    #[error("The history has no entry {0}. `history` lists them.")]
    NoEntry(usize),
    #[error("No command has failed in this session.")]
    NoFailure,
    #[error(transparent)]
    Subcommand(#[from] DispatchError),
    #[error(transparent)]
    Reload(#[from] SettingsError),
}

struct Repl {
    session: Session,
    /// Where it started. The settings are those of this folder, wherever `cd` goes.
    start: Site,
    editor: Option<Editor<Completion, MemHistory>>,
}

pub fn run(options: Options, site: Site) -> Result<u8, SettingsError> {
    wizard::offer(&site)?;
    let mut session = Session::new(load(site.clone())?, options);
    let history = History::load(&session.context).inspect_err(|why| print::warn(why)).unwrap_or_default();
    let editor =
        prompt::has_editor().then(|| editor(&history, session.context.settings.history_enabled)).flatten();
    session.history = Some(history);
    session.context.conversation = Conversation::Held(None);
    if prompt::is_interactive() {
        let mode = if options.mode() == Mode::Run { "" } else { " Requests are only previewed." };
        let greeting = format_args!("{}. Type English, a command, or `help`.{mode}", cli::VERSION);
        Sheet::new(Stream::Err).line(DIM, greeting).print();
    }
    Ok(Repl { session, start: site, editor }.run())
}

fn editor(history: &History, recalls: bool) -> Option<Editor<Completion, MemHistory>> {
    let config = prompt::editor_config().max_history_size(RECALLED_LINES).ok()?.build();
    let lines = MemHistory::with_config(&config);
    let mut editor = Editor::with_history(config, lines).ok()?;
    let whole = history.entries.iter().filter(|entry| recalls && !entry.is_redacted());
    for line in whole.map(|entry| entry.text("user_input")) {
        editor.add_history_entry(text::visible(line)).ok()?;
    }
    Some(editor)
}

impl Repl {
    fn run(&mut self) -> u8 {
        while !interrupt::quitting() {
            interrupt::reset();
            let Some(text) = self.read() else { break };
            // A paste may hold several lines. Each is a request of its own, and never an answer.
            for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
                if self.obey(line).is_break() {
                    return exit::OK;
                }
                if interrupt::pending() {
                    break;
                }
            }
        }
        match () {
            _ if interrupt::quitting() => exit::INTERRUPTED,
            _ if prompt::input_was_abandoned() => exit::USAGE,
            _ => exit::OK,
        }
    }

    /// `None` at the end of input. A line that Ctrl-C cancelled is empty.
    fn read(&mut self) -> Option<String> {
        let Some(editor) = &mut self.editor else {
            return prompt::ask(PROMPT).or_else(|| interrupt::pending().then(String::new));
        };
        editor.set_helper(Some(Completion(self.session.context.clone())));
        let stray = self.session.stray.take().unwrap_or_default();
        match interrupt::while_idle(|| editor.readline_with_initial(PROMPT, (&text::visible(&stray), ""))) {
            Ok(line) => {
                let _ = editor.add_history_entry(line.trim());
                Some(line)
            }
            Err(ReadlineError::Interrupted) => Some(String::new()),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                print::error("That line is not UTF-8 text, so it was dropped.");
                Some(String::new())
            }
            Err(_) => None,
        }
    }

    fn obey(&mut self, line: &str) -> ControlFlow<()> {
        // Our own messages spell a subcommand as the shell needs it.
        let line = line.strip_prefix("oterminus ").map_or(line, str::trim_start);
        let mode = self.session.options.mode();
        let done = match directive::parse(line) {
            Some(Directive::Exit) => return ControlFlow::Break(()),
            Some(directive) => self.directive(directive, line),
            None => match subcommand(line, mode) {
                Some(Ok(action)) => self.act(action),
                Some(Err(usage)) => {
                    cli::report(&usage);
                    Ok(())
                }
                None => self.directive(Directive::Request(mode, line), line),
            },
        };
        done.unwrap_or_else(print::error);
        ControlFlow::Continue(())
    }

    fn directive(&mut self, directive: Directive, line: &str) -> Result<(), ReplError> {
        match directive {
            Directive::Request(mode, line) => _ = self.session.request(Request::Line(line.into()), mode),
            Directive::ExplainEntry(id) => history::explain(self.entry(id)?),
            Directive::Rerun(id) => self.rerun(id)?,
            Directive::LastFailure => self.session.last_failure.as_ref().ok_or(ReplError::NoFailure)?.show(),
            Directive::ExplainFailure | Directive::Recover => {
                let Session { context, last_failure, .. } = &mut self.session;
                let failure = last_failure.as_mut().ok_or(ReplError::NoFailure)?;
                audit::write(
                    &failure.review(line, matches!(directive, Directive::Recover), context),
                    context,
                );
            }
            Directive::Help => directive::help(),
            Directive::Incomplete(usage) => return Err(ReplError::Incomplete { usage }),
            Directive::Exit => {}
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), ReplError> {
        let Session { context, options, history, .. } = &mut self.session;
        match (action, history) {
            (Action::History { part }, Some(history)) => history::list(history, part),
            (action @ (Action::Config { .. } | Action::Doctor), _) => {
                let writes = matches!(&action, Action::Config { action } if action.writes());
                act(action, options.yes, || Ok(self.start.clone()), load)?;
                if writes {
                    context.settings = load(self.start.clone())?.settings;
                }
            }
            (action, _) => {
                _ = act(action, options.yes, || Ok(context.site.clone()), |_| Ok(context.clone()))?
            }
        }
        Ok(())
    }

    fn entry(&self, id: usize) -> Result<&HistoryEntry, ReplError> {
        let entry = self.session.history.as_ref().and_then(|history| history.get(id));
        entry.ok_or(ReplError::NoEntry(id))
    }

    fn rerun(&mut self, id: usize) -> Result<(), ReplError> {
        let entry = self.entry(id)?;
        let (line, folder) = (entry.text("user_input"), entry.text("cwd"));
        let verdict = if entry.is_redacted() {
            let why = format!(
                "Entry {id} was saved with a part hidden, so it would not do the same. Type it again."
            );
            assess::judge(
                Err(Decline::new(Decision::Rejected, Origin::Direct, why).into()),
                &self.session.context,
            )
        } else {
            if !folder.is_empty() && self.session.context.site.cwd != *folder {
                print::warn(format_args!("Entry {id} was asked in another folder, {folder}."));
            }
            self.session.assess(&Request::Line(line.into()))
        };
        let mut record = Record::new(line);
        record.rerun_source_history_id = Some(id);
        self.session.settle(record, verdict, self.session.options.mode());
        Ok(())
    }
}

fn subcommand(line: &str, mode: Mode) -> Option<Result<Action, clap::Error>> {
    let mut words = shlex::split(line)?;
    // A value, such as a model's name, keeps its case.
    words.iter_mut().take(2).for_each(|word| word.make_ascii_lowercase());
    words.first().filter(|name| cli::serves_the_repl(name))?;
    let words: Vec<OsString> = words.into_iter().map(OsString::from).collect();
    cli::action(&words, mode).or_else(|| cli::action(&words, Mode::Run))
}
