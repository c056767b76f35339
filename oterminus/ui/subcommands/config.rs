//! `oterminus config`. Only `show` and `get` need settings that are whole.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use clap::Subcommand;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use serde_json::Value as Json;

use super::wizard;
use crate::context::Context;
use crate::registry::Site;
use crate::settings::{self, InvalidValue, Setting, Settings, SettingsError, Source, TABLE, file};
use crate::text;
use crate::ui::console::print::{self, BOLD, DIM, PLAIN, Sheet, Stream};
use crate::ui::console::{exit, prompt};
use crate::ui::startup::load;

/// What `oterminus config` is asked to do.
#[derive(Subcommand)]
pub enum ConfigAction {
    /// Show each setting, and where its value comes from
    Show,
    /// Print one setting as key=value
    Get {
        #[arg(value_parser = Key)]
        key: &'static Setting,
    },
    /// Save one setting
    Set {
        #[arg(value_parser = Key)]
        key: &'static Setting,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Put a setting back to its default
    Reset {
        #[arg(value_parser = Key, required_unless_present = "all_safe")]
        key: Option<&'static Setting>,
        /// Reset every setting that `config set` takes
        #[arg(long, conflicts_with = "key")]
        all_safe: bool,
    },
    /// Answer a few questions, and save the answers
    Init {
        /// Save the defaults, and ask nothing
        #[arg(long)]
        defaults: bool,
        /// Replace a config file that exists
        #[arg(long, requires = "defaults")]
        force: bool,
    },
    /// Check the config file
    Validate,
    /// Open the config file in VISUAL or EDITOR
    Edit,
    /// Print where the config file is
    Path,
}

impl ConfigAction {
    pub fn writes(&self) -> bool {
        matches!(self, Self::Set { .. } | Self::Reset { .. } | Self::Init { .. } | Self::Edit)
    }
}

/// A bad value or bad settings, which stop `config` as a mistake of usage does.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    Value(#[from] InvalidValue),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("{0} Nothing was saved.")]
    NotSaved(SettingsError),
    #[error(transparent)]
    Unwritten(file::FileError),
}

fn settable() -> impl Iterator<Item = &'static Setting> {
    TABLE.iter().filter(|setting| setting.settable)
}

#[derive(Clone)]
struct Key;

impl TypedValueParser for Key {
    type Value = &'static Setting;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        key: &OsStr,
    ) -> clap::error::Result<Self::Value> {
        let key = key.to_string_lossy();
        let why = match settings::setting(&key) {
            Some(setting) if setting.settable => return Ok(setting),
            Some(Setting { in_file: false, variable: Some(name), .. }) => {
                format!("Only the variable {name} sets `{key}`.")
            }
            Some(_) => format!("`{key}` is read with `config show`, and changed with `config edit`."),
            None => {
                let keys: Vec<&str> = settable().map(|setting| setting.key).collect();
                format!("`{key}` is not a setting. These can be given here: {}.", keys.join(", "))
            }
        };
        Err(clap::Error::raw(ErrorKind::InvalidValue, why))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(settable().map(|setting| PossibleValue::new(setting.key))))
    }
}

pub fn run(action: ConfigAction, site: &Site) -> Result<u8, ConfigError> {
    let path = file::path(site);
    match action {
        ConfigAction::Path => print::out(path.display()),
        ConfigAction::Show => show(&load(site.clone())?.settings),
        ConfigAction::Get { key } => print::out(pair(key, &load(site.clone())?.settings)),
        ConfigAction::Set { key, value } => {
            let mut parsed = Settings::default();
            parsed.apply_text(key, &value, Source::File)?;
            return save(&[(key, Some((key.get)(&parsed)))], site);
        }
        ConfigAction::Reset { key: Some(key), .. } => return save(&[(key, None)], site),
        ConfigAction::Reset { key: None, .. } => {
            return save(&settable().map(|key| (key, None)).collect::<Vec<_>>(), site);
        }
        ConfigAction::Init { defaults: false, .. } if !prompt::is_interactive() => {
            return Ok(print::fail(exit::FAILED, "The wizard needs a terminal. `--defaults` asks nothing."));
        }
        ConfigAction::Init { defaults: false, .. } => return Ok(wizard::run(site)?),
        ConfigAction::Init { force: false, .. } if path.exists() => {
            let why = format_args!("{} exists. `--force` replaces it.", path.display());
            return Ok(print::fail(exit::FAILED, why));
        }
        ConfigAction::Init { .. } => return Ok(wizard::save_defaults(&path)),
        ConfigAction::Validate => return validate(&path),
        ConfigAction::Edit => return edit(&path),
    }
    Ok(exit::OK)
}

