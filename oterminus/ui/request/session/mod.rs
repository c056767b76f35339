//! A request's way from its verdict to its record: preview, conversation, confirmation and run.

mod asking;
mod clarifying;
mod ending;

use std::fmt::Display;

use self::asking::Caution;
use self::ending::empty_answer;
use super::failure::Failure;
use super::gloss::Gloss;
use super::terminal::{Aside, Asking, Terminal};
use super::{binding, conversation};
use crate::assess::{self, Verdict};
use crate::context::Context;
use crate::interrupt;
use crate::plan::{Request, english};
use crate::record::{self, History, Record, Status};
use crate::run::{self, Exit};
use crate::ui::cli::{Mode, Options};
use crate::ui::console::pager::Pager;
use crate::ui::console::print::{self, DIM, Sheet, Stream};
use crate::ui::console::spinner::Spinner;
use crate::ui::console::{exit, prompt};
use crate::ui::show::json;
use crate::ui::show::preview::{self, Detail};
use crate::ui::subcommands::{audit, config, models};
use crate::validate::Validated;

/// What lasts from request to request in the REPL. A one-shot request has its own.
pub struct Session {
    pub context: Context,
    pub options: Options,
    /// Only the REPL has one.
    pub history: Option<History>,
    pub last_failure: Option<Failure>,
    /// A request that was typed in place of an answer, which the REPL offers at its next prompt.
    pub stray: Option<String>,
}

/// One request and what was made of it. An edit or an answer starts another.
struct Turn {
    record: Record,
    verdict: Verdict,
    /// Why it must be confirmed, however safe it is.
    must_ask: Option<Caution>,
}

enum Next {
    Done(u8),
    Again(Box<Turn>),
    /// Another request, which has nothing to do with this one.
    Afresh(String),
}

impl Session {
    pub fn new(context: Context, options: Options) -> Self {
        Self { context, options, history: None, last_failure: None, stray: None }
    }

    /// Takes a request as far as `mode` says, and gives the exit code.
    pub fn request(&mut self, request: Request, mode: Mode) -> u8 {
        let text = request.text();
        if english::asks_to_undo(&text, &self.context.site) {
            return conversation::undo(mode, self.options, &mut self.context);
        }
        if let Some(gloss) =
            Gloss::asked_for(&text).filter(|_| !self.options.json && !matches!(mode, Mode::Quote(_)))
        {
            return gloss.show();
        }
        self.settle(Record::new(text), self.assess(&request), mode)
    }

    /// The same, from the request's verdict on.
    pub fn settle(&mut self, record: Record, verdict: Verdict, mode: Mode) -> u8 {
        let must_ask = record.rerun_source_history_id.map(|_| Caution::Rerun);
        let mut turn = Turn { record, verdict, must_ask };
        loop {
            match self.take(turn, mode) {
                Next::Done(code) => return code,
                Next::Again(next) => turn = *next,
                Next::Afresh(line) => return self.request(Request::Line(line), mode),
            }
        }
    }

    pub fn assess(&self, request: &Request) -> Verdict {
        let _spinner = Spinner::start("Planning");
        assess::assess(request, &self.context, models::planner(&self.context.settings))
    }

    fn take(&mut self, Turn { mut record, verdict, must_ask }: Turn, mode: Mode) -> Next {
        let verdict = if mode == Mode::Run { verdict.for_a_run() } else { verdict };
        record.set_verdict(&verdict, &self.context.site);
        let (origin, decision) = (verdict.origin().as_str(), verdict.decision().as_str());
        self.trace(&record, format_args!("origin={origin} decision={decision}"));
        let next = match verdict {
            _ if interrupt::pending() => {
                record.confirmation_result = Some(Status::Interrupted);
                print::note("Interrupted.");
                Next::Done(exit::INTERRUPTED)
            }
            _ if mode != Mode::Run => Next::Done(self.only_show(&verdict, mode, &mut record)),
            Verdict::Accepted(plan) => self.offer(*plan, must_ask, &mut record),
            _ => {
                preview::show(&verdict, &self.context.site, Stream::Err, Detail::Few);
                conversation::after_a_refusal(&record.user_input, &mut self.context);
                match verdict {
                    Verdict::Declined(declined)
                        if must_ask != Some(Caution::Clarified) && self.can_clarify(&declined) =>
                    {
                        self.clarify(*declined, &mut record)
                    }
                    _ => Next::Done(exit::of(verdict.decision())),
                }
            }
        };
        audit::write(&record, &self.context);
        if let Some(Err(why)) = self.history.as_mut().map(|history| history.add(&record, &self.context)) {
            print::warn(format_args!("This request is not in the saved history. {why}"));
        }
        next
    }

