//! Arguments on their way to a typed value. Every planner fills one of these, so the value types'
//! checks are the same for all of them.

use std::ffi::{OsStr, OsString};
use std::fmt;

use super::{Command, Form, Mark, Member, Place, quote};

/// Why some words are not a command.
#[derive(Debug)]
pub enum Fault {
    /// A form, and the index of the field that it needs.
    Missing(&'static Form, usize),
    Invalid(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(reason) => f.write_str(reason),
            Self::Missing(form, at) => {
                let field = &form.fields[*at];
                let its = if field.place == Place::Flag { "" } else { "its " };
                write!(f, "`{}` needs {its}{}. {}", form.title(), field.label(), field.help)?;
                form.examples.first().map_or(Ok(()), |example| write!(f, " Try `{}`.", example.line))
            }
        }
    }
}

/// The words given for a form's fields, not yet checked against their types.
#[derive(Clone)]
pub struct Args {
    pub form: &'static Form,
    /// Each field's index and word, in the order given. A switch's word is empty.
    given: Vec<(usize, OsString)>,
    /// Operands that are not yet dealt out to fields, and how many came before `--`.
    pub(super) operands: Vec<OsString>,
    pub(super) before_dashes: Option<usize>,
}

impl Args {
    pub fn new(form: &'static Form) -> Self {
        Self { form, given: Vec::new(), operands: Vec::new(), before_dashes: None }
    }

    /// Like `new`, for a planner that picks the form itself rather than by a switch.
    pub fn selected(form: &'static Form) -> Self {
        let mut args = Self::new(form);
        args.given.extend(form.marked(Mark::Selects).map(|at| (at, OsString::new())));
        args
    }

    pub fn push(&mut self, at: usize, word: impl Into<OsString>) {
        self.given.push((at, word.into()));
    }

    pub fn push_operand(&mut self, word: impl Into<OsString>) {
        self.operands.push(word.into());
    }

    pub fn given(&self) -> impl Iterator<Item = (usize, &OsStr)> {
        self.given.iter().map(|(at, word)| (*at, word.as_os_str()))
    }

    pub fn values(&self, at: usize) -> impl Iterator<Item = &OsStr> {
        self.given().filter(move |(own, _)| *own == at).map(|(_, word)| word)
    }

    pub fn is_set(&self, at: usize) -> bool {
        self.values(at).next().is_some()
    }

    pub fn clear(&mut self, at: usize) {
        self.given.retain(|(own, _)| *own != at);
    }

    pub fn take<T: Member>(&self, at: usize) -> Result<T, Fault> {
        T::read(self, at)
    }

    pub fn build(mut self) -> Result<Box<dyn Command>, Fault> {
        self.deal_operands()?;
        for (at, field) in self.form.fields.iter().enumerate() {
            match (self.is_set(at), field.default) {
                (false, Some(default)) => self.push(at, default),
                (false, None) if field.required => return Err(Fault::Missing(self.form, at)),
                _ => {}
            }
            let first = self.values(at).next();
            if !field.many && self.values(at).any(|other| Some(other) != first) {
                let (title, label) = (self.form.title(), field.label());
                return Err(Fault::Invalid(format!("`{title}` takes one value for {label}; give only one.")));
            }
        }
        (self.form.read)(&self)
    }

    /// Required operands get a word each, and what is spare goes to the earliest that can take it.
    fn deal_operands(&mut self) -> Result<(), Fault> {
        let mut words = std::mem::take(&mut self.operands);
        if let (Some(at), Some(before)) = (self.form.marked(Mark::AfterDashes), self.before_dashes) {
            words.split_off(before).into_iter().for_each(|word| self.push(at, word));
        }
        let open = self.form.fields.iter().enumerate().filter(|(at, field)| {
            matches!(field.place, Place::Operand | Place::Either)
                && !field.has(Mark::AfterDashes)
                && !self.is_set(*at)
        });
        let open: Vec<_> = open.collect();
        let needed = open.iter().filter(|(_, field)| field.required).count();
        let mut spare = words.len().saturating_sub(needed);
        let mut words = words.into_iter();
        for (at, field) in open {
            let room = if field.many && field.place == Place::Operand {
                spare
            } else {
                usize::from(!field.required)
            };
            let extra = room.min(spare);
            spare -= extra;
            words.by_ref().take(usize::from(field.required) + extra).for_each(|word| self.push(at, word));
        }
        let Some(word) = words.next() else { return Ok(()) };
        let example = self.form.examples.first().map(|example| format!(" Try `{}`.", example.line));
        let (title, word) = (self.form.title(), quote(&word));
        Err(Fault::Invalid(format!("`{title}` has no place for {word} here.{}", example.unwrap_or_default())))
    }

    pub fn bad_value(&self, at: usize, word: &OsStr) -> Fault {
        let field = &self.form.fields[at];
        let expects = field.value.map_or("allowed", |value| value.expects);
        let (word, label, title) = (quote(word), field.label(), self.form.title());
        Fault::Invalid(format!("{word} is not {expects}, which `{title}` needs for {label}."))
    }
}
