//! How `rename` works out the new names. A name need not be UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use jiff::tz::TimeZone;

use super::*;
use crate::builtin::{Alteration, Edits, Found, Obstacle, Selection, stem_and_ending};
use crate::disk::Certainty;
use crate::text;

/// How many bad names a refusal lists.
const NAMED: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum NamingError {
    #[error(
        "Say how to rename them: `--text`, `--number`, `--case`, `--prefix`, `--suffix`, `--date-prefix` or \
         `--ext`."
    )]
    NoRule,
    #[error("`--with`, `--regex` and `--at` need `--text`.")]
    NoText,
    #[error(transparent)]
    Needle(#[from] NeedleError),
    #[error("Nothing was renamed: {0}.")]
    BadNames(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
enum Flaw {
    #[error("would have no name")]
    Empty,
    #[error("would be hidden")]
    Hidden,
    #[error("would have a `/` in its name")]
    Slash,
}

/// Names that count up from a first one.
pub struct Series {
    before: String,
    first: u64,
    width: usize,
    after: String,
}

impl Series {
    /// The counter is the last run of digits before the extension.
    pub fn new(first: &str) -> Option<Self> {
        let has_ending = |(_, ending): &(&str, &str)| ending.starts_with(char::is_alphabetic);
        let stem = first.rsplit_once('.').filter(has_ending).map_or(first, |(stem, _)| stem);
        let (counted, after) = first.split_at(stem.rfind(|c: char| c.is_ascii_digit())? + 1);
        let before = counted.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &counted[before.len()..];
        let series = Self {
            before: before.into(),
            first: digits.parse::<u32>().ok()?.into(),
            width: digits.len(),
            after: after.into(),
        };
        (!first.contains(['/', '\0'])).then_some(series)
    }

    /// A file keeps its own extension, which the first name may show or leave out.
    pub fn name(&self, index: u64, stem: &[u8], ending: &[u8]) -> Vec<u8> {
        let name = format!("{}{:0width$}{}", self.before, self.first + index, self.after, width = self.width);
        let shown = name.rsplit_once('.').filter(|(_, it)| {
            !ending.is_empty() && self.after.contains('.') && it.starts_with(char::is_alphabetic)
        });
        let parts: Vec<&[u8]> =
            shown.map_or(&*name, |(start, _)| start).split('*').map(str::as_bytes).collect();
        [&parts.join(stem), ending].concat()
    }
}

pub struct Naming<'a> {
    rules: &'a RenameFiles,
    needle: Option<Needle>,
    series: Option<Series>,
}

impl<'a> Naming<'a> {
    pub fn new(rules: &'a RenameFiles) -> Result<Self, NamingError> {
        let how = Matching { is_regex: rules.regex, edge: rules.at, ..Matching::default() };
        let with = rules.with.as_ref().map_or("", |with| &with.0);
        let needle = rules.text.as_ref().map(|text| Needle::new(&text.0, with, how)).transpose()?;
        let series = rules.number.first().and_then(|first| Series::new(&first.0));
        let naming = Self { rules, needle, series };
        let adds =
            rules.prefix.is_some() || rules.suffix.is_some() || rules.ext.is_some() || naming.is_dated();
        match (&naming.needle, &naming.series, rules.case) {
            (None, ..) if rules.with.is_some() || rules.regex || rules.at.is_some() => {
                Err(NamingError::NoText)
            }
            (None, None, None) if !adds => Err(NamingError::NoRule),
            _ => Ok(naming),
        }
    }

    fn is_dated(&self) -> bool {
        self.rules.date_prefix.is_some() || self.rules.date_suffix.is_some()
    }

    fn name(&self, found: &Found, index: u64, zone: &TimeZone) -> Vec<u8> {
        let (rules, is_folder) = (self.rules, found.state.is_folder());
        let mut name = Parts::new(found.spot.name().as_bytes(), is_folder);
        if let Some((needle, text)) = self.needle.as_ref().zip(rules.text.as_ref()) {
            let is_about_ending = rules.regex || text.0.trim_end_matches('.').contains('.');
            let part = rules.part.unwrap_or(if is_about_ending { NamePart::Whole } else { NamePart::Stem });
            name.alter(part, is_folder, |it| needle.replace(it).0.into());
        }
        if let Some(series) = &self.series {
            name = Parts::new(&series.name(index, &name.stem, &name.ending), is_folder);
        }
        if let Some(case) = rules.case {
            let part = rules.part.unwrap_or(if case == LetterCase::Title {
                NamePart::Stem
            } else {
                NamePart::Whole
            });
            name.alter(part, is_folder, |it| recased(it, case));
        }
        let time = if rules.today { jiff::Timestamp::now().as_second() } else { found.state.modified.0 };
        let date =
            |format: &Option<DateStyle>| format.as_ref().map(|it| it.of(time, zone)).unwrap_or_default();
        let [prefix, suffix] =
            [&rules.prefix, &rules.suffix].map(|it| it.as_ref().map_or("", |it| &it.0).as_bytes());
        let (inner, outer): (&[u8], &[u8]) =
            if suffix.starts_with(b".") { (b"", suffix) } else { (suffix, b"") };
        if let Some(ext) = rules.ext.as_ref().filter(|_| !is_folder) {
            name.ending = format!(".{}", ext.0.trim_start_matches('.')).into();
        }
        let dates = [date(&rules.date_prefix), date(&rules.date_suffix)];
        [dates[0].as_bytes(), prefix, &name.stem, inner, dates[1].as_bytes(), &name.ending, outer].concat()
    }
}

/// A folder's name is all stem.
struct Parts {
    stem: Vec<u8>,
    ending: Vec<u8>,
}

impl Parts {
    fn new(name: &[u8], is_folder: bool) -> Self {
        let (stem, ending) = if is_folder { (name, &b""[..]) } else { stem_and_ending(name) };
        Self { stem: stem.into(), ending: ending.into() }
    }

    fn alter(&mut self, part: NamePart, is_folder: bool, alter: impl Fn(&[u8]) -> Vec<u8>) {
        match part {
            NamePart::Whole => *self = Self::new(&alter(&[&self.stem[..], &self.ending].concat()), is_folder),
            NamePart::Stem => self.stem = alter(&self.stem),
            NamePart::Ending => self.ending = alter(&self.ending),
        }
    }
}

fn recased(name: &[u8], case: LetterCase) -> Vec<u8> {
    let titled = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + &rest.to_lowercase()
    };
    let recase = |text: &str| match case {
        LetterCase::Lower => text.to_lowercase(),
        LetterCase::Upper => text.to_uppercase(),
        LetterCase::Title => text.split_inclusive([' ', '-', '_']).map(titled).collect(),
    };
    name.utf8_chunks()
        .flat_map(|chunk| [recase(chunk.valid()).as_bytes(), chunk.invalid()].concat())
        .collect()
}

