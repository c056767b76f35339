//! A command line, read into typed commands.

use std::ffi::OsString;
use std::path::Path;

use super::glob::{self, GlobError};
use super::split::{SplitError, Word, split};
use super::{MAX_LINE_BYTES, MAX_STAGES, MAX_STEPS, MAX_WORDS_BYTES, Origin, Proposal, Request, THEN};
use crate::registry::{self, Command, Fault, Maturity, Site, Spec, Use, quote};
use crate::{packs, text};

/// Why a line is no command.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("The request is longer than the limit of {}.", text::size(*.0 as u64))]
    TooLong(usize),
    #[error("The request holds the control character {}. Remove it.", .0.escape_default())]
    Control(char),
    #[error(transparent)]
    Shell(#[from] SplitError),
    #[error("`{THEN}` needs a command on each side.")]
    NoCommand,
    #[error("A pipeline has at most {MAX_STAGES} stages.")]
    TooManyStages,
    #[error("A plan has at most {MAX_STEPS} steps.")]
    TooManySteps,
    #[error("{0} is not a curated command. Say in English what is to be done, or see `commands`.")]
    Unknown(String),
    #[error("{0} is not a curated command. Did you mean `{1}`?")]
    Mistyped(String, &'static str),
    #[error("`{0}` is blocked under every policy. Run it in your shell if you mean it.")]
    Blocked(&'static str),
    #[error("`{name}` cannot be typed as a command. Ask in English: “{example}”.")]
    EnglishOnly { name: &'static str, example: &'static str },
    #[error("{0}")]
    Arguments(Fault),
    #[error("Only `~` and `~/` are expanded, not {0}. Write the path out, or quote it.")]
    Tilde(String),
    #[error("`{0}` takes named paths, not a glob. Name each one, or their folder.")]
    PackedGlob(&'static str),
    #[error("`{0}` would be expanded before the earlier steps have run. Select with `files --name` instead.")]
    LateGlob(String),
    #[error(transparent)]
    Glob(#[from] GlobError),
}

/// Refuses what is too long to read, or could disguise itself on a terminal.
pub fn check(request: &Request) -> Result<(), LineError> {
    let (length, limit) = match request {
        Request::Line(line) => (line.len(), MAX_LINE_BYTES),
        Request::Words(words) => (words.iter().map(|word| word.len() + 1).sum(), MAX_WORDS_BYTES),
    };
    if length > limit {
        return Err(LineError::TooLong(limit));
    }
    request.text().chars().find(|c| text::is_hidden(*c)).map_or(Ok(()), |c| Err(LineError::Control(c)))
}

/// Command text from a model is read the same way, but passes no options through.
pub fn read(request: &Request, origin: Origin, site: &Site) -> Result<Proposal, LineError> {
    let mut proposal = Proposal { steps: Vec::new(), ..Proposal::new(origin, Vec::new()) };
    match request {
        Request::Words(words) => {
            for words in steps(words, |word| word.to_str().unwrap_or_default()) {
                let (name, rest) = words.split_first().ok_or(LineError::NoCommand)?;
                proposal.steps.push(vec![typed(lookup(&name.to_string_lossy())?, rest, origin)?]);
            }
        }
        Request::Line(line) => {
            let mut stages = Vec::new();
            for between_pipes in &split(line)? {
                for (at, words) in steps(between_pipes, |word| &word.text).into_iter().enumerate() {
                    if at > 0 {
                        proposal.steps.push(std::mem::take(&mut stages));
                    }
                    if stages.len() == MAX_STAGES {
                        return Err(LineError::TooManyStages);
                    }
                    let spec = lookup(&words.first().ok_or(LineError::NoCommand)?.text)?;
                    let words = expand(spec, words, site, &mut proposal)?;
                    stages.push(typed(spec, &words, origin)?);
                }
            }
            proposal.steps.push(stages);
        }
    }
    if proposal.steps.len() > MAX_STEPS { Err(LineError::TooManySteps) } else { Ok(proposal) }
}

/// The same line with this folder for its destination, if that is all that an extraction lacks.
pub fn unpacking_here(request: &Request, error: &LineError, site: &Site) -> Option<Proposal> {
    let LineError::Arguments(Fault::Missing(form, at)) = error else { return None };
    let field = form.fields.get(*at).filter(|field| field.path_use() == Some(Use::UnpackInto))?;
    let whole = Request::Line(format!("{} {} .", request.text(), field.spellings.first()?));
    read(&whole, Origin::Direct, site).ok()
}

/// Splits at each `--then` that stands where a flag could: not after `--`, nor as a flag's value.
fn steps<W>(words: &[W], text: impl Fn(&W) -> &str) -> Vec<&[W]> {
    let (mut steps, mut start, mut is_literal, mut is_value) = (Vec::new(), 0, false, false);
    for (at, word) in words.iter().map(&text).enumerate() {
        if std::mem::take(&mut is_value) || is_literal {
            continue;
        }
        if word == THEN {
            steps.push(&words[std::mem::replace(&mut start, at + 1)..at]);
        } else if word.starts_with('-') {
            is_literal = word == "--";
            is_value =
                packs::command(text(&words[start])).is_some_and(|spec| registry::awaits_value(spec, word));
        }
    }
    steps.push(&words[start..]);
    steps
}

pub fn lookup(name: &str) -> Result<&'static Spec, LineError> {
    let Some(spec) = packs::command(name) else {
        let is_near = |spec: &&&Spec| name.len() > 2 && strsim::damerau_levenshtein(spec.name, name) == 1;
        return Err(match packs::COMMANDS.iter().find(is_near) {
            Some(near) => LineError::Mistyped(quote(name), near.name),
            None => LineError::Unknown(quote(name)),
        });
    };
    if spec.maturity == Maturity::Blocked { Err(LineError::Blocked(spec.name)) } else { Ok(spec) }
}

fn typed(spec: &'static Spec, words: &[OsString], origin: Origin) -> Result<Box<dyn Command>, LineError> {
    if !spec.direct && spec.is_executable() {
        let example = spec.examples().find_map(|example| example.request).unwrap_or("what you want");
        return Err(LineError::EnglishOnly { name: spec.name, example });
    }
    registry::parse(spec, words, origin == Origin::Direct).map_err(LineError::Arguments)
}

/// The words after the name, with `~` and globs expanded.
fn expand(
    spec: &Spec,
    words: &[Word],
    site: &Site,
    proposal: &mut Proposal,
) -> Result<Vec<OsString>, LineError> {
    let fields = || spec.forms.iter().flat_map(|form| form.fields);
    let (mut expanded, mut matched) = (Vec::new(), 0);
    for (previous, word) in words.iter().zip(words.iter().skip(1)) {
        if word.tilde && word.text != "~" && !word.text.starts_with("~/") {
            return Err(LineError::Tilde(quote(&word.text)));
        }
        // `-name *.rs` and a URL's `?` are patterns for the program, not for us.
        let is_value = fields().any(|field| {
            field.spellings.contains(&previous.text.as_str())
                && field.value.is_some()
                && field.path_use().is_none()
        });
        match word.glob().filter(|_| !is_value && !spec.is_network() && !word.text.starts_with('-')) {
            Some(_) if fields().any(|field| field.path_use() == Some(Use::Pack)) => {
                return Err(LineError::PackedGlob(spec.name));
            }
            Some(_) if !proposal.steps.is_empty() => return Err(LineError::LateGlob(word.text.clone())),
            Some(pattern) => {
                let matches = match pattern.strip_prefix("~/").filter(|_| word.tilde) {
                    Some(rest) => glob::expand(rest.trim_start_matches('/'), &site.home, site)?,
                    None => glob::expand(pattern, Path::new(""), site)?,
                };
                matched += matches.len();
                glob::check_total(matched)?;
                proposal.reasoning.push(format!(
                    "`{}` matched {}.",
                    word.text,
                    text::count(matches.len(), "name")
                ));
                expanded.extend(matches.into_iter().map(OsString::from));
            }
            None if word.tilde => {
                expanded.push([site.home.as_os_str(), word.text[1..].as_ref()].into_iter().collect())
            }
            None => expanded.push(word.text.as_str().into()),
        }
    }
    Ok(expanded)
}
