#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    agi_mcp::fuzzing::read_and_edit("memories/a.md", input);
    agi_mcp::fuzzing::read_and_edit("tasks/a.md", input);
});
