//! Every setting, declared once.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::values::{Colour, Folders, PackIds, Planner, Sandbox, SettingValue, Shortcuts};
use crate::packs::PACKS;
use crate::registry::{Pack, Profile, Risk};

/// Where a setting's value came from. Each overrides those before it.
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

/// What a `.env` in the current folder may do to a setting. Such a file comes with a download as
/// easily as from its owner.
#[derive(Clone, Copy, Debug)]
pub enum Dotenv {
    Never,
    Looks,
    /// Only if this holds of the new settings and the old.
    Tighten(fn(&Settings, &Settings) -> bool),
}

/// One row of the table: a setting's names, who may change it, and how to read and write it.
#[derive(Debug)]
pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    pub variable: Option<&'static str>,
    pub in_file: bool,
    /// Whether `config get`, `set` and `reset` take it. The rest are changed in an editor.
    pub settable: bool,
    pub dotenv: Dotenv,
    pub allowed: fn() -> String,
    pub get: fn(&Settings) -> Json,
    pub set_json: fn(&mut Settings, &Json) -> bool,
    pub set_text: fn(&mut Settings, &str) -> bool,
}

/// Text that a setting does not take.
#[derive(Debug, thiserror::Error)]
#[error("`{}` is \"{text}\", but must be {}.", .setting.key, (.setting.allowed)())]
pub struct InvalidValue {
    setting: &'static Setting,
    text: String,
}

pub fn setting(key: &str) -> Option<&'static Setting> {
    TABLE.iter().find(|setting| setting.key == key)
}

impl Settings {
    pub fn apply_text(
        &mut self,
        setting: &'static Setting,
        text: &str,
        source: Source,
    ) -> Result<(), InvalidValue> {
        if !(setting.set_text)(self, text.trim()) {
            return Err(InvalidValue { setting, text: text.into() });
        }
        self.sources.push((setting.key, source));
        Ok(())
    }

    pub fn source(&self, key: &str) -> Source {
        self.sources.iter().rev().find(|(own, _)| *own == key).map_or(Source::Default, |(_, source)| *source)
    }

    pub fn disables(&self, pack: &Pack) -> bool {
        pack.lineage().any(|pack| {
            self.disabled_command_packs.0.contains(&pack.id)
                || self.command_profile.is_some_and(|profile| pack.disabled_in.contains(&profile))
        })
    }
}

/// Where a setting can be written, besides in its variable.
enum Written {
    ByCommand,
    InEditor,
    Nowhere,
}

