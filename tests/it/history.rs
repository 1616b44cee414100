use serde_json::{Value, json};

use crate::support::{Scratch, column, text};

fn history(scratch: &Scratch) -> Value {
    scratch.run(&["history", "--json"]).json()["entries"].take()
}

fn restore(scratch: &Scratch, wanted: &str) {
    let entries = history(scratch);
    let entry = entries
        .as_array()
        .unwrap()
        .iter()
        .find(|item| text(&item["text"]).contains(wanted))
        .unwrap();
    scratch.run(&["restore", &entry["id"].to_string()]).ok();
}

#[test]
fn what_a_stale_editor_buffer_wrote_over_comes_back() {
    let scratch = Scratch::new();
    scratch.call("notepad_write_manual", json!({"content": "before"}));
    let buffer = scratch.read("notepad.md");
    let lost = scratch.call("notepad_write_manual", json!({"content": "the agent's"}));
    assert_eq!(history(&scratch), json!([]));
    scratch.write("notepad.md", buffer + "typed meanwhile\n");

    assert_eq!(column(&history(&scratch), "id"), [lost["id"].clone()]);
    assert!(
        scratch
            .run(&["history"])
            .ok()
            .contains("missing    manual       the agent's")
    );
    restore(&scratch, "the agent's");
    assert!(
        ["before", "typed meanwhile", "the agent's"]
            .iter()
            .all(|part| scratch.read("notepad.md").contains(part))
    );
    assert_eq!(history(&scratch), json!([]));
    assert_eq!(scratch.run(&["restore", &lost["id"].to_string()]).code, 1);
}

#[test]
fn a_replaced_document_a_cleared_state_and_an_old_priority_come_back() {
    let scratch = Scratch::new();
    scratch.write(
        "project-memory.json",
        r#"{"build": "make", "notes": ["typed"]}"#,
    );
    scratch.call(
        "project_memory_write",
        json!({"memory": {"structure": "flat", "notes": []}}),
    );
    scratch.call("state_write", json!({"mode": "ralph", "iteration": 4}));
    scratch.call("state_clear", json!({"mode": "ralph"}));
    scratch.call("notepad_write_priority", json!({"content": "one"}));
    scratch.call("notepad_write_priority", json!({"content": "two"}));
    for wanted in ["make", "typed", "iteration", "one"] {
        restore(&scratch, wanted);
    }

    let memory = scratch.call("project_memory_read", json!({}))["memory"].take();
    assert_eq!(
        [
            &memory["build"],
            &memory["structure"],
            &memory["notes"][0]["content"]
        ],
        ["make", "flat", "typed"]
    );
    assert_eq!(
        scratch.call("state_read", json!({"mode": "ralph"}))["state"],
        json!({"iteration": 4})
    );
    assert!(
        scratch.read("notepad.md").contains("one") && scratch.read("notepad.md").contains("two")
    );
}

#[test]
fn expired_working_memory_comes_back_where_it_will_stay() {
    let scratch = Scratch::new();
    scratch.write("notepad.md", "## Working\n### 2020-01-01\nancient\n");
    scratch.call("notepad_prune", json!({}));
    restore(&scratch, "ancient");
    assert!(
        text(&scratch.call("notepad_read", json!({"section": "manual"}))["content"])
            .contains("ancient")
    );
    assert_eq!(history(&scratch), json!([]));
}

#[test]
fn a_section_that_a_tool_replaced_is_listed_once_and_alone() {
    let scratch = Scratch::new();
    scratch.call(
        "project_memory_write",
        json!({"memory": {"build": "make", "structure": "flat"}}),
    );
    scratch.call(
        "project_memory_write",
        json!({"memory": {"build": "just"}, "merge": true}),
    );
    assert_eq!(column(&history(&scratch), "text"), [r#"{"build":"make"}"#]);
}

#[test]
fn a_stale_save_of_a_memory_a_journal_or_a_task_can_be_undone() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let memory = server.ok("remember", json!({"text": "The port is 80"}));
    let journal = server.ok("observe", json!({"observation": "First"}));
    let task = server.ok(
        "execute_atlas_task",
        json!({"task_id": "t", "description": "Tune"}),
    );
    let run = &task["next"]["runId"];
    let places = [&memory, &journal, &task].map(|reply| scratch.root.join(text(&reply["file"])));
    let buffers = places.each_ref().map(|place| std::fs::read(place).unwrap());
    server.ok(
        "update_memory",
        json!({"id": memory["id"], "text": "The port is 8080"}),
    );
    server.ok("observe", json!({"observation": "A walrus"}));
    let analysis = json!({"complexity": "simple", "requirements": ["Fast"]});
    for result in [analysis, json!({"subtasks": ["Add an index"]})] {
        server.ok("submit_step", json!({"run_id": run, "result": result}));
    }
    assert_eq!(column(&history(&scratch), "text"), ["The port is 80"]);

    for (place, buffer) in places.iter().zip(buffers) {
        std::fs::write(place, buffer).unwrap();
    }
    assert_eq!(
        column(&history(&scratch), "text"),
        ["Tune", "A walrus", "The port is 8080"]
    );
    for wanted in ["Tune", "walrus", "8080"] {
        restore(&scratch, wanted);
    }
    let found = |query| scratch.run(&["search", query]).ok();
    assert!(found("walrus").contains("A walrus") && found("port").contains("8080"));
    assert!(
        std::fs::read_to_string(&places[2])
            .unwrap()
            .contains("Add an index")
    );

    // As a switch of branch would.
    for folder in ["journal", "memories"] {
        std::fs::remove_dir_all(scratch.place(folder)).unwrap();
    }
    assert!(!scratch.run(&["history"]).ok().contains("missing"));
}

#[test]
fn a_purge_names_the_other_entries_whose_history_it_took() {
    let scratch = Scratch::new();
    let forgotten = ["same", "same", "other"].map(|content| {
        let id = scratch.call("notepad_write_manual", json!({"content": content}))["id"].take();
        scratch.call("forget_memory", json!({"id": id}));
        id
    });
    let purge = |id| scratch.call("forget_memory", json!({"id": id, "purge": true}));
    let expected = format!("erased too: {}.", forgotten[1]);
    assert!(text(&purge(&forgotten[0])["warnings"][0]).ends_with(&expected));
    assert_eq!(column(&history(&scratch), "text"), ["other"]);
    assert!(!purge(&forgotten[2]).to_string().contains("erased too"));
}

#[test]
fn a_line_past_the_limit_is_refused_by_its_number_and_stops_no_write() {
    let scratch = Scratch::new();
    let first = scratch.call("notepad_write_manual", json!({"content": "first"}));
    let place = scratch.place("local/history.jsonl");
    let file = std::fs::File::options().write(true).open(place).unwrap();
    file.set_len(65 << 20).unwrap();

    let id = first["id"].to_string();
    for args in [&["history"][..], &["forget", &id, "--purge"]] {
        let ran = scratch.run(args);
        let expected = "history.jsonl:2: a line of history may have at most 64 MiB";
        assert!(ran.code == 1 && ran.stderr.contains(expected), "{ran:?}");
    }
    scratch.call("notepad_write_manual", json!({"content": "second"}));
}
