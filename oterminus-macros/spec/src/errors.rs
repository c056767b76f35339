//! Gathers every mistake in a declaration, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Every error says what is wrong and how to mend it.
    pub fn add(&mut self, span: Span, problem: impl Display, hint: impl Display) {
        self.0.push(syn::Error::new(span, format!("{problem}\nhelp: {hint}")));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// The hint for a word that is not among `known`.
pub fn choose<S: AsRef<str>>(word: &str, known: &[S]) -> String {
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let distance = |other: &str| strsim::damerau_levenshtein(word, other);
    match known.iter().min_by_key(|other| distance(other)) {
        Some(near) if distance(near) <= word.len() / 3 => format!("did you mean `{near}`?"),
        Some(only) if known.len() == 1 => format!("use `{only}`, or remove it"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
        None => "remove it".into(),
    }
}
