//! Logs. An entry is a line with a time or a level, and the lines of a stack trace under it.

use std::borrow::Cow;
use std::sync::LazyLock;

use csv::ByteRecord;
use jiff::civil::Date;
use regex::bytes::{Captures, Regex};

use super::input::{Dialect, Input, Lines, filled_lines};
use super::{Format, Opened, Records};
use crate::rows::cell::{Level, leading_stamp};
use crate::rows::error::Result;
use crate::text;

/// So many lines are looked at to tell a log's layout.
const SURVEYED: usize = 200;
/// A level stands among so many first words after the time. Later ones are the message.
const LEVEL_REACH: usize = 5;
/// Only a stamp's length is wanted here, and a leap year admits every day.
const ANY_DAY: Date = Date::constant(2000, 12, 30);
const ACCESS_NAMES: [&str; 9] =
    ["address", "user", "time", "method", "path", "status", "size", "referrer", "agent"];

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Access,
    /// The time, the host, and the program with a colon.
    Syslog,
    Timed,
    /// Its lines have levels, and no times.
    Levelled,
}

impl Layout {
    fn of(head: &[u8]) -> Option<Self> {
        let lines: Vec<_> = filled_lines(head).take(SURVEYED).map(cleaned).collect();
        let count = |fits: &dyn Fn(&[u8]) -> bool| lines.iter().filter(|line| fits(line)).count();
        let timed = count(&|line| Entry::new(line).time.is_some());
        // Stack traces may outnumber the entries, but few of their lines start at the margin.
        let unindented = count(&|line| line.first().is_some_and(|first| !first.is_ascii_whitespace()));
        let is_enough = |count: usize| count > 0 && 4 * count >= unindented;
        match () {
            () if is_enough(count(&|line| request(line).is_some())) => Some(Self::Access),
            () if is_enough(timed) && 2 * count(&|line| sender(Entry::new(line).rest).is_some()) > timed => {
                Some(Self::Syslog)
            }
            () if is_enough(timed) => Some(Self::Timed),
            () => is_enough(count(&|line| Entry::new(line).level.is_some())).then_some(Self::Levelled),
        }
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Access => &ACCESS_NAMES,
            Self::Syslog => &["time", "host", "program", "level", "message"],
            Self::Timed => &["time", "level", "message"],
            Self::Levelled => &["level", "message"],
        }
    }

    fn starts_entry(self, line: &[u8]) -> bool {
        let line = cleaned(line);
        let entry = Entry::new(&line);
        entry.time.is_some() || entry.level.is_some() || self == Self::Access
    }
}

pub fn is_log(head: &[u8]) -> bool {
    Layout::of(head).is_some()
}

pub fn open(input: &Input, dialect: &Dialect, head: &[u8]) -> Result<Opened> {
    let layout = Layout::of(head).unwrap_or(Layout::Timed);
    let log = Log {
        input: input.clone(),
        lines: input.lines(dialect)?,
        layout,
        ahead: Vec::new(),
        entry: Vec::new(),
        skipped: 0,
    };
    Ok(Opened {
        format: if layout == Layout::Access { Format::AccessLog } else { Format::Log },
        names: layout.names().iter().map(|name| name.to_string()).collect(),
        is_headed: true,
        records: Box::new(log),
    })
}

struct Log {
    input: Input,
    lines: Lines,
    layout: Layout,
    /// The first line of the next entry, once it has been read.
    ahead: Vec<u8>,
    entry: Vec<u8>,
    skipped: usize,
}

impl Log {
    /// Reads an entry's lines, and gives the length of the first.
    fn read_entry(&mut self) -> Result<Option<usize>> {
        self.lines.start_row();
        while self.ahead.trim_ascii().is_empty() {
            if !self.lines.read(&mut self.ahead).map_err(self.input.fault())? {
                return Ok(None);
            }
        }
        std::mem::swap(&mut self.entry, &mut self.ahead);
        let first = self.entry.len();
        while self.lines.read(&mut self.ahead).map_err(self.input.fault())?
            && !self.layout.starts_entry(&self.ahead)
        {
            self.entry.push(b'\n');
            self.entry.extend_from_slice(&self.ahead);
        }
        self.entry.truncate(self.entry.trim_ascii_end().len().max(first));
        Ok(Some(first))
    }
}

