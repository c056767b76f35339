//! One call, while it is being worked out.

use super::pages::Pages;
use super::reply::{Ending, Refusal, Reply};
use crate::context::Context;
use crate::record::{Record, Status};

/// A call's own copy of the context, and the audit record that it fills in.
pub struct Visit {
    /// Its site has this call's client and cancellation.
    pub context: Context,
    pub record: Record,
    pub pages: &'static dyn Pages,
}

impl Visit {
    pub fn refuse(&mut self, why: &Refusal) -> Reply {
        let record = &mut self.record;
        (record.validation_accepted, record.rejection_reasons) = (Some(false), vec![why.to_string()]);
        // What the person has agreed to can still be refused, if the disk has changed meanwhile.
        if record.confirmation_result != Some(Status::Confirmed) {
            record.confirmation_result = Some(Status::NotPromptedRejected);
        }
        Reply::because(Ending::Refused, why)
    }
}
