//! The two protocols: Ollama's, and the OpenAI-compatible one of servers such as llama.cpp.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use url::Url;

use super::http::{self, Response};
use super::{excerpt, host};
use crate::settings::{Planner, Settings};

const CONTEXT_TOKENS: u32 = 8192;
const REPLY_TOKENS: u32 = 512;
/// A model that cannot stop thinking spends the reply's tokens on that.
const THINKING_REPLY_TOKENS: u32 = 2048;
/// Listing loads no model, so a server that is slow to do it is stuck.
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const ALLOW_REMOTE: &str = "Set `allow_remote_model` or OTERMINUS_ALLOW_REMOTE_MODEL=true to allow that.";

#[derive(Serialize)]
pub struct Message {
    role: &'static str,
    content: String,
}

impl Message {
    pub fn system(content: String) -> Self {
        Self { role: "system", content }
    }

    pub fn user(content: String) -> Self {
        Self { role: "user", content }
    }

    pub fn assistant(content: String) -> Self {
        Self { role: "assistant", content }
    }
}

pub struct Chat {
    pub messages: Vec<Message>,
    pub schema: Json,
}

#[derive(Deserialize)]
pub struct Listed {
    #[serde(alias = "id")]
    pub name: String,
    pub size: Option<u64>,
    remote_host: Option<String>,
}

impl Listed {
    /// Whether the server would pass a request for it to another machine.
    pub fn is_cloud(&self) -> bool {
        has_cloud_tag(&self.name) || self.remote_host.as_ref().is_some_and(|host| !host.is_empty())
    }

    pub fn is_named(&self, name: &str) -> bool {
        let short = |name: &str| {
            let name = name.to_lowercase();
            name.trim_end_matches(":local").trim_end_matches(":latest").to_owned()
        };
        short(&self.name) == short(name)
    }
}

fn has_cloud_tag(name: &str) -> bool {
    let tag = name.trim().rsplit_once(':').map(|(_, tag)| tag.trim().to_lowercase());
    tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud"))
}

/// A server that the settings let us call.
pub struct Server {
    url: Url,
    is_openai: bool,
    allows_remote: bool,
    timeout: Duration,
}

impl Server {
    /// Contacts nothing.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let server = Self {
            url: host::parse(settings.model_host.as_deref().unwrap_or_default())?,
            is_openai: settings.planner == Planner::OpenAi,
            allows_remote: settings.allow_remote_model,
            timeout: Duration::from_secs(settings.model_timeout_seconds.into()),
        };
        if !host::is_loopback(&server.url) && !server.allows_remote {
            let address = server.address();
            return Err(format!("{address} is not on this machine, so nothing was sent. {ALLOW_REMOTE}"));
        }
        Ok(server)
    }

    pub fn address(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    pub fn warning(&self) -> Option<String> {
        (!host::is_loopback(&self.url)).then(|| {
            let how = if self.url.scheme() == "http" { ", unencrypted" } else { "" };
            format!("Requests leave this machine for {}{how}.", self.address())
        })
    }

    pub fn models(&self) -> Result<Vec<Listed>, String> {
        #[derive(Deserialize)]
        struct List {
            data: Option<Vec<Listed>>,
        }
        if !self.is_openai {
            return self.tags(&self.get("api/tags")?);
        }
        let list: List = self.decode(&self.get("v1/models")?)?;
        Ok(list.data.unwrap_or_default())
    }

    fn tags(&self, response: &Response) -> Result<Vec<Listed>, String> {
        #[derive(Deserialize)]
        struct Tags {
            models: Option<Vec<Listed>>,
        }
        Ok(self.decode::<Tags>(response)?.models.unwrap_or_default())
    }

    fn endpoint(&self, path: &str) -> Url {
        let base = self.url.path().trim_end_matches('/');
        // Compatible servers give their address both with and without the version.
        let base = base.strip_suffix("/v1").filter(|_| self.is_openai).unwrap_or(base);
        let mut url = self.url.clone();
        url.set_path(&format!("{base}/{path}"));
        url
    }

    fn get(&self, path: &str) -> Result<Response, String> {
        http::exchange(&self.endpoint(path), None, self.timeout.min(LIST_TIMEOUT))
    }

    fn post(&self, path: &str, body: &Json) -> Result<Json, String> {
        self.decode(&http::exchange(&self.endpoint(path), Some(body.to_string()), self.timeout)?)
    }

    fn decode<T: DeserializeOwned>(&self, Response { status, body }: &Response) -> Result<T, String> {
        let address = self.address();
        let json: Json = serde_json::from_slice(body).unwrap_or_default();
        let hint = "Check OLLAMA_HOST, and that `planner` names this kind of server.";
        match json["error"].as_str().or(json["error"]["message"].as_str()) {
            _ if (300..400).contains(status) => Err(format!(
                "{address} redirects, and no redirect is followed. Set OLLAMA_HOST to its target."
            )),
            Some(error) => Err(format!("{address} reports an error: {}", excerpt(error, 300))),
            None if *status != 200 => Err(format!("{address} answered with HTTP status {status}. {hint}")),
            None => Some(json)
                .filter(Json::is_object)
                .and_then(|json| serde_json::from_value(json).ok())
                .ok_or_else(|| format!("{address} did not answer as a model server does. {hint}")),
        }
    }
}

/// A model that the server has, and that the settings let us ask.
pub struct Client {
    server: Server,
    model: String,
    is_cloud: bool,
}

impl Client {
    /// Asks the server where the model runs, since a local server can pass a request on.
    pub fn connect(settings: &Settings) -> Result<Self, String> {
        let model = settings.model.clone().filter(|name| !name.trim().is_empty()).ok_or(
            "No model is set. `oterminus models` lists them, and `oterminus config set model NAME` picks one.",
        )?;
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
                None => {
                    return Err(format!(
                        "{} has no model `{model}`. `ollama pull {model}` gets it, and `oterminus models` \
                         lists those that it has.",
                        server.address()
                    ));
                }
            }
        };
        if is_cloud && !server.allows_remote {
            return Err(format!("`{model}` is a cloud model, so the request was not sent. {ALLOW_REMOTE}"));
        }
        Ok(Self { server, model, is_cloud })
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
    pub(super) fn chat(&self, Chat { messages, schema }: &Chat) -> Result<String, String> {
        // GPT-OSS ignores `false`, and takes only a level.
        let (think, tokens) = match self.model.to_lowercase().contains("gpt-oss") {
            true => (json!("low"), THINKING_REPLY_TOKENS),
            false => (json!(false), REPLY_TOKENS),
        };
        let (message, finished) = if self.server.is_openai {
            let body = json!({
                "model": self.model, "messages": messages, "stream": false,
                "temperature": 0, "max_tokens": tokens,
                "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
            });
            let reply = self.server.post("v1/chat/completions", &body)?;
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
        match message["content"].as_str() {
            Some(content) if finished => Ok(content.into()),
            Some(_) => Err("The model's reply was cut off. Reword the request, or try another model.".into()),
            None => Err(format!("The reply from {} holds no message. See the server's log.", self.address())),
        }
    }
}
