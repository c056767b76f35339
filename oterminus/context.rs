//! What every stage of a request depends on.

use crate::conversation::Conversation;
use crate::registry::Site;
use crate::settings::Settings;

/// Where a request is made, and under which settings. Nothing below the front end reads the
/// process's own folder.
#[derive(Clone)]
pub struct Context {
    pub site: Site,
    pub settings: Settings,
    pub conversation: Conversation,
}

impl Context {
    /// With no conversation.
    pub fn new(site: Site, settings: Settings) -> Self {
        Self { site, settings, conversation: Conversation::None }
    }
}
