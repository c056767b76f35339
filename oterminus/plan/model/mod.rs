//! The model planner. A model only proposes: its reply is read into the same typed commands as a
//! typed line, and what it says about risk is never read.

mod answer;
mod client;
mod entry;
mod explain;
mod host;
mod http;
mod menu;
mod parameter;
mod prompt;
mod relevance;
mod reply;
mod schema;
mod server;

pub use client::Client;
pub use explain::{ExplainError, Explanation, explain};
pub use menu::probes;
pub use reply::{read, read_command};
pub use server::{Listed, Server, ServerError};

use self::client::{Chat, Message};
use self::menu::Menu;
use super::{Decision, Decline, Origin, Plan};
use crate::context::Context;
use crate::text;

/// With the menu's own limit, this keeps a repair call inside the context that we ask for.
const MAX_REQUEST_BYTES: usize = 2 << 10;

/// The planner of last resort, for English that the built-in one did not understand.
pub trait Model {
    fn plan(&self, request: &str, context: &Context) -> Plan;
}

impl Model for Client {
    fn plan(&self, request: &str, context: &Context) -> Plan {
        if request.len() > MAX_REQUEST_BYTES {
            let limit = text::size(MAX_REQUEST_BYTES as u64);
            return Err(unplanned(format!("A model is sent at most {limit}. Shorten the request.")));
        }
        let menu = Menu::new(request, context);
        if menu.forms.is_empty() {
            return Err(unplanned("Every command that a model may propose is disabled."));
        }
        let messages = vec![Message::system(prompt::system(&menu)), Message::user(request.into())];
        let mut chat = Chat { messages, schema: schema::plan(&menu) };
        let mut notes = vec![format!("`{}` was offered {}.", self.model(), menu.names().join(", "))];

        let first = self.chat(&chat).map_err(unplanned)?;
        let mut plan = read(first.as_bytes(), &context.site);
        if let Err(fault) = &plan
            && fault.can_be_repaired()
            && !context.site.watch.is_cancelled()
        {
            notes.push(format!("Its first reply was sent back: {}", fault.reason()));
            chat.messages.extend(prompt::repair(&first, fault.reason()));
            plan = read(self.chat(&chat).map_err(unplanned)?.as_bytes(), &context.site);
        }
        let mut proposal = plan?;
        proposal.reasoning.splice(..0, notes);
        proposal.warnings.extend(self.warning());
        Ok(proposal)
    }
}

pub fn unplanned(reason: impl ToString) -> Box<Decline> {
    Decline::new(Decision::Unplanned, Origin::Model, reason.to_string()).into()
}
