#![no_main]

use oterminus_fuzz::{checks, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::english(), |input: &[u8]| checks::english(input));
