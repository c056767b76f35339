//! The rules that need no disk: maturity, platform, packs, policy mode, and the shape of a plan.

use crate::context::Context;
use crate::plan::{MAX_STAGES, MAX_STEPS, Origin};
use crate::registry::{
    Argument, Mark, Maturity, Medium, Pack, Place, Platform, Profile, Risk, Trait, Writer, quote,
};
use crate::settings::{Settings, Source};

/// A breach of one of those rules. A `String` here is a command's title, or a phrase that names it.
#[derive(Debug, thiserror::Error)]
pub enum Forbidden {
    #[error("`{0}` is blocked under every policy.")]
    Blocked(&'static str),
    #[error("`{0}` is planned, and cannot run yet.")]
    Planned(&'static str),
    #[error("`{0}` cannot be typed as a command. Ask in English.")]
    EnglishOnly(&'static str),
    #[error("A model may not propose `{0}`. Type it yourself.")]
    NotForModels(&'static str),
    #[error("{0} is never planned from English. Type the command yourself.")]
    TypedOnly(String),
    #[error("`{0}` is not available on {platform}.", platform = .1.as_str())]
    NoCommand(&'static str, Platform),
    #[error("`{0}` has no {1} on {platform}.", platform = .2.as_str())]
    NoFlag(&'static str, String, Platform),
    #[error(
        "`{name}` is in the {pack} pack, which the `{}` profile disables. \
         {lift} allows it.",
        .profile.as_str()
    )]
    Profile { name: &'static str, pack: &'static str, profile: Profile, lift: String },
    #[error(
        "`{name}` is in the {pack} pack, which `disabled_command_packs` lists. Take it off that list to use it."
    )]
    Pack { name: &'static str, pack: &'static str },
    #[error(
        "{0} is dangerous. That needs both OTERMINUS_POLICY_MODE=dangerous and OTERMINUS_ALLOW_DANGEROUS=true."
    )]
    Dangerous(String),
    #[error("{0} writes, and policy_mode is `{mode}`. Set it to `write` to allow that.", mode = .1.as_str())]
    Writes(String, Risk),
    #[error("A pipeline has at most {MAX_STAGES} stages.")]
    TooManyStages,
    #[error("A plan has at most {MAX_STEPS} steps.")]
    TooManySteps,
    #[error("`{0}` cannot be in a pipeline, which takes only safe, local filters. Run it by itself.")]
    NotAFilter(String),
    #[error("`{0}` cannot be one of several steps. Run it by itself.")]
    NotAStep(String),
    #[error("`{0}` has nothing to read. Name a file, or put it after a `|`.")]
    NoInput(String),
    #[error("`{0}` takes rows from a pipe. Start the line with `rows FILE |`.")]
    NoRows(String),
    #[error("`{0}` is given both a pipe and names. Keep one of them.")]
    TwoInputs(String),
    #[error("`{0}` is a change, so nothing can follow it in a pipeline. Use `--then` for another step.")]
    AfterChange(String),
    #[error("`{0}` takes nothing from a pipe. Put it first.")]
    TakesNothing(String),
    #[error("`{taker}` takes {}, and `{giver}` gives {}.", .takes.as_str(), .gives.as_str())]
    Mismatch { taker: String, takes: Medium, giver: String, gives: Medium },
    #[error("`{0}` is built in, and cannot read from a program. Put it first.")]
    AfterProgram(String),
}

pub fn risk(typed: &Writer) -> Risk {
    if typed.has(Mark::Dangerous) { Risk::Dangerous } else { typed.form.risk }
}

/// Every reason to refuse one command, wherever it stands.
pub fn check_command(typed: &Writer, origin: Origin, context: &Context) -> impl Iterator<Item = Forbidden> {
    let rules = [
        maturity(typed, origin),
        platform(typed, context.site.platform),
        pack(typed, &context.settings),
        allows(&context.settings, risk(typed), &subject(typed)).err(),
    ];
    rules.into_iter().flatten()
}

/// Every reason to refuse these stages as one of so many steps.
pub fn check_shape(stages: &[&Writer], steps: usize) -> Vec<Forbidden> {
    let limits =
        [(stages.len() > MAX_STAGES, Forbidden::TooManyStages), (steps > MAX_STEPS, Forbidden::TooManySteps)];
    let limits = limits.into_iter().filter_map(|(is_past, fault)| is_past.then_some(fault));
    let company = stages.iter().filter_map(|typed| company(typed, stages.len(), steps));
    let joints = stages.array_windows().filter_map(|[giver, taker]| joint(giver, taker));
    limits.chain(company).chain(stages.first().and_then(|first| input(first))).chain(joints).collect()
}

