//! One JSON value, held as it is written, so that no number is rounded and no key changes its place.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Write};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::input::Input;
use crate::rows::error::{Error, MAX_HELD_BYTES, Result, listed, quoted};

/// Objects that lie deeper are taken whole.
const MAX_DEPTH: usize = 8;

/// A whole JSON file in memory, for looking up a key.
pub struct Document {
    name: String,
    root: Box<RawValue>,
}

impl Document {
    pub fn read(input: &Input, encoding: Option<&'static encoding_rs::Encoding>) -> Result<Self> {
        let mut bytes = Vec::new();
        let text = input.text(encoding).map_err(input.fault())?;
        if text.take(MAX_HELD_BYTES + 1).read_to_end(&mut bytes).map_err(input.fault())? as u64
            > MAX_HELD_BYTES
        {
            return Err(Error::TooMuch);
        }
        let root = serde_json::from_slice(&bytes)
            .map_err(|error| Error::Json { file: input.name.clone(), error })?;
        Ok(Self { name: input.name.clone(), root })
    }

    pub fn root(&self) -> &RawValue {
        &self.root
    }

    /// The value at a path such as `servers.0.host`. Case matters only between keys that differ in it.
    pub fn get(&self, key: &str) -> Result<&RawValue> {
        let path = key.replace('[', ".").replace(']', "");
        let (mut value, mut rest) = (self.root(), path.trim_start_matches('.'));
        while !rest.is_empty() {
            let children = children(value);
            let after = |name: &str, is_same: fn(&str, &str) -> bool| {
                let after = rest.split_at_checked(name.len()).filter(|(start, _)| is_same(start, name))?.1;
                if after.is_empty() { Some(after) } else { after.strip_prefix('.') }
            };
            let find = |is_same| {
                let fitting =
                    children.iter().filter_map(|(name, child)| Some((*child, after(name, is_same)?)));
                fitting.min_by_key(|(_, after)| after.len())
            };
            (value, rest) = find(|one, other| one == other)
                .or_else(|| find(str::eq_ignore_ascii_case))
                .ok_or_else(|| {
                    let known = listed(children.iter().map(|(name, _)| name.as_str()));
                    Error::NoKey { file: self.name.clone(), key: quoted(key), known }
                })?;
        }
        Ok(value)
    }

    /// The path of each member, and of each member of an object in it.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        walk(self.root(), &mut String::new(), MAX_DEPTH, &mut |key, _, _| keys.push(key.into()));
        keys
    }

    /// Writes a value for reading: a string as its text, and anything else indented.
    pub fn write(value: &RawValue, out: &mut dyn Write) -> io::Result<()> {
        if value.get().starts_with('"') {
            return writeln!(out, "{}", text_of(value));
        }
        let (mut depth, mut bytes) = (0, value.get().bytes().peekable());
        let break_line =
            |out: &mut dyn Write, depth: usize| write!(out, "\n{:1$}", "", 2 * depth.min(MAX_INDENT));
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => copy_string(&mut bytes, out)?,
                b'{' | b'[' => {
                    while bytes.next_if(u8::is_ascii_whitespace).is_some() {}
                    out.write_all(&[byte])?;
                    if let Some(end) = bytes.next_if(|next| b"]}".contains(next)) {
                        out.write_all(&[end])?;
                    } else {
                        depth += 1;
                        break_line(out, depth)?;
                    }
                }
                b'}' | b']' => {
                    depth -= 1;
                    break_line(out, depth).and_then(|()| out.write_all(&[byte]))?;
                }
                b',' => out.write_all(b",").and_then(|()| break_line(out, depth))?,
                b':' => out.write_all(b": ")?,
                byte if byte.is_ascii_whitespace() => {}
                byte => out.write_all(&[byte])?,
            }
        }
        writeln!(out)
    }
}

/// Deeper levels are indented no further.
const MAX_INDENT: usize = 64;

/// Its opening quote has been read.
fn copy_string(bytes: &mut impl Iterator<Item = u8>, out: &mut dyn Write) -> io::Result<()> {
    let mut string = vec![b'"'];
    while let Some(byte) = bytes.next() {
        string.push(byte);
        match byte {
            b'\\' => string.extend(bytes.next()),
            b'"' => break,
            _ => {}
        }
    }
    out.write_all(&string)
}

/// A string without its quotes, and any other value as it is written.
pub fn text_of(value: &RawValue) -> Cow<'_, str> {
    match value.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => plain.into(),
        Some(escaped) => serde_json::from_str::<String>(value.get()).map_or(escaped.into(), Cow::Owned),
        None => value.get().into(),
    }
}

/// Visits each member of an object by its path, and says whether it is a leaf.
pub fn flatten<'a>(object: &'a RawValue, visit: &mut dyn FnMut(&str, &'a RawValue, bool)) {
    walk(object, &mut String::new(), MAX_DEPTH, visit);
}

fn walk<'a>(
    object: &'a RawValue,
    path: &mut String,
    depth: usize,
    visit: &mut dyn FnMut(&str, &'a RawValue, bool),
) {
    let start = path.len();
    for (name, value) in members(object) {
        path.push_str(&name);
        let is_leaf = depth == 0 || !value.get().starts_with('{');
        visit(path, value, is_leaf);
        if !is_leaf {
            path.push('.');
            walk(value, path, depth - 1, visit);
        }
        path.truncate(start);
    }
}

/// An object's members, or a list's items by their index.
fn children(value: &RawValue) -> Vec<(String, &RawValue)> {
    match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
        Ok(items) => items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Err(_) => members(value),
    }
}

/// None, if it is no object.
fn members(value: &RawValue) -> Vec<(String, &RawValue)> {
    serde_json::from_str::<Members>(value.get()).map(|members| members.0).unwrap_or_default()
}

/// In the order that they are written.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
