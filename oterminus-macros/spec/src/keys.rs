//! The contents of one attribute: leading strings, then `key`, `key = value` and `key(a, b)`.
//!
//! A reader asks for each key that it knows. Whatever is left at the end is an error, so a
//! misspelt safety key can never be ignored.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, Lit, LitStr, Meta, Token};

use crate::errors::{Errors, choose};

pub enum Value {
    None,
    Literal(Lit),
    Word(Ident),
    List(Vec<Ident>),
}

enum Entry {
    Text(LitStr),
    Key(Ident, Value),
}

impl Parse for Entry {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return input.parse().map(Entry::Text);
        }
        let key = Ident::parse_any(input)?;
        let value = if input.peek(syn::token::Paren) {
            let inner;
            syn::parenthesized!(inner in input);
            Value::List(inner.parse_terminated(Ident::parse, Token![,])?.into_iter().collect())
        } else if input.parse::<Option<Token![=]>>()?.is_none() {
            Value::None
        } else if input.peek(Lit) {
            Value::Literal(input.parse()?)
        } else {
            Value::Word(input.parse()?)
        };
        Ok(Entry::Key(key, value))
    }
}

pub struct Keys<'a> {
    /// Where a missing key is reported.
    pub span: Span,
    pub errors: &'a mut Errors,
    texts: Vec<LitStr>,
    keys: Vec<(Ident, Value)>,
    known: Vec<&'static str>,
    /// An attribute did not parse, so what seems to be missing may well be in it.
    garbled: bool,
}

impl<'a> Keys<'a> {
    /// Reads `attributes` as one list, and reports what `reader` did not ask for.
    pub fn read<T>(
        attributes: &[&Attribute],
        fallback: Span,
        errors: &'a mut Errors,
        reader: impl FnOnce(&mut Keys<'a>) -> T,
    ) -> T {
        let span = attributes.first().map_or(fallback, |attribute| attribute.path().span());
        let mut keys = Keys { span, errors, texts: vec![], keys: vec![], known: vec![], garbled: false };
        for attribute in attributes.iter().filter(|each| !matches!(each.meta, Meta::Path(_))) {
            match attribute.parse_args_with(Punctuated::<Entry, Token![,]>::parse_terminated) {
                Ok(entries) => entries.into_iter().for_each(|entry| keys.insert(entry)),
                Err(error) => {
                    let hint = "write `\"text\"`, `key`, `key = value` or `key(a, b)`, with commas between";
                    keys.errors.add(error.span(), error, hint);
                    keys.garbled = true;
                }
            }
        }
        let value = reader(&mut keys);
        for (key, _) in keys.keys {
            let hint = choose(&key.to_string(), &keys.known);
            keys.errors.add(key.span(), format!("unknown key `{key}`"), hint);
        }
        for text in keys.texts {
            keys.errors.add(text.span(), "this attribute takes no such string", "remove it");
        }
        value
    }

    fn insert(&mut self, entry: Entry) {
        match entry {
            Entry::Text(text) => self.texts.push(text),
            Entry::Key(key, _) if self.keys.iter().any(|(other, _)| *other == key) => {
                self.errors.add(key.span(), format!("`{key}` is given twice"), "keep one");
            }
            Entry::Key(key, value) => self.keys.push((key, value)),
        }
    }

    pub fn texts(&mut self) -> Vec<LitStr> {
        std::mem::take(&mut self.texts)
    }

    pub fn next_text(&mut self) -> Option<LitStr> {
        (!self.texts.is_empty()).then(|| self.texts.remove(0))
    }

    pub fn first_text(&mut self, usage: &str) -> LitStr {
        self.next_text().unwrap_or_else(|| {
            if !self.garbled {
                self.errors.add(self.span, "a string is missing", format!("write `{usage}`"));
            }
            // A stand-in that no later check finds fault with.
            LitStr::new("missing", self.span)
        })
    }

    /// Every key that is left, for attributes whose keys are names of the author's own.
    pub fn rest(&mut self) -> Vec<(Ident, Value)> {
        std::mem::take(&mut self.keys)
    }

    fn take<T>(
        &mut self,
        name: &'static str,
        shape: &str,
        convert: impl FnOnce(Span, Value) -> Option<T>,
    ) -> Option<T> {
        self.known.push(name);
        let at = self.keys.iter().position(|(key, _)| key == name)?;
        let (key, value) = self.keys.remove(at);
        let converted = convert(key.span(), value);
        if converted.is_none() {
            let problem = format!("`{name}` has the wrong kind of value");
            self.errors.add(key.span(), problem, format!("write `{name}{shape}`"));
        }
        converted
    }

    /// Reports `name` as missing, unless it is there. Call it before taking the key.
    pub fn require(&mut self, name: &str, example: &str) {
        if !self.garbled && !self.keys.iter().any(|(key, _)| key == name) {
            let hint = format!("add `{name} = {example}`; it has no default");
            self.errors.add(self.span, format!("`{name}` is missing"), hint);
        }
    }

    pub fn switch(&mut self, name: &'static str) -> Option<Span> {
        self.take(name, "", |span, value| matches!(value, Value::None).then_some(span))
    }

    /// Those of `names` that are present.
    pub fn switches(&mut self, names: &[&'static str]) -> Vec<Ident> {
        names.iter().filter_map(|name| Some(Ident::new(name, self.switch(name)?))).collect()
    }

    pub fn boolean(&mut self, name: &'static str) -> Option<(bool, Span)> {
        self.take(name, " = false", |span, value| match value {
            Value::Literal(Lit::Bool(flag)) => Some((flag.value, span)),
            _ => None,
        })
    }

    pub fn literal(&mut self, name: &'static str) -> Option<LitStr> {
        self.take(name, " = \"…\"", |_, value| match value {
            Value::Literal(Lit::Str(text)) => Some(text),
            _ => None,
        })
    }

    pub fn text(&mut self, name: &'static str) -> Option<String> {
        self.literal(name).map(|text| text.value())
    }

    /// A string of words with spaces between them.
    pub fn words(&mut self, name: &'static str) -> Vec<String> {
        split(&self.text(name).unwrap_or_default())
    }

    pub fn type_name(&mut self, name: &'static str) -> Option<Ident> {
        self.take(name, " = Name", |_, value| match value {
            Value::Word(word) => Some(word),
            _ => None,
        })
    }

    pub fn one_of(&mut self, name: &'static str, allowed: &[&str]) -> Option<Ident> {
        let word = self.take(name, &format!(" = {}", allowed[0]), |_, value| match value {
            Value::Word(word) => Some(word),
            _ => None,
        })?;
        self.allow(name, &word, allowed).then_some(word)
    }

    pub fn some_of(&mut self, name: &'static str, noun: &str, allowed: &[&str]) -> Vec<Ident> {
        let words = self.take(name, &format!("({})", allowed[0]), |_, value| match value {
            Value::List(words) if !words.is_empty() => Some(words),
            _ => None,
        });
        words.into_iter().flatten().filter(|word| self.allow(noun, word, allowed)).collect()
    }

    fn allow(&mut self, noun: &str, word: &Ident, allowed: &[&str]) -> bool {
        let text = word.to_string();
        let known = allowed.contains(&text.as_str());
        if !known {
            self.errors.add(word.span(), format!("unknown {noun} `{text}`"), choose(&text, allowed));
        }
        known
    }
}

pub fn split(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}
