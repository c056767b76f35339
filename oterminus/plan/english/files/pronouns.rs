//! Noun phrases that stand for files which were just spoken of.

use oterminus_macros::pattern;

use super::{Number, Parser, Polarity, Role};
use crate::meaning::{Files, Meaning};
use crate::plan::english::words::Words;

impl Parser<'_, '_> {
    /// "them", "those PDFs", "the big ones", "the copies".
    pub(super) fn pronoun(&mut self, at: usize) -> Option<()> {
        let (sentence, referents) = (self.scan.sentence, self.scan.sentence.referents);
        let is_pronoun =
            sentence.is(at, "them|those|these|they|ones|their|originals|copies|results|the_rest");
        let is_pronoun = is_pronoun
            || sentence.lower(at) == "that"
                && referents.files.is_some()
                && referents.thing.is_none()
                && self.role == Role::Change
                && sentence.follows(at, "changing")
                && (sentence.is(at + 1, "joint") || at + 1 == sentence.len());
        if !is_pronoun || sentence.follows(at, "if") {
            return None;
        }
        if self.head.any() || self.polarity != Polarity::Plain || !self.bare.is_empty() {
            self.scan.tolerated |= Words::one(at).filter(|at| sentence.is(at, "ones"));
            return None;
        }
        if self.in_a_remark(at).is_some() {
            self.head = Words::one(at);
            self.scan.claim(self.head, "which files");
            return Some(());
        }
        let earlier = match sentence.lower(at) {
            "copies" => referents.copies.clone()?,
            _ => referents.files.clone().or_else(|| self.nothing_earlier(at))?,
        };
        if self.role == Role::Change && self.was_one_thing() && !sentence.is(at, "that|result") {
            self.scan.ask(format!(
                "The step before was about one file, so “{}” is unclear. Name them.",
                sentence.lower(at)
            ));
        }
        if referents.copies.is_some() && !sentence.is(at, "copies|originals") && !sentence.is(at + 1, "from")
        {
            self.scan.ask("The originals, or the copies? Say which.");
        }
        // "Delete them from Downloads" only says again where they are.
        let again = self
            .scan
            .at(at + 1, pattern!("from {folder}"))
            .filter(|found| earlier.places.contains(&found.text()));
        self.scan.claim(Words::one(at) | again.map_or(Words::NONE, |found| found.words), "which files");
        self.scan.refers_back = true;
        self.files.narrow(earlier);
        self.number =
            Some(if sentence.is(at, "ones") && !sentence.is_plural(at) { Number::One } else { Number::Many });
        self.number = self.number.filter(|_| !sentence.follows(at, "of") || !sentence.is(0, "which|what"));
        self.head = Words::one(at);
        Some(())
    }

    /// Whether the step before moved or renamed one named path, which no plural stands for.
    fn was_one_thing(&self) -> bool {
        let referents = self.scan.sentence.referents;
        let Some(Meaning::Call(call)) = &referents.last else { return false };
        let is_named =
            call.files.as_ref().is_none_or(|files| files.named.len() == 1 && files.source.is_none());
        let is_result =
            |files: &Files| referents.thing.as_ref().is_some_and(|it| files.named == [it.as_str()]);
        let is_a_folder = referents.thing.iter().any(|it| referents.paths.contains(&(it.clone(), true)));
        is_named && !is_a_folder && referents.files.as_ref().is_some_and(is_result)
    }

    fn nothing_earlier(&mut self, at: usize) -> Option<Files> {
        let sentence = self.scan.sentence;
        if sentence.is(at, "them|those|these|ones") && self.sorts(at + 1).is_none() {
            let why = match sentence.referents.last {
                Some(_) => "The last answer was no plain list of files",
                None => "No files were shown or named just now",
            };
            self.scan.ask(format!("{why}, so “{}” could be any. Say which.", sentence.lower(at)));
        }
        None
    }

    /// "The screenshots are junk, delete them". Only a plain statement about them will do.
    fn in_a_remark(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let remark = self.scan.aside & Words::span(0..at);
        let start = remark.iter().rfind(|it| *it == 0 || sentence.tokens[it - 1].pause)?;
        // In "I don't need the PDFs", it is the need that is denied.
        let verb = remark
            .iter()
            .find(|it| *it > start && sentence.is(*it, "need|want|use") && sentence.is(start, "i|we"));
        let remark = remark - Words::span(0..verb.map_or(start, |verb| verb + 1));
        let mut scan = super::Scan::new(sentence, sentence.all() - remark);
        let noun =
            super::read(&mut scan, self.role).filter(|noun| noun.number.is_some() && !scan.refers_back)?;
        let left =
            remark - scan.taken - scan.tolerated - sentence.little - sentence.meaning("anymore|any_more");
        let (before, after) =
            (left & Words::span(0..scan.taken.start()), left - Words::span(0..scan.taken.start()));
        let is_predicate = (scan.taken.end()..=after.start().min(at)).any(|it| sentence.is(it, "finite"))
            && !sentence.is(scan.taken.end(), "that|which|i|we");
        let is_whole = (!after.any() || after.start() >= scan.taken.end() && is_predicate)
            && (!before.any()
                || sentence.lower(scan.taken.start()).starts_with('.')
                || sentence.follows(scan.taken.start(), "the|all|my")
                    && !before.touches(sentence.meaning("vague")));
        if !is_whole || scan.doubt.is_some() {
            self.scan.ask("Which files? Name them in the same sentence as what is to be done.");
        }
        self.scan.taken |= scan.taken;
        (self.files, self.number) = (noun.files, noun.number);
        Some(())
    }
}
