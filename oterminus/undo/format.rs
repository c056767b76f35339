//! The journal's stored form: lines of JSON.

use std::io::{self, Write};
use std::path::{Component, Path};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::attributes::AttributeTable;
use super::node::Node;
use super::part::Part;
use super::seal::Seal;
use crate::disk::Bytes;
use crate::text;

/// Version 1 is version 2 with one part, and without the fields that have a default.
pub const VERSION: u32 = 2;
const MAX_TITLE_CHARS: usize = 100;

/// What is known of a whole run. Each part repeats it.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub command: String,
    pub folder: Bytes,
    /// Seconds since 1970.
    pub started: i64,
    /// The size of the copies.
    pub bytes: u64,
    /// Whether it put something in the trash.
    #[serde(default)]
    pub trashes: bool,
    /// Globs for the names of its programs' temporary files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub temporaries: Vec<String>,
    /// The name of the agent that asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

/// All that is stored about one part. One that was killed has no seal.
pub struct Stored {
    pub header: Header,
    pub nodes: Vec<Node>,
    pub attributes: AttributeTable,
    pub seal: Option<Seal>,
}

impl Header {
    /// In seconds.
    pub fn age(&self) -> i64 {
        jiff::Timestamp::now().as_second().saturating_sub(self.started)
    }

    /// The command, cut to fit in a sentence.
    pub fn title(&self) -> String {
        text::excerpt(&self.command, MAX_TITLE_CHARS)
    }

    pub fn parse(line: &[u8]) -> io::Result<Self> {
        let header: serde_json::Value = parse(line)?;
        if header["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(io::Error::other("it is from a later release of OTerminus"));
        }
        serde_json::from_value(header).map_err(|_| damaged())
    }
}

impl Stored {
    pub fn read(part: &Part) -> io::Result<Self> {
        let (before, after) = part.read()?;
        let (header, nodes) = before.split_at(before.iter().position(|byte| *byte == b'\n').unwrap_or(0));
        let header = Header::parse(header)?;
        let mut nodes: Vec<Node> = parse(nodes)?;
        nodes.iter_mut().enumerate().for_each(|(number, node)| node.number = number);
        let attributes = part.read_attributes()?.as_deref().map(parse).transpose()?.unwrap_or_default();
        let stored = Self { header, nodes, attributes, seal: after.as_deref().map(parse).transpose()? };
        if stored.is_sound() { Ok(stored) } else { Err(damaged()) }
    }

    /// Undo searches the lists, and the policy's checks hold only for resolved paths.
    fn is_sound(&self) -> bool {
        let is_resolved =
            |path: &Path| path.is_absolute() && path.components().all(|part| part != Component::ParentDir);
        let seal_fits = |seal: &Seal| {
            seal.after.len() == self.nodes.len()
                && seal.untouched.is_sorted()
                && seal.adopted.iter().all(|(path, _)| is_resolved(&path.0))
        };
        self.nodes.is_sorted_by(|one, other| one.key() < other.key())
            && self.nodes.iter().all(|node| is_resolved(node.path()))
            && self.seal.as_ref().is_none_or(seal_fits)
    }
}

pub fn write_line(file: &mut impl Write, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    serde_json::to_writer(&mut *file, value)?;
    file.write_all(b"\n")
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> io::Result<T> {
    serde_json::from_slice(line).map_err(|_| damaged())
}

fn damaged() -> io::Error {
    io::Error::other("it is damaged")
}
