//! A forecast as the rows of a preview.

use super::effects::FEW;
use crate::forecast::{Forecast, Row, Tone};
use crate::git::Rollback;
use crate::ui::console::print::{BAD, DIM, Sheet, WARN};

/// Up to `limit` items of each row.
pub fn list(sheet: &mut Sheet, forecast: &Forecast, limit: usize) {
    let limit = if is_whole(forecast) { usize::MAX } else { limit };
    for Row { label, tone, items } in &forecast.rows {
        let style = match tone {
            Tone::Fact => DIM,
            Tone::Change => WARN,
            Tone::Loss => BAD,
        };
        // "and 1 more" would take the line that the item itself needs.
        let shown = if items.len().saturating_sub(limit) > 1 { limit } else { items.len() };
        let mut label = *label;
        for item in &items[..shown] {
            sheet.row(style, std::mem::take(&mut label), item).spill();
        }
        if shown < items.len() {
            sheet.row(style, "", format_args!("and {} more", items.len() - shown));
        }
    }
}

/// Whether a short preview would leave any out.
pub fn is_long(forecast: &Forecast) -> bool {
    !is_whole(forecast) && forecast.rows.iter().any(|row| row.items.len() > FEW + 1)
}

/// Nothing brings a process back, so each is shown.
fn is_whole(forecast: &Forecast) -> bool {
    forecast.stop().is_some()
}

/// What an undo does to a repository. `published` are the remote branches that have a commit which it takes back.
pub fn rollback(sheet: &mut Sheet, rollback: &Rollback, published: &[String]) {
    for (label, line) in rollback.describe() {
        sheet.row(WARN, label, line);
    }
    if let Some(remote) = published.first() {
        sheet.row(WARN, "Warning", format_args!("{remote} has the commit that is taken back, and keeps it."));
    }
}
