//! The rows of some files, end to end, under one heading.

use std::collections::VecDeque;
use std::rc::Rc;

use csv::ByteRecord;

use super::ahead::Ahead;
use super::input::{Dialect, Input};
use super::origin::Origin;
use super::{Format, Opened};
use crate::rows::cell::Census;
use crate::rows::error::{Error, Result};
use crate::rows::heading::{Column, Heading, words};

/// So many first rows, or bytes of them, tell each column's kind.
const SAMPLED_ROWS: usize = 1000;
const SAMPLED_BYTES: usize = 1 << 20;

/// How much of a file must be right for its heading to be.
#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    /// Only so many rows will be read.
    First(u64),
}

impl Extent {
    pub(super) fn covers(self, row: u64) -> bool {
        !matches!(self, Self::First(rows) if row >= rows)
    }
}

/// One record's cells, with the file that they came from, whose conventions they follow.
#[derive(Clone)]
pub struct Row {
    pub cells: ByteRecord,
    pub origin: Rc<Origin>,
}

impl Row {
    /// As it is written.
    pub fn raw(&self, at: usize) -> &[u8] {
        self.cells.get(at).unwrap_or_default()
    }

    /// Without the spaces around it.
    pub fn cell(&self, column: &Column) -> &[u8] {
        self.raw(column.at).trim_ascii()
    }
}

/// Rows that are taken one at a time.
pub trait Stream {
    /// Puts the next row in `row`. False at the end.
    fn read(&mut self, row: &mut Row) -> Result<bool>;

    /// Adds what should be said beside the answer, once the rows have been read.
    fn notes(&self, notes: &mut Vec<String>);
}

/// A stream of rows. Those that were sampled are given first, so none is read twice.
pub struct Source {
    pub heading: Heading,
    pub is_headed: bool,
    /// That of the first file.
    pub origin: Rc<Origin>,
    sampled: VecDeque<Row>,
    files: Files,
}

struct Files {
    dialect: Dialect,
    extent: Extent,
    names: Vec<String>,
    current: File,
    waiting: VecDeque<Input>,
    notes: Vec<String>,
}

struct File {
    records: Ahead,
    origin: Rc<Origin>,
    /// For each cell of a row, where this file has it. `None` if they agree.
    places: Option<Vec<Option<usize>>>,
    scratch: ByteRecord,
}

impl Source {
    pub fn open(inputs: &[Input], dialect: &Dialect, extent: Extent) -> Result<Self> {
        let (mut first, mut waiting, mut names) = (None::<(&Input, Opened)>, VecDeque::new(), Vec::new());
        for input in inputs {
            let file = match super::open(input, dialect, extent) {
                // A log is empty just after it has been rotated.
                Err(Error::Empty(_)) => continue,
                file => file?,
            };
            let Some((first_input, first_file)) = &first else {
                names.clone_from(&file.names);
                first = Some((input, file));
                continue;
            };
            let new: Vec<_> =
                file.names.iter().filter(|name| position(&names, name).is_none()).cloned().collect();
            let is_same = new.is_empty() && file.names.len() == names.len();
            let may_differ = file.format == first_file.format && file.format.has_verbatim();
            if !may_differ && (!is_same || file.format.has_verbatim() != first_file.format.has_verbatim()) {
                return Err(Error::OtherColumns(first_input.name.clone(), input.name.clone()));
            }
            names.extend(new);
            waiting.push_back(input.clone());
        }
        let (input, file) = first
            .ok_or_else(|| Error::Empty(inputs.first().map(|it| it.name.clone()).unwrap_or_default()))?;
        let (is_headed, current) = (file.is_headed, File::new(input, file, dialect, &names));
        let origin = Rc::clone(&current.origin);
        let mut files =
            Files { dialect: dialect.clone(), extent, names, current, waiting, notes: Vec::new() };
        let sampled = files.sample()?;
        let column = |(at, name): (usize, &String)| {
            let mut census = Census::default();
            sampled.iter().for_each(|row| census.add(row.raw(at).trim_ascii()));
            Column { name: name.clone(), kind: census.kind(&words(name)), at, is_computed: false }
        };
        let columns = files.names.iter().enumerate().map(column).collect();
        let heading =
            Heading { columns, verbatim: origin.format.has_verbatim().then_some(files.names.len()) };
        Ok(Self { heading, is_headed, origin, sampled, files })
    }

    pub fn format(&self) -> Format {
        self.origin.format
    }

    /// A row to read into.
    pub fn blank(&self) -> Row {
        Row { cells: ByteRecord::new(), origin: Rc::clone(&self.origin) }
    }
}

fn position(names: &[String], name: &str) -> Option<usize> {
    names
        .iter()
        .position(|own| own == name)
        .or_else(|| names.iter().position(|own| own.eq_ignore_ascii_case(name)))
}

impl File {
    fn new(input: &Input, file: Opened, dialect: &Dialect, names: &[String]) -> Self {
        let verbatim = file.format.has_verbatim().then_some(Some(file.names.len()));
        let places = (file.names != names)
            .then(|| names.iter().map(|name| position(&file.names, name)).chain(verbatim).collect());
        Self {
            origin: Rc::new(Origin::new(input, dialect, file.format)),
            records: Ahead::new(file.records),
            places,
            scratch: ByteRecord::new(),
        }
    }

    fn read(&mut self, row: &mut Row) -> Result<bool> {
        if !Rc::ptr_eq(&row.origin, &self.origin) {
            row.origin = Rc::clone(&self.origin);
        }
        let Some(places) = &self.places else { return self.records.read(&mut row.cells) };
        let is_read = self.records.read(&mut self.scratch)?;
        row.cells.clear();
        row.cells.extend(places.iter().map(|at| at.and_then(|at| self.scratch.get(at)).unwrap_or_default()));
        Ok(is_read)
    }
}

impl Files {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while !self.current.read(row)? {
            let Some(input) = self.waiting.pop_front() else { return Ok(false) };
            self.notes.extend(self.current.records.notes());
            self.current = File::new(
                &input,
                super::open(&input, &self.dialect, self.extent)?,
                &self.dialect,
                &self.names,
            );
        }
        Ok(true)
    }

    fn sample(&mut self) -> Result<VecDeque<Row>> {
        let (mut rows, mut bytes) = (VecDeque::new(), 0);
        while rows.len() < SAMPLED_ROWS && bytes < SAMPLED_BYTES {
            let mut row = Row { cells: ByteRecord::new(), origin: Rc::clone(&self.current.origin) };
            if !self.read(&mut row)? {
                break;
            }
            bytes += row.cells.as_slice().len() + row.cells.len();
            rows.push_back(row);
        }
        Ok(rows)
    }
}

impl Stream for Source {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        let Some(sampled) = self.sampled.pop_front() else { return self.files.read(row) };
        *row = sampled;
        Ok(true)
    }

    fn notes(&self, notes: &mut Vec<String>) {
        notes.extend(self.files.notes.iter().cloned().chain(self.files.current.records.notes()));
        if !self.is_headed && !self.files.dialect.has_no_heading {
            notes.push(format!("{} has no heading, so its columns go by number.", self.origin.name()));
        }
    }
}
