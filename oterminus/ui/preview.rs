//! A verdict as the few lines that a person reads before saying yes.

use std::ffi::OsString;

use anstyle::Style;

use super::print::{BAD, BOLD, DIM, GOOD, PLAIN, Sheet, Stream, WARN};
use crate::assess::Verdict;
use crate::plan::{Decision, Origin};
use crate::registry::{self, Argument, Place, Risk, Site, Trait, quote, quote_line};
use crate::text::{count, size};
use crate::validate::{Confinement, Effect, Grants, Kind, Step, Validated, disk};

/// How many of each kind of effect, and of warnings, are listed before the rest are counted.
pub const FEW: usize = 4;
/// A stage with more words than this has the middle of its operands left out.
const MANY_WORDS: usize = 24;

/// `explain` adds the reasoning, and leaves nothing out.
pub fn show(verdict: &Verdict, site: &Site, stream: Stream, explain: bool) {
    let mut sheet = Sheet::new(stream);
    match verdict {
        Verdict::Accepted(plan) => Preview { sheet: &mut sheet, plan, site, explain }.write(),
        Verdict::Refused(origin, refusal) => {
            if *origin != Origin::Direct && !refusal.stages.is_empty() {
                sheet.verbatim(DIM, format_args!("$ {}", line(&refusal.stages)));
            }
            reasons(&mut sheet, verdict);
        }
        Verdict::Declined(declined) => {
            reasons(&mut sheet, verdict);
            sheet.fit(["1."]);
            for (number, plan) in (1..).zip(&declined.suggestions) {
                sheet.verbatim(BOLD, format_args!("  {number}. {}", line(&plan.stages())));
                sheet.row(PLAIN, "", about(plan, &declined.suggestions));
            }
        }
    }
    sheet.print();
}

/// What a suggestion does, and the flags that set it apart from another of the same command.
fn about(plan: &Validated, all: &[Validated]) -> String {
    let Some(Step { typed, .. }) = plan.steps.first() else { return String::new() };
    let twins = || {
        let firsts = all.iter().filter_map(|other| other.steps.first());
        firsts.map(|step| &step.typed).filter(|other| std::ptr::eq(other.form, typed.form))
    };
    let flags = typed.arguments.iter().filter(|it| !typed.is_operand(it)).map(|it| it.field);
    let own = flags
        .filter(|field| !twins().all(|twin| twin.arguments.iter().any(|it| it.field.name == field.name)));
    [typed.form.description].into_iter().chain(own.map(|field| field.help)).collect::<Vec<_>>().join(" ")
}

/// What a person reads before the confirmation.
pub fn plan(plan: &Validated, site: &Site) {
    on_stderr(plan, site, |preview| preview.write());
}

/// For what runs without asking: the command, and any doubt about its sandbox.
pub fn brief(plan: &Validated, site: &Site) {
    on_stderr(plan, site, |preview| {
        preview.sheet.verbatim(DIM, format_args!("$ {}", line(&plan.stages())));
        preview.unconfined();
    });
}

/// For a command that the person's own shell will run, where no sandbox or undo holds.
pub fn cautions(plan: &Validated, site: &Site) {
    on_stderr(plan, site, |preview| {
        preview.effects();
        preview.warnings();
    });
}

fn on_stderr(plan: &Validated, site: &Site, write: impl FnOnce(&mut Preview)) {
    let mut sheet = Sheet::new(Stream::Err);
    write(&mut Preview { sheet: &mut sheet, plan, site, explain: false });
    sheet.print();
}

fn reasons(sheet: &mut Sheet, verdict: &Verdict) {
    let (style, tag) = match verdict.decision() {
        Decision::Ambiguous => (WARN, "Unclear:"),
        Decision::Unplanned => (WARN, "No plan:"),
        Decision::Accepted | Decision::Rejected => (BAD, "Refused:"),
    };
    for (at, reason) in verdict.reasons().iter().enumerate() {
        sheet.tagged(style, if at == 0 { tag } else { " " }, reason);
    }
}

/// Stages as one line, with a long list of operands cut short.
pub fn line(stages: &[Vec<OsString>]) -> String {
    let stage = |words: &Vec<OsString>| match words.split_last_chunk::<2>() {
        // The last word is often the destination.
        Some((head, tail)) if words.len() > MANY_WORDS => {
            let (shown, hidden) = head.split_at(MANY_WORDS / 3);
            format!("{} … {} more … {}", quote_line(shown), hidden.len(), quote_line(tail))
        }
        _ => quote_line(words),
    };
    stages.iter().map(stage).collect::<Vec<_>>().join(" | ")
}

