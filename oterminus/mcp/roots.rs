//! Which folders an agent gets. They are settled at the start, and no client has a say.

use std::io;
use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::disk::Disk;
use crate::registry::quote;
use crate::settings::Source;
use crate::text;

/// Why the server does not start.
#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error("{folder} cannot be a root: {}.", text::cause(.error))]
    Unusable { folder: String, error: io::Error },
    #[error("{0} is or holds your whole home, which no agent gets. Name a project's folder with `--root`.")]
    TooBroad(String),
    #[error("{0} is outside `allowed_roots`. Name a folder inside those with `--root`.")]
    Excluded(String),
}

/// Those that were `named`, or else those of the setting, or else the current folder. The setting
/// narrows them in any case. Each is resolved, and there is at least one.
pub fn choose(
    named: &[PathBuf],
    Context { site, settings, .. }: &Context,
) -> Result<Vec<PathBuf>, RootError> {
    let home = Disk::REAL.resolve(&site.home);
    let allowed: Vec<PathBuf> =
        settings.allowed_roots.0.iter().map(|root| Disk::REAL.resolve(root.as_ref())).collect();
    // A `.env` comes with a download, so it may narrow the roots and never supply them.
    let supplies = settings.source("allowed_roots") != Source::Dotenv
        && allowed.iter().all(|root| !home.starts_with(root));
    let wanted = match named {
        [] if supplies && allowed.iter().any(|root| root.is_dir()) => {
            return Ok(allowed.into_iter().filter(|root| root.is_dir()).collect());
        }
        [] => std::slice::from_ref(&site.cwd),
        named => named,
    };
    let mut roots = Vec::new();
    for folder in wanted {
        // With the dot, it must be a folder that we may enter.
        let real = folder.join(".").metadata().and_then(|_| folder.canonicalize());
        let real = real.map_err(|error| RootError::Unusable { folder: quote(folder), error })?;
        if home.starts_with(&real) {
            return Err(RootError::TooBroad(quote(folder)));
        }
        match narrowed(&real, &allowed) {
            parts if parts.is_empty() => return Err(RootError::Excluded(quote(folder))),
            parts => roots.extend(parts),
        }
    }
    Ok(roots)
}

/// What the allowed roots leave of a folder.
fn narrowed(folder: &Path, allowed: &[PathBuf]) -> Vec<PathBuf> {
    if allowed.is_empty() || allowed.iter().any(|root| folder.starts_with(root)) {
        return vec![folder.into()];
    }
    allowed.iter().filter(|root| root.starts_with(folder) && root.is_dir()).cloned().collect()
}
