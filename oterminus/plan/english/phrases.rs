//! Readings from the phrases and cues that the packs declare. The phrase of a built-in that takes
//! files has no slot for them: they are whatever noun phrase the other words make.

use std::path::Path;

use oterminus_macros::pattern;

use super::files::{self, Noun, Number, Role, rights};
use super::matcher::{Filled, Match, Scope};
use super::scan::{Doubt, Scan};
use super::sentence::Place;
use super::slots::places::{self, join};
use super::words::Words;
use crate::meaning::{Call, Entry, Files, Meaning, Op, Reach, Sort, Test, Unit};
use crate::packs;
use crate::registry::{Class, Form, Kind, Medium, Phrase, Risk, Trait, Use, quote};

/// Enough for a phrase to find the way that fits best.
const MATCHES_PER_PHRASE: usize = 12;

/// A meaning, the words that give it, and those of them that are the phrase's own.
pub type Framed<'a> = (Meaning, Scan<'a>, Words);

pub fn read<'a>(blank: &Scan<'a>) -> Vec<Framed<'a>> {
    let mut readings = Vec::new();
    let platform = blank.sentence.site.platform;
    let specs = packs::COMMANDS.iter().filter(|spec| spec.is_executable() && spec.runs_on(platform));
    for form in specs.flat_map(|spec| spec.forms).filter(|form| form.risk < Risk::Dangerous) {
        let scope = Scope { fields: form.fields, ..blank.scope() };
        for phrase in form.phrases {
            let frames = scope.matches(&phrase.pattern, MATCHES_PER_PHRASE).into_iter();
            readings.extend(frames.filter_map(|found| Frame::read(blank.clone(), form, phrase, found)));
        }
    }
    readings
}

struct Frame<'a> {
    scan: Scan<'a>,
    form: &'static Form,
    values: Vec<Filled>,
}

