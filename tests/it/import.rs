//! `import` and `export`.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Ran, Scratch, column, text, write_file};

const KINDS: [&str; 13] = [
    "memory",
    "priority",
    "working",
    "manual",
    "note",
    "directive",
    "goal",
    "observation",
    "thought",
    "command",
    "hypothesis",
    "assessment",
    "task",
];

pub fn import(scratch: &Scratch, path: &str) -> Value {
    scratch.run(&["import", path, "--json"]).json()
}

pub fn import_lines(scratch: &Scratch, lines: &[Value]) -> Value {
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Ran::of(&mut scratch.command(&["import", "-", "--json"]), &input).json()
}

pub fn export(scratch: &Scratch) -> Vec<Value> {
    let lines = scratch.run(&["export"]).ok();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn exported(scratch: &Scratch, field: &str) -> Vec<Value> {
    column(&export(scratch).into(), field)
}

fn by_id(mut lines: Vec<Value>) -> Vec<Value> {
    lines.sort_by_key(|line| line["id"].as_u64());
    lines
}

pub fn credential() -> String {
    format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6")
}

/// Writes a file of the project, outside its store.
pub fn put(scratch: &Scratch, path: &str, content: &str) {
    write_file(&scratch.root.join(path), content);
}

/// Returns the texts that a search finds, sorted.
pub fn found(scratch: &Scratch, query: &str) -> Vec<String> {
    let reply = scratch.call("search_memory", json!({"query": query}));
    let texts = column(&reply["results"], "text");
    let mut texts: Vec<String> = texts.iter().map(|found| text(found).into()).collect();
    texts.sort();
    texts
}

/// Returns the places in one of a report's lists, with forward slashes.
pub fn places(report: &Value, list: &str) -> Vec<String> {
    let places = column(&report[list], "place");
    places
        .iter()
        .map(|place| text(place).replace('\\', "/"))
        .collect()
}

#[track_caller]
pub fn assert_round_trip(scratch: &Scratch) {
    let lines = export(scratch);
    let copy = Scratch::new();
    assert_eq!(import_lines(&copy, &lines)["skipped"], json!([]));
    assert_eq!(by_id(export(&copy)), by_id(lines.clone()));
    for project in [scratch, &copy] {
        assert_eq!(import_lines(project, &lines)["alreadyThere"], lines.len());
    }
}

#[test]
fn entries_of_one_time_keep_their_order_across_files_and_batches() {
    let scratch = Scratch::new();
    let turn = |number: usize| {
        let time = "2023-05-08T13:56:00Z";
        let source = format!("D1:{number}");
        json!({"kind": "observation", "text": "Yes. ".repeat(20), "time": time, "source": source})
    };
    let lines: Vec<_> = (0..2_300).map(turn).collect();
    assert_eq!(
        import_lines(&scratch, &lines)["added"],
        json!({"observation": 2_300})
    );
    assert!(
        fs::read_dir(scratch.place("journal/2023-05"))
            .unwrap()
            .count()
            > 5
    );
    assert_eq!(
        exported(&scratch, "source"),
        column(&lines.into(), "source")
    );
}

#[test]
fn a_bad_line_costs_only_itself_and_is_reported() {
    let scratch = Scratch::new();
    let lines = [
        json!({"text": "first"}).to_string(),
        "{\"text\": ".into(),
        json!({"text": format!("token {}", credential())}).to_string(),
        json!({"text": "x".repeat(32_001)}).to_string(),
        json!({"kind": "dream", "text": "a"}).to_string(),
        json!({"text": "a", "time": "01/02/2024"}).to_string(),
        json!({"kind": "hypothesis", "text": "a", "confidence": 7}).to_string(),
        json!({"id": 5, "text": "mine"}).to_string(),
        json!({"id": 5, "text": "theirs"}).to_string(),
        json!({"kind": "priority", "text": "p".repeat(2_001)}).to_string(),
    ];
    let bytes = [
        lines.join("\r\n").as_bytes(),
        b"\n{\"text\": \"\xE9\"}\n{\"text\": \"last\"}",
    ]
    .concat();
    write_file(&scratch.root.join("in.jsonl"), bytes);

    let rehearsed = scratch.run(&["import", "in.jsonl", "--json", "--dry-run"]);
    assert!(!scratch.place("").exists());
    let ran = scratch.run(&["import", "in.jsonl", "--json"]);
    assert_eq!((ran.code, ran.json()), (1, rehearsed.json()));
    assert!(
        !ran.stdout.contains(&credential()) && ran.stderr.is_empty(),
        "{ran:?}"
    );
    let skipped = ran.json()["skipped"].as_array().unwrap().clone();
    let reasons = [
        (2, "invalid JSON"),
        (3, "credential"),
        (4, "32000"),
        (5, "`dream`"),
        (6, "certain date"),
        (7, "`confidence`"),
        (9, "id 5 is taken"),
        (10, "2000"),
        (11, "invalid JSON"),
    ];
    assert_eq!(skipped.len(), reasons.len());
    for (line, reason) in reasons {
        let skip = skipped
            .iter()
            .find(|skipped| skipped["place"] == format!("in.jsonl:{line}"))
            .unwrap();
        assert!(text(&skip["reason"]).contains(reason), "{skip}");
    }
    assert_eq!(exported(&scratch, "text"), ["first", "last", "mine"]);
}

#[test]
fn an_entry_never_comes_in_twice() {
    let scratch = Scratch::new();
    scratch.write("goals/ship.md", "---\nid: 1\n---\nShip it");
    let lines = [
        json!({"kind": "goal", "id": 2, "text": "Ship it"}),
        json!({"kind": "thought", "id": 3, "text": "Soon", "goal_id": 2}),
        json!({"kind": "priority", "text": "Old focus"}),
        json!({"kind": "manual", "text": "Typo"}),
        json!({"kind": "manual", "text": "Typo"}),
    ];
    let added = json!({"priority": 1, "manual": 1, "thought": 1});
    assert_eq!(import_lines(&scratch, &lines)["added"], added);
    assert_eq!(
        export(&scratch)
            .iter()
            .find(|entry| entry["id"] == 3)
            .unwrap()["goal_id"],
        1
    );

    scratch.call("notepad_write_priority", json!({"content": "New focus"}));
    scratch.write(
        "notepad.md",
        scratch.read("notepad.md").replace("Typo", "Mended"),
    );
    let again = import_lines(&scratch, &lines);
    assert_eq!(
        (&again["added"], &again["skipped"]),
        (&json!({}), &json!([]))
    );

    let clash = import_lines(&scratch, &[json!({"id": 1, "text": "Other"})]);
    assert!(text(&clash["skipped"][0]["reason"]).ends_with(".agi-mcp/goals/ship.md:1"));
}

#[test]
fn fields_that_a_kind_lacks_are_kept_or_reported() {
    let scratch = Scratch::new();
    let lines = [
        json!({"kind": "thought", "id": "a-1", "text": "a", "timestamp": 1_700_000_000, "by": "x"}),
        json!({"kind": "manual", "text": "b", "source": "chat"}),
    ];
    let report = import_lines(&scratch, &lines);
    assert_eq!(column(&report["leftOut"], "place"), ["stdin:2"]);
    let thought = &export(&scratch)[1];
    assert_eq!(
        thought["metadata"],
        json!({"by": "x", "original_id": "a-1"})
    );
    assert_eq!(thought["time"], "2023-11-14T22:13:20Z");
}

#[test]
fn hand_typed_retracted_and_undated_entries_make_the_round_trip() {
    let scratch = Scratch::new();
    scratch.write("notepad.md", "Loose\n\n## Working\n### 2020-01-02 - Old\nExpired\n### 01/02/2024\nUnclear\n### 2020-01-03\n");
    scratch.write("project-memory.json", r#"{"notes": ["Twice", "Twice", {"content": "a", "text": "b", "time": "soon"}], "directives": "Be brief"}"#);
    scratch.write(
        "memories/a.md",
        "---\nid: 7\nstatus: retracted\nreason: wrong\nkind: fact\nfields: {a: 1}\n---\nOne",
    );
    scratch.write(
        "memories/b.md",
        "---\ndate: 2024-03-01\nreplaces: [7]\nstatus: draft\n---\nTwo",
    );
    scratch.write("tasks/c.md", "Do it\n\n## Plan\n\n1. Start");
    scratch.write(
        "journal/mine.md",
        "Seen\n\n### 2024-01-01 - hypothesis\nMaybe\n\n- confidence: 0\n\n### thought\nLater",
    );
    let lines = export(&scratch);
    assert_eq!(lines.len(), 14);
    let retracted = json!({"kind": "memory", "text": "One", "time": null, "id": 7, "status": "retracted",
        "reason": "wrong", "fields": {"kind": "fact", "fields": {"a": 1}}});
    assert!(lines.contains(&retracted), "{lines:#?}");
    assert_eq!(
        column(&lines[11..].into(), "text"),
        ["Maybe", "Later", "Two"]
    );
    assert_round_trip(&scratch);
}

fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "\n",
        "\r\n",
        "\n\n",
        " ",
        "---",
        "## MANUAL",
        "### 2026-01-01 10:00",
        "## Plan",
        "```",
        "<!--",
        "-->",
        "<!-- id: 5 -->",
        "<<<<<<< HEAD",
        "=======",
        ">>>>>>> x",
        "- source: a",
        "id: 3",
        "\\",
        "\"",
        "\t",
        "\u{2028}",
        "\u{FEFF}",
        "\u{0}",
        "数据",
        "é",
        "word",
    ];
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 1..7);
    pieces
        .prop_map(|pieces| pieces.concat())
        .prop_filter("blank", |text| !text.trim().is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn awkward_text_of_every_kind_makes_the_round_trip(
        drawn in prop::collection::vec((awkward_text(), awkward_text(), any::<bool>()), 65),
    ) {
        let lines = drawn.iter().zip(1..).map(|((text, source, is_dated), id)| {
            let time = is_dated.then_some(1_700_000_000_123_u64 + id % 3);
            json!({"id": id, "kind": KINDS[id as usize % 13], "text": text, "source": source, "time": time})
        });
        let scratch = Scratch::new();
        prop_assert_eq!(&import_lines(&scratch, &lines.collect::<Vec<_>>())["skipped"], &json!([]));
        let texts = drawn.iter().map(|(text, ..)| text.trim().replace("\r\n", "\n"));
        prop_assert_eq!(column(&by_id(export(&scratch)).into(), "text"), texts.collect::<Vec<_>>());
        assert_round_trip(&scratch);
    }
}

