//! Output that may outgrow the screen: the first screenful is shown as it comes, and all is kept for a pager.

/// So many characters are kept, at most.
pub const MAX_PAGED_CHARS: usize = 16_000_000;

const TAB_STOP: usize = 8;

/// How much a terminal shows at once.
#[derive(Clone, Copy)]
pub struct Screenful {
    pub rows: usize,
    pub columns: usize,
}

/// All the output so far, and how much of it has been shown.
pub struct Spool {
    room: Screenful,
    text: String,
    shown: usize,
    /// The rows that the finished lines take, and the columns that the open one does.
    used: Screenful,
}

impl Spool {
    pub fn new(room: Screenful) -> Self {
        Self { room, text: String::new(), shown: 0, used: Screenful { rows: 0, columns: 0 } }
    }

    /// Keeps more output, and gives the part of it that still fits on the screen.
    pub fn take(&mut self, more: &str) -> &str {
        let (start, was_full) = (self.shown, self.is_full());
        self.text.push_str(more);
        for line in more.split_inclusive('\n').filter(|_| !was_full) {
            for cell in line.trim_end_matches('\n').split_inclusive('\t') {
                self.used.columns += textwrap::core::display_width(cell.trim_end_matches('\t'));
                if cell.ends_with('\t') {
                    self.used.columns = (self.used.columns + 1).next_multiple_of(TAB_STOP);
                }
            }
            let rows = self.used.rows + self.used.columns.div_ceil(self.room.columns.max(1)).max(1);
            if rows > self.room.rows {
                break;
            }
            self.shown += line.len();
            if line.ends_with('\n') {
                self.used = Screenful { rows, columns: 0 };
            }
        }
        &self.text[start..self.shown]
    }

    pub fn is_full(&self) -> bool {
        self.shown < self.text.len()
    }

    pub fn all(&self) -> &str {
        &self.text
    }

    /// What did not fit.
    pub fn rest(&self) -> &str {
        &self.text[self.shown..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_count_and_styles_do_not() {
        let mut spool = Spool::new(Screenful { rows: 4, columns: 5 });
        assert_eq!(spool.take("\x1b[1mfive.\x1b[0m\n\nsix"), "\x1b[1mfive.\x1b[0m\n\nsix");
        assert_eq!(spool.take("...\n"), "...\n");
        assert!(!spool.is_full());
        assert_eq!(spool.take("more\n"), "");
        assert_eq!(spool.take("\n"), "");
        assert_eq!(spool.rest(), "more\n\n");
    }

    #[test]
    fn a_tab_goes_on_to_its_stop() {
        let mut spool = Spool::new(Screenful { rows: 2, columns: 16 });
        assert_eq!(spool.take("a\tb\nc\td\te\n"), "a\tb\n");
    }
}
