#![no_main]

use oterminus_fuzz::{checks, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::flags(), |input: &[u8]| checks::flags(input));
