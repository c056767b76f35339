//! Landlock for what has a path, and seccomp for the rest. For a program both are built here and
//! take hold in the child, just before it starts.

use std::error::Error;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::grants::Grants;
use super::kernel::{Level, SetupError, Unsupported};
use super::null::{self, Gate};
use super::syscalls;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

enum Writes {
    Within(OwnedFd),
    Nowhere(Gate),
}

/// The best that this kernel really gives, or why there can be no sandbox.
pub fn support() -> std::result::Result<Level, Unsupported> {
    static SUPPORT: LazyLock<std::result::Result<Level, Unsupported>> = LazyLock::new(|| {
        let reported = landlock_version().ok_or(Unsupported::NoLandlock)?;
        if !has_seccomp() {
            return Err(Unsupported::NoSeccomp);
        }
        // A kernel with backports may report a version and have only a part of it.
        let levels = [Level::Signals, Level::Tcp, Level::Truncation, Level::Reparenting, Level::Files];
        let mut levels = levels.into_iter().filter(|level| *level as u32 <= reported);
        levels.find(|level| is_accepted(*level)).ok_or(Unsupported::Refused)
    });
    *SUPPORT
}

/// Whether a program that inspects other processes can be confined. A process can have only one
/// seccomp listener, and a parent may have given us one.
pub fn can_confine_inspectors() -> bool {
    syscalls::write_opens().is_ok_and(|filter| succeeds_on_a_spare_thread(|| null::listen(&filter).map(drop)))
}

/// The `landlock` crate tells this only after it has restricted a thread.
fn landlock_version() -> Option<u32> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag and a null attribute, the call reads no memory and creates nothing.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION)
    };
    version.try_into().ok()
}

fn has_seccomp() -> bool {
    // SAFETY: a kernel that takes filters fails to read this one, and so changes nothing.
    let code =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, std::ptr::null::<u8>()) };
    code < 0 && io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

fn is_accepted(level: Level) -> bool {
    let ruleset = ruleset(level, &Grants::default(), None, None);
    ruleset.is_ok_and(|ruleset| is_unhindered() || succeeds_on_a_spare_thread(|| enforce(&ruleset)))
}

/// Whether the kernel has no reason to refuse rules that it has built, which spares a thread. It has
/// one if something stands between us and the call, or if we are in sandboxes that are nested too deep.
fn is_unhindered() -> bool {
    // SAFETY: with no descriptor the call can only fail, and it reads no memory.
    let code = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, -1, 0) };
    let answer = io::Error::last_os_error().raw_os_error();
    // The kernel asks first for a privilege, or for `no_new_privs`, which every sandbox sets.
    let usual = if rustix::process::geteuid().is_root() { libc::EBADF } else { libc::EPERM };
    code < 0 && answer == Some(usual) && rustix::thread::no_new_privs() == Ok(false)
}

/// A restriction cannot be lifted, so it is tried on a thread that then ends.
fn succeeds_on_a_spare_thread(restrict: impl FnOnce() -> io::Result<()> + Send) -> bool {
    let attempt = || rustix::thread::set_no_new_privs(true).is_ok() && restrict().is_ok();
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, attempt);
        thread.is_ok_and(|thread| thread.join().unwrap_or(false))
    })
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
        let level = support()?;
        let writes = match filter_alone {
            true => Writes::Nowhere(Gate::new(syscalls::write_opens()?)?),
            false => Writes::Within(ruleset(level, grants, scratch, output)?),
        };
        Ok((writes, syscalls::filter(level, grants, filter_alone)?))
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
        let level = support()?;
        let ruleset = ruleset(level, grants, None, None)?;
        seccompiler::apply_filter(&syscalls::filter(level, grants, false)?)?;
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

fn ruleset(
    level: Level,
    grants: &Grants,
    scratch: Option<&Path>,
    output: Option<&OwnedFd>,
) -> Result<OwnedFd> {
    let writes = AccessFs::from_write(match level {
        Level::Files => ABI::V1,
        Level::Reparenting => ABI::V2,
        Level::Truncation | Level::Tcp | Level::Signals => ABI::V3,
    });
    let reads = grants.readable.as_ref().map_or(BitFlags::EMPTY, |_| AccessFs::ReadFile | AccessFs::ReadDir);
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes | reads)?;
    if level >= Level::Signals {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    if level >= Level::Tcp && !grants.network {
        ruleset = ruleset.handle_access(AccessNet::from_all(ABI::V4))?;
    }
    let mut ruleset = ruleset.create()?;
    let in_place = (AccessFs::WriteFile | AccessFs::Truncate) & writes;
    let files = grants.files.iter().map(AsRef::as_ref).chain([Path::new("/dev/null")]);
    let folders = grants.folders.iter().map(|folder| (folder.as_path(), access(grants) & writes));
    let scratch =
        scratch.map(|folder| (folder, (writes | reads) & !(AccessFs::MakeChar | AccessFs::MakeBlock)));
    let sources = grants.link_sources.iter().map(|folder| (folder.as_path(), AccessFs::Refer.into()));
    for (path, access) in files.map(|file| (file, in_place)).chain(folders).chain(sources).chain(scratch) {
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, access))?;
    }
    for path in grants.readable.iter().flatten() {
        // What has gone, or is closed to us anyway, needs no rule.
        let Ok(opened) = PathFd::new(path) else { continue };
        let access = if path.is_dir() { reads } else { AccessFs::ReadFile.into() };
        ruleset = ruleset.add_rule(PathBeneath::new(opened, access))?;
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