    fn only_show(&self, verdict: &Verdict, mode: Mode, record: &mut Record) -> u8 {
        let skipped = if mode == Mode::Explain { Status::SkippedExplain } else { Status::SkippedDryRun };
        record.confirmation_result.get_or_insert(skipped);
        let site = &self.context.site;
        match (mode, verdict) {
            (Mode::Quote(shell), _) => return binding::answer(verdict, shell, self.options.pick, site),
            _ if self.options.json => json::print(verdict),
            (Mode::Explain, _) => preview::show(verdict, site, Stream::Out, Detail::Explained),
            _ => preview::show(verdict, site, Stream::Out, self.detail()),
        }
        exit::of(verdict.decision())
    }

    fn detail(&self) -> Detail {
        if self.options.all { Detail::All } else { Detail::Few }
    }

    fn offer(&mut self, plan: Validated, must_ask: Option<Caution>, record: &mut Record) -> Next {
        let asking = self.asking(&plan, must_ask, record);
        let keep_stderr = self.history.is_some() || self.context.settings.explain_failures;
        let mut terminal = Terminal::new(&self.context.site, asking, self.detail(), keep_stderr);
        let (command, steps) = (plan.line(), plan.steps.len());
        let (referents, empty_answer) = (plan.referents.clone(), empty_answer(&plan));
        let pager = Pager::of_the_person(&self.context.settings).filter(|_| steps == 1);
        terminal.screenful = pager.as_ref().map(|pager| pager.screenful);
        let mut outcome = run::carry_out(plan, &self.context, &mut terminal);
        let aside = terminal.aside;
        match pager.zip(outcome.report.paged.take()) {
            Some(_) if interrupt::pending() => outcome.report.notes.push("The rest is not shown.".into()),
            Some((pager, output)) => pager.show(&output),
            None if outcome.says_nothing() => outcome.report.notes.extend(empty_answer.map(String::from)),
            None => {}
        }
        if matches!(aside, Some(Aside::Always)) {
            config::always_run_safe_plans(&mut self.context);
        }
        conversation::after_a_run(referents, &outcome, &mut self.context);
        let (status, next) = match (&outcome.exit, aside) {
            (Exit::Declined, Some(Aside::Edited(line))) => (Status::Edited, self.instead(line)),
            (Exit::Declined, Some(Aside::Request(line)))
                if self.history.is_some() && prompt::has_editor() =>
            {
                print::note("Nothing ran. What you typed is kept.");
                self.stray = Some(line);
                (Status::Cancelled, Next::Done(exit::DECLINED))
            }
            (Exit::Declined, Some(Aside::Request(line))) => {
                print::note("Nothing ran. What you typed is taken for a new request.");
                (Status::Cancelled, Next::Afresh(line))
            }
            (Exit::Declined, _) => {
                print::note("Nothing ran.");
                match interrupt::pending() {
                    true => (Status::Interrupted, Next::Done(exit::INTERRUPTED)),
                    false => (Status::Cancelled, Next::Done(exit::DECLINED)),
                }
            }
            _ => {
                let is_unasked = matches!(asking, Asking::Silent | Asking::Brief);
                let status = if is_unasked { Status::SkippedAutoExecuteSafe } else { Status::Confirmed };
                (status, Next::Done(self.conclude(outcome, command, steps, record)))
            }
        };
        record.confirmation_result = Some(status);
        next
    }

    /// Starts on a line that was edited at a confirmation.
    fn instead(&self, line: String) -> Next {
        let (record, verdict) = (Record::new(&line), self.assess(&Request::Line(line)));
        Next::Again(Box::new(Turn { record, verdict, must_ask: Some(Caution::Edited) }))
    }

    /// A script's input holds only the answer to the confirmation.
    fn can_converse(&self) -> bool {
        self.history.is_some() || !self.options.yes && prompt::is_interactive()
    }

    fn trace(&self, record: &Record, line: impl Display) {
        if self.options.verbose {
            let (time, command) =
                (record.elapsed(), record::redact(record.rendered_command.as_deref().unwrap_or("")));
            Sheet::new(Stream::Err)
                .verbatim(DIM, format_args!("[trace] {time:.1?} {line} command={command}"))
                .print();
        }
    }
}
