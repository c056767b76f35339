//! What a program sees of our environment.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::registry::{Form, Trait};

/// These change how any program reads its arguments, or make it load or start other code.
const NEVER: &[&str] =
    &["POSIXLY_CORRECT", "BASH_ENV", "ENV", "PAGER", "LD_PRELOAD", "LD_AUDIT", "BLOCK_SIZE", "BLOCKSIZE"];

pub fn prepare(command: &mut Command, form: &Form, scratch: Option<&Path>) {
    if form.has(Trait::PlainEnvironment) {
        return;
    }
    for (name, _) in env::vars_os() {
        let name_bytes = name.as_encoded_bytes();
        let matches = |pattern: &&str| match pattern.strip_suffix('*') {
            Some(prefix) => name_bytes.starts_with(prefix.as_bytes()),
            None => name == **pattern,
        };
        if NEVER.iter().chain(form.spec.unset).any(matches) {
            command.env_remove(&name);
        }
    }
    command.envs(form.spec.env.iter().filter_map(|pair| pair.split_once('=')));
    command.envs(scratch.map(|folder| ("TMPDIR", folder)));
    // A program's helpers must not come from the current folder either.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    command.envs(path.map(|path| ("PATH", path)));
}
