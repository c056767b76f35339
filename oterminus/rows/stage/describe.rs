//! A row for each column: its heading, what it holds, and how many of its cells are filled.

use csv::ByteRecord;

use super::{Held, Shape, Table};
use crate::rows::cell::{Census, Kind};
use crate::rows::error::Result;
use crate::rows::heading::{Column, Heading, words};
use crate::rows::read::Row;
use crate::text;

pub fn apply(mut table: Table) -> Result<Table> {
    let (mut row, mut count) = (table.blank.clone(), 0);
    let mut censuses = vec![Census::default(); table.heading.columns.len()];
    while table.stream.read(&mut row)? {
        table
            .heading
            .columns
            .iter()
            .zip(&mut censuses)
            .for_each(|(column, census)| census.add(row.cell(column)));
        count += 1;
    }
    let rows = table.heading.columns.into_iter().zip(censuses).map(move |(Column { name, .. }, census)| {
        let cells =
            ByteRecord::from(vec![&name, census.kind(&words(&name)).name(), &census.filled.to_string()]);
        Row { cells, origin: row.origin.clone() }
    });
    let names = [("column", Kind::Text), ("type", Kind::Text), ("filled", Kind::Number)];
    let columns =
        names.into_iter().enumerate().map(|(at, (name, kind))| Column::computed(name, kind, at)).collect();
    Ok(Table {
        heading: Heading { columns, verbatim: None },
        is_headed: true,
        shape: Shape::Chosen,
        stream: Held::after(&*table.stream, rows, [format!("{}.", text::count(count, "row"))]),
        ..table
    })
}
