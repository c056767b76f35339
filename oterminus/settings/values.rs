//! The types that settings have, and how each reads from JSON and from a variable.

use serde_json::{Value as Json, json};

use crate::packs::PACKS;
use crate::registry::{Profile, Risk, Value, choice};

choice! {
    /// When output is coloured.
    pub enum Colour { Auto = "auto", Always = "always", Never = "never" }
}

choice! {
    /// Whether English meets our own planner before it goes to a model.
    pub enum Shortcuts { Off = "off", Minimal = "minimal" }
}

choice! {
    /// Who turns English into a plan.
    pub enum Planner { Auto = "auto", Builtin = "builtin", Ollama = "ollama", OpenAi = "openai" }
}

choice! {
    /// Whether commands must be confined, from loosest to strictest.
    pub enum Sandbox { Off = "off", Auto = "auto", Require = "require" }
}

/// A type that a setting can have: what it allows, and how it is read and written.
pub trait SettingValue: Sized {
    fn allowed() -> String;
    fn from_text(text: &str) -> Option<Self>;
    fn to_json(&self) -> Json;

    fn from_json(json: &Json) -> Option<Self> {
        Self::from_text(json.as_str()?)
    }
}

impl SettingValue for bool {
    fn allowed() -> String {
        "`true` or `false`".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Some(true),
            "0" | "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    fn from_json(json: &Json) -> Option<Self> {
        json.as_bool()
    }

    fn to_json(&self) -> Json {
        json!(self)
    }
}

impl SettingValue for u32 {
    fn allowed() -> String {
        "a whole number above 0".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number| *number > 0)
    }

    fn from_json(json: &Json) -> Option<Self> {
        Self::from_text(&json.as_f64()?.to_string())
    }

    fn to_json(&self) -> Json {
        json!(self)
    }
}

impl SettingValue for String {
    fn allowed() -> String {
        "text".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| text.trim().into())
    }

    fn to_json(&self) -> Json {
        json!(self)
    }
}

impl<T: SettingValue> SettingValue for Option<T> {
    fn allowed() -> String {
        format!("{}, or `null`", T::allowed())
    }

    fn from_text(text: &str) -> Option<Self> {
        if matches!(text, "" | "null") { Some(None) } else { T::from_text(text).map(Some) }
    }

    fn from_json(json: &Json) -> Option<Self> {
        if json.is_null() { Some(None) } else { T::from_json(json).map(Some) }
    }

    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_json)
    }
}

macro_rules! choices {
    ($($name:ty),+) => {$(
        impl SettingValue for $name {
            fn allowed() -> String {
                format!("one of `{}`", Self::CHOICES.join("`, `"))
            }

            fn from_text(text: &str) -> Option<Self> {
                Self::parse(text.trim().to_lowercase().as_ref())
            }

            fn to_json(&self) -> Json {
                json!(self.as_str())
            }
        }
    )+};
}

choices!(Colour, Shortcuts, Planner, Sandbox, Risk, Profile);

pub fn packs_disabled_in(profile: Profile) -> String {
    let packs = PACKS.iter().filter(|pack| pack.disabled_in.contains(&profile));
    packs.map(|pack| pack.id).collect::<Vec<_>>().join(", ")
}

fn strings(json: &Json) -> Option<Vec<&str>> {
    json.as_array()?.iter().map(Json::as_str).collect()
}

/// A list of packs, each of which is known to exist.
#[derive(Clone, Default)]
pub struct PackIds(pub Vec<&'static str>);

impl PackIds {
    fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let names = names.into_iter().map(str::trim).filter(|name| !name.is_empty());
        let ids = names.map(|name| PACKS.iter().map(|pack| pack.id).find(|id| id.eq_ignore_ascii_case(name)));
        ids.collect::<Option<_>>().map(Self)
    }
}

impl SettingValue for PackIds {
    fn allowed() -> String {
        format!("a list from `{}`", PACKS.iter().map(|pack| pack.id).collect::<Vec<_>>().join("`, `"))
    }

    fn from_text(text: &str) -> Option<Self> {
        Self::new(text.split(','))
    }

    fn from_json(json: &Json) -> Option<Self> {
        Self::new(strings(json)?)
    }

    fn to_json(&self) -> Json {
        json!(self.0)
    }
}

/// A list of folders as they were written, until `Settings::anchor` spells them in full.
#[derive(Clone, Default)]
pub struct Folders(pub Vec<String>);

impl SettingValue for Folders {
    fn allowed() -> String {
        "a list of folders".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(Self(text.split(':').filter_map(String::from_text).collect()))
    }

    fn from_json(json: &Json) -> Option<Self> {
        strings(json)?.into_iter().map(String::from_text).collect::<Option<_>>().map(Self)
    }

    fn to_json(&self) -> Json {
        json!(self.0)
    }
}
