//! What fits a slot of each class.

pub mod amounts;
pub mod dates;
pub mod files;
pub mod identifiers;
mod literals;
pub mod places;
mod pronouns;
pub mod refs;
mod targets;
mod text;

use identifiers::{host, is_foreign, is_installed, mode, program, revisions, url, variable};
use places::looks_like_a_path;

use super::sentence::Sentence;
use crate::registry::{Class, Field, Kind, Use};

/// A slot's values, and where their words end. Only a kind of file gives several.
pub type Filling = (Vec<String>, usize);

/// The ways to fill a slot from the words that start at `at`, longest first.
pub fn read(sentence: &Sentence, class: Option<Class>, field: Option<&Field>, at: usize) -> Vec<Filling> {
    let Some(token) = sentence.tokens.get(at) else { return Vec::new() };
    let text = token.text.as_str();
    let one = |value: Option<(String, usize)>| Vec::from_iter(value.map(|(value, end)| (vec![value], end)));
    let word = |value: Option<String>| one(value.map(|value| (value, at + 1)));
    let as_typed = |fits: bool| word(fits.then(|| text.into()));
    let amount = |found: Option<(u64, usize)>| one(found.map(|(value, end)| (value.to_string(), end)));
    let Some(class) = class.or_else(|| class_of(field?.kind()?)) else {
        let choices = field.and_then(|field| field.value).map_or(&[][..], |value| value.choices);
        let is_meant =
            |choice: &&&str| **choice == text || choice.len() > 1 && choice.eq_ignore_ascii_case(text);
        return match field.and_then(Field::kind) {
            Some(Kind::Url) => word(url(text).or_else(|| Some(format!("https://{}", host(sentence, at)?)))),
            Some(Kind::Path(Use::Target)) => targets::folder(sentence, at),
            Some(Kind::Path(_)) => {
                [Class::Existing, Class::New].map(|it| read(sentence, Some(it), field, at)).concat()
            }
            _ => word(choices.iter().find(is_meant).map(|choice| choice.to_string())),
        };
    };
    let place = |wanted: Option<bool>| {
        let place = sentence.place(at).filter(|place| wanted.is_none_or(|folder| folder == place.is_folder));
        // A set of files is spelled out only for what reads them. A change takes a selection.
        let reads_many = |field: &&Field| field.many && field.path_use() == Some(Use::Read);
        let several =
            field.filter(reads_many).filter(|_| wanted == Some(false) && sentence.place(at).is_none());
        let matches = several.and_then(|_| files::matching_files(sentence, at));
        Vec::from_iter(place.map(|place| (vec![place.path.clone()], place.end)).or(matches))
    };
    let path = || sentence.spelled_out(text);
    match class {
        Class::Existing => place(None),
        Class::File => place(Some(false)),
        Class::Folder => place(Some(true)),
        Class::Path => [place(None), word(looks_like_a_path(text).then(path))].concat(),
        Class::New | Class::Sibling => text::new_names(sentence, at),
        Class::Ending(endings) => {
            let fits = |name: &String| endings.iter().any(|ending| files::has_ending(name, ending));
            let mut found = [place(None), word(Some(path()))].concat();
            found.retain(|(names, _)| names.iter().all(fits));
            found.truncate(1);
            found
        }
        Class::Word => as_typed(token.quoted || is_foreign(sentence, at) || text == "root"),
        Class::Quoted => as_typed(token.quoted),
        Class::Text => text::runs(sentence, at),
        Class::Literal => literals::read(sentence, field.and_then(|field| field.value), at),
        Class::Extension => word(
            text.trim_start_matches('*')
                .strip_prefix('.')
                .filter(|it| it.chars().all(char::is_alphanumeric) && !it.is_empty())
                .map(String::from),
        ),
        Class::Number => amount(amounts::number(sentence, at)),
        Class::Ordinal => amount(amounts::ordinal(sentence, at)),
        Class::Size => amount(amounts::size(sentence, at)),
        Class::Duration => amount(amounts::duration(sentence, at)),
        Class::Since if let Some((day, end)) = dates::start(sentence, at) => {
            one(Some((format!("{day} 00:00"), end)))
        }
        Class::Since => {
            one(amounts::duration(sentence, at).map(|(minutes, end)| match minutes % amounts::DAY {
                0 => (format!("{} days ago", minutes / amounts::DAY), end),
                _ => (format!("{minutes} minutes ago"), end),
            }))
        }
        Class::Host => word(host(sentence, at)),
        Class::Url => word(url(text)),
        // A year is no mode.
        Class::Mode
            if text.len() == 4
                && text.starts_with(['1', '2'])
                && !sentence.meaning("mode|permission|chmod").any() =>
        {
            Vec::new()
        }
        Class::Mode => one(mode(text).map(|mode| (mode, at + 1)).or_else(|| {
            amounts::number(sentence, at).and_then(|(number, end)| Some((mode(&number.to_string())?, end)))
        })),
        Class::Port => word(text.trim_start_matches(':').parse::<u16>().ok().map(|port| format!(":{port}"))),
        Class::Variable => word(variable(sentence, at)),
        Class::Program => word(program(sentence, at).or_else(|| identifiers::program_meant(sentence, at))),
        Class::Installed => word(program(sentence, at).filter(|name| is_installed(name))),
        Class::Revision => one(revisions(sentence, at)),
        Class::Branch => word(refs::branch(sentence, at)),
        Class::Label => word(refs::label(sentence, at)),
        Class::Rest => one(refs::rest(sentence, at)),
        Class::Kind => Vec::from_iter(files::patterns(sentence, at)),
        Class::Glob => as_typed(text.contains(['*', '?']) && !text.contains("://")),
    }
}

fn class_of(kind: Kind) -> Option<Class> {
    match kind {
        Kind::Path(usage) if usage.is_input() => Some(Class::Existing),
        Kind::Number => Some(Class::Number),
        Kind::Host => Some(Class::Host),
        Kind::Mode => Some(Class::Mode),
        Kind::Revision => Some(Class::Revision),
        Kind::Text => Some(Class::Text),
        Kind::Path(_) | Kind::Url | Kind::Choice => None,
    }
}
