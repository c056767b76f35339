//! What a built-in question is given, and what it gives.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::obstacle::Obstacle;
use super::selection::Selection;
use crate::rows::{self, Layout, Rows};
use crate::site::Site;
use crate::text;

/// What passes from one stage to the next.
pub enum Flow {
    Nothing,
    Files(Selection),
    Rows(Rows),
    Text(Box<dyn Read + Send>),
    /// Text that is worked out as it is written.
    Report(Box<Reporter>),
    /// The line that answers a question with no, for which the exit code is 1.
    No(String),
}

type Reporter = dyn FnOnce(&mut dyn Write, &mut Call) -> io::Result<()> + Send;

impl Flow {
    /// One line of text.
    pub fn line(text: impl std::fmt::Display) -> Self {
        Self::Text(Box::new(io::Cursor::new(format!("{text}\n"))))
    }

    pub fn report(write: impl FnOnce(&mut dyn Write, &mut Call) -> io::Result<()> + Send + 'static) -> Self {
        Self::Report(Box::new(write))
    }

    pub fn into_rows(self) -> Result<Rows, Obstacle> {
        if let Self::Rows(rows) = self { Ok(rows) } else { Err(Obstacle::NoRows) }
    }

    /// Writes it as the answer: files one a line, and for a person with their sizes and dates. An
    /// error that is not the output's own holds an `Obstacle`.
    pub fn write(self, out: &mut impl Write, call: &mut Call) -> io::Result<()> {
        let files = match self {
            Self::Nothing => return Ok(()),
            Self::Text(mut text) => return io::copy(&mut text, out).map(drop),
            Self::Report(write) => return write(out, call),
            Self::Rows(rows) => return write_rows(&rows, out, call),
            Self::No(line) => return writeln!(out, "{line}"),
            Self::Files(files) => files,
        };
        let zone = (call.audience == Audience::Terminal).then(jiff::tz::TimeZone::system);
        for found in &files.entries {
            let (path, state) = (found.spot.path(), &found.state);
            call.site.watch.check()?;
            let Some(zone) = &zone else {
                out.write_all(call.site.relative(&path).as_os_str().as_encoded_bytes())?;
                out.write_all(b"\n")?;
                continue;
            };
            let time = jiff::Timestamp::from_second(state.modified.0)
                .unwrap_or_default()
                .to_zoned_datetime(zone.clone());
            let (size, mark) =
                if state.is_folder() { (String::new(), "/") } else { (text::size(state.size), "") };
            let name = call.site.name(&path);
            writeln!(out, "{size:>10}  {}  {}{mark}", time.strftime("%F %R"), text::visible(&name))?;
        }
        match files.entries.len() {
            0 => call.notes.insert(0, "None found.".into()),
            2.. if zone.is_some() => call.notes.insert(0, format!("{}.", files.tally())),
            _ => {}
        }
        Ok(())
    }
}

fn write_rows(rows: &Rows, out: &mut impl Write, call: &mut Call) -> io::Result<()> {
    let layout = if call.audience == Audience::Terminal { Layout::Aligned } else { Layout::Csv };
    match rows::print(rows, layout, out) {
        Ok(notes) => call.notes.extend(notes),
        Err(rows::Error::Write(error)) => return Err(error),
        Err(error) => return Err(Obstacle::own(error).into()),
    }
    Ok(())
}

/// Who gets a stage's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Terminal,
    /// A pipe, a file or a program.
    Script,
    /// A built-in change.
    Change,
}

/// The surroundings of one stage.
pub struct Call<'a> {
    pub site: &'a Site,
    pub audience: Audience,
    /// Our own files and the trash, which no walk may go into. Each is resolved.
    pub private: &'a [PathBuf],
    /// Sentences that go beside the answer, such as what was left out.
    pub notes: Vec<String>,
}
