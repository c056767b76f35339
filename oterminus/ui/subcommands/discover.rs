//! `help`, `capabilities`, `commands` and `examples`, all read from the registry. They leave out
//! what is planned, disabled or for another platform.

use crate::context::Context;
use crate::packs::{self, CAPABILITIES, COMMANDS};
use crate::registry::{Capability, Field, Form, Mark, Maturity, Place, Platform, Risk, Site, Spec};
use crate::ui::console::print::{BOLD, DIM, PLAIN, Sheet, Stream, WARN};
use crate::validate::open_forms;

pub const CAPABILITIES_TOPIC: &str = "capabilities";
/// Most examples of English fit in this many columns.
const REQUEST_WIDTH: usize = 42;

pub fn offered(context: &Context) -> impl Iterator<Item = &'static Spec> {
    let offered = COMMANDS.iter().copied().filter(|spec| context.settings.offers(spec, &context.site));
    offered.filter(|spec| open_forms(spec, &context.site).next().is_some())
}

fn members(capability: &Capability, context: &Context) -> impl Iterator<Item = &'static Spec> {
    offered(context).filter(|spec| spec.forms.iter().any(|form| form.capability().id == capability.id))
}

pub fn offered_capabilities(context: &Context) -> impl Iterator<Item = &'static Capability> {
    let enabled = CAPABILITIES.iter().copied().filter(|it| !context.settings.disables(it.pack));
    enabled.filter(|capability| members(capability, context).next().is_some())
}

pub fn flags(form: &Form, platform: Platform) -> impl Iterator<Item = &'static Field> {
    form.fields.iter().filter(move |field| !field.spellings.is_empty() && field.runs_on(platform))
}

/// The description, and what sets the command apart from a safe, local one.
pub fn summary(spec: &Spec) -> String {
    let risk = spec.forms.iter().map(|form| form.risk).max().filter(|risk| *risk > Risk::Safe);
    let marks = [
        risk.map(Risk::as_str),
        spec.is_builtin().then_some("built in"),
        (spec.maturity == Maturity::ExperimentalOnly).then_some("experimental"),
        spec.is_network().then_some("network"),
        (!spec.direct).then_some("English only"),
    ];
    let marks = marks.into_iter().flatten().map(|mark| format!(" [{mark}]"));
    spec.description.to_string() + &marks.collect::<String>()
}

pub fn capabilities(context: &Context) {
    let mut sheet = Sheet::new(Stream::Out);
    sheet.fit(offered_capabilities(context).map(|capability| capability.id));
    for capability in offered_capabilities(context) {
        let mark = if members(capability, context).any(Spec::is_network) { " [network]" } else { "" };
        sheet.row(BOLD, capability.id, format_args!("{}{mark}", capability.description));
    }
    sheet.print();
}

pub fn commands(context: &Context) {
    let mut sheet = Sheet::new(Stream::Out);
    list_all(&mut sheet, context);
    sheet.print();
}

pub fn list_all(sheet: &mut Sheet, context: &Context) {
    offered_capabilities(context).for_each(|capability| list(sheet, capability, context));
}

fn list(sheet: &mut Sheet, capability: &Capability, context: &Context) {
    sheet.tagged(BOLD, capability.label, format_args!("({})", capability.id));
    sheet.fit(offered(context).map(|spec| spec.name));
    for spec in members(capability, context) {
        sheet.row(PLAIN, spec.name, summary(spec));
    }
}

