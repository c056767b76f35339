//! What the process finds when it starts: its folders, and the settings that hold there.

use std::io;
use std::path::PathBuf;

use super::console::print;
use super::console::spinner::Signals;
use crate::context::Context;
use crate::registry::{Platform, Site};
use crate::settings::{Settings, SettingsError};
use crate::text;
use crate::watch::Watch;

/// Why no request can be taken at all.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("Cannot watch for Ctrl-C: {}.", text::cause(.0))]
    NoSignals(io::Error),
    #[error("The current folder cannot be used: {}.", text::cause(.0))]
    NoFolder(io::Error),
    #[error("There is no home folder. Set HOME to an absolute path.")]
    NoHome,
    #[error(transparent)]
    Settings(#[from] SettingsError),
}

pub fn site() -> Result<Site, StartError> {
    let cwd = std::env::current_dir().map_err(StartError::NoFolder)?;
    let home = std::env::home_dir().filter(|home| home.is_absolute()).ok_or(StartError::NoHome)?;
    let site = Site { watch: Watch::new(Signals), ..Site::new(cwd, home, Platform::HOST) };
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let data_home = folder("XDG_DATA_HOME").unwrap_or(site.data_home);
    let config_home = folder("XDG_CONFIG_HOME").unwrap_or(site.config_home);
    Ok(Site { data_home, config_home, ..site })
}

/// Also puts the choice of colour into effect, and prints the settings' warnings.
pub fn load(site: Site) -> Result<Context, SettingsError> {
    let settings = Settings::load(&site)?.anchor(&site);
    print::set_colour(settings.color_mode);
    settings.warnings.iter().for_each(print::warn);
    Ok(Context::new(site, settings))
}
