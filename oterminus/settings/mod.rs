//! Settings: the defaults, then the config file, a `.env` that may only tighten, and the
//! environment. One table serves all of them, `oterminus config` and the reference page.

mod dotenv;
pub mod file;
mod page;
mod paths;
mod table;
mod values;

use std::path::{Path, PathBuf};

pub use page::reference_page;
pub use paths::{expand, folder};
use serde_json::Value as Json;
pub use table::{InvalidValue, Setting, Settings, Source, TABLE, setting};
pub use values::{Colour, Planner, Sandbox, Shortcuts, packs_disabled_in};

use self::dotenv::DotenvError;
use self::file::{ConfigFields, FileError};
use crate::registry::{Site, Spec};

/// Why the settings cannot be loaded. Each names the file or the variable to mend.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{path}: schema_version {version} is from a later release. Upgrade OTerminus.")]
    LaterRelease { path: PathBuf, version: u64 },
    #[error("{path}: `{key}` is not a setting of this file. {}", advice_on(.key))]
    UnknownKey { path: PathBuf, key: String },
    #[error(
        "{path}: `{}` is {value}, but must be {}{}.",
        .setting.key, (.setting.allowed)(), if is_needlessly_quoted(.setting, .value) { ", without quotes" } else { "" }
    )]
    WrongValue { path: PathBuf, setting: &'static Setting, value: Box<Json> },
    #[error(transparent)]
    Dotenv(#[from] DotenvError),
    #[error("{name}: {cause}")]
    Variable { name: &'static str, cause: InvalidValue },
}

/// What to do about a key that the config file may not hold.
fn advice_on(key: &str) -> String {
    let keys = TABLE.iter().filter(|setting| setting.in_file).map(|setting| setting.key);
    let near = keys.min_by_key(|own| strsim::damerau_levenshtein(own, key)).unwrap_or_default();
    match setting(key).and_then(|setting| setting.variable) {
        Some(variable) => format!("Only the variable {variable} sets it."),
        None if strsim::jaro(near, key) > 0.7 => format!("The nearest is `{near}`."),
        None => "Remove it.".into(),
    }
}

fn is_needlessly_quoted(setting: &Setting, value: &Json) -> bool {
    let unquoted = value.as_str().and_then(|text| serde_json::from_str(text).ok());
    unquoted.is_some_and(|it| (setting.set_json)(&mut Settings::default(), &it))
}

impl Settings {
    pub fn load(site: &Site) -> Result<Self, SettingsError> {
        let path = file::path(site);
        let mut settings = Self::from_file(&path)?.unwrap_or_default();
        settings.config_path = path;
        dotenv::apply(&mut settings, site)?;
        for setting in TABLE {
            let Some((name, value)) = setting.variable.and_then(|name| Some((name, std::env::var_os(name)?)))
            else {
                continue;
            };
            settings
                .apply_text(setting, &value.to_string_lossy(), Source::Environment)
                .map_err(|cause| SettingsError::Variable { name, cause })?;
        }
        Ok(settings)
    }

    /// The defaults and the config file alone. `None` if there is no file.
    pub fn from_file(path: &Path) -> Result<Option<Self>, SettingsError> {
        let Some(fields) = file::read(path)? else { return Ok(None) };
        let mut settings = Self::default();
        settings.apply_file(path, &fields)?;
        Ok(Some(settings))
    }

    pub fn apply_file(&mut self, path: &Path, fields: &ConfigFields) -> Result<(), SettingsError> {
        if let Some(version) =
            fields.get("schema_version").and_then(|it| it.as_u64()).filter(|it| *it > file::VERSION)
        {
            return Err(SettingsError::LaterRelease { path: path.into(), version });
        }
        for (key, value) in fields {
            let Some(setting) = setting(key).filter(|setting| setting.in_file) else {
                return Err(SettingsError::UnknownKey { path: path.into(), key: key.clone() });
            };
            if !(setting.set_json)(self, value) {
                return Err(SettingsError::WrongValue {
                    path: path.into(),
                    setting,
                    value: value.clone().into(),
                });
            }
            self.sources.push((setting.key, Source::File));
        }
        Ok(())
    }

    /// Whether discovery, completion and a model should know of this command.
    pub fn offers(&self, spec: &Spec, site: &Site) -> bool {
        spec.is_executable() && spec.runs_on(site.platform) && !self.disables(spec.capability.pack)
    }

    /// Whether the person chose the timeout. The Python release wrote the default into every
    /// config file, so finding it there shows no choice.
    pub fn timeout_is_chosen(&self) -> bool {
        self.is_chosen("timeout_seconds", |settings| settings.timeout_seconds)
    }

    pub fn cap_is_chosen(&self) -> bool {
        self.is_chosen("max_output_chars", |settings| settings.max_output_chars)
    }

    /// The wizard saves every default, so a file that holds one has chosen nothing.
    fn is_chosen(&self, key: &str, value: fn(&Self) -> u32) -> bool {
        match self.source(key) {
            Source::Default => false,
            Source::File => value(self) != value(&Self::default()),
            Source::Dotenv | Source::Environment => true,
        }
    }

    pub fn redacts_history(&self) -> bool {
        self.history_redact.unwrap_or(self.audit_redact)
    }
}
