//! `oterminus mcp`, through the real binary. `.ci/mcp` drives it with the official clients too.

mod client;
#[path = "../support/mod.rs"]
mod support;

mod changes;
mod limits;
mod protocol;

use support::World;

/// A project in a home, as most are, with one note.
fn project() -> World {
    let mut world = World::new();
    world.cwd = world.home.join("project");
    world.write("notes.txt", "one colour\ntwo\n");
    world
}

/// Puts a script in the place of a program.
fn with_program(world: World, name: &str, script: &str) -> World {
    let bin = world.home.join("bin");
    let program = world.write(bin.join(name), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    world.with(&[("PATH", &path)])
}
