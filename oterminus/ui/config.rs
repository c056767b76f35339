//! `oterminus config`. Only `show` and `get` need settings that are whole.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use clap::Subcommand;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use serde_json::Value as Json;

use super::print::{self, BOLD, DIM, PLAIN, Sheet, Stream};
use super::{exit, load, prompt, wizard};
use crate::registry::Site;
use crate::settings::{self, Entry, Settings, Source, TABLE, file};
use crate::text;

#[derive(Subcommand)]
pub enum Action {
    /// Show each setting, and where its value comes from
    Show,
    /// Print one setting as key=value
    Get {
        #[arg(value_parser = Key)]
        key: &'static Entry,
    },
    /// Save one setting
    Set {
        #[arg(value_parser = Key)]
        key: &'static Entry,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Put a setting back to its default
    Reset {
        #[arg(value_parser = Key, required_unless_present = "all_safe")]
        key: Option<&'static Entry>,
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

impl Action {
    pub fn writes(&self) -> bool {
        matches!(self, Self::Set { .. } | Self::Reset { .. } | Self::Init { .. } | Self::Edit)
    }
}

fn settable() -> impl Iterator<Item = &'static Entry> {
    TABLE.iter().filter(|entry| entry.settable)
}

#[derive(Clone)]
struct Key;

impl TypedValueParser for Key {
    type Value = &'static Entry;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        key: &OsStr,
    ) -> clap::error::Result<Self::Value> {
        let key = key.to_string_lossy();
        let why = match settings::entry(&key) {
            Some(entry) if entry.settable => return Ok(entry),
            Some(Entry { in_file: false, variable: Some(name), .. }) => {
                format!("Only the variable {name} sets `{key}`.")
            }
            Some(_) => format!("`{key}` is read with `config show`, and changed with `config edit`."),
            None => {
                let keys: Vec<&str> = settable().map(|entry| entry.key).collect();
                format!("`{key}` is not a setting. These can be given here: {}.", keys.join(", "))
            }
        };
        Err(clap::Error::raw(ErrorKind::InvalidValue, why))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(settable().map(|entry| PossibleValue::new(entry.key))))
    }
}

/// An error is one of usage, or a bad setting.
pub fn run(action: Action, site: &Site) -> Result<u8, String> {
    let path = file::path(site);
    match action {
        Action::Path => print::out(path.display()),
        Action::Show => show(&load(site.clone())?.settings),
        Action::Get { key } => print::out(pair(key, &load(site.clone())?.settings)),
        Action::Set { key, value } => {
            let mut parsed = Settings::default();
            parsed.apply_text(key, &value, Source::File)?;
            return save(&[(key, Some((key.get)(&parsed)))], site);
        }
        Action::Reset { key: Some(key), .. } => return save(&[(key, None)], site),
        Action::Reset { key: None, .. } => {
            return save(&settable().map(|key| (key, None)).collect::<Vec<_>>(), site);
        }
        Action::Init { defaults: false, .. } if !prompt::is_interactive() => {
            return Ok(print::fail(exit::FAILED, "The wizard needs a terminal. `--defaults` asks nothing."));
        }
        Action::Init { defaults: false, .. } => return wizard::run(site),
        Action::Init { force: false, .. } if path.exists() => {
            let why = format_args!("{} exists. `--force` replaces it.", path.display());
            return Ok(print::fail(exit::FAILED, why));
        }
        Action::Init { .. } => return Ok(wizard::save_defaults(&path)),
        Action::Validate => return validate(&path),
        Action::Edit => return edit(&path),
    }
    Ok(exit::OK)
}

fn value(entry: &Entry, settings: &Settings) -> String {
    match (entry.get)(settings) {
        Json::String(text) => text,
        other => other.to_string(),
    }
}

fn pair(entry: &Entry, settings: &Settings) -> String {
    format!("{}={}", entry.key, value(entry, settings))
}

fn show(settings: &Settings) {
    let path = &settings.config_path;
    let mut sheet = Sheet::new(Stream::Out);
    sheet.verbatim(
        BOLD,
        format_args!("{}{}", path.display(), if path.exists() { "" } else { " (no file yet)" }),
    );
    sheet.fit(TABLE.iter().map(|entry| entry.key));
    for entry in TABLE {
        let source = settings.source(entry.key);
        let style = if source == Source::Default { DIM } else { PLAIN };
        sheet.row(style, entry.key, format_args!("{:10}  ({source})", value(entry, settings)));
    }
    sheet.print();
}

/// Sets or removes some fields and keeps the rest. It may mend a bad file, and never leaves one.
fn save(changes: &[(&'static Entry, Option<Json>)], site: &Site) -> Result<u8, String> {
    let path = file::path(site);
    if !path.exists() && changes.iter().all(|(_, value)| value.is_none()) {
        print::note("There is no config file, so there is nothing to reset.");
        return Ok(exit::OK);
    }
    let _lock = file::lock(&path);
    let mut fields = file::read(&path)?.unwrap_or_default();
    for (entry, value) in changes {
        match value {
            Some(value) => fields.insert(entry.key.into(), value.clone()),
            None => fields.remove(entry.key),
        };
    }
    let mut saved = Settings::default();
    saved.apply_file(&path, &fields).map_err(|why| format!("{why} Nothing was saved."))?;
    if let Err(why) = file::write(&path, fields) {
        return Ok(print::fail(exit::FAILED, why));
    }
    let active = Settings::load(site).ok();
    for (entry, _) in changes {
        print::out(pair(entry, &saved));
        if let Some(active) = active.as_ref().filter(|active| (entry.get)(active) != (entry.get)(&saved)) {
            let (variable, source) = (entry.variable.unwrap_or_default(), active.source(entry.key));
            print::warn(format_args!(
                "{variable} in the {source} overrides it here: {}",
                pair(entry, active)
            ));
        }
    }
    Ok(exit::OK)
}

fn validate(path: &Path) -> Result<u8, String> {
    if Settings::from_file(path)?.is_none() {
        let why = format_args!("There is no {}. `oterminus config init` makes it.", path.display());
        return Ok(print::fail(exit::FAILED, why));
    }
    print::out(format_args!("{} is valid.", path.display()));
    Ok(exit::OK)
}

fn edit(path: &Path) -> Result<u8, String> {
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
        && let Err(why) = file::write(path, file::Fields::new())
    {
        return fail(why);
    }
    match Command::new(program).args(options).arg(path).status() {
        Ok(status) if status.success() => validate(path),
        Ok(status) => fail(format!("The editor `{program}` failed, with {status}.")),
        Err(error) => fail(format!("Cannot start the editor `{program}`: {}.", text::cause(&error))),
    }
}
