//! The command line. `cargo test` hands every target the flags and filters meant for libtest.

use std::path::PathBuf;

use rexpect::reader::Regex;

use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Quick,
    Figures,
    CheckCases,
}

pub struct Options {
    pub work: Work,
    pub binary: PathBuf,
    pub scene: PathBuf,
    pub files: Vec<PathBuf>,
    pub list: bool,
    only: Option<Regex>,
    filters: Vec<String>,
    skips: Vec<String>,
    ignored_only: bool,
}

fn existing(path: &str) -> Result<PathBuf> {
    Ok(std::fs::canonicalize(path).map_err(|why| format!("{path}: {why}"))?)
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self {
            work: Work::Quick,
            binary: env!("CARGO_BIN_EXE_oterminus").into(),
            scene: crate::case::folder().join("scene.sh"),
            files: Vec::new(),
            list: false,
            only: None,
            filters: Vec::new(),
            skips: Vec::new(),
            ignored_only: false,
        };
        let (mut all, mut check, mut words) = (false, false, Vec::new());
        while let Some(arg) = args.next() {
            let (flag, attached) =
                arg.split_once('=').map_or((&*arg, None), |(flag, rest)| (flag, Some(rest)));
            let mut value =
                || attached.map(String::from).or_else(|| args.next()).ok_or(format!("{flag} needs a value"));
            match flag {
                "--all" => all = true,
                "--check-cases" => check = true,
                "--only" => options.only = Some(Regex::new(&format!("^(?:{})", value()?))?),
                "--bin" => options.binary = existing(&value()?)?,
                "--scene" => options.scene = existing(&value()?)?,
                "--list" => options.list = true,
                "--ignored" => options.ignored_only = true,
                "--skip" => options.skips.push(value()?),
                "--color" | "--format" | "--logfile" | "--shuffle-seed" | "--test-threads" | "-Z" => {
                    value()?;
                }
                _ if flag.starts_with('-') => {}
                _ => words.push(arg),
            }
        }
        if check || all || options.only.is_some() {
            options.work = if check { Work::CheckCases } else { Work::Figures };
            options.files = words.into_iter().map(PathBuf::from).collect();
        } else {
            options.filters = words;
        }
        Ok(options)
    }

    pub fn picks(&self, id: &str) -> bool {
        let any_in_id = |parts: &[String]| parts.iter().any(|part| id.contains(part));
        !self.ignored_only
            && self.only.as_ref().is_none_or(|only| only.is_match(id))
            && (self.filters.is_empty() || any_in_id(&self.filters))
            && !any_in_id(&self.skips)
    }
}
