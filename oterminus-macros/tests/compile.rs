//! Each mistake in a declaration, with the compiler's exact words. After changing a message, run
//! this with `TRYBUILD=overwrite` and read the difference.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

#[test]
fn sound_declarations_compile() {
    trybuild::TestCases::new().pass("tests/ui/sound*.rs");
}
