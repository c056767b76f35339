use super::*;

#[derive(Pack)]
#[pack(id = "filesystem")]
pub struct Filesystem;

/// Look at local files and folders, and what is known about them.
#[derive(Capability)]
#[capability(id = "filesystem_inspection", label = "Filesystem inspection", pack = Filesystem)]
pub struct FilesystemInspection;

/// Make, copy, move and link files and folders, and set their modes.
#[derive(Capability)]
#[capability(id = "filesystem_mutation", label = "Filesystem mutation", pack = Filesystem)]
pub struct FilesystemMutation;
