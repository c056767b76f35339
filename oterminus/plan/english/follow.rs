//! "Do the same in Documents", "and in uplink.log?", "what about 403s": the request before, with
//! one thing in it changed.

use oterminus_macros::pattern;

use super::files::{self, Role};
use super::lines::table::Table;
use super::lines::terms::without_plural;
use super::scan::Scan;
use crate::meaning::{Call, Files, Meaning, Op, Test};
use crate::packs;
use crate::registry::Use;

pub fn read(scan: &mut Scan) -> Option<Meaning> {
    let sentence = scan.sentence;
    let again = pattern!(
        "same|likewise|ditto|do_that|do_it|repeat thing|again|search? for|with|to?",
        "^ opener? what|how about",
        "^ and|now|also|ok and|now|also? for?, !asking|changing|count|ones|them|those",
        "too|as_well|instead $, !asking|changing|count"
    );
    let mut meaning = sentence.referents.last.clone()?;
    let found = scan.take(again)?;
    scan.claim(found.words, "to do the same again");
    scan.refers_back = true;
    scan.tolerate(pattern!("too|as_well|instead|again|but"));
    // "And to docs" names another destination, and no other files.
    (!scan.free().touches(sentence.meaning("to|into"))).then_some(())?;
    let mut other = scan.clone();
    let noun = files::read(&mut other, Role::Text).filter(|_| {
        !(other.free() - sentence.little - other.tolerated).iter().any(|at| !sentence.is(at, "opener"))
    });
    match (&mut meaning, noun) {
        (Meaning::Lines(lines), None) => {
            let term = scan.take(pattern!("{text} line?"))?;
            let Some(Op::Search(search)) = lines.ops.first_mut() else { return None };
            let text = without_plural(sentence, term.slots, term.text());
            let written = lines
                .files
                .named
                .first()
                .and_then(|path| Table::peek(path.as_ref(), sentence.site, None).term_for(&text));
            search.any_case = written.is_none() && !text.contains(char::is_uppercase);
            search.texts = vec![written.unwrap_or(text)];
            return Some(meaning);
        }
        (Meaning::Rows(inquiry), Some(noun))
            if inquiry.save.is_none() && !noun.files.named.is_empty() && !noun.files.is_narrowed() =>
        {
            inquiry.paths = noun.files.named
        }
        (Meaning::Rows(_) | Meaning::Value { .. }, _) | (_, None) => return None,
        (Meaning::Files(files, _) | Meaning::Call(Call { files: Some(files), .. }), Some(noun)) => {
            *files = replaced(files, noun.files)?
        }
        (Meaning::Lines(lines), Some(noun)) => lines.files = replaced(&lines.files, noun.files)?,
        (Meaning::Call(call), Some(noun)) => with_other_input(call, noun.files, scan)?,
    }
    (scan.taken, scan.tolerated, scan.notes) = (other.taken, other.tolerated, other.notes);
    Some(meaning)
}

/// Each thing that `new` says takes the place of what `old` said of the same matter.
fn replaced(old: &Files, new: Files) -> Option<Files> {
    if !new.named.is_empty() || !old.named.is_empty() && old.source.is_none() {
        // After "delete a.txt", "the same for docs" is about that folder.
        let is_path = !new.is_narrowed() && new.entry.is_none();
        return is_path.then(|| Files::named([new.named, new.places].concat()));
    }
    let mut files = old.merged()?;
    let matter = |test: &Test| std::mem::discriminant(test);
    files.tests.retain(|test| !new.tests.iter().any(|other| matter(other) == matter(test)));
    files.tests.extend(new.tests);
    let places = if new.places.is_empty() { files.places } else { new.places };
    let (entry, reach) = (new.entry.or(files.entry), new.reach.or(files.reach));
    Some(Files {
        places,
        entry,
        reach,
        order: new.order.or(files.order),
        limit: new.limit.or(files.limit),
        ..files
    })
}

/// A program's one input can be another, unless its output would then be written over.
fn with_other_input(call: &mut Call, new: Files, scan: &Scan) -> Option<()> {
    let form = packs::form_of(call)?;
    let usage = |name: &str| form.fields.iter().find(|field| field.name == name)?.path_use();
    let is_overwritten = |(name, path): &(String, String)| {
        usage(name).is_some_and(|it| !it.is_input()) && !scan.sentence.site.is_folder(path)
    };
    (!new.is_narrowed() && !call.values.iter().any(is_overwritten)).then_some(())?;
    let mut inputs = form.fields.iter().filter(|field| field.path_use().is_some_and(Use::is_input));
    let (Some(field), None) = (inputs.next(), inputs.next()) else { return None };
    call.values.retain(|(name, _)| name != field.name);
    call.values.extend([new.named, new.places].concat().into_iter().map(|path| (field.name.into(), path)));
    Some(())
}
