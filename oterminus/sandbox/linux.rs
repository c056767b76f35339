//! Landlock for what has a path, and seccomp for the rest. For a program both are built here and
//! take hold in the child, just before it starts.

use std::error::Error;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::grants::Grants;
use super::kernel::SetupError;
use super::null::Gate;
use super::syscalls;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

enum Writes {
    Within(OwnedFd),
    Nowhere(Gate),
}

/// `output` is the terminal that the program writes to, which a script may open again by name.
pub fn confine(
    command: &mut Command,
    grants: &Grants,
    inspects_processes: bool,
    scratch: Option<&Path>,
    output: Option<&OwnedFd>,
) -> std::result::Result<(), SetupError> {
    // Landlock hides the open files of every process outside it, so there the filter does its job.
    let filter_alone = inspects_processes;
    let rules = || -> Result<_> {
        let writes = match filter_alone {
            true => Writes::Nowhere(Gate::new(syscalls::write_opens()?)?),
            false => Writes::Within(ruleset(grants, scratch, output)?),
        };
        Ok((writes, syscalls::filter(grants, filter_alone)?))
    };
    let (writes, filter) = rules()?;
    let restrict = move || {
        // This also sets `no_new_privs`, which Landlock needs.
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())?;
        match &writes {
            Writes::Nowhere(gate) => gate.close(),
            Writes::Within(ruleset) => enforce(ruleset),
        }
    };
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(restrict) };
    Ok(())
}

/// Confines the calling thread, for good.
pub fn restrict_thread(grants: &Grants) -> std::result::Result<(), SetupError> {
    let restrict = || -> Result<()> {
        let ruleset = ruleset(grants, None, None)?;
        seccompiler::apply_filter(&syscalls::filter(grants, false)?)?;
        Ok(enforce(&ruleset)?)
    };
    Ok(restrict()?)
}

fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor that we own, and reads no memory.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn ruleset(grants: &Grants, scratch: Option<&Path>, output: Option<&OwnedFd>) -> Result<OwnedFd> {
    let writes = AccessFs::from_write(ABI::V3);
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?;
    // An older kernel lets signals out, and leaves the network to the filter alone.
    ruleset = ruleset.set_compatibility(CompatLevel::BestEffort).scope(Scope::Signal)?;
    if !grants.network {
        ruleset = ruleset.handle_access(AccessNet::from_all(ABI::V4))?;
    }
    let mut ruleset = ruleset.create()?;
    let in_place = AccessFs::WriteFile | AccessFs::Truncate;
    let files = grants.files.iter().map(AsRef::as_ref).chain([Path::new("/dev/null")]);
    let folders = grants.folders.iter().map(|folder| (folder.as_path(), access(grants)));
    let scratch = scratch.map(|folder| (folder, writes & !(AccessFs::MakeChar | AccessFs::MakeBlock)));
    let sources = grants.link_sources.iter().map(|folder| (folder.as_path(), AccessFs::Refer.into()));
    for (path, access) in files.map(|file| (file, in_place)).chain(folders).chain(sources).chain(scratch) {
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, access))?;
    }
    if let Some(terminal) = output.filter(|output| rustix::termios::isatty(output)) {
        ruleset = ruleset.add_rule(PathBeneath::new(terminal, in_place))?;
    }
    Ok(Option::from(ruleset).ok_or("the kernel does not enforce Landlock")?)
}

/// Every folder gets the same rights, since a file may not gain any by moving between two.
fn access(Grants { rights, .. }: &Grants) -> BitFlags<AccessFs> {
    let sets = [
        (rights.write, AccessFs::WriteFile | AccessFs::Truncate),
        (rights.make_files, AccessFs::MakeReg | AccessFs::MakeSym | AccessFs::MakeFifo | AccessFs::MakeSock),
        (rights.make_folders, AccessFs::MakeDir.into()),
        (rights.remove, AccessFs::RemoveFile | AccessFs::RemoveDir),
    ];
    sets.into_iter().filter(|(granted, _)| *granted).fold(AccessFs::Refer.into(), |all, (_, set)| all | set)
}
