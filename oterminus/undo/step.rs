//! One step of an undo, and how a list of them reads in a preview.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::validate::disk::{State, Type};
use crate::validate::{Effect, Kind};

/// In the order that they are taken. Each can be taken twice, so a cut-off undo can be finished.
#[derive(PartialEq)]
pub enum Step {
    /// Widens a mode that would keep us out. A later step narrows it.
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
    Reset(PathBuf, State, Kind),
    /// The same for a folder, as the end of the other steps.
    Finish(PathBuf, State),
    /// Gives a folder its time back, as nothing else has changed it.
    Retime(PathBuf, (i64, i64)),
}

impl Step {
    /// The entries that it writes, for the policy to check.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::MoveBack { from, to } => vec![from, to],
            Self::Open(path, _) | Self::Reset(path, ..) | Self::Finish(path, _) => vec![path],
            Self::SetAside { path, .. } | Self::Delete { path, .. } | Self::Restore { path, .. } => {
                vec![path]
            }
            Self::Retime(..) => Vec::new(),
        }
    }

    pub(super) fn restored(&self) -> Option<&State> {
        if let Self::Restore { before, .. } = self { Some(before) } else { None }
    }

    pub(super) fn phase(&self) -> u8 {
        match self {
            Self::Open(..) => 0,
            Self::MoveBack { .. } => 1,
            Self::SetAside { .. } => 2,
            Self::Delete { .. } => 3,
            Self::Restore { .. } => 4,
            Self::Reset(..) | Self::Finish(..) | Self::Retime(..) => 5,
        }
    }

    /// Whether it must reach what a folder holds before the folder.
    pub(super) fn goes_upwards(&self) -> bool {
        matches!(self, Self::Delete { .. } | Self::Reset(..) | Self::Finish(..) | Self::Retime(..))
    }
}

/// What is brought back counts as created or, if something is in its place, as overwritten.
pub fn summary(steps: &[Step]) -> Vec<Effect<'_>> {
    let mut effects: Vec<Effect> = steps.iter().filter_map(effect).collect();
    let replaced: HashSet<&Path> =
        effects.iter().filter(|it| it.kind == Kind::Overwrite).map(|it| it.path).collect();
    effects.retain(|effect| effect.kind != Kind::Remove || !replaced.contains(effect.path));
    effects.sort_by_key(|effect| (effect.kind, effect.path));
    Effect::fold(effects)
}

fn effect(step: &Step) -> Option<Effect<'_>> {
    let (kind, path, state) = match step {
        Step::MoveBack { from, to } => {
            return Some(Effect { from: Some(from), ..Effect::new(Kind::Move, to, false, 0) });
        }
        Step::Delete { path, state } => (Kind::Remove, path, state),
        Step::Restore { path, before, over: true, .. } => (Kind::Overwrite, path, before),
        Step::Restore { path, before, .. } => (Kind::Create, path, before),
        Step::Reset(path, state, kind) => (*kind, path, state),
        Step::Open(..) | Step::SetAside { .. } | Step::Finish(..) | Step::Retime(..) => return None,
    };
    Some(Effect::new(kind, path, state.is_folder(), state.size))
}
