//! A chat with one model, in Ollama's protocol or the OpenAI-compatible one of servers such as llama.cpp.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::answer;
use super::server::{ALLOW_REMOTE, Server, ServerError, has_cloud_tag};
use crate::settings::Settings;

const CONTEXT_TOKENS: u32 = 8192;
const REPLY_TOKENS: u32 = 512;
/// A model that cannot stop thinking spends the reply's tokens on that.
const THINKING_REPLY_TOKENS: u32 = 2048;

/// Why a model cannot be asked, or gave no whole reply.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error(
        "No model is set. `oterminus models` lists them, and `oterminus config set model NAME` picks one."
    )]
    NoModel,
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error(
        "{address} has no model `{model}`. `ollama pull {model}` gets it, and `oterminus models` lists those \
         that it has."
    )]
    NotListed { address: String, model: String },
    #[error("{address} does not list `{model}`. `oterminus models` shows those that it has.")]
    NotServed { address: String, model: String },
    #[error("`{model}` is a cloud model, so the request was not sent. {ALLOW_REMOTE}")]
    Cloud { model: String },
    #[error("The model's reply was cut off. Reword the request, or try another model.")]
    Unfinished,
    #[error("The reply from {address} holds no message. See the server's log.")]
    NoMessage { address: String },
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Speaker {
    System,
    User,
    Assistant,
}

/// One turn of a chat, as both protocols spell it.
#[derive(Serialize)]
pub struct Message {
    role: Speaker,
    content: String,
}

impl Message {
    pub fn system(content: String) -> Self {
        Self { role: Speaker::System, content }
    }

    pub fn user(content: String) -> Self {
        Self { role: Speaker::User, content }
    }

    pub fn assistant(content: String) -> Self {
        Self { role: Speaker::Assistant, content }
    }
}

/// What a model is sent: the turns so far, and the JSON schema that its reply must fit.
pub struct Chat {
    pub messages: Vec<Message>,
    pub schema: Json,
}

/// A model that the server has, and that the settings let us ask.
pub struct Client {
    server: Server,
    model: String,
    is_cloud: bool,
}

impl Client {
    /// Asks the server where the model runs, since a local server can pass a request on.
    pub fn connect(settings: &Settings) -> Result<Self, ClientError> {
        let model =
            settings.model.clone().filter(|name| !name.trim().is_empty()).ok_or(ClientError::NoModel)?;
        let server = Server::new(settings)?;
        let is_cloud = has_cloud_tag(&model) || {
            let response = server.get("api/tags")?;
            // A compatible server may be Ollama, and then it has this list too.
            let models = server.tags(&response);
            let may_lack_it = server.is_openai && response.status < 500;
            let models = if may_lack_it { models.unwrap_or_default() } else { models? };
            match models.iter().find(|listed| listed.is_named(&model)) {
                Some(listed) => listed.is_cloud(),
                None if server.is_openai => false,
                None => return Err(ClientError::NotListed { address: server.address().into(), model }),
            }
        };
        if is_cloud && !server.allows_remote {
            return Err(ClientError::Cloud { model });
        }
        Ok(Self { server, model, is_cloud })
    }

    /// For `doctor`. A compatible server is asked whatever the name, since many serve one model under any.
    pub fn check_listed(&self) -> Result<(), ClientError> {
        match self.server.models()?.iter().any(|listed| listed.is_named(&self.model)) {
            true => Ok(()),
            false => {
                Err(ClientError::NotServed { address: self.address().into(), model: self.model.clone() })
            }
        }
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn address(&self) -> &str {
        self.server.address()
    }

    pub fn warning(&self) -> Option<String> {
        let cloud = || format!("`{}` is a cloud model, so requests leave this machine.", self.model);
        self.is_cloud.then(cloud).or_else(|| self.server.warning())
    }

    /// The text of a reply that the model finished.
    pub(super) fn chat(&self, Chat { messages, schema }: &Chat) -> Result<String, ClientError> {
        // GPT-OSS ignores `false`, and takes only a level.
        let (think, effort, tokens) = match self.model.to_lowercase().contains("gpt-oss") {
            true => (json!("low"), "low", THINKING_REPLY_TOKENS),
            false => (json!(false), "none", REPLY_TOKENS),
        };
        let (message, finished) = if self.server.is_openai {
            let body = json!({
                "model": self.model, "messages": messages, "stream": false,
                "temperature": 0, "max_tokens": tokens,
                "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
            });
            // Ollama reads the first of these, and llama.cpp and vLLM the second.
            let no_thinking = [
                ("reasoning_effort", json!(effort)),
                ("chat_template_kwargs", json!({"enable_thinking": false})),
            ];
            let reply = self.server.post_with_hints("v1/chat/completions", &body, &no_thinking)?;
            let choice = &reply["choices"][0];
            (choice["message"].clone(), choice["finish_reason"] == "stop")
        } else {
            // Without `truncate` and `shift`, a prompt that is too long loses its start in silence.
            // A penalty on repeats works against closing braces and copying a name.
            let body = json!({
                "model": self.model, "messages": messages, "stream": false, "format": schema,
                "think": think, "truncate": false, "shift": false,
                "options": {"temperature": 0, "repeat_penalty": 1, "num_ctx": CONTEXT_TOKENS, "num_predict": tokens},
            });
            let reply = self.server.post("api/chat", &body)?;
            (reply["message"].clone(), reply["done"] == true && reply["done_reason"] == "stop")
        };
        match answer::text_of(&message) {
            _ if message.is_object() && !finished => Err(ClientError::Unfinished),
            Some(content) => Ok(content.into()),
            None => Err(ClientError::NoMessage { address: self.address().into() }),
        }
    }
}
