//! The only door. Nothing runs that did not come out of `validate`, since nothing else can make
//! a `Validated`.

mod agent;
mod alteration;
mod bounds;
mod confinement;
mod door;
mod effects;
mod examine;
mod feasible;
mod foreseen;
mod grants;
mod operands;
mod policy;
mod reason;
mod recheck;
mod stage;
mod step;
mod summary;
mod survey;
mod targets;
mod twins;

pub use agent::open_forms;
pub use bounds::{Bounds, private_paths};
pub use confinement::Confinement;
pub use door::{Confirmation, Refusal, Validated, validate};
pub use grants::grants;
pub use operands::entered_folder;
pub use policy::allows;
pub use reason::Reason;
pub use stage::{Spelled, Stage, line};
pub use step::Step;
pub use summary::{Affected, Effect};
