//! Counts, sums, averages and extremes, of all the rows or of each group.

use std::collections::HashSet;
use std::io::Write;
use std::rc::Rc;

use csv::ByteRecord;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::values::{Key, Values};
use super::{Budget, Held, Shape, Table, key_cells, push_key};
use crate::rows::cell::{self, Kind, Number, Unit};
use crate::rows::error::{Result, quoted};
use crate::rows::heading::{Column, Heading};
use crate::rows::read::{Origin, Row};

/// What reduces a column's cells to one result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Function {
    Sum,
    Mean,
    Min,
    Max,
    /// How many different values there are.
    Distinct,
}

/// One result for each group: its number of rows, or a function of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Measure {
    Count,
    Of(Function, String),
}

impl Measure {
    /// The heading of its column.
    pub fn name(&self) -> String {
        let Self::Of(function, column) = self else { return "count".into() };
        format!("{}_{column}", ["sum", "mean", "min", "max", "distinct"][*function as usize])
    }
}

/// What the rows of one group have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grouping {
    Column(String),
    /// With the column of dates, if there are several.
    Period(Unit, Option<String>),
}

/// Gives a row of measures for each group. With no grouping, all the rows are one group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub groupings: Vec<Grouping>,
    pub measures: Vec<Measure>,
}

/// What one measure has of one group so far.
#[derive(Default)]
struct Tally {
    count: u64,
    sum: Option<Number>,
    /// The least or the greatest, and its cell.
    extreme: Option<Box<(Key, Vec<u8>)>>,
}

/// One measure at work. A count reads no column.
struct Gauge {
    reads: Option<(Function, Values)>,
    /// For each group.
    tallies: Vec<Tally>,
    /// Each different value, with the index of its group.
    seen: HashSet<(usize, Box<[u8]>)>,
}

impl Gauge {
    fn add(&mut self, group: usize, row: &Row, budget: &mut Budget) -> Result<()> {
        let tally = &mut self.tallies[group];
        match &mut self.reads {
            None => tally.count += 1,
            Some((Function::Sum | Function::Mean, values)) => {
                if let Some(number) = values.number(row)? {
                    (tally.sum, tally.count) =
                        (Some(tally.sum.map_or(number, |sum| sum.plus(number))), tally.count + 1);
                }
            }
            Some((Function::Distinct, values)) => {
                let cell = row.cell(&values.column);
                if !cell.is_empty() && self.seen.insert((group, cell.into())) {
                    tally.count += 1;
                    budget.spend(cell.len())?;
                }
            }
            Some((function, values)) => {
                let Some(key) = values.key(row)? else { return Ok(()) };
                let beats =
                    |(best, _): &(Key, _)| if *function == Function::Min { key < *best } else { key > *best };
                if tally.extreme.as_deref().is_none_or(beats) {
                    let cell = row.cell(&values.column);
                    budget.refund(tally.extreme.as_ref().map_or(0, |extreme| 2 * extreme.1.len()));
                    budget.spend(2 * cell.len())?;
                    tally.extreme = Some(Box::new((key, cell.into())));
                }
            }
        }
        Ok(())
    }

    /// It is empty if the group has no value to give.
    fn result(&self, group: usize) -> Vec<u8> {
        let Tally { count, sum, extreme } = &self.tallies[group];
        let written = |number: Option<Number>| number.map(|it| it.to_string().into()).unwrap_or_default();
        match (self.reads.as_ref().map(|(function, _)| function), extreme.as_deref()) {
            (None | Some(Function::Distinct), _) => count.to_string().into(),
            (Some(Function::Sum), _) => written(sum.or(Some(Number::ZERO))),
            (Some(Function::Mean), _) => written(sum.and_then(|sum| sum.shared_by(*count))),
            (_, Some((Key::Number(number), _))) => written(Some(*number)),
            (_, Some((Key::Time(time), cell))) if !cell.contains(&b':') && cell::epoch(cell).is_none() => {
                time.date().to_string().into()
            }
            (_, Some((Key::Time(time), _))) => time.strftime("%F %T").to_string().into(),
            (_, extreme) => extreme.map(|(_, cell)| cell.clone()).unwrap_or_default(),
        }
    }

    fn column(&self, at: usize) -> Column {
        let Some((function, Values { column, .. })) = &self.reads else {
            return Column::computed(Measure::Count.name(), Kind::Number, at);
        };
        let kind = if matches!(function, Function::Min | Function::Max) { column.kind } else { Kind::Number };
        Column::computed(Measure::Of(*function, column.name.clone()).name(), kind, at)
    }
}

/// One grouping at work.
struct Grouper {
    values: Values,
    unit: Option<Unit>,
    label: Vec<u8>,
}