/// Saves the answer "always", which also holds at once.
pub fn always_run_safe_plans(context: &mut Context) {
    const KEY: &str = "auto_execute_safe";
    let change = Vec::from_iter(settings::setting(KEY).map(|setting| (setting, Some(Json::Bool(true)))));
    match write(&change, &context.site) {
        Ok(_) => print::note(format_args!(
            "Safe, local plans now run at once. `oterminus config reset {KEY}` asks again."
        )),
        Err(why) => print::error(why),
    }
    context.settings.auto_execute_safe = true;
}

fn value(setting: &Setting, settings: &Settings) -> String {
    match (setting.get)(settings) {
        Json::String(text) => text,
        other => other.to_string(),
    }
}

fn pair(setting: &Setting, settings: &Settings) -> String {
    format!("{}={}", setting.key, value(setting, settings))
}

fn show(settings: &Settings) {
    let path = &settings.config_path;
    let mut sheet = Sheet::new(Stream::Out);
    sheet.verbatim(
        BOLD,
        format_args!("{}{}", path.display(), if path.exists() { "" } else { " (no file yet)" }),
    );
    sheet.fit(TABLE.iter().map(|setting| setting.key));
    for setting in TABLE {
        let source = settings.source(setting.key);
        let style = if source == Source::Default { DIM } else { PLAIN };
        sheet.row(style, setting.key, format_args!("{:10}  ({source})", value(setting, settings)));
    }
    sheet.print();
}

/// Sets or removes some fields and keeps the rest. It may mend a bad file, and never leaves one.
fn write(changes: &[(&'static Setting, Option<Json>)], site: &Site) -> Result<Settings, ConfigError> {
    let path = file::path(site);
    let _lock = file::lock(&path);
    let mut fields = file::read(&path).map_err(SettingsError::File)?.unwrap_or_default();
    for (setting, value) in changes {
        match value {
            Some(value) => fields.insert(setting.key.into(), value.clone()),
            None => fields.remove(setting.key),
        };
    }
    let mut saved = Settings::default();
    saved.apply_file(&path, &fields).map_err(ConfigError::NotSaved)?;
    file::write(&path, fields).map_err(ConfigError::Unwritten)?;
    Ok(saved)
}

fn save(changes: &[(&'static Setting, Option<Json>)], site: &Site) -> Result<u8, ConfigError> {
    if !file::path(site).exists() && changes.iter().all(|(_, value)| value.is_none()) {
        print::note("There is no config file, so there is nothing to reset.");
        return Ok(exit::OK);
    }
    let saved = match write(changes, site) {
        Err(why @ ConfigError::Unwritten(_)) => return Ok(print::fail(exit::FAILED, why)),
        saved => saved?,
    };
    let active = Settings::load(site).ok();
    for (setting, _) in changes {
        print::out(pair(setting, &saved));
        if let Some(active) = active.as_ref().filter(|active| (setting.get)(active) != (setting.get)(&saved))
        {
            let (variable, source) = (setting.variable.unwrap_or_default(), active.source(setting.key));
            print::warn(format_args!(
                "{variable} in the {source} overrides it here: {}",
                pair(setting, active)
            ));
        }
    }
    Ok(exit::OK)
}

fn validate(path: &Path) -> Result<u8, ConfigError> {
    if Settings::from_file(path)?.is_none() {
        let why = format_args!("There is no {}. `oterminus config init` makes it.", path.display());
        return Ok(print::fail(exit::FAILED, why));
    }
    print::out(format_args!("{} is valid.", path.display()));
    Ok(exit::OK)
}

fn edit(path: &Path) -> Result<u8, ConfigError> {
    let fail = |why: String| Ok(print::fail(exit::FAILED, why));
    let mut editors = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let Some(editor) = editors.find(|editor| !editor.trim().is_empty()) else {
        return fail(format!("Set VISUAL or EDITOR, or open {} yourself.", path.display()));
    };
    let words = shlex::split(&editor).unwrap_or_default();
    let Some((program, options)) = words.split_first() else {
        return fail(format!("The editor `{editor}` cannot be read as a command."));
    };
    if !path.exists()
        && let Err(why) = file::write(path, file::ConfigFields::new())
    {
        return fail(why.to_string());
    }
    match Command::new(program).args(options).arg(path).status() {
        Ok(status) if status.success() => validate(path),
        Ok(status) => fail(format!("The editor `{program}` failed, with {status}.")),
        Err(error) => fail(format!("Cannot start the editor `{program}`: {}.", text::cause(&error))),
    }
}
