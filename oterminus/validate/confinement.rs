//! Whether a run can be confined, and what it is granted. `run::sandbox` has the kernel enforce it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::disk::resolve_entry;
use super::effects::Operands;
use super::kernel::{self, NOT_LINUX};
use super::{Effects, Kind, Step};
use crate::context::Context;
use crate::registry::{Mark, Platform, Site, Trait, Use, Writer};
use crate::settings::Sandbox;

pub enum Confinement {
    Enforced(Grants),
    /// And why not.
    NotEnforced(String),
    /// We do the work ourselves.
    NoProgram,
}

/// What may be done inside the granted folders.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    pub write: bool,
    pub make_files: bool,
    pub make_folders: bool,
    pub remove: bool,
}

#[derive(Default)]
pub struct Grants {
    /// Landlock grants a folder with all below it, and cannot name an entry that is yet to exist.
    pub folders: Vec<PathBuf>,
    pub rights: Rights,
    /// Files that may be written in place.
    pub files: Vec<PathBuf>,
    /// Folders whose files may be given another name in a granted one.
    pub link_sources: Vec<PathBuf>,
    pub metadata: bool,
    pub network: bool,
}

impl Confinement {
    pub(super) fn new(steps: &[Step], effects: &Effects, context: &Context) -> Result<Self, String> {
        let has = |wanted: Trait| steps.iter().any(|step| step.typed.form.has(wanted));
        let obstacle = match context.settings.sandbox {
            _ if has(Trait::ChangesFolder) => return Ok(Self::NoProgram),
            Sandbox::Off => "the sandbox setting is off",
            _ if has(Trait::ProjectCode) => "it runs the project's own code",
            _ if context.site.platform != Platform::Linux => NOT_LINUX,
            _ if let Err(obstacle) = kernel::support() => obstacle,
            _ if has(Trait::Privileged) && steps.iter().any(needs_its_privilege) => {
                "the program needs its file capability, which the sandbox would strip"
            }
            _ => {
                let metadata = steps.iter().any(|step| step.typed.sets_metadata());
                return Ok(Self::Enforced(Grants {
                    metadata,
                    link_sources: steps
                        .iter()
                        .flat_map(|step| link_sources(&step.typed, &context.site))
                        .collect(),
                    network: has(Trait::Network),
                    ..Grants::new(effects)
                }));
            }
        };
        match context.settings.sandbox {
            Sandbox::Require => Err(format!(
                "The sandbox setting is `require`, but {obstacle}. Set it to `auto` to run this unconfined."
            )),
            _ => Ok(Self::NotEnforced(obstacle.into())),
        }
    }
}

impl Grants {
    fn new(effects: &Effects) -> Self {
        let mut grants = Self::default();
        let mut folders: Vec<&Path> = Vec::new();
        for change in &effects.changes {
            let rights = &mut grants.rights;
            match (change.kind, change.cause) {
                (Kind::Mode | Kind::Owner | Kind::Touch, _) => continue,
                (Kind::Overwrite, _) if change.in_place => {
                    grants.files.push(change.path.clone());
                    continue;
                }
                (Kind::Remove, _) => rights.remove = true,
                (Kind::Move, _) => {
                    (rights.remove, rights.make_files, rights.make_folders) =
                        (true, true, rights.make_folders || change.is_folder)
                }
                (Kind::Create, _) if change.is_folder => rights.make_folders = true,
                (Kind::Overwrite, Use::Move) => {}
                (Kind::Create, Use::Link) => rights.make_files = true,
                (Kind::Create | Kind::Overwrite, cause) => {
                    (rights.make_files, rights.write) = (true, true);
                    // Archivers write under a temporary name, or unlink what is in their way.
                    rights.remove |=
                        change.kind == Kind::Overwrite || !matches!(cause, Use::Copy | Use::Touch);
                    rights.make_folders |= change.is_folder;
                }
            }
            folders.extend(change.paths().filter_map(Path::parent));
        }
        // Most repeats are neighbours, and bytes compare far faster than paths.
        folders.dedup_by_key(|folder| folder.as_os_str());
        folders.sort();
        // In this order a folder comes just before those below it, which its grant covers.
        let mut last: Option<&Path> = None;
        for folder in folders {
            if last.is_none_or(|last| !folder.starts_with(last)) && folder.is_dir() {
                grants.folders.push(folder.into());
                last = Some(folder);
            }
        }
        grants
    }
}

fn link_sources(typed: &Writer, site: &Site) -> Vec<PathBuf> {
    let operands = Operands::new(typed, site);
    let linked = operands.iter().filter(|(usage, _)| *usage == Use::Link && !typed.has(Mark::Symbolic));
    linked
        .filter_map(|(_, path)| Some(resolve_entry(path).parent()?.into()))
        .filter(|it: &PathBuf| it.is_dir())
        .collect()
}

/// Whether the program would lose something under `no_new_privs` that it cannot do without. Root
/// loses nothing, and nor does anyone who may open an ICMP socket.
fn needs_its_privilege(step: &Step) -> bool {
    let (uid, gid) = (rustix::process::geteuid(), rustix::process::getegid().as_raw());
    let range = std::fs::read_to_string("/proc/sys/net/ipv4/ping_group_range").unwrap_or_default();
    let range: Vec<u32> = range.split_whitespace().filter_map(|bound| bound.parse().ok()).collect();
    let Some(program) = step.argv.first().and_then(|name| super::disk::find_program(name)) else {
        return false;
    };
    let is_setuid = program.metadata().is_ok_and(|it| it.permissions().mode() & 0o4000 != 0);
    let has_capability = rustix::fs::getxattr(&program, "security.capability", &mut [0; 64]).is_ok();
    !uid.is_root()
        && !matches!(range[..], [low, high] if (low..=high).contains(&gid))
        && (is_setuid || has_capability)
}
