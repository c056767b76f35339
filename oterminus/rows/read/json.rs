//! A list of JSON objects, or one on each line. A nested member is the column `user.name`.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Cursor};

use csv::ByteRecord;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::document::{Document, flatten, text_of};
use super::input::{Dialect, Input, Lines, Rationed, filled_lines};
use super::{Extent, Format, Opened, Records};
use crate::rows::error::{Error, Result, listed};
use crate::text;

/// More keys than this are data, and no headings.
const MAX_COLUMNS: usize = 10_000;

pub fn is_json(head: &[u8]) -> bool {
    let mut signs = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!((signs.next(), signs.next()), (Some(b'['), Some(b'{' | b']')) | (Some(b'{'), Some(b'"' | b'}')))
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Lines,
    /// A list, whose end is yet to come.
    List,
    Ended,
}

/// The objects of a file.
struct Objects {
    input: Input,
    text: Lines,
    layout: Layout,
    count: u64,
    /// Lines that are no JSON, as a log has them where its program crashed.
    skipped: usize,
}

impl Objects {
    fn open(input: &Input, dialect: &Dialect, head: &[u8]) -> Result<Self> {
        let mut lines = filled_lines(head);
        let is_object =
            |line: &[u8]| line.trim_ascii().starts_with(b"{") && line.trim_ascii().ends_with(b"}");
        let is_lines = input.has_ending(&["jsonl", "ndjson", "log"])
            || lines.next().is_some_and(is_object) && lines.next().is_some();
        let (text, layout) = match head.trim_ascii_start().first() {
            Some(b'[') if dialect.key.is_none() => (input.lines(dialect)?, Layout::List),
            _ if is_lines && dialect.key.is_none() => (input.lines(dialect)?, Layout::Lines),
            _ => (
                Lines(BufReader::new(Rationed::new(Cursor::new(list_within(input, dialect)?)))),
                Layout::List,
            ),
        };
        Ok(Self { input: input.clone(), text, layout, count: 0, skipped: 0 })
    }

    fn next(&mut self) -> Result<Option<Box<RawValue>>> {
        match self.layout {
            Layout::Lines => self.next_line(),
            Layout::List => self.next_item(),
            Layout::Ended => Ok(None),
        }
    }

    fn next_line(&mut self) -> Result<Option<Box<RawValue>>> {
        let mut line = Vec::new();
        loop {
            self.text.start_row();
            self.count += 1;
            if !self.text.read(&mut line).map_err(self.input.fault())? {
                return Ok(None);
            }
            match line.trim_ascii() {
                [] => {}
                object @ [b'{', ..] => {
                    return serde_json::from_slice(object).map(Some).map_err(|it| self.fault(it));
                }
                _ => self.skipped += 1,
            }
        }
    }

    fn next_item(&mut self) -> Result<Option<Box<RawValue>>> {
        self.text.start_row();
        self.count += 1;
        // A comma may follow the last item, as it does in files that are edited by hand.
        let mut sign = self.peek().map_err(self.input.fault())?;
        if sign == Some(if self.count == 1 { b'[' } else { b',' }) {
            self.text.0.consume(1);
            sign = self.peek().map_err(self.input.fault())?;
        }
        match sign {
            Some(b'{') => {
                let mut deserializer = serde_json::Deserializer::from_reader(&mut self.text.0);
                Deserialize::deserialize(&mut deserializer).map(Some).map_err(|error| self.fault(error))
            }
            Some(b']') => {
                self.text.0.consume(1);
                self.layout = Layout::Ended;
                self.peek()
                    .map_err(self.input.fault())?
                    .map_or(Ok(None), |_| Err(self.fault("more follows the list")))
            }
            Some(_) => Err(self.fault("it does not start with `{`")),
            None => Err(self.fault("the file ends before its list does")),
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.text.0.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.text.0.consume(1),
                byte => return Ok(byte),
            }
        }
    }

    fn fault(&self, cause: impl ToString) -> Error {
        Error::JsonItem { file: self.input.name.clone(), item: self.count, cause: cause.to_string() }
    }
}

/// The list that a document holds. One that holds none is a list of itself.
fn list_within(input: &Input, dialect: &Dialect) -> Result<String> {
    let document = Document::read(input, dialect.encoding)?;
    let root = document.get(dialect.key.as_deref().unwrap_or_default())?;
    let mut lists = Vec::new();
    flatten(root, &mut |key, value, is_leaf| {
        let is_list =
            is_leaf && value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        lists.extend(is_list.then(|| (key.to_string(), value)));
    });
    match &lists[..] {
        [] if root.get().starts_with('[') => Ok(root.get().into()),
        [] => Ok(format!("[{root}]")),
        [(_, list)] => Ok(list.get().into()),
        _ => Err(Error::ManyLists(input.name.clone(), listed(lists.iter().map(|(key, _)| key.as_str())))),
    }
}

/// A first pass finds the keys, since any object may bring a new one.
pub fn open(input: &Input, dialect: &Dialect, head: &[u8], extent: Extent) -> Result<Opened> {
    let (mut objects, mut names, mut index) =
        (Objects::open(input, dialect, head)?, Vec::new(), HashMap::new());
    while extent.covers(objects.count)
        && let Some(object) = objects.next()?
    {
        flatten(&object, &mut |key, _, is_leaf| {
            if is_leaf && !index.contains_key(key) {
                index.insert(key.to_string(), names.len());
                names.push(key.to_string());
            }
        });
        if names.len() > MAX_COLUMNS {
            return Err(objects.fault(format!("the keys so far are more than the limit of {MAX_COLUMNS}")));
        }
    }
    let records = Box::new(Table { objects: Objects::open(input, dialect, head)?, index });
    Ok(Opened { format: Format::Json, names, is_headed: true, records })
}

struct Table {
    objects: Objects,
    index: HashMap<String, usize>,
}

impl Records for Table {
    fn read(&mut self, record: &mut ByteRecord) -> Result<bool> {
        let Some(object) = self.objects.next()? else { return Ok(false) };
        let mut values = vec![None; self.index.len()];
        flatten(&object, &mut |key, value, is_leaf| {
            if let Some(at) = self.index.get(key).filter(|_| is_leaf) {
                values[*at] = Some(value).filter(|value| value.get() != "null");
            }
        });
        record.clear();
        values
            .into_iter()
            .for_each(|value| record.push_field(value.map(text_of).unwrap_or_default().as_bytes()));
        record.push_field(object.get().as_bytes());
        Ok(true)
    }

    fn notes(&self) -> Vec<String> {
        let Objects { skipped, input, .. } = &self.objects;
        Vec::from_iter(
            (*skipped > 0).then(|| {
                format!("Left out, as not JSON: {} of {}.", text::count(*skipped, "line"), input.name)
            }),
        )
    }
}
