//! The system calls that a confined program is denied.

use std::collections::BTreeMap;

use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::grants::Grants;
use super::kernel::Level;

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

/// What Landlock would deny: changing a folder or the mounts, and acting through another process.
/// The flags of `openat2` are out of a filter's sight, and binding a Unix socket makes a file.
const WITHOUT_LANDLOCK: &[c_long] = &[
    libc::SYS_openat2,
    libc::SYS_open_by_handle_at,
    libc::SYS_fanotify_init,
    libc::SYS_truncate,
    libc::SYS_mkdirat,
    libc::SYS_mknodat,
    libc::SYS_linkat,
    libc::SYS_symlinkat,
    libc::SYS_unlinkat,
    #[cfg(not(target_arch = "riscv64"))]
    libc::SYS_renameat,
    libc::SYS_renameat2,
    libc::SYS_socketpair,
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_move_mount,
    libc::SYS_pivot_root,
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
];

#[cfg(target_arch = "x86_64")]
const OLD_WITHOUT_LANDLOCK: &[c_long] = &[
    libc::SYS_creat,
    libc::SYS_mkdir,
    libc::SYS_mknod,
    libc::SYS_link,
    libc::SYS_symlink,
    libc::SYS_unlink,
    libc::SYS_rmdir,
    libc::SYS_rename,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_WITHOUT_LANDLOCK: &[c_long] = &[];

/// Calls that can truncate a file unseen by a Landlock from before Linux 6.2.
const TRUNCATIONS: &[c_long] = &[libc::SYS_truncate, libc::SYS_open_by_handle_at];
/// Both bits of the access mode, which ask for neither reading nor writing.
const NO_ACCESS: libc::c_int = libc::O_WRONLY | libc::O_RDWR;

/// Each call that opens a file, and which of its arguments holds the flags. The path is just before.
pub const OPENS: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// If it is to work `alone`, with no Landlock, it allows no write but those of `write_opens`.
pub fn filter(level: Level, grants: &Grants, alone: bool) -> Result<BpfProgram, BackendError> {
    let metadata = METADATA.iter().chain(OLD_METADATA).filter(|_| !grants.metadata);
    let writes = WITHOUT_LANDLOCK.iter().chain(OLD_WITHOUT_LANDLOCK).filter(|_| alone);
    let guards_truncation = level < Level::Truncation;
    let truncations = TRUNCATIONS.iter().filter(|_| guards_truncation);
    let calls = ALWAYS.iter().chain(metadata).chain(writes).chain(truncations);
    let mut denied: BTreeMap<_, _> = calls.map(|call| (*call, Vec::new())).collect();
    let mut deny = |call, conditions| {
        SeccompRule::new(conditions).map(|rule| denied.entry(call).or_default().push(rule))
    };
    for request in [libc::TIOCSTI as _, libc::FS_IOC_SETFLAGS as _, FS_IOC_FSSETXATTR] {
        deny(libc::SYS_ioctl, vec![argument(1, SeccompCmpOp::Eq, request)?])?;
    }
    // Linux empties a file for `O_TRUNC` even if it is not opened to write, which is all that Landlock sees.
    for &(call, at) in OPENS.iter().filter(|_| guards_truncation) {
        for access in [libc::O_RDONLY, NO_ACCESS] {
            let test = SeccompCmpOp::MaskedEq((libc::O_TRUNC | NO_ACCESS) as u64);
            deny(call, vec![argument(at, test, (libc::O_TRUNC | access) as u64)?])?;
        }
    }
    if !grants.network {
        let local = [libc::AF_NETLINK].into_iter().chain((!alone).then_some(libc::AF_UNIX));
        let others = local.map(|family| argument(0, SeccompCmpOp::Ne, family as u64));
        deny(libc::SYS_socket, others.collect::<Result<_, _>>()?)?;
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let program = compile(denied, refuse.clone())?;

    // The x32 calls are the same ones under higher numbers, which `seccompiler` would let by.
    const FIRST_X32_CALL: u32 = 0x4000_0000;
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let guard = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, FIRST_X32_CALL, 1),
        step(libc::BPF_RET | libc::BPF_K, refuse.into(), 0),
    ];
    // The flags of `openat2` are out of sight. A program that is told it is missing uses `openat`.
    let no_openat2 = [
        step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, libc::SYS_openat2 as u32, 1),
        step(libc::BPF_RET | libc::BPF_K, SeccompAction::Errno(libc::ENOSYS as u32).into(), 0),
    ];
    Ok(guard.into_iter().chain(no_openat2.into_iter().filter(|_| guards_truncation)).chain(program).collect())
}

/// Makes the kernel ask the filter's listener before a file is opened for writing.
pub fn write_opens() -> Result<BpfProgram, BackendError> {
    let rules = |at| {
        let flags = [libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT, libc::O_TRUNC].map(|flag| flag as u64);
        let rule = |flag| SeccompRule::new(vec![argument(at, SeccompCmpOp::MaskedEq(flag), flag)?]);
        flags.into_iter().map(rule).collect::<Result<_, _>>()
    };
    let rules = OPENS.iter().map(|&(call, at)| Ok((call, rules(at)?))).collect::<Result<_, _>>()?;
    // `seccompiler` has no name for that action, so another holds its place.
    let mut program = compile(rules, SeccompAction::Trap)?;
    let returns = program.iter_mut().filter(|step| u32::from(step.code) == libc::BPF_RET | libc::BPF_K);
    returns
        .filter(|step| step.k == libc::SECCOMP_RET_TRAP)
        .for_each(|step| step.k = libc::SECCOMP_RET_USER_NOTIF);
    Ok(program)
}

fn argument(at: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(at, SeccompCmpArgLen::Dword, test, value)
}

fn compile(
    rules: BTreeMap<c_long, Vec<SeccompRule>>,
    action: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?.try_into()
}
