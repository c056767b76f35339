//! What a program may still read when the home is closed to it. Landlock can only grant, so all
//! that lies beside the way to the home is listed.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const STICKY: u32 = 0o1000;
/// Beside the folder of a program that was installed under a prefix.
const LIBRARIES: [&str; 3] = ["lib", "lib64", "libexec"];

/// All but the home, and in it the programs on `PATH` with their libraries and what is `opened`.
/// `None` if the home is `/`, and so cannot be closed.
pub fn all_but(home: &Path, opened: impl Iterator<Item = PathBuf>) -> Option<Vec<PathBuf>> {
    let home = home.canonicalize().unwrap_or_else(|_| home.into());
    home.parent()?;
    let beside = home.ancestors().skip(1).filter(|folder| !is_shared(folder)).flat_map(entries);
    let inside = installations().into_iter().chain(opened).filter_map(|path| path.canonicalize().ok());
    Some(beside.chain(inside).filter(|path| !home.starts_with(path)).collect())
}

/// A folder such as `/tmp` holds nothing that a program needs, and may hold very much.
fn is_shared(folder: &Path) -> bool {
    folder.parent().is_some() && folder.metadata().is_ok_and(|it| it.permissions().mode() & STICKY != 0)
}

/// A link is left out, as it may lead into the home. Where else it leads is listed by itself.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())).map(|entry| entry.path())
}

fn installations() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let with_libraries =
        |folder: PathBuf| LIBRARIES.map(|name| folder.with_file_name(name)).into_iter().chain([folder]);
    env::split_paths(&path).filter(|folder| folder.is_absolute()).flat_map(with_libraries).collect()
}
