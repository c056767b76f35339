//! The command line. An everyday request builds no parser. The one of options is built for a rarer
//! option, and the one of subcommands when the first word names one.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgGroup, Args, CommandFactory, Parser, Subcommand};

use super::console::exit;
use super::console::print::Stream;
use super::subcommands::shell::Shell;
use super::subcommands::{audit, config, discover, evals, history, mcp, models, undo};
use crate::plan::Request;
use crate::text;

#[derive(Clone, Copy, Default, Parser)]
#[command(name = "oterminus", disable_help_flag = true, override_usage = USAGE)]
#[command(group = ArgGroup::new("preview").args(["dry_run", "explain", "quote_for"]))]
pub struct Options {
    /// Preview and validate the request, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Like --dry-run, with the reasoning
    #[arg(long)]
    explain: bool,
    /// List every change in the preview, not only the first few
    #[arg(long)]
    pub all: bool,
    /// Print a dry run or an explanation as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Answer the standard confirmation, never a stronger one
    #[arg(short, long)]
    pub yes: bool,
    /// Add [trace] lines on stderr
    #[arg(long)]
    pub verbose: bool,
    /// For the key binding: print only the planned command.
    #[arg(long, hide = true, require_equals = true)]
    quote_for: Option<Shell>,
    /// For the key binding: if there is no plan, print the suggestion with this number.
    #[arg(long, hide = true, require_equals = true, default_value_t = 0)]
    pub pick: usize,
    /// Print the version
    #[arg(short = 'V', long)]
    version: bool,
    /// Print this help
    #[arg(short, long)]
    help: bool,
}

/// How far a request goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Run,
    DryRun,
    Explain,
    Quote(Shell),
}

impl Options {
    /// The everyday options, read without building a parser. `None` leaves the words to clap.
    fn everyday(words: &[OsString]) -> Option<Self> {
        let mut options = Self::default();
        for word in words {
            let switch = match word.to_str()? {
                "--dry-run" => &mut options.dry_run,
                "--json" => &mut options.json,
                "--yes" | "-y" => &mut options.yes,
                _ => return None,
            };
            (!std::mem::replace(switch, true)).then_some(())?;
        }
        Some(options)
    }

    pub fn mode(self) -> Mode {
        match self.quote_for {
            Some(shell) => Mode::Quote(shell),
            None if self.explain => Mode::Explain,
            None if self.dry_run => Mode::DryRun,
            None => Mode::Run,
        }
    }
}

const USAGE: &str = "oterminus [OPTIONS] [--] [REQUEST]...\n       oterminus <SUBCOMMAND>";
pub const VERSION: &str = concat!("oterminus ", env!("CARGO_PKG_VERSION"));
pub const EXAMPLES: &str = "\
A request is plain English or a command. With none, the REPL starts.

  oterminus show the last 20 lines of README.md
  oterminus ls -la
  oterminus --dry-run 'grep -rn TODO . | head -5'

Exit codes: the command's own if it ran; 1 could not start; 2 usage, settings or no plan; \
3 refused; 4 declined; 124 timed out; 130 interrupted.";

