//! A store as format 1 wrote it, with every kind of file. It must open whole in every later
//! release, so never change the fixture: a new format gets one of its own.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Scratch, column, files_below, text, write_file};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const INSTANCE: &str = "521542856952";

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        write_file(to, fs::read(from).unwrap());
        return;
    }
    for (path, content) in files_below(from) {
        write_file(&to.join(path.strip_prefix(from).unwrap()), content);
    }
}

fn frozen() -> Scratch {
    let scratch = Scratch::new();
    let fixture = Path::new(FIXTURE);
    copy(&fixture.join("store"), &scratch.place(""));
    copy(&fixture.join("user"), &scratch.home.join(".agi-mcp"));
    copy(&fixture.join("db.txt"), &scratch.root.join("src/db.txt"));
    scratch
}

fn parsed(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn every_entry_reads_as_it_did_and_nothing_is_amiss() {
    let scratch = frozen();
    let entries = parsed(&scratch.run(&["export"]).ok());
    assert_eq!(
        entries,
        parsed(&fs::read_to_string(format!("{FIXTURE}/entries.jsonl")).unwrap())
    );
    assert_eq!(
        entries
            .iter()
            .map(|entry| text(&entry["kind"]))
            .collect::<BTreeSet<_>>()
            .len(),
        13
    );
    scratch.run(&["check", "--strict"]).ok();
    write_file(&scratch.root.join("src/db.txt"), "pool = 11\n");
    assert_eq!(scratch.run(&["check", "--strict"]).code, 1);
}

#[test]
fn states_history_runs_and_graphs_go_on_where_they_were() {
    let scratch = frozen();
    assert!(
        column(
            &scratch.run(&["history", "--json"]).json()["entries"],
            "text"
        )
        .contains(&json!("An old priority"))
    );
    let mut server = scratch.serve();
    assert_eq!(
        column(&server.ok("state_list_active", json!({}))["modes"], "mode"),
        ["review", "ralph"]
    );
    assert_eq!(
        server.ok("project_memory_read", json!({"section": "build"}))["memory"]["test"],
        "make check"
    );
    assert_eq!(
        column(
            &server.ok("search_memory", json!({"query": "tabs"}))["results"],
            "text"
        ),
        ["I prefer tabs"]
    );

    let task = server.ok("execute_atlas_task", json!({"task_id": "perf"}));
    assert_eq!(
        (&task["next"]["step"], &task["result"]["breakdown"]),
        (&json!("Learn"), &json!(["Add an index"]))
    );
    assert_eq!(
        server.ok("resume_subagent", json!({"subagent_id": INSTANCE}))["result"]["content"],
        "It is small"
    );
    let own = server.ok(
        "get_memory",
        json!({"layer": "observations", "instance_id": INSTANCE}),
    );
    assert_eq!(
        column(&own["entries"], "observation"),
        ["Seen by the scribe"]
    );
    let graph = server.ok(
        "asr_got_query",
        json!({"query": "And now?", "session_id": "checkout"}),
    );
    assert!(text(&graph["answer"]).contains("The gateway is slow [given hypothesis H1]: 0.30"));
}

/// The same format, with the optional fields for triggers, guards, symbols and private memory.
#[test]
fn a_store_with_triggers_and_guards_reads_as_it_did() {
    let scratch = Scratch::new();
    let fixture = Path::new(FIXTURE).with_file_name("format-1-guards");
    let user_folder = scratch.home.join(".agi-mcp");
    // The private folder's name follows from the project's path.
    let probe = scratch
        .run(&["remember", "--private", "--json", "A probe"])
        .json();
    let probe = scratch
        .home
        .join(text(&probe["file"]).trim_start_matches("~/"));
    fs::remove_file(&probe).unwrap();
    copy(&fixture.join("private/memories"), probe.parent().unwrap());
    copy(&fixture.join("store"), &scratch.place(""));
    copy(&fixture.join("user"), &user_folder);
    let code = fs::read_to_string(fixture.join("db.txt")).unwrap();
    write_file(&scratch.root.join("src/db.py"), &code);

    let exports = [
        &["export"][..],
        &["export", "--private"],
        &["export", "--user"],
    ];
    let entries: String = exports.iter().map(|args| scratch.run(args).ok()).collect();
    assert_eq!(
        parsed(&entries),
        parsed(&fs::read_to_string(fixture.join("entries.jsonl")).unwrap())
    );
    scratch.run(&["check", "--strict"]).ok();
    let force = scratch
        .run(&["why", "--json", "--command", "git push --force"])
        .json();
    assert_eq!(force["results"][0]["guard"], "always");

    let stale_after = |code: String| {
        write_file(&scratch.root.join("src/db.py"), code);
        scratch.run(&["list", "--stale", "--json"]).json()["total"].take()
    };
    assert_eq!(stale_after(code.replace('8', "8  # at most")), 0);
    assert_eq!(stale_after(code.replace("30", "60")), 2);
}
