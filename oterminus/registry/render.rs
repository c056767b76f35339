//! From a typed value to the argv that runs, and from an argv to text.

use std::ffi::{OsStr, OsString};

use super::{Argument, Command, Mark, Place, Platform, Site, Writer};

/// A command's words twice over: for the preview, and for the program.
pub struct Rendered {
    /// As a person would type it.
    pub shown: Vec<OsString>,
    /// With the declared hardening options.
    pub argv: Vec<OsString>,
}

impl Rendered {
    pub fn new(command: &dyn Command, site: &Site) -> Result<Self, String> {
        let writer = command.write();
        let (form, spec) = (writer.form, writer.form.spec);
        let darwin = site.platform == Platform::Darwin;
        let program = if darwin && !spec.darwin.is_empty() { spec.darwin } else { spec.program };
        let head = program.iter().chain(form.subcommand).map(OsString::from);
        let shown = command.adapt(site, head.chain(writer.words(site.platform)).collect())?;

        let mut argv = shown.clone();
        let mut insert = |at: usize, options: Vec<OsString>| {
            let at = at.min(argv.len());
            argv.splice(at..at, options);
        };
        let operands = writer.arguments.iter().rev().take_while(|it| writer.is_operand(it)).count();
        insert(shown.len().saturating_sub(operands), command.last_hardening(site));
        insert(program.len() + form.subcommand.len(), form.hardening.iter().map(OsString::from).collect());
        let linux = if darwin { &[] } else { spec.linux_hardening };
        let declared = spec.hardening.iter().chain(linux).map(OsString::from);
        insert(program.len(), declared.chain(command.hardening(site)?).collect());
        Ok(Self { shown, argv })
    }
}

impl Writer {
    /// The words after the program and the subcommand.
    pub fn words(&self, platform: Platform) -> Vec<OsString> {
        let mut words: Vec<OsString> = Vec::new();
        // Whether the last word is a cluster of switches. Subcommands do not all read clusters.
        let mut open = false;
        // Whether it is a flag that was given no value, and would take an operand as one.
        let mut hungry = false;
        let mut dashes = false;
        for argument in &self.arguments {
            let field = argument.field;
            let value = argument.value.clone();
            if self.is_operand(argument) {
                if (field.has(Mark::AfterDashes) || hungry) && !std::mem::replace(&mut dashes, true) {
                    words.push("--".into());
                }
                words.extend(value);
                open = false;
                continue;
            }
            let flag = argument.flag(platform);
            let short = flag.len() == 2 && field.place != Place::Term && self.form.subcommand.is_empty();
            match words.last_mut() {
                Some(last) if open && short && (value.is_none() || field.has(Mark::Clusters)) => {
                    last.push(&flag[1..])
                }
                _ => words.push(flag.into()),
            }
            open = short && value.is_none();
            hungry = field.has(Mark::OptionalValue) && value.as_ref().is_some_and(|value| value.is_empty());
            match (value, words.last_mut()) {
                // We read a built-in's line ourselves, and a person finds it easier without `=`.
                (Some(value), Some(last))
                    if flag.starts_with("--")
                        && (self.form.ports.is_none() || value.as_encoded_bytes().starts_with(b"-")) =>
                {
                    last.extend([OsStr::new("="), &value])
                }
                (Some(value), Some(last)) if field.has(Mark::OptionalValue) => last.push(value),
                (value, _) => words.extend(value),
            }
        }
        words
    }

    pub fn is_operand(&self, argument: &Argument) -> bool {
        let field = argument.field;
        let alone = || self.arguments.iter().filter(|other| std::ptr::eq(other.field, field)).count() == 1;
        let dashed = argument.value.as_ref().is_some_and(|value| value.as_encoded_bytes().starts_with(b"-"));
        match field.place {
            Place::Operand | Place::Passthrough => true,
            Place::Either => !dashed && alone(),
            Place::Flag | Place::Term => false,
        }
    }
}

impl Argument {
    pub fn flag(&self, platform: Platform) -> &'static str {
        let darwin = self.field.darwin.filter(|_| platform == Platform::Darwin);
        darwin.or(self.field.spellings.first().copied()).unwrap_or_default()
    }
}
