//! What the server needs drawn, so that an agent and its person read what a terminal would show.

use crate::assess::Verdict;
use crate::context::Context;
use crate::registry::Site;
use crate::undo::Reversal;

/// Each page is plain text, in which other people's characters have been made visible.
pub trait Pages: Sync {
    fn commands(&self, context: &Context) -> String;
    /// `None` if no command or capability of that name can be used.
    fn topic(&self, name: &str, context: &Context) -> Option<String>;
    /// A preview, or the reasons why there is none.
    fn verdict(&self, verdict: &Verdict, context: &Context) -> String;
    fn reversal(&self, id: u64, reversal: &Reversal, site: &Site) -> String;
}
