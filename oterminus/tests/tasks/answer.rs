//! Whether what was printed answers a question, however it is laid out.

use std::sync::LazyLock;

use rexpect::reader::Regex;
use serde::Deserialize;

use crate::Result;
use crate::case::Patterns;
use crate::home::Home;
use crate::tree::Tree;

/// One fair reading of a question. Each string is a script that prints what is expected.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    names: Option<String>,
    lines: Option<String>,
    may: Option<String>,
    holds: Option<String>,
    numbers: Option<String>,
    sizes: Option<String>,
    #[serde(default)]
    has: Patterns,
    #[serde(default)]
    lacks: Patterns,
    #[serde(default)]
    ordered: bool,
    max_lines: Option<usize>,
}

impl Answer {
    pub fn check(&self) -> Result<()> {
        self.has.check().and(self.lacks.check())
    }

    /// Why `output` is not this answer. The home must be as the case starts with it.
    pub fn fault(&self, output: &str, home: &Home, tree: &Tree) -> Result<Option<String>> {
        let run = |script: &Option<String>| script.as_ref().map_or(Ok(String::new()), |s| home.output_of(s));
        let (may, mut faults) = (run(&self.may)?, Vec::new());
        if self.names.is_some() {
            faults.extend(self.wrong_names(output, &run(&self.names)?, &may, tree));
        }
        if self.lines.is_some() {
            faults.extend(self.wrong_lines(output, &run(&self.lines)?, &may));
        }
        let holds = run(&self.holds)?;
        faults.extend(holds.lines().find(|text| !output.contains(text)).map(|text| format!("no `{text}`")));

        let (numbers, sizes) = (run(&self.numbers)?, run(&self.sizes)?);
        let (numbers, sizes) = (first_numbers(&numbers)?, first_numbers(&sizes)?);
        let absent = numbers.iter().find(|&&number| !quantities(output).any(|(shown, ..)| shown == number));
        faults.extend(absent.map(|number| format!("no number {number}")));
        let absent = sizes.iter().find(|&&bytes| !shows_size(output, bytes));
        faults.extend(absent.map(|bytes| format!("no size of {bytes} bytes")));

        faults.extend(self.has.first_absent(output).map(|pattern| format!("nothing matches `{pattern}`")));
        faults
            .extend(self.lacks.first_present(output).map(|pattern| format!("something matches `{pattern}`")));

        // A long listing would hold almost any number by chance.
        let figures = numbers.len() + sizes.len();
        let bound = self.max_lines.or((figures > 0 && self.names.is_none()).then_some(figures + 1));
        faults.extend(
            bound.filter(|&most| output.lines().count() > most).map(|most| format!("over {most} lines")),
        );
        Ok(faults.into_iter().next())
    }

    fn wrong_names(&self, output: &str, wanted: &str, may: &str, tree: &Tree) -> Option<String> {
        let (wanted, may) = (named(wanted, tree), named(may, tree));
        let asks_for_folders = wanted.iter().all(|&(_, is_folder)| is_folder);
        let mut got = named(output, tree);
        got.retain(|entry @ (name, is_folder)| {
            let harmless = may.contains(entry) || name.starts_with('.') || (*is_folder && !asks_for_folders);
            wanted.contains(entry) || !harmless
        });
        let [got, wanted] = [got, wanted].map(|entries| entries.into_iter().map(|(name, _)| name).collect());
        self.mismatch(got, wanted)
    }

    fn wrong_lines(&self, output: &str, wanted: &str, may: &str) -> Option<String> {
        let (wanted, may): (Vec<_>, Vec<_>) = (content(wanted).collect(), content(may).collect());
        let known = || wanted.iter().chain(&may).copied();
        let got = content(output).map(|line| {
            let labelled = || known().find(|text| line.strip_suffix(text).is_some_and(is_label));
            known().find(|text| *text == line).or_else(labelled).unwrap_or(line)
        });
        self.mismatch(got.filter(|line| wanted.contains(line) || !may.contains(line)).collect(), wanted)
    }

