//! `OLLAMA_HOST`, read as Ollama reads it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

const DEFAULT_PORT: u16 = 11434;
const SUBJECT: &str = "The model's server (OLLAMA_HOST or `model_host`)";

/// Why a setting is not the address of a server that we could call.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error("{SUBJECT} must start with `http://`, `https://` or a host.")]
    Scheme,
    #[error("{SUBJECT} holds a user name or password, which are never sent. Take them out.")]
    Credentials,
    #[error("{SUBJECT} is \"{0}\", which is not an address such as `127.0.0.1:11434`.")]
    NotAnAddress(String),
}

/// The server's address. Its path has no final `/`, unless it is only that.
pub fn parse(setting: &str) -> Result<Url, HostError> {
    let text = setting.trim().trim_matches(['"', '\'']).trim();
    let (scheme, rest, default_port) = match text.split_once("://") {
        None if text == "ollama.com" => ("https", text, 443),
        None => ("http", text, DEFAULT_PORT),
        Some(("http", rest)) => ("http", rest, 80),
        Some(("https", rest)) => ("https", rest, 443),
        Some(_) => return Err(HostError::Scheme),
    };
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    if authority.contains('@') {
        return Err(HostError::Credentials);
    }
    let (name, port) = match authority.rsplit_once(':') {
        Some((name, port)) if !name.contains(':') || name.ends_with(']') => (name, port.parse().ok()),
        _ => (authority, None),
    };
    // The variable also tells the server where to listen, and "everywhere" is not a place to call.
    let name = match name.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(ip)) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.to_string(),
        Ok(IpAddr::V6(ip)) => format!("[{}]", if ip.is_unspecified() { Ipv6Addr::LOCALHOST } else { ip }),
        _ if name.is_empty() => Ipv4Addr::LOCALHOST.to_string(),
        _ => name.into(),
    };
    let invalid = || HostError::NotAnAddress(text.into());
    let host = Host::parse(&name).map_err(|_| invalid())?;
    let port: u16 = port.unwrap_or(default_port);
    let mut url = Url::parse(&format!("{scheme}://{host}:{port}")).map_err(|_| invalid())?;
    url.set_path(path.trim_end_matches('/'));
    Ok(url)
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_means_what_it_does_to_ollama() {
        for (setting, address, is_local) in [
            ("", "http://127.0.0.1:11434/", true),
            (":8080", "http://127.0.0.1:8080/", true),
            ("0.0.0.0", "http://127.0.0.1:11434/", true),
            ("::", "http://[::1]:11434/", true),
            ("[::]:9", "http://[::1]:9/", true),
            ("::1", "http://[::1]:11434/", true),
            ("[::1]", "http://[::1]:11434/", true),
            (" \"LocalHost:70\" ", "http://localhost:70/", true),
            ("' 127.0.0.2 '", "http://127.0.0.2:11434/", true),
            ("localhost:99999", "http://localhost:11434/", true),
            ("localhost:port", "http://localhost:11434/", true),
            ("http://localhost", "http://localhost/", true),
            ("localhost:1/llm/", "http://localhost:1/llm", true),
            ("https://box.example", "https://box.example/", false),
            ("box.example", "http://box.example:11434/", false),
            ("localhost.example", "http://localhost.example:11434/", false),
            ("2001:db8::1", "http://[2001:db8::1]:11434/", false),
            ("ollama.com", "https://ollama.com/", false),
        ] {
            let url = parse(setting).unwrap();
            assert_eq!((url.as_str(), is_loopback(&url)), (address, is_local), "{setting}");
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for setting in
            ["ftp://localhost", "two words", "localhost@box.example", "box.example#.localhost", "[::g]"]
        {
            assert!(parse(setting).unwrap_err().to_string().contains("OLLAMA_HOST"), "{setting}");
        }
    }
}
