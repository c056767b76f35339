//! One entry that changes. A list of these feeds the bounds check, the preview, the sandbox and the
//! undo journal, whether a program or our own applier carries it out.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::spot::{Found, Spot};
use super::state::{Certainty, State, Type};
use crate::watch::Meter;

/// What happens to an entry. What destroys comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Overwrite,
    Remove,
    Move,
    Create,
    Mode,
    Owner,
    Touch,
}

impl ChangeKind {
    pub const ALL: [Self; 7] =
        [Self::Overwrite, Self::Remove, Self::Move, Self::Create, Self::Mode, Self::Owner, Self::Touch];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Overwrite => "overwrite",
            Self::Remove => "remove",
            Self::Move => "move",
            Self::Create => "create",
            Self::Mode => "mode",
            Self::Owner => "owner",
            Self::Touch => "touch",
        }
    }
}

/// How it happens, which decides what the sandbox grants and how the journal keeps what is lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// A program does it in the plain way.
    Plain,
    /// The file is written into and never replaced, so its folder is not needed.
    InPlace,
    /// It is a new link, and nothing is written.
    Link,
    /// The program writes under a temporary name, or refuses a file that has a second name.
    Roundabout,
    /// What is there is unlinked whole, and never written into.
    Displace,
    /// Our applier does it, and fails rather than touch what is in its way.
    Exact,
    /// An exact move into the trash, with the record that goes beside it.
    Trash,
    /// An exact move to a passing name, so that another entry can take the old one.
    Aside,
    /// A removal from the trash.
    Purge,
}

/// Makes the bytes of a new file. It runs in the applier, under the sandbox.
pub trait Content: Send + Sync {
    /// `source` is the file that the change names as its source, if any. A file that is rewritten is
    /// handed over as it is, and open for reading too.
    fn write(&self, source: Option<&Path>, file: &mut File, meter: &Meter) -> io::Result<()>;

    /// The other entries that go into it, for the preview.
    fn inputs(&self) -> &[Found] {
        &[]
    }

    /// What a new link leads to.
    fn link_target(&self) -> Option<&Path> {
        None
    }

    /// The time that it is given, in seconds since 1970.
    fn modified(&self) -> Option<i64> {
        None
    }

    /// How it alters a file's text, for the preview.
    fn revision(&self) -> Option<Revision> {
        None
    }
}

/// A text before and after.
pub struct Revision {
    /// Such as "3 matches".
    pub summary: String,
    pub old: String,
    pub new: String,
}

/// A shared `Content`, behind a thin pointer.
#[derive(Clone)]
pub struct Recipe(pub Arc<Box<dyn Content>>);

impl Recipe {
    pub fn new(content: impl Content + 'static) -> Self {
        Self(Arc::new(Box::new(content)))
    }
}

/// One entry that changes.
pub struct Change {
    pub kind: ChangeKind,
    pub manner: Manner,
    pub spot: Spot,
    /// What is moved, copied or converted to here.
    pub source: Option<Spot>,
    /// What is at `spot` now; for a move, at `source`.
    pub before: Option<State>,
    /// What is there afterwards, or else what is lost.
    pub entry: Type,
    /// What is written there, or else what is there.
    pub bytes: u64,
    /// The mode that it is given, where that is known.
    pub mode: Option<u16>,
    /// With none, a source is copied.
    pub recipe: Option<Recipe>,
    /// It is part of another change, and so has no line in the preview.
    pub implied: bool,
    /// A move between mounts. The implied changes that follow it do the work.
    pub crosses: bool,
    /// It is such a move's copy, and not a new file.
    pub keeps_owner: bool,
    /// It builds on the changes before it, so the journal closes those first.
    pub waits: bool,
    /// The entry goes only if this other file has the same bytes at that moment.
    pub twin: Option<Arc<PathBuf>>,
}

impl Change {
    /// A change to something that is there.
    pub fn to(kind: ChangeKind, manner: Manner, spot: Spot, before: State) -> Self {
        let new = Self::create(manner, spot, before.kind, before.size);
        Self { kind, before: Some(before), ..new }
    }

    pub fn create(manner: Manner, spot: Spot, entry: Type, bytes: u64) -> Self {
        let kind = ChangeKind::Create;
        let (source, before, mode, recipe) = (None, None, None, None);
        Self {
            kind,
            manner,
            spot,
            source,
            before,
            entry,
            bytes,
            mode,
            recipe,
            implied: false,
            crosses: false,
            keeps_owner: false,
            waits: false,
            twin: None,
        }
    }

    pub fn implied(self) -> Self {
        Self { implied: true, ..self }
    }

    pub fn is_folder(&self) -> bool {
        self.entry == Type::Folder
    }

    /// For a move, where it is now.
    pub fn from(&self) -> Option<&Spot> {
        self.source.as_ref().filter(|_| self.kind == ChangeKind::Move)
    }

    /// The entries that it alters. The last is where it ends.
    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.from().into_iter().chain([&self.spot])
    }

    /// The entry that `before` describes.
    pub fn subject(&self) -> &Spot {
        self.from().unwrap_or(&self.spot)
    }

    pub fn loses(&self) -> bool {
        matches!(self.kind, ChangeKind::Overwrite | ChangeKind::Remove)
    }

    /// Whether `now` is still the entry that was previewed. What is lost must be just what was
    /// shown, while a log that is only moved may grow. An earlier step can alter an entry without
    /// naming it: a folder's time, or a mode through another of the file's names.
    pub fn expects(&self, now: Option<&State>, follows_a_step: bool) -> bool {
        let (Some(shown), Some(now)) = (&self.before, now) else {
            return self.before.is_none() && now.is_none();
        };
        let is_same = (shown.kind, shown.identity) == (now.kind, now.identity);
        let has_same_access = (shown.mode, shown.owner) == (now.mode, now.owner);
        let has_same_content = (shown.size, shown.modified) == (now.size, now.modified);
        match shown.certainty {
            Certainty::Foreseen | Certainty::Guessed => shown.kind == now.kind,
            Certainty::Seen if follows_a_step => {
                is_same && (!self.loses() || now.is_folder() || has_same_content)
            }
            Certainty::Seen => is_same && has_same_access && (!self.loses() || has_same_content),
        }
    }
}