#[test]
fn a_broken_file_stops_an_export_and_an_import_that_needs_it() {
    let scratch = Scratch::new();
    scratch.write("memories/fine.md", "Fine");
    scratch.write("memories/broken.md", "---\nid: 1\nText");
    write_file(&scratch.root.join("note.md"), "Text");
    for command in [&["export"][..], &["import", "note.md"]] {
        let ran = scratch.run(command);
        assert_eq!((ran.code, &*ran.stdout), (1, ""));
        assert!(
            ran.stderr.contains(".agi-mcp/memories/broken.md:1"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_knowledge_graph_becomes_a_memory_for_each_fact() {
    let scratch = Scratch::new();
    let lines = [
        json!({"type": "entity", "name": "cache", "entityType": "service", "observations": ["Is small", "Is warm"]}),
        json!({"type": "entity", "name": "disk", "entityType": "", "observations": []}),
        json!({"type": "relation", "from": "cache", "to": "disk", "relationType": "spills_to"}),
        json!({"type": "relation", "from": "cache"}),
    ];
    assert_eq!(
        column(&import_lines(&scratch, &lines)["skipped"], "place"),
        ["stdin:4"]
    );
    let facts = [
        "cache (service): Is small",
        "cache (service): Is warm",
        "cache spills to disk",
        "disk",
    ];
    assert_eq!(exported(&scratch, "text"), facts);
}

#[test]
fn markdown_notes_become_memories() {
    let scratch = Scratch::new();
    let notes = scratch.root.join("notes");
    write_file(
        &notes.join("db/a.md"),
        "---\ntags: [db]\nstatus: purple\ndate: 2024-05-01\n---\n# Pool\r\n\r\nTen",
    );
    write_file(&notes.join("broken.md"), "---\ntags: [a\n---\nText");
    write_file(&notes.join("photo.png"), [0xFF]);
    #[cfg(unix)]
    {
        write_file(&scratch.home.join("private.md"), "Private");
        std::os::unix::fs::symlink(scratch.home.join("private.md"), notes.join("link.md")).unwrap();
    }
    let report = import(&scratch, "notes");
    assert!(
        text(&report["skipped"][0]["place"]).ends_with("broken.md:2"),
        "{report}"
    );
    let [note] = &export(&scratch)[..] else {
        panic!("{report}")
    };
    let expected = json!({"kind": "memory", "text": "# Pool\n\nTen", "time": "2024-05-01T00:00:00Z", "id": note["id"],
        "tags": ["db"], "original_status": "purple", "date": "2024-05-01", "source": "db/a.md",
        "imported_from": "notes/db/a.md", "imported_hash": note["imported_hash"]});
    assert_eq!(*note, expected);
    assert_eq!(import(&scratch, "notes/db/a.md")["alreadyThere"], 1);
}

#[test]
fn an_omc_folder_comes_in_without_its_ghosts_and_its_machine() {
    let scratch = Scratch::new();
    let omc =
        |path: &str, content: String| write_file(&scratch.root.join(".omc").join(path), content);
    let old = "2020-01-01 10:00\nSee /srv/me/app/a.rs";
    let fresh = "2999-01-01 10:00\nFresh";
    omc(
        "notepad.md",
        format!(
            "## Priority Context\nFocus\n## Working Memory\n### {old}\n### {fresh}\n## {old}\n### {fresh}\n## {old}\n## MANUAL\n"
        ),
    );
    let memory = json!({
        "projectRoot": "/srv/me/app",
        "hotPaths": [{"path": "a.rs"}],
        "build": {"test": "make test", "lint": "make lint", "dev": "/srv/me/app/run", "key": credential(), "none": null},
        "customNotes": [{"timestamp": 1_700_000_000_000_u64, "category": "env", "content": "Needs a port"}],
    });
    omc("project-memory.json", memory.to_string());
    omc(
        "state/ralph-state.json",
        json!({"iteration": 1}).to_string(),
    );
    omc(
        "state/sessions/s1/team-state.json",
        json!({"active": true, "cwd": "C:\\dev"}).to_string(),
    );
    scratch.write(
        "project-memory.json",
        "{\n  // Mine\n  \"build\": {\"test\": \"just test\"}\n}\n",
    );
    scratch.write("state/ralph-state.json", r#"{"iteration": 9}"#);

    let report = import(&scratch, ".");
    assert_eq!(
        report["added"],
        json!({"priority": 1, "working": 1, "note": 1, "observation": 1})
    );
    assert_eq!(report["leftOut"].to_string().matches("ghost").count(), 3);
    assert!(
        text(&report["skipped"][0]["place"]).ends_with("build.key"),
        "{report}"
    );
    assert_eq!(
        exported(&scratch, "text"),
        ["Focus", "See a.rs", "Needs a port", "Fresh"]
    );
    let memory = scratch.call("project_memory_read", json!({}))["memory"].clone();
    assert_eq!(
        memory.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["build", "notes"]
    );
    assert_eq!(
        memory["build"],
        json!({"test": "just test", "lint": "make lint"})
    );
    assert!(scratch.read("project-memory.json").contains("// Mine"));
    assert_eq!(
        scratch.read("state/ralph-state.json"),
        r#"{"iteration": 9}"#
    );
    let team = scratch.call("state_read", json!({"mode": "team", "session_id": "s1"}));
    assert_eq!(team["state"], json!({"active": true}));

    let again = import(&scratch, ".omc");
    let counts = ["added", "values", "states", "modes"].map(|key| &again[key]);
    assert_eq!(json!(counts), json!([{}, 0, 0, []]));
}

#[test]
fn what_is_no_source_is_refused_and_creates_nothing() {
    let scratch = Scratch::new();
    write_file(&scratch.root.join("table.csv"), "a,b\n1,2\n");
    for (path, why) in [
        ("table.csv", "JSON Lines"),
        ("gone", "Could not read"),
        (".", "no Markdown"),
    ] {
        let ran = scratch.run(&["import", path]);
        assert!(ran.code == 1 && ran.stderr.contains(why), "{ran:?}");
    }
    assert_eq!(scratch.run(&["export"]).ok(), "");
    assert!(!scratch.place("").exists());
}
