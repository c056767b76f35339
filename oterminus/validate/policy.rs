//! The rules that need no disk: maturity, platform, packs, policy mode and pipelines.

use crate::context::Context;
use crate::plan::{MAX_STAGES, Origin};
use crate::registry::{Mark, Maturity, Place, Risk, Trait, Writer, quote};
use crate::settings::Settings;

pub fn risk(typed: &Writer) -> Risk {
    if typed.has(Mark::Dangerous) { Risk::Dangerous } else { typed.form.risk }
}

/// Every reason to refuse the stage at `position` of `length`.
pub fn check(
    typed: &Writer,
    origin: Origin,
    position: usize,
    length: usize,
    context: &Context,
) -> Vec<String> {
    let rules = [
        maturity(typed, origin),
        platform(typed, context),
        pack(typed, &context.settings),
        allows(&context.settings, risk(typed), &subject(typed)).err(),
        pipeline(typed, length),
        input(typed).filter(|_| position == 0),
    ];
    rules.into_iter().flatten().collect()
}

pub fn warnings(typed: &Writer) -> Vec<String> {
    let warn = |argument: &crate::registry::Argument| match (&argument.value, argument.field) {
        (Some(option), field) if field.place == Place::Passthrough => {
            Some(format!("{} is passed on as you typed it.", quote(option)))
        }
        (_, field) if field.has(Mark::Dangerous) => Some(format!("{} is a dangerous flag.", field.label())),
        _ => None,
    };
    typed.arguments.iter().filter_map(warn).collect()
}

fn subject(typed: &Writer) -> String {
    let flag = typed.arguments.iter().find(|argument| argument.field.has(Mark::Dangerous));
    match flag.filter(|_| typed.form.risk != Risk::Dangerous) {
        Some(flag) => format!("`{}` with {}", typed.form.title(), flag.field.label()),
        None => format!("`{}`", typed.form.title()),
    }
}

fn maturity(typed: &Writer, origin: Origin) -> Option<String> {
    let spec = typed.form.spec;
    let name = spec.name;
    Some(match (spec.maturity, origin) {
        (Maturity::Blocked, _) => format!("`{name}` is blocked under every policy."),
        (Maturity::Planned, _) => format!("`{name}` is planned, and cannot run yet."),
        (_, Origin::Direct) if spec.direct => return None,
        (_, Origin::Direct) => format!("`{name}` cannot be typed as a command. Ask in English."),
        (Maturity::DirectOnly, Origin::Model) => {
            format!("A model may not propose `{name}`. Type it yourself.")
        }
        _ if spec.maturity == Maturity::ExperimentalOnly || risk(typed) == Risk::Dangerous => {
            format!("{} is never planned from English. Type the command yourself.", subject(typed))
        }
        _ => return None,
    })
}

fn platform(typed: &Writer, context: &Context) -> Option<String> {
    let (spec, platform) = (typed.form.spec, context.site.platform);
    if !spec.runs_on(platform) {
        return Some(format!("`{}` is not available on {}.", spec.name, platform.as_str()));
    }
    let argument = typed.arguments.iter().find(|argument| !argument.field.runs_on(platform))?;
    Some(format!("`{}` has no {} on {}.", spec.name, argument.field.label(), platform.as_str()))
}

fn pack(typed: &Writer, settings: &Settings) -> Option<String> {
    let spec = typed.form.spec;
    let pack = spec.capability.pack;
    let cause = match settings.command_profile {
        _ if !settings.disables(pack) => return None,
        Some(profile) if pack.disabled_in.contains(&profile) => {
            format!(
                "the `{}` profile disables. `oterminus config set command_profile …` changes it",
                profile.as_str()
            )
        }
        _ => "`disabled_command_packs` lists. Take it off that list to use it".into(),
    };
    Some(format!("`{}` is in the {} pack, which {cause}.", spec.name, pack.id))
}

/// Whether the policy mode lets something of this risk run.
pub fn allows(settings: &Settings, risk: Risk, subject: &str) -> Result<(), String> {
    let mode = settings.policy_mode.as_str();
    match risk {
        Risk::Dangerous if settings.policy_mode < risk || !settings.allow_dangerous => Err(format!(
            "{subject} is dangerous. That needs both OTERMINUS_POLICY_MODE=dangerous and OTERMINUS_ALLOW_DANGEROUS=true."
        )),
        _ if settings.policy_mode < risk => {
            Err(format!("{subject} writes, and policy_mode is `{mode}`. Set it to `write` to allow that."))
        }
        _ => Ok(()),
    }
}

fn pipeline(typed: &Writer, length: usize) -> Option<String> {
    let apart = [Trait::Network, Trait::ChangesFolder, Trait::RawOutput].iter().any(|it| typed.form.has(*it));
    if length > MAX_STAGES {
        return Some(format!("A pipeline has at most {MAX_STAGES} stages."));
    }
    (length > 1 && (apart || risk(typed) > Risk::Safe)).then(|| {
        format!(
            "`{}` cannot be in a pipeline, which takes only safe, local filters. Run it by itself.",
            typed.form.title()
        )
    })
}

/// Our own input carries answers to prompts, so a first stage never reads it.
fn input(typed: &Writer) -> Option<String> {
    (typed.form.marked(Mark::Piped).is_some() && !typed.has(Mark::Piped))
        .then(|| format!("`{}` has nothing to read. Name a file, or put it after a `|`.", typed.form.title()))
}
