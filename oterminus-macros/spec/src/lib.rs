//! Reads a declaration, checks it, and renders its tables and its reference pages.
//!
//! This crate serves `oterminus-macros` and OTerminus's build script, which pin its exact
//! version. It has no interface for anyone else.

#![doc(hidden)]

mod check;
mod errors;
mod join;
mod keys;
mod model;
mod pages;
mod pattern;
mod read;
mod saying;
mod tables;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use errors::Errors;
pub use join::Registry;

pub fn derive_command(item: TokenStream) -> TokenStream {
    expand(item, |input, errors| {
        let command = read::command(input, errors);
        check::command(&command, errors);
        // The rules that need a type's constants hold even when others fail, so that one build
        // reports everything.
        let mut tokens = tables::assertions(&command);
        if errors.is_empty() {
            tokens.extend(tables::command(&command));
        }
        tokens
    })
}

pub fn derive_capability(item: TokenStream) -> TokenStream {
    expand(item, |input, errors| tables::capability(&read::capability(input, errors)))
}

pub fn derive_pack(item: TokenStream) -> TokenStream {
    expand(item, |input, errors| tables::pack(&read::pack(input, errors)))
}

pub fn compile_pattern(text: TokenStream) -> TokenStream {
    expand(text, |texts: &pattern::Alternatives, errors| {
        let patterns = texts.0.iter().map(|text| tables::pattern(&pattern::parse(text, errors), None));
        quote::quote!(const { &[#(#patterns),*] as &[crate::registry::Pattern] })
    })
}

fn expand<T: syn::parse::Parse>(
    item: TokenStream,
    emit: impl FnOnce(&T, &mut Errors) -> TokenStream,
) -> TokenStream {
    let mut errors = Errors::default();
    let mut tokens = match syn::parse2(item) {
        Ok(input) => emit(&input, &mut errors),
        Err(error) => error.into_compile_error(),
    };
    tokens.extend(errors.into_tokens());
    tokens
}

/// Whether `input` has `#[derive(.., name, ..)]`.
fn derives(input: &DeriveInput, name: &str) -> bool {
    let mut found = false;
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        // A malformed list is rustc's to report.
        let _ = attribute.parse_nested_meta(|meta| {
            found |= meta.path.is_ident(name);
            Ok(())
        });
    }
    found
}
