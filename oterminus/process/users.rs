//! Users' names.

use std::ffi::CStr;
use std::mem::MaybeUninit;

/// Its number, if it has no name.
pub fn name(user: u32) -> String {
    let (mut entry, mut found) = (MaybeUninit::<libc::passwd>::uninit(), std::ptr::null_mut());
    let mut buffer = vec![0; 16 << 10];
    // SAFETY: the call writes only to these three. If it sets `found`, that points at `entry`, whose name
    // is a string in `buffer`.
    let name = unsafe {
        libc::getpwuid_r(user, entry.as_mut_ptr(), buffer.as_mut_ptr(), buffer.len(), &mut found);
        found.as_ref().map(|entry| CStr::from_ptr(entry.pw_name))
    };
    name.map_or_else(|| user.to_string(), |name| name.to_string_lossy().into())
}
