use serde_json::{Value, json};

use crate::support::{Client, Scratch, column, text, traces_of};

fn found(server: &mut Client, query: &str, include_inactive: bool) -> Value {
    server.ok(
        "search_memory",
        json!({"query": query, "include_inactive": include_inactive}),
    )["results"]
        .take()
}

#[test]
fn a_new_answer_to_a_topic_replaces_the_old_without_touching_its_file() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let old = server.ok(
        "remember",
        json!({"text": "The database is MySQL", "topic": "DB engine"}),
    );
    let file = scratch.root.join(text(&old["file"]));
    let before = std::fs::read_to_string(&file).unwrap();
    assert!(before.starts_with(&format!("---\nid: {}\nstatus: active\n", old["id"])));
    let new = server.ok(
        "remember",
        json!({"text": "The database is Postgres", "topic": "db-engine"}),
    );
    assert_eq!(
        (&new["replaced"], &new["similar"]),
        (&json!([old["id"]]), &json!([]))
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);
    assert_eq!(
        column(&found(&mut server, "database", false), "id"),
        [new["id"].clone()]
    );
    assert_eq!(
        column(&found(&mut server, "MySQL", true), "status"),
        ["superseded"]
    );
    server.fails(
        "INVALID_PARAMS",
        "update_memory",
        json!({"id": old["id"], "status": "active"}),
    );
    server.fails(
        "NOT_FOUND",
        "remember",
        json!({"text": "x", "replaces": [1]}),
    );

    server.ok("forget_memory", json!({"id": new["id"], "purge": true}));
    assert_eq!(found(&mut server, "database", false), json!([]));
}

#[test]
fn a_retracted_claim_warns_whoever_learns_it_again() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.ok(
        "remember",
        json!({"text": "The cache is cleared by the deploy script"}),
    );
    let wrong = server.ok(
        "remember",
        json!({"text": "Flaky tests are caused by the cache"}),
    );
    assert_eq!(wrong["similar"], json!([]));
    server.ok(
        "forget_memory",
        json!({"id": wrong["id"], "reason": "It was the clock"}),
    );
    assert_eq!(found(&mut server, "flaky", false), json!([]));
    let again = server.ok(
        "remember",
        json!({"text": "The cache causes the flaky test"}),
    );
    let expected = json!({"id": wrong["id"], "text": "Flaky tests are caused by the cache", "status": "retracted", "reason": "It was the clock"});
    assert_eq!(again["similar"], json!([expected]));
}

#[test]
fn a_user_memory_serves_every_project_and_stays_out_of_this_one() {
    let scratch = Scratch::new();
    let memory = scratch.call(
        "remember",
        json!({"text": "I prefer tabs", "scope": "user"}),
    );
    assert!(text(&memory["file"]).starts_with("~/.agi-mcp/memories/i-prefer-tabs-"));
    assert!(!scratch.place("").exists());
    let other = scratch.beside("other");
    std::fs::create_dir(&other.root).unwrap();
    let mut server = other.serve();
    server.ok(
        "update_memory",
        json!({"id": memory["id"], "text": "I prefer spaces"}),
    );
    assert_eq!(
        column(&found(&mut server, "prefer", false), "text"),
        ["I prefer spaces"]
    );
}

fn typed_by_hand(scratch: &Scratch) {
    scratch.write(
        "notepad.md",
        "## Priority\nword priority\n## Working\nword working\n## MANUAL\nword manual\n",
    );
    scratch.write(
        "project-memory.json",
        r#"{"notes": ["word note"], "directives": "word directive"}"#,
    );
    for folder in ["memories", "goals", "tasks"] {
        scratch.write(&format!("{folder}/typed.md"), format!("word {folder}"));
    }
    let kinds = [
        "observation",
        "thought",
        "command",
        "hypothesis",
        "assessment",
    ];
    scratch.write(
        "journal/typed.md",
        kinds
            .map(|kind| format!("### {kind}\nword {kind}\n\n"))
            .concat(),
    );
}

fn all_typed(server: &mut Client, query: &str) -> Vec<Value> {
    column(
        &server.ok("search_memory", json!({"query": query, "limit": 50}))["results"],
        "id",
    )
}

