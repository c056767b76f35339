//! A system with no sandbox. The validator asks for none there, and a request for one fails.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;

use super::grants::Grants;
use super::kernel::{Level, SetupError, Unsupported};

pub fn support() -> Result<Level, Unsupported> {
    Err(Unsupported::NotLinux)
}

pub fn can_confine_inspectors() -> bool {
    false
}

pub fn confine(
    _: &mut Command,
    grants: &Grants,
    _: bool,
    _: Option<&Path>,
    _: Option<&OwnedFd>,
) -> Result<(), SetupError> {
    restrict_thread(grants)
}

pub fn restrict_thread(_: &Grants) -> Result<(), SetupError> {
    Err(SetupError(Unsupported::NotLinux.into()))
}
