//! "What does tar -xzf do": a command line explained from the registry. Nothing is planned or run.

use std::ffi::OsString;

use crate::packs;
use crate::registry::{self, Args, Fault, Spec};
use crate::ui::console::exit;
use crate::ui::console::print::{self, BOLD, DIM, PLAIN, Sheet, Stream};
use crate::ui::subcommands::discover;

/// The words around the line that is asked about.
const FRAMES: [(&str, &str); 6] = [
    ("what does ", " do"),
    ("what does ", " mean"),
    ("what would ", " do"),
    ("what will ", " do"),
    ("explain what ", " does"),
    ("explain the command ", ""),
];

/// The stages of a line that a request asks about.
pub struct Gloss(Vec<(&'static Spec, Vec<OsString>)>);

impl Gloss {
    /// A program's bare name is left to the planner, which gives its manual page.
    pub fn asked_for(request: &str) -> Option<Self> {
        let request = request.trim_end_matches(['?', '\\', ' ']);
        let line = FRAMES.iter().find_map(|(before, after)| {
            let (start, rest) = request.split_at_checked(before.len())?;
            rest.strip_suffix(after).filter(|_| start.eq_ignore_ascii_case(before))
        })?;
        let mut words = shlex::split(line.trim_matches(['`', '“', '”']))?;
        if let [quoted] = &words[..] {
            words = shlex::split(quoted)?;
        }
        let stages = words.split(|word| word == "|").map(|stage| {
            let (name, rest) = stage.split_first()?;
            Some((packs::command(name)?, Vec::from_iter(rest.iter().map(OsString::from))))
        });
        let stages: Vec<_> = stages.collect::<Option<_>>()?;
        let is_more_than_a_name = |(spec, words): &(&Spec, Vec<OsString>)| {
            let is_subcommand = |word: &OsString| {
                spec.forms.iter().any(|form| form.subcommand.first().is_some_and(|own| word == own))
            };
            words.iter().any(|word| word.as_encoded_bytes().starts_with(b"-"))
                || words.first().map_or(spec.is_builtin(), is_subcommand)
        };
        stages.iter().any(is_more_than_a_name).then_some(Self(stages))
    }

    /// Prints the explanation, and gives the exit code.
    pub fn show(&self) -> u8 {
        let stages: Result<Vec<Args>, Fault> =
            self.0.iter().map(|(spec, words)| registry::sketch(spec, words)).collect();
        match stages {
            Ok(stages) => {
                let mut sheet = Sheet::new(Stream::Out);
                stages.iter().for_each(|args| explain(&mut sheet, args));
                sheet.print();
                exit::OK
            }
            Err(fault) => {
                print::fail(exit::USAGE, format_args!("{fault} The program's manual page has the rest."))
            }
        }
    }
}

fn explain(sheet: &mut Sheet, args: &Args) {
    let form = args.form;
    sheet.tagged(BOLD, &form.title(), format_args!("{} [{}]", form.description, form.risk.as_str()));
    for field in args.given().filter_map(|(at, _)| form.fields.get(at)) {
        sheet.row(PLAIN, field.spellings.first().unwrap_or(&field.name), discover::field_summary(field));
    }
    sheet.line(DIM, format_args!("`oterminus help {}` lists its other flags.", form.spec.name));
}
