//! Our own code, in a thread that is confined as a program would be. The threads that it starts
//! are confined with it, and the rest of the process stays free.

use std::thread::{self, Scope, ScopedJoinHandle};

use super::grants::Grants;
use super::kernel::SetupError;
use super::system::restrict_thread;

/// Starts the work. With no grants it is not confined.
pub fn spawn_confined<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    grants: Option<&'scope Grants>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<impl FnOnce() -> Result<T, SetupError>, SetupError> {
    let thread = thread::Builder::new().spawn_scoped(scope, move || {
        grants.map(restrict_thread).transpose()?;
        Ok(work())
    });
    let thread: ScopedJoinHandle<_> = thread.map_err(|error| SetupError(error.into()))?;
    Ok(move || thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// Does the work, and waits for it.
pub fn confined<T: Send>(grants: Option<&Grants>, work: impl FnOnce() -> T + Send) -> Result<T, SetupError> {
    if grants.is_none() {
        return Ok(work());
    }
    thread::scope(|scope| spawn_confined(scope, grants, work)?())
}
