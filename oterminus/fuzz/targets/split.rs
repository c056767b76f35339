#![no_main]

use oterminus_fuzz::{checks, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::split(), |input: &[u8]| checks::split(input));
