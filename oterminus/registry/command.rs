//! A typed invocation, and the traits through which the rest of the program reads one.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Args, Fault, Field, Form, Mark, Medium, Place, Site, Trait, Use, Value};
use crate::builtin::{Builtin, Obstacle};
use crate::forecast::{Forecast, Foresight};

/// What attributes cannot say. A command declared `custom` implements this by hand. An error is
/// a sentence for the person.
pub trait Rules {
    /// Checks the value as a whole, and settles what depends on the folder.
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        Ok(())
    }

    /// Rewrites the rendered argv for this platform or project.
    fn adapt(&self, _site: &Site, argv: Vec<OsString>) -> Result<Vec<OsString>, String> {
        Ok(argv)
    }

    /// Paths that it reads besides those in its fields.
    fn reads(&self, _site: &Site) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The name that an input has afterwards, if no field says it: what "it" means in a next step.
    fn successor(&self, _input: &std::path::Path) -> Option<PathBuf> {
        None
    }

    /// A glob for the names that it writes under, beside its output, until that is whole.
    fn temporaries(&self) -> Option<&'static str> {
        None
    }

    /// How many rows answer a request in English that names no number, if not all of them.
    fn usual_rows(&self) -> Option<u64> {
        None
    }

    /// Why English that gives this value may mean something else. It is then offered, and not accepted.
    /// `said` tells whether the request has any of some words, which `|` separates.
    fn doubt(&self, _said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        None
    }

    /// Hardening options that depend on the folder.
    fn hardening(&self, _site: &Site) -> Result<Vec<OsString>, String> {
        Ok(Vec::new())
    }

    /// Hardening options that follow its own, for a program that lets the last option win.
    fn last_hardening(&self, _site: &Site) -> Vec<OsString> {
        Vec::new()
    }

    /// Files in the home that the program must read, also where the rest of the home is closed to it.
    fn personal_files(&self, _site: &Site) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the program must set modes in this folder, though its form does not say so.
    fn sets_metadata(&self, _site: &Site) -> bool {
        false
    }

    /// Variables that the program gets, after those that the declaration unsets and sets.
    fn variables(&self) -> Vec<(OsString, OsString)> {
        Vec::new()
    }

    /// Warnings that depend on the folder, such as that the hardening could change the answer.
    fn cautions(&self, _site: &Site) -> Vec<String> {
        Vec::new()
    }

    /// What it will do, if the types of its paths cannot say. It is asked again just before the run.
    fn forecast(&self, _site: &Site, _foresight: &mut Foresight) -> Result<Option<Forecast>, Obstacle> {
        Ok(None)
    }
}

/// Implemented by the derive.
pub trait Command: Rules + Send {
    fn write(&self) -> Writer;

    /// `None` for a program.
    fn builtin(&self) -> Option<Builtin<'_>> {
        None
    }
}

/// One flag or operand that is set. A switch has no value.
pub struct Argument {
    pub field: &'static Field,
    pub value: Option<OsString>,
}

/// A typed value's arguments, in the order that they are rendered.
pub struct Writer {
    pub form: &'static Form,
    pub arguments: Vec<Argument>,
}

impl Writer {
    pub fn new(form: &'static Form) -> Self {
        Self { form, arguments: Vec::new() }
    }

    pub fn with(mut self, at: usize, member: &impl Member) -> Self {
        member.write(at, &mut self);
        self
    }

    fn push(&mut self, at: usize, value: Option<OsString>) {
        self.arguments.push(Argument { field: &self.form.fields[at], value });
    }

    /// With only the first of each field's values, so that `has` is quick however many operands there are.
    pub fn abridged(&self) -> Self {
        let firsts = self.arguments.chunk_by(|one, other| std::ptr::eq(one.field, other.field));
        let arguments = firsts.map(|own| Argument { field: own[0].field, value: own[0].value.clone() });
        Self { form: self.form, arguments: arguments.collect() }
    }

