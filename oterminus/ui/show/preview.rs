//! A verdict as the few lines that a person reads before saying yes.

use std::ffi::OsString;

use super::effects::{self, FEW};
use super::forecast;
use crate::assess::Verdict;
use crate::disk::ChangeKind;
use crate::plan::{Decision, Origin, THEN};
use crate::registry::{self, Argument, Mark, Place, Risk, Said, Site, Trait, quote, quote_line};
use crate::sandbox::Grants;
use crate::ui::console::print::{BAD, BOLD, DIM, GOOD, PLAIN, Sheet, Stream, WARN};
use crate::validate::{self, Confinement, Effect, Spelled, Stage, Step, Validated};

/// A stage with more words than this has the middle of its operands left out.
const MANY_WORDS: usize = 24;

/// How much a preview holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The first few changes of each kind.
    Few,
    All,
    /// All, with the reasoning.
    Explained,
}

pub fn show(verdict: &Verdict, site: &Site, stream: Stream, detail: Detail) {
    let mut sheet = Sheet::new(stream);
    write(&mut sheet, verdict, site, detail);
    sheet.print();
}

pub fn write(sheet: &mut Sheet, verdict: &Verdict, site: &Site, detail: Detail) {
    match verdict {
        Verdict::Accepted(plan) => Preview { sheet, plan, site, detail }.write(),
        Verdict::Refused(origin, refusal) => {
            if *origin != Origin::Direct && !refusal.steps.is_empty() {
                sheet.verbatim(DIM, format_args!("$ {}", line(&refusal.steps)));
            }
            reasons(sheet, verdict);
        }
        Verdict::Declined(declined) => {
            reasons(sheet, verdict);
            sheet.fit(["1."]);
            for (number, plan) in (1..).zip(&declined.suggestions) {
                sheet.verbatim(BOLD, format_args!("  {number}. {}", line(&plan.spelled())));
                sheet.row(PLAIN, "", about(plan, &declined.suggestions));
            }
        }
    }
}

/// What a suggestion does, and the flags that set it apart from another of the same command.
fn about(plan: &Validated, all: &[Validated]) -> String {
    if let Some(headline) = plan.steps.iter().find_map(|step| step.effects.headline.as_ref()) {
        return format!("{headline}.");
    }
    if plan.stages().all(|stage| stage.typed.form.saying.is_some()) {
        return sentence(&Vec::from_iter(plan.stages().map(|stage| stage.typed.said()))) + ".";
    }
    let Some(Stage { typed, .. }) = plan.stages().next() else { return String::new() };
    let twins = || {
        let firsts = all.iter().filter_map(|other| other.stages().next());
        firsts.map(|stage| &stage.typed).filter(|other| std::ptr::eq(other.form, typed.form))
    };
    let flags = typed.arguments.iter().filter(|it| !typed.is_operand(it)).map(|it| it.field);
    let own = flags
        .filter(|field| !twins().all(|twin| twin.arguments.iter().any(|it| it.field.name == field.name)));
    [typed.form.description].into_iter().chain(own.map(|field| field.help)).collect::<Vec<_>>().join(" ")
}

/// What the stages of a pipeline say, as one sentence.
fn sentence(stages: &[Said]) -> String {
    let continued = |said: &Said| {
        let (initial, rest) = said.text.split_at_checked(1).unwrap_or(("", &said.text));
        format!(", then {}{rest}", initial.to_lowercase())
    };
    stages.iter().take(1).map(|said| said.text.clone()).chain(stages.iter().skip(1).map(continued)).collect()
}

/// What a person reads before the confirmation.
pub fn plan(plan: &Validated, site: &Site, detail: Detail) {
    on_stderr(plan, site, |preview| {
        preview.detail = detail;
        preview.write();
    });
}

/// Whether a preview leaves some changes out.
pub fn is_cut(plan: &Validated) -> bool {
    plan.steps.iter().filter_map(Step::forecast).any(forecast::is_long)
        || plan
            .steps
            .iter()
            .any(|step| effects::are_many(step.effects.summary()) || effects::are_many(step.effects.inputs()))
}