pub fn warnings(typed: &Writer) -> Vec<String> {
    let warn = |argument: &Argument| match (&argument.value, argument.field) {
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

fn maturity(typed: &Writer, origin: Origin) -> Option<Forbidden> {
    let spec = typed.form.spec;
    Some(match (spec.maturity, origin) {
        (Maturity::Blocked, _) => Forbidden::Blocked(spec.name),
        (Maturity::Planned, _) => Forbidden::Planned(spec.name),
        (_, Origin::Direct) if spec.direct => return None,
        (_, Origin::Direct) => Forbidden::EnglishOnly(spec.name),
        (Maturity::DirectOnly, Origin::Model) => Forbidden::NotForModels(spec.name),
        _ if spec.maturity == Maturity::ExperimentalOnly || risk(typed) == Risk::Dangerous => {
            Forbidden::TypedOnly(subject(typed))
        }
        _ => return None,
    })
}

fn platform(typed: &Writer, platform: Platform) -> Option<Forbidden> {
    let spec = typed.form.spec;
    if !spec.runs_on(platform) {
        return Some(Forbidden::NoCommand(spec.name, platform));
    }
    let argument = typed.arguments.iter().find(|argument| !argument.field.runs_on(platform))?;
    Some(Forbidden::NoFlag(spec.name, argument.field.label(), platform))
}

fn pack(typed: &Writer, settings: &Settings) -> Option<Forbidden> {
    let spec = typed.form.spec;
    // The furthest that is off is the one that a setting names.
    let own = typed.form.capability().pack;
    let pack = own.lineage().filter(|pack| settings.disables(pack)).last()?;
    Some(match settings.command_profile.filter(|profile| pack.disabled_in.contains(profile)) {
        Some(profile) => {
            Forbidden::Profile { name: spec.name, pack: pack.id, profile, lift: lift(own, settings) }
        }
        None => Forbidden::Pack { name: spec.name, pack: pack.id },
    })
}

/// How to get the narrowest profile that has this pack, where the present one is set.
fn lift(pack: &Pack, settings: &Settings) -> String {
    let has_it = |profile: &Profile| pack.lineage().all(|it| !it.disabled_in.contains(profile));
    let wider =
        [Profile::Safe, Profile::Developer].into_iter().find(has_it).unwrap_or(Profile::Power).as_str();
    match settings.source("command_profile") {
        Source::Environment => format!("OTERMINUS_COMMAND_PROFILE={wider} in your environment"),
        Source::Dotenv => "Taking OTERMINUS_COMMAND_PROFILE out of this folder's `.env`".into(),
        Source::Default | Source::File => format!("`oterminus config set command_profile {wider}`"),
    }
}

/// Whether the policy mode lets something of this risk run.
pub fn allows(settings: &Settings, risk: Risk, subject: &str) -> Result<(), Forbidden> {
    match risk {
        Risk::Dangerous if settings.policy_mode < risk || !settings.allow_dangerous => {
            Err(Forbidden::Dangerous(subject.into()))
        }
        _ if settings.policy_mode < risk => Err(Forbidden::Writes(subject.into(), settings.policy_mode)),
        _ => Ok(()),
    }
}

/// What leaves the machine, moves us, or has effects that cannot be known, stands alone.
fn company(typed: &Writer, stages: usize, steps: usize) -> Option<Forbidden> {
    let solitary = [Trait::Network, Trait::ChangesFolder, Trait::RawOutput, Trait::ProjectCode];
    let is_solitary = solitary.iter().any(|it| typed.form.has(*it));
    let is_writing_program = risk(typed) > Risk::Safe && typed.form.ports.is_none();
    match () {
        () if stages > 1 && (is_solitary || is_writing_program) => {
            Some(Forbidden::NotAFilter(typed.form.title()))
        }
        () if steps > 1 && is_solitary => Some(Forbidden::NotAStep(typed.form.title())),
        () => None,
    }
}

/// Our own input carries answers to prompts, so a first stage never reads it.
fn input(typed: &Writer) -> Option<Forbidden> {
    if typed.form.ports.is_some_and(|ports| ports.takes == Medium::Rows) {
        return Some(Forbidden::NoRows(typed.form.title()));
    }
    (typed.form.marked(Mark::Piped).is_some() && !typed.has(Mark::Piped))
        .then(|| Forbidden::NoInput(typed.form.title()))
}

/// A program takes anything but edits: files reach it as text, one name a line.
fn joint(giver: &Writer, taker: &Writer) -> Option<Forbidden> {
    let (gives, title) = (giver.gives(), taker.form.title());
    if gives == Medium::Edits {
        return Some(Forbidden::AfterChange(giver.form.title()));
    }
    match taker.form.ports?.takes {
        Medium::Nothing => Some(Forbidden::TakesNothing(title)),
        takes if takes != gives => {
            Some(Forbidden::Mismatch { taker: title, takes, giver: giver.form.title(), gives })
        }
        _ if giver.form.ports.is_none() => Some(Forbidden::AfterProgram(title)),
        _ => taker.has(Mark::Piped).then_some(Forbidden::TwoInputs(title)),
    }
}
