//! parse(render(x)) = x, for random values of every form.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use super::forms;
use crate::registry::{self, Args, Command, Field, Form, Mark, Place, Platform};

/// Values that are hard to tell from flags, operators or each other. A type takes those that fit it.
const WORDS: [&str; 40] = [
    "a",
    "two words",
    "-n",
    "--help",
    "-",
    "--",
    "+2",
    "-5",
    "0",
    "3",
    "644",
    "u+x",
    "-x",
    "!",
    "(",
    "",
    ",",
    "=",
    "a=b",
    "*.rs",
    "it's",
    "$HOME",
    "naïve",
    "~",
    "../up",
    "@list",
    "1,3",
    "+10M",
    "%s",
    "+%F",
    ":80",
    "HEAD~2",
    "pid,comm",
    "example.com",
    "https://example.com/?a=b",
    "/111",
    "30d",
    "latin1",
    "2024-03",
    "--then",
];

fn value(field: &Field, rng: &mut Rng) -> OsString {
    let Some(kind) = field.value else { return OsString::new() };
    let words =
        WORDS.iter().chain(kind.choices).map(OsString::from).chain([OsString::from_vec(b"caf\xe9".to_vec())]);
    let fitting: Vec<_> = words.filter(|word| (kind.accepts)(word)).collect();
    rng.choice(fitting).unwrap_or_else(|| panic!("add a word that fits `{}`", field.name))
}

fn random(form: &'static Form, rng: &mut Rng) -> Box<dyn Command> {
    let mut args = Args::selected(form);
    let is_free = |field: &Field| {
        field.runs_on(Platform::Linux) && field.place != Place::Passthrough && !field.has(Mark::Selects)
    };
    let mut fields: Vec<_> = form.fields.iter().enumerate().filter(|(_, field)| is_free(field)).collect();
    rng.shuffle(&mut fields);
    for (at, field) in fields {
        let count = rng.usize(usize::from(field.required)..=if field.many { 3 } else { 1 });
        (0..count).for_each(|_| args.push(at, value(field, rng)));
    }
    args.build().unwrap_or_else(|fault| panic!("{fault}"))
}

fn fields(command: &dyn Command) -> (&'static str, Vec<(&'static str, Option<OsString>)>) {
    let writer = command.write();
    (
        writer.form.id,
        writer.arguments.into_iter().map(|argument| (argument.field.name, argument.value)).collect(),
    )
}

#[test]
fn a_rendered_command_is_read_back_as_itself() {
    let mut rng = Rng::with_seed(1);
    for form in forms().filter(|form| form.spec.is_executable()) {
        for _ in 0..300 {
            let command = random(form, &mut rng);
            let subcommand = form.subcommand.iter().map(OsString::from);
            let words: Vec<_> = subcommand.chain(command.write().words(Platform::Linux)).collect();
            let read = registry::parse(form.spec, &words, false).map(|read| fields(&*read));
            assert_eq!(
                read.map_err(|fault| fault.to_string()),
                Ok(fields(&*command)),
                "{} {words:?}",
                form.spec.name
            );
        }
    }
}
