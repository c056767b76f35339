//! A list of effects as rows, for a preview or an undo.

use anstyle::Style;

use super::difference;
use crate::disk::ChangeKind;
use crate::registry::Site;
use crate::text::{count, size};
use crate::ui::console::print::Sheet;
use crate::validate::Effect;

/// How many of each kind of effect are listed before the rest are counted.
pub const FEW: usize = 4;

/// Up to `limit` rows for each kind of effect, under the label that `label` gives it.
pub fn list(
    sheet: &mut Sheet,
    effects: impl IntoIterator<Item = Effect>,
    site: &Site,
    limit: usize,
    label: fn(&Effect) -> (Style, &'static str),
) {
    let mut effects = effects.into_iter().peekable();
    while let Some((kind, (style, mut label))) = effects.peek().map(|first| (first.kind, label(first))) {
        let mut group = std::iter::from_fn(|| effects.next_if(|effect| effect.kind == kind));
        for effect in group.by_ref().take(limit) {
            show(sheet, style, std::mem::take(&mut label), &effect, site, limit);
        }
        let Some(next) = group.next() else { continue };
        let (rest, bytes) =
            group.fold((1, next.bytes), |(rest, bytes), it| (rest + 1, it.bytes.saturating_add(bytes)));
        let weight = if bytes == 0 || !weighs(kind) { String::new() } else { format!(" ({})", size(bytes)) };
        // "and 1 more" would take the line that the effect itself needs.
        if rest == 1 {
            show(sheet, style, "", &next, site, limit);
        } else {
            sheet.row(style, "", format_args!("and {rest} more{weight}"));
        }
    }
}

fn show(sheet: &mut Sheet, style: Style, label: &str, effect: &Effect, site: &Site, limit: usize) {
    match (&effect.from, effect.rewrite.as_ref().and_then(|recipe| recipe.0.revision())) {
        (Some(from), _) if effect.is_renamed() => {
            sheet.marked(style, label, &difference::of_names(&site.name(from), &site.name(&effect.path)));
        }
        (_, Some(revision)) => {
            sheet.row(style, label, format_args!("{} ({})", site.name(&effect.path), revision.summary));
            difference::of_texts(sheet, &revision, limit);
        }
        _ => _ = sheet.row(style, label, describe(effect, site)),
    }
    sheet.spill();
}

/// Whether `list` may leave something out.
pub fn are_many(effects: impl Iterator<Item = Effect>) -> bool {
    let mut counts = [0; ChangeKind::ALL.len()];
    effects.into_iter().any(|effect| {
        counts[effect.kind as usize] += 1;
        counts[effect.kind as usize] > FEW + 1 || effect.rewrite.is_some()
    })
}

fn weighs(kind: ChangeKind) -> bool {
    matches!(kind, ChangeKind::Overwrite | ChangeKind::Remove | ChangeKind::Create | ChangeKind::Move)
}

fn describe(effect: &Effect, site: &Site) -> String {
    let name = site.name(&effect.path);
    let mut details = Vec::new();
    match (effect.files, effect.folders, effect.modes) {
        (files, folders, _) if files + folders > 1 => {
            details.extend((files > 0).then(|| count(files, "file")));
            details.extend((folders > 0).then(|| count(folders, "folder")));
        }
        (.., (Some(old), Some(new))) => details.push(format!("{old:03o} to {new:03o}")),
        (.., (None, Some(new))) => details.push(format!("to {new:03o}")),
        (_, 1, _) => details.push("folder".into()),
        _ => {}
    }
    details.extend((weighs(effect.kind) && effect.bytes > 0).then(|| size(effect.bytes)));
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    match (&effect.from, &effect.source) {
        (Some(from), _) if effect.is_trashed => format!("{}{details}", site.name(from)),
        (Some(from), _) => format!("{} to {name}{details}", site.name(from)),
        (None, Some(source)) => format!("{name} from {}{details}", site.name(source)),
        (None, None) => format!("{name}{details}"),
    }
}
