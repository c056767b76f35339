//! Everything that we print. A closed pipe is not an error, and no text can move the cursor.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstyle::{AnsiColor, Style};

use crate::settings::Colour;
use crate::text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

const LABEL_WIDTH: usize = 10;
/// Below this, a row's text goes under its label and not beside it.
const NARROW: usize = 40;

static COLOUR: Mutex<Colour> = Mutex::new(Colour::Auto);
static LOST: AtomicBool = AtomicBool::new(false);

pub fn set_colour(mode: Colour) {
    COLOUR.lock().into_iter().for_each(|mut colour| *colour = mode);
}

/// Whether stdout refused something, as a full disk does.
pub fn output_was_lost() -> bool {
    LOST.load(Relaxed)
}

/// Stdout or stderr, each of which may or may not be a terminal.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Out => io::stdout().is_terminal(),
            Self::Err => io::stderr().is_terminal(),
        }
    }

    pub fn has_colour(self) -> bool {
        match COLOUR.lock().map_or(Colour::Auto, |colour| *colour) {
            _ if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => false,
            Colour::Auto => self.is_terminal() && !is_dumb(),
            mode => mode == Colour::Always,
        }
    }

    /// `None` for a pipe or a file, where lines are never wrapped.
    pub fn width(self) -> Option<usize> {
        let size = match self {
            Self::Out => rustix::termios::tcgetwinsize(io::stdout()),
            Self::Err => rustix::termios::tcgetwinsize(io::stderr()),
        };
        size.ok().map(|size| usize::from(size.ws_col)).filter(|width| *width > 0)
    }

    /// Writes text of our own as it is.
    pub fn write(self, text: impl AsRef<[u8]>) {
        if self == Self::Err {
            // There is nowhere left to report this failure.
            let _ = io::stderr().write_all(text.as_ref());
            return;
        }
        let mut stdout = io::stdout().lock();
        if let Err(fault) = stdout.write_all(text.as_ref()).and_then(|()| stdout.flush())
            && fault.kind() != io::ErrorKind::BrokenPipe
            && !LOST.swap(true, Relaxed)
        {
            error(format_args!("Cannot write the output: {}.", text::cause(&fault)));
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Stream::write(*self, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// One line on stdout, never wrapped.
pub fn out(line: impl Display) {
    Sheet::new(Stream::Out).verbatim(PLAIN, line).print();
}

/// One line on stderr.
pub fn note(line: impl Display) {
    Sheet::new(Stream::Err).line(PLAIN, line).print();
}

pub fn warn(line: impl Display) {
    Sheet::new(Stream::Err).tagged(WARN, "warning:", line).print();
}

pub fn error(line: impl Display) {
    Sheet::new(Stream::Err).tagged(BAD, "error:", line).print();
}

/// Prints the error, and gives back the exit code.
pub fn fail(code: u8, line: impl Display) -> u8 {
    error(line);
    code
}

/// Lines that are printed in one write. All text goes through `text::visible`.
pub struct Sheet {
    /// With none, the text is kept.
    stream: Option<Stream>,
    colour: bool,
    width: Option<usize>,
    label_width: usize,
    text: String,
}

impl Sheet {
    pub fn new(stream: Stream) -> Self {
        let (colour, width) = (stream.has_colour(), stream.width());
        Self { stream: Some(stream), colour, width, label_width: LABEL_WIDTH, text: String::new() }
    }

    /// The plain text of a sheet that is not printed.
    pub fn text(write: impl FnOnce(&mut Self)) -> String {
        let mut sheet =
            Self { stream: None, colour: false, width: None, label_width: LABEL_WIDTH, text: String::new() };
        write(&mut sheet);
        sheet.text
    }

    /// Makes room for the longest of these labels in the rows that follow.
    pub fn fit<T: AsRef<str>>(&mut self, labels: impl IntoIterator<Item = T>) -> &mut Self {
        let widths = labels.into_iter().map(|label| label.as_ref().chars().count());
        self.label_width = widths.max().unwrap_or(LABEL_WIDTH);
        self
    }

    /// A line that is left whole, so that it can be copied.
    pub fn verbatim(&mut self, style: Style, line: impl Display) -> &mut Self {
        self.paint(style, &text::unmistakable(&line.to_string()));
        self.blank()
    }

    /// A paragraph.
    pub fn line(&mut self, style: Style, line: impl Display) -> &mut Self {
        self.flow(style, &line.to_string(), 0, 0)
    }

    /// A paragraph after a styled word.
    pub fn tagged(&mut self, style: Style, tag: &str, line: impl Display) -> &mut Self {
        self.paint(style, &text::unmistakable(tag));
        self.text.push(' ');
        self.flow(PLAIN, &line.to_string(), tag.chars().count() + 1, 2)
    }

    /// An indented label, with its text in a column beside it.
    pub fn row(&mut self, style: Style, label: &str, line: impl Display) -> &mut Self {
        let label = text::unmistakable(label);
        let length = label.chars().count();
        self.text += "  ";
        self.paint(style, &label);
        let column = self.label_width + 4;
        if self.width.is_some_and(|width| width < NARROW.max(column + NARROW / 2)) {
            self.text += if length == 0 { "  " } else { "\n    " };
            return self.flow(PLAIN, &line.to_string(), 4, 4);
        }
        let start = column.max(length + 4);
        self.text += &" ".repeat(start - length - 2);
        self.flow(PLAIN, &line.to_string(), start, column)
    }

    /// A row whose pieces each have a style. It is never wrapped.
    pub fn marked(&mut self, style: Style, label: &str, pieces: &[(Style, String)]) -> &mut Self {
        self.text += "  ";
        self.paint(style, &text::visible(label));
        self.text += &" ".repeat(self.label_width.saturating_sub(label.chars().count()) + 2);
        pieces.iter().for_each(|(style, piece)| self.paint(*style, &text::visible(piece)));
        self.blank()
    }

    pub fn blank(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    /// Prints what it holds if that has grown large, so that a long list need not be kept.
    pub fn spill(&mut self) {
        if self.text.len() > 64 << 10 {
            self.print();
        }
    }

    pub fn print(&mut self) {
        if let Some(stream) = self.stream {
            stream.write(std::mem::take(&mut self.text));
        }
    }

    /// Wraps text that begins at column `start`, with later lines at `indent`.
    fn flow(&mut self, style: Style, line: &str, start: usize, indent: usize) -> &mut Self {
        let line = text::unmistakable(line);
        let Some(width) = self.width else {
            self.paint(style, &line);
            return self.blank();
        };
        let (first, rest) = (" ".repeat(start), " ".repeat(indent));
        let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest);
        // A path or a flag stays in one piece.
        let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrapped = textwrap::fill(&line, options);
        self.paint(style, wrapped.strip_prefix(&first).unwrap_or(&wrapped));
        self.blank()
    }

    fn paint(&mut self, style: Style, text: &str) {
        let style = if self.colour { style } else { PLAIN };
        // Writing to a `String` cannot fail.
        let _ = write!(self.text, "{style}{text}{style:#}");
    }
}
