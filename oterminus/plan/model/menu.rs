//! Picks the few commands that a model is told of, so that a small one has room to choose.

use std::collections::BTreeSet;
use std::ptr;

use super::{entry, relevance};
use crate::context::Context;
use crate::packs;
use crate::registry::{Form, Mark, Maturity, Medium, Platform, Risk, Role, Trait};

/// What is always offered. Requests for these share few words with them ("any PDFs in here?"), and
/// the last three rank, take from and count another command's rows.
const GENERAL: [Role; 7] =
    [Role::List, Role::Select, Role::Search, Role::Show, Role::Sort, Role::First, Role::CountLines];
const MAX_FITTING: usize = 5;
/// One command with many forms must leave room for the others.
const MAX_OF_ONE_COMMAND: usize = 3;
/// About 2,500 tokens. A form that does not fit is left out whole.
const MAX_BYTES: usize = 9000;
const PROBES: usize = 3;

/// What the prompt and the schema offer for one request.
pub struct Menu {
    /// The general forms, then the others that fit the request. The start of the prompt is thus the
    /// same for each request, and a server need not read it again.
    pub forms: Vec<&'static Form>,
    pub platform: Platform,
}

impl Menu {
    pub fn new(request: &str, context: &Context) -> Self {
        let platform = context.site.platform;
        let offered = offered(context);
        let among = |forms: &[&Form], form: &Form| forms.iter().any(|own| ptr::eq(*own, form));
        let general = GENERAL.into_iter().filter_map(|role| match selector(&offered) {
            Some(selector) if role == Role::Select => Some(selector),
            _ => Some(packs::role(role)?.0),
        });
        let mut forms: Vec<_> = general.filter(|form| among(&offered, form)).collect();
        let mut fitting: Vec<&Form> = Vec::new();
        for form in relevance::rank(request, &offered) {
            let siblings = fitting.iter().filter(|own| own.spec.name == form.spec.name).count();
            if !among(&forms, form) && siblings < MAX_OF_ONE_COMMAND && fitting.len() < MAX_FITTING {
                fitting.push(form);
            }
        }
        let size = |form: &&'static Form| entry::entry(form, platform).len();
        while forms.iter().chain(&fitting).map(size).sum::<usize>() > MAX_BYTES && fitting.pop().is_some() {}
        // The best fit goes last, next to the request, where a small model looks most.
        forms.extend(fitting.into_iter().rev());
        Self { forms, platform }
    }

    /// The forms that can follow a pipe.
    pub fn filters(&self) -> impl Iterator<Item = &'static Form> {
        self.forms.iter().copied().filter(|form| form.marked(Mark::Piped).is_some())
    }

    pub fn names(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.forms.iter().map(|form| form.title()).filter(|title| seen.insert(title.clone())).collect()
    }
}

/// A request that a working model can plan, and the command that it should choose.
pub struct Probe {
    pub request: &'static str,
    pub family: &'static str,
}

/// One example each from a few capabilities: read-only, local, and true of any folder.
pub fn probes(context: &Context) -> Vec<Probe> {
    let mut capabilities = BTreeSet::new();
    let forms =
        offered(context).into_iter().filter(|form| form.risk == Risk::Safe && !form.spec.is_network());
    let probes = forms.filter_map(|form| {
        let request = form.examples.iter().find_map(|example| {
            let typed = entry::typed(example)?;
            let names_a_path = typed
                .iter()
                .flat_map(|stage| &stage.arguments)
                .any(|argument| argument.field.path_use().is_some());
            example.request.filter(|_| !names_a_path)
        })?;
        capabilities.insert(form.spec.capability.id).then_some(Probe { request, family: form.spec.name })
    });
    probes.take(PROBES).collect()
}

fn offered(context: &Context) -> Vec<&'static Form> {
    let specs = packs::COMMANDS.iter().filter(|spec| spec.maturity == Maturity::Structured);
    let specs = specs.filter(|spec| context.settings.offers(spec, &context.site));
    let is_mild = |form: &&Form| form.risk != Risk::Dangerous && !form.has(Trait::Irreversible);
    let is_on = |form: &&Form| !context.settings.disables(form.capability().pack);
    let mut forms: Vec<_> = specs.flat_map(|spec| spec.forms).filter(is_on).filter(is_mild).collect();
    // Only a built-in's files can go on into a change, so it replaces the program that selects.
    if let (Some(_), Some((program, _))) = (selector(&forms), packs::role(Role::Select)) {
        forms.retain(|form| !ptr::eq(*form, program));
    }
    forms
}

/// The built-in that takes nothing and gives files.
fn selector(forms: &[&'static Form]) -> Option<&'static Form> {
    let selects =
        |form: &&Form| form.ports.is_some_and(|it| (it.takes, it.gives) == (Medium::Nothing, Medium::Files));
    forms.iter().copied().find(selects)
}
