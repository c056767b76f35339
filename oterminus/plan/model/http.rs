//! One HTTP exchange, which Ctrl-C can abandon.

use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::thread;
use std::time::Duration;

use ureq::{Agent, Error, Proxy};
use url::Url;

use super::host;
use crate::{interrupt, text};

const MAX_BODY_BYTES: u64 = 1 << 20;

/// A server's whole answer, whatever its status.
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

/// Why an exchange brought no response. `server` is the URL's origin.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("{server} needs TLS, which this build lacks. Install with `--features https`.")]
    NeedsTls { server: String },
    #[error("The wait for the model was interrupted.")]
    Interrupted,
    #[error(
        "The model's server at {server} gave no answer in {}. Raise `model_timeout_seconds`, or use a \
         smaller model.",
        text::count(.timeout.as_secs() as usize, "second")
    )]
    TimedOut { server: String, timeout: Duration },
    #[error("The reply from {server} is over the limit of {}.", text::size(*.limit))]
    TooLarge { server: String, limit: u64 },
    #[error("The reply from {server} was cut off. See the server's log.")]
    CutOff { server: String },
    #[error(
        "No model server answers at {server}: {}. Start one, as with `ollama serve`, or set OLLAMA_HOST.",
        text::cause(.cause)
    )]
    Unreachable { server: String, cause: io::Error },
    #[error("The call to the model's server at {server} failed: {cause}. Check OLLAMA_HOST.")]
    Failed { server: String, cause: Box<Error> },
}

impl HttpError {
    fn new(error: Error, server: String, timeout: Duration) -> Self {
        match error {
            Error::Timeout(_) => Self::TimedOut { server, timeout },
            Error::BodyExceedsLimit(limit) => Self::TooLarge { server, limit },
            Error::Io(cause)
                if matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) =>
            {
                Self::CutOff { server }
            }
            Error::Io(cause) => Self::Unreachable { server, cause },
            cause => Self::Failed { server, cause: cause.into() },
        }
    }
}

/// A `POST` of JSON if there is a body, or else a `GET`.
pub fn exchange(url: &Url, body: Option<String>, timeout: Duration) -> Result<Response, HttpError> {
    let server = url.origin().ascii_serialization();
    if url.scheme() == "https" && !cfg!(feature = "https") {
        return Err(HttpError::NeedsTls { server });
    }
    let fault = |error: Error| HttpError::new(error, server.clone(), timeout);
    // The thread holds the writing end, so the pipe can be read once the thread is over.
    let (finished, working) = io::pipe().map_err(|error| fault(error.into()))?;
    let url = url.clone();
    let call = thread::Builder::new().spawn(move || {
        let _working = working;
        send(&url, body, timeout)
    });
    let call = call.map_err(|error| fault(error.into()))?;
    loop {
        if interrupt::pending() {
            return Err(HttpError::Interrupted);
        }
        if interrupt::wait(&[finished.as_fd()], timeout) == [true] && !interrupt::pending() {
            return call.join().unwrap_or(Err(Error::ConnectionFailed)).map_err(fault);
        }
    }
}

fn send(url: &Url, body: Option<String>, timeout: Duration) -> Result<Response, Error> {
    // A proxy or a redirect would take the request somewhere that the person did not name.
    let agent: Agent = Agent::config_builder()
        .proxy(if host::is_loopback(url) { None } else { Proxy::try_from_env() })
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .user_agent(concat!("oterminus/", env!("CARGO_PKG_VERSION")))
        .build()
        .into();
    let mut response = match body {
        Some(body) => agent.post(url.as_str()).content_type("application/json").send(body)?,
        None => agent.get(url.as_str()).call()?,
    };
    let body = response.body_mut().with_config().limit(MAX_BODY_BYTES).read_to_vec()?;
    Ok(Response { status: response.status().as_u16(), body })
}