fn flaw(old: &[u8], new: &[u8]) -> Option<Flaw> {
    match new {
        b"" | b"." | b".." => Some(Flaw::Empty),
        _ if new.contains(&b'/') => Some(Flaw::Slash),
        _ => (new.starts_with(b".") && !old.starts_with(b".")).then_some(Flaw::Hidden),
    }
}

/// A key by which `2` comes before `10`.
fn natural(name: &[u8]) -> Vec<u8> {
    const WIDEST: usize = 20;
    let padded = |run: &[u8]| {
        let zeros = if run[0].is_ascii_digit() { WIDEST.saturating_sub(run.len()) } else { 0 };
        [&[b'0'; WIDEST][..zeros], run].concat()
    };
    name.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()).flat_map(padded).collect()
}

impl Alteration for RenameFiles {
    fn edits(&self, mut files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        let (site, naming) = (edits.site, Naming::new(self).map_err(Obstacle::own)?);
        let needs_times = self.by_date || naming.is_dated() && !self.today;
        if let Some(new) =
            files.entries.iter().find(|it| needs_times && it.state.certainty == Certainty::Guessed)
        {
            return Err(Obstacle::Unforeseeable(site.name(new.spot.path())));
        }
        if naming.series.is_some() && files.scope.as_ref().is_some_and(|scope| !scope.is_ranked) {
            files
                .entries
                .sort_by_cached_key(|it| (it.spot.folder().to_owned(), natural(it.spot.name().as_bytes())));
        }
        if self.by_date {
            files.entries.sort_by_key(|found| found.state.modified);
        }
        let zone = if naming.is_dated() { TimeZone::system() } else { TimeZone::UTC };
        let (all, mut renames, mut flaws) = (files.entries.len(), Vec::new(), Vec::new());
        for (found, index) in files.drain().zip(0..) {
            let (old, new) = (found.spot.name().as_bytes(), naming.name(&found, index, &zone));
            match flaw(old, &new) {
                Some(flaw) => flaws.push(format!("{} {flaw}", site.name(found.spot.path()))),
                None if old == new => {}
                None => {
                    let spot = found.spot.renamed(OsStr::from_bytes(&new));
                    renames.push((found, spot));
                }
            }
        }
        if !flaws.is_empty() {
            let more = flaws.split_off(flaws.len().min(NAMED)).len();
            flaws.extend((more > 0).then(|| format!("and so with {more} more")));
            return Err(Obstacle::own(NamingError::BadNames(flaws.join("; "))));
        }
        if renames.is_empty() {
            edits.answer(format!("No name would change, of {}", text::count(all, "name")));
            return Ok(());
        }
        if renames.len() < all {
            edits
                .note(format!("Left as they are, since the name would not change: {}.", all - renames.len()));
        }
        let noun = if renames.iter().any(|(found, _)| found.state.is_folder()) { "item" } else { "file" };
        let count = edits.rename_all(renames, self.if_taken)?;
        edits.headline(format!("Rename {}", text::count(count, noun)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_counts_its_last_number_and_keeps_the_extension() {
        let second = |first| String::from_utf8(Series::new(first).unwrap().name(1, b"old", b".mp3")).unwrap();
        let names = ["2024-trip-009", "track 1.mp3", "01_*", "v1.9"].map(second);
        assert_eq!(names, ["2024-trip-010.mp3", "track 2.mp3", "02_old.mp3", "v1.10.mp3"]);
        assert!(Series::new("song.mp3").is_none());
    }

    #[test]
    fn case_leaves_what_is_not_utf8() {
        assert_eq!(recased(b"\xc3\x89T\xc9 x", LetterCase::Lower), b"\xc3\xa9t\xc9 x");
        assert_eq!(recased("it's éTÉ_two".as_bytes(), LetterCase::Title), "It's Été_Two".as_bytes());
    }

    #[test]
    fn two_comes_before_ten() {
        assert!(natural(b"a2.jpg") < natural(b"a10.jpg") && natural(b"a10") < natural(b"b1"));
    }
}