impl Records for Log {
    fn read(&mut self, record: &mut ByteRecord) -> Result<bool> {
        while let Some(length) = self.read_entry()? {
            let line = cleaned(&self.entry[..length]);
            record.clear();
            if self.layout == Layout::Access {
                let Some(cells) = request(&line) else {
                    self.skipped += 1;
                    continue;
                };
                record.extend(cells);
            } else {
                Entry::new(&line).fill(self.layout, record);
            }
            record.push_field(&self.entry);
            return Ok(true);
        }
        Ok(false)
    }

    fn notes(&self) -> Vec<String> {
        let note = || {
            format!("Left out, as no requests: {} of {}.", text::count(self.skipped, "line"), self.input.name)
        };
        Vec::from_iter((self.skipped > 0).then(note))
    }
}

/// The start of an entry's first line.
struct Entry<'a> {
    time: Option<&'a [u8]>,
    /// One that stands first in the line.
    level: Option<&'a [u8]>,
    rest: &'a [u8],
}

impl<'a> Entry<'a> {
    fn new(line: &'a [u8]) -> Self {
        // A log that was cut short under its writer starts with a run of NULs.
        let line = &line[line.iter().take_while(|byte| **byte == 0).count()..];
        let (level, rest) = priority(line)
            .or_else(|| leading_level(line))
            .map_or((None, line), |(it, rest)| (Some(it), rest));
        let openers = ["[", "time=\"", "time=", "ts=", "timestamp="];
        let opened = openers.iter().find_map(|it| rest.strip_prefix(it.as_bytes())).unwrap_or(rest);
        let stamp = leading_stamp(opened, ANY_DAY).map(|(_, length)| opened.split_at(length));
        match stamp.filter(|(time, after)| {
            time.contains(&b':') && after.first().is_none_or(|next| b" \t]\":".contains(next))
        }) {
            Some((time, after)) => Self { time: Some(time), level, rest: without(after, b" \t]\":|") },
            None => Self { time: None, level, rest },
        }
    }

    fn fill(self, layout: Layout, record: &mut ByteRecord) {
        let (sender, rest) =
            sender(self.rest).filter(|_| layout == Layout::Syslog).unwrap_or(([b"", b""], self.rest));
        let (level, message) =
            self.level.map(|level| (level, rest)).or_else(|| level_within(rest)).unwrap_or((b"", rest));
        record.extend((layout != Layout::Levelled).then_some(self.time.unwrap_or_default()));
        record.extend(sender.into_iter().filter(|_| layout == Layout::Syslog));
        let message = without(message, b" \t:|");
        let message = message.strip_prefix(b"- ").unwrap_or(message);
        let pair = message.strip_prefix(b"msg=\"").and_then(|rest| split(rest, b"\""));
        record.extend([level, pair.map_or(message, |(message, _)| message)]);
    }
}

fn without<'a>(text: &'a [u8], signs: &[u8]) -> &'a [u8] {
    &text[text.iter().take_while(|byte| signs.contains(byte)).count()..]
}

fn split<'a>(text: &'a [u8], sign: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let mut starts = memchr::memchr_iter(*sign.first()?, text);
    let at = starts.find(|at| text[*at..].starts_with(sign))?;
    Some((&text[..at], &text[at + sign.len()..]))
}

/// The first word, and what follows the spaces after it.
fn word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\t', text).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// Syslog's `<34>` or `<34>1 `.
fn priority(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (number, rest) = split(line.strip_prefix(b"<")?, b">")?;
    let level = Level::of_priority(str::from_utf8(number).ok()?.parse().ok()?);
    Some((level.name().as_bytes(), rest.strip_prefix(b"1 ").unwrap_or(rest)))
}