/// For what runs without asking: the command, and any doubt about its sandbox.
pub fn brief(plan: &Validated, site: &Site) {
    on_stderr(plan, site, |preview| {
        preview.sheet.verbatim(DIM, format_args!("$ {}", line(&plan.spelled())));
        preview.unconfined();
    });
}

/// For a line that goes to the person's own shell.
pub fn cautions(plan: &Validated, site: &Site) {
    on_stderr(plan, site, |preview| {
        plan.steps.iter().for_each(|step| preview.effects(step));
        preview.warnings();
    });
}

fn on_stderr(plan: &Validated, site: &Site, write: impl FnOnce(&mut Preview)) {
    let mut sheet = Sheet::new(Stream::Err);
    write(&mut Preview { sheet: &mut sheet, plan, site, detail: Detail::Few });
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

/// Steps as one line, with a long list of operands cut short.
pub fn line(steps: &[Spelled]) -> String {
    let stage = |words: &Vec<OsString>| match words.split_last_chunk::<2>() {
        // The last word is often the destination.
        Some((head, tail)) if words.len() > MANY_WORDS => {
            let (shown, hidden) = head.split_at(MANY_WORDS / 3);
            format!("{} … {} more … {}", quote_line(shown), hidden.len(), quote_line(tail))
        }
        _ => quote_line(words),
    };
    let step = |stages: &Spelled| stages.iter().map(stage).collect::<Vec<_>>().join(" | ");
    steps.iter().map(step).collect::<Vec<_>>().join(&format!(" {THEN} "))
}

struct Preview<'a> {
    sheet: &'a mut Sheet,
    plan: &'a Validated,
    site: &'a Site,
    detail: Detail,
}

