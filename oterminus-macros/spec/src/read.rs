//! From attributes to the model. Rules that span several attributes are in `check`.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Expr, ExprLit, Ident, Lit, LitStr, Meta, Type};

use crate::errors::Errors;
use crate::keys::{Keys, Value, split};
use crate::model::*;
use crate::pattern;

/// An item's attributes, and the place to report what they lack.
#[derive(Clone, Copy)]
struct Item<'a>(&'a [Attribute], Span);

impl<'a> Item<'a> {
    fn named(self, name: &str) -> Vec<&'a Attribute> {
        self.0.iter().filter(|attribute| attribute.path().is_ident(name)).collect()
    }

    fn keys<T>(self, name: &str, errors: &mut Errors, read: impl FnOnce(&mut Keys) -> T) -> T {
        Keys::read(&self.named(name), self.1, errors, read)
    }

    fn each<T>(self, name: &str, errors: &mut Errors, read: impl Fn(&mut Keys) -> T) -> Vec<T> {
        let attributes = self.named(name).into_iter();
        attributes.map(|attribute| Keys::read(&[attribute], self.1, errors, &read)).collect()
    }

    fn strings(self, name: &str, errors: &mut Errors) -> Vec<String> {
        self.each(name, errors, |keys| keys.texts()).iter().flatten().map(LitStr::value).collect()
    }

    /// The first paragraph of the doc comment, which people read in help and in the reference.
    fn description(self, errors: &mut Errors) -> String {
        let lines = self.named("doc").into_iter().filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().into()),
                _ => None,
            },
            _ => None,
        });
        let text = lines.take_while(|line: &String| !line.is_empty()).collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            errors.add(self.1, "this has no description", "add a `///` sentence on what it does");
        }
        text
    }
}

fn identifier(keys: &mut Keys, key: &'static str) -> LitStr {
    keys.require(key, "\"…\"");
    let Some(text) = keys.literal(key) else { return LitStr::new("", keys.span) };
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    if !text.value().starts_with(|c: char| c.is_ascii_lowercase()) || !text.value().chars().all(plain) {
        let hint = "start with a letter, and use lower-case letters, digits, `_` and `-`";
        keys.errors.add(text.span(), format!("this {key} is malformed"), hint);
        return LitStr::new("", text.span());
    }
    text
}

pub fn pack(input: &DeriveInput, errors: &mut Errors) -> Pack {
    Item(&input.attrs, input.ident.span()).keys("pack", errors, |keys| Pack {
        ident: input.ident.clone(),
        id: identifier(keys, "id"),
        platforms: keys.some_of("platforms", "platform", PLATFORMS),
        disabled_in: keys.some_of("disabled_in", "profile", PROFILES),
        extends: keys.type_name("extends"),
    })
}

pub fn capability(input: &DeriveInput, errors: &mut Errors) -> Capability {
    let item = Item(&input.attrs, input.ident.span());
    let description = item.description(errors);
    item.keys("capability", errors, |keys| {
        keys.require("label", "\"…\"");
        keys.require("pack", "SomePack");
        Capability {
            ident: input.ident.clone(),
            id: identifier(keys, "id"),
            label: keys.text("label").unwrap_or_default(),
            description,
            pack: keys.type_name("pack"),
        }
    })
}

pub fn command(input: &DeriveInput, errors: &mut Errors) -> Command {
    let item = Item(&input.attrs, input.ident.span());
    let description = item.description(errors);
    let notes = item.strings("note", errors);
    let (mut command, shared, traits) = item.keys("command", errors, |keys| {
        keys.require("capability", "SomeCapability");
        keys.require("maturity", "structured");
        if !matches!(input.data, Data::Enum(_)) {
            keys.require("risk", "safe");
        }
        let command = Command {
            ident: input.ident.clone(),
            name: identifier(keys, "name"),
            description,
            capability: keys.type_name("capability"),
            maturity: keys.one_of("maturity", MATURITIES),
            direct: keys.boolean("direct"),
            platforms: keys.some_of("platforms", "platform", PLATFORMS),
            program: keys.words("program"),
            darwin: keys.words("darwin"),
            hardening: keys.words("hardening"),
            linux_hardening: keys.words("linux_hardening"),
            colour: keys.words("colour"),
            unset: keys.words("unset"),
            env: keys.words("env"),
            custom: keys.switch("custom").is_some(),
            builtin: keys.switch("builtin"),
            notes,
            forms: Vec::new(),
        };
        (command, Inherited::read(keys, &Inherited::default()), keys.switches(TRAITS))
    });
    match &input.data {
        Data::Struct(data) => command.forms.push(form(item, None, &data.fields, &shared, errors)),
        Data::Enum(data) => {
            for name in ["phrase", "words", "role", "operation", "shorthand", "example", "says", "form"] {
                for attribute in item.named(name) {
                    let problem = format!("`{name}` belongs to one form");
                    errors.add(attribute.path().span(), problem, "move it to a variant");
                }
            }
            for variant in &data.variants {
                let item = Item(&variant.attrs, variant.ident.span());
                let read = form(item, Some(&variant.ident), &variant.fields, &shared, errors);
                command.forms.push(read);
            }
            let refusals = item.strings("refuses", errors);
            match command.forms.first_mut() {
                Some(first) => first.refusals.extend(refusals),
                None => errors.add(item.1, "this command has no form", "add a variant"),
            }
        }
        Data::Union(_) => errors.add(item.1, "a union is not a command", "use a struct or an enum"),
    }
    for form in &mut command.forms {
        form.traits.extend(traits.iter().cloned());
        if form.variant.is_none() {
            form.description.clone_from(&command.description);
        }
    }
    command
}

