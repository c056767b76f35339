//! Settings: the defaults, then the config file, a `.env` that may only tighten, and the
//! environment. One table serves all of them, `oterminus config` and the reference page.

mod dotenv;
pub mod file;
mod kinds;
mod page;
mod table;

use std::fmt;
use std::path::{Path, PathBuf};

pub use kinds::{Colour, Planner, Sandbox, Shortcuts};
pub use page::reference_page;
pub use table::{Entry, Settings, TABLE};

use crate::packs::PACKS;
use crate::registry::{Pack, Profile, Site, Spec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Default,
    File,
    Dotenv,
    Environment,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["default", "config file", ".env", "environment"][*self as usize])
    }
}

pub fn entry(key: &str) -> Option<&'static Entry> {
    TABLE.iter().find(|entry| entry.key == key)
}

pub fn packs_disabled_in(profile: Profile) -> String {
    let packs = PACKS.iter().filter(|pack| pack.disabled_in.contains(&profile));
    packs.map(|pack| pack.id).collect::<Vec<_>>().join(", ")
}

/// Our own folder.
pub fn folder(home: &Path) -> PathBuf {
    home.join(".oterminus")
}

pub fn expand(path: &str, site: &Site) -> PathBuf {
    Path::new(path).strip_prefix("~").map_or_else(|_| site.cwd.join(path), |rest| site.home.join(rest))
}

impl Settings {
    pub fn load(site: &Site) -> Result<Self, String> {
        let path = file::path(site);
        let mut settings = Self::from_file(&path)?.unwrap_or_default();
        settings.config_path = path;
        dotenv::apply(&mut settings, site)?;
        for entry in TABLE {
            let Some((name, value)) = entry.variable.and_then(|name| Some((name, std::env::var_os(name)?)))
            else {
                continue;
            };
            settings
                .apply_text(entry, &value.to_string_lossy(), Source::Environment)
                .map_err(|why| format!("{name}: {why}"))?;
        }
        Ok(settings)
    }

    /// The defaults and the config file alone. `None` if there is no file.
    pub fn from_file(path: &Path) -> Result<Option<Self>, String> {
        let Some(fields) = file::read(path)? else { return Ok(None) };
        let mut settings = Self::default();
        settings.apply_file(path, &fields)?;
        Ok(Some(settings))
    }

    pub fn apply_file(&mut self, path: &Path, fields: &file::Fields) -> Result<(), String> {
        let fault = |problem: String| format!("{}: {problem}", path.display());
        if let Some(version) =
            fields.get("schema_version").and_then(|it| it.as_u64()).filter(|it| *it > file::VERSION)
        {
            return Err(fault(format!(
                "schema_version {version} is from a later release. Upgrade OTerminus."
            )));
        }
        for (key, value) in fields {
            let Some(entry) = entry(key).filter(|entry| entry.in_file) else {
                let keys = TABLE.iter().filter(|entry| entry.in_file).map(|entry| entry.key);
                let near = keys.min_by_key(|own| strsim::damerau_levenshtein(own, key)).unwrap_or_default();
                let hint = match entry(key).and_then(|entry| entry.variable) {
                    Some(variable) => format!("Only the variable {variable} sets it."),
                    None if strsim::jaro(near, key) > 0.7 => format!("The nearest is `{near}`."),
                    None => "Remove it.".into(),
                };
                return Err(fault(format!("`{key}` is not a setting of this file. {hint}")));
            };
            if !(entry.set_json)(self, value) {
                let unquoted = value.as_str().and_then(|text| serde_json::from_str(text).ok());
                let hint = if unquoted.is_some_and(|it| (entry.set_json)(&mut Self::default(), &it)) {
                    ", without quotes"
                } else {
                    ""
                };
                return Err(fault(format!("`{key}` is {value}, but must be {}{hint}.", (entry.allowed)())));
            }
            self.sources.push((entry.key, Source::File));
        }
        Ok(())
    }

    pub fn apply_text(&mut self, entry: &'static Entry, text: &str, source: Source) -> Result<(), String> {
        if !(entry.set_text)(self, text.trim()) {
            return Err(format!("`{}` is \"{text}\", but must be {}.", entry.key, (entry.allowed)()));
        }
        self.sources.push((entry.key, source));
        Ok(())
    }

    pub fn source(&self, key: &str) -> Source {
        self.sources.iter().rev().find(|(own, _)| *own == key).map_or(Source::Default, |(_, source)| *source)
    }

    pub fn disables(&self, pack: &Pack) -> bool {
        self.disabled_command_packs.0.contains(&pack.id)
            || self.command_profile.is_some_and(|profile| pack.disabled_in.contains(&profile))
    }

    /// Whether discovery, completion and a model should know of this command.
    pub fn offers(&self, spec: &Spec, site: &Site) -> bool {
        spec.is_executable() && spec.runs_on(site.platform) && !self.disables(spec.capability.pack)
    }

    /// Whether the person chose the timeout. The Python release wrote the default into every
    /// config file, so finding it there shows no choice.
    pub fn timeout_is_chosen(&self) -> bool {
        match self.source("timeout_seconds") {
            Source::Default => false,
            Source::File => self.timeout_seconds != Self::default().timeout_seconds,
            Source::Dotenv | Source::Environment => true,
        }
    }

    pub fn redacts_history(&self) -> bool {
        self.history_redact.unwrap_or(self.audit_redact)
    }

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
