use serde_json::json;

use crate::support::{Scratch, column, text};

#[test]
fn merging_recurses_and_replacing_keeps_the_lists() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let first = json!({"techStack": ["Rust"], "build": {"test": "cargo test"}, "structure": "src"});
    server.ok("project_memory_write", json!({"memory": first}));
    let more = json!({"techStack": ["Rust", "SQL"], "build": {"lint": "cargo clippy"}});
    server.ok(
        "project_memory_write",
        json!({"memory": more, "merge": true}),
    );
    let build = server.ok("project_memory_read", json!({"section": "build"}));
    assert_eq!(
        build["memory"],
        json!({"test": "cargo test", "lint": "cargo clippy"})
    );
    assert_eq!(
        server.ok("project_memory_read", json!({"section": "TECHSTACK"}))["memory"],
        json!(["Rust", "SQL"])
    );

    server.ok(
        "project_memory_add_note",
        json!({"category": "test", "content": "Needs Docker"}),
    );
    let replaced = server.ok("project_memory_write", json!({"memory": {"build": "make"}}));
    assert_eq!(
        replaced["removedKeys"],
        json!(["techStack", "build.test", "build.lint", "structure"])
    );
    assert!(text(&replaced["message"]).contains("notes"));
    let memory = server.ok("project_memory_read", json!({}))["memory"].take();
    assert_eq!(
        (&memory["build"], &memory["notes"][0]["content"]),
        (&json!("make"), &json!("Needs Docker"))
    );

    server.ok(
        "project_memory_write",
        json!({"memory": {"notes": "another"}, "merge": true}),
    );
    assert_eq!(
        server.ok("project_memory_read", json!({"section": "notes"}))["memory"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    server.ok("project_memory_write", json!({"memory": {"notes": []}}));
    assert_eq!(
        server.ok("project_memory_read", json!({}))["memory"],
        json!({"notes": []})
    );
}

#[test]
fn a_repeat_adds_nothing_and_nothing_is_evicted() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let note = |n| json!({"category": "env", "content": format!("note {n}")});
    let ids: Vec<_> = (0..30)
        .map(|n| server.ok("project_memory_add_note", note(n))["id"].take())
        .collect();
    let repeat = server.ok("project_memory_add_note", note(3));
    assert!(repeat["id"] == ids[3] && text(&repeat["message"]).contains("already"));
    assert_eq!(
        column(
            &server.ok("project_memory_read", json!({"section": "notes"}))["memory"],
            "id"
        ),
        ids
    );
    assert_eq!(scratch.read("project-memory.json").lines().count(), 34);

    for priority in [json!(null), json!("HIGH"), json!(null)] {
        server.ok(
            "project_memory_add_directive",
            json!({"directive": "No force pushes", "priority": priority}),
        );
    }
    let directives = server.ok("project_memory_read", json!({"section": "directives"}));
    assert_eq!(column(&directives["memory"], "priority"), ["high"]);
}

#[test]
fn a_long_document_comes_in_pages_of_its_own_shape() {
    let scratch = Scratch::new();
    let notes: Vec<_> = (0..900)
        .map(|n| json!({"content": format!("{n} {}", "x".repeat(100))}))
        .collect();
    scratch.write(
        "project-memory.json",
        json!({"customNotes": notes, "build": "make"}).to_string(),
    );
    let mut server = scratch.serve();
    let mut page = server.ok("project_memory_read", json!({}));
    assert_eq!(
        (&page["memory"]["build"], &page["truncated"]),
        (&json!("make"), &json!(true))
    );
    let mut read = Vec::new();
    loop {
        assert!(page.to_string().len() <= 40_000);
        read.splice(..0, page["memory"]["notes"].as_array().unwrap().clone());
        let Some(cursor) = page.get("nextCursor") else {
            break;
        };
        page = server.ok("project_memory_read", json!({"cursor": cursor}));
    }
    assert_eq!(read, notes);
}

#[test]
fn removed_keys_names_nested_ones() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let old = json!({"build": {"test": "a", "lint": "b", "ci": {"os": "c", "job": "d"}}});
    let new = json!({"build": {"test": "e", "ci": {"os": "c"}}});
    let removed = json!(["build.lint", "build.ci.job"]);
    server.ok("project_memory_write", json!({"memory": old}));
    let reply = server.ok("project_memory_write", json!({"memory": new}));
    assert_eq!(reply["removedKeys"], removed);

    let flat = json!({"memory": {"build": {"ci": "none"}}, "merge": true});
    let reply = server.ok("project_memory_write", flat);
    assert_eq!(reply["removedKeys"], json!(["build.ci.os"]));

    server.ok("state_write", json!({"mode": "ralph", "state": old}));
    let reply = server.ok("state_write", json!({"mode": "ralph", "state": new}));
    assert_eq!(reply["removedKeys"], removed);
}