#[test]
fn each_kind_of_hand_typed_entry_can_be_updated_forgotten_and_restored() {
    let scratch = Scratch::new();
    typed_by_hand(&scratch);
    let mut server = scratch.serve();
    let ids = all_typed(&mut server, "word");
    assert_eq!(ids.len(), 13);
    for id in &ids {
        server.ok(
            "update_memory",
            json!({"id": id, "text": format!("changed {id}")}),
        );
    }
    assert!(all_typed(&mut server, "word").is_empty());
    for id in &ids {
        assert!(all_typed(&mut server, "changed").contains(id));
        server.ok("forget_memory", json!({"id": id}));
    }
    assert!(all_typed(&mut server, "changed").is_empty());
    for id in &ids {
        scratch.run(&["restore", &id.to_string()]).ok();
    }
    assert_eq!(all_typed(&mut server, "changed").len(), 13);
}

#[test]
fn a_purge_leaves_no_trace_in_any_file_or_name() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let ids = [
        server.ok("remember", json!({"text": "xyzzy one"}))["id"].take(),
        server.ok("notepad_write_manual", json!({"content": "xyzzy two"}))["id"].take(),
        server.ok("observe", json!({"observation": "xyzzy three"}))["observationId"].take(),
        server.ok("process_goal_with_gotcha", json!({"goal": "xyzzy four"}))["result"]["goalId"]
            .take(),
    ];
    server.ok(
        "update_memory",
        json!({"id": ids[0], "text": "xyzzy again"}),
    );
    server.ok("forget_memory", json!({"id": ids[1]}));
    // Each purge follows a search, which puts what is left into the cache again.
    for id in ids {
        found(&mut server, "xyzzy", true);
        assert!(!traces_of("xyzzy", &scratch.cache).is_empty());
        let purged = server.ok("forget_memory", json!({"id": id, "purge": true}));
        assert!(purged["warnings"].to_string().contains("git"));
    }
    assert_no_trace(&scratch);
    assert_eq!(found(&mut server, "xyzzy", true), json!([]));
    assert_no_trace(&scratch);
}

#[test]
fn a_purge_by_a_command_leaves_no_trace_though_a_server_has_the_index_open() {
    for scope in ["project", "user"] {
        let scratch = Scratch::new();
        let mut server = scratch.serve();
        server.ok("remember", json!({"text": "A bystander", "scope": scope}));
        let id = server.ok("remember", json!({"text": "xyzzy", "scope": scope}))["id"].take();
        assert_eq!(found(&mut server, "xyzzy", true)[0]["id"], id);
        assert!(!traces_of("xyzzy", &scratch.cache).is_empty());

        scratch.run(&["forget", "--purge", &id.to_string()]).ok();
        assert_no_trace(&scratch);
        let hits = found(&mut server, "xyzzy bystander", true);
        assert_eq!(column(&hits, "text"), ["A bystander"]);
        assert!(server.finish().success());
        assert_no_trace(&scratch);
    }
}

/// Looks for the word without its last letter, which stemming changes.
#[track_caller]
fn assert_no_trace(scratch: &Scratch) {
    for folder in [&scratch.home, &scratch.cache] {
        assert_eq!(traces_of("xyzz", folder), [""; 0]);
    }
}

#[test]
fn a_copied_file_stays_readable_and_a_write_to_its_id_names_both() {
    let scratch = Scratch::new();
    let memory = scratch.call("remember", json!({"text": "original"}));
    std::fs::copy(
        scratch.root.join(text(&memory["file"])),
        scratch.place("memories/copy.md"),
    )
    .unwrap();
    let mut server = scratch.serve();
    assert_eq!(
        column(&found(&mut server, "original", false), "id").len(),
        2
    );
    let error = server.fails("FILE_INVALID", "forget_memory", json!({"id": memory["id"]}));
    assert!(
        ["copy.md", text(&memory["file"])]
            .iter()
            .all(|file| text(&error["message"]).contains(file))
    );
}

#[test]
fn an_update_must_suit_the_entrys_kind() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let directive =
        server.ok("project_memory_add_directive", json!({"directive": "x"}))["id"].take();
    let priority = server.ok("notepad_write_priority", json!({"content": "x"}))["id"].take();
    server.ok(
        "update_memory",
        json!({"id": directive, "priority": "high", "tags": "a, b", "files": ["./src/a.rs:3"]}),
    );
    assert!(
        scratch
            .read("project-memory.json")
            .contains(r#""priority": "high", "tags": ["a", "b"], "files": ["src/a.rs:3"]"#)
    );
    server.fails("INVALID_PARAMS", "update_memory", json!({"id": directive}));
    server.fails(
        "INVALID_PARAMS",
        "update_memory",
        json!({"id": directive, "status": "completed"}),
    );
    server.fails(
        "INVALID_PARAMS",
        "update_memory",
        json!({"id": directive, "files": ["../outside"]}),
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "update_memory",
        json!({"id": priority, "text": "x".repeat(2_001)}),
    );
}
