//! Decides who plans a request. Many English requests start with a command's name, so this goes
//! by evidence: flags and operators mark a command, and little words that name no file mark English.

use super::english::{self, Wording};
use super::model::Model;
use super::{Decision, Decline, Origin, Plan, Proposal, Request, direct};
use crate::context::Context;
use crate::packs;
use crate::registry::{Kind, Maturity, Risk, Site, Spec, Use};
use crate::settings::{Planner, Shortcuts};

pub fn plan(request: &Request, context: &Context, model: Option<&dyn Model>) -> Plan {
    let site = &context.site;
    let reject = |error: direct::LineError| {
        Box::new(Decline::new(Decision::Rejected, Origin::Direct, error.to_string()))
    };
    direct::check(request).map_err(reject)?;
    let words: Vec<String> = match request {
        Request::Line(line) => unquoted_words(line),
        Request::Words(words) => words.iter().map(|word| word.to_string_lossy().into()).collect(),
    };
    let Some((first, rest)) = words.split_first() else {
        return Err(Decline::new(Decision::Unplanned, Origin::Direct, "The request is empty.").into());
    };
    let typed = || {
        direct::read(request, Origin::Direct, site).map_err(|error| {
            let suggestions = Vec::from_iter(direct::unpacking_here(request, &error, site));
            Box::new(Decline { suggestions, ..*reject(error) })
        })
    };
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
    let Some(spec) = spec else { return in_english(&sentence, context, model) };

    // The built-ins have everyday words for names, so with no flag only existing paths make a command.
    if spec.is_builtin() {
        let is_whole = |mut it: Proposal| {
            it.steps.iter_mut().flatten().all(|stage| stage.settle(site).is_ok()).then_some(it)
        };
        let typed =
            typed().ok().filter(|it| reads_only_what_exists(it, site) == Some(true)).and_then(is_whole);
        let Some(typed) = typed else { return in_english(&sentence, context, model) };
        // English may know a program that does the same, as `gzip` does for "compress a.log".
        let is_a_program = |it: &Proposal| it.stages().all(|stage| stage.builtin().is_none());
        return Ok(english::plan(&sentence, context)
            .ok()
            .filter(|it| is_a_program(it) && !is_safe(it))
            .unwrap_or(typed));
    }

    let wordings: Vec<Wording> =
        rest.iter().filter(|word| !site.exists(word)).map(|word| english::wording(word)).collect();
    let known = wordings.iter().filter(|wording| **wording != Wording::Other).count();
    // One operand is no sentence: `mkdir the`, `man which`.
    let is_sentence = rest.len() > 1
        && (wordings.contains(&Wording::Little)
            || english::wording(first) == Wording::Little && known > 1
            || rest[0] == "a" && known > 1);
    let typed = typed();
    let inputs_exist = typed.as_ref().ok().and_then(|command| reads_only_what_exists(command, site));
    let is_lost = inputs_exist == Some(false);
    match typed {
        // `find notes.md` is English if there is no such folder to search.
        Ok(command) if known == 0 => {
            let reread =
                (is_lost && is_safe(&command)).then(|| english::plan(&sentence, context).ok()).flatten();
            Ok(reread
                .filter(|it| is_safe(it) && reads_only_what_exists(it, site) != Some(false))
                .unwrap_or(command))
        }
        // `grep the notes.txt`
        Ok(command) if rest.len() == 2 && has_value(&command, Kind::Text) && inputs_exist == Some(true) => {
            Ok(command)
        }
        _ if is_sentence => in_english(&sentence, context, model),
        // `sort it`, `find duplicate files`
        Ok(_)
            if is_lost
                && (wordings == [Wording::Little] || known > 2 || known == 2 && wordings.len() == 2) =>
        {
            in_english(&sentence, context, model)
        }
        Ok(command) => {
            let is_question = rest.len() > 1 && english::wording(first) == Wording::Little;
            let is_wordy = known > 2 && has_value(&command, Kind::Revision);
            if is_lost || is_question || is_wordy {
                in_english(&sentence, context, model.filter(|_| known > 1)).or(Ok(command))
            } else {
                Ok(command)
            }
        }
        // `git tag v2` is a command, however it could be read.
        Err(refusal) if spec.forms.iter().any(|form| form.subcommand.first() == Some(&rest[0].as_str())) => {
            Err(refusal)
        }
        // `zip docs` lacks only what English supplies or asks for.
        Err(refusal)
            if known == 0
                && (rest.len() > 1
                    || english::wording(&rest[0]) == Wording::Other && !site.exists(&rest[0])) =>
        {
            Err(refusal)
        }
        Err(refusal) => {
            let model = model.filter(|_| known > 1);
            in_english(&sentence, context, model).map_err(|decline| {
                let says_more = decline.is_final || decline.origin == Origin::Model || known > 1;
                if says_more { decline } else { refusal }
            })
        }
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
            None if crate::text::separates_words(c) => words.push(String::new()),
            None => word.push(c),
        }
    }
    // An arrow is a word of English, and redirects nothing.
    words
        .iter_mut()
        .filter(|word| ["->", "=>"].contains(&word.as_str()))
        .for_each(|word| *word = "to".into());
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
    // A built-in has only long flags, so the `-v2` of "replace -v2 with -v3" is a text.
    let may_be_its_own =
        |word: &&String| word.starts_with("--") || !spec.is_some_and(Spec::is_builtin) || rest.len() < 3;
    let has_flag = rest.iter().filter(may_be_its_own).any(is_flag);
    let words = || [first].into_iter().chain(rest.iter().map(String::as_str));
    let has =
        |symbols: &[&str]| is_line && words().any(|word| symbols.iter().any(|symbol| word.contains(symbol)));
    // The last word of `ls > out` is a name, whatever else it could be.
    let prose = match rest {
        [before @ .., arrow, _] if ["<", ">", ">>"].contains(&arrow.as_str()) => before,
        _ => rest,
    };
    let is_sentence =
        || prose.iter().any(|word| english::wording(word) == Wording::Little && !site.exists(word));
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
        Some(spec) => {
            spec.maturity == Maturity::Blocked
                || has_flag
                || has_operator
                || rest.is_empty() && !spec.is_builtin()
        }
        None if packs::command(first.split([';', '|', '&', '<', '>']).next().unwrap_or(first)).is_some() => {
            true
        }
        None => {
            (has_flag || has_operator && english::wording(first) == Wording::Other)
                && !is_sentence()
                && english::wording(first) != Wording::Little
        }
    }
}

