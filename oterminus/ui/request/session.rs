//! A request's way from its verdict to its record: preview, conversation, confirmation and run.

use std::fmt::Display;
use std::path::PathBuf;

use super::failure::Failure;
use super::gloss::Gloss;
use super::terminal::{Aside, Asking, Choices, Terminal};
use super::{binding, conversation};
use crate::assess::{self, Declined, Verdict};
use crate::context::Context;
use crate::interrupt;
use crate::plan::{Decision, Origin, Request, english};
use crate::record::{self, Execution, History, Record, Status};
use crate::registry::{Risk, Trait, choice};
use crate::run::{self, Exit, Outcome};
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
}

impl Session {
    pub fn new(context: Context, options: Options) -> Self {
        Self { context, options, history: None, last_failure: None, stray: None }
    }

    /// Takes a request as far as `mode` says, and gives the exit code.
    pub fn request(&mut self, request: Request, mode: Mode) -> u8 {
        if english::asks_to_undo(&request.text(), &self.context.site) {
            return conversation::undo(mode, self.options, &mut self.context);
        }
        if let Some(gloss) = Gloss::asked_for(&request.text())
            .filter(|_| !self.options.json && !matches!(mode, Mode::Quote(_)))
        {
            return gloss.show();
        }
        self.settle(Record::new(request.text()), self.assess(&request), mode)
    }

