//! Picks the few commands that a model is told of, so that a small one has room to choose.

use std::collections::BTreeSet;

use super::prompt;
use crate::packs;
use crate::plan::Context;
use crate::registry::{Form, Item, Mark, Maturity, Platform, Risk, Role};

const MAX_CAPABILITIES: usize = 3;
const PROBES: usize = 3;
const MAX_FORMS: usize = 10;
/// About 2,000 tokens. A form that does not fit is left out whole.
const MAX_BYTES: usize = 7000;
/// What ranks, takes from and counts another command's rows.
const FILTERS: [Role; 3] = [Role::Sort, Role::First, Role::CountLines];

pub struct Menu {
    /// The best fit first.
    pub forms: Vec<&'static Form>,
    pub platform: Platform,
}

impl Menu {
    pub fn new(request: &str, context: &Context) -> Self {
        let platform = context.site.platform;
        let ranked = rank(request, offered(context).collect());
        let mut capabilities = Vec::new();
        let mut forms: Vec<&Form> = Vec::new();
        for form in &ranked {
            let id = form.spec.capability.id;
            if !capabilities.contains(&id) && capabilities.len() < MAX_CAPABILITIES {
                capabilities.push(id);
            }
            if capabilities.contains(&id) && forms.len() < MAX_FORMS {
                forms.push(form);
            }
        }
        if forms.iter().take(MAX_CAPABILITIES).any(|form| form.rows.is_some()) {
            let among = |forms: &[&Form], form: &Form| forms.iter().any(|own| is_same(own, form));
            let filters = FILTERS.into_iter().filter_map(packs::role).map(|(form, _)| form);
            let filters: Vec<_> =
                filters.filter(|form| among(&ranked, form) && !among(&forms, form)).collect();
            let at = forms.len().min(MAX_FORMS / 2);
            forms.splice(at..at, filters);
        }
        let mut room = MAX_BYTES;
        forms.retain(|form| {
            room.checked_sub(prompt::entry(form, platform).len()).map(|left| room = left).is_some()
        });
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
    let forms = offered(context).filter(|form| form.risk == Risk::Safe && !form.spec.is_network());
    let probes = forms.filter_map(|form| {
        let request = form.examples.iter().find_map(|example| {
            let typed = prompt::typed(form, example)?;
            let names_a_path = typed.arguments.iter().any(|argument| argument.field.path_use().is_some());
            example.request.filter(|_| !names_a_path)
        })?;
        capabilities.insert(form.spec.capability.id).then_some(Probe { request, family: form.spec.name })
    });
    probes.take(PROBES).collect()
}

fn is_same(a: &Form, b: &Form) -> bool {
    (a.spec.name, a.id) == (b.spec.name, b.id)
}

pub fn offered(context: &Context) -> impl Iterator<Item = &'static Form> {
    let specs = packs::COMMANDS.iter().filter(|spec| spec.maturity == Maturity::Structured);
    let specs = specs.filter(|spec| context.settings.offers(spec, &context.site));
    specs.flat_map(|spec| spec.forms).filter(|form| form.risk != Risk::Dangerous)
}

/// Orders forms by the words that they share with the request. A word counts for more when few
/// forms have it, and when it is in a form's name, description or examples.
fn rank(request: &str, forms: Vec<&'static Form>) -> Vec<&'static Form> {
    let vocabularies: Vec<_> = forms.iter().map(|form| Vocabulary::of(form)).collect();
    let mut scores = vec![0.0; forms.len()];
    for word in stems([request]) {
        let weights: Vec<f64> = vocabularies.iter().map(|own| own.weight(&word)).collect();
        let holders = weights.iter().filter(|weight| **weight > 0.0).count().max(1);
        let rarity = (forms.len() as f64 / holders as f64).ln();
        scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * rarity.powi(2));
    }
    let mut ranked: Vec<_> = scores.into_iter().zip(forms).collect();
    // With nothing to go by, what is local and safe and has the most options is the best guess.
    let fallback = |form: &Form| (form.spec.is_network(), form.risk, usize::MAX - form.fields.len());
    ranked.sort_by(|(a, x), (b, y)| b.total_cmp(a).then(fallback(x).cmp(&fallback(y))));
    ranked.into_iter().map(|(_, form)| form).collect()
}

/// A form's words, from the most telling to the least.
struct Vocabulary([(BTreeSet<String>, f64); 3]);

impl Vocabulary {
    fn of(form: &Form) -> Self {
        let names = form.subcommand.iter().copied().chain([form.spec.name]);
        let items = form.phrases.iter().flat_map(|phrase| phrase.pattern.0).filter(|part| !part.absent);
        let phrases = items.flat_map(|part| part.items).flat_map(|(item, _)| match item {
            Item::Words(words) => *words,
            _ => &[],
        });
        let requests = form.examples.iter().filter_map(|example| example.request);
        // An example's file names say nothing about its command.
        let requests = requests.flat_map(str::split_whitespace).filter(|word| !word.contains(['.', '/']));
        let main = phrases.copied().chain(requests).chain([form.description]);
        let details = form.fields.iter().map(|field| field.help).chain(form.words.iter().copied());
        let details = details.chain([form.spec.capability.description]);
        Self([(stems(names), 3.0), (stems(main), 2.0), (stems(details), 1.0)])
    }

    fn weight(&self, word: &str) -> f64 {
        self.0.iter().find(|(words, _)| words.contains(word)).map_or(0.0, |(_, weight)| *weight)
    }
}

/// Words without their common endings, so that "larger" meets "largest".
fn stems<'a>(texts: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    let stem = |word: &str| {
        let word = word.to_lowercase();
        let mut stems =
            ["ing", "est", "ed", "er", "es", "s", "e"].iter().filter_map(|end| word.strip_suffix(end));
        stems.find(|stem| stem.len() >= 3).unwrap_or(&word).to_owned()
    };
    let words = texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| word.len() > 1).map(stem).collect()
}
