#![no_main]

use oterminus_fuzz::{checks, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::reply(), |input: &[u8]| checks::reply(input));
