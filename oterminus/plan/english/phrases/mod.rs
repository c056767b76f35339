//! Readings from the phrases and cues that the packs declare.

mod frame;
mod outputs;
mod paths;
mod selection;

use self::frame::Frame;
use super::matcher::{Match, Scope};
use super::scan::{Doubt, Scan};
use super::words::Words;
use crate::meaning::{Call, Meaning};
use crate::packs;
use crate::registry::{Form, Medium, Phrase, Risk, Use, quote};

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

impl<'a> Frame<'a> {
    fn read(mut scan: Scan<'a>, form: &'static Form, phrase: &Phrase, found: Match) -> Option<Framed<'a>> {
        let verb = found.words - found.slots;
        // The `Archive` of "zip src into Archive" is no verb, though "to Trash" may be a part of one.
        let is_no_verb =
            |at: usize| scan.sentence.is_a_goal(at) || scan.sentence.is_a_name(at) && !verb.has(at - 1);
        (form.risk == Risk::Safe || !verb.iter().any(is_no_verb)).then_some(())?;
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
        frame.place_near(files.as_ref());
        frame.doubt_a_bare_name(files.as_ref());
        frame.scan.needed |= frame.names() | frame.edges_of_literals();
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
}