struct Preview<'a> {
    sheet: &'a mut Sheet,
    plan: &'a Validated,
    site: &'a Site,
    explain: bool,
}

impl Preview<'_> {
    fn write(&mut self) {
        let plan = self.plan;
        let command = if self.explain { plan.line() } else { line(&plan.stages()) };
        self.sheet.verbatim(BOLD, format_args!("$ {command}"));
        plan.steps.iter().for_each(|step| self.step(step));
        self.effects();
        self.warnings();
        self.safety();
        if self.explain {
            self.explanation();
        }
    }

    fn limit(&self) -> usize {
        if self.explain { usize::MAX } else { FEW }
    }

    fn step(&mut self, step: &Step) {
        let typed = &step.typed;
        self.sheet.row(DIM, &typed.form.title(), typed.form.description);
        let mut flags: Vec<&Argument> = typed.arguments.iter().filter(|it| !typed.is_operand(it)).collect();
        flags.dedup_by_key(|argument| argument.field.name);
        for argument in flags.into_iter().filter(|argument| !argument.field.help.is_empty()) {
            self.sheet.row(DIM, argument.flag(self.site.platform), argument.field.help);
        }
    }

    fn effects(&mut self) {
        let label = |kind| match kind {
            Kind::Overwrite => (BAD, "OVERWRITES"),
            Kind::Remove => (BAD, "REMOVES"),
            Kind::Move => (WARN, "Moves"),
            Kind::Create => (GOOD, "Creates"),
            Kind::Mode => (WARN, "Sets mode"),
            Kind::Owner => (WARN, "Sets owner"),
            Kind::Touch => (PLAIN, "Sets times"),
        };
        let limit = self.limit();
        effects(self.sheet, &self.plan.effects.summary(), self.site, limit, label);
    }

    fn warnings(&mut self) {
        let warnings = &self.plan.warnings;
        let (listed, rest) = warnings.split_at(warnings.len().min(self.limit().saturating_mul(2)));
        for warning in listed {
            self.sheet.row(WARN, "Warning", warning);
        }
        if !rest.is_empty() {
            self.sheet.row(WARN, "", format_args!("and {} more, which `--explain` lists", rest.len()));
        }
        if self.plan.origin == Origin::Model {
            self.sheet.row(WARN, "Model", "A model made this plan. Check that it is what you meant.");
        }
    }

    fn safety(&mut self) {
        let plan = self.plan;
        if plan.has(Trait::Network) {
            let arguments = plan.steps.iter().flat_map(|step| &step.typed.arguments);
            let remote =
                |it: &&Argument| matches!(it.field.kind(), Some(registry::Kind::Host | registry::Kind::Url));
            let hosts: Vec<String> =
                arguments.filter(remote).filter_map(|it| it.value.as_ref().map(quote)).collect();
            let hosts = if hosts.is_empty() { "another host".into() } else { hosts.join(", ") };
            self.sheet.row(
                WARN,
                "Network",
                format_args!("Leaves this machine, to contact or look up {hosts}."),
            );
        }
        let mut facts = vec![plan.risk.as_str()];
        facts.extend(plan.is_experimental().then_some("experimental"));
        facts.extend((!plan.has(Trait::Network) && !plan.has(Trait::ProjectCode)).then_some("local"));
        facts.extend(matches!(plan.confinement, Confinement::Enforced(_)).then_some("sandboxed"));
        let style = match plan.risk {
            Risk::Safe => GOOD,
            Risk::Write => WARN,
            Risk::Dangerous => BAD,
        };
        self.sheet.row(style, "Risk", facts.join(", "));
        self.unconfined();
        let changes = &plan.effects.changes;
        let loses = |kind: Kind| changes.iter().any(|change| change.kind == kind);
        let copy = match (loses(Kind::Remove), loses(Kind::Overwrite)) {
            (true, _) => "; a copy is kept of what is removed",
            (_, true) => "; a copy is kept of what is overwritten",
            _ => "",
        };
        if let Some(why) = &plan.no_undo {
            self.sheet.row(BAD, "Undo", format_args!("cannot be undone: {why}"));
        } else if !changes.is_empty() {
            self.sheet.row(GOOD, "Undo", format_args!("can be undone with `oterminus undo`{copy}"));
        }
    }

    fn unconfined(&mut self) {
        if let Confinement::NotEnforced(why) = &self.plan.confinement {
            self.sheet.row(WARN, "Sandbox", format_args!("not enforced: {why}"));
        }
    }

    fn explanation(&mut self) {
        let plan = self.plan;
        let origin = match plan.origin {
            Origin::Direct => "It was typed as a command.",
            Origin::Builtin => "The built-in planner read it as English.",
            Origin::Model => "A model planned it, and it was validated like any other.",
        };
        self.sheet.row(DIM, "Why", origin);
        for reason in &plan.reasoning {
            self.sheet.row(DIM, "", reason);
        }
        for step in &plan.steps {
            let typed = &step.typed;
            let mut operands: Vec<&Argument> =
                typed.arguments.iter().filter(|it| typed.is_operand(it)).collect();
            operands.retain(|operand| operand.field.place != Place::Passthrough);
            for group in operands.chunk_by(|one, other| one.field.name == other.field.name) {
                let values: Vec<OsString> = group.iter().filter_map(|it| it.value.clone()).collect();
                self.sheet.row(DIM, "Operand", format_args!("{}: {}", line(&[values]), group[0].field.help));
            }
            if step.argv != step.shown {
                self.sheet.row(DIM, "Runs as", quote_line(&step.argv));
            }
            for note in typed.form.spec.notes {
                self.sheet.row(DIM, "Note", note);
            }
        }
        if let Confinement::Enforced(grants) = &plan.confinement {
            self.grants(grants);
        }
    }

    fn grants(&mut self, grants: &Grants) {
        let folders = grants.folders.iter().map(|path| format!("It may write in {} and below.", quote(path)));
        let files = grants.files.iter().map(|path| format!("It may write to {}.", quote(path)));
        let links =
            grants.link_sources.iter().map(|path| format!("It may link to files in {}.", quote(path)));
        let mut lines: Vec<String> = folders.chain(files).chain(links).collect();
        if lines.is_empty() {
            lines.push("It may write to none of your files.".into());
        }
        lines.extend(
            grants.metadata.then(|| "It may set modes and times, which cannot be confined by path.".into()),
        );
        lines.push(format!("It may {}open internet sockets.", if grants.network { "" } else { "not " }));
        for (at, line) in lines.iter().enumerate() {
            self.sheet.row(DIM, if at == 0 { "Sandbox" } else { "" }, line);
        }
    }
}

