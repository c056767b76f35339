//! Takes the first rows, the last, or each different one once.

use std::collections::{HashSet, VecDeque};

use super::{Budget, Held, Table, kept, push_key, weight};
use crate::rows::error::Result;
use crate::rows::heading::Column;
use crate::rows::read::{Row, Stream};

pub fn first(count: usize, table: Table) -> Table {
    Table { stream: Box::new(First { source: table.stream, left: count }), ..table }
}

struct First {
    source: Box<dyn Stream>,
    left: usize,
}

impl Stream for First {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(false) };
        self.left = left;
        self.source.read(row)
    }

    fn notes(&self, notes: &mut Vec<String>) {
        self.source.notes(notes);
    }
}

pub fn last(count: usize, mut table: Table) -> Result<Table> {
    let (mut rows, mut row, mut budget) = (VecDeque::new(), table.blank.clone(), Budget::default());
    while table.stream.read(&mut row)? {
        budget.spend(weight(&row))?;
        rows.push_back(kept(&row));
        if rows.len() > count
            && let Some(dropped) = rows.pop_front()
        {
            budget.refund(weight(&dropped));
        }
    }
    Ok(Table { stream: Held::after(&*table.stream, rows.into_iter(), None), ..table })
}

/// A row whose chosen cells are all empty is no value, and is left out.
pub fn distinct(table: Table) -> Table {
    let (columns, (seen, key, budget)) = (table.heading.columns.clone(), Default::default());
    Table { stream: Box::new(Distinct { source: table.stream, columns, seen, key, budget }), ..table }
}

struct Distinct {
    source: Box<dyn Stream>,
    columns: Vec<Column>,
    seen: HashSet<Box<[u8]>>,
    key: Vec<u8>,
    budget: Budget,
}

impl Stream for Distinct {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while self.source.read(row)? {
            self.key.clear();
            self.columns.iter().for_each(|column| push_key(&mut self.key, row.cell(column)));
            if !self.seen.contains(&self.key[..])
                && self.columns.iter().any(|column| !row.cell(column).is_empty())
            {
                self.budget.spend(self.key.len())?;
                return Ok(self.seen.insert(self.key[..].into()));
            }
        }
        Ok(false)
    }

    fn notes(&self, notes: &mut Vec<String>) {
        self.source.notes(notes);
    }
}
