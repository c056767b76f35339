//! What the start of a file says of its columns.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const SAMPLE_BYTES: u64 = 8 << 10;

pub struct Table {
    pub separator: char,
    pub is_binary: bool,
    /// The start of the file, in lower case.
    sample: String,
    /// The first two lines, in cells.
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
            rows: sample.lines().take(2).map(cells).collect(),
        }
    }

    /// The columns' names, if the first line gives them.
    pub fn header(&self) -> &[String] {
        let is_name = |cell: &String| cell.starts_with(char::is_alphabetic);
        let header = self
            .rows
            .first()
            .filter(|row| row.len() > 1 && ",;\t".contains(self.separator) && row.iter().all(is_name));
        header.map_or(&[], Vec::as_slice)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.sample.contains(text.to_lowercase().trim_end_matches('s'))
    }

    pub fn width(&self) -> u64 {
        self.rows.first().map_or(1, |row| row.len() as u64)
    }

    /// Whether a column, counted from 1, holds numbers.
    pub fn is_numeric(&self, column: u64) -> bool {
        let cell = self.rows.last().and_then(|row| row.get(column.saturating_sub(1) as usize));
        cell.is_some_and(|cell| cell.replace(',', ".").parse::<f64>().is_ok())
    }

    /// The first column that holds IP addresses.
    pub fn addresses(&self) -> Option<u64> {
        let row = self.rows.last()?;
        (1..).zip(row).find_map(|(column, cell)| cell.parse::<std::net::IpAddr>().ok().map(|_| column))
    }
}
