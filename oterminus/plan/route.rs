//! Decides who plans a request. Many English requests start with a command's name, so this goes
//! by evidence: flags and operators mark a command, and little words that name no file mark English.

use super::english::{self, Wording};
use super::model::Model;
use super::{
    Context, Decision, Decline, MAX_LINE_BYTES, MAX_WORDS_BYTES, Origin, Plan, Proposal, Request, direct,
};
use crate::registry::{Kind, Maturity, Site, Spec};
use crate::settings::{Planner, Shortcuts};
use crate::{packs, text};

pub fn plan(request: &Request, context: &Context, model: Option<&dyn Model>) -> Plan {
    let site = &context.site;
    let reject = |reason: String| Box::new(Decline::new(Decision::Rejected, Origin::Direct, reason));
    check(request).map_err(reject)?;
    let words: Vec<String> = match request {
        Request::Line(line) => unquoted_words(line),
        Request::Words(words) => words.iter().map(|word| word.to_string_lossy().into()).collect(),
    };
    let Some((first, rest)) = words.split_first() else {
        return Err(Decline::new(Decision::Unplanned, Origin::Direct, "The request is empty.").into());
    };
    let typed = || direct::read(request, Origin::Direct, site).map_err(reject);
    let spec = packs::command(first);
    if is_plainly_a_command(first, rest, spec, matches!(request, Request::Line(_)), site) {
        return typed();
    }
    let sentence = match request {
        Request::Line(line) => line.clone(),
        Request::Words(_) => {
            let quote =
                |word: &String| if word.contains(' ') { format!("“{word}”") } else { word.clone() };
            words.iter().map(quote).collect::<Vec<_>>().join(" ")
        }
    };
    if spec.is_none() {
        return in_english(&sentence, context, model);
    }
    let has =
        |wanted: Wording| rest.iter().any(|word| english::wording(word) == wanted && !site.exists(word));
    let little = has(Wording::Little)
        || rest.len() > 1 && rest[0] == "a" && english::wording(&rest[1]) != Wording::Other;
    match typed() {
        // One operand is no sentence: `mkdir new`, `man which`.
        Ok(command) if writes(&command) && (!little || rest.len() == 1) => Ok(command),
        Ok(command) if !little && !has(Wording::Known) => Ok(command),
        Ok(command)
            if !reads_what_is_missing(&command, site)
                && takes_text(&command)
                && rest.len() <= 2
                && !first_is_question(first) =>
        {
            Ok(command)
        }
        Ok(command) if !little || rest.len() == 1 => match english::plan(&sentence, context) {
            Err(_) if rest.len() > 1 && reads_what_is_missing(&command, site) && model.is_some() => {
                in_english(&sentence, context, model)
            }
            plan => plan.or(Ok(command)),
        },
        Err(refusal)
            if !little
                && rest
                    .iter()
                    .all(|word| english::wording(word) == Wording::Other && word.parse::<u32>().is_err()) =>
        {
            // Only a missing value leaves room for another reading, as in `zip docs`.
            let plan = english::plan(&sentence, context);
            match plan {
                Ok(_) if rest.len() == 1 => plan,
                Err(decline) if decline.question.is_some() && rest.len() == 1 => Err(decline),
                _ => Err(refusal),
            }
        }
        Err(refusal)
            if !little
                && spec.is_some_and(|spec| spec.forms.iter().any(|form| !form.subcommand.is_empty())) =>
        {
            english::plan(&sentence, context).map_err(|_| refusal)
        }
        Err(refusal) if !little => in_english(&sentence, context, model).map_err(|decline| {
            if decline.decision == Decision::Unplanned && decline.origin != Origin::Model {
                refusal
            } else {
                decline
            }
        }),
        _ => in_english(&sentence, context, model),
    }
}

/// Refuses what is too long to read, or could disguise itself on a terminal.
pub fn check(request: &Request) -> Result<(), String> {
    let (length, limit) = match request {
        Request::Line(line) => (line.len(), MAX_LINE_BYTES),
        Request::Words(words) => (words.iter().map(|word| word.len() + 1).sum(), MAX_WORDS_BYTES),
    };
    if length > limit {
        return Err(format!("The request is longer than the limit of {}.", text::size(limit as u64)));
    }
    match request.text().chars().find(|c| text::is_hidden(*c)) {
        Some(c) => Err(format!("The request holds the control character {}. Remove it.", c.escape_default())),
        None => Ok(()),
    }
}

