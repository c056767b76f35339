//! Orders forms by the words that they share with a request.

use std::collections::BTreeSet;

use crate::plan::english::{self, Wording, lexicon};
use crate::registry::{Class, Form, Item};

/// The forms that share a word with the request, the best fit first. A word counts for more when
/// few forms have it.
pub fn rank(request: &str, forms: &[&'static Form]) -> Vec<&'static Form> {
    let vocabularies: Vec<_> = forms.iter().map(|form| Vocabulary::of(form)).collect();
    let mut scores = vec![0.0; forms.len()];
    for senses in request.split_whitespace().map(senses).collect::<BTreeSet<_>>() {
        let weights: Vec<f64> = vocabularies.iter().map(|own| own.weight(&senses)).collect();
        let holders = weights.iter().filter(|weight| **weight > 0.0).count().max(1);
        let rarity = (forms.len() as f64 / holders as f64).ln();
        scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * rarity);
    }
    let mut ranked: Vec<_> = scores.into_iter().zip(forms).filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, form)| *form).collect()
}

/// What a word may stand for: itself, its base forms and their meanings. Only the ending of a
/// path says anything, or `server.log` would be a reason for `git log`.
fn senses(word: &str) -> BTreeSet<String> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric()).replace(['\'', '’'], "").to_lowercase();
    if let Some((scheme, _)) = word.split_once("://") {
        return [scheme.into(), "url".into()].into();
    }
    if let Some((_, ending)) = word.rsplit_once('.') {
        return [format!(".{ending}")].into();
    }
    if english::wording(&word) == Wording::Little {
        return BTreeSet::new();
    }
    let forms = lexicon::forms(&word);
    let meanings = forms.iter().flat_map(|form| lexicon::meanings(form));
    forms.iter().chain(meanings).map(|sense| sense.to_string()).chain([word]).collect()
}

/// A form's words, from the most telling to the least, each set with its weight.
struct Vocabulary([(BTreeSet<String>, f64); 3]);

impl Vocabulary {
    fn of(form: &Form) -> Self {
        let parts = form
            .phrases
            .iter()
            .flat_map(|phrase| phrase.pattern.0)
            .filter(|part| part.presence != crate::registry::Presence::Absent);
        let mut main = words(form.subcommand.iter().copied().chain([form.description]));
        for (item, _) in parts.flat_map(|part| part.items) {
            match item {
                Item::Words(choices) => main.extend(words(choices.iter().copied())),
                Item::Slot { class: Some(Class::Ending(endings)), .. } => {
                    main.extend(endings.iter().filter_map(|it| Some(it[it.rfind('.')?..].into())));
                }
                _ => {}
            }
        }
        let details = form.fields.iter().map(|field| field.help).chain(form.words.iter().copied());
        let details = details.chain([form.spec.capability.description]);
        Self([(words([form.spec.name]), 3.0), (main, 2.0), (words(details), 1.0)])
    }

    fn weight(&self, senses: &BTreeSet<String>) -> f64 {
        self.0.iter().find(|(words, _)| !words.is_disjoint(senses)).map_or(0.0, |(_, weight)| *weight)
    }
}

/// Each word as it is written, and its base forms.
fn words<'a>(texts: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    let words = texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    let words = words.filter(|word| word.len() > 1).map(str::to_lowercase);
    words.flat_map(|word| lexicon::forms(&word).into_iter().map(String::from).chain([word])).collect()
}
