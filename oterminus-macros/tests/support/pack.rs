// What surrounds a declaration in the program: the real registry, a pack and a capability.

#[allow(warnings)]
#[path = "../../../oterminus/registry/mod.rs"]
mod registry;

use registry::prelude::*;

#[derive(Pack)]
#[pack(id = "tools")]
pub struct ToolsPack;

/// Commands to test with.
#[derive(Capability)]
#[capability(id = "tools", label = "Tools", pack = ToolsPack)]
pub struct Tools;

fn main() {}
