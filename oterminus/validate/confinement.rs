//! Whether a step can be confined.

use std::os::unix::fs::PermissionsExt;

use super::stage::Stage;
use crate::context::Context;
use crate::disk::{self, Change, Manner, Type};
use crate::registry::{Mark, Platform, Trait, Writer};
use crate::sandbox::{self, Level, Unsupported};
use crate::settings::Sandbox;

/// Whether the kernel will hold a step to its effects.
#[derive(Clone, Copy)]
pub enum Confinement {
    Enforced,
    NotEnforced(Unconfined),
    /// It starts no program, and writes no file.
    Needless,
}

/// Why a step runs without the sandbox.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Unconfined {
    #[error("the sandbox setting is off")]
    Off,
    #[error("it runs the project's own code")]
    ProjectCode,
    #[error("the program needs its file capability or set-ID bit, which the sandbox would strip")]
    Privileged,
    #[error("git starts a hook, a filter or a signing program")]
    Helpers,
    #[error(transparent)]
    Kernel(Unsupported),
}

impl Confinement {
    /// It fails if the settings require what cannot be had.
    pub(super) fn new(stages: &[Stage], context: &Context) -> Result<Self, Unconfined> {
        let has = |wanted: Trait| stages.iter().any(|stage| stage.typed.form.has(wanted));
        let why = match context.settings.sandbox {
            _ if has(Trait::ChangesFolder) => return Ok(Self::Needless),
            Sandbox::Off => Unconfined::Off,
            _ if has(Trait::ProjectCode) => Unconfined::ProjectCode,
            _ if context.site.platform != Platform::Linux => Unconfined::Kernel(Unsupported::NotLinux),
            _ if let Err(why) = sandbox::support() => Unconfined::Kernel(why),
            _ if has(Trait::InspectsProcesses) && !sandbox::can_confine_inspectors() => {
                Unconfined::Kernel(Unsupported::NoListener)
            }
            _ if has(Trait::Privileged) && stages.iter().any(needs_its_privilege) => Unconfined::Privileged,
            _ => return Ok(Self::Enforced),
        };
        Self::without(why, context)
    }

    /// What is left of it, once it is known what the stages will change.
    pub(super) fn given(
        self,
        stages: &[Stage],
        changes: &[Change],
        context: &Context,
    ) -> Result<Self, Unconfined> {
        let cannot_reparent =
            self.is_enforced() && sandbox::support().is_ok_and(|it| it < Level::Reparenting);
        match cannot_reparent && may_reparent(stages, changes) {
            true => Self::without(Unconfined::Kernel(Unsupported::NoReparenting), context),
            false => Ok(self),
        }
    }

    fn without(why: Unconfined, context: &Context) -> Result<Self, Unconfined> {
        if context.settings.sandbox == Sandbox::Require { Err(why) } else { Ok(Self::NotEnforced(why)) }
    }

    pub fn is_enforced(self) -> bool {
        matches!(self, Self::Enforced)
    }
}

/// Whether an entry may get a name in another folder than its own. An archive or a copied tree may
/// hold hard links, and git moves each object into its place.
fn may_reparent(stages: &[Stage], changes: &[Change]) -> bool {
    let reparents = |change: &Change| {
        change.from().is_some_and(|from| !from.is_beside(&change.spot))
            || change.manner == Manner::Link && change.entry != Type::Link
    };
    let may_link = |typed: &Writer| typed.unpacks() || typed.keeps_metadata() && typed.has(Mark::Recursive);
    let changes_repository =
        |stage: &Stage| stage.forecast.as_ref().is_some_and(|it| it.repository().is_some());
    changes.iter().any(reparents)
        || stages.iter().any(|stage| may_link(&stage.typed) || changes_repository(stage))
}

/// Whether the program would lose something under `no_new_privs` that it cannot do without. Root
/// loses nothing, and nor does a network command of anyone who may open an ICMP socket.
fn needs_its_privilege(stage: &Stage) -> bool {
    let (uid, gid) = (rustix::process::geteuid(), rustix::process::getegid().as_raw());
    let range = std::fs::read_to_string("/proc/sys/net/ipv4/ping_group_range").unwrap_or_default();
    let range: Vec<u32> = range.split_whitespace().filter_map(|bound| bound.parse().ok()).collect();
    let Some(program) = stage.argv.first().and_then(|name| disk::find_program(name)) else {
        return false;
    };
    let is_set_id = program.metadata().is_ok_and(|it| it.permissions().mode() & 0o6000 != 0);
    let has_capability = rustix::fs::getxattr(&program, "security.capability", &mut [0; 64]).is_ok();
    let may_ping = matches!(range[..], [low, high] if (low..=high).contains(&gid));
    let does_without = uid.is_root() || may_ping && stage.typed.form.has(Trait::Network);
    !does_without && (is_set_id || has_capability)
}
