#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| agi_mcp::fuzzing::document(input));
