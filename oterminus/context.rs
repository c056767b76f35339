//! What every stage of a request depends on.

use crate::registry::Site;
use crate::settings::Settings;

/// Where a request is made, and under which settings. Nothing below the front end reads the
/// process's own folder.
#[derive(Clone)]
pub struct Context {
    pub site: Site,
    pub settings: Settings,
}
