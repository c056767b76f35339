//! A model's server: whether we may call it, what it lists, and how its answers are read.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use url::Url;

use super::host::{self, HostError};
use super::http::{self, HttpError, Response};
use crate::settings::{Planner, Settings};
use crate::text::excerpt;

/// Listing loads no model, so a server that is slow to do it is stuck.
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
pub const ALLOW_REMOTE: &str = "Set `allow_remote_model` or OTERMINUS_ALLOW_REMOTE_MODEL=true to allow that.";
const CHECK_PROTOCOL: &str = "Check OLLAMA_HOST, and that `planner` names this kind of server.";

/// Why a server may not be called, or why its answer is of no use.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error(transparent)]
    Host(#[from] HostError),
    #[error("{address} is not on this machine, so nothing was sent. {ALLOW_REMOTE}")]
    Remote { address: String },
    #[error(transparent)]
    Http(#[from] HttpError),
    #[error("{address} redirects, and no redirect is followed. Set OLLAMA_HOST to its target.")]
    Redirects { address: String },
    #[error("{address} reports an error: {}", excerpt(.message, 300))]
    Reported { address: String, message: String },
    #[error("{address} answered with HTTP status {status}. {CHECK_PROTOCOL}")]
    Status { address: String, status: u16 },
    #[error("{address} did not answer as a model server does. {CHECK_PROTOCOL}")]
    OtherProtocol { address: String },
}

/// A model as its server lists it.
#[derive(Deserialize)]
#[serde(try_from = "Listing")]
pub struct Listed {
    /// What a request calls it.
    pub name: String,
    pub size: Option<u64>,
    remote_host: Option<String>,
}

/// A record with an `id` may have a `name` too, which is then only a label.
#[derive(Deserialize)]
struct Listing {
    id: Option<String>,
    name: Option<String>,
    /// Not every server gives a number.
    #[serde(default)]
    size: Json,
    remote_host: Option<String>,
}

impl TryFrom<Listing> for Listed {
    type Error = &'static str;

    fn try_from(Listing { id, name, size, remote_host }: Listing) -> Result<Self, Self::Error> {
        Ok(Self { name: id.or(name).ok_or("a model has no name")?, size: size.as_u64(), remote_host })
    }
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

pub(super) fn has_cloud_tag(name: &str) -> bool {
    let tag = name.trim().rsplit_once(':').map(|(_, tag)| tag.trim().to_lowercase());
    tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud"))
}

/// A server that the settings let us call.
pub struct Server {
    url: Url,
    pub(super) is_openai: bool,
    pub(super) allows_remote: bool,
    timeout: Duration,
}

impl Server {
    /// Contacts nothing.
    pub fn new(settings: &Settings) -> Result<Self, ServerError> {
        let server = Self {
            url: host::parse(settings.model_host.as_deref().unwrap_or_default())?,
            is_openai: settings.planner == Planner::OpenAi,
            allows_remote: settings.allow_remote_model,
            timeout: Duration::from_secs(settings.model_timeout_seconds.into()),
        };
        if !host::is_loopback(&server.url) && !server.allows_remote {
            return Err(ServerError::Remote { address: server.address().into() });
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

    pub fn models(&self) -> Result<Vec<Listed>, ServerError> {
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

    pub(super) fn tags(&self, response: &Response) -> Result<Vec<Listed>, ServerError> {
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

    pub(super) fn get(&self, path: &str) -> Result<Response, ServerError> {
        Ok(http::exchange(&self.endpoint(path), None, self.timeout.min(LIST_TIMEOUT))?)
    }

    pub(super) fn post(&self, path: &str, body: &Json) -> Result<Json, ServerError> {
        self.decode(&self.send(path, body)?)
    }

    /// Sends the body with fields that not every server knows, and again without them if it objects.
    pub(super) fn post_with_hints(
        &self,
        path: &str,
        body: &Json,
        hints: &[(&str, Json)],
    ) -> Result<Json, ServerError> {
        let mut hinted = body.clone();
        hints.iter().for_each(|(field, value)| hinted[field] = value.clone());
        match self.send(path, &hinted)? {
            Response { status: 400 | 422, .. } => self.post(path, body),
            response => self.decode(&response),
        }
    }

    fn send(&self, path: &str, body: &Json) -> Result<Response, ServerError> {
        Ok(http::exchange(&self.endpoint(path), Some(body.to_string()), self.timeout)?)
    }

    fn decode<T: DeserializeOwned>(&self, Response { status, body }: &Response) -> Result<T, ServerError> {
        let address = self.address().into();
        let json: Json = serde_json::from_slice(body).unwrap_or_default();
        match json["error"].as_str().or(json["error"]["message"].as_str()) {
            _ if (300..400).contains(status) => Err(ServerError::Redirects { address }),
            Some(message) => Err(ServerError::Reported { address, message: message.into() }),
            None if *status != 200 => Err(ServerError::Status { address, status: *status }),
            None => Some(json)
                .filter(Json::is_object)
                .and_then(|json| serde_json::from_value(json).ok())
                .ok_or(ServerError::OtherProtocol { address }),
        }
    }
}
