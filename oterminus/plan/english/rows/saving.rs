//! "Save them as refunds.csv", "combine the three into one".

use std::path::Path;

use super::reader::Reader;
use super::source::Origin;
use super::vocabulary::*;
use crate::plan::english::clauses::{Clauses, Mood};
use crate::plan::english::scan::Scan;
use crate::plan::english::words::Words;
use crate::rows::Container;

const LEADS: &str = "to, into, as, called, named, ->";
const BEFORE_A_NAME: &str = "a, an, one, new, single, separate, file, csv, the, its, their, own";

/// Takes the name of the file to make, before any is taken for one to read.
pub fn target(scan: &mut Scan) -> Option<String> {
    let sentence = scan.sentence;
    let has_verb =
        scan.free().iter().any(|at| [SAVE, COMBINE].iter().any(|list| is_listed(list, sentence.lower(at))));
    let is_target = |at: &usize| {
        let text = &sentence.tokens[*at].text;
        let lead = (0..*at)
            .rev()
            .map(|before| sentence.lower(before))
            .find(|word| !is_listed(BEFORE_A_NAME, word))
            .unwrap_or_default();
        let is_led = is_listed(LEADS, lead)
            || is_listed("in, make, create, save, write", lead) && !sentence.site.exists(text);
        is_led && Path::new(text).extension().and_then(|ending| Container::of(ending.to_str()?)).is_some()
    };
    let at = scan.free().iter().rfind(is_target).filter(|_| has_verb)?;
    scan.claim(Words::one(at), "where to save the rows");
    Some(sentence.spelled_out(&sentence.tokens[at].text))
}

impl Reader<'_, '_> {
    pub fn read_saving(&mut self, target: Option<String>) {
        let Some(target) = target.or_else(|| self.other_format()) else { return };
        let Some(verb) = self.find(COMBINE).or_else(|| self.find(SAVE)) else {
            return self.scan.ask(format!("Should the rows be saved as {target}? Say “save”."));
        };
        let is_ordered = Clauses::new(self.sentence())
            .of(verb.start)
            .is_some_and(|it| matches!(it.mood, Mood::Order | Mood::Wish | Mood::Fragment));
        let ending = |path: &str| Path::new(path).extension().map(std::ffi::OsStr::to_ascii_lowercase);
        // A whole file under another name is a copy, and text is joined as text.
        let is_whole =
            self.inquiry == self.source.inquiry() && !matches!(self.source.origin, Origin::Earlier(..));
        let is_copy = matches!(&self.source.paths[..], [only] if ending(only) == ending(&target) || self.spelled(verb.start, "copy, put, make").is_some());
        if !is_ordered || is_whole && is_copy {
            self.scan.needed |= Words::span(verb);
            return;
        }
        while self.take(COMBINE).or_else(|| self.take(SAVE)).or_else(|| self.take(ABOUT_SAVING)).is_some() {}
        self.inquiry.save = Some(target);
    }

    /// "Convert sales.csv to JSON".
    fn other_format(&mut self) -> Option<String> {
        let found = self.find(
            "to json, to csv, to tsv, to jsonl, as json, as csv, as tsv, as jsonl, into json, into csv",
        )?;
        let [path] = &self.source.paths[..] else { return None };
        self.find("convert, save, export, turn")?;
        self.claim(found.clone());
        Some(Path::new(path).with_extension(self.sentence().lower(found.end - 1)).to_string_lossy().into())
    }
}
