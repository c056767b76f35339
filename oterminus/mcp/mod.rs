//! The front end for agents: a server of the Model Context Protocol on stdin and stdout.
//!
//! Only `server` and `stdio` are asynchronous. Each call is worked out on a thread of its own, by
//! the same validator, runner and journal as a person's request.

mod capture;
mod pages;
mod reply;
mod roots;
mod shelf;
mod tools;

mod plans;
mod undoing;
mod visit;

mod desk;

mod server;
mod stdio;

pub use desk::Desk;
pub use pages::Pages;
pub use stdio::serve;
