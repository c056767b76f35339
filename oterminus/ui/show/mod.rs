//! A verdict, for a person or a script to read.

mod difference;
pub mod effects;
pub mod forecast;
pub mod json;
pub mod preview;
