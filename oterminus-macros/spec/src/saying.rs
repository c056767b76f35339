//! The notation of `#[says]`: the sentence that leads a question's preview.
//!
//! `{field}` stands for its values, with "and" between them, or "or" after `{field:or}`. `{field?}` and
//! `{field=value}` only test it. Of the alternatives in `[one|other]`, the first whose fields are all
//! set is said, if any.

use std::iter::Peekable;
use std::str::Chars;

use proc_macro2::Span;
use syn::LitStr;

use crate::errors::Errors;

pub struct Saying {
    pub span: Span,
    pub pieces: Vec<Piece>,
    /// What to say if there is no output.
    pub empty: Option<String>,
}

pub enum Piece {
    Text(String),
    Field { name: String, telling: Telling },
    Choice(Vec<Vec<Piece>>),
}

/// Each is a variant of the program's `Telling`.
pub enum Telling {
    All,
    Any,
    IsSet,
    Is(String),
}

pub fn parse(text: &LitStr, empty: Option<String>, errors: &mut Errors) -> Saying {
    let value = text.value();
    let mut chars = value.chars().peekable();
    let pieces = sequence(&mut chars).filter(|_| chars.next().is_none());
    if pieces.is_none() {
        errors.add(text.span(), "the brackets of this sentence do not pair", "close each `[` and `{`");
    }
    Saying { span: text.span(), pieces: pieces.unwrap_or_default(), empty }
}

/// Reads up to the end of an alternative. `None` if a bracket is left open.
fn sequence(chars: &mut Peekable<Chars>) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some(next) = chars.next_if(|c| !"|]}".contains(*c)) {
        match (next, pieces.last_mut()) {
            ('[', _) => pieces.push(choice(chars)?),
            ('{', _) => pieces.push(field(chars)?),
            (_, Some(Piece::Text(text))) => text.push(next),
            _ => pieces.push(Piece::Text(next.into())),
        }
    }
    Some(pieces)
}

fn choice(chars: &mut Peekable<Chars>) -> Option<Piece> {
    let mut alternatives = vec![sequence(chars)?];
    while chars.next_if_eq(&'|').is_some() {
        alternatives.push(sequence(chars)?);
    }
    chars.next_if_eq(&']').map(|_| Piece::Choice(alternatives))
}

fn field(chars: &mut Peekable<Chars>) -> Option<Piece> {
    let inside: String = std::iter::from_fn(|| chars.next_if(|c| *c != '}')).collect();
    chars.next()?;
    let (name, telling) = match &inside {
        it if let Some((name, value)) = it.split_once('=') => (name, Telling::Is(value.into())),
        it if let Some(name) = it.strip_suffix('?') => (name, Telling::IsSet),
        it if let Some(name) = it.strip_suffix(":or") => (name, Telling::Any),
        name => (name.as_str(), Telling::All),
    };
    Some(Piece::Field { name: name.into(), telling })
}

/// The names of the fields that these pieces speak of.
pub fn fields(pieces: &[Piece]) -> Vec<&str> {
    let of = |piece| match piece {
        &Piece::Text(_) => Vec::new(),
        Piece::Field { name, .. } => vec![name.as_str()],
        Piece::Choice(alternatives) => alternatives.iter().flat_map(|pieces| fields(pieces)).collect(),
    };
    pieces.iter().flat_map(of).collect()
}
