//! The machine's processes: listing them, finding them by name or port, and signalling one.

mod ports;
mod signal;
mod table;
mod users;

pub use ports::listeners;
pub use signal::{Delivery, Signal, Stop};
pub use table::{Process, Table};
