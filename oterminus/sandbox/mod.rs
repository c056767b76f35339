//! Has the kernel hold a program, or a thread of our own, to its grants.

mod grants;
mod kernel;
#[cfg(target_os = "linux")]
mod null;
mod readable;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod system;
mod thread;
mod trial;

pub use grants::{Grants, Rights};
pub use kernel::{Level, SetupError, Unsupported};
pub use readable::all_but;
pub use system::{can_confine_inspectors, confine, support};
pub use thread::{confined, spawn_confined};
pub use trial::trial;
