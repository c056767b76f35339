//! A program that makes requests for a person, and what that person has opened to it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Files and folders that usually hold secrets, in lower case. A `*` can start or end one.
const SECRETS: &[&str] = &[
    "*.env",
    ".env.*",
    ".envrc",
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.keystore",
    "*.kdbx",
    "*.tfstate",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    "credentials.json",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    ".aws",
    ".gnupg",
    ".kube",
    ".ssh",
    ".oterminus",
];

/// A file such as `.env.example` shows the shape of a secret, and holds none.
const TEMPLATES: &[&str] = &["*.example", "*.sample", "*.template"];

/// What says which programs git and the agents' clients start, this server among them.
const CONTROLS: &[&str] = &[".git", ".mcp.json", ".claude", ".codex", ".cursor", ".gemini", ".vscode"];

/// What is closed to an agent unless the person opens it.
#[derive(Clone, Copy)]
pub struct Permits {
    pub network: bool,
    pub project_code: bool,
    pub secrets: bool,
}

/// Who asks on the person's behalf, and the bounds that the validator holds it to.
#[derive(Clone)]
pub struct Agent {
    /// As it calls itself.
    pub name: String,
    /// Resolved, and never empty. They take the place of the `allowed_roots` setting.
    pub roots: Vec<PathBuf>,
    pub permits: Permits,
}

impl Agent {
    /// Here and below, a path is a resolved one.
    pub fn reaches(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// Whether it is, or lies in, something that usually holds secrets and has not been opened.
    pub fn is_denied(&self, path: &Path) -> bool {
        self.names(path).any(|name| self.is_denied_name(name))
    }

    /// The same for one entry of a walk, which has not entered any such folder.
    pub fn is_denied_name(&self, name: &OsStr) -> bool {
        !self.permits.secrets && is_among(name, SECRETS) && !is_among(name, TEMPLATES)
    }

    /// Whether a change to it could have other code run, or widen what an agent may do.
    pub fn is_control(&self, path: &Path) -> bool {
        self.names(path).any(|name| is_among(name, CONTROLS))
    }

    /// The names of secrets as globs that match in any case, for a program that walks by itself.
    pub fn denied_globs(&self) -> impl Iterator<Item = String> {
        let either_case = |c: char| match c.is_ascii_lowercase() {
            true => format!("[{c}{}]", c.to_ascii_uppercase()),
            false => c.into(),
        };
        let denied = if self.permits.secrets { &[] } else { SECRETS };
        denied.iter().map(move |pattern| pattern.chars().map(either_case).collect())
    }

    /// The person chose each root, so only the names below the nearest one count.
    fn names<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a OsStr> + use<'a> {
        let below = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        below.min_by_key(|rest| rest.as_os_str().len()).into_iter().flatten()
    }
}

/// Case is ignored, as some file systems ignore it.
fn is_among(name: &OsStr, patterns: &[&str]) -> bool {
    let name = name.as_encoded_bytes();
    patterns.iter().any(|pattern| {
        let (part, fixed) = match pattern.as_bytes() {
            [b'*', end @ ..] => (name.get(name.len().saturating_sub(end.len())..), end),
            [start @ .., b'*'] => (name.get(..start.len()), start),
            whole => (Some(name), whole),
        };
        part.is_some_and(|part| part.eq_ignore_ascii_case(fixed))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_in_any_case_and_only_below_the_root() {
        let permits = Permits { network: false, project_code: false, secrets: false };
        let root = PathBuf::from("/h/.claude/a.key");
        let agent = Agent { name: String::new(), roots: vec![root.clone()], permits };
        for name in [".env", "a/.ENV.local", "tls/Server.Pem", ".ssh/config", "id_ed25519_work"] {
            assert!(agent.is_denied(&root.join(name)), "{name}");
        }
        for name in ["", "env", ".env.example", "src/key", "environment.rs", "secrets.rs"] {
            assert!(!agent.is_denied(&root.join(name)), "{name}");
        }
        assert!(agent.is_control(&root.join("a/.Git/hooks/x")));
        assert!(!agent.is_control(&root.join(".gitignore")));
    }
}
