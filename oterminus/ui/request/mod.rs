//! A request's way from its words to its record.

mod binding;
pub mod conversation;
mod failure;
mod gloss;
pub mod session;
mod terminal;
