//! What the start of a file says of its columns.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: u64 = 8 << 10;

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
    /// A file that cannot be read has no rows, and its name decides the separator.
    pub fn peek(path: &Path, separator: Option<char>) -> Self {
        let mut sample = Vec::new();
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample));
        }
        let (sample, ..) = encoding_rs::UTF_8.decode(&sample);
        let first = sample.lines().next().unwrap_or_default();
        let by_name = if path.extension().is_some_and(|ending| ending == "csv") { ',' } else { ' ' };
        let separator =
            separator.or(['\t', ',', ';', '|'].into_iter().find(|it| first.contains(*it))).unwrap_or(by_name);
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

    /// The columns' names, if the first line gives them.
    pub fn header(&self) -> &[String] {
        let is_name = |cell: &String| cell.is_empty() || cell.starts_with(char::is_alphabetic);
        let header = self
            .rows
            .first()
            .filter(|row| row.len() > 1 && ",;\t".contains(self.separator) && row.iter().all(is_name));
        header.map_or(&[], Vec::as_slice)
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

    /// Whether a quoted cell holds the separator or a line break, where it would be cut in two.
    pub fn has_split_cell(&self) -> bool {
        let mut quoted = self.sample.split('"').skip(1).step_by(2);
        self.separator != ' ' && quoted.any(|cell| cell.contains([self.separator, '\n']))
    }

    /// The first column that holds IP addresses.
    pub fn addresses(&self) -> Option<u64> {
        let row = self.rows.get(1).or(self.rows.first())?;
        (1..).zip(row).find_map(|(column, cell)| cell.parse::<std::net::IpAddr>().ok().map(|_| column))
    }
}
