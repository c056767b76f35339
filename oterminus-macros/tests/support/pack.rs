// What surrounds a declaration in the program: the real registry, a pack and a capability.

#[allow(warnings)]
#[path = "../../../oterminus/agent.rs"]
mod agent;
#[allow(warnings)]
#[path = "../../../oterminus/builtin/mod.rs"]
mod builtin;
#[allow(warnings)]
#[path = "../../../oterminus/disk/mod.rs"]
mod disk;
#[allow(warnings)]
#[path = "../../../oterminus/registry/mod.rs"]
mod registry;
#[allow(warnings)]
#[path = "../../../oterminus/site.rs"]
mod site;
#[allow(warnings)]
#[path = "../../../oterminus/text.rs"]
mod text;
#[allow(warnings)]
#[path = "../../../oterminus/watch.rs"]
mod watch;

/// The real one would bring git and the sandbox with it.
#[allow(warnings)]
mod forecast {
    pub struct Forecast;
    pub struct Foresight;
}

/// The real one would bring every reader and codec with it.
#[allow(warnings)]
mod rows {
    pub struct Rows;

    pub enum Layout {
        Aligned,
        Csv,
    }

    #[derive(Debug, thiserror::Error)]
    pub enum Error {
        #[error(transparent)]
        Write(std::io::Error),
    }

    pub fn print(_: &Rows, _: Layout, _: impl std::io::Write) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }
}

use registry::prelude::*;

#[derive(Pack)]
#[pack(id = "tools")]
pub struct ToolsPack;

/// Commands to test with.
#[derive(Capability)]
#[capability(id = "tools", label = "Tools", pack = ToolsPack)]
pub struct Tools;

fn main() {}
