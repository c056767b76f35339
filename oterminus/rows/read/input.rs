//! One file, as a stream of text.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::rows::cell::{DateOrder, Mark};
use crate::rows::error::{Error, MAX_ROW_BYTES, Result};
use crate::watch::Watch;
use crate::{compression, disk, text};

/// So much of a file is looked at to tell its format.
pub const HEAD_BYTES: usize = 64 << 10;

/// What a person says of how some files are written, where they do not show it.
#[derive(Clone, Default)]
pub struct Dialect {
    pub encoding: Option<&'static Encoding>,
    pub separator: Option<u8>,
    pub has_no_heading: bool,
    pub keeps_totals: bool,
    pub decimal: Option<Mark>,
    pub dates: Option<DateOrder>,
    /// Where in a JSON document the list is.
    pub key: Option<String>,
}

/// A file that is yet to be opened, and the watch that can cancel its reading.
#[derive(Clone)]
pub struct Input {
    /// It is resolved.
    pub path: PathBuf,
    /// As messages show it.
    pub name: String,
    pub watch: Watch,
}

impl Input {
    /// What it holds, decompressed, in UTF-8 if it has a byte order mark or an `encoding`. Other
    /// bytes pass as they are.
    pub fn text(&self, encoding: Option<&'static Encoding>) -> io::Result<impl Read + Send + use<>> {
        let plain = compression::plain(disk::open_file(&self.path)?)?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).utf8_passthru(true).strip_bom(true).bom_override(true);
        Ok(Watched { source: decoder.build(plain), watch: self.watch.clone() })
    }

    pub(super) fn open(&self, dialect: &Dialect) -> Result<Rationed> {
        Ok(Rationed::new(self.text(dialect.encoding).map_err(self.fault())?))
    }

    pub(super) fn lines(&self, dialect: &Dialect) -> Result<Lines> {
        Ok(Lines(BufReader::with_capacity(HEAD_BYTES, self.open(dialect)?)))
    }

    pub(super) fn head(&self, dialect: &Dialect) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.open(dialect)?.take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(self.fault())?;
        Ok(head)
    }

    /// Whether its name has one of these extensions, perhaps before that of its compression.
    pub fn has_ending(&self, endings: &[&str]) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.split('.').skip(1).any(|part| endings.contains(&part))
    }

    /// For `map_err`.
    pub fn fault(&self) -> impl Fn(io::Error) -> Error {
        |error| Error::Read { file: self.name.clone(), error }
    }
}

struct Watched<R> {
    source: R,
    watch: Watch,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.watch.check()?;
        self.source.read(buffer)
    }
}

/// A reader that fails once one row has taken too much of it.
pub struct Rationed {
    source: Box<dyn Read + Send>,
    taken: u64,
}

impl Rationed {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self { source: Box::new(source), taken: 0 }
    }

    pub fn start_row(&mut self) {
        self.taken = 0;
    }

    /// For a reader that wraps it, and is rationed itself.
    pub fn into_inner(self) -> Box<dyn Read + Send> {
        self.source
    }
}

impl Read for Rationed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken > MAX_ROW_BYTES {
            return Err(io::Error::other(format!(
                "a row is longer than the limit of {}",
                text::size(MAX_ROW_BYTES)
            )));
        }
        self.source.read(buffer).inspect(|length| self.taken += *length as u64)
    }
}

/// Splits a stream at any of the three line ends.
pub struct Lines(pub BufReader<Rationed>);

impl Lines {
    /// Puts the next line in `line`, without its end, which may be LF, CRLF or CR.
    pub fn read(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        loop {
            let buffer = self.0.fill_buf()?;
            let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) else {
                let length = buffer.len();
                line.extend_from_slice(buffer);
                self.0.consume(length);
                if length == 0 {
                    return Ok(!line.is_empty());
                }
                continue;
            };
            let is_return = buffer[end] == b'\r';
            line.extend_from_slice(&buffer[..end]);
            self.0.consume(end + 1);
            if is_return && self.0.fill_buf()?.first() == Some(&b'\n') {
                self.0.consume(1);
            }
            return Ok(true);
        }
    }

    pub fn start_row(&mut self) {
        self.0.get_mut().start_row();
    }
}

/// The lines of a file's head that are not blank.
pub fn filled_lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty())
}