macro_rules! settings {
    ($($(#[doc = $help:literal])+ $key:ident: $type:ty = $default:expr, $variable:expr, $written:ident, $dotenv:expr;)+) => {
        /// The value of every setting, and where each came from.
        #[derive(Clone)]
        pub struct Settings {
            $($(#[doc = $help])+ pub $key: $type,)+
            pub config_path: PathBuf,
            /// Lines of `.env` that were ignored, and why.
            pub warnings: Vec<String>,
            pub(super) sources: Vec<(&'static str, Source)>,
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($key: $default,)+ config_path: PathBuf::new(), warnings: Vec::new(), sources: Vec::new() }
            }
        }

        pub static TABLE: &[Setting] = &[$(Setting {
            key: stringify!($key),
            help: concat!($($help),+).trim_ascii(),
            variable: $variable,
            in_file: !matches!(Written::$written, Written::Nowhere),
            settable: matches!(Written::$written, Written::ByCommand),
            dotenv: $dotenv,
            allowed: <$type>::allowed,
            get: |settings| settings.$key.to_json(),
            set_json: |settings, json| SettingValue::from_json(json).map(|value| settings.$key = value).is_some(),
            set_text: |settings, text| SettingValue::from_text(text).map(|value| settings.$key = value).is_some(),
        }),+];
    };
}

use Dotenv::{Looks, Never, Tighten};

const KEEPS_PACKS_OFF: Dotenv =
    Tighten(|new, old| PACKS.iter().all(|pack| new.disables(pack) >= old.disables(pack)));

fn narrows_roots(new: &Settings, old: &Settings) -> bool {
    let real = |roots: &[String]| -> Vec<Option<PathBuf>> {
        roots.iter().map(|root| Path::new(root).canonicalize().ok()).collect()
    };
    let (new, old) = (real(&new.allowed_roots.0), real(&old.allowed_roots.0));
    let inside = |root: &PathBuf| old.iter().flatten().any(|outer| root.starts_with(outer));
    old.is_empty() || !new.is_empty() && new.iter().all(|root| root.as_ref().is_some_and(inside))
}

settings! {
    /// The config file's format.
    schema_version: u32 = 1, None, InEditor, Never;
    /// Whether the first-run wizard has been through.
    onboarding_completed: bool = false, None, InEditor, Never;

    /// The highest risk that may run.
    policy_mode: Risk = Risk::Write, Some("OTERMINUS_POLICY_MODE"), InEditor,
        Tighten(|new, old| new.policy_mode <= old.policy_mode);
    /// Dangerous commands need this as well as the `dangerous` mode.
    allow_dangerous: bool = false, Some("OTERMINUS_ALLOW_DANGEROUS"), Nowhere,
        Tighten(|new, old| new.allow_dangerous <= old.allow_dangerous);
    /// Commands may read and write only inside these folders. Empty means anywhere. The variable
    /// has `:` between them.
    allowed_roots: Folders = Folders::default(), Some("OTERMINUS_ALLOWED_ROOTS"), InEditor,
        Tighten(narrows_roots);
    /// A preset of disabled packs.
    command_profile: Option<Profile> = None, Some("OTERMINUS_COMMAND_PROFILE"), ByCommand, KEEPS_PACKS_OFF;
    /// Packs that are disabled besides the profile's. The variable has `,` between them.
    disabled_command_packs: PackIds = PackIds::default(), Some("OTERMINUS_DISABLED_COMMAND_PACKS"), InEditor,
        KEEPS_PACKS_OFF;
    /// Run safe, local requests that have no warning without asking. Never a model's plan, a
    /// rerun or a clarified request.
    auto_execute_safe: bool = false, Some("OTERMINUS_AUTO_EXECUTE_SAFE"), ByCommand,
        Tighten(|new, old| new.auto_execute_safe <= old.auto_execute_safe);
    /// `auto` confines commands where the kernel can. `require` refuses what would run unconfined.
    sandbox: Sandbox = Sandbox::Auto, Some("OTERMINUS_SANDBOX"), InEditor,
        Tighten(|new, old| new.sandbox >= old.sandbox);

    /// End a command after this long. The default spares write commands and `tail -f`; a variable,
    /// or another value in the file, holds for all.
    timeout_seconds: u32 = 60, Some("OTERMINUS_TIMEOUT_SECONDS"), ByCommand,
        Tighten(|new, old| new.timeout_seconds <= old.timeout_seconds);
    /// Show at most this much of each stream on a terminal. Until you set it, a long answer goes to
    /// your pager instead. An agent gets as much. Pipes and files get everything.
    max_output_chars: u32 = 20_000, Some("OTERMINUS_MAX_OUTPUT_CHARS"), ByCommand, Looks;
    /// When to use colour. `NO_COLOR` always turns it off.
    color_mode: Colour = Colour::Auto, Some("OTERMINUS_COLOR"), ByCommand, Looks;

    /// The undo journal keeps at most this much. Older entries make room.
    undo_max_megabytes: u32 = 2048, Some("OTERMINUS_UNDO_MAX_MEGABYTES"), InEditor, Never;
    /// Entries in the undo journal are dropped after this long.
    undo_max_days: u32 = 14, Some("OTERMINUS_UNDO_MAX_DAYS"), InEditor, Never;

    /// Record each request in the audit log.
    audit_enabled: bool = true, Some("OTERMINUS_AUDIT_ENABLED"), ByCommand,
        Tighten(|new, old| new.audit_enabled >= old.audit_enabled);
    /// Hide tokens, passwords and URL credentials in the audit log.
    audit_redact: bool = true, Some("OTERMINUS_AUDIT_REDACT"), ByCommand,
        Tighten(|new, old| new.audit_redact >= old.audit_redact);
    /// The audit log. `null` is `~/.oterminus/audit.jsonl`.
    audit_log_path: Option<String> = None, Some("OTERMINUS_AUDIT_LOG_PATH"), InEditor, Never;
    /// Keep the REPL's history between runs.
    history_enabled: bool = false, Some("OTERMINUS_HISTORY_ENABLED"), ByCommand,
        Tighten(|new, old| new.history_enabled <= old.history_enabled);
    /// Hide secrets in the history. `null` follows `audit_redact`.
    history_redact: Option<bool> = None, Some("OTERMINUS_HISTORY_REDACT"), ByCommand,
        Tighten(|new, _| new.history_redact == Some(true));
    /// Load this many entries of the history.
    history_limit: u32 = 100, Some("OTERMINUS_HISTORY_LIMIT"), InEditor, Looks;
    /// The history. `null` is `~/.oterminus/history.jsonl`.
    history_path: Option<String> = None, Some("OTERMINUS_HISTORY_PATH"), InEditor, Never;

    /// Who plans English. `auto` is the built-in planner and then Ollama, if a model is set.
    planner: Planner = Planner::Auto, Some("OTERMINUS_PLANNER"), ByCommand,
        Tighten(|new, old| new.planner == Planner::Builtin || new.planner == old.planner);
    /// With `off`, `auto` sends English straight to the model, if one is set.
    deterministic_shortcuts: Shortcuts = Shortcuts::Minimal, Some("OTERMINUS_DETERMINISTIC_SHORTCUTS"), ByCommand,
        Never;
    /// The model's name.
    model: Option<String> = None, Some("OTERMINUS_MODEL"), ByCommand, Never;
    /// The model's server, in Ollama's notation. `null` is `127.0.0.1:11434`.
    model_host: Option<String> = None, Some("OLLAMA_HOST"), InEditor, Never;
    /// Let requests go to a server that is not on this machine, or to a cloud model.
    allow_remote_model: bool = false, Some("OTERMINUS_ALLOW_REMOTE_MODEL"), InEditor,
        Tighten(|new, old| new.allow_remote_model <= old.allow_remote_model);
    /// Wait this long for the model.
    model_timeout_seconds: u32 = 120, Some("OTERMINUS_MODEL_TIMEOUT_SECONDS"), InEditor, Never;
    /// Ask the model why a command failed. It is sent the command and its redacted error output.
    explain_failures: bool = false, Some("OTERMINUS_EXPLAIN_FAILURES"), ByCommand,
        Tighten(|new, old| new.explain_failures <= old.explain_failures);
    /// Send at most this much of the error output.
    failure_explanation_max_chars: u32 = 4000, Some("OTERMINUS_FAILURE_EXPLANATION_MAX_CHARS"), InEditor,
        Tighten(|new, old| new.failure_explanation_max_chars <= old.failure_explanation_max_chars);
}