    /// The same, from the request's verdict on.
    pub fn settle(&mut self, record: Record, verdict: Verdict, mode: Mode) -> u8 {
        let must_ask = record.rerun_source_history_id.map(|_| Caution::Rerun);
        let mut turn = Turn { record, verdict, must_ask };
        loop {
            match self.take(turn, mode) {
                Next::Done(code) => return code,
                Next::Again(next) => turn = *next,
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

    /// Whether and how the person is asked. The record gets the reason.
    fn asking(&self, plan: &Validated, must_ask: Option<Caution>, record: &mut Record) -> Asking {
        let enabled = self.context.settings.auto_execute_safe;
        // In the REPL `cd` is a directive: it starts no program and changes no file.
        let is_directive =
            self.history.is_some() && plan.origin == Origin::Direct && plan.has(Trait::ChangesFolder);
        let caution = must_ask.or_else(|| needs_a_look(plan).filter(|_| !is_directive));
        let caution = if enabled || is_directive { caution } else { Some(Caution::Disabled) };
        (record.auto_execute_safe_enabled, record.auto_execute_safe_eligible) =
            (Some(enabled), Some(caution.is_none()));
        record.auto_execute_safe_reason = caution.map(Caution::as_str);
        let is_harmless = prompt::is_interactive()
            && plan.risk == Risk::Safe
            && !plan.is_experimental()
            && !plan.has(Trait::Network);
        match caution {
            None if is_directive => Asking::Silent,
            None => Asking::Brief,
            Some(_) if self.options.yes => Asking::Answered,
            Some(_) if self.can_converse() => Asking::Person(Choices {
                edit: !plan.has(Trait::ProjectCode),
                enter: is_harmless,
                always: is_harmless && !enabled && needs_a_look(plan).is_none(),
            }),
            Some(_) => Asking::Script,
        }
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
                (Status::Cancelled, self.instead(line))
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

    /// Starts on a line that was typed at a confirmation.
    fn instead(&self, line: String) -> Next {
        let (record, verdict) = (Record::new(&line), self.assess(&Request::Line(line)));
        Next::Again(Box::new(Turn { record, verdict, must_ask: Some(Caution::Edited) }))
    }

    /// Tells how a run of so many steps ended, and gives the exit code.
    fn conclude(&mut self, outcome: Outcome, command: String, steps: usize, record: &mut Record) -> u8 {
        let Outcome { exit, report, undo_id } = outcome;
        report.notes.iter().for_each(|note| Sheet::new(Stream::Err).line(DIM, note).print());
        report.warnings.iter().for_each(print::warn);
        let (status, code, why) = match exit {
            Exit::Code(code) => (Execution::Executed, code, None),
            Exit::Interrupted | Exit::Declined => (Execution::Interrupted, exit::INTERRUPTED.into(), None),
            Exit::TimedOut => {
                let seconds = self.context.settings.timeout_seconds;
                let why = format!("Timed out after {seconds} s. `timeout_seconds` sets the limit.");
                (Execution::TimedOut, exit::TIMED_OUT.into(), Some(why))
            }
            Exit::Failed(why) => (Execution::ExecutionFailed, exit::FAILED.into(), Some(why.to_string())),
        };
        why.iter().for_each(print::error);
        record.set_run(status, code, [report.stdout, report.stderr], undo_id);
        record.steps_done = (steps > 1).then_some(report.steps_done);
        self.trace(record, format_args!("status={} exit={code}", status.as_str()));
        if code != 0 {
            what_was_done(report.steps_done, steps, undo_id.is_some()).iter().for_each(print::note);
        }
        if let Some(folder) = report.entered {
            self.enter(folder);
        }
        if code != 0 && status != Execution::Interrupted {
            if self.history.is_some() && why.is_none() {
                Sheet::new(Stream::Err).line(DIM, format_args!("exit {code}")).print();
            }
            let (id, stderr) =
                (self.history.as_ref().map(History::next_id), report.stderr_tail + &why.unwrap_or_default());
            let mut failure = Failure { id, command, exit_code: code, stderr, explanation: None };
            // With no error output, as when `grep` finds nothing, a model could only guess.
            if self.context.settings.explain_failures && !failure.stderr.is_empty() {
                failure.explain(record, &self.context);
            }
            self.last_failure = Some(failure);
        }
        u8::try_from(code).unwrap_or(exit::FAILED)
    }

    fn enter(&mut self, folder: PathBuf) {
        if self.history.is_none() {
            return print::warn("No program can change its shell's folder. `cd` lasts only in the REPL.");
        }
        // Only the line editor's completion of paths reads this.
        let _ = std::env::set_current_dir(&folder);
        Sheet::new(Stream::Err).verbatim(DIM, folder.display()).print();
        let site = &mut self.context.site;
        site.previous = Some(std::mem::replace(&mut site.cwd, folder));
    }

    /// A script's input holds only the answer to the confirmation.
    fn can_converse(&self) -> bool {
        self.history.is_some() || !self.options.yes && prompt::is_interactive()
    }

    fn can_clarify(&self, declined: &Declined) -> bool {
        match declined.decision {
            Decision::Ambiguous => self.can_converse(),
            _ => !declined.suggestions.is_empty() && self.can_converse() && prompt::is_interactive(),
        }
    }

    /// Asks once: for the missing value, a suggestion's number, or another request.
    fn clarify(&mut self, mut declined: Declined, record: &mut Record) -> Next {
        let question = match (&declined.question, declined.suggestions.len()) {
            (Some(question), _) => question.prompt(),
            (None, 0) => "What exactly should be done?".into(),
            (None, _) => "Pick a number, or say it another way.".into(),
        };
        let is_shown = declined.reasons.iter().any(|reason| reason.contains(&question));
        let hint = format!("{} Enter cancels.", if is_shown { "" } else { &question });
        Sheet::new(Stream::Err).line(DIM, hint.trim_start()).print();
        let answer = prompt::edit("clarify> ", "").filter(|it| !prompt::is_no(it));
        (record.clarification_requested, record.clarification_prompt) = (Some(true), Some(question));
        record.clarification_answer.clone_from(&answer);
        let Some(answer) = answer else {
            record.set_clarification(Status::ClarificationCancelled);
            return Next::Done(if interrupt::pending() { exit::INTERRUPTED } else { exit::USAGE });
        };

        let (verdict, text) = match (declined.question, answer.parse::<usize>()) {
            (_, Ok(number)) if (1..=declined.suggestions.len()).contains(&number) => {
                (Verdict::Accepted(Box::new(declined.suggestions.swap_remove(number - 1))), answer)
            }
            (Some(question), _) => {
                let verdict = assess::judge(question.answer(&answer, &self.context.site), &self.context);
                (verdict, format!("{} {answer}", record.user_input))
            }
            (None, Ok(number)) => {
                record.set_clarification(Status::ClarificationUnresolved);
                return Next::Done(print::fail(
                    exit::USAGE,
                    format_args!("There is no suggestion {number}."),
                ));
            }
            (None, Err(_)) => (self.assess(&Request::Line(answer.clone())), answer),
        };
        // A number or a lone value is nothing that `rerun` could plan again.
        let text = match &verdict {
            Verdict::Accepted(plan) if !plan.has(Trait::ProjectCode) => plan.line(),
            _ => text,
        };
        let resolved = !matches!(verdict, Verdict::Declined(_));
        record.set_clarification(if resolved { Status::Clarified } else { Status::ClarificationUnresolved });
        record.clarified_request_text = Some(text.clone());
        let mut next = Record::new(text);
        next.is_clarified_request = Some(true);
        next.clarification_source_history_id = self.history.as_ref().map(History::next_id);
        Next::Again(Box::new(Turn { record: next, verdict, must_ask: Some(Caution::Clarified) }))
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

choice! {
    /// Why a plan is not run without asking.
    enum Caution {
        Disabled = "disabled", Rerun = "rerun", Edited = "edited", Clarified = "clarified_request",
        Model = "model_plan", Experimental = "experimental", Risk = "risk_not_safe", Network = "network",
        Warnings = "warnings",
    }
}

fn needs_a_look(plan: &Validated) -> Option<Caution> {
    let cautions = [
        (plan.origin == Origin::Model, Caution::Model),
        (plan.is_experimental(), Caution::Experimental),
        (plan.risk != Risk::Safe, Caution::Risk),
        (plan.has(Trait::Network), Caution::Network),
        (!plan.warnings.is_empty(), Caution::Warnings),
    ];
    cautions.into_iter().find_map(|(holds, caution)| holds.then_some(caution))
}

/// For a run that stopped short.
fn what_was_done(done: usize, steps: usize, can_be_undone: bool) -> Option<String> {
    let stop = format!("The plan stopped at step {} of {steps}", done + 1);
    let progress = match done {
        _ if steps == 1 => None,
        0 => Some(format!("{stop}.")),
        1 => Some(format!("{stop}; step 1 was done.")),
        _ => Some(format!("{stop}; steps 1 to {done} were done.")),
    };
    let undo = can_be_undone.then(|| "`oterminus undo` takes back what was changed.".to_string());
    progress.into_iter().chain(undo).reduce(|one, other| format!("{one} {other}"))
}

/// What to say if a question prints nothing.
fn empty_answer(plan: &Validated) -> Option<&'static str> {
    let mut stages = plan.stages();
    let only = stages.next().filter(|_| stages.next().is_none());
    let own = only.and_then(|stage| stage.typed.form.saying.as_ref()?.empty);
    (plan.risk == Risk::Safe).then(|| own.unwrap_or("None found."))
}
