//! Reads tar, zip and 7z archives, and checks their members before any is extracted.

mod container;
mod index;
mod member;
mod sevenz;
mod tar;
mod zip;

pub use container::{Container, each_member};
pub use index::Index;
pub use member::{Body, Extractor, Fault, Member};
