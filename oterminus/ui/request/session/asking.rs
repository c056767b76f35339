//! Whether a plan runs at once, and how the person is asked if it does not.

use super::Session;
use crate::plan::Origin;
use crate::record::Record;
use crate::registry::{Risk, Trait, choice};
use crate::ui::console::prompt;
use crate::ui::request::terminal::{Asking, Choices};
use crate::validate::Validated;

choice! {
    /// Why a plan is not run without asking.
    pub enum Caution {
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

impl Session {
    /// Whether and how the person is asked. The record gets the reason.
    pub(super) fn asking(&self, plan: &Validated, must_ask: Option<Caution>, record: &mut Record) -> Asking {
        let enabled = self.context.settings.auto_execute_safe;
        // In the REPL `cd` is a directive: it starts no program and changes no file.
        let is_directive =
            self.history.is_some() && plan.origin == Origin::Direct && plan.has(Trait::ChangesFolder);
        let caution = must_ask.or_else(|| needs_a_look(plan).filter(|_| !is_directive));
        let caution = if enabled || is_directive { caution } else { Some(Caution::Disabled) };
        (record.auto_execute_safe_enabled, record.auto_execute_safe_eligible) =
            (Some(enabled), Some(caution.is_none()));
        record.auto_execute_safe_reason = caution.map(Caution::as_str);
        match caution {
            None if is_directive => Asking::Silent,
            None => Asking::Brief,
            Some(_) if self.options.yes => Asking::Answered,
            Some(_) if self.can_converse() => {
                let is_harmless = prompt::is_interactive()
                    && plan.risk == Risk::Safe
                    && !plan.is_experimental()
                    && !plan.has(Trait::Network);
                Asking::Person(Choices {
                    edit: !plan.has(Trait::ProjectCode),
                    enter: is_harmless,
                    always: is_harmless && !enabled && needs_a_look(plan).is_none(),
                })
            }
            Some(_) => Asking::Script,
        }
    }
}
