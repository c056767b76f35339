#![no_main]

use oterminus_fuzz::{checks, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::journal(), |input: &[u8]| checks::journal(input));
