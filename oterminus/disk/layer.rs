//! The layers of an overlay, which is the file system of most containers.

use std::path::Path;

/// Whether a folder may have a part in an overlay's lower layer. Such a one cannot be renamed, so
/// to move it is to copy it.
#[cfg(target_os = "linux")]
pub fn may_be_lower(folder: &Path) -> bool {
    const OVERLAY: rustix::fs::FsWord = libc::OVERLAYFS_SUPER_MAGIC as _;
    let is_overlay = rustix::fs::statfs(folder).is_ok_and(|it| it.f_type == OVERLAY);
    is_overlay && !Handle::of(folder).is_some_and(|handle| handle.is_upper())
}

#[cfg(not(target_os = "linux"))]
pub fn may_be_lower(_: &Path) -> bool {
    false
}

/// A `struct file_handle` that holds the kernel's `struct ovl_fh`. Nothing else tells the layer
/// without a write, and since overlays keep these on disk, the layout is fixed.
#[cfg(target_os = "linux")]
#[repr(C)]
struct Handle {
    capacity: libc::c_uint,
    kind: libc::c_int,
    padding: [u8; 3],
    version: u8,
    magic: u8,
    length: u8,
    flags: u8,
    rest: [u8; Self::CAPACITY - 7],
}

#[cfg(target_os = "linux")]
impl Handle {
    const CAPACITY: usize = 128;
    const MAGIC: u8 = 0xfb;
    const UPPER: u8 = 1 << 2;

    /// An overlay gives none before Linux 6.6.
    fn of(path: &Path) -> Option<Self> {
        let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).ok()?;
        let mut mount: libc::c_int = 0;
        // SAFETY: all zeros are a valid handle, and the call writes no more of it than `capacity`.
        unsafe {
            let mut handle = Self { capacity: Self::CAPACITY as _, ..std::mem::zeroed() };
            let (call, flags) = (libc::SYS_name_to_handle_at, libc::AT_HANDLE_FID);
            let code = libc::syscall(call, libc::AT_FDCWD, path.as_ptr(), &mut handle, &mut mount, flags);
            (code == 0).then_some(handle)
        }
    }

    fn is_upper(&self) -> bool {
        (self.version, self.magic) == (0, Self::MAGIC) && self.flags & Self::UPPER != 0
    }
}