impl Grouper {
    fn new(grouping: &Grouping, heading: &Heading) -> Result<Self> {
        let (column, unit) = match grouping {
            Grouping::Column(name) => (heading.find(name)?, None),
            Grouping::Period(unit, name) => {
                (name.as_ref().map_or_else(|| heading.dates(), |name| heading.find(name))?, Some(*unit))
            }
        };
        Ok(Self { values: Values::new(column), unit, label: Vec::new() })
    }

    fn label<'a>(&'a mut self, row: &'a Row) -> Result<&'a [u8]> {
        let Some(unit) = self.unit else { return Ok(row.cell(&self.values.column)) };
        self.label.clear();
        if let Some(stamp) = self.values.stamp(row)? {
            write!(self.label, "{}", unit.label(stamp.clock))?;
        }
        Ok(&self.label)
    }

    fn column(&self, at: usize) -> Column {
        self.unit.map_or_else(
            || Column { at, ..self.values.column.clone() },
            |unit| Column::computed(unit.name(), Kind::Text, at),
        )
    }
}

/// The groups in the order that they were met, each with the file that it was first met in.
type Groups = IndexMap<Box<[u8]>, Rc<Origin>, foldhash::fast::RandomState>;

pub fn apply(summary: &Summary, mut table: Table) -> Result<Table> {
    let heading = &table.heading;
    let gauge = |measure: &Measure| {
        let reads = match measure {
            Measure::Count => None,
            Measure::Of(function, name) => Some((*function, Values::new(heading.find(name)?))),
        };
        Ok(Gauge { reads, tallies: Vec::new(), seen: HashSet::new() })
    };
    let mut gauges = summary.measures.iter().map(gauge).collect::<Result<Vec<_>>>()?;
    let mut groupers =
        summary.groupings.iter().map(|it| Grouper::new(it, heading)).collect::<Result<Vec<_>>>()?;
    let (mut groups, mut budget, mut key, mut row) =
        (Groups::default(), Budget::default(), Vec::new(), table.blank.clone());
    let add_group = |groups: &mut Groups, gauges: &mut [Gauge], key: &[u8], row: &Row| {
        gauges.iter_mut().for_each(|gauge| gauge.tallies.push(Tally::default()));
        groups.insert_full(key.into(), Rc::clone(&row.origin)).0
    };
    if groupers.is_empty() {
        add_group(&mut groups, &mut gauges, &key, &row);
    }
    while table.stream.read(&mut row)? {
        key.clear();
        for grouper in &mut groupers {
            push_key(&mut key, grouper.label(&row)?);
        }
        let group = match groups.get_index_of(&key[..]) {
            Some(group) => group,
            None => {
                budget.spend(key.len() + (gauges.len() + 1) * Budget::OVERHEAD)?;
                add_group(&mut groups, &mut gauges, &key, &row)
            }
        };
        gauges.iter_mut().try_for_each(|gauge| gauge.add(group, &row, &mut budget))?;
    }

    let measured = || gauges.iter().filter_map(|gauge| gauge.reads.as_ref()).map(|(_, values)| values);
    measured().chain(groupers.iter().map(|it| &it.values)).try_for_each(Values::check)?;
    let ungrouped = groupers.iter().filter_map(|it| it.values.unreadable("Put in a group with no name"));
    let notes: Vec<_> =
        measured().flat_map(Values::notes).chain(ungrouped).chain(near_twins(&groups)).collect();
    let keys = groupers.iter().enumerate().map(|(at, grouper)| grouper.column(at));
    let columns = keys.chain((groupers.len()..).zip(&gauges).map(|(at, gauge)| gauge.column(at))).collect();
    let counted = gauges.iter().position(|gauge| gauge.reads.is_none()).map(|at| groupers.len() + at);
    let rows = groups.into_iter().enumerate().map(move |(group, (key, origin))| {
        let mut cells: ByteRecord = key_cells(&key).collect();
        cells.extend(gauges.iter().map(|gauge| gauge.result(group)));
        Row { cells, origin }
    });
    Ok(Table {
        heading: Heading { columns, verbatim: None },
        is_headed: true,
        shape: if groupers.is_empty() { Shape::Totals } else { Shape::Groups(counted) },
        stream: Held::after(&*table.stream, rows, notes),
        ..table
    })
}

/// A word about groups that a person may have meant to be one.
fn near_twins(groups: &Groups) -> Option<String> {
    const COMPARED: usize = 10_000;
    let mut seen = HashSet::new();
    let folded = |key: &[u8]| Vec::from_iter(key_cells(key).map(cell::folded));
    let twin = groups.keys().take(COMPARED).find(|key| !seen.insert(folded(key)))?;
    Some(format!(
        "Groups that differ only in case, or in how a letter is encoded, are kept apart, such as {}.",
        quoted(key_cells(twin).collect::<Vec<_>>().join(&b' '))
    ))
}
