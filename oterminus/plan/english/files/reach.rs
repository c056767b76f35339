//! How deep a request goes, and what else it says of the search itself.

use oterminus_macros::pattern;

use super::{Parser, Polarity, Role};
use crate::meaning::Reach;
use crate::plan::english::scan::Scan;

impl Parser<'_, '_> {
    pub(super) fn reach(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        if let Some(found) = self.scan.at(
            at,
            pattern!("up_to|at_most|in|to|limited_to? {number} level deep|down?", "max? depth of? {number}"),
        ) {
            self.files.reach = Some(Reach::Levels(found.number(0)?));
            self.scan.claim(found.words, "how deep to look");
            return Some(());
        }
        let own = pattern!(
            "not|without|dont go|descend|search|look|including|count|touch|recurse|enter|ones|anything|\
             those? down? in|into|through|from? subfolder",
            "not|without|dont recursive|deeper",
            "top_level level? only?",
            "top level only?",
            "in? here only",
            "only|just in? here $"
        );
        let deep = pattern!(
            "including|and|or|with|plus|also in|from|those_in|ones_in|everything_in? of? subfolder \
             below|too|included|also?",
            "including|and|or|in in? folder below|beneath|underneath|inside_it|under_it|in_it",
            "subfolder included|too|as_well|also|and_all",
            "in|from|across|through all|any|every|whichever of? folder",
            "in|from|across|through|out_of subfolder",
            "in|from|out_of folders under|below|beneath",
            "in|from|across|through? everywhere",
            "recursive"
        );
        let (found, reach) = match self.scan.at(at, own) {
            Some(found) => (found, Reach::OWN),
            None => (self.scan.at(at, deep)?, Reach::Deep),
        };
        // A folder may be called "project", or come after that word.
        let names_a_path =
            |at: usize| sentence.place(at).is_some_and(|it| it.path != "." && sentence.site.exists(&it.path));
        let is_deep = reach == Reach::Deep;
        if is_deep && (found.words - sentence.little).iter().any(names_a_path)
            || is_deep
                && self.polarity != Polarity::Plain
                && found.words.touches(sentence.meaning("subfolder"))
        {
            return None;
        }
        if found.words.touches(sentence.meaning("here")) && self.files.places.is_empty() {
            self.files.places.push(".".into());
        }
        let spares_the_top = self.role == Role::Change
            && is_deep
            && sentence.is(at, "in|from|out_of")
            && found.words.touches(sentence.meaning("subfolder"))
            && !sentence.meaning("including|also|too|as_well|even|here|recursive|everywhere").any();
        let reach = if spares_the_top { Reach::Below } else { reach };
        // "Find them anywhere, but only one level down" keeps the narrower.
        self.files.reach = self.files.reach.filter(|own| *own != Reach::Deep).or(Some(reach));
        if self.role == Role::Change && is_deep && self.files.places.is_empty() && self.bare.is_empty() {
            self.files.places.push(".".into());
        }
        self.scan.claim(found.words, "how deep to look");
        Some(())
    }
}

/// Whether the request says that case matters, if it says.
pub fn case_matters(scan: &mut Scan) -> Option<bool> {
    if scan.flag(pattern!("case sensitive|sensitively, !not", "exact|match|same case")) {
        return Some(true);
    }
    let found = scan.take(pattern!(
        "not case sensitive",
        "not sure|certain about|of? anycase",
        "ignore|regardless|irrespective|whatever|any|either|no_matter of? anycase",
        "anycase"
    ))?;
    scan.notes.push((found.words, "says that case does not matter".into()));
    scan.tolerate(pattern!("anycase|regardless|ignore|extension", "not matter|important"));
    Some(false)
}
