//! A search that `grep` would get wrong, since a file is compressed or is not UTF-8.

use std::path::Path;

use super::*;
use crate::meaning::{Entry, Files as Chosen, Finding, Fit, Reach, Search as Sought};
use crate::registry::Args;

/// So many files and bytes are looked into. Our own search takes a larger folder, to be sure.
const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 16 << 20;

/// The stages of our own search, if these files need it.
pub fn own_search(search: &Sought, files: &Chosen, site: &Site) -> Result<Option<Vec<Args>>, Unable> {
    let is_named = !files.named.is_empty() && files.places.is_empty() && !files.is_narrowed();
    let is_named = is_named && !files.named.iter().any(|path| site.is_folder(path));
    let walked = Chosen {
        places: if files.source.is_none() {
            [&files.named[..], &files.places].concat()
        } else {
            files.places.clone()
        },
        named: if files.source.is_none() { Vec::new() } else { files.named.clone() },
        entry: Some(Entry::File),
        reach: files.reach.or(Some(Reach::Deep)),
        with_hidden: true,
        ..files.clone()
    };
    let paths = if is_named { files.named.clone() } else { list(&walked, site).unwrap_or_default() };
    if !needs_decoding(&paths, is_named, site) {
        return Ok(None);
    }
    let give = match search.finding {
        Finding::Lines => None,
        Finding::NumberedLines => Some(Reported::Numbered),
        Finding::Matches => Some(Reported::Parts),
        Finding::FileNames => Some(Reported::Names),
        Finding::CountInEachFile => Some(Reported::Count),
    };
    let mut line = Line::of::<FindMatches>();
    line.each("--text", patterns(search))?.switch("--regex", search.fit != Fit::Anywhere)?;
    line.switch("--ignore-case", search.any_case)?
        .switch("--words", search.whole_words)?
        .switch("--invert", search.inverted)?;
    for (flag, lines) in [("--before", search.lines_before), ("--after", search.lines_after)] {
        line.each(flag, (lines > 0).then_some(lines))?;
    }
    line.each("--give", give.map(Reported::as_str))?;
    let mut stages = Stages(vec![line.0]);
    if is_named {
        stages.feed(&paths)?
    } else {
        stages.0.insert(0, selector(&walked, site)?)
    }
    Ok(Some(stages.0))
}

/// `grep` itself says so when it meets a bad byte late in a file that is named.
fn needs_decoding(paths: &[String], is_named: bool, site: &Site) -> bool {
    let mut left = MAX_BYTES;
    let mut is_needed = |path: &String| {
        let Ok(input) = input(Path::new(path), site) else { return false };
        let size = input.path.metadata().map_or(0, |it| it.len());
        match Readability::of(&input, if size > left { 0 } else { size }) {
            Ok(Readability::Decoded) => true,
            Ok(Readability::Plain) if size > left => !is_named,
            Ok(Readability::Plain) => {
                left -= size;
                false
            }
            Ok(Readability::Binary) | Err(_) => false,
        }
    };
    !is_named && paths.len() > MAX_FILES || paths.iter().any(&mut is_needed)
}
