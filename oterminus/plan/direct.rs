//! A command line, read into typed commands.

use std::ffi::OsString;
use std::path::Path;

use super::split::{Word, split};
use super::{MAX_STAGES, Origin, Proposal, Request, glob};
use crate::packs;
use crate::registry::{self, Command, Maturity, Site, Spec, Use, quote};

/// Command text from a model is read the same way, but passes no options through.
pub fn read(request: &Request, origin: Origin, site: &Site) -> Result<Proposal, String> {
    let mut proposal = Proposal::new(origin, Vec::new());
    match request {
        Request::Words(words) => {
            let (name, rest) = words.split_first().ok_or("The request is empty.")?;
            proposal.stages.push(typed(lookup(&name.to_string_lossy())?, rest, origin)?);
        }
        Request::Line(line) => {
            let stages = split(line).map_err(|error| error.to_string())?;
            if stages.len() > MAX_STAGES {
                return Err(format!("A pipeline has at most {MAX_STAGES} stages."));
            }
            for words in &stages {
                let spec = lookup(words.first().map_or("", |word| &word.text))?;
                let words = expand(spec, words, site, &mut proposal.reasoning)?;
                proposal.stages.push(typed(spec, &words, origin)?);
            }
        }
    }
    Ok(proposal)
}

pub fn lookup(name: &str) -> Result<&'static Spec, String> {
    let Some(spec) = packs::command(name) else {
        let near = packs::COMMANDS
            .iter()
            .find(|spec| name.len() > 2 && strsim::damerau_levenshtein(spec.name, name) == 1);
        let hint = near.map_or("`commands` in the REPL lists them.".into(), |near| {
            format!("Did you mean `{}`?", near.name)
        });
        return Err(format!("{} is not a curated command. {hint}", quote(name)));
    };
    match spec.maturity {
        Maturity::Blocked => {
            Err(format!("`{name}` is blocked under every policy. Run it in your shell if you mean it."))
        }
        _ => Ok(spec),
    }
}

fn typed(spec: &'static Spec, words: &[OsString], origin: Origin) -> Result<Box<dyn Command>, String> {
    if !spec.direct && spec.is_executable() {
        let example = spec.examples().find_map(|example| example.request).unwrap_or("what you want");
        return Err(format!("`{}` cannot be typed as a command. Ask in English: “{example}”.", spec.name));
    }
    registry::parse(spec, words, origin == Origin::Direct).map_err(|fault| fault.to_string())
}

/// The words after the name, with `~` and globs expanded.
fn expand(
    spec: &Spec,
    words: &[Word],
    site: &Site,
    reasoning: &mut Vec<String>,
) -> Result<Vec<OsString>, String> {
    let fields = || spec.forms.iter().flat_map(|form| form.fields);
    let (mut expanded, mut matched) = (Vec::new(), 0);
    for (previous, word) in words.iter().zip(words.iter().skip(1)) {
        if word.tilde && word.text != "~" && !word.text.starts_with("~/") {
            return Err(format!(
                "Only `~` and `~/` are expanded, not {}. Write the path out, or quote it.",
                quote(&word.text)
            ));
        }
        // `-name *.rs` and a URL's `?` are patterns for the program, not for us.
        let is_value = fields().any(|field| {
            field.spellings.contains(&previous.text.as_str())
                && field.value.is_some()
                && field.path_use().is_none()
        });
        match word.glob().filter(|_| !is_value && !spec.is_network() && !word.text.starts_with('-')) {
            Some(_) if fields().any(|field| field.path_use() == Some(Use::Pack)) => {
                return Err(format!(
                    "`{}` takes named paths, not a glob. Name each one, or their folder.",
                    spec.name
                ));
            }
            Some(pattern) => {
                let matches = match pattern.strip_prefix("~/").filter(|_| word.tilde) {
                    Some(rest) => glob::expand(rest.trim_start_matches('/'), &site.home, &site.cwd)?,
                    None => glob::expand(pattern, Path::new(""), &site.cwd)?,
                };
                matched += matches.len();
                glob::check_total(matched)?;
                reasoning.push(format!(
                    "`{}` matched {}.",
                    word.text,
                    crate::text::count(matches.len(), "name")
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