/// The words of a line, with each quoted run blanked, since what is quoted is no evidence.
fn unquoted_words(line: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut closing = None;
    for c in line.trim().chars() {
        let Some(word) = words.last_mut() else { break };
        match closing {
            Some(quote) => closing = (c != quote).then_some(quote),
            None if c == '"' || c == '\'' && !word.ends_with(char::is_alphanumeric) => {
                closing = Some(c);
                word.push('\'');
            }
            None if c.is_whitespace() => words.push(String::new()),
            None => word.push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_plainly_a_command(
    first: &str,
    rest: &[String],
    spec: Option<&Spec>,
    is_line: bool,
    site: &Site,
) -> bool {
    let is_flag = |word: &String| {
        word.strip_prefix('-').is_some_and(|name| name.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
    };
    let has_flag = rest.iter().any(is_flag);
    let words = || [first].into_iter().chain(rest.iter().map(String::as_str));
    let has =
        |symbols: &[&str]| is_line && words().any(|word| symbols.iter().any(|symbol| word.contains(symbol)));
    let is_sentence =
        || rest.iter().any(|word| english::wording(word) == Wording::Little && !site.exists(word));
    // "files > 10MB" compares, where `ls > out` redirects.
    let compares = || {
        words().zip(words().skip(1).chain([""])).all(|(word, next)| {
            word.split_once(['<', '>']).is_none_or(|(_, after)| {
                [after.trim_start_matches('='), next].concat().starts_with(|c: char| c.is_ascii_digit())
                    && !word.starts_with(|c: char| c.is_ascii_digit())
            })
        })
    };
    let has_operator = has(&["|", "&&", "$("])
        || has(&["<", ">"]) && !compares() && !is_sentence()
        || has(&[";", "&", "`"]) && !is_sentence();
    match spec {
        Some(spec) => spec.maturity == Maturity::Blocked || has_flag || has_operator || rest.is_empty(),
        None if packs::command(first.split([';', '|', '&', '<', '>']).next().unwrap_or(first)).is_some() => {
            true
        }
        None => (has_flag || has_operator) && english::wording(first) == Wording::Other && !is_sentence(),
    }
}

fn first_is_question(first: &str) -> bool {
    english::wording(first) == Wording::Little
}

fn writes(proposal: &Proposal) -> bool {
    proposal.stages.iter().any(|stage| stage.write().form.risk > crate::registry::Risk::Safe)
}

fn takes_text(proposal: &Proposal) -> bool {
    let mut arguments = proposal.stages.iter().flat_map(|stage| stage.write().arguments);
    arguments.any(|argument| argument.field.kind() == Some(Kind::Text))
}

fn reads_what_is_missing(proposal: &Proposal, site: &Site) -> bool {
    let mut arguments = proposal.stages.iter().flat_map(|stage| stage.write().arguments);
    arguments.any(|argument| {
        argument.field.path_use().is_some() && argument.value.is_some_and(|path| !site.exists(path))
    })
}

fn in_english(sentence: &str, context: &Context, model: Option<&dyn Model>) -> Plan {
    let settings = &context.settings;
    let builtin = english::plan(sentence, context);
    let Some(model) = model.filter(|_| settings.planner != Planner::Builtin) else { return builtin };
    let model_first = settings.planner != Planner::Auto || settings.deterministic_shortcuts == Shortcuts::Off;
    match builtin {
        // Any plan would be a guess at what to change, and a guess is a model's habit.
        Err(decline) if english::changes_something_unnamed(sentence, &decline, context) => Err(decline),
        Err(decline) if decline.decision == Decision::Unplanned && !model_first => {
            model.plan(sentence, context).map_err(|mut refusal| {
                refusal.reasons.splice(..0, decline.reasons);
                refusal.suggestions = decline.suggestions;
                refusal
            })
        }
        _ if model_first => model.plan(sentence, context),
        answer => answer,
    }
}