enum Topic {
    Capability(&'static Capability),
    Command(&'static Spec),
}

/// Why `help` or `examples` has nothing to say of a name.
#[derive(Debug, thiserror::Error)]
pub enum TopicError {
    #[error("`{name}` is in the {pack} pack, which your settings disable.")]
    Disabled { name: String, pack: &'static str },
    #[error("`{name}` cannot be run here.")]
    Unavailable { name: String },
    #[error("`{name}` is neither a command nor a capability. `commands` lists both.")]
    Unknown { name: String },
}

fn topic(name: &str, context: &Context) -> Result<Topic, TopicError> {
    let name = name.to_lowercase();
    let capability = offered_capabilities(context).find(|capability| capability.id == name);
    let command = offered(context).find(|spec| spec.name == name);
    command.map(Topic::Command).or(capability.map(Topic::Capability)).ok_or_else(|| {
        let pack = packs::command(&name).map(|spec| spec.capability);
        let pack = pack.or(CAPABILITIES.iter().copied().find(|it| it.id == name)).map(|it| it.pack);
        match pack {
            Some(pack) if context.settings.disables(pack) => TopicError::Disabled { name, pack: pack.id },
            Some(_) => TopicError::Unavailable { name },
            None => TopicError::Unknown { name },
        }
    })
}

pub fn help(name: &str, context: &Context) -> Result<(), TopicError> {
    if name.eq_ignore_ascii_case(CAPABILITIES_TOPIC) {
        capabilities(context);
        return Ok(());
    }
    let mut sheet = Sheet::new(Stream::Out);
    describe(&mut sheet, name, context)?;
    sheet.print();
    Ok(())
}

pub fn describe(sheet: &mut Sheet, name: &str, context: &Context) -> Result<(), TopicError> {
    match topic(name, context)? {
        Topic::Capability(capability) => {
            list(sheet, capability, context);
            sheet.blank().line(PLAIN, capability.description);
            if context.site.agent.is_none() {
                sheet.line(DIM, format_args!("`examples {}` shows what to ask.", capability.id));
            }
        }
        Topic::Command(spec) => command(sheet, spec, &context.site),
    }
    Ok(())
}

fn command(sheet: &mut Sheet, spec: &Spec, site: &Site) {
    let platform = site.platform;
    sheet.tagged(BOLD, spec.name, summary(spec));
    if spec.is_network() {
        sheet.line(WARN, "It contacts another host.");
    }
    for form in open_forms(spec, site).filter(|_| spec.direct) {
        if spec.forms.len() > 1 {
            sheet.blank().tagged(
                BOLD,
                &form.title(),
                format_args!("{} [{}]", form.description, form.risk.as_str()),
            );
        }
        let fields = || form.fields.iter().filter(|field| field.runs_on(platform) && !field.help.is_empty());
        sheet.fit(fields().map(usage));
        for field in fields() {
            sheet.row(PLAIN, &usage(field), field_summary(field));
            if let Some(value) = field.value.filter(|value| !value.choices.is_empty()) {
                sheet.row(DIM, "", value.choices.join(", "));
            }
        }
    }
    for note in spec.notes {
        sheet.blank().line(PLAIN, note);
    }
    sheet.blank().line(BOLD, "Examples");
    show_examples(sheet, spec, open_forms(spec, site), usize::MAX);
}

/// A field's help, and whether it is dangerous.
pub fn field_summary(field: &Field) -> String {
    [field.help, if field.has(Mark::Dangerous) { " [dangerous]" } else { "" }].concat()
}

fn usage(field: &Field) -> String {
    let name = field.name.to_uppercase();
    match (field.place, field.spellings.join(", ")) {
        (Place::Operand | Place::Passthrough, _) => name + if field.many { "..." } else { "" },
        (_, spellings) if field.value.is_some() => format!("{spellings} {name}"),
        (_, spellings) => spellings,
    }
}

/// With no topic, one example of each command.
pub fn examples(name: Option<&str>, context: &Context) -> Result<(), TopicError> {
    let mut sheet = Sheet::new(Stream::Out);
    let mut group = |capability: &Capability, most: usize| {
        sheet.line(BOLD, capability.label);
        for spec in members(capability, context) {
            let forms = spec.forms.iter().filter(|form| form.capability().id == capability.id);
            show_examples(&mut sheet, spec, forms, most);
        }
    };
    match name.map(|name| topic(name, context)).transpose()? {
        None => offered_capabilities(context).for_each(|capability| group(capability, 1)),
        Some(Topic::Capability(capability)) => group(capability, usize::MAX),
        Some(Topic::Command(spec)) => show_examples(&mut sheet, spec, spec.forms.iter(), usize::MAX),
    }
    sheet.print();
    Ok(())
}

fn show_examples(sheet: &mut Sheet, spec: &Spec, forms: impl Iterator<Item = &'static Form>, most: usize) {
    let mut examples: Vec<_> =
        forms.flat_map(|form| form.examples).filter(|it| spec.direct || it.request.is_some()).collect();
    examples.sort_by_key(|example| example.request.is_none());
    sheet.fit([" ".repeat(REQUEST_WIDTH)]);
    for example in examples.into_iter().take(most) {
        match example.request {
            Some(request) if spec.direct => sheet.row(PLAIN, request, example.line),
            request => sheet.verbatim(PLAIN, format_args!("  {}", request.unwrap_or(example.line))),
        };
    }
}
