//! What this kernel can enforce.

/// Why there can be no sandbox.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux is asked"))]
pub enum Unsupported {
    #[error("this system has no Landlock")]
    NotLinux,
    #[error("Landlock is missing from this kernel, or is switched off")]
    NoLandlock,
    #[error("this kernel's Landlock is from before Linux 6.2, and cannot stop truncation")]
    OldLandlock,
    #[error("this kernel has no seccomp")]
    NoSeccomp,
}

/// The kernel would not take our rules.
#[derive(Debug, thiserror::Error)]
#[error("The sandbox cannot be set up, so nothing ran: {0}.")]
pub struct SetupError(#[from] pub Box<dyn std::error::Error + Send + Sync>);

/// The version of Landlock that first keeps signals inside the sandbox, from Linux 6.12.
const SCOPED_SIGNALS: u32 = 6;

/// For `doctor`: what the sandbox stops here, or why there is none.
pub fn enforcement() -> Result<String, Unsupported> {
    let version = support()?;
    let signals = if version >= SCOPED_SIGNALS { ", signals" } else { "" };
    Ok(format!(
        "Landlock {version} and seccomp confine writes, modes, owners, times{signals} and internet sockets"
    ))
}

/// The version of Landlock, or why there can be no sandbox. The `landlock` crate tells this only
/// after it has restricted a thread, which is too late for a preview.
#[cfg(target_os = "linux")]
pub fn support() -> Result<u32, Unsupported> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag and a null attribute, the call reads no memory and creates nothing.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION)
    };
    // SAFETY: this request takes no argument and changes nothing.
    let has_seccomp = || unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0;
    match u32::try_from(version) {
        Err(_) => Err(Unsupported::NoLandlock),
        Ok(..3) => Err(Unsupported::OldLandlock),
        Ok(_) if !has_seccomp() => Err(Unsupported::NoSeccomp),
        Ok(version) => Ok(version),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn support() -> Result<u32, Unsupported> {
    Err(Unsupported::NotLinux)
}
