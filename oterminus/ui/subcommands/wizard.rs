//! The few questions of a first run, and of `config init`.

use std::path::Path;

use serde_json::json;

use super::models::{ListError, details, listed};
use crate::interrupt;
use crate::registry::{Profile, Site, Value};
use crate::settings::file::{self, ConfigFields};
use crate::settings::{Settings, SettingsError, packs_disabled_in};
use crate::ui::console::print::{self, BOLD, Sheet, Stream};
use crate::ui::console::{exit, prompt};

const FIRST_PROFILE: Profile = Profile::Safe;
const NO_PROFILE: &str = "none";

/// Every other key is left out, so that it follows its default.
fn defaults() -> ConfigFields {
    let fields = [
        ("onboarding_completed", json!(true)),
        ("command_profile", json!(FIRST_PROFILE.as_str())),
        ("history_redact", json!(true)),
    ];
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

pub fn save_defaults(path: &Path) -> u8 {
    let code = save(path, defaults());
    if code == exit::OK {
        let (name, packs) = (FIRST_PROFILE.as_str(), packs_disabled_in(FIRST_PROFILE));
        print::note(format_args!(
            "The `{name}` profile turns off these packs: {packs}. `oterminus config init` changes that."
        ));
    }
    code
}

fn save(path: &Path, fields: ConfigFields) -> u8 {
    match file::write(path, fields) {
        Ok(()) => print::out(format_args!("Saved {}", path.display())),
        Err(why) => return print::fail(exit::FAILED, why),
    }
    exit::OK
}

/// Offers the wizard to a person who has no config. Ctrl-C leaves it for next time.
pub fn offer(site: &Site) -> Result<(), SettingsError> {
    let path = file::path(site);
    if prompt::is_interactive() && path.symlink_metadata().is_err() {
        match prompt::yes_or_no("Welcome to OTerminus. Set it up now, in four questions?", true) {
            Some(true) => run(site)?,
            Some(false) => save_defaults(&path),
            None => exit::OK,
        };
    }
    Ok(())
}

/// What the config file says now is each question's default.
pub fn run(site: &Site) -> Result<u8, SettingsError> {
    let path = file::path(site);
    let mut fields = file::read(&path)?.unwrap_or_else(defaults);
    let mut saved = Settings::default();
    saved.apply_file(&path, &fields)?;
    // The variables say where a model's server is.
    let mut active = Settings::load(site)?;
    active.model.clone_from(&saved.model);
    let ask = || {
        let at_once = "Run safe, local commands such as `ls` without asking first?";
        let history = "Keep your history between runs, with secrets hidden?";
        Some([
            ("auto_execute_safe", json!(prompt::yes_or_no(at_once, saved.auto_execute_safe)?)),
            ("history_enabled", json!(prompt::yes_or_no(history, saved.history_enabled)?)),
            ("command_profile", json!(profile(saved.command_profile)?.map(Profile::as_str))),
            ("model", json!(model(&active)?)),
            ("onboarding_completed", json!(true)),
        ])
    };
    let Some(answers) = ask() else {
        print::note("Nothing was saved.");
        return Ok(if interrupt::pending() { exit::INTERRUPTED } else { exit::DECLINED });
    };
    fields.extend(answers.map(|(key, value)| (key.into(), value)));
    Ok(save(&path, fields))
}

fn profile(present: Option<Profile>) -> Option<Option<Profile>> {
    let mut sheet = Sheet::new(Stream::Err);
    for profile in Profile::CHOICES.iter().filter_map(|name| Profile::parse(name.as_ref())) {
        sheet.row(BOLD, profile.as_str(), format_args!("turns off {}", packs_disabled_in(profile)));
    }
    sheet.row(BOLD, NO_PROFILE, "turns off no pack").print();
    loop {
        let answer =
            prompt::ask(&format!("Which profile? [{}] ", present.map_or(NO_PROFILE, Profile::as_str)))?;
        match answer.to_lowercase().as_str() {
            "" => return Some(present),
            NO_PROFILE => return Some(None),
            name if let Some(profile) = Profile::parse(name.as_ref()) => return Some(Some(profile)),
            _ => print::note("Answer with a name from the list."),
        }
    }
}

/// The model to save, which is the present one unless the person picks another.
/// `None` at the end of input, or on Ctrl-C.
fn model(settings: &Settings) -> Option<Option<String>> {
    let present = settings.model.clone();
    let question = "Use a local model for English that the built-in planner does not understand?";
    if !prompt::yes_or_no(question, present.is_some())? {
        return Some(None);
    }
    let models = listed(settings).and_then(|(server, mut models)| {
        models.retain(|model| settings.allow_remote_model || !model.is_cloud());
        if models.is_empty() {
            Err(ListError::Empty { address: server.address().into() })
        } else {
            Ok(models)
        }
    });
    let models = match models {
        Ok(models) => models,
        Err(_) if interrupt::pending() => return None,
        Err(reason) => {
            print::warn(format_args!("{reason} Later, `oterminus config set model NAME` picks one."));
            return Some(present);
        }
    };
    let mut sheet = Sheet::new(Stream::Err);
    sheet.fit([models.len().to_string()]);
    for (number, model) in (1..).zip(&models) {
        let line = format!("{}  {}", model.name, details(model, settings));
        sheet.row(BOLD, &number.to_string(), line.trim_end());
    }
    sheet.print();
    let default = present.and_then(|name| models.iter().position(|model| model.is_named(&name))).unwrap_or(0);
    loop {
        let answer = prompt::ask(&format!("Which one? [{}] ", default + 1))?;
        let chosen = match answer.parse::<usize>() {
            _ if answer.is_empty() => models.get(default),
            Ok(number) => models.get(number.wrapping_sub(1)),
            Err(_) => models.iter().find(|model| model.is_named(&answer)),
        };
        match chosen {
            Some(model) => return Some(Some(model.name.clone())),
            None => print::note("Answer with a number or a name from the list."),
        }
    }
}