impl Preview<'_> {
    fn write(&mut self) {
        let plan = self.plan;
        for (step, number) in plan.steps.iter().zip(1..) {
            self.step(step, if plan.steps.len() > 1 { format!("{number}. ") } else { String::new() });
        }
        self.warnings();
        if !plan.is_idle() {
            self.safety();
        }
        if self.detail == Detail::Explained {
            self.explanation();
        }
    }

    fn limit(&self) -> usize {
        if self.detail == Detail::Few { FEW } else { usize::MAX }
    }

    /// A question and a built-in change say themselves in a line. Any other step is told by its flags.
    fn step(&mut self, step: &Step, number: String) {
        let spelled = [step.spelled()];
        let command = if self.detail == Detail::Few { line(&spelled) } else { validate::line(&spelled) };
        let said = step.is_safe().then(|| Vec::from_iter(step.stages.iter().map(|it| it.typed.said())));
        let headline = step.effects.headline.clone().or_else(|| said.as_deref().map(sentence));
        match &headline {
            Some(headline) => {
                self.sheet.line(BOLD, format_args!("{number}{headline}"));
                self.sheet.verbatim(DIM, format_args!("{:1$}$ {command}", "", number.len()))
            }
            None => self.sheet.verbatim(BOLD, format_args!("{number}$ {command}")),
        };
        if headline.is_none() || self.detail == Detail::Explained {
            for stage in &step.stages {
                self.sheet.row(DIM, &stage.typed.form.title(), stage.typed.form.description);
                self.flags(stage, |_| true);
            }
        } else {
            for (stage, said) in step.stages.iter().zip(said.iter().flatten()) {
                self.flags(stage, |flag| !said.covers(flag) && !flag.field.has(Mark::Selects));
            }
        }
        self.effects(step);
    }

    fn flags(&mut self, Stage { typed, .. }: &Stage, is_wanted: impl Fn(&Argument) -> bool) {
        let mut flags: Vec<&Argument> =
            typed.arguments.iter().filter(|it| !typed.is_operand(it) && is_wanted(it)).collect();
        flags.dedup_by_key(|argument| argument.field.spellings);
        for argument in flags.into_iter().filter(|argument| !argument.field.help.is_empty()) {
            self.sheet.row(DIM, argument.flag(self.site.platform), argument.field.help);
        }
    }

    fn effects(&mut self, step: &Step) {
        let label = |effect: &Effect| match effect.kind {
            ChangeKind::Overwrite if effect.rewrite.is_some() => (WARN, "Edits"),
            ChangeKind::Overwrite => (BAD, "OVERWRITES"),
            ChangeKind::Remove => (BAD, "REMOVES"),
            ChangeKind::Move if effect.is_trashed => (WARN, "Trashes"),
            ChangeKind::Move if effect.is_renamed() => (WARN, "Renames"),
            ChangeKind::Move => (WARN, "Moves"),
            ChangeKind::Create => (GOOD, "Creates"),
            ChangeKind::Mode => (WARN, "Sets mode"),
            ChangeKind::Owner => (WARN, "Sets owner"),
            ChangeKind::Touch => (PLAIN, "Sets times"),
        };
        let limit = self.limit();
        if let Some(foreseen) = step.forecast() {
            return forecast::list(self.sheet, foreseen, limit);
        }
        effects::list(self.sheet, step.effects.summary(), self.site, limit, label);
        effects::list(self.sheet, step.effects.inputs(), self.site, limit, |_| (PLAIN, "From"));
        for note in &step.effects.notes {
            self.sheet.row(DIM, "Note", note);
        }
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
            let arguments = plan.stages().flat_map(|stage| &stage.typed.arguments);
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
        facts.extend(plan.is_confined().then_some("sandboxed"));
        let style = match plan.risk {
            Risk::Safe => GOOD,
            Risk::Write => WARN,
            Risk::Dangerous => BAD,
        };
        self.sheet.row(style, "Risk", facts.join(", "));
        self.unconfined();
        let changes = || plan.steps.iter().flat_map(|step| &step.effects.changes);
        let loses = |kind: ChangeKind| changes().any(|change| change.kind == kind);
        let copy = match (loses(ChangeKind::Remove), loses(ChangeKind::Overwrite)) {
            (true, _) => "; a copy is kept of what is removed",
            (_, true) => "; a copy is kept of what is overwritten",
            _ => "",
        };
        if let Some(why) = &plan.no_undo {
            self.sheet.row(BAD, "Undo", format_args!("cannot be undone: {why}"));
        } else if plan.is_undoable() {
            self.sheet.row(GOOD, "Undo", format_args!("can be undone with `oterminus undo`{copy}"));
        }
    }

    fn unconfined(&mut self) {
        let unconfined =
            self.plan.steps.iter().find(|step| matches!(step.confinement, Confinement::NotEnforced(_)));
        if let Some(Confinement::NotEnforced(why)) = unconfined.map(|step| step.confinement) {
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
        for stage in plan.stages() {
            let typed = &stage.typed;
            let mut operands: Vec<&Argument> =
                typed.arguments.iter().filter(|it| typed.is_operand(it)).collect();
            operands.retain(|operand| operand.field.place != Place::Passthrough);
            for group in operands.chunk_by(|one, other| one.field.name == other.field.name) {
                let values: Vec<OsString> = group.iter().filter_map(|it| it.value.clone()).collect();
                self.sheet.row(
                    DIM,
                    "Operand",
                    format_args!("{}: {}", line(&[vec![values]]), group[0].field.help),
                );
            }
            if stage.argv != stage.shown {
                self.sheet.row(DIM, "Runs as", quote_line(&stage.argv));
            }
            for note in typed.form.spec.notes {
                self.sheet.row(DIM, "Note", note);
            }
        }
        let mut site = self.site.clone();
        for step in plan.steps.iter().filter(|step| step.confinement.is_enforced()) {
            self.grants(&validate::grants(&step.stages, &step.effects.changes, &site));
            if plan.steps.len() > 1 {
                site.disk.lay(&step.effects.changes);
            }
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
