//! One HTTP exchange, which Ctrl-C can abandon.

use std::io::ErrorKind;
use std::os::fd::AsFd;
use std::thread;
use std::time::Duration;

use ureq::{Agent, Error, Proxy};
use url::Url;

use super::host;
use crate::{interrupt, text};

const MAX_BODY_BYTES: u64 = 1 << 20;

pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

/// A `POST` of JSON if there is a body, or else a `GET`. An error is a sentence for the person.
pub fn exchange(url: &Url, body: Option<String>, timeout: Duration) -> Result<Response, String> {
    let server = url.origin().ascii_serialization();
    if url.scheme() == "https" && !cfg!(feature = "https") {
        return Err(format!("{server} needs TLS, which this build lacks. Install with `--features https`."));
    }
    let fault = |error: Error| describe(&error, &server, timeout);
    // The thread holds the writing end, so the pipe can be read once the thread is over.
    let (finished, working) = std::io::pipe().map_err(|error| fault(error.into()))?;
    let url = url.clone();
    let call = thread::Builder::new().spawn(move || {
        let _working = working;
        send(&url, body, timeout)
    });
    let call = call.map_err(|error| fault(error.into()))?;
    loop {
        if interrupt::pending() {
            return Err("The wait for the model was interrupted.".into());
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

fn describe(error: &Error, server: &str, timeout: Duration) -> String {
    match error {
        Error::Timeout(_) => format!(
            "The model's server at {server} gave no answer in {}. Raise `model_timeout_seconds`, or use a \
             smaller model.",
            text::count(timeout.as_secs() as usize, "second")
        ),
        Error::BodyExceedsLimit(limit) => {
            format!("The reply from {server} is over the limit of {}.", text::size(*limit))
        }
        Error::Io(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) => {
            format!("The reply from {server} was cut off. See the server's log.")
        }
        Error::Io(error) => format!(
            "No model server answers at {server}: {}. Start one, as with `ollama serve`, or set OLLAMA_HOST.",
            text::cause(error)
        ),
        error => format!("The call to the model's server at {server} failed: {error}. Check OLLAMA_HOST."),
    }
}
