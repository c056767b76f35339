//! What the start of a text file says of its lines and fields.

use std::io::Read;
use std::path::Path;

use crate::registry::Site;

const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: u64 = 8 << 10;

/// A text file's first lines, split at their likely separator.
pub struct Table {
    pub separator: char,
    pub is_binary: bool,
    /// The start of the file, in lower case.
    sample: String,
    /// The same, as it is written.
    written: String,
    /// Its first lines, in cells.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A file that cannot be read has no rows.
    pub fn peek(path: &Path, site: &Site, separator: Option<char>) -> Self {
        let mut sample = Vec::new();
        if let Ok(input) = crate::packs::input(path, site) {
            let _ = input.text(None).and_then(|text| text.take(SAMPLE_BYTES).read_to_end(&mut sample));
        }
        let (sample, ..) = encoding_rs::UTF_8.decode(&sample);
        let first = sample.lines().next().unwrap_or_default();
        let separator =
            separator.or(['\t', ',', ';', '|'].into_iter().find(|it| first.contains(*it))).unwrap_or(' ');
        let cells = |line: &str| {
            line.split(separator).map(|cell| cell.trim().trim_matches('"').to_lowercase()).collect()
        };
        Self {
            separator,
            is_binary: sample.contains('\0'),
            sample: sample.to_lowercase(),
            written: sample.to_string(),
            rows: sample.lines().take(SAMPLE_ROWS).map(cells).collect(),
        }
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.sample.contains(text.to_lowercase().trim_end_matches('s'))
    }

    /// How a log writes what a word is about: "errors" are its `ERROR` lines, and in a web server's
    /// log "404s" are the lines with that status.
    pub fn term_for(&self, word: &str) -> Option<String> {
        let is_status = word.len() == 3 && word.parse::<u16>().is_ok_and(|code| (100..600).contains(&code));
        let status = (is_status && self.written.contains("HTTP/1.1\" ")).then(|| format!("\" {word} "));
        let is_levelled =
            ["INFO", "DEBUG", "ERROR", "WARN"].iter().filter(|level| self.written.contains(*level)).count()
                > 1;
        status.or((is_levelled && ["error", "warn"].contains(&word)).then(|| word.to_uppercase()))
    }

    pub fn width(&self) -> u64 {
        self.rows.first().map_or(1, |row| row.len() as u64)
    }

    /// Whether most of a column, counted from 1, is numbers. A unit may follow each.
    pub fn is_numeric(&self, column: u64) -> bool {
        let cells = self.rows.iter().skip(1).filter_map(|row| row.get(column.saturating_sub(1) as usize));
        let is_number = |cell: &&String| {
            let number = cell.trim_end_matches(|c: char| c.is_alphabetic() || " %".contains(c));
            number.replace(',', ".").parse::<f64>().is_ok()
        };
        2 * cells.clone().filter(is_number).count() > cells.count()
    }

    /// The first column that holds IP addresses.
    pub fn addresses(&self) -> Option<u64> {
        let row = self.rows.get(1).or(self.rows.first())?;
        (1..).zip(row).find_map(|(column, cell)| cell.parse::<std::net::IpAddr>().ok().map(|_| column))
    }
}
