//! Readings from the phrases and cues that the packs declare.

use std::path::Path;

use oterminus_macros::pattern;

use super::matcher::{Filled, Match, Scope};
use super::reading::Reading;
use super::slots::places::join;
use super::words::{Mask, Positions, positions};
use crate::packs;
use crate::registry::{Args, Class, Form, Phrase, Place, Risk, Role, Trait, Use, quote};

/// Enough for a phrase to find the way that fits best.
const MATCHES_PER_PHRASE: usize = 12;

pub fn read<'a>(blank: &Reading<'a>) -> Vec<Reading<'a>> {
    let mut readings = Vec::new();
    let specs = packs::COMMANDS
        .iter()
        .filter(|spec| spec.is_executable() && spec.runs_on(blank.sentence.site.platform));
    for form in specs.flat_map(|spec| spec.forms).filter(|form| form.risk < Risk::Dangerous) {
        let scope = Scope { fields: form.fields, ..blank.scope() };
        for phrase in form.phrases {
            let matches = scope.matches(&phrase.pattern, MATCHES_PER_PHRASE);
            readings
                .extend(matches.into_iter().filter_map(|found| frame(blank.clone(), form, phrase, found)));
        }
    }
    readings
}

fn frame<'a>(
    mut reading: Reading<'a>,
    form: &'static Form,
    phrase: &Phrase,
    found: Match,
) -> Option<Reading<'a>> {
    // What comes after "to" is never what is copied or moved.
    let is_source = |value: &&Filled| {
        value.field.is_some_and(|at| matches!(form.fields[at].path_use(), Some(Use::Copy | Use::Move)))
    };
    let sentence = reading.sentence;
    let follows_to = |value: &Filled| {
        (0..value.words.start())
            .rev()
            .find(|at| !sentence.fillers.has(*at))
            .is_some_and(|at| sentence.is(at, "into|to") && !sentence.fillers.has(at.wrapping_sub(1)))
    };
    if found.values.iter().filter(is_source).any(follows_to) {
        return None;
    }
    reading.taken = found.words;
    reading.notes.push((found.words & !found.slots, form.title()));
    let mut values = found.values;
    let add_presets = |values: &mut Vec<Filled>, phrase: &Phrase, words: Mask| {
        for (at, preset) in phrase.presets {
            if values.iter().all(|value| value.field != Some(*at)) {
                let text = filled_in(preset, form, values, &sentence.site.cwd);
                values.push(Filled { field: Some(*at), class: None, text, words });
            }
        }
    };
    // A cue may share the phrase's words, but not its values or another cue's words.
    let mut claimed = found.slots;
    let platform = reading.sentence.site.platform;
    for (at, field) in form.fields.iter().enumerate().filter(|(_, field)| field.runs_on(platform)) {
        if values.iter().all(|value| value.field != Some(at)) {
            let scope = Scope { fields: form.fields, taken: claimed, ..reading.scope() };
            if let Some((cue, found)) =
                field.cues.iter().find_map(|cue| Some((cue, scope.first(&cue.pattern)?)))
            {
                claimed |= found.words;
                values.extend(found.values);
                add_presets(&mut values, cue, found.words);
            }
        }
    }
    reading.taken |= claimed;
    add_presets(&mut values, phrase, 0);
    place_outputs(&mut reading, form, &mut values);

    let mut args = Args::selected(form);
    for value in values {
        let Some((at, field)) = value.field.map(|at| (at, &form.fields[at])) else { continue };
        if field.value.is_some_and(|kind| !(kind.accepts)(value.text.as_ref())) && field.kind()?.writes() {
            return None;
        }
        let flag =
            field.spellings.first().filter(|_| field.place == Place::Flag).map(|flag| flag.to_string());
        let argument = flag.into_iter().chain(field.value.map(|_| quote(&value.text)));
        reading.notes.push((value.words, argument.collect::<Vec<_>>().join(" ")));
        args.push(at, value.text);
    }
    reading.stages.push(args);
    reading.tolerated |= form.words.iter().fold(0, |words, word| words | reading.sentence.meaning(word));
    if let Some(rows) = form.rows {
        count_or_take(&mut reading, form, rows, found.slots)?;
    }
    Some(reading)
}

/// A preset, with each `{field}` replaced by the name that the request gave it.
fn filled_in(preset: &str, form: &Form, values: &[Filled], cwd: &Path) -> String {
    values.iter().fold(preset.into(), |text, value| match (value.field, cwd.join(&value.text).file_name()) {
        (Some(at), Some(name)) => {
            text.replace(&format!("{{{}}}", form.fields[at].name), &name.to_string_lossy())
        }
        _ => text,
    })
}

/// Decides which folder a bare new name is in: the one that the request mentions apart from it, or
/// for a second name of something, that thing's own.
fn place_outputs(reading: &mut Reading, form: &Form, values: &mut [Filled]) {
    let site = reading.sentence.site;
    let usage = |value: &Filled| form.fields[value.field?].path_use();
    let source =
        values.iter().find(|value| usage(value).is_some_and(Use::is_input)).map(|value| value.text.clone());
    let is_new = |value: &Filled| {
        let is_there = value.class != Some(Class::Sibling) && site.cwd.join(&value.text).is_dir();
        usage(value).is_some_and(|usage| !usage.is_input()) && !value.text.contains('/') && !is_there
    };
    if !values.iter().any(is_new) {
        return;
    }
    let folder = reading.take(pattern!("in|into|to|on {folder}")).filter(|found| found.values.len() == 1);
    let beside = source.as_ref().and_then(|source| Path::new(source).parent()?.to_str());
    let folder_nouns = reading.sentence.meaning("folder");
    for value in values.iter_mut().filter(|value| is_new(value)) {
        let is_second_name =
            value.class == Some(Class::Sibling) || value.words == 0 && usage(value) == Some(Use::Destination);
        if let Some(folder) =
            folder.as_ref().map(Match::text).or(beside.filter(|_| is_second_name).map(String::from))
        {
            value.text = join(&folder, &value.text);
        }
        // "move it to the archive folder" must not make a file of that name.
        let is_called_folder = positions(folder_nouns)
            .any(|at| (value.words << 1 | value.words >> 1 | value.words >> 2).has(at));
        if is_called_folder
            && usage(value) == Some(Use::Destination)
            && source.as_ref().is_some_and(|it| !site.cwd.join(it).is_dir())
        {
            value.text.push('/');
        }
    }
}

/// A list can be counted or cut short, whatever command prints it.
fn count_or_take(reading: &mut Reading, form: &Form, rows: &[&str], slots: Mask) -> Option<()> {
    let scope = Scope { taken: slots, ..reading.scope() };
    if let Some(count) = scope.first(&pattern!("count")[0]) {
        reading.taken |= count.words;
        reading.stages.last_mut()?.apply(rows, "").ok()?;
        reading.tolerate(pattern!("total"));
        return reading.stage(Role::CountLines, "", count.words);
    }
    if let Some(found) = reading.take(pattern!("first {number}", "{number}, most|more|biggest|hungry")) {
        return reading.stage(
            Role::First,
            found.number(0)? + u64::from(form.has(Trait::Header)),
            found.words,
        );
    }
    Some(())
}
