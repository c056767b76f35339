mod packs;
mod registry;
fn main() {}