/// `ERROR`, `[error]`, `error:`, `level=error`, `app.ERROR:` or `[core:error]`, but not the bare
/// word of a sentence.
fn leading_level(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (first, rest) = word(text);
    let mut start = 0;
    for (index, part) in
        first.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').enumerate().take(3)
    {
        let (before, after) = (&first[..start], &first[start + part.len()..]);
        start += part.len() + 1;
        let is_capitals = part.iter().all(u8::is_ascii_uppercase);
        let is_marked = matches!(before, [b'[' | b'<' | b'|', ..])
            && !after.starts_with(b"-")
            && !after.starts_with(b".")
            || before.starts_with(b"level=")
            || after == b":" && (index == 0 || is_capitals)
            || index == 0 && is_capitals && matches!(after, [] | [b':' | b'|' | b']' | b',', ..]);
        if is_marked && part.first().is_some_and(u8::is_ascii_alphabetic) && Level::of(part).is_some() {
            let is_joined = matches!(after, [b':' | b'|', _, ..]);
            return Some((part, if is_joined { &text[start..] } else { without(rest, b"] ") }));
        }
    }
    None
}

/// A level after a few fields, such as a thread's name, and the message after it.
fn level_within(mut text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (bare, rest) = word(text);
    // Some loggers write a bare `info` straight after the time.
    if bare.iter().all(u8::is_ascii_lowercase) && Level::of(bare).is_some() {
        return Some((bare, rest));
    }
    for _ in 0..LEVEL_REACH {
        if let found @ Some(_) = leading_level(text) {
            return found;
        }
        text = word(text).1;
    }
    None
}

/// Syslog's `host program[pid]:`, and the message.
fn sender(text: &[u8]) -> Option<([&[u8]; 2], &[u8])> {
    let (host, rest) = word(text);
    let (tag, rest) = word(rest);
    let program = tag.strip_suffix(b":")?.split(|byte| *byte == b'[').next()?;
    let is_host = host.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte));
    (is_host && Level::of(host).or(Level::of(program)).is_none()).then_some(([host, program], rest))
}

/// A line of a web server's common or combined log, in the order of `ACCESS_NAMES`.
fn request(line: &[u8]) -> Option<[&[u8]; 9]> {
    let (who, rest) = split(line, b" [")?;
    let (time, rest) = split(rest, b"] ")?;
    let (asked, rest) = quoted_field(rest)?;
    let ((status, rest), mut names) = (word(rest), who.rsplit(|byte| *byte == b' '));
    let (user, address) = (names.next()?, names.nth(1)?);
    let (size, rest) = word(rest);
    let (referrer, rest) = quoted_field(rest).unwrap_or_default();
    let (agent, _) = quoted_field(rest).unwrap_or_default();
    let (method, target) = word(asked);
    let cells = [address, user, time, method, word(target).0, status, size, referrer, agent];
    let is_status = status.len() == 3 && status.iter().all(u8::is_ascii_digit);
    is_status.then(|| cells.map(|cell| if cell == b"-" { &[] } else { cell }))
}

fn quoted_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let inner = text.strip_prefix(b"\"")?;
    let is_escaped =
        |at: &usize| inner[..*at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
    let end = memchr::memchr_iter(b'"', inner).find(|at| !is_escaped(at))?;
    Some((&inner[..end], inner[end + 1..].trim_ascii_start()))
}

/// A line without its colours, and with plain spaces for no-break ones.
fn cleaned(line: &[u8]) -> Cow<'_, [u8]> {
    static SIGNS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|(\u{a0})").ok());
    match memchr::memchr2(0x1b, 0xa0, line).and_then(|_| SIGNS.as_ref()) {
        Some(signs) => {
            signs.replace_all(line, |found: &Captures| if found.get(1).is_some() { " " } else { "" })
        }
        None => line.into(),
    }
}
