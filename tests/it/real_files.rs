//! Files as other tools and people leave them: read in full, and written with nothing lost.

use serde_json::{Value, json};

use crate::support::{Scratch, text};

const NOTEPAD: &str = "notepad.md";
const MEMORY: &str = "project-memory.json";
const STATE: &str = "state/ralph-state.json";

fn store_with(path: &str, content: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(path, content);
    scratch
}

/// What a read of the notepad shows, without its id comments.
fn section(scratch: &Scratch, name: &str) -> String {
    let reply = scratch.call("notepad_read", json!({"section": name}));
    let lines = text(&reply["content"])
        .lines()
        .filter(|line| !line.starts_with("<!-- id:"));
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_only_grew(scratch: &Scratch, path: &str, before: &[u8]) {
    let after = std::fs::read(scratch.place(path)).unwrap();
    let mut rest = after.iter();
    let kept = before.iter().all(|byte| rest.any(|other| other == byte));
    assert!(
        kept && after.len() > before.len(),
        "{}",
        String::from_utf8_lossy(&after)
    );
}

/// `content` as editors save it: plain, with CRLF and a BOM, and as UTF-16 of each byte order.
fn encodings(content: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", content.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    [
        content.into(),
        windows.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn notepads_of_every_shape_are_read_whole_and_only_grow() {
    let shapes = [
        "",
        "# Team Notepad\n\n## Priority\n<!-- short -->\n\n## Working\n\n## Manual\n",
        "# Audit\n\nFound:\n\n- the installer hides errors\n  - twice\n- 订单表 lacks an index",
        "## Priority Context\n<!-- hint -->\nShip billing\n## Working Memory\n\
         ### 2026-02-03 08:15\n## Recap\n### Done\n1. **retry** → queue\n\n\n\
         ## 2026-02-03 08:15\nsaid twice\n### 2026-02-03 08:15\nsaid twice\n## MANUAL\n",
    ];
    for (shape, saved) in shapes
        .iter()
        .flat_map(|shape| encodings(shape).map(|saved| (shape, saved)))
    {
        let scratch = store_with(NOTEPAD, &saved);
        scratch.write("config.json", r#"{"workingMemoryDays": "36500"}"#);
        scratch.call("notepad_write_working", json!({"content": "new work"}));
        scratch.call("notepad_write_manual", json!({"content": "new rule"}));
        assert_only_grew(&scratch, NOTEPAD, &saved);
        let read = section(&scratch, "all");
        let lines = shape.lines().filter(|line| !line.starts_with(['#', '<']));
        for line in lines.chain(["new work", "new rule"]) {
            assert!(read.contains(line), "{line} in {read}");
        }
        assert_eq!(
            read.matches("said twice").count(),
            shape.matches("said twice").count()
        );
    }
}

#[test]
fn permanent_notes_outlive_a_prune_under_other_section_names() {
    for [priority, working, manual] in [
        ["# PRIORITY CONTEXT", "#### working memory", "### manual:"],
        [
            "## Priority Context (500 chars)",
            "## Working Memory (7 days)",
            "## Manual (permanent)",
        ],
        [
            "## priority_context",
            "## Working-Memory",
            "## MANUAL Section",
        ],
        ["Priority\n===", "## 📝 Working", "## Manual Notes"],
    ] {
        let old = "### 2020-01-01\nold\n#### Priority (high)\nalso old";
        let scratch = store_with(
            NOTEPAD,
            format!("{priority}\nfirst\n{working}\n{old}\n{manual}\nkeep\n"),
        );
        assert_eq!(
            scratch.call("notepad_prune", json!({}))["removed"],
            1,
            "{working}"
        );
        assert_eq!(section(&scratch, "priority"), "first");
        assert_eq!(section(&scratch, "manual"), "keep");
    }
}

#[test]
fn a_comment_of_several_lines_is_neither_read_nor_removed() {
    let comment = "<!--\nfor people only\n## MANUAL\n### 2020-01-02\n-->\n";
    let notepad = format!("## Priority\n{comment}real\n## Working\n### 2020-01-01\nold\n{comment}");
    let scratch = store_with(NOTEPAD, notepad);
    assert_eq!(section(&scratch, "all"), "## Priority Context\n\nreal");
    scratch.call("notepad_write_priority", json!({"content": comment}));
    assert_eq!(section(&scratch, "priority"), comment.trim());
    assert_eq!(scratch.read(NOTEPAD).matches(comment).count(), 2);
}

#[test]
fn an_unclear_date_is_kept_undated_with_a_warning() {
    for date in ["01/02/2020", "Dec 24", "24 Dec 10:00", "March 3 - standup"] {
        let notepad = format!("## Working\n### 3rd of May 2020, 3pm\nold\n### {date}\nkeep\n");
        let scratch = store_with(NOTEPAD, notepad);
        let stats = scratch.call("notepad_stats", json!({}));
        assert_eq!(stats["oldestEntry"], "2020-05-03T15:00:00Z");
        assert!(
            text(&stats["warnings"][0]).contains("notepad.md:4"),
            "{stats}"
        );
        assert_eq!(scratch.call("notepad_prune", json!({}))["removed"], 1);
        assert_eq!(section(&scratch, "working"), format!("### {date}\nkeep"));
    }
}

#[test]
fn project_memory_of_every_shape_is_read_whole_and_only_grows() {
    let scanned = json!({"root": "D:\\shop", "build": {"test": null}, "0": "{", "1": "x"});
    let prose = json!({"techStack": "Elixir, Postgres", "notes": "Mail is queued"});
    let shapes = [
        (String::new(), json!({})),
        (format!("{scanned:#}"), scanned),
        (format!("{prose:#}"), prose),
        (
            "{\n  // why\n  \"customNotes\": [\"a\",], /* b */\n}\n".into(),
            json!({"notes": ["a"]}),
        ),
    ];
    for (content, expected) in shapes {
        for saved in encodings(&content) {
            let scratch = store_with(MEMORY, &saved);
            assert_eq!(
                scratch.call("project_memory_read", json!({}))["memory"],
                expected
            );
            scratch.call(
                "project_memory_add_note",
                json!({"category": "c", "content": "new"}),
            );
            scratch.call(
                "project_memory_add_directive",
                json!({"directive": "Be brief"}),
            );
            scratch.call(
                "project_memory_write",
                json!({"memory": {"z": 1}, "merge": true}),
            );
            assert_only_grew(&scratch, MEMORY, &saved);
        }
    }
}

#[test]
fn unusual_numbers_are_not_rounded_or_respelled() {
    let content = r#"{"huge": 12345678901234567890123, "max": 18446744073709551615, "v": 1.10}"#;
    let scratch = store_with(MEMORY, content);
    let memory = scratch.call("project_memory_read", json!({}))["memory"].take();
    assert_eq!(
        memory,
        json!({"huge": "12345678901234567890123", "max": u64::MAX, "v": 1.1})
    );
    scratch.call("project_memory_write", json!({"memory": memory}));
    assert_eq!(scratch.read(MEMORY), content);
}

#[test]
fn a_torn_project_memory_is_refused_and_left_alone() {
    let torn = "{\n  \"notes\": []\n}: 4\n  }\n}";
    let scratch = store_with(MEMORY, torn);
    let error = scratch.serve().fails(
        "FILE_INVALID",
        "project_memory_write",
        json!({"memory": {}}),
    );
    assert_eq!(error["details"]["line"], 3);
    assert_eq!(scratch.read(MEMORY), torn);
}

#[test]
fn state_of_every_shape_is_read_whole_and_merged_into() {
    for content in [
        r#"{"spent":120}"#,
        "{\n  \"active\": true,\n  \"_meta\": {\"sessionId\": null}\n}",
        "{\n  \"done\": [\"plan\", \"build\"],\n  \"steps\": { \"qa\": { \"ok\": false } }\n}\n",
    ] {
        let scratch = store_with(STATE, content);
        let mut expected: Value = serde_json::from_str(content).unwrap();
        scratch.call(
            "state_write",
            json!({"mode": "ralph", "iteration": 2, "merge": true}),
        );
        expected["iteration"] = 2.into();
        assert_eq!(
            scratch.call("state_read", json!({"mode": "ralph"}))["state"],
            expected
        );
        assert_only_grew(&scratch, STATE, content.as_bytes());
    }
}
