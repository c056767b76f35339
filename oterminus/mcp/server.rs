//! The protocol's side of a call. Its revisions differ in how the person is asked: up to
//! 2025-11-25 we send a request, and from 2026-07-28 the question is the call's result.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, Implementation, InputRequest,
    InputRequiredResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities,
    ServerConfig, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{RwLock, Semaphore};
use tokio_util::sync::CancellationToken;

use super::desk::{Answer, Arrival, Asking, Desk, Response};
use super::reply::{Refusal, Reply};
use crate::watch::{Progress, Watch, Watcher};

/// So many calls are worked on at once. The rest wait.
const WORKERS: usize = 8;
/// The name of the question, and of its one field.
const CONFIRM: &str = "confirm";

type Request = RequestContext<RoleServer>;

/// Hands each call to the `Desk` on a blocking thread, and carries its questions to the client.
pub struct Server {
    desk: Arc<Desk>,
    workers: Semaphore,
    /// Each call holds a share of it until it has ended.
    busy: RwLock<()>,
}

impl Server {
    pub fn new(desk: Desk) -> Self {
        Self { desk: Arc::new(desk), workers: Semaphore::new(WORKERS), busy: RwLock::new(()) }
    }

    /// Waits until each call has sealed its journal and written its record.
    pub async fn idle(&self) {
        drop(self.busy.write().await);
    }

    async fn work(&self, arrival: Arrival) -> Result<Response, ErrorData> {
        let (_turn, desk) = (self.workers.acquire().await, Arc::clone(&self.desk));
        let response = tokio::task::spawn_blocking(move || desk.receive(arrival)).await;
        let response = response.map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?;
        response.ok_or_else(|| ErrorData::invalid_params(Refusal::NoTool.to_string(), None))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("oterminus", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.desk.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Request,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.desk.tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let _busy = self.busy.read().await;
        let mut arrival = arrival(call, &request);
        loop {
            match self.work(arrival.clone()).await? {
                Response::Reply(reply) => return Ok(result(*reply).into()),
                Response::Question { ticket, message } if arrival.asking == Asking::During => {
                    arrival.answer = Some((ticket, ask(message, &request).await));
                }
                Response::Question { ticket, message } => {
                    let questions = [(CONFIRM.into(), InputRequest::Elicitation(question(message)))];
                    return Ok(InputRequiredResult::new(Some(questions.into()), Some(ticket)).into());
                }
            }
        }
    }
}

fn arrival(call: CallToolRequestParams, request: &Request) -> Arrival {
    let has_forms =
        request.client_capabilities().and_then(|it| it.elicitation).is_some_and(|it| it.supports_form());
    let asking = match request.protocol_version() {
        _ if !has_forms => Asking::Never,
        Some(revision) if revision >= ProtocolVersion::V_2026_07_28 => Asking::Between,
        _ => Asking::During,
    };
    let filled = call.input_responses.and_then(|mut responses| responses.remove(CONFIRM));
    let answer = answer(filled.and_then(|form| serde_json::from_value(form).ok()));
    let client = request.client_info().map(|client| client.name).filter(|name| !name.trim().is_empty());
    Arrival {
        client: client.unwrap_or_else(|| "an unnamed client".into()),
        tool: call.name.into(),
        arguments: call.arguments.unwrap_or_default(),
        asking,
        watch: Watch::new(Cancellation(request.ct.clone())),
        answer: call.request_state.map(|ticket| (ticket, answer)),
    }
}

/// The form has a field, since a client may take an empty one for a notice that needs no person.
fn question(message: String) -> ElicitRequest {
    let form = ElicitationSchema::builder()
        .bool_property(CONFIRM, |field| field.title("Go ahead").with_default(true));
    let requested_schema = form.build_unchecked();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}

/// A cancelled call withdraws its question.
async fn ask(message: String, request: &Request) -> Answer {
    let question = ServerRequest::ElicitRequest(question(message));
    let Ok(mut sent) =
        request.peer.send_cancellable_request(question, PeerRequestOptions::no_options()).await
    else {
        return Answer::Missing;
    };
    match request.ct.run_until_cancelled(&mut sent.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(form)))) => answer(Some(form)),
        Some(_) => Answer::Missing,
        None => {
            // A client that has gone needs no telling.
            let _ = sent.cancel(None).await;
            Answer::Missing
        }
    }
}

fn answer(form: Option<ElicitResult>) -> Answer {
    let Some(ElicitResult { action, content, .. }) = form else { return Answer::Missing };
    let is_ticked = content.as_ref().and_then(|fields| fields.get(CONFIRM)).is_none_or(|field| field == true);
    match action {
        ElicitationAction::Accept if is_ticked => Answer::Yes,
        ElicitationAction::Accept | ElicitationAction::Decline => Answer::No,
        _ => Answer::Missing,
    }
}

fn result(reply: Reply) -> CallToolResult {
    let new = if reply.is_error() { CallToolResult::error } else { CallToolResult::success };
    let mut result = new(vec![ContentBlock::text(reply.text)]);
    result.structured_content = reply.facts.and_then(|facts| serde_json::to_value(facts).ok());
    result
}

struct Cancellation(CancellationToken);

impl Watcher for Cancellation {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn progress(&self, _: Option<Progress>) {}
}