impl<'a> Frame<'a> {
    fn read(mut scan: Scan<'a>, form: &'static Form, phrase: &Phrase, found: Match) -> Option<Framed<'a>> {
        let verb = found.words - found.slots;
        (form.risk == Risk::Safe || !verb.iter().any(|at| scan.sentence.is_a_goal(at))).then_some(())?;
        scan.taken = found.words;
        scan.notes.push((verb, format!("gave `{}`", form.title())));
        let mut frame = Self { scan, form, values: found.values };
        frame.has_sound_paths().then_some(())?;
        let claimed = frame.read_cues(found.slots);
        frame.add_presets(phrase, Words::NONE);
        frame.read_mode()?;
        frame.read_idioms();
        let takes_files = form.ports.is_some_and(|ports| ports.takes == Medium::Files)
            && frame.with_use(|usage| usage == Use::Choose).next().is_none();
        if takes_files {
            frame.place_target();
        }
        let files = if takes_files { Some(frame.read_files(verb)?) } else { None };
        frame.place_above(files.as_ref());
        frame.doubt_a_second_target();
        frame.place_outputs();
        frame.scan.assumed |= frame.unquoted_tails();
        let rows = frame.read_rows(claimed);
        let Self { mut scan, values, .. } = frame;
        let mut call = Call {
            command: form.spec.name.into(),
            operation: form.id.into(),
            files,
            rows,
            values: Vec::new(),
        };
        for value in values {
            let Some(field) = value.field.map(|at| &form.fields[at]) else { continue };
            if field.value.is_some_and(|kind| !(kind.accepts)(value.text.as_ref())) && field.kind()?.writes()
            {
                return None;
            }
            let flag = field
                .spellings
                .first()
                .filter(|_| field.place == crate::registry::Place::Flag)
                .map(|flag| flag.to_string());
            let argument: Vec<_> = flag.into_iter().chain(field.value.map(|_| quote(&value.text))).collect();
            scan.notes.push((value.words, format!("gave `{}`", argument.join(" "))));
            call.values.push((field.name.into(), value.text));
        }
        scan.tolerated |=
            form.words.iter().chain([&form.spec.name]).map(|word| scan.sentence.meaning(word)).collect();
        if let Some(why) =
            packs::doubt(&call, &|words| scan.sentence.meaning(words).any(), scan.sentence.site)
        {
            scan.doubt(Doubt::Guess(why));
        }
        Some((Meaning::Call(call), scan, verb))
    }

    fn with_use(&self, wanted: impl Fn(Use) -> bool) -> impl Iterator<Item = &Filled> {
        self.values.iter().filter(move |value| {
            value.field.and_then(|at| self.form.fields[at].path_use()).is_some_and(&wanted)
        })
    }

    /// What comes after "to" is never what is moved. Nor does "move a.pdf to Papers" rename it.
    fn has_sound_paths(&self) -> bool {
        let sentence = self.scan.sentence;
        let sources: Vec<_> = self.with_use(|usage| matches!(usage, Use::Copy | Use::Move)).collect();
        let follows_to = |value: &&Filled| {
            sentence.comes_after(value.words.start(), "into|to")
                && !sentence.comes_after(value.words.start() - 1, "how|wish|please")
        };
        let is_folder_like = |value: &Filled| {
            let (name, words) = (Path::new(&value.text), value.words);
            let drops_extension = name.extension().is_none()
                && !value.text.contains("/.")
                && !value.text.starts_with('.')
                && sources.iter().any(|source| Path::new(&source.text).extension().is_some());
            let is_called_folder = sentence.is_noun(words.end(), true)
                || sentence.comes_after(words.start(), "folder")
                || sentence.follows(words.start(), "named") && sentence.follows(words.start() - 1, "folder");
            let is_new = value.class != Some(Class::Sibling) && !sentence.site.exists(name);
            is_new
                && (drops_extension
                    || is_called_folder
                    || sources.len() > 1
                    || value.text.ends_with('/')
                    || sentence.follows(words.start(), "into"))
        };
        let is_a_goal = |value: &Filled| sentence.comes_after(value.words.start(), "to|into|on");
        if self.with_use(|usage| usage == Use::Pack).any(is_a_goal)
            || self.with_use(|usage| usage == Use::Write).any(|it| sentence.is(it.words.start(), "it"))
        {
            return false;
        }
        sources.is_empty()
            || !sources.iter().any(follows_to)
                && !self.with_use(|usage| usage == Use::Destination).any(is_folder_like)
    }

    /// A literal's words after its first may be the request's own.
    fn unquoted_tails(&self) -> Words {
        let literals = self.values.iter().filter(|value| value.class == Some(Class::Literal));
        literals.map(|value| value.words - Words::one(value.words.start())).collect()
    }

    fn is_set(&self, field: usize) -> bool {
        self.values.iter().any(|value| value.field == Some(field))
    }

    /// A cue may share the phrase's words, but not its values or another cue's words.
    fn read_cues(&mut self, mut claimed: Words) -> Words {
        let platform = self.scan.sentence.site.platform;
        for (at, field) in self.form.fields.iter().enumerate().filter(|(_, field)| field.runs_on(platform)) {
            let scope = Scope { fields: self.form.fields, taken: claimed, ..self.scan.scope() };
            let mut cues = field.cues.iter().filter(|_| !self.is_set(at));
            if let Some((cue, found)) = cues.find_map(|cue| Some((cue, scope.first(&cue.pattern)?))) {
                claimed |= found.words;
                self.scan.cued |= found.words;
                self.values.extend(found.values);
                self.add_presets(cue, found.words);
            }
        }
        self.scan.taken |= claimed;
        claimed
    }

    /// A built-in's own turns of phrase say nothing about its files.
    fn read_idioms(&mut self) {
        let idioms = self.form.words.iter().filter(|words| words.contains('_') && self.form.ports.is_some());
        let idioms: Words = idioms.map(|words| self.scan.sentence.meaning(words) - self.scan.aside).collect();
        self.scan.taken |= idioms;
        self.scan.cued |= idioms;
    }

    /// In a preset, each `{field}` is the name that the request gave it.
    fn add_presets(&mut self, phrase: &Phrase, words: Words) {
        for (at, preset) in phrase.presets {
            let text = self.values.iter().fold(preset.to_string(), |text, value| {
                match (value.field, self.scan.sentence.site.cwd.join(&value.text).file_name()) {
                    (Some(at), Some(name)) => {
                        text.replace(&format!("{{{}}}", self.form.fields[at].name), &name.to_string_lossy())
                    }
                    _ => text,
                }
            });
            if !self.is_set(*at) {
                self.values.push(Filled { field: Some(*at), class: None, text, words });
            }
        }
    }

    /// A mode that a form asks for, and that no slot gave, may be put in words.
    fn read_mode(&mut self) -> Option<()> {
        let mut fields = self.form.fields.iter().enumerate();
        let Some((at, _)) = fields
            .find(|(at, field)| field.kind() == Some(Kind::Mode) && field.ask.is_some() && !self.is_set(*at))
        else {
            return Some(());
        };
        match rights::change(&mut self.scan) {
            Some((text, words)) => self.values.push(Filled { field: Some(at), class: None, text, words }),
            None => self.scan.says(pattern!("chmod", "change|set permission|mode")).then_some(())?,
        }
        Some(())
    }

    /// "…into bills.zip on my Desktop" says where the archive goes, and not where the files are.
    fn place_target(&mut self) {
        let Some(value) = self.values.iter_mut().find(|value| matches!(value.class, Some(Class::Ending(_))))
        else {
            return;
        };
        let is_last = self.scan.free().start() < value.words.start() && !value.text.contains('/');
        if let Some(folder) =
            self.scan.at(value.words.end(), pattern!("in|on|to {folder}")).filter(|_| is_last)
        {
            value.text = join(&folder.text(), &value.text);
            self.scan.taken |= folder.words;
        }
    }

    /// "Up one level" and "the parent folder" are counted from where the files are.
    fn place_above(&mut self, files: Option<&Files>) {
        let (sentence, form) = (self.scan.sentence, self.form);
        let is_spoken_of = |value: &Filled| {
            let usage = value.field.and_then(|at| form.fields[at].path_use());
            value.text == ".."
                && matches!(usage, Some(Use::Target | Use::Destination))
                && !sentence.text(value.words).contains("..")
        };
        let Some(above) = self.values.iter().position(is_spoken_of) else { return };
        let chosen = || std::iter::successors(files, |it| it.source.as_deref());
        let named = chosen().flat_map(|it| &it.named).chain(self.with_use(Use::is_input).map(|it| &it.text));
        let mut folders: Vec<&Path> = named.filter_map(|path| Path::new(path).parent()).collect();
        if folders.is_empty() {
            folders.extend(chosen().flat_map(|it| &it.places).map(Path::new));
        }
        let mut parents: Vec<String> = folders.into_iter().map(places::parent).collect();
        parents.dedup();
        match <[String; 1]>::try_from(parents) {
            Ok([parent]) => self.values[above].text = parent,
            Err(parents) if parents.is_empty() => {}
            Err(_) => self.scan.ask("These are in several folders. Name the one that they go to."),
        }
    }

    /// "Copy a.txt to docs and backup" does not copy `backup`.
    fn doubt_a_second_target(&mut self) {
        let sentence = self.scan.sentence;
        let is_another =
            |at: usize| sentence.place(at).is_some_and(|it| it.is_folder && it.end == sentence.len());
        let has_another = |value: &Filled| {
            let next = (value.words.end() + 1..sentence.len()).find(|at| !sentence.is_little(*at));
            value.words.any() && sentence.is(value.words.end(), "and") && next.is_some_and(is_another)
        };
        if self.with_use(|usage| matches!(usage, Use::Target | Use::Destination)).any(has_another) {
            self.scan.doubt(Doubt::Unable("A step has one destination. Ask for each in turn.".into()));
        }
    }

    /// "Zip src without the tests" is about all the other files below that folder.
    fn folder_less_some(&mut self) -> Option<String> {
        let found = self.scan.peek(pattern!("{folder} without")).filter(|_| self.form.has(Trait::Packs))?;
        let is_a_place = self.scan.sentence.comes_after(found.slots.start(), "in|from|of|on");
        (!is_a_place && found.values.len() == 1).then_some(())?;
        self.scan.claim(found.slots, "which path");
        Some(found.text())
    }

    fn read_files(&mut self, verb: Words) -> Option<Files> {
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
        if !is_given && !is_here && !is_everywhere && (!is_said || number.is_none()) {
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

    /// Decides which folder a bare new name is in: the one that the request mentions apart from it, or
    /// for a second name of something, that thing's own.
    fn place_outputs(&mut self) {
        let (site, form) = (self.scan.sentence.site, self.form);
        let source = self.with_use(Use::is_input).next().map(|value| value.text.clone());
        let usage = |value: &Filled| form.fields[value.field?].path_use();
        let is_new = |value: &Filled| {
            let is_there = value.class != Some(Class::Sibling) && site.is_folder(&value.text);
            usage(value).is_some_and(|usage| !usage.is_input()) && !value.text.contains('/') && !is_there
        };
        if !self.values.iter().any(is_new) {
            return;
        }
        let folder =
            self.scan.take(pattern!("in|into|to|on {folder}")).filter(|found| found.values.len() == 1);
        let beside = source.as_ref().and_then(|source| Path::new(source).parent()?.to_str());
        for value in self.values.iter_mut().filter(|value| is_new(value)) {
            let is_second_name = value.class == Some(Class::Sibling)
                || !value.words.any() && usage(value) == Some(Use::Destination);
            if let Some(folder) =
                folder.as_ref().map(Match::text).or(beside.filter(|_| is_second_name).map(String::from))
            {
                value.text = join(&folder, &value.text);
            }
        }
    }

    /// A list can be counted or cut short, whatever command prints it.
    fn read_rows(&mut self, claimed: Words) -> Option<Op> {
        self.form.rows?;
        if let Some(count) = (Scope { taken: claimed, ..self.scan.scope() }).first(&pattern!("count")[0]) {
            self.scan.claim(count.words, "to count");
            self.scan.tolerate(pattern!("total"));
            return Some(Op::Total(vec![Unit::Lines]));
        }
        let found = self.scan.take(pattern!("first {number}", "{number}, most|more|biggest|hungry"))?;
        Some(Op::First(found.number(0)? + u64::from(self.form.has(Trait::Header))))
    }
}
