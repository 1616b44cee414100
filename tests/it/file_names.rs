//! A file of any name is read, or else reported.

use serde_json::json;

use crate::support::{Scratch, column};

#[test]
fn only_an_autosave_among_names_with_a_hash_is_passed_over() {
    let scratch = Scratch::new();
    scratch.write("memories/#123 flaky test.md", "walrus one");
    scratch.write("memories/#ops/deploys.md", "walrus two");
    for temp_file in ["#a.md#", ".#a.md", "a.md~", "#old#/a.md"] {
        scratch.write(&format!("memories/{temp_file}"), "walrus unsaved");
    }
    let mut server = scratch.serve();
    let found = server.ok("search_memory", json!({"query": "walrus"}));
    assert_eq!(column(&found["results"], "id").len(), 2, "{found}");
    let listed = server.request("resources/list", json!({})).to_string();
    assert!(listed.contains("%23123%20flaky") && !listed.contains("a.md"));
    scratch.run(&["check", "--strict"]).ok();
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_reported_until_it_is_renamed() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use crate::support::{eventually, write_file};

    let scratch = Scratch::new();
    scratch.write("memories/plain.md", "a walrus");
    let mut server = scratch.serve();
    let mut search = || server.ok("search_memory", json!({"query": "walrus"}));
    search();
    let place = |name: &[u8]| scratch.place("memories").join(OsStr::from_bytes(name));
    for name in [&b"caf\xE9.md"[..], b"caf\xE8.md", b"\xFC/a.md", b"\xE9.png"] {
        write_file(&place(name), "another walrus");
    }
    eventually("three warnings", || {
        search()["warnings"].as_array().map(Vec::len) == Some(3)
    });
    let report = scratch.run(&["check", "--json"]).json();
    let expected = [r"\xFC", r"caf\xE8.md", r"caf\xE9.md"];
    assert_eq!(
        column(&report["findings"], "path"),
        expected.map(|name| format!(".agi-mcp/memories/{name}"))
    );
    assert!(scratch.run(&["export"]).stderr.contains("not valid UTF-8"));

    for (old, new) in [
        (&b"caf\xE9.md"[..], "a.md"),
        (b"caf\xE8.md", "b.md"),
        (b"\xFC", "c"),
    ] {
        std::fs::rename(place(old), place(new.as_bytes())).unwrap();
    }
    eventually("all four are read", || {
        let found = search();
        found["warnings"].is_null() && column(&found["results"], "id").len() == 4
    });
}
