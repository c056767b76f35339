//! What lasts from call to call, and each call's way from its arguments to its audit record.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{self, JsonObject};

use super::pages::Pages;
use super::plans::{self, Planned};
use super::reply::{Ending, Refusal, Reply};
use super::roots::{self, RootError};
use super::shelf::Shelf;
use super::tools::{self, Call, Tool};
use super::undoing::Undoing;
use super::visit::Visit;
use crate::agent::{Agent, Permits};
use crate::context::Context;
use crate::record::{Record, Status};
use crate::registry::Value as _;
use crate::settings::Planner;
use crate::text;
use crate::validate::Validated;
use crate::watch::Watch;

/// A name that a client chose is cut to this.
const MOST_NAME_CHARS: usize = 60;

/// How a client can put a question to the person.
#[derive(Clone, Copy, PartialEq)]
pub enum Asking {
    Never,
    /// On our request, while the call waits.
    During,
    /// After the call has ended. It then calls again, with the answer.
    Between,
}

/// What the person said to a question.
#[derive(Clone, Copy)]
pub enum Answer {
    Yes,
    No,
    /// The question was dismissed, or its call was cancelled.
    Missing,
}

/// One call of a tool, as it came.
#[derive(Clone)]
pub struct Arrival {
    pub client: String,
    pub tool: String,
    pub arguments: JsonObject,
    pub asking: Asking,
    pub watch: Watch,
    /// The ticket of a question that it answers.
    pub answer: Option<(String, Answer)>,
}

/// A call's result, or the question that the person must answer first.
pub enum Response {
    Reply(Box<Reply>),
    /// Nothing changes until the same call comes again, with this ticket and a yes.
    Question {
        ticket: String,
        message: String,
    },
}

/// What needs the person's yes.
enum Work {
    Run(Validated),
    Undo(Undoing),
}

/// Work that the person has been asked about.
struct Asked {
    call: Call,
    work: Work,
    record: Record,
}

/// The state that all calls share: waiting plans, open questions and the changes made.
pub struct Desk {
    context: Context,
    agent: Agent,
    /// Whether a change goes ahead where nobody can be asked.
    yes: bool,
    pages: &'static dyn Pages,
    plans: Shelf<Planned>,
    questions: Shelf<Asked>,
    /// Our entries in the journal, the oldest first. Its lock also has changes run one at a time.
    made: Mutex<Vec<u64>>,
}

impl Desk {
    pub fn new(
        mut context: Context,
        named_roots: &[PathBuf],
        permits: Permits,
        yes: bool,
        pages: &'static dyn Pages,
    ) -> Result<Self, RootError> {
        let agent = Agent { name: String::new(), roots: roots::choose(named_roots, &context)?, permits };
        if let Some(root) = agent.roots.first().filter(|_| !agent.reaches(&context.site.cwd)) {
            context.site.cwd.clone_from(root);
        }
        context.site.agent = Some(Arc::new(agent.clone()));
        context.settings.planner = Planner::Builtin;
        Ok(Self {
            context,
            agent,
            yes,
            pages,
            plans: Shelf::new(),
            questions: Shelf::new(),
            made: Mutex::default(),
        })
    }

    pub(super) fn tools(&self) -> Vec<model::Tool> {
        tools::list(&self.agent, &self.context)
    }

    pub(super) fn instructions(&self) -> String {
        tools::instructions(&self.agent, &self.context)
    }

    /// It blocks until the work is done. `None` says that there is no such tool.
    pub(super) fn receive(&self, arrival: Arrival) -> Option<Response> {
        let (tool, asking) = (Tool::parse(arrival.tool.as_ref()), arrival.asking);
        let mut visit = self.visit(&arrival);
        let call = tool.ok_or(Refusal::NoTool).and_then(|tool| Call::new(tool, arrival.arguments));
        let response = call.and_then(|call| match arrival.answer {
            Some((ticket, answer)) => self.resume(&call, &ticket, answer, &mut visit).map(Response::from),
            None => self.begin(call, asking, &mut visit),
        });
        let mut response = response.unwrap_or_else(|why| visit.refuse(&why).into());
        match &mut response {
            // The call goes on, and has its record when it ends.
            Response::Question { .. } if asking == Asking::During => {}
            // The call that brings the answer reports a log that cannot be written.
            Response::Question { .. } => _ = visit.record.audit(&visit.context),
            Response::Reply(reply) => {
                if let Err(why) = visit.record.audit(&visit.context) {
                    reply.note(format!("This call is not in the audit log. {}", text::visible(&why)));
                }
            }
        }
        tool.map(|_| response)
    }

