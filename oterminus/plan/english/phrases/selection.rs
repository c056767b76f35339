//! The files of a built-in. Its phrase has no slot for them: they are whatever noun phrase the other
//! words make.

use oterminus_macros::pattern;

use super::frame::Frame;
use crate::meaning::{Entry, Files, Meaning, Reach, Sort, Test};
use crate::packs;
use crate::plan::english::files::{self, Noun, Number, Role};
use crate::plan::english::scan::Doubt;
use crate::plan::english::sentence::Place;
use crate::plan::english::words::Words;
use crate::registry::{Risk, Trait, Use, quote};

impl Frame<'_> {
    /// "Zip src without the tests" is about all the other files below that folder.
    fn folder_less_some(&mut self) -> Option<String> {
        let found = self.scan.peek(pattern!("{folder} without")).filter(|_| self.form.has(Trait::Packs))?;
        let is_a_place = self.scan.sentence.comes_after(found.slots.start(), "in|from|of|on");
        (!is_a_place && found.values.len() == 1).then_some(())?;
        self.scan.claim(found.slots, "which path");
        Some(found.text())
    }

    pub fn read_files(&mut self, verb: Words) -> Option<Files> {
        let sentence = self.scan.sentence;
        let before = self.scan.taken;
        let match_case = files::reach::case_matters(&mut self.scan) == Some(true);

        // With nothing shown just now, "these" are the files here.
        if self.form.has(Trait::DefaultsHere) && sentence.referents.files.is_none() {
            self.scan.taken |= sentence.meaning("these") - self.scan.aside;
        }
        let whole = self.folder_less_some();
        let noun = files::read(&mut self.scan, Role::Change);
        let (mut files, number) = match noun {
            Some(Noun { files, .. }) if let Some(folder) = whole => {
                (files.places.is_empty() && files.named.is_empty()).then_some(())?;
                let (entry, reach) = (Some(Entry::File), Some(Reach::Deep));
                (Files { places: vec![folder], entry, reach, with_hidden: true, ..files }, Some(Number::All))
            }
            Some(noun) => (noun.files, noun.number),
            None => (self.examined().unwrap_or_default(), None),
        };
        let target =
            self.with_use(|usage| usage == Use::Target).next().map(|value| (value.words, value.text.clone()));
        // "Move the videos in Downloads" says where they are, and not where they go.
        if let Some((words, path)) = target.as_ref().filter(|(words, _)| {
            sentence.comes_after(words.start(), "in|on") && !sentence.comes_after(words.start(), "into")
        }) {
            let places_after = (self.scan.taken - before - Words::span(0..words.end())).iter().any(|at| {
                sentence.place(at).is_some_and(|it| files.places.contains(&it.path))
                    && sentence.comes_after(at, "in")
            });
            let here = sentence.meaning("here");
            let places_after = places_after || here.end() > words.end();
            let is_placed = files.places.iter().any(|place| place != ".") || here.any();
            let is_plain = verb.touches(sentence.meaning("put|file|go|copy_of|copies"))
                || is_placed
                || !files.named.is_empty()
                || !sentence.site.exists(path);
            (is_plain && !places_after).then_some(())?;
        }
        // With no preposition, only "here" and "there" say where files go.
        if let Some((words, _)) = target.as_ref().filter(|(words, _)| {
            !self.form.has(Trait::Packs)
                && words.any()
                && !sentence.comes_after(words.start(), "to|into|onto|in|on")
        }) {
            (sentence.is(words.start(), "there")
                || sentence.is(words.start(), "here") && !files.places.is_empty())
            .then_some(())?;
        }
        if files.named.is_empty() && files.source.is_none() && files.places.is_empty() {
            let takes_a_file = number.is_none() && !files.is_narrowed() && !self.form.has(Trait::Shallow);
            match self.path_in_a_remark(verb) {
                Some(Place { path, is_folder: true, .. }) => files.places.push(path),
                Some(Place { path, .. }) if takes_a_file => files.named.push(path),
                _ => {}
            }
        }
        let is_given = !files.named.is_empty() || files.source.is_some();
        let is_said = files.is_narrowed()
            || !files.places.is_empty()
            || number == Some(Number::All) && (target.is_some() || !self.form.has(Trait::Shallow));
        let is_here = self.form.has(Trait::DefaultsHere) && !self.scan.free().touches(sentence.meaning("it"));
        let is_everywhere = files.reach == Some(Reach::Deep) && !self.form.has(Trait::Shallow);
        // A text that is replaced "in src" is in its files.
        let is_within = !files.places.is_empty() && self.literals().any() && !self.form.has(Trait::Shallow);
        if !is_given && !is_here && !is_everywhere && !is_within && (!is_said || number.is_none()) {
            self.scan
                .ask("Which files? Name them, or say what they are like and where: “the PDFs in Downloads”.");
        }
        // A folder has one entry of a name, so "every .DS_Store" means those below it too.
        let is_one_name = |test: &Test| matches!(test, Test::Is(sorts) if sorts.iter().all(|sort| matches!(sort, Sort::Name(name) if !name.contains('*'))));
        let goes_down = number != Some(Number::One) && files.tests.iter().any(is_one_name)
            || !self.form.has(Trait::Shallow)
            || self.scan.says(pattern!("find and"));
        if !is_given {
            files.reach.get_or_insert(if goes_down { Reach::Deep } else { Reach::OWN });
        }
        self.scan.tolerate(pattern!("find and"));
        Some(Files { match_case, ..files })
    }

    /// "Downloads is a mess, delete the PDFs" is not about the current folder.
    fn path_in_a_remark(&mut self, verb: Words) -> Option<Place> {
        let sentence = self.scan.sentence;
        let is_a_value = |place: &Place| self.values.iter().any(|value| value.text == place.path);
        let is_plainly_a_path = |at: usize, place: &Place| {
            let is_marked = at == 0
                || !sentence.is_known(at)
                || sentence.tokens[at].text != sentence.lower(at)
                || sentence.is(place.end - 1, "folder");
            is_marked && place.path != "." && sentence.site.exists(&place.path)
        };
        let (at, place) = (self.scan.aside & Words::span(0..verb.start())).iter().find_map(|at| {
            Some((at, sentence.place(at).filter(|place| is_plainly_a_path(at, place) && !is_a_value(place))?))
        })?;
        let is_the_subject = !(Words::span(0..at) - sentence.fillers).any();
        if place.is_folder && !is_the_subject && !sentence.comes_after(at, "in") {
            self.scan.doubt(Doubt::Guess(format!(
                "Are the files in {}? If so, say so beside them.",
                quote(&place.path)
            )));
        }
        self.scan.tolerated |= self.scan.aside.filter(|_| verb.touches(sentence.meaning("it|them")));
        Some(place.clone())
    }

    /// "Remove the extra copies" goes on with the files that the question before it looked at, or the same
    /// command.
    fn examined(&mut self) -> Option<Files> {
        let Some(Meaning::Call(call)) = &self.scan.sentence.referents.last else { return None };
        let earlier = packs::form_of(call)?;
        let goes_on = earlier.risk == Risk::Safe || std::ptr::eq(earlier, self.form);
        call.files.clone().filter(|_| goes_on && self.form.has(Trait::DefaultsHere))
    }
}
