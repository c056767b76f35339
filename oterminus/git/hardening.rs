//! The options and variables that git is started with.

use std::env;
use std::ffi::OsString;

/// With these and `Filters::options`, git starts no program that a repository names.
pub const READING: &str = "--no-pager --no-optional-locks -c core.fsmonitor= -c core.hooksPath=/dev/null \
    -c diff.autoRefreshIndex=false -c log.showSignature=false -c format.pretty=medium -c diff.submodule=short \
    -c status.submoduleSummary=false -c gpg.program=/dev/null -c gpg.ssh.program=/dev/null \
    -c gpg.x509.program=/dev/null";

/// Hooks, filters and signing stay on. Nothing is left running, fetched, or changed in a submodule.
pub const CHANGING: &str = "--no-pager -c core.fsmonitor= -c gc.auto=0 -c maintenance.auto=false \
    -c submodule.recurse=false -c lfs.url=file:///dev/null";

/// These would have git work on another repository than the one that was checked.
pub const RELOCATING: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// The starts of the names of those variables that say who the person is and where their config is.
const KEPT: [&str; 8] = [
    "GIT_AUTHOR_",
    "GIT_COMMITTER_",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_VALUE_",
];

const SET: [(&str, &str); 4] = [
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_EDITOR", "false"),
];

/// Every `GIT_` variable that git is to see.
pub fn variables() -> Vec<(OsString, OsString)> {
    let is_kept = |name: &OsString| KEPT.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()));
    let kept = env::vars_os().filter(|(name, _)| is_kept(name));
    kept.chain(SET.map(|(name, value)| (name.into(), value.into()))).collect()
}
