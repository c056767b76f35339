//! Changes, folded into the few lines that a person reads.

use std::collections::HashMap;
use std::iter::Peekable;
use std::path::PathBuf;

use serde::Serialize;

use super::effects::Effects;
use crate::disk::{Certainty, Change, ChangeKind, Manner, Recipe, Spot};

/// A change to one path, with all of the same kind below it.
pub struct Effect {
    pub kind: ChangeKind,
    pub path: PathBuf,
    pub from: Option<PathBuf>,
    /// What it is a copy of, or is made from.
    pub source: Option<PathBuf>,
    pub is_trashed: bool,
    /// What rewrites a file in place.
    pub rewrite: Option<Recipe>,
    /// The old mode and the new, where they are known.
    pub modes: (Option<u32>, Option<u32>),
    pub files: usize,
    pub folders: usize,
    /// What is lost if this removes or overwrites, and else what is written.
    pub bytes: u64,
}

/// An effect as JSON gives it. Scripts rely on these fields.
#[derive(Serialize)]
pub struct Affected {
    kind: &'static str,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    files: usize,
    folders: usize,
    bytes: u64,
}

impl From<Effect> for Affected {
    fn from(effect: Effect) -> Self {
        Self {
            kind: effect.kind.as_str(),
            path: effect.path.to_string_lossy().into(),
            from: effect.from.map(|from| from.to_string_lossy().into()),
            files: effect.files,
            folders: effect.folders,
            bytes: effect.bytes,
        }
    }
}

impl Effect {
    pub fn new(kind: ChangeKind, path: PathBuf, is_folder: bool, bytes: u64) -> Self {
        let (files, folders) = (usize::from(!is_folder), usize::from(is_folder));
        Self {
            kind,
            path,
            from: None,
            source: None,
            is_trashed: false,
            rewrite: None,
            modes: (None, None),
            files,
            folders,
            bytes,
        }
    }

    /// `aside` has the first name of each entry that moves by way of a passing one.
    fn of(change: &Change, aside: &HashMap<&Spot, &Spot>) -> Self {
        let lost = change.before.as_ref().filter(|_| change.kind == ChangeKind::Overwrite);
        let bytes = lost.map_or(change.bytes, |before| before.size);
        let old = change.before.as_ref().filter(|it| it.certainty != Certainty::Guessed).map(|it| it.mode);
        let is_mode = change.kind == ChangeKind::Mode;
        let is_ours = matches!(change.manner, Manner::Exact | Manner::Displace) && change.from().is_none();
        Self {
            from: change.from().map(|from| aside.get(from).unwrap_or(&from).path()),
            rewrite: change.recipe.clone().filter(|_| change.manner == Manner::InPlace),
            source: change.source.as_ref().filter(|_| is_ours).map(|source| source.path()),
            is_trashed: change.manner == Manner::Trash,
            modes: if is_mode { (old, change.mode.map(u32::from)) } else { (None, None) },
            ..Self::new(change.kind, change.spot.path(), change.is_folder(), bytes)
        }
    }

    /// Each folder takes in what follows it and lies below it, if that adds nothing to be shown.
    pub fn fold(effects: impl IntoIterator<Item = Self>) -> impl Iterator<Item = Self> {
        let mut effects: Peekable<_> = effects.into_iter().peekable();
        std::iter::from_fn(move || {
            let mut top = effects.next()?;
            while let Some(effect) = effects.next_if(|it| top.takes_in(it)) {
                top.files += effect.files;
                top.folders += effect.folders;
                top.bytes = top.bytes.saturating_add(effect.bytes);
            }
            Some(top)
        })
    }

    /// Whether it is a move within one folder.
    pub fn is_renamed(&self) -> bool {
        self.from.as_ref().is_some_and(|from| from.parent() == self.path.parent())
    }

    fn takes_in(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.from.is_none()
            && self.source.is_some() == other.source.is_some()
            && other.path.starts_with(&self.path)
    }
}

impl Effects {
    /// What goes into the files that are written, besides each one's source.
    pub fn inputs(&self) -> impl Iterator<Item = Effect> {
        let inputs =
            self.changes.iter().filter_map(|change| change.recipe.as_ref()).flat_map(|it| it.0.inputs());
        Effect::fold(
            inputs.map(|it| {
                Effect::new(ChangeKind::Create, it.spot.path(), it.state.is_folder(), it.state.size)
            }),
        )
    }

    /// What destroys comes first. The lines are made as they are asked for.
    pub fn summary(&self) -> impl Iterator<Item = Effect> {
        ChangeKind::ALL.into_iter().flat_map(|kind| {
            let changes = self.changes.iter().filter(move |change| change.kind == kind && !change.implied);
            let aside = self.changes.iter().filter(|it| it.kind == kind && it.manner == Manner::Aside);
            let aside: HashMap<&Spot, &Spot> = aside.map(|it| (&it.spot, it.subject())).collect();
            Effect::fold(changes.map(move |change| Effect::of(change, &aside)))
        })
    }
}
