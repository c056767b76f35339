//! One action of an undo, and how a list of them reads in a preview.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use crate::builtin::Trash;
use crate::disk::ChangeKind;
use crate::disk::{State, Type};
use crate::validate::Effect;

/// In the order that they are taken. Each can be taken twice, so a cut-off undo can be finished.
#[derive(PartialEq)]
pub enum Repair {
    /// Widens a mode that would keep us out. A later repair narrows it.
    Open(PathBuf, u32),
    MoveBack {
        from: PathBuf,
        to: PathBuf,
    },
    /// Keeps what may be later work. `stays` says that the file is then written in place.
    SetAside {
        path: PathBuf,
        kind: Type,
        stays: bool,
    },
    Delete {
        path: PathBuf,
        state: State,
    },
    /// Brings back the node with this number. `over` says that the run's version is in its way.
    Restore {
        path: PathBuf,
        number: usize,
        before: State,
        over: bool,
        in_place: bool,
    },
    /// Gives back the mode, owner or time that the run set.
    Reset(PathBuf, State, ChangeKind),
    /// The same for a folder, as the end of the other repairs.
    Finish(PathBuf, State),
    /// Gives back extended attributes. `left` are those that the run left on an entry that stays.
    /// With none, it has been made anew, and is to have the old ones alone.
    Reattribute {
        path: PathBuf,
        before: Attributes,
        left: Option<Attributes>,
    },
    /// Gives a folder its time back, as nothing else has changed it.
    Retime(PathBuf, (i64, i64)),
}

impl Repair {
    /// The entries that it writes, for the policy to check.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::MoveBack { from, to } => vec![from, to],
            Self::Open(path, _) | Self::Reset(path, ..) | Self::Finish(path, _) => vec![path],
            Self::SetAside { path, .. }
            | Self::Delete { path, .. }
            | Self::Restore { path, .. }
            | Self::Reattribute { path, .. } => vec![path],
            Self::Retime(..) => Vec::new(),
        }
    }

    pub(super) fn weight(&self) -> usize {
        crate::watch::weight(if let Self::Restore { before, .. } = self { before.size } else { 0 })
    }

    pub(super) fn phase(&self) -> u8 {
        match self {
            Self::Open(..) => 0,
            Self::MoveBack { .. } => 1,
            Self::SetAside { .. } => 2,
            Self::Delete { .. } => 3,
            Self::Restore { .. } => 4,
            Self::Reset(..) | Self::Finish(..) | Self::Reattribute { .. } | Self::Retime(..) => 5,
        }
    }

    /// Whether it must reach what a folder holds before the folder.
    pub(super) fn goes_upwards(&self) -> bool {
        !matches!(self, Self::Open(..) | Self::MoveBack { .. } | Self::SetAside { .. } | Self::Restore { .. })
    }
}

/// What is brought back counts as created or, if something is in its place, as overwritten.
pub fn summary(repairs: &[Repair], trash: &Trash) -> Vec<Effect> {
    let mut effects: Vec<Effect> = repairs.iter().filter_map(effect).collect();
    let replaced: HashSet<PathBuf> =
        effects.iter().filter(|it| it.kind == ChangeKind::Overwrite).map(|it| it.path.clone()).collect();
    // What leaves the trash is shown where it arrives.
    let is_shown = |path: &PathBuf| !replaced.contains(path) && !Trash::holds(path, trash);
    effects.retain(|effect| effect.kind != ChangeKind::Remove || is_shown(&effect.path));
    for effect in
        effects.iter_mut().filter(|it| it.from.as_ref().is_some_and(|from| Trash::holds(from, trash)))
    {
        (effect.kind, effect.from) = (ChangeKind::Create, None);
    }
    effects.sort_by(|one, other| (one.kind, &one.path).cmp(&(other.kind, &other.path)));
    Effect::fold(effects).collect()
}

fn effect(repair: &Repair) -> Option<Effect> {
    let (kind, path, state) = match repair {
        Repair::MoveBack { from, to } => {
            return Some(Effect {
                from: Some(from.clone()),
                ..Effect::new(ChangeKind::Move, to.clone(), false, 0)
            });
        }
        Repair::Delete { path, state } => (ChangeKind::Remove, path, state),
        Repair::Restore { path, before, over: true, .. } => (ChangeKind::Overwrite, path, before),
        Repair::Restore { path, before, .. } => (ChangeKind::Create, path, before),
        Repair::Reset(path, state, kind) => (*kind, path, state),
        Repair::Open(..)
        | Repair::SetAside { .. }
        | Repair::Finish(..)
        | Repair::Reattribute { .. }
        | Repair::Retime(..) => return None,
    };
    let modes = (None, (kind == ChangeKind::Mode).then_some(state.mode));
    Some(Effect { modes, ..Effect::new(kind, path.clone(), state.is_folder(), state.size) })
}