    fn visit(&self, arrival: &Arrival) -> Visit {
        let [client, tool] = [&arrival.client, &arrival.tool]
            .map(|name| text::unmistakable(&text::excerpt(name, MOST_NAME_CHARS)).into_owned());
        let mut context = self.context.clone();
        context.site.agent = Some(Arc::new(Agent { name: client.clone(), ..self.agent.clone() }));
        context.site.watch = arrival.watch.clone();
        let mut record = Record::new(&tool);
        (record.client, record.tool) = (Some(client), Some(tool));
        Visit { context, record, pages: self.pages }
    }

    fn begin(&self, call: Call, asking: Asking, visit: &mut Visit) -> Result<Response, Refusal> {
        let (work, preview) = match &call {
            Call::Help { command } => return Ok(self.help(command.as_deref(), visit)?.into()),
            Call::Inspect { request } => return Ok(plans::inspect(request, visit)?.into()),
            Call::Plan { request, steps } => {
                return Ok(plans::plan(request.as_deref(), steps.as_deref(), &self.plans, visit)?.into());
            }
            Call::Apply { handle } => {
                let Planned { plan, preview, record } = self.plans.take(handle).ok_or(Refusal::NoPlan)?;
                visit.record.continue_from(&record);
                (Work::Run(plan), preview)
            }
            Call::Undo { id } => {
                let undoing = Undoing::new(*id, &self.turn(), visit)?;
                let preview = undoing.preview(visit);
                (Work::Undo(undoing), preview)
            }
        };
        if asking == Asking::Never {
            return if self.yes { Ok(self.carry_out(work, visit)?.into()) } else { Err(Refusal::CannotAsk) };
        }
        visit.record.confirmation_result = Some(Status::Asked);
        let ticket = self.questions.put(Asked { call, work, record: visit.record.clone() });
        let folder = text::quote(&self.context.site.cwd);
        let message = format!("The agent asks for this, in {}:\n\n{preview}", text::unmistakable(&folder));
        Ok(Response::Question { ticket, message })
    }

    fn resume(&self, call: &Call, ticket: &str, answer: Answer, visit: &mut Visit) -> Result<Reply, Refusal> {
        let asked =
            self.questions.take(ticket).filter(|asked| asked.call == *call).ok_or(Refusal::NoQuestion)?;
        visit.record.continue_from(&asked.record);
        let (status, why) = match answer {
            Answer::Yes => return self.carry_out(asked.work, visit),
            Answer::No => {
                (Status::Cancelled, "The person said no, so nothing was changed. Ask them what they want.")
            }
            Answer::Missing => (Status::Interrupted, "The person gave no answer, so nothing was changed."),
        };
        visit.record.confirmation_result = Some(status);
        Ok(Reply::because(Ending::Declined, &why))
    }

    fn carry_out(&self, work: Work, visit: &mut Visit) -> Result<Reply, Refusal> {
        let mut made = self.turn();
        visit.record.confirmation_result = Some(Status::Confirmed);
        match work {
            Work::Undo(undoing) => undoing.run(visit),
            Work::Run(plan) => {
                let reply = plans::run(plan, visit);
                made.extend(visit.record.undo_id);
                Ok(reply)
            }
        }
    }

    fn help(&self, command: Option<&str>, visit: &mut Visit) -> Result<Reply, Refusal> {
        // In `git log`, the first word is the command.
        let text = match command.and_then(|words| words.split_whitespace().next()) {
            None => format!("{}\n\n{}", self.instructions(), self.pages.commands(&visit.context)),
            Some(name) => {
                visit.record.user_input = format!("help {}", text::excerpt(name, MOST_NAME_CHARS));
                self.pages.topic(name, &visit.context).ok_or(Refusal::NoTopic)?
            }
        };
        Ok(Reply { text, facts: None })
    }

    fn turn(&self) -> MutexGuard<'_, Vec<u64>> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Self {
        Self::Reply(reply.into())
    }
}
