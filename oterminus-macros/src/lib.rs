//! The derives that OTerminus's packs use. `oterminus-spec` does the work, so that the build
//! script can read the same declarations. The manual's "Adding a command family" lists every key.

use proc_macro::TokenStream;

/// Turns a struct, or an enum of forms, into a static spec, a typed parser and a renderer.
#[proc_macro_derive(
    Command,
    attributes(
        command,
        form,
        flag,
        operand,
        term,
        passthrough,
        phrase,
        cue,
        words,
        role,
        operation,
        shorthand,
        example,
        says,
        refuses,
        note
    )
)]
pub fn command(item: TokenStream) -> TokenStream {
    oterminus_spec::derive_command(item.into()).into()
}

/// Declares a capability: a workflow that commands belong to.
#[proc_macro_derive(Capability, attributes(capability))]
pub fn capability(item: TokenStream) -> TokenStream {
    oterminus_spec::derive_capability(item.into()).into()
}

/// Declares a pack: what a person can switch off as a whole.
#[proc_macro_derive(Pack, attributes(pack))]
pub fn pack(item: TokenStream) -> TokenStream {
    oterminus_spec::derive_pack(item.into()).into()
}

/// Compiles patterns of the planner's general grammar. The notation is that of `#[phrase]`.
#[doc(hidden)]
#[proc_macro]
pub fn pattern(text: TokenStream) -> TokenStream {
    oterminus_spec::compile_pattern(text.into()).into()
}
