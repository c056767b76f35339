//! Requests about lines, as a pipeline of the programs that play the roles.

use super::*;
use crate::meaning::{Files as Chosen, Finding, Fit, Lines, Op, Reach, Search as Sought, Test, Unit};
use crate::registry::Args;

pub fn text_stages(lines: &Lines, site: &Site) -> Result<Vec<Args>, Unable> {
    let mut stages = Stages::default();
    let files = &spelled_briefly(&lines.files, site)?;
    let Some((first, rest)) = lines.ops.split_first() else {
        stages.start(Role::Show, "")?;
        return stages.feed(&operands(files, site)?).map(|()| stages.0);
    };
    let has_no_text =
        files.tests.iter().any(names_no_text) || files.named.iter().any(|it| hides_its_text(it));
    if matches!(first, Op::Search(_)) && has_no_text {
        return Err(Unable::NotText);
    }
    if let Op::Search(search) = first
        && let Some(own) = own_search(search, files, site)?
    {
        stages.0 = own;
        return rest.iter().try_for_each(|op| stages.op(op)).map(|()| stages.0);
    }
    stages.op(first)?;
    if matches!(first, Op::Search(_)) && can_be_walked_by_a_search(files) {
        stages.walk(files, site)?;
    } else {
        let paths = operands(files, site)?;
        stages.feed(&paths)?;
        // The last line of a count is the total.
        if matches!(first, Op::Total(_)) && paths.len() > 1 {
            stages.start(Role::Last, 1)?;
        }
    }
    rest.iter().try_for_each(|op| stages.op(op))?;
    Ok(stages.0)
}

fn operands(files: &Chosen, site: &Site) -> Result<Vec<String>, Unable> {
    match files.named.is_empty() || files.is_narrowed() {
        true => some(list(&Chosen { entry: Some(crate::meaning::Entry::File), ..files.clone() }, site)?),
        false => Ok([&files.named[..], &files.places].concat()),
    }
}

/// A search can itself go down folders, and pick files by one list of names.
fn can_be_walked_by_a_search(files: &Chosen) -> bool {
    let is_by_name = |test: &Test| {
        matches!(test, Test::Is(_))
            || matches!(test, Test::Not(test) if matches!(**test, Test::Is(_) | Test::Inside(_)))
    };
    let lists = files.tests.iter().filter(|test| matches!(test, Test::Is(_))).count();
    let goes_down = files.reach.is_none_or(|reach| reach == Reach::Deep) && files.limit.is_none();
    (files.named.is_empty() || !files.places.is_empty())
        && goes_down
        && lists < 2
        && files.tests.iter().all(is_by_name)
}

impl Stages {
    fn walk(&mut self, files: &Chosen, site: &Site) -> Result<(), Unable> {
        self.add(Role::SearchRecursive, "")?;
        for test in &files.tests {
            let (test, role) = if let Test::Not(test) = test {
                (&**test, Role::SearchExclude)
            } else {
                (test, Role::SearchInclude)
            };
            match test {
                Test::Is(sorts) => {
                    sorts.iter().flat_map(name_patterns).try_for_each(|it| self.add(role, it))?
                }
                Test::Inside(folder) => self.add(Role::SearchSkipFolder, folder)?,
                _ => {}
            }
        }
        let has_repository = |folder: &str| site.exists(std::path::Path::new(folder).join(".git"));
        if files.places.is_empty() && has_repository(".")
            || files.places.iter().any(|folder| has_repository(folder))
        {
            self.add(Role::SearchSkipFolder, ".git")?;
        }
        self.feed(&[&files.named[..], &files.places].concat())
    }