/// The keys that a form has from its command, unless it gives its own.
#[derive(Default)]
struct Inherited {
    risk: Option<Ident>,
    takes: Option<Ident>,
    gives: Option<Ident>,
}

impl Inherited {
    fn read(keys: &mut Keys, above: &Self) -> Self {
        Self {
            risk: keys.one_of("risk", RISKS).or_else(|| above.risk.clone()),
            takes: keys.one_of("takes", INPUTS).or_else(|| above.takes.clone()),
            gives: keys.one_of("gives", OUTPUTS).or_else(|| above.gives.clone()),
        }
    }
}

fn form(
    item: Item,
    variant: Option<&Ident>,
    fields: &syn::Fields,
    inherited: &Inherited,
    errors: &mut Errors,
) -> Form {
    let (Inherited { risk, takes, gives }, capability, traits, subcommand, hardening, rows) =
        item.keys("form", errors, |keys| {
            if variant.is_some() && inherited.risk.is_none() {
                keys.require("risk", "safe");
            }
            (
                Inherited::read(keys, inherited),
                keys.type_name("capability"),
                keys.switches(TRAITS),
                keys.words("subcommand"),
                keys.words("hardening"),
                keys.text("rows").map(|words| split(&words)),
            )
        });
    Form {
        variant: variant.cloned(),
        span: item.1,
        description: variant.map(|_| item.description(errors)).unwrap_or_default(),
        risk,
        capability,
        takes,
        gives,
        traits,
        subcommand,
        hardening,
        rows,
        fields: fields.iter().flat_map(|each| field(each, errors)).collect(),
        saying: item
            .each("says", errors, |keys| {
                let sentence = keys.first_text("#[says(\"Print {path}\")]");
                crate::saying::parse(&sentence, keys.text("empty"), keys.errors)
            })
            .pop(),
        phrases: item.each("phrase", errors, phrase),
        words: split(&item.strings("words", errors).join(" ")),
        roles: item.each("role", errors, roles).concat(),
        operations: item.each("operation", errors, |keys| {
            let name = keys.first_text("#[operation(\"name\", \"--flag\")]").value();
            (name, keys.next_text().map(|words| split(&words.value())).unwrap_or_default())
        }),
        shorthands: item.each("shorthand", errors, |keys| {
            let usage = "#[shorthand(\"name\", \"-flag {}\")]";
            Shorthand {
                name: keys.first_text(usage).value(),
                words: split(&keys.first_text(usage).value()),
                number: keys.switch("number").is_some(),
            }
        }),
        examples: item.each("example", errors, |keys| {
            let first = keys.first_text("#[example(\"a request\", \"its command\")]");
            match keys.next_text() {
                Some(line) => Example { request: Some(first.value()), line },
                None => Example { request: None, line: first },
            }
        }),
        refusals: item.strings("refuses", errors),
    }
}

fn phrase(keys: &mut Keys) -> Phrase {
    let text = keys.first_text("#[phrase(\"verb {field}\")]");
    let presets = keys.rest().into_iter().map(|(name, value)| match value {
        Value::Literal(Lit::Str(text)) => (name, Some(text.value())),
        Value::None => (name, None),
        _ => {
            let hint = format!("write `{name}` for a switch, or `{name} = \"…\"`");
            keys.errors.add(name.span(), "this preset is malformed", hint);
            (name, None)
        }
    });
    Phrase { presets: presets.collect(), pattern: pattern::parse(&text, keys.errors) }
}

fn roles(keys: &mut Keys) -> Vec<(Ident, LitStr)> {
    let roles = keys.rest().into_iter().filter_map(|(role, value)| match value {
        Value::Literal(Lit::Str(words)) => Some((role, words)),
        Value::None => Some((role.clone(), LitStr::new("", role.span()))),
        _ => {
            keys.errors.add(role.span(), "this role is malformed", "write `Role = \"-flag {}\"`");
            None
        }
    });
    roles.collect()
}

