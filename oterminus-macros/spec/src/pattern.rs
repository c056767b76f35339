//! The notation of phrases and cues.
//!
//! Commas separate parts, which may come in any order. Within a part, items come in order:
//! `a|b_c` is a choice of words (`_` joins words), `{slot}` or `{slot:class}` takes a value, `?`
//! makes an item optional, `..` skips words, and `^` and `$` are the request's ends. A part that
//! starts with `!` must be absent, and one that starts with `&` must be there but is not taken.

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

use crate::errors::{Errors, choose};

/// What a slot can ask for. Each is a variant of the program's `Class`.
pub const CLASSES: &[&str] = &[
    "path",
    "existing",
    "file",
    "folder",
    "new",
    "sibling",
    "word",
    "text",
    "quoted",
    "literal",
    "extension",
    "number",
    "ordinal",
    "size",
    "duration",
    "host",
    "url",
    "mode",
    "variable",
    "program",
    "revision",
    "kind",
    "glob",
    "port",
    "since",
    "installed",
    "branch",
    "label",
    "rest",
];

/// The argument of `pattern!`: patterns to try in turn.
pub struct Alternatives(pub Punctuated<LitStr, Token![,]>);

impl Parse for Alternatives {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Punctuated::parse_terminated(input).map(Self)
    }
}

pub struct Pattern {
    pub span: Span,
    pub parts: Vec<Part>,
}

/// Each is a variant of the program's `Presence`.
#[derive(Debug)]
pub enum Presence {
    Taken,
    Seen,
    Absent,
}

pub struct Part {
    pub presence: Presence,
    /// Each item, and whether it is optional.
    pub items: Vec<(Item, bool)>,
}

pub enum Item {
    Words(Vec<String>),
    Slot { name: String, class: Option<String> },
    Gap,
    Start,
    End,
}

impl Pattern {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.parts.iter().flat_map(|part| part.items.iter().map(|(item, _)| item))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        let choices = self.items().flat_map(|item| match item {
            Item::Words(words) => words.as_slice(),
            _ => &[],
        });
        choices.flat_map(|choice| choice.split('_'))
    }
}

pub fn parse(text: &LitStr, errors: &mut Errors) -> Pattern {
    let span = text.span();
    let mut parts = Vec::new();
    for part in text.value().split(',').map(str::trim) {
        let (presence, part) = match (part.strip_prefix('!'), part.strip_prefix('&')) {
            (Some(rest), _) => (Presence::Absent, rest),
            (_, Some(rest)) => (Presence::Seen, rest),
            _ => (Presence::Taken, part),
        };
        let items = part.split_whitespace().map(|word| {
            let bare = word.strip_suffix('?');
            (item(bare.unwrap_or(word), span, errors), bare.is_some())
        });
        let items: Vec<_> = items.collect();
        if items.is_empty() {
            errors.add(span, "a part of this phrase is empty", "remove the extra comma");
        }
        parts.push(Part { presence, items });
    }
    Pattern { span, parts }
}

fn item(word: &str, span: Span, errors: &mut Errors) -> Item {
    if let Some(slot) = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        let (name, class) = slot.split_once(':').map_or((slot, None), |(a, b)| (a, Some(b)));
        let class = class.filter(|class| {
            let known = class.starts_with('.') || CLASSES.contains(class);
            if !known {
                errors.add(span, format!("unknown class `{class}`"), choose(class, CLASSES));
            }
            known
        });
        return Item::Slot { name: name.into(), class: class.map(String::from) };
    }
    match word {
        ".." => Item::Gap,
        "^" => Item::Start,
        "$" => Item::End,
        _ => {
            let odd = |c: char| c.is_uppercase() || "{}?!".contains(c);
            if word.contains(odd) || word.split('|').any(str::is_empty) {
                let hint = "write lower-case words joined by `|`, or one `{field}`";
                errors.add(span, format!("`{word}` is malformed"), hint);
            }
            Item::Words(word.split('|').map(String::from).collect())
        }
    }
}