    fn mismatch(&self, got: Vec<&str>, wanted: Vec<&str>) -> Option<String> {
        let count = |list: &[&str], item: &str| list.iter().filter(|other| **other == item).count();
        if let Some(item) = wanted.iter().find(|item| count(&got, item) < count(&wanted, item)) {
            Some(format!("`{item}` is missing"))
        } else if let Some(item) = got.iter().find(|item| count(&got, item) > count(&wanted, item)) {
            Some(format!("`{item}` is extra"))
        } else {
            (self.ordered && got != wanted).then(|| "the order is wrong".into())
        }
    }
}

/// The first entry of the tree that each line names, without repeats, and whether it is a folder.
fn named<'a>(text: &str, tree: &'a Tree) -> Vec<(&'a str, bool)> {
    let (names, mut found) = (tree.names().collect::<Vec<_>>(), Vec::new());
    let joins = |letter: char| letter.is_alphanumeric() || "._-~".contains(letter);
    for line in text.lines().filter(|line| !line.contains(".git/")) {
        let place = |name: &str| {
            line.match_indices(name).map(|(at, _)| at).find(|&at| {
                let after = &line[at + name.len()..];
                let is_parent = after.strip_prefix('/').is_some_and(|rest| rest.starts_with(joins));
                !line[..at].ends_with(joins) && !after.starts_with(joins) && !is_parent
            })
        };
        let hits = names.iter().filter_map(|&entry| Some((place(entry.0)?, entry)));
        let first = hits.min_by_key(|&(at, (name, _))| (at, usize::MAX - name.len()));
        found.extend(first.map(|(_, entry)| entry).filter(|entry| !found.contains(entry)));
    }
    found
}

/// Lines without their margins, and without the blanks and rules that programs put between them.
fn content(text: &str) -> impl Iterator<Item = &str> {
    let numbered_blank =
        |line: &str| line.strip_suffix('\t').is_some_and(|n| n.trim().parse::<u32>().is_ok());
    let lines = text.lines().filter(move |line| !numbered_blank(line)).map(str::trim);
    lines.filter(|line| !line.is_empty() && *line != "--" && !line.starts_with("==> "))
}

/// A file's name, a line's number or both, as `grep` and `cat -n` put them before a line.
fn is_label(text: &str) -> bool {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^:]*[./][^:]*[:-])?([0-9]+[:\t-])?[ \t]*$").unwrap());
    LABEL.is_match(text)
}

fn first_numbers(text: &str) -> Result<Vec<f64>> {
    let number = |line: &str| line.split_whitespace().next()?.parse().ok();
    text.lines().map(|line| number(line).ok_or_else(|| format!("`{line}` is no number").into())).collect()
}

/// Each number that stands alone or has a unit: its value, its last digit's worth, and what follows it.
fn quantities(text: &str) -> impl Iterator<Item = (f64, f64, &str)> {
    let words: Vec<_> =
        text.split(|letter: char| letter.is_whitespace() || ",:()".contains(letter)).collect();
    (0..words.len()).filter_map(move |index| {
        let digits = words[index].trim_end_matches(|letter| "kKMGiB".contains(letter));
        let attached = &words[index][digits.len()..];
        let unit = if attached.is_empty() { words.get(index + 1).copied().unwrap_or("") } else { attached };
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        Some((digits.parse().ok()?, 0.1_f64.powi(decimals as i32), unit))
    })
}

fn shows_size(text: &str, bytes: f64) -> bool {
    quantities(text).any(|(value, step, unit)| {
        let powers: &[i32] = match unit.trim_end_matches(['i', 'B']) {
            "k" | "K" => &[1],
            "M" => &[2],
            "G" => &[3],
            // `du` prints no unit.
            _ => &[0, 1, 2],
        };
        let mut scales = powers.iter().flat_map(|&power| [1000_f64.powi(power), 1024_f64.powi(power)]);
        // Rounding may cost the last digit, unless that digit is most of the figure.
        let slack = |scale: f64| (step * scale).min(bytes * 0.1).max(bytes * 0.005);
        scales.any(|scale| (value * scale - bytes).abs() <= slack(scale))
    })
}
