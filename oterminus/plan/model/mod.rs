//! The model planner.

use super::{Context, Plan};

pub trait Model {
    fn plan(&self, request: &str, context: &Context) -> Plan;
}
