//! What `import` refuses or warns of, and how it names the place.

use std::fs::File;

use serde_json::{Value, json};

use crate::import::{credential, exported, import, import_lines, places, put};
use crate::support::{Scratch, text};

#[test]
fn a_refused_credential_is_named_by_its_line() {
    let scratch = Scratch::new();
    let secret = credential();
    for (path, content, place) in [
        (
            "a.md",
            format!("---\ntags: a\n---\n\nOne\r\nTwo {secret}"),
            "a.md:6",
        ),
        (
            "b.md",
            format!("---\ntags: a\nhint: {secret}\n---\nOne"),
            "b.md:3",
        ),
        (".cursorrules", format!("One\n{secret}"), ".cursorrules:2"),
        (
            "c.jsonl",
            format!("\n{{\"content\": \"a\\n{secret}\"}}"),
            "c.jsonl:2",
        ),
        (
            "d.json",
            format!("[{{\"text\": \"a\"}},\n{{\n\"text\": \"{secret}\"}}]"),
            "d.json:3, item 2",
        ),
        (
            ".claude/agents/e.md",
            format!("---\nname: e\ndescription: e\n---\n{secret}"),
            ".claude/agents/e.md:5",
        ),
        (
            ".omc/notepad.md",
            format!("## Working Memory\n## MANUAL\n### 2026-01-01 10:00\nOne\n{secret}"),
            ".omc/notepad.md:5",
        ),
    ] {
        put(&scratch, path, &content);
        let report = import(&scratch, path);
        assert_eq!(places(&report, "skipped"), [place]);
        assert!(!report.to_string().contains(&secret));
    }
    assert_eq!(exported(&scratch, "text"), ["a"]);
}

#[test]
fn a_note_that_no_briefing_can_hold_is_warned_of() {
    let scratch = Scratch::new();
    put(&scratch, "bank/progress.md", &"A step. ".repeat(1_000));
    put(&scratch, "bank/short.md", "A step.");
    let ran = scratch.run(&["import", "bank"]);
    assert!(
        ran.code == 0 && ran.stderr.contains("progress.md (7999 characters)"),
        "{ran:?}"
    );
    assert!(!ran.stderr.contains("short.md"));
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let scratch = Scratch::new();
    put(&scratch, "notes/fine.md", "Fine");
    for path in ["huge.jsonl", "notes/huge.md"] {
        let file = File::create(scratch.root.join(path)).unwrap();
        file.set_len((256 << 20) + 1).unwrap();
    }
    let ran = scratch.run(&["import", "huge.jsonl"]);
    assert!(
        ran.code == 1 && ran.stderr.contains("more than 256 MiB"),
        "{ran:?}"
    );
    assert!(!scratch.place("").exists());

    let report = import(&scratch, "notes");
    assert!(text(&report["skipped"][0]["reason"]).contains("64 MiB"));
    assert_eq!(exported(&scratch, "text"), ["Fine"]);
}

#[test]
fn too_many_records_are_refused_before_any_is_stored() {
    let scratch = Scratch::new();
    put(
        &scratch,
        "many.jsonl",
        &format!("{{\"text\": \"a\"}}\n{}", "{}\n".repeat(2_000_000)),
    );
    let ran = scratch.run(&["import", "many.jsonl"]);
    assert!(
        ran.code == 1 && ran.stderr.contains("2000000 records"),
        "{ran:?}"
    );
    assert!(!scratch.place("").exists());
}

#[test]
fn a_record_past_a_limit_costs_only_itself() {
    let scratch = Scratch::new();
    let mut wide: Value = (0..1_000).map(|number| (format!("k{number}"), 1)).collect();
    wide["text"] = "Wide".into();
    let large = json!({"text": "Large", "padding": "x".repeat(8 << 20)});
    let report = import_lines(&scratch, &[json!({"text": "Fine"}), wide, large]);
    assert_eq!(
        report["skipped"],
        json!([
            {"place": "stdin:2", "reason": "a record may have 1000 keys"},
            {"place": "stdin:3", "reason": "a record may have 8 MiB"},
        ])
    );
    assert_eq!(exported(&scratch, "text"), ["Fine"]);
}
