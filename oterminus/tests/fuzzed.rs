//! Inputs that the fuzzers in `oterminus/fuzz` found, each with its right outcome.

mod support;

use pretty_assertions::assert_eq;
use serde_json::json;
use support::World;

#[test]
fn an_operand_never_becomes_the_optional_value_of_a_flag() {
    let world = World::new();
    assert_eq!(world.plan("lsof :4 -i")["stages"], json!([["lsof", "-i", "--", ":4"]]));
    assert_eq!(world.plan("lsof notes -i:4")["stages"], json!([["lsof", "-i:4", "notes"]]));
}