/// One Rust field is one argument, except that an `Expression` holds one for each term.
fn field(source: &syn::Field, errors: &mut Errors) -> Vec<Field> {
    let Some(ident) = &source.ident else {
        errors.add(source.span(), "this field has no name", "use named fields");
        return Vec::new();
    };
    let item = Item(&source.attrs, ident.span());
    let has = |name: &str| !item.named(name).is_empty();
    let help = item.description(errors);
    if has("term") {
        return item.each("term", errors, |keys| {
            let mut spellings = keys.texts();
            let help = spellings.pop().map(|help| help.value()).unwrap_or_default();
            let value = keys.type_name("value").map(|name| syn::parse_quote!(#name));
            let arity = if value.is_some() { Arity::Many } else { Arity::Switch };
            argument(keys, ident, help, Place::Term, (arity, value), spellings)
        });
    }
    let (place, attributes) = match (has("flag"), has("operand"), has("passthrough")) {
        (true, false, false) => (Place::Flag, item.named("flag")),
        (false, true, false) => (Place::Operand, item.named("operand")),
        (true, true, false) => (Place::Either, [item.named("flag"), item.named("operand")].concat()),
        (false, false, true) => (Place::Passthrough, item.named("passthrough")),
        _ => {
            let hint = "mark it `#[flag(\"-x\")]` or `#[operand]`";
            errors.add(ident.span(), "this field is neither a flag nor an operand", hint);
            return Vec::new();
        }
    };
    let shape = shape(&source.ty, place, errors);
    let mut field = Keys::read(&attributes, ident.span(), errors, |keys| {
        let spellings = if place == Place::Operand { Vec::new() } else { keys.texts() };
        argument(keys, ident, help, place, shape, spellings)
    });
    field.cues = item.each("cue", errors, |keys| {
        let text = keys.first_text("#[cue(\"words {}\")]");
        (pattern::parse(&text, keys.errors), keys.next_text().map(|value| value.value()))
    });
    vec![field]
}

fn argument(
    keys: &mut Keys,
    ident: &Ident,
    help: String,
    place: Place,
    (arity, value): (Arity, Option<Type>),
    spellings: Vec<LitStr>,
) -> Field {
    let marks = keys.switches(MARKS);
    let selects = marks.iter().any(|mark| mark == "selects");
    Field {
        ident: ident.clone(),
        help,
        place,
        arity,
        value,
        required: keys.switch("required").is_some() || arity == Arity::One || selects,
        spellings,
        darwin: keys.text("darwin"),
        platforms: keys.some_of("platforms", "platform", PLATFORMS),
        marks,
        default: keys.text("default"),
        aliases: keys.words("alias"),
        ask: keys.text("ask"),
        dangerous_targets: keys.words("dangerous_targets"),
        forbidden_prefixes: keys.words("forbidden_prefixes"),
        except: keys.words("except"),
        valued: keys.words("valued"),
        cues: Vec::new(),
    }
}

/// Splits `Option<T>` and `Vec<T>` into how many values, and of what type.
fn shape(ty: &Type, place: Place, errors: &mut Errors) -> (Arity, Option<Type>) {
    let (arity, value) = match outer(ty) {
        Some((name, _)) if name == "bool" && place == Place::Flag => return (Arity::Switch, None),
        Some((name, Some(inner))) if name == "Option" => (Arity::Optional, inner),
        Some((name, Some(inner))) if name == "Vec" => (Arity::Many, inner),
        _ => (Arity::One, ty),
    };
    let hint = match outer(value).map(|(name, _)| name).as_deref() {
        Some("String" | "OsString") => "use a type that carries a rule, or `Text` on purpose",
        Some("PathBuf") => "say what happens to the path: `ReadPath`, `WritePath`, `RemovePath`, …",
        Some("u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64") => "use `Number<MIN, MAX>`",
        Some("bool" | "Option" | "Vec") | None => {
            "use `bool` for a switch, and otherwise `T`, `Option<T>` or `Vec<T>` of a value type"
        }
        Some(_) => return (arity, Some(value.clone())),
    };
    let name = value.to_token_stream().to_string().replace(' ', "");
    errors.add(value.span(), format!("`{name}` is not a supported type here"), hint);
    (arity, None)
}

/// A type's name, and its first type argument.
pub fn outer(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let inner = match &last.arguments {
        syn::PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(syn::GenericArgument::Type(inner)) => Some(inner),
            _ => None,
        },
        _ => None,
    };
    Some((last.ident.to_string(), inner))
}
