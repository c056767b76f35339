//! From the model to Rust: the static spec, and the typed value's reader and writer.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, LitStr};

use crate::model::*;
use crate::pattern::{Item, Pattern};
use crate::saying::{Piece, Telling};

fn variant(word: &Ident) -> Ident {
    Ident::new(&word.to_string().to_upper_camel_case(), word.span())
}

fn variants(of: TokenStream, words: &[Ident]) -> TokenStream {
    let variants = words.iter().map(variant);
    quote!(&[#(crate::registry::#of::#variants),*])
}

fn strings(words: &[String]) -> TokenStream {
    quote!(&[#(#words),*])
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

/// A constant named after a declaration, on one marker type. A second of the same name makes
/// rustc point at both, in whichever packs they are.
fn unique(kind: &str, name: &str, span: Span) -> TokenStream {
    if name.is_empty() {
        return TokenStream::new();
    }
    let name = format!("{kind}_{}_must_be_declared_once", name.replace('-', "_"));
    let name = Ident::new(&name, span);
    quote_spanned! {span=>
        #[allow(non_upper_case_globals, dead_code)]
        impl crate::registry::Declared { const #name: () = (); }
    }
}

fn unique_id(kind: &str, id: &LitStr) -> TokenStream {
    unique(kind, &id.value(), id.span())
}

pub fn pack(pack: &Pack) -> TokenStream {
    let Pack { ident, id, .. } = pack;
    let platforms = variants(quote!(Platform), &pack.platforms);
    let profiles = variants(quote!(Profile), &pack.disabled_in);
    let extends = option(pack.extends.as_ref().map(|base| quote!(<#base as crate::registry::IsPack>::PACK)));
    let unique = unique_id("pack", id);
    quote! {
        #unique
        impl crate::registry::IsPack for #ident {
            const PACK: &'static crate::registry::Pack = &crate::registry::Pack {
                id: #id, platforms: #platforms, disabled_in: #profiles, extends: #extends,
            };
        }
    }
}

pub fn capability(capability: &Capability) -> TokenStream {
    let Capability { ident, id, label, description, pack } = capability;
    // A stand-in keeps one mistake here from becoming an error on each of its commands.
    let pack = match pack {
        Some(pack) => quote!(<#pack as crate::registry::IsPack>::PACK),
        None => quote!(&crate::registry::Pack { id: "", platforms: &[], disabled_in: &[], extends: None }),
    };
    let unique = unique_id("capability", id);
    quote! {
        #unique
        impl crate::registry::IsCapability for #ident {
            const CAPABILITY: &'static crate::registry::Capability = &crate::registry::Capability {
                id: #id, label: #label, description: #description, pack: #pack,
            };
        }
    }
}

pub fn assertions(command: &Command) -> TokenStream {
    let mut tokens = unique_id("command", &command.name);
    let mut forbid = |span: Span, condition: TokenStream, message: &str| {
        tokens.extend(quote_spanned!(span=> const _: () = assert!(!#condition, #message);));
    };
    for form in &command.forms {
        let passthrough = form.fields.iter().find(|field| field.place == Place::Passthrough);
        for ty in form.fields.iter().filter_map(|field| field.value.as_ref()) {
            let kind = quote_spanned!(ty.span()=> <#ty as crate::registry::Value>::KIND);
            if form.risk_is("safe") {
                let message = "a safe command cannot have a field that writes or removes\n\
                               help: use `risk = write`, or `ReadPath`";
                forbid(ty.span(), quote!(#kind.writes()), message);
            }
            if command.builtin.is_none() {
                let message = "only a built-in's edits can say what becomes of this path\n\
                               help: use a type that says what the program does, such as `MovePath`";
                forbid(ty.span(), quote!(#kind.needs_edits()), message);
            }
            if let Some(field) = passthrough {
                let message = "an archive command cannot pass unknown options through\n\
                               help: declare each flag that it needs";
                forbid(field.ident.span(), quote!(#kind.is_archive()), message);
            }
        }
    }
    for (role, _) in command.forms.iter().flat_map(|form| &form.roles) {
        tokens.extend(unique("role", &role.to_string().to_snake_case(), role.span()));
    }
    tokens
}

pub fn command(command: &Command) -> TokenStream {
    let Command { ident, name, description, capability, .. } = command;
    let maturity = match &command.maturity {
        Some(maturity) if command.is("blocked") || command.executable() => variant(maturity),
        _ => Ident::new("Planned", Span::call_site()),
    };
    let direct = command.is_direct();
    let platforms = variants(quote!(Platform), &command.platforms);
    let program = if command.program.is_empty() { quote!(&[#name]) } else { strings(&command.program) };
    let [darwin, hardening, linux_hardening, colour, unset, env, notes] = [
        &command.darwin,
        &command.hardening,
        &command.linux_hardening,
        &command.colour,
        &command.unset,
        &command.env,
        &command.notes,
    ]
    .map(|words| strings(words));
    let forms = command.forms.iter().map(|each| form(command, each));
    let writers = command.forms.iter().enumerate().map(|(at, form)| writer(at, form));
    let builtin = command.builtin.map(|_| builtin(command));
    let rules = (!command.custom).then(|| quote!(impl crate::registry::Rules for #ident {}));
    quote! {
        const _: () = {
            static SPEC: crate::registry::Spec = crate::registry::Spec {
                name: #name,
                description: #description,
                capability: <#capability as crate::registry::IsCapability>::CAPABILITY,
                maturity: crate::registry::Maturity::#maturity,
                direct: #direct,
                platforms: #platforms,
                program: #program,
                darwin: #darwin,
                hardening: #hardening,
                linux_hardening: #linux_hardening,
                colour: #colour,
                unset: #unset,
                env: #env,
                notes: #notes,
                forms: &[#(#forms),*],
            };
            impl crate::registry::HasSpec for #ident {
                const SPEC: &'static crate::registry::Spec = &SPEC;
            }
            impl crate::registry::Command for #ident {
                fn write(&self) -> crate::registry::Writer {
                    match self { #(#writers)* }
                }
                #builtin
            }
            #rules
        };
    }
}

/// Each form asks for the trait that its output needs, and so rustc holds the declaration to it.
fn builtin(command: &Command) -> TokenStream {
    let arms = command.forms.iter().map(|form| {
        let variant = form.variant.iter();
        let role = if form.gives_edits() { quote!(Alteration) } else { quote!(Query) };
        quote_spanned!(form.span=> Self #(::#variant)* { .. } => crate::builtin::Builtin::#role(self),)
    });
    quote!(fn builtin(&self) -> Option<crate::builtin::Builtin<'_>> { Some(match self { #(#arms)* }) })
}

/// The Rust fields of a form, each with the index of its first argument.
fn members(form: &Form) -> impl Iterator<Item = (usize, &Field)> {
    form.fields.iter().enumerate().filter(|(at, field)| form.index(&field.ident.to_string()) == Some(*at))
}

fn writer(at: usize, form: &Form) -> TokenStream {
    let variant = form.variant.iter();
    let (indexes, names): (Vec<_>, Vec<_>) = members(form).map(|(at, field)| (at, &field.ident)).unzip();
    quote! {
        Self #(::#variant)* { #(#names),* } => crate::registry::Writer::new(&SPEC.forms[#at])
            #(.with(#indexes, #names))*,
    }
}

fn form(command: &Command, form: &Form) -> TokenStream {
    let Form { description, variant: name, .. } = form;
    let ident = &command.ident;
    let id = name.as_ref().map(|name| name.to_string().to_snake_case()).unwrap_or_default();
    let risk = form.risk.as_ref().map(variant);
    let capability = match &form.capability {
        Some(own) => quote!(Some(<#own as crate::registry::IsCapability>::CAPABILITY)),
        None => quote!(None),
    };
    let ports = option(form.takes.as_ref().map(variant).zip(form.gives.as_ref().map(variant)).map(|(takes, gives)| {
        quote!(crate::registry::Ports { takes: crate::registry::Medium::#takes, gives: crate::registry::Medium::#gives })
    }));
    let traits = variants(quote!(Trait), &form.traits);
    let [subcommand, hardening, words, refusals] =
        [&form.subcommand, &form.hardening, &form.words, &form.refusals].map(|words| strings(words));
    let rows = option(form.rows.as_deref().map(strings));
    let saying = option(form.saying.as_ref().map(|saying| {
        let (pieces, empty) = (pieces(form, &saying.pieces), option(saying.empty.as_ref()));
        quote!(crate::registry::Saying { pieces: #pieces, empty: #empty })
    }));
    let fields = form.fields.iter().enumerate().map(|(at, each)| field(form, at, each));
    let flags = phf_map(form.fields.iter().enumerate().flat_map(|(at, field)| {
        field.spellings.iter().map(move |spelling| (spelling.value(), at.to_string()))
    }));
    let flags: TokenStream = flags.parse().unwrap_or_default();
    let phrases = form.phrases.iter().map(|phrase| {
        let pattern = pattern(&phrase.pattern, Some((form, None)));
        let presets = phrase.presets.iter().map(|(name, value)| {
            let (at, value) = (form.index(&name.to_string()), value.as_deref().unwrap_or_default());
            quote!((#at, #value))
        });
        quote!(crate::registry::Phrase { pattern: #pattern, presets: &[#(#presets),*] })
    });
    let operations = form.operations.iter().map(|(name, words)| quote!((#name, &[#(#words),*])));
    let shorthands = form.shorthands.iter().map(|Shorthand { name, words, number }| {
        quote!(crate::registry::Shorthand { name: #name, words: &[#(#words),*], number: #number })
    });
    let examples = form.examples.iter().map(|Example { request, line }| {
        let request = option(request.as_ref());
        quote!(crate::registry::Example { request: #request, line: #line })
    });
    let roles = form.roles.iter().map(|(role, _)| quote!(let _ = crate::registry::Role::#role;));
    let name = name.iter();
    let readers = members(form).map(|(at, field)| {
        let name = &field.ident;
        quote_spanned!(name.span()=> #name: _args.take(#at)?)
    });
    quote! {
        crate::registry::Form {
            spec: &SPEC,
            id: #id,
            description: #description,
            risk: crate::registry::Risk::#risk,
            own_capability: #capability,
            ports: #ports,
            traits: #traits,
            subcommand: #subcommand,
            hardening: #hardening,
            rows: #rows,
            saying: #saying,
            fields: &[#(#fields),*],
            flags: #flags,
            phrases: &[#(#phrases),*],
            words: #words,
            operations: &[#(#operations),*],
            shorthands: &[#(#shorthands),*],
            examples: &[#(#examples),*],
            refusals: #refusals,
            read: |_args| { #(#roles)* Ok(Box::new(#ident #(::#name)* { #(#readers),* })) },
        }
    }
}

fn pieces(form: &Form, all: &[Piece]) -> TokenStream {
    let all = all.iter().map(|piece| match piece {
        Piece::Text(text) => quote!(Text(#text)),
        Piece::Field { name, telling } => {
            let at = form.index(name);
            let telling = match telling {
                Telling::All => quote!(All),
                Telling::Any => quote!(Any),
                Telling::IsSet => quote!(IsSet),
                Telling::Is(value) => quote!(Is(#value)),
            };
            quote!(Field(#at, crate::registry::Telling::#telling))
        }
        Piece::Choice(alternatives) => {
            let alternatives = alternatives.iter().map(|each| pieces(form, each));
            quote!(Choice(&[#(#alternatives),*]))
        }
    });
    quote!(&[#(crate::registry::Piece::#all),*])
}

fn field(form: &Form, at: usize, field: &Field) -> TokenStream {
    let Field { help, required, spellings, .. } = field;
    let name = field.ident.to_string();
    let place = match field.place {
        Place::Flag => quote!(Flag),
        Place::Operand => quote!(Operand),
        Place::Either => quote!(Either),
        Place::Term => quote!(Term),
        Place::Passthrough => quote!(Passthrough),
    };
    let many = field.arity == Arity::Many;
    let value = option(
        field.value.as_ref().map(|ty| quote_spanned!(ty.span()=> <#ty as crate::registry::Value>::TYPE)),
    );
    let platforms = variants(quote!(Platform), &field.platforms);
    let marks = variants(quote!(Mark), &field.marks);
    let [darwin, default, ask] =
        [&field.darwin, &field.default, &field.ask].map(|text| option(text.as_ref()));
    let [aliases, targets, prefixes, except, valued] =
        [&field.aliases, &field.dangerous_targets, &field.forbidden_prefixes, &field.except, &field.valued]
            .map(|words| strings(words));
    let cues = field.cues.iter().map(|(cue, value)| {
        let pattern = pattern(cue, Some((form, Some(at))));
        let slotless = !cue.items().any(|item| matches!(item, Item::Slot { name, .. } if name.is_empty()));
        let preset = (slotless || value.is_some()).then(|| {
            let value = value.as_deref().unwrap_or_default();
            quote!((#at, #value))
        });
        quote!(crate::registry::Phrase { pattern: #pattern, presets: &[#preset] })
    });
    quote! {
        crate::registry::Field {
            name: #name,
            help: #help,
            place: crate::registry::Place::#place,
            many: #many,
            required: #required,
            value: #value,
            spellings: &[#(#spellings),*],
            darwin: #darwin,
            platforms: #platforms,
            marks: #marks,
            default: #default,
            aliases: #aliases,
            ask: #ask,
            dangerous_targets: #targets,
            forbidden_prefixes: #prefixes,
            except: #except,
            valued: #valued,
            cues: &[#(#cues),*],
        }
    }
}

/// In a pack, `scope` holds the form whose fields the slots name, and the field that `{}` means.
/// In the general grammar a slot's name is its class.
pub fn pattern(pattern: &Pattern, scope: Option<(&Form, Option<usize>)>) -> TokenStream {
    let parts = pattern.parts.iter().map(|part| {
        let items = part.items.iter().map(|(item, optional)| {
            let item = match item {
                Item::Words(words) => quote!(Words(&[#(#words),*])),
                Item::Slot { name, class } => {
                    let (field, class) = match scope {
                        Some((form, own)) => (form.index(name).or(own), class.as_deref()),
                        None => (None, Some(name.as_str())),
                    };
                    let class = option(class.map(|class| self::class(class, pattern.span)));
                    let field = option(field);
                    quote!(Slot { field: #field, class: #class })
                }
                Item::Gap => quote!(Gap),
                Item::Start => quote!(Start),
                Item::End => quote!(End),
            };
            quote!((crate::registry::Item::#item, #optional))
        });
        let presence = quote::format_ident!("{}", format!("{:?}", part.presence));
        quote!(crate::registry::Part { presence: crate::registry::Presence::#presence, items: &[#(#items),*] })
    });
    quote!(crate::registry::Pattern(&[#(#parts),*]))
}

fn class(name: &str, span: Span) -> TokenStream {
    if name.starts_with('.') {
        let endings = name.split('|');
        return quote!(crate::registry::Class::Ending(&[#(#endings),*]));
    }
    let variant = Ident::new(&name.to_upper_camel_case(), span);
    quote!(crate::registry::Class::#variant)
}

/// The source of a perfect-hash map from strings to expressions.
pub fn phf_map(entries: impl Iterator<Item = (String, String)>) -> String {
    let mut map = phf_codegen::Map::new();
    for (key, value) in entries {
        map.entry(key, value);
    }
    map.build().to_string()
}