#[derive(Parser)]
#[command(name = "oterminus", disable_help_subcommand = true)]
pub enum Action {
    /// Preview and reverse the last change
    #[command(override_usage = "oterminus undo [ID] [--yes | --dry-run]\n       \
        oterminus undo list\n       oterminus undo forget [ID]")]
    Undo {
        #[arg(hide = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// List the REPL's requests: the last N, `session` or `persisted`
    History {
        #[arg(value_name = "N")]
        part: Option<history::HistoryPart>,
    },
    /// Describe a command, a capability or a subcommand
    Help { topic: Option<String> },
    /// List what kinds of work can be done
    Capabilities,
    /// List the commands that can be run
    Commands,
    /// Show requests to try, for a command or a capability
    Examples { topic: Option<String> },
    /// Show or change the settings
    Config {
        #[command(subcommand)]
        action: config::ConfigAction,
    },
    /// Check the settings, the logs, the sandbox and the programs
    Doctor,
    /// Read or empty the audit log
    Audit {
        #[command(subcommand)]
        action: audit::AuditAction,
    },
    /// List the local models, or test one
    Models {
        #[command(subcommand)]
        action: Option<models::ModelsAction>,
    },
    /// Serve a coding agent over the Model Context Protocol
    Mcp(mcp::McpOptions),
    /// Replay the regression cases, or your own
    Evals(evals::EvalsOptions),
    /// Print a key binding: Ctrl-G turns English into its command
    Init { shell: Shell },
    /// Print a completion script
    Completion { shell: Shell },
    /// Check or write the generated pages, of a checkout or in a folder
    #[command(group = ArgGroup::new("how").args(["write", "check"]).required(true))]
    Reference {
        /// Write the pages that are stale
        #[arg(long)]
        write: bool,
        /// Fail if a page is stale
        #[arg(long)]
        check: bool,
        /// The pages' folder, if not the checkout's
        folder: Option<std::path::PathBuf>,
    },
    /// Print the manual page
    #[command(hide = true)]
    Manpage,
    /// Print the version
    Version,
}

/// Whether a subcommand is also a directive of the REPL.
pub fn serves_the_repl(name: &str) -> bool {
    Action::has_subcommand(name)
        && !matches!(name, "mcp" | "evals" | "init" | "completion" | "reference" | "manpage")
}

/// What the command line asks for, apart from its options.
pub enum Invocation {
    Repl,
    Request(Request),
    Action(Action),
}

/// Options and subcommands together, for help, completions and the manual page.
pub fn command() -> clap::Command {
    let command = Options::augment_args(Action::command());
    command
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(EXAMPLES)
        .subcommand_required(false)
        .arg_required_else_help(false)
        .subcommand_help_heading("Subcommands")
        .max_term_width(100)
}

/// The help of a subcommand. `help capabilities` lists them instead.
pub fn help_of(name: &str) -> Option<String> {
    let mut command = command();
    command.build();
    let subcommand = command.find_subcommand_mut(name).filter(|_| name != discover::CAPABILITIES_TOPIC)?;
    Some(subcommand.render_help().to_string())
}

pub fn parse(mut words: Vec<OsString>) -> Result<(Options, Invocation), clap::Error> {
    let is_option = |word: &&OsString| word.as_encoded_bytes().starts_with(b"-") && *word != "--";
    let given: Vec<OsString> = words.drain(..words.iter().take_while(is_option).count()).collect();
    let options = match Options::everyday(&given) {
        Some(options) => options,
        None => Options::try_parse_from(["oterminus".into()].into_iter().chain(given))?,
    };
    if options.help {
        return Ok((options, Invocation::Action(Action::Help { topic: None })));
    }
    if options.version {
        return Ok((options, Invocation::Action(Action::Version)));
    }
    if options.json && !options.dry_run && !options.explain {
        return Err(usage(
            "`--json` goes with `--dry-run` or `--explain`. A run prints the command's own output.",
        ));
    }
    if words.first().is_some_and(|word| word == "--") {
        words.remove(0);
    } else if let Some(action) = action(&words, options.mode()).filter(|_| !options.json) {
        return Ok((options, Invocation::Action(action?)));
    }
    let invocation = match &words[..] {
        [] if options.json => return Err(usage("`--json` needs a request.")),
        [] => Invocation::Repl,
        [line] if let Some(line) = line.to_str() => Invocation::Request(Request::Line(line.trim().into())),
        [_] => {
            return Err(usage("The request is not UTF-8 text. Give such a name as an argument of its own."));
        }
        _ => Invocation::Request(Request::Words(words)),
    };
    Ok((options, invocation))
}

fn usage(message: &str) -> clap::Error {
    Options::command().error(ErrorKind::InvalidValue, message)
}

/// `None` for a request, which may well start with a subcommand's name: "undo my last commit".
pub fn action(words: &[OsString], mode: Mode) -> Option<Result<Action, clap::Error>> {
    let name = words.first()?.to_str().filter(|name| Action::has_subcommand(name))?;
    let parse = |words: &[OsString]| Action::try_parse_from(["oterminus".into()].iter().chain(words));
    match parse(words) {
        Ok(Action::Undo { words }) if !undo::takes(&words) => None,
        Ok(Action::Undo { mut words }) if matches!(mode, Mode::DryRun | Mode::Explain) => {
            words.push("--dry-run".into());
            Some(Ok(Action::Undo { words }))
        }
        // No other subcommand can promise to change nothing.
        _ if mode != Mode::Run => None,
        Ok(action) => Some(Ok(action)),
        Err(usage) => {
            let command = Action::command();
            let own: Vec<_> =
                command.find_subcommand(name)?.get_subcommands().map(|it| it.get_name()).collect();
            let is_mistake = words.get(1).is_none_or(|second| {
                second.as_encoded_bytes().starts_with(b"-")
                    || own.iter().any(|own| strsim::damerau_levenshtein(own, &second.to_string_lossy()) <= 1)
                    || words.len() == 2 && parse(&words[..1]).is_err()
            });
            is_mistake.then_some(Err(usage))
        }
    }
}

/// Prints help or a usage error, and gives the exit code.
pub fn report(usage: &clap::Error) -> u8 {
    let text = usage.render().to_string();
    let (stream, code) =
        if usage.use_stderr() { (Stream::Err, exit::USAGE) } else { (Stream::Out, exit::OK) };
    stream.write(text.lines().map(|line| format!("{}\n", text::visible(line))).collect::<String>());
    code
}
