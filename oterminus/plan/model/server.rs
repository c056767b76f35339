//! A model's server: whether we may call it, what it lists, and how its answers are read.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use url::Url;

use super::host;
use super::http::{self, Response};
use crate::settings::{Planner, Settings};
use crate::text::excerpt;

/// Listing loads no model, so a server that is slow to do it is stuck.
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
pub const ALLOW_REMOTE: &str = "Set `allow_remote_model` or OTERMINUS_ALLOW_REMOTE_MODEL=true to allow that.";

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

    pub(super) fn tags(&self, response: &Response) -> Result<Vec<Listed>, String> {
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

    pub(super) fn get(&self, path: &str) -> Result<Response, String> {
        http::exchange(&self.endpoint(path), None, self.timeout.min(LIST_TIMEOUT))
    }

    pub(super) fn post(&self, path: &str, body: &Json) -> Result<Json, String> {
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
