//! A request's way from its verdict to its record: preview, conversation, confirmation and run.

use std::fmt::Display;

use super::cli::{Mode, Options};
use super::failure::Failure;
use super::print::{self, DIM, Sheet, Stream};
use super::prompt::{self, Answer};
use super::spinner::{self, Spinner};
use super::{audit, exit, json, models, preview};
use crate::assess::{self, Declined, Verdict};
use crate::context::Context;
use crate::interrupt;
use crate::plan::{Decision, Origin, Request};
use crate::record::{self, History, Record, Status};
use crate::registry::{Risk, Trait};
use crate::run::{self, Exit, Outcome};
use crate::validate::Validated;

pub struct Session {
    pub context: Context,
    pub options: Options,
    /// Only the REPL has one.
    pub history: Option<History>,
    pub last_failure: Option<Failure>,
}

/// One request and what was made of it. An edit or an answer starts another.
struct Turn {
    record: Record,
    verdict: Verdict,
    /// Why it must be confirmed, however safe it is.
    must_ask: Option<&'static str>,
}

enum Next {
    Done(u8),
    Again(Box<Turn>),
}

impl Session {
    pub fn new(context: Context, options: Options) -> Self {
        Self { context, options, history: None, last_failure: None }
    }

    /// Takes a request as far as `mode` says, and gives the exit code.
    pub fn request(&mut self, request: Request, mode: Mode) -> u8 {
        self.settle(Record::new(request.text()), self.assess(&request), mode)
    }

    /// The same, from the request's verdict on.
    pub fn settle(&mut self, record: Record, verdict: Verdict, mode: Mode) -> u8 {
        let must_ask = record.rerun_source_history_id.map(|_| "rerun");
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
            Verdict::Accepted(plan) => self.offer(&plan, must_ask, &mut record),
            _ => {
                preview::show(&verdict, &self.context.site, Stream::Err, false);
                match verdict {
                    Verdict::Declined(declined)
                        if must_ask != Some(CLARIFIED) && self.can_clarify(&declined) =>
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
            (Mode::Quote(shell), Verdict::Accepted(plan)) => match shell.line(&plan.stages()) {
                Ok(line) => {
                    preview::cautions(plan, site);
                    print::out(line);
                }
                Err(why) => return print::fail(exit::FAILED, why),
            },
            (Mode::Quote(_), _) => preview::show(verdict, site, Stream::Err, false),
            _ if self.options.json => json::print(verdict),
            _ => preview::show(verdict, site, Stream::Out, mode == Mode::Explain),
        }
        exit::of(verdict.decision())
    }

    fn offer(&mut self, plan: &Validated, must_ask: Option<&'static str>, record: &mut Record) -> Next {
        let enabled = self.context.settings.auto_execute_safe;

        // In the REPL `cd` is a built-in: it starts no program and changes no file.
        let is_builtin =
            self.history.is_some() && plan.origin == Origin::Direct && plan.has(Trait::ChangesFolder);
        let obstacle = must_ask.or_else(|| needs_a_look(plan).filter(|_| !is_builtin));
        record.auto_execute_safe_enabled = Some(enabled);
        record.auto_execute_safe_eligible = Some(obstacle.is_none() && (enabled || is_builtin));
        record.auto_execute_safe_reason = if enabled || is_builtin { obstacle } else { Some("disabled") };
        if record.auto_execute_safe_eligible == Some(true) {
            if !is_builtin {
                preview::brief(plan, &self.context.site);
            }
            record.confirmation_result = Some(Status::SkippedAutoExecuteSafe);
            return Next::Done(self.run(plan, record));
        }

        preview::plan(plan, &self.context.site);
        let can_edit = self.can_converse() && !plan.has(Trait::ProjectCode);
        let hint = if can_edit { ", or e to edit" } else { "" };
        let (answer, typed) = prompt::confirm_or(plan.confirmation(), "Run", self.options.yes, hint);
        if answer == Answer::Yes {
            record.confirmation_result = Some(Status::Confirmed);
            return Next::Done(self.run(plan, record));
        }
        if can_edit
            && matches!(typed.to_lowercase().as_str(), "e" | "edit")
            && let Some(line) = prompt::edit("edit> ", &plan.line()).filter(|line| !line.is_empty())
        {
            record.confirmation_result = Some(Status::Edited);
            let (record, verdict) = (Record::new(&line), self.assess(&Request::Line(line)));
            return Next::Again(Box::new(Turn { record, verdict, must_ask: Some("edited") }));
        }
        let interrupted = interrupt::pending();
        record.confirmation_result = Some(if interrupted { Status::Interrupted } else { Status::Cancelled });
        print::note("Nothing ran.");
        Next::Done(if interrupted { exit::INTERRUPTED } else { exit::DECLINED })
    }

    fn run(&mut self, plan: &Validated, record: &mut Record) -> u8 {
        let options = run::Options {
            colour: Stream::Out.has_colour(),
            keep_stderr: self.history.is_some() || self.context.settings.explain_failures,
            progress: spinner::progress,
        };
        let Outcome { exit, stdout, stderr, stderr_tail, undo_id, notices } =
            run::execute(plan, &mut self.context, &options);
        notices.iter().for_each(print::warn);
        let (status, code, why) = match exit {
            Exit::Code(code) => ("executed", code, None),
            Exit::Interrupted => ("interrupted", exit::INTERRUPTED.into(), None),
            Exit::TimedOut => {
                let seconds = self.context.settings.timeout_seconds;
                let why = format!("Timed out after {seconds} s. `timeout_seconds` sets the limit.");
                ("timed_out", exit::TIMED_OUT.into(), Some(why))
            }
            Exit::NotStarted(why) | Exit::Stale(why) => ("execution_failed", exit::FAILED.into(), Some(why)),
        };
        why.iter().for_each(print::error);
        record.set_run(status, code, [stdout, stderr], undo_id);
        self.trace(record, format_args!("status={status} exit={code}"));

        if code == 0 && plan.has(Trait::ChangesFolder) {
            match self.history {
                Some(_) => Sheet::new(Stream::Err).verbatim(DIM, self.context.site.cwd.display()).print(),
                None => print::warn("No program can change its shell's folder. `cd` lasts only in the REPL."),
            }
        }
        if code != 0 && status != "interrupted" {
            if self.history.is_some() && why.is_none() {
                Sheet::new(Stream::Err).line(DIM, format_args!("exit {code}")).print();
            }
            let (id, stderr) =
                (self.history.as_ref().map(History::next_id), stderr_tail + &why.unwrap_or_default());
            let mut failure =
                Failure { id, command: plan.line(), exit_code: code, stderr, explanation: None };
            // With no error output, as when `grep` finds nothing, a model could only guess.
            if self.context.settings.explain_failures && !failure.stderr.is_empty() {
                failure.explain(record, &self.context);
            }
            self.last_failure = Some(failure);
        }
        u8::try_from(code).unwrap_or(exit::FAILED)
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
        let answer =
            prompt::edit("clarify> ", "").filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("cancel"));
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
        Next::Again(Box::new(Turn { record: next, verdict, must_ask: Some(CLARIFIED) }))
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

const CLARIFIED: &str = "clarified_request";

/// Why a plan is never run without asking.
fn needs_a_look(plan: &Validated) -> Option<&'static str> {
    let obstacles = [
        (plan.origin == Origin::Model, "model_plan"),
        (plan.is_experimental(), "experimental"),
        (plan.risk != Risk::Safe, "risk_not_safe"),
        (plan.has(Trait::Network), "network"),
        (!plan.warnings.is_empty(), "warnings"),
    ];
    obstacles.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}