    pub fn op(&mut self, op: &Op) -> Result<(), Unable> {
        match op {
            Op::Search(search) => self.search(search),
            Op::Numbered => self.start(Role::ShowNumbered, ""),
            Op::Reversed => self.start(Role::ShowReversed, ""),
            Op::Sort(sorting) => {
                self.start(Role::Sort, "")?;
                if let Some((column, separator)) = sorting.key {
                    self.add(Role::SortColumn, column)?;
                    (separator != ' ').then(|| self.add(Role::SortSeparator, separator)).transpose()?;
                }
                self.switch([
                    (Role::SortUnique, sorting.unique),
                    (Role::SortNumbers, sorting.numeric),
                    (Role::SortAnyCase, sorting.any_case),
                    (Role::SortReversed, sorting.descending),
                ])
            }
            Op::Columns(columns, separator) => {
                self.start(Role::Columns, columns.iter().map(u64::to_string).collect::<Vec<_>>().join(","))?;
                if *separator == '\t' { Ok(()) } else { self.add(Role::ColumnSeparator, separator) }
            }
            Op::Characters(from, to) => self.start(Role::Characters, format!("{from}-{to}")),
            Op::Tally => self.start(Role::Tally, ""),
            Op::Repeated => self.start(Role::Repeated, ""),
            Op::Unrepeated => self.start(Role::Unrepeated, ""),
            Op::First(lines) => self.start(Role::First, lines),
            Op::Last(lines) => self.start(Role::Last, lines),
            Op::From(line) => self.start(Role::From, line),
            Op::FirstBytes(bytes) => self.start(Role::FirstBytes, bytes),
            Op::LastBytes(bytes) => self.start(Role::LastBytes, bytes),
            Op::Count(units) | Op::Total(units) => units.iter().enumerate().try_for_each(|(index, unit)| {
                let role = match unit {
                    Unit::Lines => Role::CountLines,
                    Unit::Words => Role::CountWords,
                    Unit::Characters => Role::CountCharacters,
                    Unit::Bytes => Role::CountBytes,
                };
                if index == 0 { self.start(role, "") } else { self.add(role, "") }
            }),
        }
    }

    fn search(&mut self, search: &Sought) -> Result<(), Unable> {
        let patterns = patterns(search);
        let has = |signs: &str| patterns.iter().any(|text| text.contains(|c| signs.contains(c)));
        let (is_literal, names) = (search.fit == Fit::Anywhere, search.finding == Finding::FileNames);
        self.start(Role::Search, "")?;
        patterns.iter().try_for_each(|pattern| self.add(Role::SearchPattern, pattern))?;
        self.switch([
            (Role::SearchAnyCase, search.any_case && !search.texts.is_empty()),
            (Role::SearchLiteral, is_literal && has(r"\.[*^$")),
            (Role::SearchRegex, !is_literal && has(r"\+?(|{")),
            (Role::SearchWords, search.whole_words),
            (Role::SearchInverted, search.inverted && !names),
            (Role::SearchNamesWithout, search.inverted && names),
            (Role::SearchNames, !search.inverted && names),
            (Role::SearchNumbered, search.finding == Finding::NumberedLines),
            (Role::SearchOnlyMatches, search.finding == Finding::Matches),
            (Role::SearchCount, search.finding == Finding::CountInEachFile),
        ])?;
        match (search.lines_before, search.lines_after) {
            (0, 0) => Ok(()),
            (before, after) if before == after => self.add(Role::SearchAround, before),
            (before, after) => [(Role::SearchBefore, before), (Role::SearchAfter, after)]
                .into_iter()
                .filter(|(_, lines)| *lines > 0)
                .try_for_each(|(role, lines)| self.add(role, lines)),
        }
    }
}

/// What a search looks for. They are regular expressions, unless a text may be anywhere.
pub fn patterns(search: &Sought) -> Vec<String> {
    let escaped = |text: &String| {
        text.chars()
            .flat_map(|c| r"\.[]()*+?{}|^$".contains(c).then_some('\\').into_iter().chain([c]))
            .collect::<String>()
    };
    match search.fit {
        Fit::Anywhere | Fit::Regex => search.texts.clone(),
        Fit::AtStart => search.texts.iter().map(|text| format!("^{}", escaped(text))).collect(),
        Fit::AtEnd => search.texts.iter().map(|text| format!("{}$", escaped(text))).collect(),
        Fit::Blank => vec![r"^\s*$".into()],
        Fit::Comment => vec![r"^\s*#".into()],
        Fit::Email => vec!["[[:alnum:]._+-]+@[[:alnum:].-]+[[:alpha:]]".into()],
        Fit::Url => vec!["https?://[^[:space:]\"']+".into()],
    }
}