fn is_safe(proposal: &Proposal) -> bool {
    proposal.stages().all(|stage| stage.write().form.risk == Risk::Safe)
}

fn has_value(proposal: &Proposal, kind: Kind) -> bool {
    proposal
        .stages()
        .flat_map(|stage| stage.write().arguments)
        .any(|argument| argument.field.kind() == Some(kind))
}

/// `None` if it reads no path.
fn reads_only_what_exists(proposal: &Proposal, site: &Site) -> Option<bool> {
    let arguments = proposal.stages().flat_map(|stage| stage.write().arguments);
    let inputs = arguments.filter(|argument| argument.field.path_use().is_some_and(Use::is_input));
    inputs.filter_map(|argument| argument.value).map(|path| site.exists(path)).reduce(|all, next| all && next)
}

fn in_english(sentence: &str, context: &Context, model: Option<&dyn Model>) -> Plan {
    let settings = &context.settings;
    let builtin = english::plan(sentence, context);
    let Some(model) = model.filter(|_| settings.planner != Planner::Builtin) else { return builtin };
    let model_first = settings.planner != Planner::Auto || settings.deterministic_shortcuts == Shortcuts::Off;
    match builtin {
        Err(decline) if decline.is_final => Err(decline),
        Err(decline) if decline.decision != Decision::Rejected && !model_first => {
            model.plan(sentence, context).map_err(|mut refusal| {
                if refusal.decision == Decision::Unplanned {
                    refusal.decision = decline.decision;
                }
                refusal.reasons.splice(..0, decline.reasons);
                refusal.suggestions = decline.suggestions;
                refusal
            })
        }
        _ if model_first => model.plan(sentence, context),
        answer => answer,
    }
}
