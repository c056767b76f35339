//! Where our files are, and what a path in a setting means.

use std::path::{Path, PathBuf};

use super::table::Settings;
use crate::registry::Site;

/// Our own folder.
pub fn folder(home: &Path) -> PathBuf {
    home.join(".oterminus")
}

pub fn expand(path: &str, site: &Site) -> PathBuf {
    Path::new(path).strip_prefix("~").map_or_else(|_| site.cwd.join(path), |rest| site.home.join(rest))
}

impl Settings {
    pub fn audit_path(&self, site: &Site) -> PathBuf {
        self.audit_log_path
            .as_ref()
            .map_or_else(|| folder(&site.home).join("audit.jsonl"), |path| expand(path, site))
    }

    pub fn history_file(&self, site: &Site) -> PathBuf {
        self.history_path
            .as_ref()
            .map_or_else(|| folder(&site.home).join("history.jsonl"), |path| expand(path, site))
    }

    /// Spells every path in full, so that a later `cd` moves neither the roots nor the logs.
    pub fn anchor(mut self, site: &Site) -> Self {
        let logs = self.audit_log_path.iter_mut().chain(&mut self.history_path);
        for path in self.allowed_roots.0.iter_mut().chain(logs) {
            *path = expand(path, site).to_string_lossy().into();
        }
        self
    }
}
