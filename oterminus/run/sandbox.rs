//! Has the kernel hold a program to its grants: Landlock for what has a path, seccomp for the
//! rest. Both are built here and take hold in the child, just before the program starts.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr,
};
use libc::c_long;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use crate::validate::{Grants, Rights};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Recent calls have one number on every architecture, and `libc` does not name them all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;

/// Calls that set a mode, an owner, a time or an attribute, which Landlock does not cover.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
];

#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

/// A ring does its work without the system calls that a filter sees.
const ALWAYS: &[c_long] =
    &[libc::SYS_io_uring_setup, libc::SYS_io_uring_enter, libc::SYS_io_uring_register, FILE_SETATTR];

/// `output` is the terminal that the program writes to, which a script may open again by name.
pub fn confine(
    command: &mut Command,
    grants: &Grants,
    scratch: Option<&Path>,
    output: Option<&OwnedFd>,
) -> Result<()> {
    let (ruleset, filter) = (ruleset(grants, scratch, output)?, filter(grants)?);
    let restrict = move || {
        // This also sets `no_new_privs`, which Landlock needs.
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())?;
        // SAFETY: the call takes a descriptor that we own, and reads no memory.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(restrict) };
    Ok(())
}

fn ruleset(grants: &Grants, scratch: Option<&Path>, output: Option<&OwnedFd>) -> Result<OwnedFd> {
    let writes = AccessFs::from_write(ABI::V3);
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?;
    if !grants.network {
        // An older kernel leaves this to the filter alone.
        ruleset =
            ruleset.set_compatibility(CompatLevel::BestEffort).handle_access(AccessNet::from_all(ABI::V4))?;
    }
    let mut ruleset = ruleset.create()?;
    let in_place = AccessFs::WriteFile | AccessFs::Truncate;
    let files = grants.files.iter().map(AsRef::as_ref).chain([Path::new("/dev/null")]);
    let folders = grants.folders.iter().map(|folder| (folder.as_path(), access(grants.rights)));
    let scratch = scratch.map(|folder| (folder, writes & !(AccessFs::MakeChar | AccessFs::MakeBlock)));
    for (path, access) in files.map(|file| (file, in_place)).chain(folders).chain(scratch) {
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, access))?;
    }
    if let Some(terminal) = output.filter(|output| rustix::termios::isatty(output)) {
        ruleset = ruleset.add_rule(PathBeneath::new(terminal, in_place))?;
    }
    Ok(Option::from(ruleset).ok_or("the kernel does not enforce Landlock")?)
}

/// Every folder gets the same rights, since a file may not gain any by moving between two.
fn access(rights: Rights) -> BitFlags<AccessFs> {
    let sets = [
        (rights.write, AccessFs::WriteFile | AccessFs::Truncate),
        (rights.make_files, AccessFs::MakeReg | AccessFs::MakeSym | AccessFs::MakeFifo | AccessFs::MakeSock),
        (rights.make_folders, AccessFs::MakeDir.into()),
        (rights.remove, AccessFs::RemoveFile | AccessFs::RemoveDir),
    ];
    sets.into_iter().filter(|(granted, _)| *granted).fold(AccessFs::Refer.into(), |all, (_, set)| all | set)
}

fn filter(grants: &Grants) -> Result<BpfProgram> {
    let argument = |at, test, value| SeccompCondition::new(at, SeccompCmpArgLen::Dword, test, value);
    let metadata = METADATA.iter().chain(OLD_METADATA).filter(|_| !grants.metadata);
    let mut denied: BTreeMap<_, _> = ALWAYS.iter().chain(metadata).map(|call| (*call, Vec::new())).collect();
    for request in [libc::TIOCSTI as _, libc::FS_IOC_SETFLAGS as _, FS_IOC_FSSETXATTR] {
        let rule = SeccompRule::new(vec![argument(1, SeccompCmpOp::Eq, request)?])?;
        denied.entry(libc::SYS_ioctl).or_default().push(rule);
    }
    if !grants.network {
        let [unix, netlink] =
            [libc::AF_UNIX, libc::AF_NETLINK].map(|it| argument(0, SeccompCmpOp::Ne, it as u64));
        denied.insert(libc::SYS_socket, vec![SeccompRule::new(vec![unix?, netlink?])?]);
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let program: BpfProgram =
        SeccompFilter::new(denied, SeccompAction::Allow, refuse.clone(), architecture)?.try_into()?;

    // The x32 calls are the same ones under higher numbers, which `seccompiler` would let by.
    const FIRST_X32_CALL: u32 = 0x4000_0000;
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let guard = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, FIRST_X32_CALL, 1),
        step(libc::BPF_RET | libc::BPF_K, refuse.into(), 0),
    ];
    Ok(guard.into_iter().chain(program).collect())
}
