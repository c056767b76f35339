//! Turns what a request means into commands. This is the only place where English meets a
//! program's syntax.

use std::path::Path;

use super::*;
use crate::meaning::{Call, Entry, Files as Chosen, Meaning, Op};
use crate::registry::{Args, Command, Fault, Trait};

/// Why a request that was understood has no commands.
#[derive(Debug, thiserror::Error)]
pub enum Unable {
    #[error("No installed pack has a command for this.")]
    NoCommand,
    #[error("{0}")]
    Refused(Fault),
    #[error("{0}")]
    Obstacle(#[from] crate::builtin::Obstacle),
    #[error(
        "OTerminus cannot pick files by two tests of their {0} at once. Ask with one, then say “only the \
         ones …”."
    )]
    Twice(&'static str),
    #[error("Files can be listed by {0}, but not changed or ranked by it.")]
    OnlyListed(&'static str),
    #[error(
        "OTerminus reads only text files, so it cannot tell what these hold. It can pick them by name, size \
         or age."
    )]
    NotText,
    #[error(
        "OTerminus cannot pick folders by their size, or by what they hold. It can rank them: “the biggest \
         folders”."
    )]
    FolderContents,
    #[error("No files fit that.")]
    NoFiles,
    #[error("One of these names is not UTF-8, so the files cannot be handed on by name.")]
    NotUtf8,
}

impl From<Fault> for Unable {
    fn from(fault: Fault) -> Self {
        Self::Refused(fault)
    }
}

/// The stages of one pipeline.
pub fn lower(meaning: &Meaning, site: &Site) -> Result<Vec<Args>, Unable> {
    match meaning {
        Meaning::Files(files, answer) => question(files, *answer, site),
        Meaning::Lines(lines) => text_stages(lines, site),
        Meaning::Rows(inquiry) => row_stages(inquiry),
        Meaning::Value { path, key } => value_stages(path, key),
        Meaning::Call(call) => call_stages(call, site),
    }
}

pub fn form_of(call: &Call) -> Option<&'static Form> {
    command(&call.command)?.forms.iter().find(|form| form.id == call.operation)
}

fn arguments(call: &Call) -> Result<Args, Unable> {
    let mut args = Args::selected(form_of(call).ok_or(Unable::NoCommand)?);
    for (name, value) in &call.values {
        args.push(
            args.form.fields.iter().position(|field| field.name == name).ok_or(Unable::NoCommand)?,
            value,
        );
    }
    Ok(args)
}

fn call_stages(call: &Call, site: &Site) -> Result<Vec<Args>, Unable> {
    let mut stages = Stages(vec![arguments(call)?]);
    let form = stages.0[0].form;
    let usual = || {
        let rows = stages.0[0].clone().build().ok()?.usual_rows()?;
        Some(Op::First(rows + u64::from(form.has(Trait::Header))))
    };
    if let Some(rows) = &call.rows.clone().or_else(usual) {
        if let (Op::Total(_), Some(words)) = (rows, form.rows) {
            stages.0[0].apply(words, "")?;
        }
        stages.op(rows)?;
    }
    let Some(files) = &call.files else { return Ok(stages.0) };
    let files = spelled_briefly(files, site)?;
    if files.is_narrowed() || files.named.is_empty() || files.entry.is_some_and(|it| it != Entry::Any) {
        return Ok([selector(&files, site)?].into_iter().chain(stages.0).collect());
    }
    // "The folder and everything in it", for a change that does not take a folder whole.
    if files.reach.is_some() && !form.has(Trait::Shallow) && files.named.iter().any(|it| site.is_folder(it)) {
        let whole = Chosen { places: files.named, entry: Some(Entry::Any), ..Chosen::default() };
        let mut whole = selector(&whole, site)?;
        whole.apply(&["--min-depth", "0"], "")?;
        stages.0.insert(0, whole);
    } else {
        stages.feed(&files.named)?;
    }
    Ok(stages.0)
}

fn settled(call: &Call, site: &Site) -> Option<Box<dyn Command>> {
    let mut command = arguments(call).ok()?.build().ok()?;
    command.settle(site).ok().map(|()| command)
}

pub fn doubt(call: &Call, said: &dyn Fn(&str) -> bool, site: &Site) -> Option<String> {
    arguments(call).ok()?.build().ok()?.doubt(said, site)
}

/// The paths that a call makes, as its command will spell them.
pub fn outputs(call: &Call, site: &Site) -> Vec<String> {
    let arguments = settled(call, site).into_iter().flat_map(|command| command.write().arguments);
    let outputs =
        arguments.filter(|argument| argument.field.path_use().is_some_and(|usage| !usage.is_input()));
    outputs.filter_map(|argument| argument.value?.into_string().ok()).collect()
}

/// What its inputs are called afterwards, if a call gives them other names.
pub fn successors(call: &Call, inputs: impl FnOnce() -> Vec<String>, site: &Site) -> Vec<String> {
    let Some(command) = settled(call, site).filter(|it| it.successor(Path::new("any.gz")).is_some()) else {
        return Vec::new();
    };
    inputs()
        .iter()
        .filter_map(|path| command.successor(Path::new(path))?.into_os_string().into_string().ok())
        .collect()
}

/// A pipeline in the making, of the commands that play roles.
#[derive(Default)]
pub struct Stages(pub Vec<Args>);

impl Stages {
    pub fn start(&mut self, wanted: Role, value: impl ToString) -> Result<(), Unable> {
        self.0.push(Args::selected(role(wanted).ok_or(Unable::NoCommand)?.0));
        self.add(wanted, value)
    }

    /// Gives the last stage the arguments of this role.
    pub fn add(&mut self, wanted: Role, value: impl ToString) -> Result<(), Unable> {
        let (form, words) = role(wanted).ok_or(Unable::NoCommand)?;
        let last = self.0.last_mut().filter(|args| std::ptr::eq(args.form, form)).ok_or(Unable::NoCommand)?;
        Ok(last.apply(words, &value.to_string())?)
    }

    /// Adds each switch that is wanted.
    pub fn switch<const N: usize>(&mut self, switches: [(Role, bool); N]) -> Result<(), Unable> {
        switches.into_iter().filter(|(_, is_wanted)| *is_wanted).try_for_each(|(role, _)| self.add(role, ""))
    }

    /// Gives the first stage the paths that it reads.
    pub fn feed(&mut self, paths: &[String]) -> Result<(), Unable> {
        let args = self.0.first_mut().ok_or(Unable::NoCommand)?;
        let is_input = |field: &crate::registry::Field| field.path_use().is_some_and(Use::is_input);
        let at = args.form.fields.iter().position(is_input).ok_or(Unable::NoCommand)?;
        paths.iter().for_each(|path| args.push(at, path));
        Ok(())
    }
}
