//! Path types. Each says what the program does to the path, and from that alone come the roots
//! check, the preview of effects, the sandbox's grants and undo.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Format, Kind, Use, Value};

/// A path that no program can mistake for an option, an operator, standard input or a URL.
fn plain(word: &OsStr, usage: Use) -> Option<PathBuf> {
    let text = word.to_string_lossy();
    if text == "-" {
        return (usage == Use::Enter).then(|| word.into());
    }
    let scheme = text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/'));
    if text.is_empty() || scheme || text.contains('\0') {
        return None;
    }
    let special = text.starts_with(['-', '+', '@']) || ["(", ")", "!", ","].contains(&&*text);
    Some(if special { Path::new(".").join(word) } else { word.into() })
}

macro_rules! paths {
    ($($(#[$doc:meta])* $name:ident = $usage:expr;)+) => {$(
        $(#[$doc])*
        pub struct $name(pub PathBuf);

        impl Value for $name {
            const KIND: Kind = Kind::Path($usage);
            const EXPECTS: &'static str = "a local path";

            fn parse(word: &OsStr) -> Option<Self> {
                plain(word, $usage).map(Self)
            }

            fn word(&self) -> OsString {
                self.0.clone().into()
            }
        }
    )+};
}

paths! {
    /// Read, or listed.
    ReadPath = Use::Read;
    /// Made the current folder. `-` is the previous one.
    EnterPath = Use::Enter;
    /// A file that is created or overwritten.
    WritePath = Use::Write;
    /// A folder that is created, with its parents under a `parents` switch.
    NewFolderPath = Use::MakeFolder;
    /// Created empty, or given the current time.
    TouchPath = Use::Touch;
    /// Given a new mode.
    ModePath = Use::Mode;
    /// Given a new owner.
    OwnerPath = Use::Owner;
    /// Removed; a folder only under a `recursive` switch.
    RemovePath = Use::Remove;
    /// A folder that is removed if it is empty.
    EmptyFolderPath = Use::RemoveEmpty;
    /// Copied to the `DestinationPath`.
    CopyPath = Use::Copy;
    /// Moved to the `DestinationPath`.
    MovePath = Use::Move;
    /// Linked to from the `DestinationPath`.
    LinkPath = Use::Link;
    /// The new name, or an existing folder to put things into.
    DestinationPath = Use::Destination;
    /// Put into an archive. It must be named, so a glob is refused.
    PackPath = Use::Pack;
    /// A tar archive that is extracted into the `UnpackPath`.
    TarPath = Use::Unpack(Format::Tar);
    /// A zip archive that is extracted into the `UnpackPath`.
    ZipPath = Use::Unpack(Format::Zip);
    /// The folder that an archive is extracted into.
    UnpackPath = Use::UnpackInto;
    /// Replaced by the same name with `.gz`.
    CompressPath = Use::Compress;
    /// Replaced by the same name without `.gz`.
    DecompressPath = Use::Decompress;
    /// Given to a built-in change, in place of a selection from a pipe.
    ChosenPath = Use::Choose;
    /// Where a built-in change puts things. Its edits say what becomes of the path.
    TargetPath = Use::Target;
}