/// Up to `limit` rows for each kind of effect, under the label that `label` gives it.
pub fn effects(
    sheet: &mut Sheet,
    summary: &[Effect],
    site: &Site,
    limit: usize,
    label: fn(Kind) -> (Style, &'static str),
) {
    for group in summary.chunk_by(|one, other| one.kind == other.kind) {
        let (style, mut label) = label(group[0].kind);
        // "and 1 more" would take the line that the effect itself needs.
        let (listed, rest) = group.split_at(if group.len() - 1 > limit { limit } else { group.len() });
        for effect in listed {
            sheet.row(style, std::mem::take(&mut label), describe(effect, site));
        }
        if !rest.is_empty() {
            let bytes = rest.iter().map(|effect| effect.bytes).fold(0, u64::saturating_add);
            let weight = if bytes == 0 { String::new() } else { format!(" ({})", size(bytes)) };
            sheet.row(style, "", format_args!("and {} more{weight}", rest.len()));
        }
    }
}

fn describe(effect: &Effect, site: &Site) -> String {
    let name = disk::name(effect.path, site);
    let mut details = Vec::new();
    if effect.files + effect.folders > 1 {
        details.extend((effect.files > 0).then(|| count(effect.files, "file")));
        details.extend((effect.folders > 0).then(|| count(effect.folders, "folder")));
    } else if effect.folders == 1 {
        details.push("folder".into());
    }
    let weighs = matches!(effect.kind, Kind::Overwrite | Kind::Remove | Kind::Create | Kind::Move);
    details.extend((weighs && effect.bytes > 0).then(|| size(effect.bytes)));
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    match effect.from {
        Some(from) => format!("{} to {name}{details}", disk::name(from, site)),
        None => format!("{name}{details}"),
    }
}