    /// Whether it is a program that extracts an archive.
    pub fn unpacks(&self) -> bool {
        self.arguments.iter().any(|argument| matches!(argument.field.path_use(), Some(Use::Unpack(_))))
    }

    /// Whether a switch with this meaning is set.
    pub fn has(&self, mark: Mark) -> bool {
        self.arguments.iter().any(|argument| argument.field.has(mark))
    }

    /// What it hands to the next stage.
    pub fn gives(&self) -> Medium {
        self.form.ports.filter(|_| !self.has(Mark::Summarizes)).map_or(Medium::Text, |ports| ports.gives)
    }

    pub fn follows_links(&self) -> bool {
        let always = self.form.has(Trait::FollowsLinks) && !self.has(Mark::KeepsLinks);
        always || self.has(Mark::FollowsLinks)
    }

    /// Whether a switch has a copy take over its source's mode, owner and times.
    pub fn keeps_metadata(&self) -> bool {
        self.has(Mark::SetsMetadata)
    }

    pub fn sets_metadata(&self) -> bool {
        self.form.has(Trait::SetsMetadata) || self.has(Mark::SetsMetadata)
    }
}

/// The Rust type of a declaration's field.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a supported type for a field")]
pub trait Member: Sized {
    fn read(args: &Args, at: usize) -> Result<Self, Fault>;
    fn write(&self, at: usize, writer: &mut Writer);
}

impl Member for bool {
    fn read(args: &Args, at: usize) -> Result<Self, Fault> {
        Ok(args.is_set(at))
    }

    fn write(&self, at: usize, writer: &mut Writer) {
        if *self {
            writer.push(at, None);
        }
    }
}

impl<T: Value> Member for Vec<T> {
    fn read(args: &Args, at: usize) -> Result<Self, Fault> {
        args.values(at).map(|word| T::parse(word).ok_or_else(|| args.bad_value(at, word))).collect()
    }

    fn write(&self, at: usize, writer: &mut Writer) {
        self.iter().for_each(|value| value.write(at, writer));
    }
}

impl<T: Value> Member for Option<T> {
    fn read(args: &Args, at: usize) -> Result<Self, Fault> {
        Ok(Vec::read(args, at)?.pop())
    }

    fn write(&self, at: usize, writer: &mut Writer) {
        self.iter().for_each(|value| value.write(at, writer));
    }
}

impl<T: Value> Member for T {
    fn read(args: &Args, at: usize) -> Result<Self, Fault> {
        Option::read(args, at)?.ok_or(Fault::Missing(args.form, at))
    }

    fn write(&self, at: usize, writer: &mut Writer) {
        writer.push(at, Some(self.word()));
    }
}

/// Tests and operators whose order matters. `#[term]` declares each.
pub struct Expression(Vec<(usize, Argument)>);

impl Expression {
    /// Each term's first spelling.
    pub fn terms(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter_map(|(_, term)| term.field.spellings.first().copied())
    }
}

impl Member for Expression {
    fn read(args: &Args, _at: usize) -> Result<Self, Fault> {
        let terms = args.given().filter(|(at, _)| args.form.fields[*at].place == Place::Term);
        let terms = terms.map(|(at, word)| {
            let field = &args.form.fields[at];
            let value = field.value.map(|value| (value.spell)(word).ok_or_else(|| args.bad_value(at, word)));
            Ok((at, Argument { field, value: value.transpose()? }))
        });
        terms.collect::<Result<_, _>>().map(Self)
    }

    fn write(&self, _at: usize, writer: &mut Writer) {
        self.0.iter().for_each(|(at, term)| writer.push(*at, term.value.clone()));
    }
}

super::value::word! {
    /// A well-formed option that a person typed and that no field declares.
    pub struct Passthrough(Text, "a well-formed option", |text| match text.strip_prefix("--") {
        Some(long) => {
            let (name, value) = long.split_once('=').unwrap_or((long, "x"));
            name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
                && !value.is_empty()
        }
        None => text.len() == 2 && text.starts_with('-') && text.ends_with(|c: char| c.is_ascii_alphanumeric()),
    })
}
