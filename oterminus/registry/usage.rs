//! What a command does to a path that it is given.

/// The kind of archive that a program expects to unpack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Tar,
    Zip,
}

/// What a path type declares. The validator works out a program's changes from these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Read,
    Enter,
    Write,
    MakeFolder,
    Touch,
    Mode,
    Owner,
    Remove,
    RemoveEmpty,
    Copy,
    Move,
    Link,
    Destination,
    Pack,
    Unpack(Format),
    UnpackInto,
    Compress,
    Decompress,
    Choose,
    Target,
}

impl Use {
    pub const fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::Enter | Self::Copy | Self::Link | Self::Pack | Self::Unpack(_))
    }

    /// Whether the path is gone afterwards.
    pub fn takes_away(self) -> bool {
        matches!(self, Self::Remove | Self::RemoveEmpty | Self::Move)
    }

    /// Whether the program expects the path to be there already.
    pub fn is_input(self) -> bool {
        !matches!(
            self,
            Self::Write
                | Self::MakeFolder
                | Self::Touch
                | Self::Destination
                | Self::UnpackInto
                | Self::Target
        )
    }
}
