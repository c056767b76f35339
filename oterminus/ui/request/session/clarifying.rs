//! The one question that a request with no plan may get.

use super::asking::Caution;
use super::{Next, Session, Turn};
use crate::assess::{self, Declined, Verdict};
use crate::interrupt;
use crate::plan::{Decision, Request, english};
use crate::record::{History, Record, Status};
use crate::registry::Trait;
use crate::ui::console::print::{self, DIM, Sheet, Stream};
use crate::ui::console::{exit, prompt};
use crate::ui::request::gloss::Gloss;

impl Session {
    pub(super) fn can_clarify(&self, declined: &Declined) -> bool {
        match declined.decision {
            Decision::Ambiguous => self.can_converse(),
            _ => !declined.suggestions.is_empty() && self.can_converse() && prompt::is_interactive(),
        }
    }

    /// Asks once: for the missing value, a suggestion's number, or another request.
    pub(super) fn clarify(&mut self, mut declined: Declined, record: &mut Record) -> Next {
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
        if english::asks_to_undo(&answer, &self.context.site) || Gloss::asked_for(&answer).is_some() {
            record.set_clarification(Status::ClarificationCancelled);
            return Next::Afresh(answer);
        }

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
}
