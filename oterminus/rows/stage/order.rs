//! Sorts rows. Equal ones keep their order, and cells with no value go last in either direction.

use std::cmp::Ordering;

use super::values::{Key, Values};
use super::{Budget, Held, Order, Table, kept, weight};
use crate::rows::error::Result;
use crate::rows::read::Row;

/// Where only the first rows are wanted, so many more are gathered before the rest are dropped.
const SLACK: usize = 256;

type Keyed = (Vec<Option<Key>>, Row);

impl Order {
    fn compare(&self, one: &[Option<Key>], other: &[Option<Key>]) -> Ordering {
        let mut orderings = one.iter().zip(other).map(|pair| match pair {
            (Some(one), Some(other)) if self.is_descending => other.cmp(one),
            (Some(one), Some(other)) => one.cmp(other),
            (one, other) => one.is_none().cmp(&other.is_none()),
        });
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Sorts, and gives the rows that are not wanted.
    fn settle(&self, rows: &mut Vec<Keyed>) -> Vec<Keyed> {
        rows.sort_by(|one, other| self.compare(&one.0, &other.0));
        let wanted = self.limit.unwrap_or(usize::MAX).min(rows.len());
        let last = rows[..wanted].last().filter(|_| self.keeps_ties);
        let ties = last.map_or(0, |last| rows[wanted..].iter().take_while(|row| row.0 == last.0).count());
        rows.split_off(wanted + ties)
    }
}

fn weigh((keys, row): &Keyed) -> usize {
    let text = |key: &Option<Key>| if let Some(Key::Text(text)) = key { text.len() } else { 0 };
    weight(row) + keys.iter().map(|key| size_of_val(key) + text(key)).sum::<usize>()
}

pub fn apply(order: &Order, mut table: Table) -> Result<Table> {
    let mut columns = order
        .columns
        .iter()
        .map(|name| table.heading.find(name).map(Values::new))
        .collect::<Result<Vec<_>>>()?;
    let (mut rows, mut row, mut budget) = (Vec::new(), table.blank.clone(), Budget::default());
    let mut room = order.limit.map_or(usize::MAX, |limit| limit.saturating_add(SLACK));
    while table.stream.read(&mut row)? {
        let keyed = (columns.iter_mut().map(|column| column.key(&row)).collect::<Result<_>>()?, kept(&row));
        budget.spend(weigh(&keyed))?;
        rows.push(keyed);
        if rows.len() > room {
            order.settle(&mut rows).iter().for_each(|dropped| budget.refund(weigh(dropped)));
            room = 2 * rows.len() + SLACK;
        }
    }
    order.settle(&mut rows);
    // A row with no value is not the highest, nor the lowest.
    rows.retain(|(keys, _)| order.limit.is_none() || keys.iter().any(Option::is_some));
    let notes = columns.iter().filter_map(|column| column.unreadable("Not ranked"));
    Ok(Table { stream: Held::after(&*table.stream, rows.into_iter().map(|(_, row)| row), notes), ..table })
}
