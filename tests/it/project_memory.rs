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

#[test]
fn a_list_is_read_and_added_to_under_any_spelling_of_its_key() {
    for key in [
        "Directives",
        "DIRECTIVES",
        "user_directives",
        "User Directives",
    ] {
        let scratch = Scratch::new();
        let memory = json!({key: ["Never force-push"]});
        scratch.write("project-memory.json", memory.to_string());
        let briefing = scratch.run(&["brief"]).ok();
        assert!(
            briefing.contains("## Directives\n- Never force-push"),
            "{briefing}"
        );

        let mut server = scratch.serve();
        server.ok(
            "project_memory_add_directive",
            json!({"directive": "Be brief"}),
        );
        let more = json!({"memory": {"directives": ["Sign commits"]}, "merge": true});
        server.ok("project_memory_write", more);
        server.ok("project_memory_write", json!({"memory": {}}));
        let stored: serde_json::Value =
            serde_json::from_str(&scratch.read("project-memory.json")).unwrap();
        assert_eq!(stored.as_object().unwrap().len(), 1, "{stored}");
        assert_eq!(stored[key].as_array().unwrap().len(), 3, "{stored}");
    }
}

const SECTIONS: &str = r#"{
  "$schema": "schema.json",
  "notes": [
    {"id": 1, "content": "Tests need Docker"}
  ],
  "deploy": {"hosts": ["walrus", "otter"], "empty": []},
  "Tech Stack": ["Rust"],
  "build": {"test": "cargo nextest run"}
}"#;

#[test]
fn every_section_is_briefed_and_found() {
    let scratch = Scratch::new();
    scratch.write("project-memory.json", SECTIONS);
    let lines =
        "- build.test: cargo nextest run\n- Tech Stack: Rust\n- deploy.hosts: walrus, otter\n";
    let briefing = scratch.run(&["brief", "deploy to walrus"]).ok();
    assert!(briefing.contains(lines), "{briefing}");
    assert_eq!(briefing.matches("otter").count(), 1, "{briefing}");

    let mut server = scratch.serve();
    let stack = server.ok("project_memory_read", json!({"section": "techStack"}));
    assert_eq!(stack["memory"], json!(["Rust"]));
    server.ok(
        "project_memory_add_note",
        json!({"category": "a", "content": "b"}),
    );
    let found = server.ok("search_memory", json!({"query": "nextest"}));
    let hit = &found["results"][0];
    assert_eq!(hit["text"], "build.test: cargo nextest run");
    assert_eq!((&hit["kind"], &hit["line"]), (&json!("section"), &json!(9)));

    let change = json!({"memory": {"build": {"test": "make"}}, "merge": true});
    server.ok("project_memory_write", change);
    let found = server.ok("search_memory", json!({"query": "nextest"}));
    assert_eq!(found["results"], json!([]));
}

#[test]
fn a_section_is_listed_only_when_asked_for_and_is_not_edited_as_an_entry() {
    let scratch = Scratch::new();
    scratch.write("project-memory.json", SECTIONS);
    for command in ["list", "export"] {
        assert!(!scratch.run(&[command]).ok().contains("walrus"));
    }
    assert!(
        scratch
            .run(&["list", "-k", "section"])
            .ok()
            .contains("walrus")
    );

    let mut server = scratch.serve();
    let newest = server.ok("search_memory", json!({"query": ""}));
    assert_eq!(column(&newest["results"], "kind"), ["note"]);
    let found = server.ok("search_memory", json!({"query": "walrus"}));
    let id = &found["results"][0]["id"];
    let whole = server.ok("search_memory", json!({"ids": [id]}));
    assert_eq!(whole["results"][0]["text"], "deploy.hosts: walrus, otter");
    assert!(
        scratch
            .run(&["show", &id.to_string()])
            .ok()
            .contains("walrus")
    );
    for (tool, arguments) in [
        ("update_memory", json!({"id": id, "text": "x"})),
        ("forget_memory", json!({"id": id})),
        ("forget_memory", json!({"id": id, "purge": true})),
    ] {
        let error = server.fails("INVALID_PARAMS", tool, arguments);
        assert!(text(&error["message"]).contains("project_memory_write"));
    }
    assert_eq!(scratch.read("project-memory.json"), SECTIONS);
}
